//! The best effort: searches on several threads, and beside them one that raises the lower bound.

use std::thread;

use super::bound::Prover;
use super::greedy::Pace;
use super::request::Effort;
use super::stage::Stage;
use super::stage_run::{Ordered, StageRun};
use super::{start, work};
use crate::budget::{Budget, part_way};
use crate::cores;
use crate::error::Error;
use crate::lists::{Lists, PushAll};
use crate::model::Row;
use crate::random::Random;
use crate::solve::Solver;

/// Without a time, this many searches are made if they fit in memory, whatever the number of cores.
const COUNTED_SEARCHES: usize = 4;

const MANY_ROWS: usize = 5_000;

/// Makes a suite smaller, from a seed.
type Reducer<'a> = dyn Fn(&mut Solver, Vec<Row>, Budget, u64) -> Vec<Row> + Sync + 'a;

pub(super) struct LongSearch<'a, 'p> {
    pub(super) run: &'a StageRun<'a>,
    pub(super) prover: Option<&'a mut Prover<'p>>,
    /// Whether the first suite is from a construction that no greedy pass matches.
    pub(super) starts_constructed: bool,
}

impl LongSearch<'_, '_> {
    /// A first round shrinks `suite`. A second tries the constructions, since a larger start may
    /// have more slack, and then goes on from the winner.
    pub(super) fn improve(
        mut self,
        solver: &mut Solver,
        suite: Ordered,
        whole: Budget,
        ordering: Budget,
    ) -> Result<Ordered, Error> {
        let (run, size) = (self.run, suite.rows.len());
        // Ordering the rows takes about three passes. It is left out if that is much of the time.
        let affordable = whole.nanoseconds_left().map_or(u64::MAX / 4, |time| time / 30);
        let pass = Some(run.pass(&suite.rows)).filter(|&pass| pass <= affordable);
        let mut budget = whole.reserving(3 * pass.unwrap_or(0));
        let mut random = Random::new(run.stage.request.seed);

        // From so many rows, a search takes off fewer than a patient greedy pass does.
        let mut rows = suite.rows;
        if rows.len() >= MANY_ROWS
            && run.essential.is_none()
            && !self.starts_constructed
            && rows.len() > run.floor()
        {
            let (Stage { model, kept, request, .. }, share) =
                (run.stage, budget.until(part_way(budget.deadline(), 50)));
            let grown = start::grown(
                model,
                kept,
                run.layout,
                solver,
                (Pace::PATIENT, request.seed),
                &|_| !share.is_cut_short(),
            );
            rows = run.smaller(rows, grown);
        }

        let share = match run.constructible(&rows).first() {
            Some(columns) if columns.is_algebraic() => 5,
            // A second round would have to make its list anew.
            None if run.is_watched(&rows) => 100,
            _ => 30,
        };
        let first = budget.take(share);
        rows = self.round(solver, rows, (first, &mut random), &|solver, rows, budget, seed| {
            run.shrink(solver, rows, (budget, u64::MAX), seed)
        })?;
        rows =
            self.round(solver, rows, (budget, &mut random), &|solver, rows, mut budget, seed| {
                let rows = try_constructions(run, solver, rows, &mut budget, seed);
                run.shrink(solver, rows, (budget, u64::MAX), !seed)
            })?;
        Ok(match suite.gains {
            Some(gains) if rows.len() == size => Ordered { rows, gains: Some(gains) },
            _ => run.order(solver, rows, affordable, ordering.until(whole.deadline())),
        })
    }

    /// The smallest suite that the prover or a `search` on some thread finds, or else `rows`.
    fn round(
        &mut self,
        solver: &Solver,
        rows: Vec<Row>,
        (budget, random): (Budget, &mut Random),
        search: &Reducer<'_>,
    ) -> Result<Vec<Row>, Error> {
        let run = self.run;
        if rows.len() <= run.floor() || budget.is_spent() {
            return Ok(rows);
        }
        let searches = match (run.stage.request.effort, budget.deadline().is_some()) {
            (Effort::Best, true) => cores::threads(),
            (Effort::Best, false) => COUNTED_SEARCHES,
            _ => 1,
        };
        let searches = searches.min(work::searches_that_fit(run.layout, rows.len())).max(1);
        let (start, seed) = (&rows, random.bits());
        let seeds = (0..searches).map(|_| random.bits()).into_vec();
        let threads = searches.min(cores::threads());
        let (proved, mut found) = thread::scope(|scope| {
            let spawn = |seeds: &'_ [u64]| {
                let (solver, seeds) = (solver.clone(), seeds.to_vec());
                let one =
                    move |&seed: &u64| search(&mut solver.clone(), start.clone(), budget, seed);
                scope.spawn(move || seeds.iter().map(one).min_by_key(Vec::len))
            };
            // The prover has a thread of its own, unless there is to be only one.
            let mut budget = budget;
            let proved = (cores::threads() == 1).then(|| {
                let share = if budget.deadline().is_some() { budget.take(30) } else { budget };
                self.prove(solver, start, share, seed)
            });
            let threads = seeds.chunks(searches.div_ceil(threads)).map(spawn).into_vec();
            let proved = proved.unwrap_or_else(|| self.prove(solver, start, budget, seed));
            let join = |thread: thread::ScopedJoinHandle<_>| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            (proved, threads.into_iter().filter_map(join).into_vec())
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
    budget: &mut Budget,
    seed: u64,
) -> Vec<Row> {
    let Stage { model, kept, .. } = run.stage;
    for columns in run.constructible(&rows) {
        if rows.len() <= run.floor() || budget.is_cut_short() {
            break;
        }
        let (building, polishing) = if columns.is_algebraic() { (60, 60) } else { (10, 15) };
        let max_rows = rows.len() + rows.len() / 10;
        if let Some(built) =
            columns.suite(model, kept, solver, max_rows, budget.take(building), seed)
        {
            let polished = run.shrink(solver, built, (budget.take(polishing), u64::MAX), seed);
            rows = run.smaller(rows, Some(polished));
        }
    }
    rows
}
