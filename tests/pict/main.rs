//! Model files and labelled suites, through the public API.

mod cases;
mod errors;
mod fuzz;
mod language;
mod printed;
mod runner;
mod sizes;
mod stored;
mod tables;

use std::fmt::Debug;

use covary::Plan;
use covary::pict::Model;
use covary::suite::{Suite, Table};

#[track_caller]
fn model(text: &str) -> Model {
    text.parse().unwrap()
}

fn table(text: &str) -> Table {
    Table::read("rows.tsv", text.as_bytes()).unwrap()
}

/// The rows, with spaces between the cells.
fn lines(suite: &Suite) -> Vec<String> {
    suite.to_string().lines().skip(1).map(|line| line.replace('\t', " ")).collect()
}

/// The plan's suite, once the verifier has read it back from its text.
#[track_caller]
fn verified<T: Debug + 'static>(plan: &Plan<T>) -> Suite {
    let suite = plan.suite().unwrap();
    let coverage = plan.coverage(&Table::from(&suite)).unwrap();
    assert!(coverage.is_complete(), "{suite}{coverage}");
    suite
}
