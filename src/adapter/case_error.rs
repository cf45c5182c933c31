//! Lets `?` in a body return any error, such as a boxed one, which proptest's own type does not take.

use std::fmt::Debug;
use std::marker::PhantomData;

use proptest::test_runner::TestCaseError;

/// The closure that converts an error of whatever type it is given.
#[doc(hidden)]
#[macro_export]
macro_rules! __case_error {
    () => {
        |error| {
            #[allow(unused_imports)]
            use $crate::__private::{ConvertibleError as _, PrintableError as _};
            (&$crate::__private::type_of(&error)).covary_case_error(error)
        }
    };
}

/// Carries an error's type to method lookup.
pub fn type_of<E>(_: &E) -> PhantomData<E> {
    PhantomData
}

/// Method lookup tries this before [`PrintableError`], which needs one more reference.
pub trait ConvertibleError<E> {
    /// What plain `?` would make of it.
    fn covary_case_error(&self, error: E) -> TestCaseError;
}

impl<E: Into<TestCaseError>> ConvertibleError<E> for PhantomData<E> {
    fn covary_case_error(&self, error: E) -> TestCaseError {
        error.into()
    }
}

/// The fallback of [`ConvertibleError`].
pub trait PrintableError<E> {
    /// A failure with its `Debug` text.
    fn covary_case_error(&self, error: E) -> TestCaseError;
}

impl<E: Debug> PrintableError<E> for &PhantomData<E> {
    fn covary_case_error(&self, error: E) -> TestCaseError {
        printed(&error)
    }
}

pub(super) fn printed(error: &dyn Debug) -> TestCaseError {
    TestCaseError::fail(format!("returned an error: {error:?}"))
}
