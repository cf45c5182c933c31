//! The trait of all spaces, with the methods that make one space from another.

use std::fmt::Debug;
use std::rc::Rc;

use super::boxed::BoxedSpace;
use super::choice::{Erased, Members};
use super::constraint::Constraint;
use super::generator::{Dependent, Form, Generator, Intent};
use super::strategy::RowStrategy;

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
    note = "for the classes of a wide or open range, write `bounded().range(..)`",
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
        BoxedSpace::new(self.into_space().generator.named(Some(&name.into())))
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
        BoxedSpace::new(self.into_space().convert(map).generator.shown_as_mapped())
    }

    /// Makes a space from each value of this one, and gives the values of those.
    ///
    /// If this space has only levels, the levels of each space that `make` gives are covered, and a
    /// value whose space is empty is left out. If it has drawn values, `make` runs for each
    /// case. What its spaces share is then covered: their classes and variants, or of a range its
    /// `first`, its `last` and `any` value.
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
        let make = Box::new(move |mut members: Members| {
            make(members.next_erased().take()).into_space().generator
        });
        let dependent =
            Dependent { parents: &[(0, "0")], source: None, intent: Intent::Either, make };
        let child = BoxedSpace::<S::Value>::of(Form::Dependent(dependent)).generator;
        BoxedSpace::new(flat_map(self.into_space().generator, child))
    }

    /// Keeps the values that satisfy `keep`. Messages call the constraint `name`.
    ///
    /// `keep` is asked about every combination of this space's levels before anything runs, so
    /// filter the smallest space that you can, or use [`require`](Self::require). A number, a text
    /// or a list that it refuses is drawn again, and a class in which it keeps none is left out.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let moves = (0..2, 0..2).cover_filter("goes elsewhere", |(from, to)| from != to);
    /// assert!(exhaustive(moves).rows().eq([(0, 1), (1, 0)]));
    ///
    /// let even = each::<u32>().cover_filter("even", |number| number % 2 == 0);
    /// pairwise(even).run(|number| assert_eq!(number / 2 * 2, number));
    /// ```
    fn cover_filter(
        self,
        name: impl Into<String>,
        keep: impl Fn(&Self::Value) -> bool + 'static,
    ) -> BoxedSpace<Self::Value> {
        let keeps = Rc::new(move |value: Erased| keep(&value.take()));
        BoxedSpace::new(self.into_space().generator.filtered(&name.into(), keeps))
    }

    /// Builds another value, and keeps those for which `map` gives one: a
    /// [`cover_filter`](Self::cover_filter) and a [`cover_map`](Self::cover_map) in one, as for a
    /// constructor that checks its input.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let letters = each::<u32>().cover_filter_map("a letter", char::from_u32);
    /// pairwise(letters).run(|letter| assert!(letter.len_utf8() <= 4));
    /// ```
    fn cover_filter_map<U: Debug + 'static>(
        self,
        name: impl Into<String>,
        map: impl Fn(Self::Value) -> Option<U> + 'static,
    ) -> BoxedSpace<U> {
        let kept = self.into_space().convert(map).cover_filter(name, Option::is_some);
        kept.cover_map(|value| {
            value.expect("the map of `cover_filter_map` gives one value the same answer each time")
        })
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
        BoxedSpace::new(constraint.apply_to(&self.into_space().generator))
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
        let mut weights = Some(weights.into_iter().collect());
        BoxedSpace::new(
            self.into_space()
                .generator
                .changed(&mut |definition| definition.marks.weights = weights.take()),
        )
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
        let mut texts = levels.into_iter().map(|level| format!("{level:?}")).collect();
        BoxedSpace::new(
            self.into_space()
                .generator
                .changed(&mut |definition| definition.marks.negative.append(&mut texts)),
        )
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
        RowStrategy::new(&self.into_space().generator)
    }
}

impl<T: Debug + 'static> Space for BoxedSpace<T> {
    type Value = T;

    fn into_space(self) -> Self {
        self
    }
}

/// Both are members of its record, and its value is the child's.
fn flat_map(parent: Generator, child: Generator) -> Generator {
    let second = |mut values: Members| {
        values.next_erased();
        values.next_erased()
    };
    let (type_id, type_name) = (child.type_id, child.type_name);
    let form = Form::record(vec![parent, child], &|_, _| String::new(), Box::new(second));
    Generator::new(form, type_id, type_name).changed(&mut |definition| definition.newtypes = None)
}

/// Whether the row holds a level marked [`negative`](crate::Space::negative). It adds no factor.
///
/// ```
/// use covary::prelude::*;
///
/// let ports = values(["80", "8080", "http"]).negative(["http"]);
/// pairwise((ports, row_is_negative())).run(|(port, is_negative)| {
///     assert_eq!(port.parse::<u16>().is_err(), is_negative);
/// });
/// ```
pub fn row_is_negative() -> BoxedSpace<bool> {
    BoxedSpace::of(Form::Negativity)
}
