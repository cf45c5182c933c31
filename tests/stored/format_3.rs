//! Saved failures of format 3, which spell a case much as `Debug` does, with what its body drew.

use std::collections::BTreeMap;
use std::fmt::Debug;

use covary::Plan;
use covary::prelude::*;
use proptest::prelude::*;

use crate::WRITTEN_BY_0_3_0;

#[derive(Debug, PartialEq, Cover)]
enum Op {
    Put { key: u64, text: String },
    Seek(Option<i8>),
    Flush,
}

#[derive(Debug, PartialEq, Cover)]
enum Expr {
    Lit(f32),
    Add(Box<Expr>, Box<Expr>),
}

/// Asserts that the first case of a run is the one that was saved: `body` gives its text, and the
/// test failed where that held all of `saved`.
fn opens<T: Debug + 'static>(plan: Plan<T>, saved: &[&str], body: impl Fn(T) -> String) {
    let (plan, mut first) = (plan.regressions(WRITTEN_BY_0_3_0).cases(0), None);
    plan.run(|value| _ = first.get_or_insert(body(value)));
    let first = first.unwrap();
    assert!(saved.iter().all(|part| first.contains(part)), "{first}");
}

fn printed(value: impl Debug) -> String {
    format!("{value:?}")
}

#[test]
fn lists_maps_and_trees() {
    let space = (
        each::<Vec<Op>>().named("ops"),
        each::<BTreeMap<char, bool>>().named("map"),
        each::<Expr>().named("expr"),
    );
    opens(pairwise(space), &["\\n", "Seek(Some(-", "': true", "Add(Lit(NaN)"], printed);
}

#[test]
fn levels_strategies_and_dependent_values() {
    let space = (
        values(["plain", "two words"]).named("mode"),
        classes!["low" => 0..10, "high" => 7_000..8_000].named("port"),
        sample(prop::collection::vec(500..600, 0..9)).named("sizes"),
        values([2, 90]).cover_flat_map(|len| 0..len).named("at"),
    );
    opens(pairwise(space), &["two words\", 7", ", 5", "], 89)"], printed);
}

#[test]
fn a_value_from_an_example() {
    let plan = pairwise(sample(0..u64::MAX).named("id")).example(example!(id = 5_u64));
    opens(plan.example(example!(id = 123_456_789_u64)), &["123456789"], printed);
}

#[test]
fn steps_and_draws() {
    opens(
        pairwise(each::<bool>().named("sync")),
        &["true", "Flush, Put", "east", "-128"],
        |sync| {
            let ops = Vec::from_iter(std::iter::from_fn(|| step::<Op>(|_| true)));
            printed((sync, ops, draw(values(["west", "east"]).named("side")), draw(each::<i8>())))
        },
    );
}
