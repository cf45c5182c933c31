//! A generator with the type of its values.

use std::any::{TypeId, type_name};
use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::rc::Rc;

use super::choice::Erased;
use super::generator::{Form, Generator};

/// Any [`Space`](crate::Space) of `T`. It is cheap to clone.
///
/// ```
/// # use covary::prelude::*;
/// fn ports(with_system_ports: bool) -> covary::BoxedSpace<u16> {
///     match with_system_ports {
///         true => boundaries(..).named("port"),
///         false => values([8080, 8443]).named("port"),
///     }
/// }
///
/// assert!(ports(false).into_iter().eq([8080, 8443]));
/// ```
#[must_use = "a space does nothing until a plan runs it"]
pub struct BoxedSpace<T> {
    #[doc(hidden)]
    pub generator: Generator,
    value: PhantomData<fn() -> T>,
}

impl<T> BoxedSpace<T> {
    /// `generator` must build values of `T`.
    pub(crate) fn new(generator: Generator) -> Self {
        Self { generator, value: PhantomData }
    }
}

impl<T: 'static> BoxedSpace<T> {
    pub(super) fn of(form: Form) -> Self {
        Self::new(Generator::new(form, TypeId::of::<T>(), type_name::<T>()))
    }

    /// `cover_map`, for a change that a report need not show.
    pub(crate) fn convert<U: Debug + 'static>(
        self,
        convert: impl Fn(T) -> U + 'static,
    ) -> BoxedSpace<U> {
        self.wrap(convert, None)
    }

    /// The same, where code reaches the old value's fields behind so many `.0`, if it still can.
    pub(super) fn wrap<U: Debug + 'static>(
        self,
        wrap: impl Fn(T) -> U + 'static,
        newtypes: Option<usize>,
    ) -> BoxedSpace<U> {
        let map = Rc::new(move |value: Erased| Erased::new(wrap(value.take())));
        BoxedSpace::new(self.generator.mapped(map, (TypeId::of::<U>(), type_name::<U>()), newtypes))
    }
}

impl<T> Clone for BoxedSpace<T> {
    fn clone(&self) -> Self {
        Self::new(self.generator.clone())
    }
}

impl<T> Debug for BoxedSpace<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BoxedSpace").field("name", &self.generator.name).finish_non_exhaustive()
    }
}
