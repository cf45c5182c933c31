//! The runner, the engine and the order checker, for subjects that are other programs.
//!
//! covary-cli starts the processes and reads their output. This decides what to run, and what that
//! shows. The two crates are released together, so none of it is API.

mod features;
mod orders;
mod rows;
mod suspects;

/// What covary-cli uses.
pub mod exports {
    pub use super::features::{
        FeatureCause, FeatureFailure, FeatureRules, FeatureSearch, FeatureSet, Findings,
    };
    pub use super::orders::{OrderJob, OrderProgram};
    pub use super::rows::{RowEnd, RowJob, RowProgram};
    pub use super::suspects::Suspects;
    pub use crate::harness::CommandLine;

    /// `1 row`, `2,000 rows`.
    pub fn counted(number: usize, noun: &str) -> String {
        crate::text::counted(number, noun)
    }

    /// What to say after an unknown name.
    pub fn suggestion(unknown: &str, known: &[&str]) -> String {
        crate::text::suggestion(unknown, known.iter().copied())
    }

    /// A hash that is the same in every release.
    pub fn fingerprint(text: &str) -> u32 {
        crate::debug_text::fingerprint(text)
    }
}
