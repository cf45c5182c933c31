//! What a suite must cover.

use super::FactorId;

/// Every feasible tuple of `strength` of these factors is required.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Family {
    /// In rising order.
    pub(crate) factors: Vec<FactorId>,
    pub(crate) strength: usize,
}

/// A model's strengths and groups, resolved into the tuples that a suite must hold.
#[derive(Debug, Clone)]
pub(crate) struct Goal {
    pub(crate) strength: usize,
    pub(crate) families: Vec<Family>,
}
