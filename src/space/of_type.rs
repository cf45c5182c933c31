//! The space of an argument or a field that has only a type: its classes, or else its `Arbitrary`.
//!
//! Method lookup takes the first of these traits that applies, since each needs one reference less.

use std::fmt::Debug;
use std::marker::PhantomData;

use proptest::arbitrary::{Arbitrary, any};

use super::boxed::BoxedSpace;
use super::cover::{Cover, each};
use super::drawn::sample;

/// Carries a type to method lookup.
#[derive(Debug)]
pub struct OfType<T>(pub PhantomData<T>);

macro_rules! sources {
    ($($(#[$attribute:meta])* $name:ident: $bound:path => $space:expr;)*) => {$(
        /// One source of a type's values.
        #[derive(Debug)]
        $(#[$attribute])*
        pub struct $name;

        $(#[$attribute])*
        impl $name {
            /// Its space.
            pub fn space<T>(self) -> BoxedSpace<T>
            where
                T: $bound + Debug + 'static,
            {
                $space
            }
        }
    )*};
}

sources! {
    Proptest: Arbitrary => sample(any::<T>());
    #[cfg(feature = "quickcheck")]
    Quickcheck: quickcheck::Arbitrary => super::arbitrary();
}

/// The source that is also taken if there is none, since its error says what to write.
#[derive(Debug)]
pub struct Classes;

impl Classes {
    /// Its space.
    pub fn space<T: Cover>(self) -> BoxedSpace<T> {
        each()
    }
}

macro_rules! lookup {
    ($($(#[$attribute:meta])* $name:ident for $receiver:ty where $bound:path => $source:ident;)*) => {$(
        /// One step of the lookup.
        $(#[$attribute])*
        pub trait $name: Sized {
            /// The source.
            fn covary_source(self) -> $source {
                $source
            }
        }

        $(#[$attribute])*
        impl<T: $bound> $name for $receiver {}
    )*};
}

lookup! {
    ByCover for &&&&OfType<T> where Cover => Classes;
    #[cfg(feature = "quickcheck")]
    ByQuickcheckFirst for &&&OfType<T> where quickcheck::Arbitrary => Quickcheck;
    ByProptest for &&OfType<T> where Arbitrary => Proptest;
    #[cfg(feature = "quickcheck")]
    ByQuickcheck for &OfType<T> where quickcheck::Arbitrary => Quickcheck;
    ByNothing for OfType<T> where Sized => Classes;
}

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
