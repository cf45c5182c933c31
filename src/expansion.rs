//! What the macros expand to. None of it is API.

use std::fmt::{self, Debug};
use std::marker::PhantomData;

pub use proptest;

pub use crate::adapter::{
    ConvertibleError, Fallible, PrintableError, leaving, may_leave, stayed, type_of,
};
use crate::space::{BoxedSpace, Space};
pub use crate::space::{
    Build, ClassStrategy, Comparable, Erased, ExampleValue, Incomparable, Intent,
    OtherClassStrategy, RuleParameter, ValuesOf, Variant, WithoutLevels, alternatives, classes,
    converted, dependent, derived_enum, erased, instance_label, is_uninhabited, labelled, newtype,
    record, type_names, uninhabited_if, with_size,
};
#[cfg(feature = "macros")]
pub use crate::space::{
    either::{SpaceKind, StrategyKind, Undecided},
    lending,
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
