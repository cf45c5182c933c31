//! Models that other tools get wrong. Each stands for a kind of fault.

use covary::pict::{Model, Row};
use covary::suite::{Suite, Table};
use covary::{Error, Plan, covering, pairwise};
use itertools::Itertools;

use crate::{lines, verified};

fn load(name: &str) -> Result<Model, Error> {
    Model::load(format!("tests/pict/cases/{name}.pict"))
}

fn plan(name: &str) -> Plan<Row> {
    pairwise(load(name).unwrap())
}

fn rows(name: &str) -> usize {
    verified(&plan(name)).len()
}

/// How many different combinations of these columns the suite has.
fn distinct(suite: &Suite, columns: std::ops::Range<usize>) -> usize {
    suite.rows().map(|row| row[columns.clone()].to_vec()).unique().count()
}

/// The seed rows, and the suite that keeps them.
fn seeded(name: &str) -> (String, Suite) {
    let path = format!("tests/pict/cases/{name}.seed.tsv");
    let suite = verified(&plan(name).keep_rows(Table::load(&path).unwrap()));
    (std::fs::read_to_string(path).unwrap(), suite)
}

#[test]
fn na_fanout_hang() {
    let plan = plan("na-fanout-hang");
    let suite = verified(&plan);
    assert_eq!(plan.coverage(&Table::from(&suite)).unwrap().required().covered, 1_464);
    assert!(suite.lower_bound() <= 50 && suite.len() >= 50, "{}", suite.summary());
}

#[test]
fn sum_enumerated() {
    let suite = verified(&plan("sum-enumerated"));
    assert_eq!((suite.len(), distinct(&suite, 0..3)), (45, 45));
    let sum = |row: &String| row.split(' ').map(|share| share.parse::<u8>().unwrap()).sum::<u8>();
    assert!(lines(&suite).iter().all(|row| sum(row) == 8));
}

#[test]
fn wide_values_slow() {
    let suite = plan("wide-values-slow").suite().unwrap();
    assert_eq!((suite.len(), distinct(&suite, 0..2)), (160_000, 160_000));
}

#[test]
fn order1_invalid_row() {
    assert_eq!(verified(&covering(load("order1-invalid-row").unwrap(), 1)).len(), 24);
}

#[test]
fn submodel_lost_tuples() {
    let suite = verified(&covering(load("submodel-lost-tuples").unwrap(), 1));
    assert_eq!(suite.len(), 8);
    assert_eq!([0..3, 3..4, 4..5].map(|columns| distinct(&suite, columns)), [8, 4, 4]);
}

#[test]
fn submodel_row_blowup() {
    let suite = verified(&plan("submodel-row-blowup"));
    assert_eq!((suite.len(), distinct(&suite, 0..4), distinct(&suite, 0..5)), (36, 9, 36));
}

#[test]
fn three_booleans_minimal() {
    let suite = verified(&plan("three-booleans-minimal"));
    assert_eq!(suite.summary(), "4 rows at strength 2, which is minimal");
}

#[test]
fn uneven_values() {
    let suite = verified(&plan("uneven-values"));
    assert_eq!(suite.len(), 6);
    for switch in 0..10 {
        let ups = suite.rows().filter(|row| row[switch].text == "up").count();
        assert!((2..=4).contains(&ups), "{suite}");
    }
}

#[test]
fn seed_existing_rows() {
    let (seeds, suite) = seeded("seed-existing-rows");
    assert_eq!(suite.to_string(), seeds);
}

#[test]
fn add_value() {
    let (seeds, suite) = seeded("add-value");
    assert!(suite.to_string().starts_with(&seeds));
    assert_eq!(suite.len(), 15);
}

#[test]
fn cjk_names() {
    assert_eq!(rows("cjk-names"), 3);
}

#[test]
fn cjk_names_sjis() {
    let error = load("cjk-names-sjis").unwrap_err().to_string();
    assert!(error.ends_with(":2:1: the file is not UTF-8 text; save it as UTF-8"), "{error}");
}

#[test]
fn utf8_bom() {
    assert_eq!(rows("utf8-bom"), 3);
}

#[test]
fn crlf_submodel() {
    assert_eq!(rows("crlf-submodel"), 8);
}

#[test]
fn param_after_constraint() {
    let error = load("param-after-constraint").unwrap_err();
    assert_eq!(error.position(), Some((5, 1)));
    assert!(error.to_string().contains("parameters come before constraints"), "{error}");
}

#[test]
fn quoted_number_or() {
    let error = load("quoted-number-or").unwrap_err();
    assert_eq!(error.position(), Some((5, 41)));
    assert!(error.to_string().ends_with("write `[Turn] IN {45, 135}`"), "{error}");
}
