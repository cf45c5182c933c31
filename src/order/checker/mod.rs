//! Finds tests that depend on their order.

mod builder;
mod check;
mod inquiry;
mod report;
mod schedule;
mod subject;
mod trials;

pub use builder::Checker;
pub(crate) use check::{check, estimate};
pub use report::{Failure, Finding, Summary};
pub(crate) use schedule::ScheduleOptions;
pub(crate) use subject::OrderStep;
