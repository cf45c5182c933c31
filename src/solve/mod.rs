//! Can this partial row be completed?
//!
//! Three methods answer, cheapest first: propagation finds most conflicts, repairing a known valid
//! row finds most completions, and a SAT solver decides the rest. Every answer is exact.

mod clauses;
mod conflict;
mod count;
mod repair;
mod sat;
mod solver;
#[cfg(test)]
mod tests;
mod to_clauses;

pub(crate) use clauses::ones;
pub(crate) use conflict::why_infeasible;
pub(crate) use count::RowCount;
pub(crate) use solver::{Partial, Solver};
