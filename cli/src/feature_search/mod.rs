//! Finds the sets of a crate's features that fail to build.
//!
//! Features add up, and a build is slow. That calls for other rows than a plain covering array has,
//! which `rows` plans, and allows a much shorter search for a cause, which is in `narrow`.

mod cause;
mod narrow;
mod rows;
mod rules;
mod search;
#[cfg(test)]
mod tests;

pub(crate) use cause::FeatureCause;
pub(crate) use rules::{FeatureRules, FeatureSet};
pub(crate) use search::{FeatureFailure, FeatureSearch, Findings};
