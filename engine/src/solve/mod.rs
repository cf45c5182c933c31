//! Can this partial row be completed?
//!
//! Three methods answer, cheapest first: propagation finds most conflicts, repairing a known valid
//! row finds most completions, and a SAT solver decides the rest. Every answer is exact.

mod clauses;
mod conflict;
mod count;
mod detour;
mod levels;
mod packing;
mod projection;
mod repair;
mod sat;
mod sketch;
mod solver;
mod span;
#[cfg(test)]
mod tests;
mod to_clauses;
mod uses;

pub use conflict::why_infeasible;
pub use count::RowCount;
pub(crate) use packing::{Packed, Packing};
pub(crate) use sketch::{DeadEnd, Sketch};
pub use solver::Partial;
pub use solver::Solver;
