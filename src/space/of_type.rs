//! The space of an argument or a field that has only a type: its classes, or else its `Arbitrary`.
//!
//! Method lookup takes the first of these traits that applies, since each needs one reference less.

use std::marker::PhantomData;

use proptest::arbitrary::{Arbitrary, any};

use super::boxed::BoxedSpace;
use super::cover::{Cover, each};
use super::drawn::sample;

/// Carries a type to method lookup.
#[derive(Debug)]
pub struct OfType<T>(pub PhantomData<T>);

macro_rules! sources {
    ($($(#[$attribute:meta])* $name:ident for $receiver:ty where $bound:path => $space:expr;)*) => {$(
        /// One source of a type's values.
        $(#[$attribute])*
        pub trait $name<T> {
            /// Its space.
            fn covary_space(self) -> BoxedSpace<T>;
        }

        $(#[$attribute])*
        impl<T: $bound + std::fmt::Debug + 'static> $name<T> for $receiver {
            fn covary_space(self) -> BoxedSpace<T> {
                $space
            }
        }
    )*};
}

sources! {
    ByCover for &&&&OfType<T> where Cover => each();
    ByProptest for &&OfType<T> where Arbitrary => sample(any::<T>());
    #[cfg(feature = "quickcheck")]
    ByQuickcheckFirst for &&&OfType<T> where quickcheck::Arbitrary => super::arbitrary();
    #[cfg(feature = "quickcheck")]
    ByQuickcheck for &OfType<T> where quickcheck::Arbitrary => super::arbitrary();
}

/// The last, whose error says what to write.
pub trait ByNothing<T>: Sized {
    /// Its classes.
    fn covary_space(self) -> BoxedSpace<T>
    where
        T: Cover,
    {
        each()
    }
}

impl<T> ByNothing<T> for OfType<T> {}

impl<T> Clone for OfType<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for OfType<T> {}

/// All but the one that puts quickcheck's `Arbitrary` before proptest's.
pub mod usual {
    #[cfg(feature = "quickcheck")]
    pub use super::ByQuickcheck as _;
    pub use super::{ByCover as _, ByNothing as _, ByProptest as _};
}
