//! The verifier: what do these rows cover, and what did they leave out?
//!
//! It shares no logic with the engine, so that it can check it. It does ask the engine's solver,
//! which is quick, but `referee.rs` confirms each "no valid row holds this" by other means.

mod certificate;
mod encoding;
mod exhaustive;
mod referee;
#[cfg(test)]
mod tests;
mod tuples;
mod validity;

pub(crate) use certificate::{Exhibit, check_bound};
pub(crate) use exhaustive::check_exhaustive;
pub(crate) use referee::solver_fault;
pub use tuples::{Measured, measure, measure_partial};
