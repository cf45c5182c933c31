//! Learns the syntax of a one-line CSV parser, and finds a bug that no verdict shows.
//!
//! `cargo run --features learn --example learn_csv`
//!
//! There are four symbols: `a` is text, `|` the quote, `b` the backslash, and `,` the comma.

use covary::learn::{self, Agreement, Machine};
use covary::values;

const SYMBOLS: [char; 4] = ['a', '|', 'b', ','];

#[derive(Debug)]
enum Malformed {
    OpenQuote,
    TrailingEscape,
}

type ParsedLine = Result<Vec<String>, Malformed>;

fn parse(line: &[char], quotes_protect_commas: bool) -> ParsedLine {
    let (mut fields, mut field, mut quoted) = (Vec::new(), String::new(), false);
    let mut symbols = line.iter().copied();
    while let Some(symbol) = symbols.next() {
        match symbol {
            'b' => field.push(symbols.next().ok_or(Malformed::TrailingEscape)?),
            '|' => quoted = !quoted,
            ',' if !(quoted && quotes_protect_commas) => fields.push(std::mem::take(&mut field)),
            text => field.push(text),
        }
    }
    fields.push(field);
    if quoted { Err(Malformed::OpenQuote) } else { Ok(fields) }
}

/// The planted bug: a comma inside quotes still splits the field.
fn buggy(line: &[char]) -> ParsedLine {
    parse(line, false)
}

fn fixed(line: &[char]) -> ParsedLine {
    parse(line, true)
}

/// Plays the developer, who runs the test and answers its questions until it passes.
fn interview(max_length: usize) -> Agreement<char> {
    let mut examples = learn::from_examples(values(SYMBOLS))
        .accept("a".chars())
        .accept("||".chars())
        .accept("|a|".chars())
        .reject("|".chars())
        .max_length(max_length);
    loop {
        let failure = match examples.try_run(|line| buggy(line).is_ok()) {
            Ok(agreement) => return agreement,
            Err(failure) => failure,
        };
        assert!(failure.error().is_none(), "{failure}");
        println!("{failure}\n");
        for line in failure.questions().iter().map(|question| question.sequence()) {
            examples = examples.example(line.to_vec(), fixed(line).is_ok());
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum FieldCount {
    Error,
    OneField,
    Several,
}

fn field_counts(parser: fn(&[char]) -> ParsedLine) -> Machine<char, FieldCount> {
    let count = |line: &[char]| match parser(line).as_deref() {
        Err(_) => FieldCount::Error,
        Ok([_]) => FieldCount::OneField,
        Ok(_) => FieldCount::Several,
    };
    let learned = learn::from_code(values(SYMBOLS), count).run();
    println!("{learned}");
    learned.into_machine()
}

fn main() {
    let agreement = interview(10);
    println!("{agreement}\n");

    println!("No verdict is wrong, yet the row for \"|,|\" has two fields:");
    println!("{}", agreement.machine().review(buggy));

    println!("Observing \"error, one field, or several\" in the buggy and the fixed parser:");
    let difference = field_counts(buggy).difference(&field_counts(fixed)).map(String::from_iter);
    println!("they first differ on {:?}", difference.unwrap_or_default());
}

#[test]
fn the_answers_lead_to_four_states_and_the_table_shows_the_bug() {
    let agreement = interview(7);
    assert_eq!(agreement.machine().states(), 4);
    assert_eq!(agreement.sequences(), (1..=7).map(|length| 4u64.pow(length)).sum::<u64>());

    let review = agreement.machine().review(buggy);
    assert_eq!(review.rows().count(), 16);
    assert!(review.rows().any(|row| row == (vec!['|', ',', '|'], r#"Ok(["", ""])"#)));
}

#[test]
fn the_number_of_fields_tells_the_parsers_apart() {
    assert_eq!(field_counts(buggy).difference(&field_counts(fixed)), Some(vec!['|', ',', '|']));
}
