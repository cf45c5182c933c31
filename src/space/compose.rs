//! Spaces made of other spaces: tuples, arrays, alternatives, subsets and sequences.

use std::fmt::Debug;
use std::marker::PhantomData;
use std::rc::Rc;

use covary_engine::lists::sorted_places;

use super::boxed::BoxedSpace;
use super::choice::{Erased, Members};
use super::combinators::Space;
use super::generator::{Collection, Form, Generator};
use super::levels::{is_hashed, values};
use crate::debug_text::natural_order;

macro_rules! tuples {
    ($(($($member:ident $index:tt)+))*) => {$(
        impl<$($member: Space),+> Space for ($($member,)+) {
            type Value = ($($member::Value,)+);

            fn into_space(self) -> BoxedSpace<Self::Value> {
                let make = |mut members: Members| Erased::new(($(members.next_as(PhantomData::<$member::Value>),)+));
                BoxedSpace::of(tuple(vec![$(self.$index.into_space().generator),+], make))
            }
        }
    )*};
}

/// For a test that has only what its body [draws](crate::draw).
impl Space for () {
    type Value = ();

    fn into_space(self) -> BoxedSpace<()> {
        BoxedSpace::of(tuple(Vec::new(), |_| Erased::new(())))
    }
}

pub(super) fn tuple(members: Vec<Generator>, make: fn(Members) -> Erased) -> Form {
    Form::record(members, &|place, _| format!(".{place}"), Box::new(make))
}

tuples! {
    (A 0)
    (A 0 B 1)
    (A 0 B 1 C 2)
    (A 0 B 1 C 2 D 3)
    (A 0 B 1 C 2 D 3 E 4)
    (A 0 B 1 C 2 D 3 E 4 F 5)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11)
}

/// Each member is covered on its own, as in a tuple. To choose one of several values, use
/// [`values`](crate::values).
impl<S: Space> Space for Vec<S> {
    type Value = Vec<S::Value>;

    fn into_space(self) -> BoxedSpace<Self::Value> {
        BoxedSpace::of(collected(generators(self), vector::<S::Value>))
    }
}

fn generators(spaces: impl IntoIterator<Item: Space>) -> Vec<Generator> {
    let mut generators = Vec::new();
    for space in spaces {
        generators.push(space.into_space().generator);
    }
    generators
}

fn vector<T: Debug + 'static>(elements: Members) -> Erased {
    Erased::new(elements.into_vec::<T>())
}

pub(super) fn array<T: Debug + 'static, const N: usize>(elements: Members) -> Erased {
    match Box::<[T; N]>::try_from(elements.into_vec()) {
        Ok(array) => Erased::of_box(array),
        Err(_) => unreachable!("the record of an array has its length"),
    }
}

pub(super) fn side_by_side(members: Vec<Generator>, make: fn(Members) -> Erased) -> Form {
    Form::record(members, &|place, _| format!("[{place}]"), Box::new(make))
}

fn collected(members: Vec<Generator>, make: fn(Members) -> Erased) -> Form {
    let are_distinct = members.iter().any(|member| !Rc::ptr_eq(&member.form, &members[0].form));
    let are_unnamed = members.iter().any(|member| member.name.is_none());
    let mut form = side_by_side(members, make);
    if let Form::Record(record) = &mut form {
        record.was_collected = are_distinct && are_unnamed;
    }
    form
}

/// Each member is covered on its own, as in a tuple.
impl<S: Space, const N: usize> Space for [S; N] {
    type Value = [S::Value; N];

    fn into_space(self) -> BoxedSpace<Self::Value> {
        BoxedSpace::of(side_by_side(generators(self), array::<S::Value, N>))
    }
}

/// What [`one_of!`](crate::one_of!) expands to. An alternative of a type with no values is left out.
pub fn alternatives<T: Debug + 'static>(options: Vec<(&str, BoxedSpace<T>)>) -> BoxedSpace<T> {
    let mut payloads = Vec::new();
    for (label, space) in options {
        payloads.push((label, space.generator));
    }
    BoxedSpace::of(Form::variants(payloads))
}

/// A choice between spaces of one type. The choice is a factor, and the factors of an alternative
/// count only in the rows that choose it.
///
/// An alternative is called by its label, or else by its source text.
///
/// ```
/// use covary::prelude::*;
///
/// let limits = one_of![
///     "none" => values([None]),
///     "bytes" => (values([1, 1024]), 1..=2).cover_map(|(unit, count)| Some(unit * count)),
/// ];
/// assert!(exhaustive(limits).rows().eq([None, Some(1), Some(2), Some(1024), Some(2048)]));
/// ```
#[macro_export]
macro_rules! one_of {
    ($($entries:tt)+) => {
        $crate::__entries!(__one_of; $($entries)+)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __one_of {
    ($([$($attribute:tt)*] $label:expr => $space:expr;)*) => {
        $crate::__private::alternatives($crate::__private::std::vec![$(
            $($attribute)* ($label, $crate::Space::into_space($space))
        ),*])
    };
}

/// Any subset of `items`, in their order: flags, say, or cargo features. Each item is a factor,
/// in or out.
///
/// ```
/// use covary::prelude::*;
///
/// let features = subsets(["std", "serde", "simd", "log", "async"]);
/// assert_eq!(exhaustive(features.clone()).rows().count(), 32);
/// assert!(pairwise(features).rows().count() < 10);
/// ```
pub fn subsets<T: Clone + Debug + 'static>(
    items: impl IntoIterator<Item = T>,
) -> BoxedSpace<Vec<T>> {
    let (has_no_order, items) = (is_hashed(&items), Vec::from_iter(items));
    let (order, switches) =
        switches(items.iter().map(|item| format!("{item:?}")).collect(), has_no_order);
    switches.convert(move |chosen| {
        order
            .iter()
            .zip(chosen)
            .filter(|(_, is_in)| *is_in)
            .map(|(&at, _)| items[at].clone())
            .collect()
    })
}

/// One for each of the items with these texts, and the place of the item of each.
fn switches(texts: Vec<String>, has_no_order: bool) -> (Vec<usize>, BoxedSpace<Vec<bool>>) {
    let by_text = |a: usize, b: usize| {
        if has_no_order { natural_order(&texts[a], &texts[b]) } else { a.cmp(&b) }
    };
    let order = sorted_places(texts.len(), &by_text);
    let switch = |&at: &usize| values([false, true]).named(texts[at].trim_matches('"'));
    let switches = Vec::from_iter(order.iter().map(switch)).into_space();
    (order, switches)
}

/// Sequences of up to `max_length` elements, the empty one included.
///
/// The length is a factor, and so is each position while it exists. A failing sequence shrinks by
/// losing elements anywhere.
///
/// ```
/// use covary::prelude::*;
///
/// assert_eq!(exhaustive(sequences(values(['a', 'b']), 3)).rows().count(), 1 + 2 + 4 + 8);
/// ```
pub fn sequences<S: Space>(element: S, max_length: usize) -> BoxedSpace<Vec<S::Value>> {
    let collection = Collection {
        longest: max_length,
        is_sequence: true,
        ..Collection::new(vector::<S::Value>)
    };
    BoxedSpace::of(Form::List(element.into_space().generator.named(None), collection))
}
