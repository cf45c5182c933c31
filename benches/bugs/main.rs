//! How soon covary and proptest find planted bugs, when both are given only the types, or the same
//! helper strategies.
//!
//! ```text
//! cargo bench --bench bugs                          # the tables, from types alone
//! cargo bench --bench bugs -- all                   # and the medians of every bug
//! cargo bench --bench bugs -- strings               # the same, for one family
//! cargo bench --bench bugs -- strategies            # the tables, from helper strategies
//! cargo bench --bench bugs -- strategies all        # `all` or a family may follow a set
//! cargo bench --bench bugs -- held-back             # more such bugs, with none named
//! cargo bench --bench bugs --profile dev -- cost    # the time of a case, and of planning
//! ```
//!
//! The bugs are model-written and their triggers model-labelled, without sight of how covary draws
//! values. Each comes with an input that exposes it, which neither tool is shown.
//!
//! `held-back` tells whether a gain on `strategies` carries over, so tune nothing on its bugs.

mod arguments;
mod cost;
mod held_back;
mod property;
mod strategies;
mod subjects;
mod tables;
mod tool;

use std::process::ExitCode;

use itertools::Itertools;
use property::{Family, Score};

fn main() -> ExitCode {
    let words = std::env::args().skip(1).filter(|word| word != "--bench").collect_vec();
    let (set, rest) = words.split_first().map_or(("", &[][..]), |(set, rest)| (set, rest));
    let (families, part) = match set {
        "cost" => {
            cost::print();
            return ExitCode::SUCCESS;
        }
        "strategies" => (strategies::families(), rest.join(" ")),
        "held-back" => (held_back::families(), rest.join(" ")),
        _ => (subjects::families(), words.join(" ")),
    };
    let names_bugs = set != "held-back" || !part.is_empty();
    let scores = scores(families, if part == "all" { "" } else { &part }, names_bugs);
    if scores.is_empty() {
        eprintln!(
            "no part `{part}`; give `cost`, or else `all`, a family or nothing, \
             which may follow `strategies` or `held-back`"
        );
        return ExitCode::FAILURE;
    }
    tables::summary(&scores, names_bugs);
    if !part.is_empty() {
        tables::every_bug(&scores);
    }
    ExitCode::SUCCESS
}

/// Of the families whose names, in lower case, hold `wanted`.
fn scores(families: Vec<Family>, wanted: &str, names_bugs: bool) -> Vec<Score> {
    property::silence_expected_panics();
    let show_progress = |Score { family, bug, proptest, covary, .. }: &Score| {
        if names_bugs {
            eprintln!("{family}: {bug}: proptest {proptest:?}, covary {covary:?}");
        }
    };
    let mut scores = Vec::new();
    for (family, properties) in families {
        if family.to_lowercase().contains(wanted) {
            let of_family = properties.iter().flat_map(|property| property.scores(family));
            scores.extend(of_family.inspect(show_progress));
        }
    }
    scores
}
