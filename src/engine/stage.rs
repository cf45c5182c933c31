//! A *stage* covers some families from some kept rows. This is the one place that chooses the
//! algorithms for it.
//!
//! A plain model takes one stage. Negative levels take two, and groups take more.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use itertools::Itertools;

use super::layout::{ColumnLayout, binomial};
use super::request::{Effort, Progress, Request};
use super::row_search::RowSearch;
use super::start::{self, ConstructedColumns};
use super::{lower_bound, row_order, tuple_counts};
use crate::budget::{Budget, part_way};
use crate::model::{Family, Model, PartialRow, Row};
use crate::random::Random;
use crate::solve::Solver;

/// The most tuples that searches count at once, over all threads. Each takes 8 bytes.
const MAX_SEARCHED_TUPLES: usize = 128_000_000;
/// The most rows times levels that a search takes on. Each takes two bits.
const MAX_GRID: usize = 1 << 28;
/// The most work that the fast effort spends on one pass over a suite's tuples, to order its rows.
const FAST_PASS: u64 = 100_000;
/// The same for the default effort, which past it does not search either.
const DEFAULT_PASS: u64 = 2_000_000_000;
/// Without a time, the best effort makes this many searches, whatever the number of cores.
const COUNTED_SEARCHES: usize = 4;
/// The work of each, as a multiple of the default effort's.
const COUNTED_MULTIPLE: u64 = 100;

/// Cover every tuple of `families` that the solver allows, beginning with the `kept` rows.
#[derive(Clone, Copy)]
pub(super) struct Stage<'a> {
    pub(super) model: &'a Model,
    pub(super) families: &'a [Family],
    /// Each is feasible, and as long as the model has factors.
    pub(super) kept: &'a [PartialRow],
    pub(super) max_rows: Option<usize>,
    pub(super) request: &'a Request,
    pub(super) deadline: Option<Instant>,
}

pub(super) struct StageRows {
    pub(super) rows: Vec<Row>,
    /// For each row after the kept ones, the tuples that it adds. Empty if they were not counted.
    pub(super) gains: Vec<u64>,
    pub(super) lower_bound: usize,
}

/// What the threads of a stage share.
struct StageRun<'a> {
    stage: Stage<'a>,
    layout: &'a ColumnLayout,
    lower_bound: usize,
    /// The size of the smallest complete suite so far.
    smallest: AtomicUsize,
    /// Set when a thread has reached the lower bound.
    is_settled: &'a AtomicBool,
}

impl Stage<'_> {
    /// The same, with `percent` of the time that is left.
    pub(super) fn with_time_share(self, percent: u32) -> Self {
        Self { deadline: part_way(self.deadline, percent), ..self }
    }

    pub(super) fn run(self, solver: &mut Solver) -> StageRows {
        let Request { seed, effort, ref watch, .. } = *self.request;
        let layout = &ColumnLayout::new(self.model, self.families, solver);
        let is_settled = &AtomicBool::new(false);
        let work = match (effort, self.deadline) {
            (Effort::Fast, _) => 0,
            (_, Some(_)) => u64::MAX,
            (Effort::Default, None) => default_work(layout),
            (Effort::Best, None) => best_work(layout),
        };
        let should_stop = || watch.is_stopped() || is_settled.load(Ordering::Relaxed);
        let mut budget =
            Budget::new(work).until(self.deadline.filter(|_| work > 0)).stopped_by(&should_stop);

        let perfect = ConstructedColumns::perfect(layout).and_then(|(core, size)| {
            core.suite(self.model, self.kept, solver, size, budget.with_work(0), seed)
        });
        let mut rows =
            perfect.unwrap_or_else(|| start::greedy(self.model, self.kept, layout, solver, seed));
        let lower_bound = lower_bound::for_families(layout, &rows, self.kept);
        let run =
            StageRun { stage: self, layout, lower_bound, smallest: usize::MAX.into(), is_settled };
        run.found(rows.len());
        let max_rows = self.max_rows.unwrap_or(usize::MAX);
        let mut cut_budget = budget;
        if rows.len() > max_rows {
            // Most of the effort goes to the cut if no complete suite can fit.
            budget = cut_budget.take(if lower_bound > max_rows { 20 } else { 60 });
        }
        if rows.len() > lower_bound {
            rows = match effort {
                Effort::Best => run.improve_on_all_cores(solver, rows, budget),
                _ if budget.has_deadline() => run.improve_at_length(solver, rows, budget, seed),
                _ => run.improve(solver, rows, budget),
            };
        }
        if !run.can_search(&rows) {
            return StageRows { rows, gains: Vec::new(), lower_bound };
        }
        if rows.len() > max_rows {
            rows = RowSearch::new(layout, solver, rows, self.kept, seed).cut(max_rows, cut_budget);
        }
        run.finish(solver, rows)
    }
}

/// The work of the default effort.
///
/// Tests build this crate unoptimised and plan at every run, so a model of up to 20 factors with
/// 5 levels gets only milliseconds. Larger models gain far more rows from search, and their tests
/// take longer anyway: the work grows with the cube of the size, up to a cap.
fn default_work(layout: &ColumnLayout) -> u64 {
    const SMALL_FACTORS: u64 = 20;
    let strength = layout.families.iter().map(|family| family.strength).max().unwrap_or(0);
    let (least, most): (u64, u64) = match strength {
        ..=2 => (300_000, 20_000_000),
        _ => (3_000_000, 250_000_000),
    };
    let small_strength = strength.clamp(2, 3);
    let small_tuples =
        binomial(SMALL_FACTORS as usize, small_strength) * 5_u64.pow(small_strength as u32);
    let factors = layout.columns.len() as u64 - 1;
    let percent = (100 * factors / SMALL_FACTORS).max(100 * layout.tuples as u64 / small_tuples);
    let work = (least / 1_000 * percent.clamp(100, 10_000).pow(3) / 1_000).min(most);
    // A suite with few tuples has been turned over many times by then.
    work.min(2_000 * layout.tuples as u64)
}

fn best_work(layout: &ColumnLayout) -> u64 {
    (default_work(layout) * COUNTED_MULTIPLE).min(5_000_000_000)
}

impl StageRun<'_> {
    /// Searches briefly from the smallest start.
    fn improve(&self, solver: &mut Solver, mut rows: Vec<Row>, mut budget: Budget) -> Vec<Row> {
        let Stage { model, kept, request: &Request { seed, effort, .. }, .. } = self.stage;
        // A second greedy pass would double the time of the fast effort.
        for core in ConstructedColumns::candidates(self.layout)
            .filter(|core| effort != Effort::Fast || core.is_everything())
        {
            let budget =
                budget.take(if core.is_everything() && core.is_uniform() { 40 } else { 5 });
            let built = core.suite(model, kept, solver, rows.len() - 1, budget, seed);
            rows = self.smaller(rows, built);
        }
        self.shrink(solver, rows, budget, seed)
    }

    /// Searches from every start, since a larger one may have more slack, then from the winner.
    fn improve_at_length(
        &self,
        solver: &mut Solver,
        rows: Vec<Row>,
        mut budget: Budget,
        seed: u64,
    ) -> Vec<Row> {
        let Stage { model, kept, .. } = self.stage;
        let mut cores = ConstructedColumns::candidates(self.layout).peekable();
        let is_algebraic =
            cores.peek().is_some_and(|core| core.is_everything() && core.is_uniform());
        let mut rows =
            self.shrink(solver, rows, budget.take(if is_algebraic { 10 } else { 50 }), seed);
        for core in cores {
            if rows.len() <= self.lower_bound || budget.is_cut_short() {
                break;
            }
            let (max_rows, share) =
                (rows.len() + rows.len() / 10, if is_algebraic { 55 } else { 10 });
            if let Some(built) = core.suite(model, kept, solver, max_rows, budget.take(share), seed)
            {
                let polished = self.shrink(
                    solver,
                    built,
                    budget.take(if is_algebraic { 50 } else { 15 }),
                    seed,
                );
                rows = self.smaller(rows, Some(polished));
            }
        }
        self.shrink(solver, rows, budget, !seed)
    }

    fn improve_on_all_cores(
        &self,
        solver: &mut Solver,
        rows: Vec<Row>,
        budget: Budget,
    ) -> Vec<Row> {
        let searches = match budget.has_deadline() {
            true => thread::available_parallelism().map_or(1, NonZero::get),
            false => COUNTED_SEARCHES,
        };
        let mut random = Random::new(self.stage.request.seed);
        thread::scope(|scope| {
            let spawn = |_| {
                let (mut solver, rows, seed) = (solver.clone(), rows.clone(), random.bits());
                scope.spawn(move || self.improve_at_length(&mut solver, rows, budget, seed))
            };
            let threads = (0..searches.min(MAX_SEARCHED_TUPLES / self.layout.tuples.max(1)).max(1))
                .map(spawn)
                .collect_vec();
            let results = threads.into_iter().map(|thread| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            results.min_by_key(Vec::len).unwrap_or(rows)
        })
    }

    fn shrink(&self, solver: &mut Solver, rows: Vec<Row>, budget: Budget, seed: u64) -> Vec<Row> {
        // Ordering the rows afterwards takes two passes.
        let budget = budget.reserving(3 * self.pass(&rows));
        if rows.len() <= self.lower_bound || budget.is_spent() || !self.can_search(&rows) {
            return rows;
        }
        let search = RowSearch::new(self.layout, solver, rows, self.stage.kept, seed);
        search.shrink(self.lower_bound, budget, |rows| self.found(rows))
    }

    /// Evens out the free cells and orders the rows.
    fn finish(&self, solver: &mut Solver, rows: Vec<Row>) -> StageRows {
        let Stage { model, kept, request, .. } = self.stage;
        let work = default_work(self.layout) / 4;
        let (mut rows, contributions) =
            RowSearch::new(self.layout, solver, rows, kept, request.seed).even_out(model, work);
        let (order, gains): (Vec<_>, _) =
            row_order::by_gain(contributions, kept.len()).into_iter().unzip();
        let rows = (0..kept.len()).chain(order).map(|row| std::mem::take(&mut rows[row])).collect();
        StageRows { rows, gains, lower_bound: self.lower_bound }
    }

    /// The work of visiting every tuple of every row.
    fn pass(&self, rows: &[Row]) -> u64 {
        tuple_counts::pass_work(self.layout, rows.len())
    }

    fn can_search(&self, rows: &[Row]) -> bool {
        let request = self.stage.request;
        let affordable = match request.effort {
            Effort::Fast if request.max_rows.is_none() => FAST_PASS,
            Effort::Fast | Effort::Default => DEFAULT_PASS,
            Effort::Best => u64::MAX / 4,
        };
        (1..=MAX_SEARCHED_TUPLES).contains(&self.layout.tuples)
            && rows.len().saturating_mul(self.layout.column_of.len()) <= MAX_GRID
            && rows.len() <= tuple_counts::MAX_ROWS
            && self.pass(rows) <= affordable
    }

    fn smaller(&self, rows: Vec<Row>, other: Option<Vec<Row>>) -> Vec<Row> {
        let rows = other.filter(|other| other.len() < rows.len()).unwrap_or(rows);
        self.found(rows.len());
        rows
    }

    /// Notes a complete suite.
    fn found(&self, rows: usize) {
        if rows < self.smallest.fetch_min(rows, Ordering::Relaxed) {
            self.stage.request.watch.report(Progress { rows, lower_bound: self.lower_bound });
        }
        // Counted searches must not end each other, or the rows would depend on which is quicker.
        if rows <= self.lower_bound && self.stage.deadline.is_some() {
            self.is_settled.store(true, Ordering::Relaxed);
        }
    }
}
