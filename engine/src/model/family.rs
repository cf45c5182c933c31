//! Factors that are covered together at one strength.

use super::cell::FactorId;
use crate::lists::Lists;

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
        Self::of_list(factors.into_iter().into_vec(), strength)
    }

    fn of_list(mut factors: Vec<FactorId>, strength: usize) -> Self {
        factors.sort_unstable();
        factors.dedup();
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
