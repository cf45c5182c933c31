//! How soon covary and proptest find planted bugs, when both are given only the types.
//!
//! ```text
//! cargo bench --bench bugs                          # the tables
//! cargo bench --bench bugs -- all                   # and the medians of every bug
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
    match words.join(" ").as_str() {
        "" => tables::summary(&scores()),
        "all" => {
            let scores = scores();
            tables::summary(&scores);
            tables::every_bug(&scores);
        }
        "cost" => cost::print(),
        other => {
            eprintln!("no part `{other}`; give `all`, `cost` or nothing");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn scores() -> Vec<Score> {
    property::silence_expected_panics();
    let mut scores = Vec::new();
    for (family, properties) in subjects::families() {
        eprintln!("{family}");
        scores.extend(properties.iter().flat_map(|property| property.scores(family)));
    }
    scores
}
