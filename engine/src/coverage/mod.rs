//! The verifier: what do these rows cover, and what did they leave out?
//!
//! It shares no logic with the engine, so that it can check it. It does ask the engine's solver,
//! which is quick, but `referee.rs` confirms each "no valid row holds this" by other means.

mod cells;
mod certificate;
mod encoding;
mod endings;
mod exhaustive;
mod feasible;
mod question;
mod referee;
mod survey;
#[cfg(test)]
mod tests;
mod validity;
mod walk;

pub(crate) use certificate::{Exhibit, check_bound};
pub(crate) use exhaustive::check_exhaustive;
pub use question::{MeasureRequest, Measured};
pub(crate) use referee::solver_fault;
pub use survey::{measure, measure_partial};
