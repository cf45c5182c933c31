//! A plan's rows as plain values, for use with no runner.

use std::fmt::{self, Debug};
use std::marker::PhantomData;

use covary_engine::{Error, Random, Row};

use super::builder::{Plan, exhaustive};
use super::resolved::ResolvedPlan;
use super::sources::PlannedRows;
use crate::env::Env;
use crate::harness::or_fail;
use crate::space::{Aim, BoxedSpace, Erased, RowStrategy};

/// The values of a plan's rows, from [`Plan::rows`].
///
/// ```
/// # use covary::prelude::*;
/// let mut rows = exhaustive((0..2, 0..3)).rows();
/// assert_eq!((rows.len(), rows.next()), (6, Some((0, 0))));
/// ```
#[must_use = "iterators do nothing unless consumed"]
pub struct Rows<T> {
    plan: ResolvedPlan,
    rows: PlannedRows,
    left: usize,
    random: Random,
    value: PhantomData<fn() -> T>,
}

impl<T: Debug + 'static> Plan<T> {
    /// The value of each row, examples first. Classes and samples are drawn from the plan's seed,
    /// so the values are the same each time. No environment variable changes them.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// for (threads, tls) in pairwise((values([1, 8]), each::<bool>())).rows() {
    ///     println!("./serve --threads {threads} --tls {tls}");
    /// }
    /// ```
    ///
    /// # Panics
    ///
    /// Where [`try_rows`](Self::try_rows) gives an error.
    #[track_caller]
    pub fn rows(&self) -> Rows<T> {
        or_fail(self.try_rows(), |_| false)
    }

    /// [`rows`](Self::rows), with an error in place of a panic. The iterator itself panics if no
    /// value can be drawn for a row.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let error = covering((0..2, 0..2), 3).try_rows().unwrap_err();
    /// assert!(error.to_string().starts_with("strength 3 is too high"));
    /// ```
    ///
    /// # Errors
    ///
    /// If the space or an option has a mistake, no row is valid, or the plan is past a limit.
    pub fn try_rows(&self) -> Result<Rows<T>, Error> {
        let plan = self.resolve(&Env::default())?;
        let (rows, random) = (plan.rows()?, Random::new(plan.request.seed));
        Ok(Rows { plan, left: rows.total, rows, random, value: PhantomData })
    }

    /// An ordinary proptest strategy that draws one of the plan's [`rows`](Self::rows), each as
    /// often as any other, with new values for its classes and samples. A failure shrinks through
    /// any valid rows. An error in the plan aborts the test that draws from it.
    ///
    /// **It promises no coverage,** since a strategy cannot know how many of its values will run.
    /// 256 cases miss one of 20 rows once in 25,000 runs, but one of 50 rows in every fourth run.
    /// Only [`run`](Self::run) is certain.
    ///
    /// ```
    /// use covary::prelude::*;
    /// use proptest::prelude::*;
    ///
    /// let plan = pairwise((0..3, 0..3, 0..3, 0..3));
    /// let nine: Vec<_> = plan.rows().collect();
    /// proptest!(|(row in plan.suite_strategy())| prop_assert!(nine.contains(&row)));
    /// ```
    pub fn suite_strategy(&self) -> RowStrategy<T> {
        RowStrategy::of_suite(self.resolve(&Env::default()).and_then(|plan| {
            let suite = plan.rows()?.collect();
            Ok((plan.layout, suite))
        }))
    }
}

/// Every value of the space, as `exhaustive(space).rows()` gives them. So `each::<Mode>()` can stand
/// wherever a list of levels does, as in a fixture.
impl<T: Debug + 'static> IntoIterator for BoxedSpace<T> {
    type Item = T;
    type IntoIter = Rows<T>;

    #[track_caller]
    fn into_iter(self) -> Rows<T> {
        exhaustive(self).rows()
    }
}

impl<T: 'static> Iterator for Rows<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let (index, row) = self.rows.next()?;
        self.left -= 1;
        Some(self.plan.value_of(&row, index, &mut self.random).take())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl<T: 'static> ExactSizeIterator for Rows<T> {}

impl ResolvedPlan {
    fn value_of(&self, row: &Row, index: usize, random: &mut Random) -> Erased {
        let layout = &self.layout;
        let case =
            layout.case_with_a_value(&mut || layout.case(row.clone(), Aim::Example(index), random));
        layout.value(&or_fail(case, |_| false))
    }
}

impl<T> Debug for Rows<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rows").field("left", &self.left).finish_non_exhaustive()
    }
}
