//! Runs a stage. Each effort goes on from the finished suite of the one below it, and so never has
//! more rows.

use super::bound::{self, LowerBound, Prover};
use super::layout::ColumnLayout;
use super::long_search::LongSearch;
use super::request::{Effort, Request};
use super::stage::{Stage, StageRows};
use super::stage_run::{Ordered, StageRun};
use super::start::{self, ConstructedColumns, MadeBy};
use super::work::{self, DefaultWork};
use crate::budget::{Budget, part_way};
use crate::error::Error;
use crate::model::Row;
use crate::solve::Solver;
use std::sync::atomic::{AtomicBool, Ordering};

impl Stage<'_> {
    /// The same, with `percent` of the time that is left.
    pub(super) fn with_time_share(self, percent: u32) -> Self {
        Self { deadline: part_way(self.deadline, percent), ..self }
    }

    pub(super) fn run(self, solver: &mut Solver) -> Result<StageRows, Error> {
        let Request { seed, effort, ref watch, .. } = *self.request;
        // A first suite asks about every tuple, so the later questions are no harder.
        solver.limit_conflicts();
        let layout = &ColumnLayout::new(self.model, self.families, solver);
        solver.check_limit()?;
        let (rows, origin) =
            start::first_suite(self.model, self.kept, layout, solver, self.request);
        solver.lift_limit()?;
        let starts_constructed = matches!(origin, MadeBy::Construction);
        let essential = match origin {
            MadeBy::RowByRow(pairs) if effort != Effort::Fast => Some(pairs.essential(layout)),
            _ => None,
        };
        let is_settled = &AtomicBool::new(false);
        let floor = bound::floor(self.model, layout, &rows, self.kept);
        let run = &StageRun::new(self, layout, essential.as_ref(), floor, is_settled);
        run.found(rows.len());
        let is_stopped = || watch.is_stopped();
        let counted = |work| Budget::new(work).stopped_by(&is_stopped);

        let (mut suite, is_constructed) =
            run.fast(solver, (rows, starts_constructed), counted(u64::MAX));
        let allowance = DefaultWork::of_default(run.pass(&suite.rows));
        if effort != Effort::Fast {
            suite =
                run.default(solver, (suite, is_constructed), allowance, counted(allowance.most));
        }
        let mut prover = None;
        if self.bounds_suite && (self.request.wants_bound || effort == Effort::Best) {
            let new = Prover::new(self.model, (self.families, layout), solver, &suite.rows)?;
            let prover = prover.insert(new);
            if effort != Effort::Fast {
                // On a copy, so that asking for a bound changes no row.
                let (solver, budget) = (&mut solver.clone(), counted(allowance.proof));
                prover.raise(solver, &suite.rows, (budget.until(self.deadline), seed), &|_| ())?;
            }
            run.raise_floor(prover.bound.rows);
        }

        let is_long =
            effort == Effort::Best || (effort == Effort::Default && self.deadline.is_some());
        let should_stop = || is_stopped() || is_settled.load(Ordering::Relaxed);
        let mut budget = match self.deadline {
            _ if effort == Effort::Fast => counted(0),
            None if is_long => counted(allowance.of_best()),
            None => counted(allowance.most),
            deadline => counted(u64::MAX).until(deadline),
        };
        let max_rows = self.max_rows.unwrap_or(usize::MAX);
        if is_long {
            // Most of the effort goes to the cut if no complete suite can fit.
            let share = match suite.rows.len() > max_rows {
                true if run.floor() > max_rows => 20,
                true => 60,
                false => 100,
            };
            let prover = prover.as_mut().filter(|_| effort == Effort::Best);
            let search = LongSearch { run, prover, starts_constructed };
            suite = search.improve(
                solver,
                suite,
                budget.take(share).stopped_by(&should_stop),
                counted(u64::MAX),
            )?;
        }
        if suite.rows.len() > max_rows {
            suite = run.cut(solver, suite, max_rows, budget);
        }
        let Ordered { rows, gains } = suite;
        let lower_bound = prover.map_or(LowerBound::ONE, |prover| prover.bound);
        Ok(StageRows { rows, gains: gains.unwrap_or_default(), lower_bound })
    }
}

impl StageRun<'_> {
    /// Takes a construction where that gives fewer rows, and tells whether it did.
    fn fast(
        &self,
        solver: &mut Solver,
        (mut rows, is_constructed): (Vec<Row>, bool),
        budget: Budget,
    ) -> (Ordered, bool) {
        let size = rows.len();
        // A second greedy pass, for the other columns, would double the time.
        for columns in self
            .constructible(&rows)
            .into_iter()
            .filter(|columns| !is_constructed && columns.is_everything())
        {
            rows = self.construct(solver, columns, rows, Budget::new(0));
        }
        let affordable =
            if self.stage.max_rows.is_some() { work::DEFAULT_PASS } else { work::FAST_PASS };
        let is_constructed = is_constructed || rows.len() < size;
        (self.order(solver, rows, affordable, budget), is_constructed)
    }

    /// Searches briefly from the smallest start.
    fn default(
        &self,
        solver: &mut Solver,
        (suite, mut is_constructed): (Ordered, bool),
        allowance: DefaultWork,
        budget: Budget,
    ) -> Ordered {
        let Ordered { mut rows, gains } = suite;
        let size = rows.len();
        let candidates = self.constructible(&rows);
        let is_searched =
            is_constructed && candidates.first().is_some_and(|columns| columns.is_catalogued());
        for columns in candidates.into_iter().filter(|_| !is_searched) {
            let work = if columns.is_algebraic() {
                allowance.construction
            } else {
                allowance.construction / 8
            };
            let before = rows.len();
            rows = self.construct(solver, columns, rows, budget.with_work(work));
            is_constructed =
                if rows.len() < before { columns.is_everything() } else { is_constructed };
        }
        let affordable = if is_constructed { work::CONSTRUCTED_PASS } else { work::DEFAULT_PASS };
        if !is_searched && self.can_afford(&rows, affordable) {
            rows = self.shrink(solver, rows, (budget, allowance.patience), self.stage.request.seed);
        }
        match gains {
            Some(_) if rows.len() == size => Ordered { rows, gains },
            _ => self.order(solver, rows, affordable, budget.with_work(u64::MAX)),
        }
    }

    /// `rows`, or a smaller suite that is grown from a construction.
    fn construct(
        &self,
        solver: &mut Solver,
        columns: ConstructedColumns,
        rows: Vec<Row>,
        budget: Budget,
    ) -> Vec<Row> {
        let Stage { model, kept, request, .. } = self.stage;
        if rows.len() <= self.floor() || budget.is_cut_short() {
            return rows;
        }
        let built = columns.suite(model, kept, solver, rows.len() - 1, budget, request.seed);
        self.smaller(rows, built)
    }
}
