//! An ordinary type within bounds, and with values of the user's own.

use std::fmt::Debug;
use std::ops::{Bound, RangeBounds};
use std::rc::Rc;

use itertools::Itertools;

use super::floats::Floats;
use super::integers::Integers;
use super::lists::{Keeps, Lists};
use super::nested::Nested;
use super::scalars::ScalarDomain;
use super::text::Texts;
use crate::space::builder::{BoxedSpace, record};
use crate::space::case::Datum;
use crate::space::combinators::Space;
use crate::space::domain::Domain;
use crate::space::layout::Build;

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
    Bounded { limits: T::limits(), special: Vec::new(), elements: None }
}

/// A [`Space`] of an ordinary type, from [`bounded`].
///
/// ```
/// # use covary::prelude::*;
/// let ports = bounded::<u16>().range(1024..).also([0]);
/// assert!(pairwise(ports).rows().all(|port| port == 0 || port >= 1024));
/// ```
#[must_use = "a space does nothing until a plan runs it"]
pub struct Bounded<T> {
    limits: Limits,
    special: Vec<(String, Datum)>,
    elements: Option<(Rc<Nested>, std::marker::PhantomData<T>)>,
}

/// What kind of values a type has, and how far they reach.
#[derive(Clone)]
#[expect(missing_debug_implementations, reason = "users cannot name it")]
pub struct Limits(pub(super) LimitsOf);

#[derive(Clone)]
pub(super) enum LimitsOf {
    Integers(Integers),
    Floats(Floats),
    Texts(Texts),
    Lists { keeps: Keeps, longest: usize, elements: fn() -> Rc<Nested>, survey: BoxedSpace<()> },
}

/// The types that covary draws itself. Users cannot name this trait, nor those below it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no number, text or collection that covary can bound"
)]
pub trait Ordinary: Debug + Sized + 'static {
    /// The whole type.
    fn limits() -> Limits;
    /// The value that a datum of those limits stands for.
    fn from_datum(datum: DatumOf<'_>) -> Self;
}

/// A datum, with the space of its elements if it has any.
#[expect(missing_debug_implementations, reason = "users cannot name it")]
pub struct DatumOf<'a>(pub(super) &'a Datum, pub(super) Option<&'a Nested>);

/// A value as a datum.
#[expect(missing_debug_implementations, reason = "users cannot name it")]
pub struct OwnDatum(pub(super) Datum);

/// Numbers and texts.
pub trait Single: Ordinary {
    /// The reverse of `from_datum`.
    fn to_datum(&self) -> OwnDatum;
}

/// Integers and floats.
pub trait Number: Single {}

/// Texts and collections.
pub trait HasLength: Ordinary {}

/// `String` and `char`.
pub trait HasLetters: Single {}

/// The collections.
pub trait Collection: HasLength {
    /// For a map, a key and its value.
    type Element: Debug + 'static;
}

impl<T: Number> Bounded<T> {
    /// Keeps the numbers in `range`. A float that has a range is never NaN.
    pub fn range(mut self, range: impl RangeBounds<T>) -> Self {
        let [start, end] =
            [range.start_bound(), range.end_bound()].map(|bound| bound.map(|own| own.to_datum().0));
        match &mut self.limits.0 {
            LimitsOf::Integers(own) => {
                let inward = |bound: Bound<Datum>, by| match bound {
                    Bound::Included(own) => own.whole(),
                    Bound::Excluded(own) => own.whole().map(|own| own.offset(by)),
                    Bound::Unbounded => None,
                };
                own.least = inward(start, 1).map_or(own.least, |least| least.max(own.least));
                own.greatest = inward(end, -1).map_or(own.greatest, |most| most.min(own.greatest));
            }
            LimitsOf::Floats(own) => {
                let inward = |bound, is_start: bool| match bound {
                    Bound::Included(Datum::Float(value)) => value,
                    Bound::Excluded(Datum::Float(value)) => own.beside(value, is_start),
                    _ if is_start => f64::NEG_INFINITY,
                    _ => f64::INFINITY,
                };
                own.bounds = Some((inward(start, true), inward(end, false)));
            }
            LimitsOf::Texts(_) | LimitsOf::Lists { .. } => {}
        }
        self
    }
}

impl<T: HasLength> Bounded<T> {
    /// Keeps the values of at most `length` elements, or characters.
    pub fn longest(mut self, length: usize) -> Self {
        if let LimitsOf::Texts(Texts { longest, .. }) | LimitsOf::Lists { longest, .. } =
            &mut self.limits.0
        {
            *longest = length;
        }
        self
    }
}

impl<T: HasLetters> Bounded<T> {
    /// Keeps the values that have no other characters than these. The first are the simplest.
    pub fn alphabet(mut self, letters: &str) -> Self {
        if let LimitsOf::Texts(own) = &mut self.limits.0 {
            own.alphabet = Some(letters.chars().unique().collect());
        }
        self
    }
}

impl<T: Single> Bounded<T> {
    /// Adds each of `values` as a class of its own, also if it lies outside the bounds.
    pub fn also(mut self, values: impl IntoIterator<Item = T>) -> Self {
        self.special.extend(values.into_iter().map(|own| (format!("{own:?}"), own.to_datum().0)));
        self
    }
}

impl<T: Collection> Bounded<T> {
    /// Takes the elements from `space`. Those of a map are pairs of a key and its value.
    pub fn of(self, space: impl Space<Value = T::Element>) -> Self {
        let mut limits = self.limits;
        let space = BoxedSpace { name: None, ..space.into_space() };
        if let LimitsOf::Lists { survey, .. } = &mut limits.0 {
            *survey = space.clone().convert(drop);
        }
        Self {
            limits,
            elements: Some((Nested::new(move || space.clone()), std::marker::PhantomData)),
            ..self
        }
    }
}

impl<T: Ordinary> Space for Bounded<T> {
    type Value = T;

    fn into_space(self) -> BoxedSpace<T> {
        let Self { limits: Limits(limits), special, elements } = self;
        record(move |builder| {
            let (special, mut nested) = (special.clone(), None);
            let domain: Rc<dyn Domain> = match limits.clone() {
                LimitsOf::Integers(own) if own.least <= own.greatest => {
                    Rc::new(ScalarDomain::new(own, special))
                }
                LimitsOf::Floats(own) if own.bounds.is_none_or(|(low, high)| low <= high) => {
                    Rc::new(ScalarDomain::new(own, special))
                }
                LimitsOf::Texts(own) if own.alphabet.as_ref().is_none_or(|own| !own.is_empty()) => {
                    Rc::new(ScalarDomain::new(own, special))
                }
                LimitsOf::Lists { keeps, longest, elements: of_type, survey } => {
                    let elements =
                        elements.as_ref().map_or_else(of_type, |(own, _)| Rc::clone(own));
                    if survey.is_uninhabited {
                        let empty = Datum::List(Rc::default());
                        return Ok(Build::new(move |_| {
                            T::from_datum(DatumOf(&empty, Some(&elements)))
                        }));
                    }
                    let elements = Rc::clone(nested.insert(elements));
                    let build = builder
                        .data(Rc::new(Lists { elements, keeps, longest }), move |datum| {
                            T::from_datum(DatumOf(datum, nested.as_deref()))
                        });
                    // A dry run must see the elements' type too, which may be the very one it is after.
                    if builder.survey.is_some() {
                        survey.place(builder)?;
                    }
                    return build;
                }
                _ => return Err(builder.emptiness("has bounds that leave it no value")),
            };
            builder.data(domain, |datum| T::from_datum(DatumOf(datum, None)))
        })
    }
}

impl<T> Clone for Bounded<T> {
    fn clone(&self) -> Self {
        Self {
            limits: self.limits.clone(),
            special: self.special.clone(),
            elements: self.elements.clone(),
        }
    }
}

impl<T> Debug for Bounded<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Bounded").finish_non_exhaustive()
    }
}
