//! Test frameworks, each a thin layer over the one runner.

#[cfg(feature = "async")]
pub mod awaited;
mod case_error;
mod entry;
mod exits;
#[cfg(feature = "row-per-test")]
mod libtest_arguments;
mod proptest;
#[cfg(feature = "quickcheck")]
mod quickcheck;
#[cfg(feature = "row-per-test")]
mod row_per_test;

pub use case_error::{ConvertibleError, PrintableError, type_of};
pub use exits::{Fallible, leaving, may_leave, stayed};
#[cfg(any(feature = "fixture", feature = "order"))]
pub(crate) use proptest::outcome;
pub use proptest::{Returned, Verdict};
#[cfg(feature = "quickcheck")]
pub use quickcheck::AnyRow;
#[cfg(feature = "row-per-test")]
pub use row_per_test::RowTests;
