//! The builder behind every front end, with the options that decide its rows.

use std::fmt::{self, Debug};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use covary_engine::{Effort, Error, Progress};

use super::inferred::{laid_out, resolve_with_inferred};
use super::options::{RowOptions, RunSettings};
use super::resolved::ResolvedPlan;
use crate::depth::Depth;
use crate::env::Env;
use crate::space::{BoxedSpace, Constraint, Example, Layout, Space};

/// Covers every pair of levels, or every level if the space has one factor.
///
/// ```
/// use covary::prelude::*;
///
/// // 9 rows hold every pair that the 81 combinations do.
/// assert_eq!(pairwise((0..3, 0..3, 0..3, 0..3)).rows().count(), 9);
/// ```
pub fn pairwise<S: Space>(space: S) -> Plan<S::Value> {
    Plan::new(space.into_space(), Depth::Strength(None))
}

/// Covers every combination of the levels of any `strength` factors.
///
/// The strength is from 1 to the number of factors.
///
/// ```
/// # use covary::prelude::*;
/// // 27 rows hold every triple that the 81 combinations do.
/// assert_eq!(covering((0..3, 0..3, 0..3, 0..3), 3).rows().count(), 27);
/// ```
pub fn covering<S: Space>(space: S, strength: usize) -> Plan<S::Value> {
    Plan::new(space.into_space(), Depth::Strength(Some(strength)))
}

/// Runs every valid row, in order. The rows are streamed, so memory does not grow with them.
///
/// ```
/// # use covary::prelude::*;
/// let rows: Vec<_> = exhaustive((0..2, values(["a", "b"]))).rows().collect();
/// assert_eq!(rows, [(0, "a"), (0, "b"), (1, "a"), (1, "b")]);
/// ```
pub fn exhaustive<S: Space>(space: S) -> Plan<S::Value> {
    Plan::new(space.into_space(), Depth::Exhaustive)
}

/// A space, and how much of it to cover. It comes from [`pairwise`], [`covering`] or
/// [`exhaustive`], takes options, and ends in [`run`](Self::run) or [`rows`](Self::rows).
///
/// One space, seed and version of covary give the same rows on every platform, in debug and
/// release, unless a [`search_time`](Self::search_time) is set. Another version may give other rows of the
/// same coverage.
///
/// ```
/// use covary::prelude::*;
///
/// let space = (values([2, 10, 16]).named("radix"), boundaries::<u8>(..).named("number"));
/// pairwise(space).example(example!(radix = 16, number = 255)).seed(7).run(|(radix, number)| {
///     let digit = char::from_digit(number.into(), radix);
///     assert_eq!(digit.is_some(), u32::from(number) < radix);
/// });
/// ```
#[must_use = "a plan does nothing until it is run"]
pub struct Plan<T> {
    space: BoxedSpace<T>,
    pub(crate) options: RowOptions,
    pub(crate) settings: RunSettings,
}

impl<T: Debug + 'static> Plan<T> {
    fn new(space: BoxedSpace<T>, depth: Depth) -> Self {
        Self { space, options: RowOptions::new(depth), settings: RunSettings::default() }
    }

    /// Adds a [`constraint!`](crate::constraint!), as [`Space::require`] does.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let plan = exhaustive(((0..3).named("low"), (0..3).named("high")))
    ///     .require(constraint!(|low: i32, high: i32| low < high));
    /// assert!(plan.rows().eq([(0, 1), (0, 2), (1, 2)]));
    /// ```
    pub fn require(mut self, constraint: Constraint) -> Self {
        self.space = self.space.require(constraint);
        self
    }

    /// Adds an [`example!`](crate::example!): a row that always runs, first, and counts toward
    /// coverage. Examples keep their order.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let plan = pairwise((values([1, 8]).named("threads"), each::<bool>().named("pinned")))
    ///     .example(example!(threads = 8, pinned = true));
    /// assert_eq!(plan.rows().next(), Some((8, true)));
    /// ```
    pub fn example(mut self, example: Example) -> Self {
        self.options.examples.push(example);
        self
    }

    /// Covers the named members at a higher `strength` than the rest.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let plan = pairwise(["cpu", "ram", "disk", "os"].map(|name| (0..3).named(name)));
    /// assert_eq!(plan.rows().len(), 9);
    /// assert_eq!(plan.strength_of(["cpu", "ram", "disk"], 3).rows().len(), 27);
    /// ```
    pub fn strength_of(
        mut self,
        names: impl IntoIterator<Item: ToString>,
        strength: usize,
    ) -> Self {
        self.options.stronger.push((owned(names), strength));
        self
    }

    /// Covers the named members alone at `strength`, and crosses only the few combinations that
    /// takes with the rest. It suits factors that are costly to set up together; it adds rows.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// # use std::collections::HashSet;
    /// let plan = pairwise(["cpu", "ram", "disk", "os"].map(|name| (0..3).named(name)))
    ///     .group(["cpu", "ram", "disk"], 2);
    /// let machines: HashSet<_> = plan.rows().map(|[cpu, ram, disk, _]| (cpu, ram, disk)).collect();
    /// assert_eq!((machines.len(), plan.rows().len()), (9, 27));
    /// ```
    pub fn group(mut self, names: impl IntoIterator<Item: ToString>, strength: usize) -> Self {
        self.options.groups.push((owned(names), strength));
        self
    }

    /// Picks another suite of the same coverage, and fixes the values drawn for classes and
    /// samples, which are otherwise new in each run. `COVARY_SEED` overrides it.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let rows = |seed| pairwise(vec![0..3; 6]).seed(seed).rows().collect::<Vec<_>>();
    /// assert_eq!(rows(1), rows(1));
    /// assert_ne!(rows(1), rows(2));
    /// ```
    pub fn seed(mut self, seed: u64) -> Self {
        self.options.seed = Some(seed);
        self
    }

    /// Trades the time spent on planning against the number of rows.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let rows = |effort| pairwise([0..5, 0..4, 0..4, 0..3, 0..3, 0..3, 0..3, 0..3, 0..3]).effort(effort).rows().len();
    /// assert!(rows(Effort::Default) < rows(Effort::Fast));
    /// ```
    pub fn effort(mut self, effort: Effort) -> Self {
        self.options.request.effort = effort;
        self
    }

    /// Bounds the search for fewer rows by the clock, not by counted work. The rows then differ
    /// from run to run. [`Effort::Fast`] does not search, and the default effort's own work is
    /// always finished. To limit the time of a case, use [`timeout`](Self::timeout).
    ///
    /// ```
    /// # use covary::prelude::*;
    /// # use std::time::Duration;
    /// let plan = pairwise(vec![0..4; 10]);
    /// let searched = plan.clone().effort(Effort::Best).search_time(Duration::from_millis(50));
    /// assert!(searched.rows().len() <= plan.rows().len());
    /// ```
    pub fn search_time(mut self, time: Duration) -> Self {
        self.options.request.time = Some(time);
        self
    }

    /// Calls `report`, from any thread, whenever the search finds a smaller suite.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let (sender, sizes) = std::sync::mpsc::channel();
    /// let plan = pairwise(vec![0..3; 7]).on_progress(move |now| sender.send(now.rows).unwrap());
    /// let rows = plan.rows().len();
    /// assert_eq!(sizes.try_iter().min(), Some(rows));
    /// ```
    pub fn on_progress(mut self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.options.request.watch.on_progress = Some(Arc::new(report));
        self
    }

    /// For the commands' progress bars.
    #[doc(hidden)]
    pub fn __on_share_done(mut self, report: impl Fn(f64) + Send + Sync + 'static) -> Self {
        self.options.request.watch.on_share_done = Some(Arc::new(report));
        self
    }

    /// Ends the search once `flag` is set. The suite is the smallest complete one so far.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// # use std::sync::{Arc, atomic::AtomicBool};
    /// // A handler of Ctrl-C would set it later.
    /// let is_interrupted = Arc::new(AtomicBool::new(true));
    /// let plan = pairwise(vec![0..4; 10]).effort(Effort::Best).stop_when(is_interrupted);
    /// assert!(plan.rows().len() >= 16);
    /// ```
    pub fn stop_when(mut self, flag: Arc<AtomicBool>) -> Self {
        self.options.request.watch.stop = Some(flag);
        self
    }

    /// The most rows that the plan may have. For an exhaustive plan the default is 1,000,000.
    ///
    /// A test never passes on less than its coverage: if these rows are too few, it fails at once
    /// and says how far they reach.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let failure = pairwise((0..3, 0..3)).max_rows(8).try_run(|_| ()).unwrap_err();
    /// assert!(failure.to_string().contains("8 of 9"));
    /// ```
    pub fn max_rows(mut self, max_rows: usize) -> Self {
        self.options.request.max_rows = Some(max_rows);
        self
    }

    /// The most tuples that a covering plan may have, in place of the usual limits on
    /// its estimated time and memory.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let error = pairwise((0..30, 0..30)).max_tuples(500).try_rows().unwrap_err();
    /// assert!(error.to_string().starts_with("strength 2 gives 900 tuples"));
    /// ```
    pub fn max_tuples(mut self, max_tuples: u64) -> Self {
        self.options.request.max_tuples = Some(max_tuples);
        self
    }

    /// The dead ends after which the solver gives up one question about the constraints, and the
    /// plan fails. The default is 100,000, which only puzzles reach.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let plan = pairwise((0..3, 0..3)).max_conflicts(10_000_000);
    /// assert_eq!(plan.rows().len(), 9);
    /// ```
    pub fn max_conflicts(mut self, max_conflicts: u64) -> Self {
        self.options.max_conflicts = Some(max_conflicts);
        self
    }

    pub(crate) fn lay_out(&self) -> Result<Layout, Error> {
        laid_out(&self.space.generator, &self.options, &self.settings, 0)
    }

    /// [`resolve`](Self::resolve) for a test, which also covers what it can see of its strategies.
    pub(crate) fn resolve_to_run(&self, env: &Env) -> Result<ResolvedPlan, Error> {
        resolve_with_inferred(&self.space.generator, &self.options, &self.settings, env)
    }

    /// [`resolve`](Self::resolve) for rows that are tests, and so have only the levels that the user wrote.
    #[cfg(feature = "row-per-test")]
    pub(crate) fn resolve_to_list(&self, env: &Env) -> Result<ResolvedPlan, Error> {
        let options = RowOptions { is_for_a_test: true, ..self.options.clone() };
        ResolvedPlan::new(self.lay_out()?, &options, &self.settings, env, None)
    }

    /// Settles all that the options and `env` decide.
    pub(crate) fn resolve(&self, env: &Env) -> Result<ResolvedPlan, Error> {
        ResolvedPlan::new(self.lay_out()?, &self.options, &self.settings, env, None)
    }
}

fn owned(names: impl IntoIterator<Item: ToString>) -> Vec<String> {
    names.into_iter().map(|name| name.to_string()).collect()
}

impl<T> Clone for Plan<T> {
    fn clone(&self) -> Self {
        let (options, settings) = (self.options.clone(), self.settings.clone());
        Self { space: self.space.clone(), options, settings }
    }
}

impl<T> Debug for Plan<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let RowOptions { depth, seed, examples, .. } = &self.options;
        let mut plan = f.debug_struct("Plan");
        plan.field("depth", depth).field("seed", seed).field("examples", examples);
        plan.finish_non_exhaustive()
    }
}
