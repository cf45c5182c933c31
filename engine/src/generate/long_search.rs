//! The best effort: searches on several threads, and beside them one that raises the lower bound.

use std::num::NonZero;
use std::thread;
use std::time::{Duration, Instant};

use super::bound::Prover;
use super::request::Effort;
use super::stage::Stage;
use super::stage_run::{Ordered, StageRun};
use super::work;
use crate::budget::Budget;
use crate::error::Error;
use crate::lists::{Lists, PushAll};
use crate::model::Row;
use crate::random::Random;
use crate::solve::Solver;

/// Without a time, this many searches are made, whatever the number of cores.
const COUNTED_SEARCHES: usize = 4;

/// Makes a suite smaller, from a seed.
type Search<'a> = dyn Fn(&mut Solver, Vec<Row>, Budget, u64) -> Vec<Row> + Sync + 'a;

pub(super) struct LongSearch<'a, 'p> {
    pub(super) run: &'a StageRun<'a>,
    pub(super) prover: Option<&'a mut Prover<'p>>,
    /// How long the first suite took, if the search goes by the clock.
    pub(super) first_pass: Option<Duration>,
}

impl LongSearch<'_, '_> {
    /// A first round shrinks `suite`. A second tries the constructions, since a larger start may
    /// have more slack, and then goes on from the winner.
    pub(super) fn improve(
        mut self,
        solver: &mut Solver,
        suite: Ordered,
        whole: Budget,
    ) -> Result<Ordered, Error> {
        let (run, first_pass, size) = (self.run, self.first_pass, suite.rows.len());
        // Ordering the rows takes about three passes. It is left out if that is much of the time.
        let affordable = whole.nanoseconds_left().map_or(u64::MAX / 4, |time| time / 30);
        let pass = Some(run.pass(&suite.rows)).filter(|&pass| pass <= affordable);
        let mut budget = whole.reserving(3 * pass.unwrap_or(0));
        let mut random = Random::new(run.stage.request.seed);

        let share = match run.cores(&suite.rows).first() {
            Some(core) if core.is_algebraic() => 5,
            // A second round would have to make its list anew.
            None if run.is_watched(&suite.rows) => 100,
            _ => 30,
        };
        let (mut rows, first) = (suite.rows, budget.take(share));
        rows = self.round(solver, rows, (first, &mut random), &|solver, rows, budget, seed| {
            run.shrink(solver, rows, (budget, u64::MAX), seed)
        })?;
        rows =
            self.round(solver, rows, (budget, &mut random), &|solver, rows, mut budget, seed| {
                let rows = try_constructions(run, solver, rows, (&mut budget, first_pass), seed);
                run.shrink(solver, rows, (budget, u64::MAX), !seed)
            })?;
        Ok(match suite.gains {
            Some(gains) if rows.len() == size => Ordered { rows, gains: Some(gains) },
            _ => run.order(solver, rows, affordable, whole.only_deadline()),
        })
    }

    /// The smallest suite that the prover or a `search` on some thread finds, or else `rows`.
    fn round(
        &mut self,
        solver: &Solver,
        rows: Vec<Row>,
        (budget, random): (Budget, &mut Random),
        search: &Search<'_>,
    ) -> Result<Vec<Row>, Error> {
        let run = self.run;
        if rows.len() <= run.floor() || budget.is_spent() {
            return Ok(rows);
        }
        let searches = match (run.stage.request.effort, budget.deadline().is_some()) {
            (Effort::Best, true) => thread::available_parallelism().map_or(1, NonZero::get),
            (Effort::Best, false) => COUNTED_SEARCHES,
            _ => 1,
        };
        let searches = searches.min(work::searches_that_fit(run.layout, rows.len())).max(1);
        let (start, seed) = (&rows, random.bits());
        let (proved, mut found) = thread::scope(|scope| {
            let spawn = |_| {
                let (mut solver, seed) = (solver.clone(), random.bits());
                scope.spawn(move || search(&mut solver, start.clone(), budget, seed))
            };
            let threads = (0..searches).map(spawn).into_vec();
            let proved = self.prove(solver, start, budget, seed);
            let join = |thread: thread::ScopedJoinHandle<_>| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            (proved, threads.into_iter().map(join).into_vec())
        });
        if let Some(prover) = &self.prover {
            run.raise_floor(prover.bound.rows);
        }
        found.push_all(proved?);
        Ok(run.smaller(rows, found.into_iter().min_by_key(Vec::len)))
    }

    fn prove(
        &mut self,
        solver: &Solver,
        rows: &[Row],
        budget: Budget,
        seed: u64,
    ) -> Result<Option<Vec<Row>>, Error> {
        let (run, Some(prover)) = (self.run, &mut self.prover) else { return Ok(None) };
        // Counted searches must not hear of a bound while they run, or timing would choose the rows.
        let raised = |rows| run.raise_floor(if budget.deadline().is_some() { rows } else { 0 });
        let minimal = prover.raise(&mut solver.clone(), rows, (budget, seed), &raised)?;
        let minimal = minimal.filter(|_| run.stage.kept.is_empty());
        if let Some(rows) = &minimal {
            run.found(rows.len());
        }
        Ok(minimal)
    }
}

/// `rows`, or a smaller suite from a construction and a search of its own.
fn try_constructions(
    run: &StageRun,
    solver: &mut Solver,
    mut rows: Vec<Row>,
    (budget, first_pass): (&mut Budget, Option<Duration>),
    seed: u64,
) -> Vec<Row> {
    let Stage { model, kept, deadline, .. } = run.stage;
    for core in run.cores(&rows) {
        // The other columns take another greedy pass, which nothing interrupts.
        let grown_by = first_pass.filter(|_| !core.is_everything()).map(|t| Instant::now() + 3 * t);
        if rows.len() <= run.floor() || budget.is_cut_short() || grown_by > deadline {
            break;
        }
        let (building, polishing) = if core.is_algebraic() { (60, 60) } else { (10, 15) };
        let max_rows = rows.len() + rows.len() / 10;
        if let Some(built) = core.suite(model, kept, solver, max_rows, budget.take(building), seed)
        {
            let polished = run.shrink(solver, built, (budget.take(polishing), u64::MAX), seed);
            rows = run.smaller(rows, Some(polished));
        }
    }
    rows
}
