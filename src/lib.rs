//! Systematic strategies for proptest and quickcheck.
//!
//! Random sampling probably tries a combination of options. covary tries it for certain: it runs
//! every combination, or a few rows that hold every pair or triple, and checks that the rows that
//! passed do. A failure is shrunk, and the report names the combination that caused it.
//!
//! ```
//! use covary::prelude::*;
//! use proptest::prelude::*;
//!
//! let space = (
//!     values([1, 2, 8]).named("width"),
//!     each::<bool>().named("reverse"),
//!     sample(any::<Vec<u8>>()).named("data"),
//! );
//! pairwise(space).run(|(width, reverse, mut data)| {
//!     if reverse {
//!         data.reverse();
//!     }
//!     assert_eq!(data.chunks(width).collect::<Vec<_>>().concat(), data);
//! });
//! ```
//!
//! # Where to start
//!
//! | To | See |
//! |---|---|
//! | learn it in ten minutes | The [tutorial](guide::tutorial) |
//! | do one thing, or move over from another tool | The [cookbook](guide::cookbook) |
//! | write a test | [`test`](macro@test), [`covertest!`], or the builder under both: [`Plan`] |
//! | describe its inputs | [`Space`], [`Cover`](macro@Cover), [`values`], [`bounded`], [`classes!`], [`labelled!`], [`types!`], [`sample`] |
//! | move a proptest or quickcheck suite | [One word](guide::moving) |
//! | test stateful code | [`step`], [`draw`], [`reached!`] |
//! | rule rows out or in | [`constraint!`], [`example!`] |
//! | read a failure as data | [`Failure`], [`Cause`] |
//!
//! The [`guide`] also has the whole manual.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `macros` (default) | The derive, the test attributes, `covertest!`, `types!` and `variants!` |
//! | `async` | Plans and fixtures that can be awaited, so that all their cases share one runtime |
//! | `quickcheck` | Properties and arguments in quickcheck's terms |
//! | `regex` | Regular expressions as spaces: `matching` |
//! | `row-per-test` | Each row as a named test, for `cargo test` and cargo-nextest |
//! | `bytes`, `chrono`, `jiff`, `serde_json`, `url`, `uuid` | `Cover` for the types of that crate |
//! | `fixture` | States of a shared context, with undo, and complete tables of expectations |
//! | `order` | Orders as spaces, and a checker for tests that depend on each other |
//! | `suite` | A plan's rows as a table: to print, to keep in a file, to measure and to size |
//! | `pict` | Model files in PICT's language, with `suite` |
//! | `formats` | Model files of ACTS, CTWedge and DIMACS, and models built at run time, with `pict` |
//! | `learn` | State machines, learned from examples or from the code |
//!
//! Each of the last six is the module of its name.

#![cfg_attr(docsrs, feature(doc_cfg))]

mod adapter;
mod debug_text;
mod depth;
mod entropy;
mod env;
mod expansion;
mod fault;
#[cfg(feature = "fixture")]
pub mod fixture;
#[cfg(feature = "formats")]
pub mod formats;
#[cfg(all(any(doc, doctest), feature = "macros"))]
pub mod guide;
mod harness;
#[cfg(any(feature = "learn", feature = "suite"))]
mod input;
#[cfg(feature = "learn")]
pub mod learn;
#[cfg(feature = "macros")]
mod macros;
#[cfg(feature = "order")]
pub mod order;
mod output;
mod panic;
#[cfg(feature = "pict")]
pub mod pict;
mod plan;
mod run;
mod space;
#[cfg(feature = "suite")]
pub mod suite;
mod tester;
mod text;
mod watch;

pub use adapter::{Returned, Verdict};
pub use covary_engine::{Effort, Error, ErrorKind, Progress};
pub use plan::{Plan, Rows, covering, exhaustive, pairwise};
pub use run::{Cause, Evidence, Failure, Summary, draw, row_label, step};
pub use space::{
    Bounded, BoxedSpace, Class, Constraint, Cover, Example, Labelled, RowStrategy, Space,
    boundaries, bounded, each, row_is_negative, sample, sequences, subsets, values,
};

#[cfg(all(feature = "macros", feature = "quickcheck"))]
pub use macros::quickcheck;
#[cfg(feature = "macros")]
pub use macros::{Cover, covertest, require, test, types, variants};

#[cfg(feature = "row-per-test")]
pub use adapter::RowTests;
#[cfg(feature = "regex")]
pub use space::{Matching, matching};
#[cfg(feature = "quickcheck")]
pub use {adapter::AnyRow, space::arbitrary};

/// What most tests need. None of it clashes with `proptest::prelude::*`.
pub mod prelude {
    #[cfg(feature = "quickcheck")]
    pub use crate::arbitrary;
    #[cfg(feature = "regex")]
    pub use crate::matching;
    pub use crate::{
        Class, Cover, Effort, Space, boundaries, bounded, classes, constraint, covering, draw,
        each, example, exhaustive, labelled, one_of, pairwise, reached, row_is_negative, sample,
        sequences, step, subsets, values,
    };
    #[cfg(feature = "macros")]
    pub use crate::{covertest, require, types, variants};
}

#[doc(hidden)]
pub mod __private {
    #[cfg(feature = "async")]
    pub use crate::adapter::awaited as one_runtime;
    pub use crate::expansion::*;
    pub use crate::harness::CommandLine;
    pub use crate::text::suggestion;
}
