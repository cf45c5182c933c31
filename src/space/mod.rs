//! Typed spaces: descriptions of factors that build a value from a row.
//!
//! A space is a function that adds its factors to a [`Layout`] and returns a [`Build`], which
//! reads them back from a [`Case`]. Every combinator wraps one such function in another.

mod case;
mod compose;
mod constraint;
mod cover;
mod drawn;
mod example;
mod layout;
mod levels;
mod shrink;
mod strategy;
mod tabulate;

use std::fmt::{self, Debug};
use std::rc::Rc;

pub(crate) use case::{Case, Draw, Given, Step};
pub use compose::{alternatives, sequences, subsets};
pub(crate) use constraint::labelled;
pub use constraint::{Class, Constraint, Parameter};
pub use cover::{Cover, each};
pub use drawn::{ClassStrategy, OtherClassStrategy, classes, sample};
pub use example::Example;
pub(crate) use example::ExampleRow;
pub use layout::Build;
pub(crate) use layout::{Built, Layout};
pub use levels::{boundaries, row_is_negative, values};
pub(crate) use shrink::Shrinker;
pub use strategy::RowStrategy;
#[cfg(feature = "quickcheck")]
pub(crate) use strategy::RowTree;

use crate::error::Error;

/// A description of factors and their levels, which builds one value from each row.
///
/// Spaces come from [`each`], [`values`], [`boundaries`], [`classes!`](crate::classes!),
/// [`subsets`], [`sequences`], [`one_of!`](crate::one_of!) and [`sample`]. Integer ranges are
/// spaces, and so are tuples, arrays and vectors of spaces.
///
/// A mistake in a space, such as a factor with no levels, is reported when the space is used.
///
/// ```
/// use covary::prelude::*;
///
/// let space = (values([1, 2, 8]).named("threads"), each::<bool>().named("pinned"))
///     .require(constraint!(|threads: i32, pinned: bool| threads > 1 || !pinned))
///     .cover_map(|(threads, pinned)| format!("{threads}/{pinned}"));
///
/// let rows: Vec<String> = exhaustive(space).rows().collect();
/// assert_eq!(rows, ["1/false", "2/false", "2/true", "8/false", "8/true"]);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a space",
    label = "covary cannot tell this one's levels",
    note = "list levels with `values([..])`, or keep a proptest strategy random with `sample(..)`"
)]
pub trait Space: Sized {
    /// What a row builds.
    type Value: Debug + 'static;

    /// Erases the space's type. To implement `Space`, build the result from other spaces.
    fn into_space(self) -> BoxedSpace<Self::Value>;

    /// Names the space, for reports, constraints, examples and saved failures.
    ///
    /// Without a name, a member of a tuple is called by its position. A factor inside a named
    /// space has a dotted name, such as `codec.Zstd.level`.
    fn named(self, name: impl Into<String>) -> BoxedSpace<Self::Value> {
        BoxedSpace { name: Some(name.into()), ..self.into_space() }
    }

    /// Builds another value from the same factors.
    fn cover_map<U: Debug + 'static>(
        self,
        map: impl Fn(Self::Value) -> U + 'static,
    ) -> BoxedSpace<U> {
        self.into_space().convert(map).wrap(|layout, inner| {
            layout.note_mapped();
            inner.place(layout)
        })
    }

    /// Keeps the rows whose value satisfies `keep`. Messages call the constraint `name`.
    ///
    /// `keep` is asked about every value of this space before anything runs, so filter the
    /// smallest space that you can, or use [`require`](Self::require).
    fn cover_filter(
        self,
        name: impl Into<String>,
        keep: impl Fn(&Self::Value) -> bool + 'static,
    ) -> BoxedSpace<Self::Value> {
        constraint::filter(self.into_space(), name.into(), keep)
    }

    /// Keeps the rows that satisfy a [`constraint!`](crate::constraint!) over this space's named
    /// members.
    fn require(self, constraint: Constraint) -> BoxedSpace<Self::Value> {
        constraint.apply_to(self.into_space())
    }

    /// Gives each level a weight of at least 1. Where a row has a cell that covers nothing new,
    /// heavier levels are chosen more often. Coverage does not change.
    fn weights(self, weights: impl IntoIterator<Item = u32>) -> BoxedSpace<Self::Value> {
        levels::weigh(self.into_space(), weights.into_iter().collect())
    }

    /// Marks levels, given as values or labels, as invalid inputs.
    ///
    /// A row holds at most one negative level, so that one rejection cannot hide another, and
    /// the other tuples are covered in rows that hold none. [`row_is_negative`] tells the body
    /// which kind of row it has.
    fn negative(self, levels: impl IntoIterator<Item: Debug>) -> BoxedSpace<Self::Value> {
        let texts = levels.into_iter().map(|level| format!("{level:?}")).collect();
        levels::mark_negative(self.into_space(), texts)
    }

    /// An ordinary proptest strategy of random valid rows, which **promises no coverage**.
    fn into_strategy(self) -> RowStrategy<Self::Value> {
        RowStrategy::new(&self.into_space())
    }
}

type Place<T> = dyn Fn(&mut Layout) -> Result<Build<T>, Error>;

/// Any [`Space`] of `T`. It is cheap to clone.
#[must_use = "a space does nothing until a plan runs it"]
pub struct BoxedSpace<T> {
    name: Option<String>,
    place: Rc<Place<T>>,
}

/// A space that places its own members. The macros build structs and argument lists with it.
pub fn record<T>(
    place: impl Fn(&mut Layout) -> Result<Build<T>, Error> + 'static,
) -> BoxedSpace<T> {
    BoxedSpace { name: None, place: Rc::new(place) }
}

impl<T: 'static> BoxedSpace<T> {
    fn place(&self, layout: &mut Layout) -> Result<Build<T>, Error> {
        (self.place)(layout)
    }

    /// [`Space::cover_map`], for a change that a report need not show.
    fn convert<U>(self, convert: impl Fn(T) -> U + 'static) -> BoxedSpace<U> {
        let convert = Rc::new(convert);
        self.wrap(move |layout, inner| {
            let (build, convert) = (inner.place(layout)?, Rc::clone(&convert));
            Ok(Build::new(move |case| convert(build.get(case))))
        })
    }

    /// A space of the same name that does something around placing this one.
    fn wrap<U>(
        self,
        place: impl Fn(&mut Layout, &Self) -> Result<Build<U>, Error> + 'static,
    ) -> BoxedSpace<U> {
        BoxedSpace { name: self.name.clone(), place: Rc::new(move |layout| place(layout, &self)) }
    }
}

impl<T: Debug + 'static> Space for BoxedSpace<T> {
    type Value = T;

    fn into_space(self) -> Self {
        self
    }
}

impl<T> Clone for BoxedSpace<T> {
    fn clone(&self) -> Self {
        Self { name: self.name.clone(), place: Rc::clone(&self.place) }
    }
}

impl<T> Debug for BoxedSpace<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BoxedSpace").field("name", &self.name).finish_non_exhaustive()
    }
}
