//! A space, how much of it to cover and how to run it: as users build it, and resolved.

mod builder;
mod inferred;
mod options;
mod resolved;
mod rows;
mod settings;
mod sorted_texts;
mod sources;
mod stable_order;
mod strength;
#[cfg(feature = "suite")]
mod suite;

pub use builder::{Plan, covering, exhaustive, pairwise};
pub(crate) use options::{ExpectedPanic, RunSettings};
pub(crate) use resolved::ResolvedPlan;
pub use rows::Rows;
pub(crate) use sources::PlannedRows;
