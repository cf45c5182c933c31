//! What the macros need where types and constants are factors.

use std::any::Any;
use std::fmt::{self, Debug};

use itertools::Itertools;

use super::builder::BoxedSpace;
use super::constraint::{Class, names};

/// A value whose type differs from row to row. It prints as that value.
pub struct Erased(Box<dyn AnyDebug>);

trait AnyDebug: Any + Debug {}
impl<T: Any + Debug> AnyDebug for T {}

impl Erased {
    /// The value, as the type that its row gives it.
    pub fn take<T: 'static>(self) -> T {
        *(self.0 as Box<dyn Any>).downcast().expect("one row chose the space and the function")
    }
}

impl Debug for Erased {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// `space`, with each value in a box.
pub fn erased<T: Debug + 'static>(space: BoxedSpace<T>) -> BoxedSpace<Erased> {
    space.convert_with(|value| Erased(Box::new(value)), |own| own.fields)
}

/// `cover_map`, for a change that a report need not show.
pub fn converted<T: 'static, U>(
    space: BoxedSpace<T>,
    convert: impl Fn(T) -> U + 'static,
) -> BoxedSpace<U> {
    space.convert(convert)
}

/// The factor of a type parameter.
pub fn type_names(labels: &[&str]) -> BoxedSpace<Class> {
    names(labels.iter().map(|&label| label.to_owned()).collect())
}

/// `<Simd, 16>`
pub fn instance_label(levels: &[&dyn Debug]) -> String {
    format!("<{:?}>", levels.iter().format(", "))
}
