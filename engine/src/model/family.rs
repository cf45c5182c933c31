//! Factors that are covered together at one strength.

use itertools::Itertools;

use super::cell::FactorId;

/// Every feasible tuple of `strength` of these factors is required.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Family {
    /// In rising order.
    pub factors: Vec<FactorId>,
    /// The number of factors in each tuple.
    pub strength: usize,
}

impl Family {
    /// Lowers `strength` to the number of factors.
    pub fn new(factors: impl IntoIterator<Item = FactorId>, strength: usize) -> Self {
        let factors = factors.into_iter().sorted_unstable().dedup().collect_vec();
        Self { strength: strength.min(factors.len()), factors }
    }

    pub(crate) fn contains(&self, factor: FactorId) -> bool {
        self.factors.binary_search(&factor).is_ok()
    }

    /// Whether covering this family covers `other` too.
    pub(crate) fn implies(&self, other: &Self) -> bool {
        self.strength >= other.strength && other.factors.iter().all(|&f| self.contains(f))
    }
}
