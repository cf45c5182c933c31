//! The trait of all spaces, with the methods that make one space from another.

use std::fmt::Debug;

use super::builder::BoxedSpace;
use super::constraint::{self, Constraint};
use super::strategy::RowStrategy;
use super::{dependent, marks};

/// A description of factors and their levels, which builds one value from each row.
///
/// Spaces come from [`each`](crate::each), [`values`](crate::values), [`boundaries`](crate::boundaries), [`classes!`](crate::classes!),
/// [`subsets`](crate::subsets), [`sequences`](crate::sequences), [`one_of!`](crate::one_of!) and [`sample`](crate::sample). Integer ranges are
/// spaces, and so are tuples, arrays and vectors of spaces. [`into_space`](Self::into_space) shows
/// how to implement it.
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
    note = "list levels with `values([..])`, or keep a proptest strategy random with `sample(..)`",
    note = "a tuple has at most twelve members: nest it, as in `((a, b), (c, d))`, or derive `Cover` on a struct"
)]
pub trait Space: Sized {
    /// What a row builds.
    type Value: Debug + 'static;

    /// Erases the space's type. To implement `Space`, build the result from other spaces.
    ///
    /// ```
    /// use covary::BoxedSpace;
    /// use covary::prelude::*;
    ///
    /// /// The lengths around a buffer of this capacity.
    /// struct Around(usize);
    ///
    /// impl Space for Around {
    ///     type Value = usize;
    ///
    ///     fn into_space(self) -> BoxedSpace<usize> {
    ///         let Self(capacity) = self;
    ///         values([0, capacity - 1, capacity, capacity + 1]).into_space()
    ///     }
    /// }
    ///
    /// assert!(exhaustive(Around(64)).rows().eq([0, 63, 64, 65]));
    /// ```
    fn into_space(self) -> BoxedSpace<Self::Value>;

    /// Names the space, for reports, constraints, examples and saved failures.
    ///
    /// Without a name, a member of a tuple is called by its position. A factor inside a named
    /// space has a dotted name, such as `codec.Zstd.level`.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let plan = pairwise((values([1, 8]).named("threads"), each::<bool>().named("tls")));
    /// assert_eq!(plan.example(example!(threads = 8, tls = true)).rows().next(), Some((8, true)));
    /// ```
    fn named(self, name: impl Into<String>) -> BoxedSpace<Self::Value> {
        BoxedSpace { name: Some(name.into()), ..self.into_space() }
    }

    /// Builds another value from the same factors.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let sizes = (0..3).cover_map(|power| 1024_u64.pow(power));
    /// assert!(exhaustive(sizes).rows().eq([1, 1024, 1_048_576]));
    /// ```
    fn cover_map<U: Debug + 'static>(
        self,
        map: impl Fn(Self::Value) -> U + 'static,
    ) -> BoxedSpace<U> {
        self.into_space().convert(map).shown_as_mapped()
    }

    /// Makes a space from each value of this one, and gives the values of those.
    ///
    /// If this space has only levels, the levels of each space that `make` gives are covered, and a
    /// value whose space is empty is left out. If it has classes or samples, `make` runs for each
    /// case: a range or a list of values is then covered as the classes `first`, `last` and `any`,
    /// a [`sample`](crate::sample) stays random, and a case whose space is empty is rejected.
    ///
    /// ```
    /// use covary::prelude::*;
    ///
    /// let places = values([1, 3]).cover_flat_map(|len| (0..len).cover_map(move |at| (len, at)));
    /// assert!(exhaustive(places).rows().eq([(1, 0), (3, 0), (3, 1), (3, 2)]));
    /// ```
    fn cover_flat_map<S: Space>(
        self,
        make: impl Fn(Self::Value) -> S + 'static,
    ) -> BoxedSpace<S::Value> {
        dependent::flat_map(self.into_space(), move |value| make(value).into_space())
    }

    /// Keeps the rows whose value satisfies `keep`. Messages call the constraint `name`.
    ///
    /// `keep` is asked about every value of this space before anything runs, so filter the
    /// smallest space that you can, or use [`require`](Self::require).
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let moves = (0..2, 0..2).cover_filter("goes elsewhere", |(from, to)| from != to);
    /// assert!(exhaustive(moves).rows().eq([(0, 1), (1, 0)]));
    /// ```
    fn cover_filter(
        self,
        name: impl Into<String>,
        keep: impl Fn(&Self::Value) -> bool + 'static,
    ) -> BoxedSpace<Self::Value> {
        constraint::filter(self.into_space(), name.into(), keep)
    }

    /// Keeps the rows that satisfy a [`constraint!`](crate::constraint!) over this space's named
    /// members.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let ranges = ((0..2).named("low"), (0..2).named("high"))
    ///     .require(constraint!(|low: i32, high: i32| low <= high));
    /// assert!(exhaustive(ranges).rows().eq([(0, 0), (0, 1), (1, 1)]));
    /// ```
    fn require(self, constraint: Constraint) -> BoxedSpace<Self::Value> {
        constraint.apply_to(self.into_space())
    }

    /// Gives each level a weight of at least 1. Where a row has a cell that covers nothing new,
    /// heavier levels are chosen more often. Coverage does not change.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let plan = covering((0..12, values(["linux", "bsd"]).weights([5, 1])), 1);
    /// assert_eq!(plan.rows().filter(|(_, os)| *os == "linux").count(), 10);
    /// ```
    fn weights(self, weights: impl IntoIterator<Item = u32>) -> BoxedSpace<Self::Value> {
        marks::weigh(self.into_space(), weights.into_iter().collect())
    }

    /// Marks levels, given as values or labels, as invalid inputs.
    ///
    /// A row holds at most one negative level, so that one rejection cannot hide another, and
    /// the other tuples are covered in rows that hold none. [`row_is_negative`](crate::row_is_negative) tells the body
    /// which kind of row it has.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let size = || values([1, 80, -1]).negative([-1]);
    /// pairwise((size(), size(), row_is_negative())).run(|(width, height, is_invalid)| {
    ///     assert!(width > 0 || height > 0);
    ///     assert_eq!(is_invalid, width < 0 || height < 0);
    /// });
    /// ```
    fn negative(self, levels: impl IntoIterator<Item: Debug>) -> BoxedSpace<Self::Value> {
        let texts = levels.into_iter().map(|level| format!("{level:?}")).collect();
        marks::mark_negative(self.into_space(), texts)
    }

    /// An ordinary proptest strategy of random valid rows, which **promises no coverage**.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// use proptest::prelude::*;
    ///
    /// let flags = prop::collection::vec(each::<Option<bool>>().into_strategy(), 0..4);
    /// proptest!(|(flags in flags)| prop_assert!(flags.len() < 4));
    /// ```
    fn into_strategy(self) -> RowStrategy<Self::Value> {
        RowStrategy::new(&self.into_space())
    }
}

impl<T: Debug + 'static> Space for BoxedSpace<T> {
    type Value = T;

    fn into_space(self) -> Self {
        self
    }
}
