//! Spaces and plans, with no runner.

mod classes;
mod constraints;
mod derive;
mod examples;
mod kinds;
mod nested_rules;
mod options;
mod strategy;

use std::collections::BTreeSet;
use std::fmt::Debug;

use covary::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Cover)]
enum Io {
    Buffered,
    Mmap,
    Direct,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Cover)]
enum Codec {
    None,
    Lz4,
    Zstd {
        #[cover(values([1, 22]))]
        level: u8,
        dict: bool,
    },
}

fn all<S: Space>(space: S) -> Vec<S::Value> {
    exhaustive(space).rows().collect()
}

fn error_of<T: Debug + 'static>(plan: covary::Plan<T>) -> String {
    plan.try_rows().expect_err("the plan has a mistake").to_string()
}

fn set_of<T, K: Ord>(rows: &[T], key: impl Fn(&T) -> K) -> BTreeSet<K> {
    rows.iter().map(key).collect()
}
