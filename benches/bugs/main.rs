//! How soon covary and proptest find planted bugs, when both are given only the types.
//!
//! ```text
//! cargo bench --bench bugs                          # the tables
//! cargo bench --bench bugs -- all                   # and the medians of every bug
//! cargo bench --bench bugs -- strings               # the same, for one family
//! cargo bench --bench bugs --profile dev -- cost    # the time of a case, and of planning
//! ```
//!
//! The bugs are model-written and their triggers model-labelled, without sight of how covary draws
//! values. Each comes with an input that exposes it, which neither tool is shown.

mod cost;
mod property;
mod subjects;
mod tables;
mod tool;

use std::process::ExitCode;

use itertools::Itertools;
use property::Score;

fn main() -> ExitCode {
    let words = std::env::args().skip(1).filter(|word| word != "--bench").collect_vec();
    let part = words.join(" ");
    if part == "cost" {
        cost::print();
        return ExitCode::SUCCESS;
    }
    let scores = scores(if part == "all" { "" } else { &part });
    if scores.is_empty() {
        eprintln!("no part `{part}`; give `all`, `cost`, a family or nothing");
        return ExitCode::FAILURE;
    }
    tables::summary(&scores);
    if !part.is_empty() {
        tables::every_bug(&scores);
    }
    ExitCode::SUCCESS
}

/// Of the families whose names, in lower case, hold `wanted`.
fn scores(wanted: &str) -> Vec<Score> {
    property::silence_expected_panics();
    let mut scores = Vec::new();
    for (family, properties) in subjects::families() {
        if family.to_lowercase().contains(wanted) {
            scores.extend(properties.iter().flat_map(|property| property.scores(family)));
        }
    }
    scores
}
