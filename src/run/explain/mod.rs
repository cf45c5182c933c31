//! Finds which combinations make a test fail.
//!
//! Each failing case that no cause accounts for is a lead, and `isolate` turns a lead into a
//! culprit: a cause, before it is put in words. More leads come from the suite's remaining rows, and
//! from covering arrays over the rows that the known causes leave, since a row that fails for one
//! reason hides any other. Finding and checking causes in turns follows Niu, Nie and others, "An
//! interleaving approach to combinatorial testing and failure-inducing interaction identification"
//! (2020).

mod culprit;
mod experiments;
mod isolate;
mod region;
mod relations;
mod search;

pub(super) use culprit::{Check, Culprit};
pub(super) use experiments::ExplainEnd;
pub(super) use search::{Explanation, explain};
