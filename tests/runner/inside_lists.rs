//! What a plan owes inside a list runs, whatever the list's keys, rules and bounds.

use std::collections::HashSet;
use std::fmt::Debug;

use covary::Plan;
use covary::prelude::*;
use itertools::Itertools;
use proptest::prelude::*;

use crate::failure_of;

#[derive(Debug, PartialEq, Cover)]
enum Op<K> {
    Put(K, u8),
    Get(K),
    Delete(K),
}

impl<K: Debug> Op<K> {
    fn kind_and_key(&self) -> (u8, String) {
        match self {
            Self::Put(key, _) => (0, format!("{key:?}")),
            Self::Get(key) => (1, format!("{key:?}")),
            Self::Delete(key) => (2, format!("{key:?}")),
        }
    }
}

/// Of the 27 there are, with no random case.
fn triples_of_one_key<T: Debug + 'static>(
    plan: Plan<T>,
    steps: impl Fn(T) -> Vec<(u8, String)>,
) -> usize {
    let mut seen = HashSet::new();
    plan.cases(0).run(|value| {
        // The rows' long lists would hold most of them by luck.
        for (a, b, c) in steps(value).into_iter().take(24).tuple_windows() {
            seen.extend((a.1 == b.1 && b.1 == c.1).then_some((a.0, b.0, c.0)));
        }
    });
    seen.len()
}

fn steps<K: Debug>(ops: Vec<Op<K>>) -> Vec<(u8, String)> {
    ops.iter().map(Op::kind_and_key).collect()
}

#[derive(Debug, PartialEq, Cover)]
struct Word(#[sample("[a-z]{8}")] String);

#[derive(Debug, PartialEq, Cover)]
struct Length(#[cover(classes![0..1_000_u32, 1_000..9_999_999_u32])] u32);

#[derive(Debug, PartialEq, Cover)]
enum Bounds {
    Put(#[cover(bounded().range(10..=5_000))] u64),
    Get(u64),
    Delete(#[cover(bounded().range(20..))] u64),
}

#[test]
fn keys_of_any_form_are_shared() {
    assert_eq!(triples_of_one_key(covering(each::<Vec<Op<Vec<u8>>>>(), 3), steps), 27);
    assert_eq!(triples_of_one_key(covering(each::<Vec<Op<Word>>>(), 3), steps), 27);
    assert_eq!(triples_of_one_key(covering(each::<Vec<Op<Length>>>(), 3), steps), 27);
    let step = |op| match op {
        Bounds::Put(key) => (0, key.to_string()),
        Bounds::Get(key) => (1, key.to_string()),
        Bounds::Delete(key) => (2, key.to_string()),
    };
    let plan = covering(each::<Vec<Bounds>>(), 3);
    assert_eq!(triples_of_one_key(plan, |ops| ops.into_iter().map(step).collect()), 27);
}

#[test]
fn runs_take_a_length_that_the_rules_allow() {
    let ops = || bounded::<Vec<Op<u64>>>().of(each());
    let long = ops().cover_filter("long", |ops| (12..=16).contains(&ops.len()));
    assert_eq!(triples_of_one_key(covering(long, 3), steps), 27);
    let dependent = bounded::<usize>().range(..=3).cover_flat_map(move |most| ops().longest(most));
    assert_eq!(triples_of_one_key(covering(dependent, 3), steps), 27);
}

#[derive(Debug, PartialEq, Cover)]
enum Mode {
    Fast,
    Safe,
}

#[derive(Debug, PartialEq, Cover)]
enum Access {
    Read(Mode),
    Write(Mode),
}

#[test]
fn a_level_must_pass_in_each_place_that_has_it() {
    let failure = failure_of(pairwise(each::<Vec<Access>>().named("all")), |all| {
        prop_assume!(!all.contains(&Access::Write(Mode::Safe)));
        Ok(())
    });
    assert!(failure.to_string().contains("every case tried for all = [Write(Safe)]"), "{failure}");
}

#[test]
fn the_levels_in_a_dependent_list_must_pass() {
    let lists = |levels| {
        let list = move |most| bounded::<Vec<u8>>().of(0..levels).longest(most).named("list");
        bounded::<usize>().range(1..=2).cover_flat_map(list)
    };
    let mut seen = HashSet::new();
    pairwise(lists(200)).cases(0).run(|list| seen.extend(list));
    assert_eq!(seen.len(), 200);
    let failure = failure_of(pairwise(lists(4)), |list| {
        prop_assume!(!list.contains(&3));
        Ok(())
    });
    assert!(failure.to_string().contains("every case tried for list = [3]"), "{failure}");
}
