//! Systematic strategies for property tests.

mod adapter;
mod coverage;
mod engine;
mod error;
mod expansion;
mod input;
#[cfg(feature = "macros")]
mod macros;
mod model;
pub mod pict;
mod plan;
mod random;
mod run;
mod solve;
mod space;
pub mod suite;
mod text;

pub use adapter::Verdict;
pub use engine::{Effort, Progress};
pub use error::{Error, ErrorKind};
pub use plan::{Plan, Rows, covering, exhaustive, pairwise};
pub use run::{Cause, Evidence, Failure, Summary};
pub use space::{
    BoxedSpace, Class, Constraint, Cover, Example, RowStrategy, Space, boundaries, each,
    row_is_negative, sample, sequences, subsets, values,
};

#[cfg(all(feature = "macros", feature = "quickcheck"))]
pub use macros::quickcheck;
#[cfg(feature = "macros")]
pub use macros::{Cover, covertest, require, test, variants};

#[cfg(feature = "row-per-test")]
pub use adapter::RowTests;
#[cfg(feature = "quickcheck")]
pub use adapter::{AnyRow, arbitrary};

/// What most tests need. None of it clashes with `proptest::prelude::*`.
pub mod prelude {
    #[cfg(feature = "quickcheck")]
    pub use crate::arbitrary;
    pub use crate::{
        Class, Cover, Effort, Space, boundaries, classes, constraint, covering, each, example,
        exhaustive, one_of, pairwise, row_is_negative, sample, sequences, subsets, values,
    };
    #[cfg(feature = "macros")]
    pub use crate::{covertest, require, variants};
}

#[doc(hidden)]
pub mod __private {
    pub use crate::expansion::*;
}
