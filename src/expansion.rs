//! What the macros expand to. None of it is API.

use std::marker::PhantomData;

pub use proptest;
// A test in a `no_std` crate cannot name this itself.
pub use std;

pub use crate::adapter::{
    ConvertibleError, Fallible, PrintableError, leaving, may_leave, stayed, type_of,
};
pub use crate::run::reached;
use crate::space::{BoxedSpace, Space};
pub use crate::space::{
    ClassStrategy, Comparable, Erased, ExampleValue, Generator, Incomparable, Intent, Members,
    OtherClassStrategy, RuleParameter, Variant, alternatives, arguments, classes, converted,
    dependent, derived_enum, erased, instance_label, labelled, names, newtype, record, with_size,
};
pub use crate::space::{
    either::{SpaceKind, StrategyKind, Undecided},
    lending, of_type,
};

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

/// `function(value)`, in an order that tells a closure the type of its parameter.
pub fn call<T, R>(value: T, function: impl FnOnce(T) -> R) -> R {
    function(value)
}
