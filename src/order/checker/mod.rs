//! Finds tests that depend on their order.

mod builder;
mod fresh_thread;
mod inquiry;
mod report;
mod schedule;
mod subject;
mod trials;

pub use builder::Checker;
pub use report::{Failure, Finding, Summary};
