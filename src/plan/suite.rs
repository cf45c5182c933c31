//! A plan's rows as labels: to print, to keep, to measure and to size.

use std::fmt::Debug;
use std::path::PathBuf;
use std::rc::Rc;

use covary_engine::{Error, Generated, Goal, LowerBound, Model, PartialRow};
use itertools::Itertools;

use super::builder::Plan;
use super::resolved::ResolvedPlan;
use crate::env::Env;
use crate::suite::{Coverage, Facts, PrintedGoal, Share, Sizes, Suite, Table, stored_rows};

impl<T: Debug + 'static> Plan<T> {
    /// Starts the suite with `rows`, after any examples, and adds only what they miss. All are
    /// kept, in order, and their open cells are filled. One that is not valid is an error.
    ///
    /// Keeping the last suite holds it stable while its model grows.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// use covary::suite::Table;
    ///
    /// let plan = pairwise((values([1, 8]).named("threads"), each::<bool>().named("tls")));
    /// let rigs = Table::new(["threads", "tls"], [["8", "true"], ["1", "true"]]);
    /// assert!(plan.keep_rows(rigs).rows().take(2).eq([(8, true), (1, true)]));
    /// ```
    pub fn keep_rows(mut self, rows: Table) -> Self {
        self.options
            .tables
            .push(Rc::new(move |model, solver, warnings| rows.kept_rows(model, solver, warnings)));
        self
    }

    /// Takes the rows from a file, so that a long search for a small suite is paid only once.
    ///
    /// Each run verifies the file against the model, and fails if a row is not valid or a tuple
    /// is missing. With `COVARY_UPDATE=1` a test generates the suite and writes the file instead;
    /// so does [`Suite::save`]. What `covary generate` prints will do as well. A relative path
    /// starts where cargo runs tests, in the package's root.
    ///
    /// An exhaustive plan has no use for the file, nor has a run under `COVARY_STRENGTH`.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("serves.tsv");
    /// let plan = pairwise((values([1, 8]).named("threads"), each::<bool>().named("tls")));
    /// plan.clone().effort(Effort::Best).suite()?.save(&path)?;
    /// assert_eq!(plan.suite_file(path).try_rows()?.len(), 4);
    /// # Ok::<(), covary::Error>(())
    /// ```
    pub fn suite_file(mut self, path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let rows =
            move |model: &Model, goal: &Goal, kept: &[PartialRow], new: Option<Generated>| {
                let Some(Generated { rows, lower_bound }) = new else {
                    return stored_rows(&path, model, goal, kept);
                };
                let facts = Facts {
                    strength: goal.strength,
                    lower_bound,
                    shortfall: None,
                    warnings: Vec::new(),
                };
                Suite::new(model, rows.clone(), facts)?.save(&path).map(|()| rows)
            };
        self.options.suite_file = Some(Rc::new(rows));
        self
    }

    /// Generates the rows as names and labels. A [`suite_file`](Self::suite_file) is not read.
    ///
    /// Too low a [`max_rows`](Self::max_rows) is no error here: the suite has that many rows,
    /// and a [`shortfall`](Suite::shortfall).
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let plan = pairwise((values([1, 8]).named("threads"), each::<bool>().named("tls")));
    /// assert_eq!(plan.suite()?.summary(), "4 rows at strength 2, which is minimal");
    /// # Ok::<(), covary::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the space, an option or a kept row has a mistake, no row is valid, or the plan is past
    /// a limit.
    pub fn suite(&self) -> Result<Suite, Error> {
        let mut plan = self.resolve(&Env::default())?;
        plan.request.wants_bound = true;
        let Some(goal) = &plan.goal else {
            let rows = plan.rows()?.map(|(_, row)| row).collect_vec();
            let mut merged = plan.layout.model.clone();
            merged.merge_repeated_levels();
            let tests = rows.iter().filter(|row| merged.allows(row));
            let tests = tests.map(|row| merged.covered_inputs(row));
            let lower_bound = LowerBound::certified(tests.unique().count());
            return plan.labelled(Generated { rows, lower_bound }, None);
        };
        let printed = PrintedGoal::new(&plan.layout.model, goal)?;
        let generated = printed.generate(&plan.request, |goal| plan.generate(goal))?;
        let shortfall = printed.shortfall(&plan.request, &generated.rows)?;
        plan.labelled(generated, shortfall.as_ref().map(Share::of))
    }

    /// Measures what `rows` cover of all that the plan requires, whoever made them.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// use covary::suite::Table;
    ///
    /// let plan = pairwise((values([1, 8]).named("threads"), each::<bool>().named("tls")));
    /// let tried = Table::new(["threads", "tls"], [["1", "false"], ["1", "true"], ["8", "false"]]);
    /// assert_eq!(plan.coverage(&tried)?.missing(), ["threads = 8, tls = true"]);
    /// # Ok::<(), covary::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the space or an option has a mistake, the plan is past a limit, or the rows have no
    /// clear header. An invalid row is part of the report, not an error.
    pub fn coverage(&self, rows: &Table) -> Result<Coverage, Error> {
        let plan = self.resolve(&Env::default())?;
        Coverage::new(&plan.layout.model, &plan.goal_within_limit()?, rows, &plan.request.watch)
    }

    /// Generates and verifies a suite for each effort, at each strength up to one above the
    /// plan's, and compares them with random and exhaustive testing. The plan's own strength and
    /// effort are tried with this many `seeds`, counting up from its own.
    ///
    /// [`Effort::Best`](crate::Effort::Best) gets the plan's [`search_time`](Self::search_time) for each
    /// suite, or else a second more than the default effort took.
    /// [`max_rows`](Self::max_rows) does not apply.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let sizes = pairwise((0..3, 0..3, 0..3)).sizes(2)?;
    /// assert_eq!((sizes.spread(), sizes.exhaustive()), (&[9, 9][..], Some(27)));
    /// # Ok::<(), covary::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`suite`](Self::suite).
    pub fn sizes(&self, seeds: usize) -> Result<Sizes, Error> {
        let plan = self.resolve(&Env::default())?;
        Sizes::new(&plan.layout.model, &plan.goal_within_limit()?, &plan.request, seeds)
    }
}

impl ResolvedPlan {
    fn labelled(&self, generated: Generated, shortfall: Option<Share>) -> Result<Suite, Error> {
        let (model, Generated { rows, lower_bound }) = (&self.layout.model, generated);
        let strength =
            self.goal.as_ref().map_or_else(|| Goal::max_strength(model), |goal| goal.strength);
        let facts = Facts { strength, lower_bound, shortfall, warnings: self.warnings.clone() };
        Suite::new(model, rows, facts)
    }

    /// To be exhaustive is to cover at the highest strength.
    fn goal_within_limit(&self) -> Result<Goal, Error> {
        let model = &self.layout.model;
        let goal = self
            .goal
            .clone()
            .map_or_else(|| Goal::new(model, Some(Goal::max_strength(model))), Ok)?;
        covary_engine::check_measurable(model, &goal, self.request.max_tuples).map(|()| goal)
    }
}
