//! An ordinary type within bounds, and with values of the user's own.

use std::any::TypeId;
use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::ops::{Bound, RangeBounds};

use covary_engine::lists::sort_by;
use covary_engine::{Error, ErrorKind};

use super::boxed::BoxedSpace;
use super::choice::{Choice, Erased};
use super::combinators::Space;
use super::cover::Cover;
use super::generator::{
    Collection, Floats, Form, Generator, Integers, Mistake, Scalar, Scalars, Texts,
};
use super::parsing::read_printed;
use super::spelling::spell_draft;
use crate::text::brief;

/// A number, a text or a collection, with the classes that [`each`](crate::each) gives it, and with
/// bounds to be added. Its least and greatest values, and its long ones, are then those of the bounds.
///
/// ```
/// use covary::prelude::*;
///
/// let space = (
///     bounded::<u16>().range(1..=1024).also([443]),
///     bounded::<String>().alphabet("ab/.").longest(8),
///     bounded::<Vec<u8>>().of(bounded().range(..10)).longest(100),
/// );
/// pairwise(space).run(|(port, path, digits)| {
///     assert!((1..=1024).contains(&port) && path.len() <= 8);
///     assert!(digits.len() <= 100 && digits.iter().all(|digit| *digit < 10));
/// });
/// ```
pub fn bounded<T: Ordinary>() -> Bounded<T> {
    Bounded { limits: T::limits(), elements: OfItsType, value: PhantomData }
}

/// A [`Space`] of an ordinary type, from [`bounded`]. `E` tells whether a collection was given its
/// elements by [`of`](Self::of).
///
/// ```
/// # use covary::prelude::*;
/// let ports = bounded::<u16>().range(1024..).also([0]);
/// assert!(pairwise(ports).rows().all(|port| port == 0 || port >= 1024));
/// ```
#[must_use = "a space does nothing until a plan runs it"]
pub struct Bounded<T, E = OfItsType> {
    limits: Limits,
    elements: E,
    value: PhantomData<fn() -> T>,
}

/// A collection's elements come from their type.
#[derive(Debug, Clone)]
pub struct OfItsType;

/// What kind of values a type has, and how far they reach.
#[derive(Clone)]
#[expect(missing_debug_implementations, reason = "users cannot name it")]
pub struct Limits {
    kind: LimitsOf,
    /// The user's own values, with their labels.
    special: Vec<(String, Choice)>,
    /// Those that suit a type of covary's choice which is made of this one.
    classes: Vec<(String, Choice)>,
}

type Make = fn(&Choice) -> Erased;

#[derive(Clone)]
pub(super) enum LimitsOf {
    Integers(Integers, Make),
    Floats(Floats, Make),
    Texts(Texts, Make),
    Lists(Collection),
}

/// The types that covary draws itself. Users cannot name this trait, nor those below it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no number, text or collection that covary can bound"
)]
pub trait Ordinary: Debug + Sized + 'static {
    /// The whole type.
    fn limits() -> Limits;

    /// The choice that builds it. That of a collection stays open until its elements are known.
    fn to_choice(&self) -> OwnChoice {
        OwnChoice(Choice::OPEN)
    }
}

/// A value as a choice.
#[expect(missing_debug_implementations, reason = "users cannot name it")]
pub struct OwnChoice(pub(super) Choice);

/// Integers and floats.
pub trait Number: Ordinary {}

/// Texts and collections.
pub trait HasLength: Ordinary {}

/// `String` and `char`.
pub trait HasLetters: Ordinary {}

/// The collections.
pub trait HasElements: HasLength {
    /// For a map, a key and its value.
    type Element: Debug + 'static;
}

impl<T: Number> Bounded<T> {
    /// Keeps the numbers in `range`. A float that has a range is never NaN.
    pub fn range(mut self, range: impl RangeBounds<T>) -> Self {
        self.limits
            .narrow(range.start_bound().map(T::to_choice), range.end_bound().map(T::to_choice));
        self
    }
}

impl<T: HasLength, E> Bounded<T, E> {
    /// Keeps the values of at most `length` elements, or characters.
    pub fn longest(mut self, length: usize) -> Self {
        if let LimitsOf::Texts(Texts { longest, .. }, _)
        | LimitsOf::Lists(Collection { longest, .. }) = &mut self.limits.kind
        {
            *longest = length.min(*longest);
        }
        self
    }
}

impl<T: HasLetters> Bounded<T> {
    /// Keeps the values that have no other characters than these. The first are the simplest.
    pub fn alphabet(mut self, letters: &str) -> Self {
        self.limits.keep_letters(letters);
        self
    }
}

impl<T: Ordinary, E> Bounded<T, E> {
    /// As [`also`](Self::also), for values that a precondition may refuse.
    pub(super) fn classes(mut self, values: impl IntoIterator<Item = (&'static str, T)>) -> Self {
        for (label, value) in values {
            self.limits.classes.push((label.to_owned(), value.to_choice().0));
        }
        self
    }

    /// Adds each of `values` as a class of its own. A number or a text may lie outside the bounds.
    /// A text or a collection is also a seed, whose [near misses](crate::guide::text) are run.
    pub fn also(mut self, values: impl IntoIterator<Item = T>) -> Self {
        for value in values {
            self.limits.special.push((format!("{value:?}"), value.to_choice().0));
        }
        self
    }
}

impl<T: HasElements, E> Bounded<T, E> {
    /// Takes the elements from `space`, so their type needs no [`Cover`]. Those of a map are pairs of
    /// a key and its value.
    pub fn of(self, space: impl Space<Value = T::Element>) -> Bounded<T, BoxedSpace<T::Element>> {
        Bounded { limits: self.limits, elements: space.into_space(), value: PhantomData }
    }
}

impl<T: Ordinary + Cover> Space for Bounded<T> {
    type Value = T;

    fn into_space(self) -> BoxedSpace<T> {
        BoxedSpace::of(self.limits.form(&|| T::space().into_space().generator.parts()[0].clone()))
    }
}

impl<T: HasElements> Space for Bounded<T, BoxedSpace<T::Element>> {
    type Value = T;

    fn into_space(self) -> BoxedSpace<T> {
        BoxedSpace::of(self.limits.form(&|| self.elements.generator.named(None)))
    }
}

impl Limits {
    pub(super) fn of(kind: LimitsOf) -> Self {
        Self { kind, special: Vec::new(), classes: Vec::new() }
    }

    fn narrow(&mut self, start: Bound<OwnChoice>, end: Bound<OwnChoice>) {
        match &mut self.kind {
            LimitsOf::Integers(integers, _) => {
                let inward = |bound: Bound<OwnChoice>, by| match bound {
                    Bound::Included(bound) => bound.0.whole(),
                    Bound::Excluded(bound) => bound.0.whole().map(|bound| bound.offset(by)),
                    Bound::Unbounded => None,
                };
                integers.least =
                    inward(start, 1).map_or(integers.least, |least| least.max(integers.least));
                integers.greatest =
                    inward(end, -1).map_or(integers.greatest, |most| most.min(integers.greatest));
            }
            LimitsOf::Floats(floats, _) => {
                let inward = |bound, known: f64, is_start: bool| {
                    let end = match bound {
                        Bound::Included(OwnChoice(Choice::Float(value))) => value,
                        Bound::Excluded(OwnChoice(Choice::Float(value))) => {
                            floats.beside(value, is_start)
                        }
                        _ => known,
                    };
                    // A NaN stays, and leaves no value.
                    let is_wider = if is_start { end < known } else { end > known };
                    if is_wider || known.is_nan() { known } else { end }
                };
                let (low, high) = floats.bounds.unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
                floats.bounds = Some((inward(start, low, true), inward(end, high, false)));
            }
            LimitsOf::Texts(..) | LimitsOf::Lists(_) => {}
        }
    }

    fn keep_letters(&mut self, letters: &str) {
        let LimitsOf::Texts(Texts { alphabet, .. }, _) = &mut self.kind else { return };
        let mut kept = Vec::new();
        for letter in letters.chars() {
            let is_known = alphabet.as_ref().is_none_or(|known| known.contains(&letter));
            kept.extend((is_known && !kept.contains(&letter)).then_some(letter));
        }
        *alphabet = Some(kept);
    }

    fn form(self, element: &dyn Fn() -> Generator) -> Form {
        let (scalar, make): (Box<dyn Scalar>, _) = match self.kind {
            LimitsOf::Integers(limits, make) if limits.least <= limits.greatest => {
                (Box::new(limits), make)
            }
            LimitsOf::Floats(limits, make)
                if limits.bounds.is_none_or(|(low, high)| low <= high) =>
            {
                (Box::new(limits), make)
            }
            LimitsOf::Texts(limits, make)
                if limits.alphabet.as_ref().is_none_or(|letters| !letters.is_empty()) =>
            {
                (Box::new(limits), make)
            }
            LimitsOf::Lists(collection) => {
                let element = element();
                let longest = if element.is_uninhabited { 0 } else { collection.longest };
                return list(element, Collection { longest, ..collection }, self.special);
            }
            _ => return Form::Mistake(Mistake::Empty("has bounds that leave it no value")),
        };
        Form::Scalar(Scalars::new(scalar, self.classes, self.special), make)
    }
}

/// With the values whose `Debug` texts are the labels of `special`.
fn list(element: Generator, mut collection: Collection, special: Vec<(String, Choice)>) -> Form {
    let plain = Form::List(element.clone(), collection.clone());
    let plain = Generator::new(plain, TypeId::of::<()>(), "");
    for (text, _) in special {
        let Some(value) = read_printed(&plain, &text) else {
            let message = format!(
                "the collection {} in `also` lies outside its bounds, or its `Debug` text does not \
                 tell its elements; list it beside the space with `one_of!` and `values`",
                brief(&text)
            );
            return Form::Mistake(Mistake::Whole(Error::new(ErrorKind::Model, message)));
        };
        // A hash set prints in another order in each process.
        let mut elements = value.inner().to_vec();
        if collection.distinct.is_some() {
            sort_by(&mut elements, &Choice::order);
        }
        let value = Choice::span(elements);
        collection.special.push((spell_draft(&plain, &value), value));
    }
    Form::List(element, collection)
}

impl<T, E: Clone> Clone for Bounded<T, E> {
    fn clone(&self) -> Self {
        Self { limits: self.limits.clone(), elements: self.elements.clone(), value: PhantomData }
    }
}

impl<T, E> Debug for Bounded<T, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bounded").finish_non_exhaustive()
    }
}
