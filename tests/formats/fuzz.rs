//! A damaged file gives an error with its place, or a suite that verifies, and never a panic.
//!
//! `cargo test --features formats --test formats fuzz -- --ignored` goes on for ten minutes, from a
//! new seed.

use std::time::{Duration, Instant};

use covary::formats::{Format, Reader};
use covary::suite::Table;
use covary::{Effort, ErrorKind, pairwise};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::SAMPLES;

/// Separated by `§`.
const WORDS: &str = "\n§\r§\t§ §,§;§:§#§*§\"§'§`§(§)§[§]§{§}§<§>§=§!§-§--§+§/§%§&§|§..§.§//§/*§*/§=>§<=>§ not \
    § or §true§0§1§-1§9223372036854775807§-9223372036854775808§Heat§Clay§Glazed§ step §c §p cnf 2 1\n§\
    c concrete 1\n§[Auxiliar]\n§[Test Set]\n§&amp;§&#10;§&#xe9;§<value/>§<![CDATA[x]]>§<!DOCTYPE a>§é§速§\u{a0}§\u{feff}";

/// `text`, with a few stretches replaced by a word, a byte, or another stretch.
fn damaged(text: &'static str) -> impl Strategy<Value = Vec<u8>> {
    let bytes = text.as_bytes();
    let patch = prop_oneof![
        16 => select(Vec::from_iter(WORDS.split('§'))).prop_map(Vec::from),
        1 => prop::collection::vec(any::<u8>(), 0..2),
        4 => (0..bytes.len(), 0..40_usize).prop_map(|(at, length)| bytes[at..bytes.len().min(at + length)].to_vec()),
    ];
    let length = prop_oneof![8 => 0..3_usize, 1 => 0..100_usize];
    prop::collection::vec((any::<Index>(), length, patch), 1..4).prop_map(|edits| {
        edits.into_iter().fold(bytes.to_vec(), |old, (at, length, patch)| {
            let (before, after) = old.split_at(at.index(old.len() + 1));
            [before, &patch, after.get(length..).unwrap_or_default()].concat()
        })
    })
}

/// Tells whether the file was a model.
fn check(reader: &Reader, bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let model = match reader.read("model", bytes) {
        Ok(model) => model,
        Err(error) => {
            let (line, _) =
                error.position().unwrap_or_else(|| panic!("{error} has no place in {text}"));
            assert!(line <= text.split(['\r', '\n']).count(), "{error} is outside {text}");
            return false;
        }
    };
    let plan = pairwise(model).effort(Effort::Fast).max_tuples(2_000);
    match plan.suite() {
        Ok(suite) => assert!(plan.coverage(&Table::from(&suite)).unwrap().is_complete(), "{text}"),
        Err(error) => assert!(
            matches!(error.kind(), ErrorKind::Constraint | ErrorKind::Limit),
            "{error}: {text}"
        ),
    }
    true
}

fn fuzz(format: Format, text: &'static str, rng_seed: RngSeed) {
    let config = Config { cases: 1_500, rng_seed, failure_persistence: None, ..Config::default() };
    let models = std::cell::Cell::new(0);
    let outcome =
        TestRunner::new(config).run(&(damaged(text), any::<bool>()), |(bytes, is_told)| {
            let reader = if is_told { Reader::new().format(format) } else { Reader::new() };
            models.set(models.get() + usize::from(check(&reader, &bytes)));
            Ok(())
        });
    outcome.unwrap();
    assert!(
        (10..1_400).contains(&models.get()),
        "{} of the {format:?} files were models",
        models.get()
    );
}

#[test]
fn briefly() {
    for (format, text) in SAMPLES {
        fuzz(format, text, RngSeed::Fixed(1));
    }
}

#[test]
#[ignore = "takes ten minutes"]
fn for_ten_minutes() {
    let end = Instant::now() + Duration::from_secs(600);
    for (format, text) in SAMPLES.into_iter().cycle().take_while(|_| Instant::now() < end) {
        fuzz(format, text, RngSeed::Random);
    }
}
