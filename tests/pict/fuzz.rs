//! Damaged model and suite files give an error or a suite that verifies, and never a panic.
//!
//! `cargo test --features pict --test pict fuzz -- --ignored` goes on for ten minutes, from a new
//! seed.

use std::time::{Duration, Instant};

use covary::pict::Reader;
use covary::suite::Table;
use covary::{Effort, covering, pairwise};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

const MODELS: &[&str] = &[
    "A: a | x (3), b, ~c\nB: 1, 2, 10\nC: <B>, 0\nD @ 1: y, n\n$R: lo, hi\n\n\
     IF [A] = \"a\" THEN [C] <= [B];\nIF [B] > 2 THEN [$R] = \"hi\" ELSE [$R] = \"lo\";\n",
    "# é\r\nA, a, b\r\nB: 1, 0x2, ~z\r\nC: p, q\r\n{ A, B } @ 2\r\n{ B, C }\r\n\
     NOT ([A] LIKE \"a*\" AND [B] IN {1, 2}) OR\r\nIsNegative(B) OR [C] NOT LIKE [A];\r\n",
    "A: a, b, \"\nB: 1, 2,\nC @ 3: 速, 度\n",
];
const ROWS: &[&str] =
    &["A\tB\tC\na\t1\t\nb\t2\n", "Title\r\n\"A\",B,$R\r\nx,~z,?\r\n,,\r\nb,\"1\",lo\r\n"];
const WORDS: &[&str] = &[
    "\n",
    "\r",
    "\t",
    " ",
    ",",
    ";",
    ":",
    "|",
    "~",
    "$",
    "@",
    "#",
    "?",
    "*",
    "\\",
    "\"",
    "\"\"\"",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "<",
    ">",
    "=",
    "<A>",
    "[A]",
    "[B]",
    "{A}\n",
    "IF",
    "THEN",
    "ELSE",
    "AND",
    "OR",
    "NOT",
    "IN",
    "LIKE",
    "IsPositive(",
    "IsNegative()",
    "A",
    "a",
    "0",
    "1",
    "-1",
    "1e99",
    "0x",
    "nan",
    "inf",
    "(1e99)",
    "@ 9",
    "E: e, f\n",
    "ß",
    "\u{a0}",
    "\u{3000}",
    "\u{feff}",
];

/// One of `texts`, with a few stretches replaced by a word, a byte, or another stretch.
fn damaged(texts: &'static [&'static str]) -> impl Strategy<Value = Vec<u8>> {
    let word = prop_oneof![
        20 => select(WORDS).prop_map(|word| word.as_bytes().to_vec()),
        1 => any::<u8>().prop_map(|byte| vec![byte]),
        5 => (select(texts), any::<Index>(), 0..30_usize).prop_map(|(text, at, length)| {
            text.bytes().skip(at.index(text.len())).take(length).collect()
        }),
    ];
    let edit = (any::<Index>(), prop_oneof![4 => 0..3_usize, 1 => 0..200_usize], word);
    (select(texts), prop::collection::vec(edit, 0..6)).prop_map(|(text, edits)| {
        let mut bytes = text.as_bytes().to_vec();
        for (at, length, word) in edits {
            let start = at.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + length), word);
        }
        bytes
    })
}

fn check(model: &[u8], rows: &[u8], reader: &Reader, strength: usize) {
    let model = match reader.read("model", model) {
        Ok(model) => model,
        Err(error) => return assert!(error.position().is_some(), "{error}"),
    };
    let plan = if strength == 0 { pairwise(model) } else { covering(model, strength) };
    let plan = plan.effort(Effort::Fast).max_tuples(2_000);
    let mut plans = vec![plan.clone()];
    if let Ok(rows) = Table::read("rows", rows).map(|rows| reader.table(rows)) {
        _ = plan.coverage(&rows).map(|coverage| coverage.to_string());
        plans.push(plan.clone().keep_rows(rows));
    }
    for suite in plans.iter().filter_map(|plan| plan.suite().ok()) {
        // A header of blank names cannot be found again.
        let is_readable = suite.names().any(|name| !name.trim().is_empty());
        match plan.coverage(&Table::from(&suite)) {
            Ok(coverage) => assert!(coverage.is_complete(), "{suite}{coverage}"),
            Err(error) => assert!(!is_readable, "{suite}{error}"),
        }
    }
}

fn fuzz(rng_seed: RngSeed) {
    let reader = (any::<bool>(), any::<bool>(), select(&[',', ',', ',', ' ', '~'][..])).prop_map(
        |(lenient, exact, mark)| {
            Reader::new().lenient(lenient).case_sensitive(exact).separator(mark)
        },
    );
    let config = Config { cases: 1_500, rng_seed, failure_persistence: None, ..Config::default() };
    let inputs = (damaged(MODELS), damaged(ROWS), reader, 0..4_usize);
    let outcome = TestRunner::new(config).run(&inputs, |(model, rows, reader, strength)| {
        check(&model, &rows, &reader, strength);
        Ok(())
    });
    if let Err(proptest::test_runner::TestError::Fail(why, (model, rows, reader, strength))) =
        &outcome
    {
        let [model, rows] = [model, rows].map(|bytes| String::from_utf8_lossy(bytes));
        panic!("{why}\nmodel {model:?}\nrows {rows:?}\n{reader:?}, strength {strength}");
    }
    outcome.unwrap();
}

#[test]
fn briefly() {
    fuzz(RngSeed::Fixed(1));
}

#[test]
#[ignore = "takes ten minutes"]
fn for_ten_minutes() {
    let (start, mut rounds) = (Instant::now(), 0);
    while start.elapsed() < Duration::from_secs(600) {
        fuzz(RngSeed::Random);
        rounds += 1;
    }
    println!("{rounds} rounds of 1,500 inputs");
}
