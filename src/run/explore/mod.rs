//! A test's part in `cargo covary explore`, which alone builds it, with `--cfg covary_explore`.
//!
//! The command starts the test once for each stage, and hands it a job.

mod job;
mod libfuzzer;
mod stages;

pub(super) use job::Job;
pub(super) use stages::{TapeUse, run};
