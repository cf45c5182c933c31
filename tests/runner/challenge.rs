//! The thirteen problems of Johannes Link's shrinking challenge, written from its descriptions:
//! <https://github.com/jlink/shrinking-challenge>. Each must end at its least case from every seed.

use std::collections::HashSet;
use std::fmt::Debug;

use covary::prelude::*;
use itertools::Itertools;

use crate::unsaved;

/// The mean runs from the first failure on, which `CHALLENGE_SEEDS` takes over other seeds.
fn runs<S: Space>(name: &str, space: S, least: &str, holds: fn(S::Value) -> Option<bool>) -> f64 {
    let seeds = std::env::var("CHALLENGE_SEEDS").unwrap_or_else(|_| "0..12".to_owned());
    let (first, end) = seeds.split("..").map(|seed| seed.parse().unwrap()).collect_tuple().unwrap();
    let (plan, mut runs) = (pairwise(space).config(unsaved()).cases(100_000).explain(false), 0);
    for seed in first..end {
        let mut has_failed = false;
        let failure = plan.clone().seed(seed).try_run(|value| {
            let answer = holds(value);
            has_failed |= answer == Some(false);
            runs += usize::from(has_failed);
            proptest::prop_assume!(answer.is_some());
            proptest::prop_assert!(answer == Some(true));
            Ok(())
        });
        let failure = failure.expect_err(name);
        let minimal = plan.minimal_value(&failure).unwrap_or_else(|| panic!("{failure}"));
        assert_eq!(format!("{minimal:?}"), least, "{name} from seed {seed}");
    }
    let mean = runs as f64 / (end - first) as f64;
    println!("{name}: {mean:.1} runs");
    mean
}

/// The five that the challenge's report on Hypothesis has, with its mean runs.
#[test]
fn five_take_no_more_runs_than_hypothesis_reports() {
    let shares = [
        bound_5() / 136.86,
        calculator() / 341.40,
        large_union_list() / 341.02,
        length_list() / 85.05,
        reverse() / 45.95,
    ];
    let mean = shares.iter().product::<f64>().powf(0.2);
    println!("of Hypothesis's runs: {mean:.2}");
    assert!(mean <= 1.0, "{shares:?}");
}

fn bound_5() -> f64 {
    let sum = |list: &[i16]| list.iter().fold(0_i16, |sum, own| sum.wrapping_add(*own));
    let list = || each::<Vec<i16>>().cover_filter("small sum", move |list| sum(list) < 256);
    runs("bound5", [(); 5].map(|()| list()), "[[], [], [], [-1], [-32768]]", |lists| {
        Some(lists.concat().into_iter().fold(0, i16::wrapping_add) < 5 * 256)
    })
}

#[derive(Debug, Cover)]
enum Expr {
    Int(i64),
    Add(Box<Expr>, Box<Expr>),
    Div(Box<Expr>, Box<Expr>),
}

impl Expr {
    fn divides_by_a_literal_zero(&self) -> bool {
        match self {
            Self::Int(_) => false,
            Self::Div(_, divisor) if matches!(**divisor, Self::Int(0)) => true,
            Self::Add(left, right) | Self::Div(left, right) => {
                left.divides_by_a_literal_zero() || right.divides_by_a_literal_zero()
            }
        }
    }

    fn value(&self) -> Option<i128> {
        match self {
            Self::Int(value) => Some((*value).into()),
            Self::Add(left, right) => Some(left.value()? + right.value()?),
            Self::Div(left, right) => left.value()?.checked_div(right.value()?),
        }
    }
}

fn calculator() -> f64 {
    runs("calculator", each::<Expr>(), "Div(Int(0), Add(Int(0), Int(0)))", |expr| {
        (!expr.divides_by_a_literal_zero()).then(|| expr.value().is_some())
    })
}

fn large_union_list() -> f64 {
    runs("large union list", each::<Vec<Vec<i64>>>(), "[[0, 1, -1, 2, -2]]", |lists| {
        Some(HashSet::<i64>::from_iter(lists.concat()).len() < 5)
    })
}

fn length_list() -> f64 {
    let lists = (bounded::<usize>().range(1..=100))
        .cover_flat_map(|length| vec![bounded::<u16>().range(0..=1000); length]);
    runs("length list", lists, "[900]", |list| Some(list.iter().all(|own| *own < 900)))
}

fn reverse() -> f64 {
    runs("reverse", each::<Vec<i64>>(), "[0, 1]", |list| Some(list.iter().rev().eq(&list)))
}

#[derive(Debug, Clone, Cover)]
struct Heap(i32, Option<Box<Heap>>, Option<Box<Heap>>);

fn children(heap: &Heap) -> impl Iterator<Item = &Heap> {
    heap.1.iter().chain(&heap.2).map(|child| &**child)
}

fn is_heap(heap: &Heap) -> bool {
    children(heap).all(|child| child.0 >= heap.0 && is_heap(child))
}

fn merged(first: Option<Box<Heap>>, second: Option<Box<Heap>>) -> Option<Box<Heap>> {
    match (first, second) {
        (None, only) | (only, None) => only,
        (Some(first), Some(second)) => {
            let (low, high) = if first.0 <= second.0 { (first, second) } else { (second, first) };
            Some(Box::new(Heap(low.0, merged(low.2, Some(high)), low.1)))
        }
    }
}

/// Each key before those below it, and the right side before the left.
fn keys(heap: &Heap) -> Vec<i32> {
    let below = [&heap.2, &heap.1].into_iter().flatten().flat_map(|child| keys(child));
    [heap.0].into_iter().chain(below).collect()
}

#[test]
fn binary_heap() {
    let least =
        "Heap(0, None, Some(Heap(0, Some(Heap(0, None, None)), Some(Heap(1, None, None)))))";
    runs("binheap", each::<Heap>().cover_filter("a heap", is_heap), least, |heap| {
        // The bug: it merges once, where it should for each key.
        let rest = merged(heap.1, heap.2).map_or(Vec::new(), |rest| keys(&rest));
        Some([heap.0].iter().chain(&rest).is_sorted())
    });
}

#[test]
fn coupling() {
    runs("coupling", bounded::<Vec<usize>>().of(bounded().range(0..=10)), "[1, 0]", |list| {
        let is_uncoupled = || list.iter().enumerate().all(|(at, &to)| at == to || list[to] != at);
        list.iter().all(|&to| to < list.len()).then(is_uncoupled)
    });
}

#[test]
fn deletion() {
    let space = (each::<Vec<i64>>(), bounded::<usize>().range(0..=10));
    runs("deletion", space, "([0, 0], 0)", |(list, at)| {
        list.get(at).map(|removed| list.iter().filter(|own| *own == removed).count() == 1)
    });
}

#[test]
fn differences() {
    let pairs = || (bounded::<u32>().range(1..), bounded::<u32>().range(1..));
    runs("difference must not be zero", pairs(), "(10, 10)", |(a, b)| Some(a < 10 || a != b));
    runs("difference must not be small", pairs(), "(10, 6)", |(a, b)| {
        Some(a < 10 || !(1..=4).contains(&a.abs_diff(b)))
    });
    runs("difference must not be one", pairs(), "(10, 9)", |(a, b)| {
        Some(a < 10 || a.abs_diff(b) != 1)
    });
}

#[test]
fn distinct() {
    runs("distinct", each::<Vec<i64>>(), "[0, 1, -1]", |list| {
        Some(list.iter().unique().count() < 3)
    });
}

#[test]
fn nested_lists() {
    let least = format!("{:?}", [[0; 11]]);
    runs("nested lists", each::<Vec<Vec<u32>>>(), &least, |lists| Some(lists.concat().len() <= 10));
}
