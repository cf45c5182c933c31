//! Review tables, read and stored.

use std::fs;

use covary::learn::{self, Machine};
use covary::{Error, values};

use crate::{count, run_with, scratch};

const STORED: &str = "\
covary snapshot, format 1
states\t2\tsymbols\t'a'\t'|'
empty\ttrue
state\tsymbol\tnext\tobserved\tinput\toutput\tnumbers
0\t'a'\t0\ttrue\t\"a\"\tSome(1)\t0
0\t'|'\t1\tfalse\t\"||\"\tSome(0)\t1 1
1\t'a'\t1\tfalse\t\"|a|\"\tSome(1)\t1 0 1
1\t'|'\t0\ttrue\t\"||\"\tSome(0)\t1 1
";

type ParseFn = fn(&[char]) -> Option<usize>;

/// The length of the text, if its quotes are closed.
fn parse(text: &[char]) -> Option<usize> {
    count(text, '|').is_multiple_of(2).then(|| count(text, 'a'))
}

fn machine(parser: ParseFn) -> Machine<char> {
    learn::from_code(values(['a', '|']), |text| parser(text).is_some()).run().into_machine()
}

fn compare(name: &str, stored: &str, parser: ParseFn) -> Result<(), Error> {
    fs::write(scratch(name), stored).unwrap();
    machine(parser).review(parser).try_snapshot(scratch(name))
}

#[test]
fn a_table_has_a_completed_input_for_each_state_and_symbol() {
    assert_eq!(
        machine(parse).review(parse).to_string(),
        r#"state  symbol  next  observed  input  output
0      'a'     0     true      "a"    Some(1)
0      '|'     1     false     "||"   Some(0)
1      'a'     1     false     "|a|"  Some(1)
1      '|'     0     true      "||"   Some(0)
"#
    );
}

#[test]
fn an_input_that_cannot_be_completed_stays_as_it_is_and_a_panic_is_an_output() {
    let learned = learn::from_code(values(['a']), |text| text.len().min(3)).run();
    let review = learned.machine().review_with(|&n| n == 2, |text| assert!(text.len() < 3, "a\tb"));
    let rows: Vec<_> = review.rows().map(|(input, output)| (input.len(), output)).collect();
    assert_eq!(rows, [(2, "()"), (2, "()"), (3, r"panicked: a\tb")]);
}

#[test]
#[ignore = "runs inside the next test"]
fn kept() {
    machine(parse).review(parse).snapshot(scratch("kept").join("quotes.tsv"));
}

#[test]
fn a_missing_snapshot_fails_until_it_is_written_on_purpose() {
    let _ = fs::remove_dir_all(scratch("kept"));
    let run = |update| run_with("snapshot::kept", &[("COVARY_UPDATE", update)]);
    let report = String::from_utf8(run("0").stdout).unwrap();
    assert!(report.contains("quotes.tsv does not exist\nstate  symbol"), "{report}");
    assert!(report.contains("run the test with COVARY_UPDATE=1"), "{report}");

    let update = run("1");
    assert!(update.status.success());
    assert!(String::from_utf8_lossy(&update.stderr).contains("quotes.tsv, and compared nothing"));
    assert_eq!(fs::read_to_string(scratch("kept").join("quotes.tsv")).unwrap(), STORED);
    assert!(run("0").status.success());
}

#[test]
fn a_change_is_shown_by_its_shortest_sequence() {
    let report = |parser| compare("changed", STORED, parser).unwrap_err().to_string();
    let output = report(|text| parse(text).map(|_| text.len()));
    assert!(output.contains("first on \"||\"\n  stored: Some(0)\n  now:    Some(2)\n"), "{output}");

    // No stored input is long enough to show this one.
    let verdict = report(|text| parse(text).filter(|_| count(text, '|') < 4));
    assert!(verdict.contains("first on \"||||\"\n  stored: true\n  now:    false\n"), "{verdict}");
}

#[test]
fn the_symbols_may_come_in_another_order() {
    fs::write(scratch("reordered"), STORED).unwrap();
    let compare = |parser: ParseFn| {
        let learned = learn::from_code(values(['|', 'a']), |text| parser(text).is_some()).run();
        learned.machine().review(parser).try_snapshot(scratch("reordered"))
    };
    assert_eq!(compare(parse), Ok(()));
    let changed = compare(|text| parse(text).filter(|_| count(text, '|') < 4)).unwrap_err();
    assert!(changed.to_string().contains("first on \"||||\""), "{changed}");
}

#[test]
fn a_file_saved_by_another_editor_reads_the_same() {
    let saved = format!("\u{feff}{}\r\n\r\n", STORED.replace('\n', " \r\n"));
    assert_eq!(compare("saved", &saved, parse), Ok(()));
}

#[test]
fn a_damaged_file_is_refused_with_its_line() {
    let report = |stored: &str| compare("damaged", stored, parse).unwrap_err().to_string();
    for (from, to, expected) in [
        ("format 1", "format 2", ":1:1: expected `covary snapshot, format 1`"),
        ("states\t2", "states\t99999999999", ":9:1: expected the row for state 2 and symbol 'a'"),
        ("states\t2", "states\t0", ":2:1: expected the states and symbols"),
        ("\t1 0 1", "\t1 2 1", ":7:1: expected the row for state 1 and symbol 'a'"),
        ("0\t'|'\t1", "0\t'|'\t2", ":6:1: expected the row for state 0 and symbol '|'"),
        ("'a'", "'b'", "the symbols differ from "),
    ] {
        let report = report(&STORED.replace(from, to));
        assert!(report.contains(expected), "{report}");
    }
    for end in (0..STORED.len() - 1).filter(|&end| STORED[..end].ends_with('\n')) {
        assert!(report(&STORED[..end]).contains(": expected "));
    }
    assert!(report(&format!("{STORED}more")).contains(":9:1: expected the end of the file"));
}
