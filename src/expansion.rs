//! What the macros expand to. None of it is API.

use std::fmt::{self, Debug};
use std::marker::PhantomData;

pub use proptest;
use proptest::strategy::Strategy;

pub use crate::adapter::{Fallible, leaving, marked, may_leave, stayed};
use crate::space::{BoxedSpace, Space, sample};
pub use crate::space::{
    Build, ClassStrategy, Comparable, ExampleValue, Incomparable, OtherClassStrategy,
    RuleParameter, alternatives, classes, record, with_size,
};

/// A test's arguments. A tuple of more than twelve has no `Debug` of its own.
pub struct Arguments<T>(pub T);

impl<T> Debug for Arguments<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

/// [`Space::into_space`], with one error and not two for what is no space.
pub fn space<T>(space: impl Space<Value = T>) -> BoxedSpace<T> {
    space.into_space()
}

/// Carries the type of a space's values where a macro cannot spell it.
pub fn marker<T>(_: &BoxedSpace<T>) -> PhantomData<T> {
    PhantomData
}

/// `value`, with the marker's type.
pub fn typed<T>(_: PhantomData<T>, value: T) -> T {
    value
}

/// `space`, once the compiler has checked a `match` over its values.
pub fn matched<T>(space: BoxedSpace<T>, _: fn(&T)) -> BoxedSpace<T> {
    space
}

// In `covertest!`, `x in EXPR` is sampled if EXPR is a strategy and covered if it is a space.
// Ranges and tuples are both, and stay random: method lookup tries `StrategyKind` first, because
// `SpaceKind` needs one more reference.

/// An argument that stays random.
#[derive(Debug)]
pub struct SampledKind;
/// An argument that is covered.
#[derive(Debug)]
pub struct CoveredKind;

/// Picks [`SampledKind`].
pub trait StrategyKind {
    /// The kind.
    fn covary_kind(&self) -> SampledKind {
        SampledKind
    }
}
impl<S: Strategy> StrategyKind for S {}

/// Picks [`CoveredKind`].
pub trait SpaceKind {
    /// The kind.
    fn covary_kind(&self) -> CoveredKind {
        CoveredKind
    }
}
impl<S> SpaceKind for &S {}

impl SampledKind {
    /// The argument's space.
    pub fn space<S: Strategy + 'static>(self, strategy: S) -> BoxedSpace<S::Value> {
        sample(strategy)
    }
}

impl CoveredKind {
    /// The argument's space.
    pub fn space<S: Space>(self, space: S) -> BoxedSpace<S::Value> {
        space.into_space()
    }
}
