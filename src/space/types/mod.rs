//! `Cover` for the types of the standard library, and of some other crates.
//!
//! `inline` leaves each of these to be compiled where its type is used.

#[cfg(any(feature = "chrono", feature = "jiff"))]
mod calendar;
#[cfg(feature = "chrono")]
mod chrono;
mod data;
#[cfg(feature = "jiff")]
mod jiff;
#[cfg(feature = "serde_json")]
mod json;
mod ordinary;
#[cfg(feature = "url")]
mod url;

/// Implements `Cover` for each type by a space, and what makes it of that one's values. An example
/// is taken apart by its `Debug` text, or else by that of the `parts` that follow.
macro_rules! cover {
    ($($(#[$attribute:meta])* $([$($parameters:tt)*])? for $type:ty: $space:expr => $make:expr $(, parts |$value:ident| $parts:expr)?;)*) => {$(
        $(#[$attribute])*
        impl$(<$($parameters)*>)? $crate::Cover for $type {
            #[inline]
            fn space() -> impl $crate::Space<Value = Self> {
                let space: $crate::BoxedSpace<Self> = $crate::Space::into_space($space).convert($make);
                $(let space = $crate::BoxedSpace::new(space.generator.with_inverse(|value| {
                    value.downcast_ref::<Self>().map(|$value| format!("{:?}", $parts))
                }));)?
                space
            }
        }
    )*};
}
use cover;
