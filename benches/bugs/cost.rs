//! What covary costs when nothing fails. Run it with `--profile dev`, since tests are built that way.

use std::cell::Cell;
use std::collections::{BTreeMap, HashSet};
use std::hint::black_box;
use std::marker::PhantomData;
use std::ops::Range;
use std::time::Duration;

use covary::{Cover, each, pairwise};
use cpu_time::ThreadTime;
use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::any;
use proptest_derive::Arbitrary;

use crate::arguments::{Arguments, Input, Typed};
use crate::strategies::{dates, expressions, frames, store};
use crate::subjects::{Term, Tree};
use crate::tables::heading;
use crate::tool::Tool;

const REPEATS: u64 = 3;

#[derive(Debug, Clone, PartialEq, Cover, Arbitrary)]
enum Op {
    Put(u64, String),
    Delete(u64),
    Get(u64),
    Flush,
}

type Scalars = (u8, i32, u64, usize, f64, char, bool, Duration);
type Mixed = (u64, i32, f64, String, Vec<u8>, Option<usize>, Range<u32>, bool);
type Nested = (Vec<Op>, Vec<String>, BTreeMap<String, u32>, HashSet<u64>, String, i64, f32, usize);

pub(crate) fn print() {
    if !cfg!(debug_assertions) {
        println!("This build is optimised, and tests are not: add `--profile dev`.");
    }
    heading("Processor time until the first row", &["Eight arguments", "Time"]);
    planning::<Scalars>("Scalars");
    planning::<Mixed>("Scalars, a string, a list and a range");
    planning::<Nested>("Half of them collections, one of operations");

    let title = "Processor time of a passing case over proptest's, planning included";
    heading(title, &["Arguments", "In 256 cases"]);
    per_case::<(u32, i64)>("u32, i64");
    per_case::<(f64, Duration, Range<u32>)>("f64, Duration, Range<u32>");
    per_case::<(String, usize)>("String, usize");
    per_case::<(Vec<u8>, bool)>("Vec<u8>, bool");
    per_case::<(Vec<(u8, i32)>, Vec<bool>)>("Vec<(u8, i32)>, Vec<bool>");
    per_case::<(BTreeMap<u32, String>, u32)>("BTreeMap<u32, String>, u32");
    per_case::<(Vec<Op>, usize, bool)>("Vec<Op>, usize, bool");
    per_case::<(Tree, i32)>("Tree, i32");
    per_case::<Term>("Term");

    let title = "Processor time of a passing case under `sample` over proptest's";
    heading(title, &["Strategy", "In 256 cases"]);
    compare("`0..1000u32`", &(|| 0..1000u32,));
    compare("`[a-z]{1,12}`", &(|| "[a-z]{1,12}",));
    compare("`vec(any::<u8>(), 0..100)`", &(|| vec(any::<u8>(), 0..100),));
    compare("A date, by `prop_compose!` with two lists", &(dates::date,));
    compare("An enum that derives `Arbitrary`", &(any::<frames::Frame>,));
    compare("A list of operations, by `prop_oneof!`", &(store::ops,));
    compare("A tree, by `prop_recursive`", &(expressions::expr,));
}

fn per_case<T: Input>(name: &str) {
    compare(&format!("`{name}`"), &Typed::<T>(PhantomData));
}

fn compare(name: &str, arguments: &impl Arguments) {
    let seconds = |tool, seed| seconds_per_case(arguments, tool, seed);
    let ratio = median(|seed| seconds(Tool::Covary, seed) / seconds(Tool::Proptest, seed));
    println!("| {name} | {ratio:.2}× |");
}

fn seconds_per_case(arguments: &impl Arguments, tool: Tool, seed: u64) -> f64 {
    let (calls, start) = (Cell::new(0), ThreadTime::now());
    let outcome = tool.run(arguments, seed, 256, |input| {
        calls.set(calls.get() + 1);
        black_box(input);
        Ok(())
    });
    outcome.expect("it passes");
    start.elapsed().as_secs_f64() / f64::from(calls.get())
}

fn planning<T: Input>(name: &str) {
    let seconds = median(|seed| {
        let start = ThreadTime::now();
        black_box(pairwise(each::<T>()).seed(seed).rows().next());
        start.elapsed().as_secs_f64()
    });
    println!("| {name} | {:.0} ms |", 1000.0 * seconds);
}

fn median(measure: impl FnMut(u64) -> f64) -> f64 {
    let figures = (0..REPEATS).map(measure).sorted_by(f64::total_cmp).collect_vec();
    figures[figures.len() / 2]
}
