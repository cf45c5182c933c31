//! The builder behind every front end, with the options that decide its rows.

use std::fmt::{self, Debug};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::options::{RowOptions, RunSettings};
use super::resolved::ResolvedPlan;
use crate::engine::{Effort, Progress};
use crate::env::Env;
use crate::error::Error;
use crate::model::Depth;
use crate::space::{BoxedSpace, Build, Constraint, Example, Layout, RowStrategy, Space};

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
pub fn covering<S: Space>(space: S, strength: usize) -> Plan<S::Value> {
    Plan::new(space.into_space(), Depth::Strength(Some(strength)))
}

/// Runs every valid row, in order. The rows are streamed, so memory does not grow with them.
pub fn exhaustive<S: Space>(space: S) -> Plan<S::Value> {
    Plan::new(space.into_space(), Depth::Exhaustive)
}

/// A space, and how much of it to cover. It comes from [`pairwise`], [`covering`] or
/// [`exhaustive`], takes options, and ends in [`run`](Self::run) or [`rows`](Self::rows).
///
/// One space, seed and version of covary give the same rows on every platform, in debug and
/// release, unless a [`time`](Self::time) is set. Another version may give other rows of the
/// same coverage.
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
    pub fn require(mut self, constraint: Constraint) -> Self {
        self.space = self.space.require(constraint);
        self
    }

    /// Adds an [`example!`](crate::example!): a row that always runs, first, and counts toward
    /// coverage. Examples keep their order.
    pub fn example(mut self, example: Example) -> Self {
        self.options.examples.push(example);
        self
    }

    /// Covers the named members at a higher `strength` than the rest.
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
    pub fn group(mut self, names: impl IntoIterator<Item: ToString>, strength: usize) -> Self {
        self.options.groups.push((owned(names), strength));
        self
    }

    /// Picks another suite of the same coverage, and fixes the values drawn for classes and
    /// samples, which are otherwise new in each run. `COVARY_SEED` overrides it.
    pub fn seed(mut self, seed: u64) -> Self {
        self.options.seed = Some(seed);
        self
    }

    /// Trades the time spent on planning against the number of rows.
    pub fn effort(mut self, effort: Effort) -> Self {
        self.options.request.effort = effort;
        self
    }

    /// Bounds the search for fewer rows by the clock, not by counted work. The rows then differ
    /// from run to run. [`Effort::Fast`] does not search.
    pub fn time(mut self, time: Duration) -> Self {
        self.options.request.time = Some(time);
        self
    }

    /// Calls `report`, from any thread, whenever the search finds a smaller suite.
    pub fn on_progress(mut self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.options.request.watch.on_progress = Some(Arc::new(report));
        self
    }

    /// Ends the search once `flag` is set. The suite is the smallest complete one so far.
    pub fn stop_when(mut self, flag: Arc<AtomicBool>) -> Self {
        self.options.request.watch.stop = Some(flag);
        self
    }

    /// The most rows that the plan may have. For an exhaustive plan the default is 1,000,000.
    ///
    /// A test never passes on less than its coverage: if these rows are too few, it fails at once
    /// and says how far they reach.
    pub fn max_rows(mut self, max_rows: usize) -> Self {
        self.options.request.max_rows = Some(max_rows);
        self
    }

    /// The most tuples that a covering plan may have, in place of the usual limits on
    /// its estimated time and memory.
    pub fn max_tuples(mut self, max_tuples: u64) -> Self {
        self.options.request.max_tuples = Some(max_tuples);
        self
    }

    /// The space as an ordinary proptest strategy of valid rows, which **promises no coverage**
    /// and takes no notice of the plan's strength or examples.
    pub fn strategy(&self) -> RowStrategy<T> {
        RowStrategy::new(&self.space)
    }

    pub(crate) fn lay_out(&self) -> Result<(Layout, Build<T>), Error> {
        let is_exhaustive = matches!(self.options.depth, Depth::Exhaustive);
        self.space.lay_out(self.settings.config.clone(), is_exhaustive)
    }

    /// Settles all that the options and `env` decide.
    pub(crate) fn resolve(&self, env: &Env) -> Result<(ResolvedPlan, Build<T>), Error> {
        let (layout, build) = self.lay_out()?;
        Ok((ResolvedPlan::new(layout, &self.options, &self.settings, env, None)?, build))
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
