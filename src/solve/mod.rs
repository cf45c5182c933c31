//! Can this partial row be completed?
//!
//! Three methods answer, cheapest first: propagation finds most conflicts, repairing a known valid
//! row finds most completions, and a SAT solver decides the rest. Every answer is exact.

mod clash;
mod clauses;
mod count;
mod lower;
mod repair;
mod sat;
mod solver;
#[cfg(test)]
mod tests;

pub(crate) use clash::why_infeasible;
pub(crate) use clauses::ones;
pub(crate) use count::RowCount;
pub(crate) use solver::{Partial, Solver};
