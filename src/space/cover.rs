//! Types that know their own levels.

use std::any::type_name;
use std::cmp::{Ordering, Reverse};
use std::convert::Infallible;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::ops::Bound;
use std::rc::Rc;
use std::sync::Arc;

use super::builder::{BoxedSpace, record};
use super::combinators::Space;
use super::compose::alternatives;
use super::layout::Build;
use super::levels::values;
use super::ordinary::place_named_type;

/// A type that knows its levels: all of its values, or for a number, a text, a collection or a
/// recursive type, a few classes of them.
///
/// Derive it, or implement it from other spaces:
///
/// ```
/// use covary::prelude::*;
///
/// #[derive(Debug)]
/// struct Percent(u8);
///
/// impl Cover for Percent {
///     fn space() -> impl Space<Value = Self> {
///         boundaries(0..=100).cover_map(Percent)
///     }
/// }
///
/// assert_eq!(exhaustive(each::<Option<Percent>>()).rows().count(), 5);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no levels that covary knows of",
    label = "needs levels",
    note = "for a type of your own, add `#[derive(Cover)]`; for another crate's enum, write `#[cover(variants![..])]`",
    note = "else list levels with `#[cover(values([..]))]` or `#[cover(classes![..])]`, or keep it random with `#[sample(any::<{Self}>())]`",
    note = "a tuple has at most twelve members: nest it, as in `((A, B), (C, D))`, or derive on a struct"
)]
pub trait Cover: Debug + Sized + 'static {
    /// The levels of the type, simplest first. Use it through [`each`].
    fn space() -> impl Space<Value = Self>;

    /// Whether the type has no values. It is known without `space`, which may hold the type itself.
    #[doc(hidden)]
    const __IS_UNINHABITED: bool = false;
}

/// Every value of `T`, or every class of its values.
///
/// ```
/// use covary::prelude::*;
///
/// assert!(exhaustive(each::<Option<bool>>()).rows().eq([None, Some(false), Some(true)]));
/// ```
pub fn each<T: Cover>() -> BoxedSpace<T> {
    let space = record(|builder| {
        // A cycle of types passes through a named one, and is best cut there and not at its `Box`.
        let name = type_name::<T>();
        let is_standard =
            ["core::", "alloc::", "std::", "(", "["].iter().any(|start| name.starts_with(start));
        match is_standard || !name.contains("::") {
            true => T::space().into_space().place(builder),
            false => place_named_type(builder, || T::space().into_space()),
        }
    });
    BoxedSpace { is_uninhabited: T::__IS_UNINHABITED, ..space }
}

fn constant<T: 'static>(make: fn() -> T) -> BoxedSpace<T> {
    record(move |_| Ok(Build::new(move |_| make())))
}

impl Cover for () {
    fn space() -> impl Space<Value = Self> {
        constant(|| ())
    }
}

impl<T: ?Sized + 'static> Cover for PhantomData<T> {
    fn space() -> impl Space<Value = Self> {
        constant(|| PhantomData)
    }
}

impl Cover for Infallible {
    const __IS_UNINHABITED: bool = true;

    fn space() -> impl Space<Value = Self> {
        alternatives(Vec::new())
    }
}

impl Cover for bool {
    fn space() -> impl Space<Value = Self> {
        values([false, true])
    }
}

impl Cover for Ordering {
    fn space() -> impl Space<Value = Self> {
        values([Self::Less, Self::Equal, Self::Greater])
    }
}

impl<T: Cover> Cover for Option<T> {
    fn space() -> impl Space<Value = Self> {
        alternatives(vec![("None", constant(|| None)), ("Some", each().convert(Some))])
    }
}

impl<T: Cover, E: Cover> Cover for Result<T, E> {
    const __IS_UNINHABITED: bool = T::__IS_UNINHABITED && E::__IS_UNINHABITED;

    fn space() -> impl Space<Value = Self> {
        alternatives(vec![("Ok", each().convert(Ok)), ("Err", each().convert(Err))])
    }
}

impl<T: Cover> Cover for Bound<T> {
    fn space() -> impl Space<Value = Self> {
        alternatives(vec![
            ("Unbounded", constant(|| Self::Unbounded)),
            ("Included", each().convert(Self::Included)),
            ("Excluded", each().convert(Self::Excluded)),
        ])
    }
}

impl<T: Cover, const N: usize> Cover for [T; N] {
    const __IS_UNINHABITED: bool = N > 0 && T::__IS_UNINHABITED;

    fn space() -> impl Space<Value = Self> {
        std::array::from_fn::<_, N, _>(|_| each::<T>())
    }
}

impl<T: Cover> Cover for Reverse<T> {
    fn space() -> impl Space<Value = Self> {
        each().convert(Reverse)
    }
}

macro_rules! pointers {
    ($($pointer:ident)*) => {$(
        impl<T: Cover> Cover for $pointer<T> {
            fn space() -> impl Space<Value = Self> {
                each().convert_with($pointer::new, |own| own.fields)
            }
        }
    )*};
}
pointers!(Box Rc Arc);

/// For the tuple of the members in brackets and the next one, and then for each longer one.
macro_rules! tuples {
    ([$($member:ident)*]) => {};
    ([$($member:ident)*] $next:ident $($rest:ident)*) => {
        impl<$($member: Cover,)* $next: Cover> Cover for ($($member,)* $next,) {
            const __IS_UNINHABITED: bool = $($member::__IS_UNINHABITED ||)* $next::__IS_UNINHABITED;

            fn space() -> impl Space<Value = Self> {
                ($(each::<$member>(),)* each::<$next>(),)
            }
        }
        tuples!([$($member)* $next] $($rest)*);
    };
}
tuples!([] A B C D E F G H I J K L);
