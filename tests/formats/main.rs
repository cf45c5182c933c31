//! The files of other tools and the builder, through the public API.

mod auxiliary;
mod builder;
mod errors;
mod expressions;
mod files;
mod fuzz;
mod limits;

use covary::formats::{Format, Model, Reader, Row};
use covary::suite::{Suite, Table};
use covary::{Error, Plan, exhaustive};
use itertools::Itertools;

const ACTS: &str = include_str!("models/kiln.txt");
const XML: &str = include_str!("models/kiln.xml");
const CTWEDGE: &str = include_str!("models/kiln.ctw");
const DIMACS: &str = include_str!("models/radio.cnf");
const SAMPLES: [(Format, &str); 4] = [
    (Format::Acts, ACTS),
    (Format::ActsXml, XML),
    (Format::CtWedge, CTWEDGE),
    (Format::Dimacs, DIMACS),
];

fn read(text: &str) -> Result<Model, Error> {
    Reader::new().read("m", text.as_bytes())
}

#[track_caller]
fn model(text: &str) -> Model {
    read(text).unwrap()
}

/// The values of `row`, with spaces between them.
fn line(row: Row) -> String {
    row.iter().map(|(_, label)| label).join(" ")
}

/// Every valid row, in sorted order.
#[track_caller]
fn valid_rows(model: &Model) -> Vec<String> {
    exhaustive(model).rows().map(line).sorted().collect()
}

/// The plan's suite, once the verifier has read it back from its text.
#[track_caller]
fn verified(plan: &Plan<Row>) -> Suite {
    let suite = plan.suite().unwrap();
    let coverage = plan.coverage(&Table::from(&suite)).unwrap();
    assert!(coverage.is_complete(), "{suite}{coverage}");
    suite
}
