//! Suites whose text says less than their rows: repeated values, and results that read `?`.

use std::path::Path;

use covary::pict::Row;
use covary::suite::{Suite, Table};
use covary::{Plan, covering, exhaustive, pairwise};
use itertools::Itertools;

use crate::{lines, model, table, verified};

const REPEATED: &str = "Door: red, blue | navy, red | scarlet\nLock: on, off";
const UNDECIDED: &str = "Fan: on, off\nLamp: on, off\n$Noise: a, b, c, d, e, f";

/// The plan's suite, which is the same when it is kept.
#[track_caller]
fn stable(plan: &Plan<Row>) -> Suite {
    let suite = verified(plan);
    let again = verified(&plan.clone().keep_rows(Table::from(&suite)));
    assert_eq!(again.len(), suite.len(), "{suite}{again}");
    assert_eq!(again.warnings(), suite.warnings());
    suite
}

#[test]
fn a_kept_value_stands_for_its_repeats() {
    let plan = pairwise(model(REPEATED));
    assert_eq!(stable(&plan).len(), 6);
    let plan = plan.keep_rows(table("Door,Lock\nred,on\nscarlet,off\nblue,on\nnavy,off"));
    assert_eq!((verified(&plan).len(), plan.try_run(|_| ()).unwrap().rows()), (4, 4));
}

#[test]
fn an_undecided_result_adds_no_row() {
    let plan = pairwise(model(UNDECIDED));
    let suite = stable(&plan);
    assert_eq!(lines(&suite).iter().sorted().join("; "), "off off ?; off on ?; on off ?; on on ?");
    assert!(suite.is_minimal());
    assert!(plan.clone().max_rows(4).suite().unwrap().shortfall().is_none());
    assert!(plan.clone().max_rows(3).suite().unwrap().shortfall().is_some());
    assert_eq!(exhaustive(model(UNDECIDED)).suite().unwrap().len(), 4);
    assert_eq!(plan.sizes(2).unwrap().spread(), [4, 4]);
    assert_eq!(lines(&stable(&pairwise(model("$Alone: x, y")))), ["?"]);
}

#[test]
fn a_result_that_few_rows_allow_is_still_placed() {
    let text = "A: 0, 1, 2\nB: <A>\nC: <A>\n$R: any, rare, rarer, ~bad
        IF [$R] <> \"any\" THEN [A] = 0 AND [B] = 2 AND [C] = 1;";
    for seed in 0..10 {
        let rows = lines(&stable(&covering(model(text), 1).seed(seed)));
        assert!(rows.contains(&"0 2 1 ?".to_owned()) && rows.iter().all_unique(), "{rows:?}");
        assert!(rows.len() <= 4, "{rows:?}");
    }
}

#[test]
fn a_decided_result_counts_toward_the_lower_bound() {
    let rule = |(sum, (a, b))| format!("IF [A] = {a} AND [B] = {b} THEN [$Sum] = {sum};");
    let rules = (0..2).cartesian_product(0..2).enumerate().map(rule).join("\n");
    let suite =
        stable(&covering(model(&format!("A: 0, 1\nB: 0, 1\n$Sum: 0, 1, 2, 3\n{rules}")), 1));
    assert_eq!((suite.len(), suite.lower_bound()), (4, 4));
}

#[test]
fn a_run_covers_every_level_that_a_printed_cell_stands_for() {
    for (name, text, tuples) in [("repeated", REPEATED, 6), ("undecided", UNDECIDED, 10)] {
        let plan = pairwise(model(text)).rows_only(true);
        let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.tsv"));
        plan.suite().unwrap().save(&file).unwrap();
        for plan in [plan.clone(), plan.suite_file(&file)] {
            assert_eq!(plan.try_run(|_| ()).unwrap().tuples(), Some(tuples));
        }
    }
}

#[test]
fn every_unusable_value_is_named_on_request() {
    let text = format!("Gear: {}\nBrake: on, off\n[Gear] > 10;", (1..=12).join(", "));
    let suite = pairwise(model(&text)).suite().unwrap();
    assert!(suite.warnings()[0].to_string().ends_with("`Gear = 8` and 2 more"));
    let named = (1..=9).map(|gear| format!("`Gear = {gear}`")).join(", ");
    assert_eq!(
        suite.warnings_in_full()[0].to_string(),
        format!("the constraints leave no valid row with {named} and `Gear = 10`")
    );
}
