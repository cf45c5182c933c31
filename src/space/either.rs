//! In `covertest!`, `x in EXPR` is sampled if EXPR is a strategy and covered if it is a space.
//!
//! Ranges and tuples are both, and stay random: method lookup tries [`StrategyKind`] first, because
//! [`SpaceKind`] needs one more reference.

use proptest::strategy::Strategy;

use super::boxed::BoxedSpace;
use super::combinators::Space;
use super::drawn::sample;
use super::lending::{LentStrategy, OwnSpace};

/// The expression. Wrapped, a reference to a strategy is not taken for that one more reference.
#[derive(Debug)]
pub struct Undecided<'a, S>(pub &'a S);

/// An argument that stays random.
#[derive(Debug)]
pub struct SampledKind;
/// An argument that is covered.
#[derive(Debug)]
pub struct CoveredKind;

/// Picks `SampledKind`.
pub trait StrategyKind {
    /// The kind.
    fn covary_kind(&self) -> SampledKind {
        SampledKind
    }
}
impl<S: Strategy> StrategyKind for Undecided<'_, S> {}

/// Picks `CoveredKind`.
pub trait SpaceKind {
    /// The kind.
    fn covary_kind(&self) -> CoveredKind {
        CoveredKind
    }
}
impl<S> SpaceKind for &Undecided<'_, S> {}

impl SampledKind {
    /// The argument's space.
    pub fn space<S: Strategy + 'static>(self, strategy: S) -> BoxedSpace<S::Value> {
        sample(strategy)
    }

    /// The same, where the strategy may borrow.
    pub fn lender<S: Strategy>(self, strategy: S) -> LentStrategy<S> {
        LentStrategy::new(strategy)
    }
}

impl CoveredKind {
    /// The argument's space.
    pub fn space<S: Space>(self, space: S) -> BoxedSpace<S::Value> {
        space.into_space()
    }

    /// The same, among arguments that may borrow.
    pub fn lender<S: Space>(self, space: S) -> OwnSpace<S::Value> {
        OwnSpace(space.into_space())
    }
}
