//! Small correct implementations, with bugs to switch on and the properties that judge them.
//!
//! Each module has a `Bug` enum, whose default is no bug. Arithmetic that may overflow wraps
//! explicitly, so that every profile gives the same counts.

mod cache;
mod cursor;
mod durations;
mod floats;
mod hash_table;
mod integers;
mod lambda;
mod queue;
mod ranges;
mod sizes;
mod strings;
mod tree;

pub(crate) use lambda::Term;
pub(crate) use tree::Tree;

use crate::property::{Family, Properties};

pub(crate) fn families() -> Vec<Family> {
    let all = |modules: &[fn() -> Properties]| modules.iter().flat_map(|list| list()).collect();
    let operations = [hash_table::all, cache::all, queue::all, cursor::all];
    vec![
        ("Search tree", tree::all()),
        ("Lambda calculus", lambda::all()),
        ("Operations", all(&operations)),
        ("Numbers", all(&[integers::all, floats::all, durations::all, ranges::all])),
        ("Strings", strings::all()),
        ("Sizes and encodings", sizes::all()),
    ]
}
