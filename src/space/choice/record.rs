//! The record of the choices that make a value.
//!
//! It has the outline of its generator, which gives each span its label and each number its bounds.
//! A record with open places is a *draft*. Generating completes a draft: a row, an edit of the
//! shrinker and a saved file all become one first.

use std::any::Any;
use std::cmp::Ordering;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use super::recipe::Recipe;
use super::value::GivenValue;
use super::whole::Whole;

#[derive(Clone)]
pub(crate) enum Choice {
    /// Still to be drawn, perhaps from the class with this label.
    Open(Option<Rc<str>>),
    /// Nothing will read it.
    Absent,
    /// A place in a list of plain values.
    Level(u128),
    Whole(Whole),
    Float(f64),
    Text(Rc<str>),
    Recipe(Rc<Recipe>),
    Given(Rc<GivenValue>),
    /// Members or elements.
    Span(Rc<[Choice]>),
    /// With its payload.
    Variant(usize, Rc<Choice>),
    Dependent(Rc<Made>),
}

/// A choice whose generator was made from earlier values.
#[derive(Clone)]
pub(crate) struct Made {
    pub(crate) generator: Rc<dyn Any>,
    /// What it was made from. `None` where a row has picked it.
    pub(crate) parents: Option<Rc<[Choice]>>,
    pub(crate) choice: Choice,
    /// Tells generators apart that give equal choices different values. Mostly it is 0.
    pub(crate) kind: u32,
}

impl Choice {
    pub(crate) const OPEN: Self = Self::Open(None);

    pub(crate) fn span(inner: Vec<Self>) -> Self {
        Self::Span(inner.into())
    }

    pub(crate) fn variant(index: usize, payload: Self) -> Self {
        Self::Variant(index, Rc::new(payload))
    }

    pub(crate) fn inner(&self) -> &[Self] {
        match self {
            Self::Span(inner) => inner,
            Self::Variant(_, payload) => std::slice::from_ref(payload),
            Self::Dependent(made) => std::slice::from_ref(&made.choice),
            _ => &[],
        }
    }

    /// The same span, variant or dependent, around other choices.
    pub(crate) fn with_inner(&self, mut inner: Vec<Self>) -> Self {
        match self {
            Self::Variant(index, _) => Self::variant(*index, inner.swap_remove(0)),
            Self::Dependent(made) => {
                Self::Dependent(Rc::new(Made { choice: inner.swap_remove(0), ..Made::clone(made) }))
            }
            _ => Self::span(inner),
        }
    }

    /// Each step of `path` is a place among the inner choices.
    pub(crate) fn at(&self, path: &[usize]) -> Option<&Self> {
        let Some((&step, rest)) = path.split_first() else { return Some(self) };
        self.inner().get(step)?.at(rest)
    }

    /// With `new` at `path`, if it has that place.
    pub(crate) fn with_at(&self, path: &[usize], new: &Self) -> Option<Self> {
        let Some((&step, rest)) = path.split_first() else { return Some(new.clone()) };
        let mut inner = self.inner().to_vec();
        inner[step] = self.inner().get(step)?.with_at(rest, new)?;
        Some(self.with_inner(inner))
    }

    pub(crate) fn any(&self, holds: fn(&Self) -> bool) -> bool {
        holds(self) || self.inner().iter().any(|inner| inner.any(holds))
    }

    pub(crate) fn is_draft(&self) -> bool {
        self.any(|choice| matches!(choice, Self::Open(_)))
    }

    /// Whether it could have come of `draft`.
    pub(crate) fn completes(&self, draft: &Self) -> bool {
        let (inner, drafts) = (self.inner(), draft.inner());
        matches!(draft, Self::Open(_))
            || self.is_alike_on_top(draft)
                && inner.iter().zip(drafts).all(|(inner, draft)| inner.completes(draft))
    }

    fn is_alike_on_top(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Open(first), Self::Open(second)) => first == second,
            (Self::Absent, Self::Absent) => true,
            (Self::Dependent(first), Self::Dependent(second)) => first.kind == second.kind,
            (Self::Level(first), Self::Level(second)) => first == second,
            (Self::Whole(first), Self::Whole(second)) => first == second,
            (Self::Float(first), Self::Float(second)) => first.to_bits() == second.to_bits(),
            (Self::Text(first), Self::Text(second)) => first == second,
            (Self::Recipe(first), Self::Recipe(second)) => first == second,
            (Self::Given(first), Self::Given(second)) => Rc::ptr_eq(first, second),
            (Self::Span(first), Self::Span(second)) => first.len() == second.len(),
            (Self::Variant(first, _), Self::Variant(second, _)) => first == second,
            _ => false,
        }
    }

    /// As a derived `Ord` compares the values.
    pub(crate) fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Level(first), Self::Level(second)) => first.cmp(second),
            (Self::Whole(first), Self::Whole(second)) => first.cmp(second),
            (Self::Float(first), Self::Float(second)) => first.total_cmp(second),
            (Self::Text(first), Self::Text(second)) => first.cmp(second),
            (Self::Variant(first, _), Self::Variant(second, _)) if first != second => {
                first.cmp(second)
            }
            _ => {
                let (first, second) = (self.inner(), other.inner());
                let mut orders = first.iter().zip(second).map(|(a, b)| a.order(b));
                orders.find(|order| order.is_ne()).unwrap_or(first.len().cmp(&second.len()))
            }
        }
    }

    pub(crate) fn whole(&self) -> Option<Whole> {
        if let Self::Whole(whole) = self { Some(*whole) } else { None }
    }

    pub(crate) fn is_scalar(&self) -> bool {
        matches!(self, Self::Whole(_) | Self::Float(_) | Self::Text(_))
    }

    /// Equal records have the same.
    pub(crate) fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.feed(&mut hasher);
        hasher.finish()
    }

    fn feed(&self, hasher: &mut DefaultHasher) {
        match self {
            Self::Open(_) | Self::Absent => {}
            Self::Dependent(made) => hasher.write_u32(made.kind),
            Self::Level(index) => hasher.write_u128(*index),
            Self::Whole(whole) => whole.hash(hasher),
            Self::Float(float) => hasher.write_u64(float.to_bits()),
            Self::Text(text) => text.hash(hasher),
            Self::Recipe(recipe) => recipe.hash(hasher),
            Self::Given(given) => hasher.write_usize(Rc::as_ptr(given).addr()),
            Self::Span(inner) => hasher.write_usize(inner.len()),
            Self::Variant(index, _) => hasher.write_usize(*index),
        }
        self.inner().iter().for_each(|inner| inner.feed(hasher));
    }
}

impl PartialEq for Choice {
    fn eq(&self, other: &Self) -> bool {
        self.is_alike_on_top(other)
            && (std::ptr::eq(self.inner(), other.inner()) || self.inner() == other.inner())
    }
}
