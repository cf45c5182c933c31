//! Types that know their own levels.

use std::any::{TypeId, type_name};
use std::cmp::{Ordering, Reverse};
use std::convert::Infallible;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::ops::Bound;
use std::rc::Rc;
use std::sync::Arc;

use super::boxed::BoxedSpace;
use super::choice::{Erased, Members};
use super::combinators::Space;
use super::compose::{alternatives, array, side_by_side, tuple};
use super::generator::{Collection, Form, Generator, of_named_type};
use super::levels::values;

/// An array with more numbers, texts and lists than this has the classes of a list.
const MOST_FACTORS_OF_AN_ARRAY: usize = 32;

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
}

/// Every value of `T`, or every class of its values.
///
/// ```
/// use covary::prelude::*;
///
/// assert!(exhaustive(each::<Option<bool>>()).rows().eq([None, Some(false), Some(true)]));
/// ```
pub fn each<T: Cover>() -> BoxedSpace<T> {
    BoxedSpace::new(of_type(TypeId::of::<T>(), type_name::<T>(), || {
        T::space().into_space().generator
    }))
}

/// A cycle of types passes through a named one, and is best cut there and not at its `Box`.
fn of_type(type_id: TypeId, name: &'static str, define: fn() -> Generator) -> Generator {
    let is_standard =
        ["core::", "alloc::", "std::", "(", "["].iter().any(|start| name.starts_with(start));
    if is_standard || !name.contains("::") {
        define()
    } else {
        of_named_type(type_id, name, define)
    }
}

fn constant<T: 'static>(make: fn(Members) -> Erased) -> BoxedSpace<T> {
    BoxedSpace::of(tuple(Vec::new(), make))
}

impl Cover for () {
    fn space() -> impl Space<Value = Self> {}
}

impl<T: ?Sized + 'static> Cover for PhantomData<T> {
    fn space() -> impl Space<Value = Self> {
        constant(|_| Erased::new(PhantomData::<T>))
    }
}

impl Cover for Infallible {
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
        alternatives(vec![
            ("None", constant(|_| Erased::new(None::<T>))),
            ("Some", each().convert(Some)),
        ])
    }
}

impl<T: Cover, E: Cover> Cover for Result<T, E> {
    fn space() -> impl Space<Value = Self> {
        alternatives(vec![("Ok", each().convert(Ok)), ("Err", each().convert(Err))])
    }
}

impl<T: Cover> Cover for Bound<T> {
    fn space() -> impl Space<Value = Self> {
        alternatives(vec![
            ("Unbounded", constant(|_| Erased::new(Self::Unbounded))),
            ("Included", each().convert(Self::Included)),
            ("Excluded", each().convert(Self::Excluded)),
        ])
    }
}

impl<T: Cover, const N: usize> Cover for [T; N] {
    fn space() -> impl Space<Value = Self> {
        BoxedSpace::of(of_array(each::<T>().generator, N, array::<T, N>))
    }
}

fn of_array(element: Generator, length: usize, make: fn(Members) -> Erased) -> Form {
    match element.is_ordinary() && length.saturating_mul(element.width()) > MOST_FACTORS_OF_AN_ARRAY
    {
        true => Form::List(
            element,
            Collection { shortest: length, longest: length, ..Collection::new(make) },
        ),
        false => side_by_side(vec![element; length], make),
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
                each().wrap($pointer::new, Some(0))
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
            fn space() -> impl Space<Value = Self> {
                ($(each::<$member>(),)* each::<$next>(),)
            }
        }
        tuples!([$($member)* $next] $($rest)*);
    };
}
tuples!([] A B C D E F G H I J K L);
