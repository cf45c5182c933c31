//! A user's value with its type erased, so that only the code that makes or takes one is generic.

use std::any::{Any, TypeId};
use std::fmt::{self, Debug};
use std::marker::PhantomData;

/// A value of any type. It prints as that value.
pub struct Erased(Box<dyn AnyDebug>);

trait AnyDebug: Any + Debug {}
impl<T: Any + Debug> AnyDebug for T {}

impl Erased {
    /// `value` in a box.
    pub fn new<T: Debug + 'static>(value: T) -> Self {
        Self(Box::new(value))
    }

    /// For a value that may be too large for the stack.
    pub(crate) fn of_box<T: Debug + 'static>(value: Box<T>) -> Self {
        Self(value)
    }

    /// The value, as the type that it has.
    pub fn take<T: 'static>(self) -> T {
        match (self.0 as Box<dyn Any>).downcast() {
            Ok(value) => *value,
            Err(_) => unreachable!("a space's values have its type"),
        }
    }

    pub(crate) fn as_any(&self) -> &dyn Any {
        &*self.0
    }
}

impl Debug for Erased {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Values to be taken in their order: fields, elements, or a test's arguments.
pub struct Members(std::vec::IntoIter<Erased>);

impl Members {
    pub(crate) fn new(values: Vec<Erased>) -> Self {
        Self(values.into_iter())
    }

    /// The next one. The marker carries a type that a macro cannot spell.
    pub fn next_as<T: 'static>(&mut self, _: PhantomData<T>) -> T {
        self.next_erased().take()
    }

    pub(crate) fn next_erased(&mut self) -> Erased {
        self.0.next().expect("there is a value for each member")
    }

    pub(crate) fn into_vec<T: 'static>(self) -> Vec<T> {
        let mut all = Vec::with_capacity(self.0.len());
        for value in self.0 {
            all.push(value.take());
        }
        all
    }
}

impl Debug for Members {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

/// A value that the user wrote out in an example.
pub(crate) struct GivenValue {
    pub(crate) text: String,
    pub(crate) type_id: TypeId,
    pub(crate) make: Box<dyn Fn() -> Erased>,
    /// Whether it is what the last map to its type would give, and not what the first map takes.
    pub(crate) is_mapped: bool,
}
