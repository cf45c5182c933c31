//! The one shrinker, for the runner and for strategies alike.
//!
//! It edits a case's record, and has the generators complete each edit, so that every proposal is a
//! valid case. That is how Hypothesis shrinks (MacIver and Donaldson, "Test-case reduction via
//! test-case generation", 2020). It ends since each accepted case is simpler in one total order.

mod company;
mod scripts;
mod search;
mod shrinker;
mod spots;
mod structure;
mod tree_walk;
mod values;
mod whole;

pub(crate) use shrinker::Shrinker;
pub(super) use tree_walk::TreeWalk;
