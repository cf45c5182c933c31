//! A saved failure is the first value that its test sees.

use std::fmt::Debug;

use covary::prelude::*;
use covary::{Plan, order};
use proptest::prelude::*;

use crate::RELEASED;

#[derive(Debug, PartialEq, Cover)]
enum Tls {
    Off,
    On { version: Version, resume: Option<bool> },
}

#[derive(Debug, PartialEq, Cover)]
enum Version {
    Old,
    New(#[cover(values([2, 3]))] u8),
}

fn first_value<T: Debug + 'static>(plan: Plan<T>) -> T {
    let mut first = None;
    plan.regressions(RELEASED).run(|value| _ = first.get_or_insert(value));
    first.unwrap()
}

#[test]
fn nested_enums() {
    let plan = exhaustive((each::<Tls>().named("tls"), values(["a = b", "tab\t"]).named("text")));
    let tls = Tls::On { version: Version::New(3), resume: Some(true) };
    assert_eq!(first_value(plan), (tls, "tab\t"));
}

#[test]
fn classes() {
    let sizes = classes![Just(0), 1..4096, "large" => 4096..1_000_000].named("size");
    let plan = pairwise((sizes, sample(any::<Vec<u8>>()).named("data")));
    let first = first_value(plan);
    assert_eq!(first, (70_001, vec![100]));
}

#[test]
fn a_flat_map() {
    let lists = (1..20_usize).prop_flat_map(|length| (vec![0..100_u8; length], 0..length));
    let plan = pairwise((each::<bool>(), sample(lists)));
    let first = first_value(plan);
    assert_eq!(first, (true, (vec![0, 0, 42], 2)));
}

#[test]
fn a_sequence() {
    let element = one_of!["none" => values([0]), "some" => sample(1..100)];
    let first = first_value(pairwise(sequences(element, 4)));
    assert_eq!(first, [21, 0]);
}

#[test]
fn a_hash_map() {
    let maps = sample(prop::collection::hash_map("[a-c{,\"]", 0..9_u8, 5).no_shrink());
    let (_, map) = first_value(pairwise((each::<bool>(), maps)));
    let entries = [("a", 8), ("b", 2), ("c", 5), (",", 6), ("\"", 4)];
    assert_eq!(map, entries.map(|(key, value)| (key.to_owned(), value)).into());
}

#[test]
fn an_order() {
    let steps = order::covering(["open", "read", "write", "seek", "close"], 3);
    let first = first_value(exhaustive(steps.before("open", "close")));
    assert_eq!(first, ["open", "seek", "read", "write", "close"]);
}

#[test]
fn a_value_from_quickcheck() {
    let plan = pairwise((each::<bool>(), arbitrary::<(String, u32)>()));
    let first = first_value(plan);
    assert_eq!(first, (true, ("\0\0".to_owned(), 1000)));
}

#[test]
fn a_value_from_an_example() {
    let plan = pairwise(((0..3).named("n"), sample("[a-z]").named("text")))
        .example(example!(text = "first".to_owned()))
        .example(example!(text = "second".to_owned()));
    let first = first_value(plan);
    assert_eq!(first, (0, "second".to_owned()));
}

#[test]
fn the_second_plan_of_a_test_and_a_named_one() {
    pairwise(0..2).regressions(RELEASED).run(|_| ());
    assert_eq!(first_value(pairwise(0..9)), 7);
    assert_eq!(first_value(pairwise(0..9).name("a/b c::d")), 5);
}
