//! How far random valid rows get: the baseline for a covering suite.
//!
//! A row is drawn uniformly and drawn again while it is not valid, as a filtered strategy would
//! be. Where constraints make that hopeless, the solver sets the factors in a random order, each
//! to a random level that still fits, which is not uniform but favours no level.

use std::cmp::Reverse;

use covary_engine::{Error, Goal, LevelId, Model, Random, Row, Solver};
use itertools::Itertools;

use super::printed::with_curve;

/// Odd, so that there is a median. Large models get few.
const TRIALS: u64 = 11;
const FEW_TRIALS: u64 = 3;
const MANY_TUPLES: u128 = 1_000_000;
/// Uniform draws for one row, before all later rows are left to the solver.
const MAX_DRAWS: usize = 2_000;
/// A trial ends at this many times the covering suite's rows, or at this many cells.
const MAX_RATIO: usize = 256;
const MAX_CELLS: usize = 20_000_000;

/// The curves of several trials, from the best to the worst.
pub(super) fn trials(
    model: &Model,
    goal: &Goal,
    covering_rows: usize,
) -> Result<Vec<Vec<u64>>, Error> {
    let seeds = 0..if goal.tuples(model) > MANY_TUPLES { FEW_TRIALS } else { TRIALS };
    let mut curves: Vec<_> =
        seeds.map(|seed| trial(model, goal, covering_rows, seed)).try_collect()?;
    curves.sort_by_key(|curve| (Reverse(curve.last().copied()), curve.len()));
    Ok(curves)
}

/// The tuples covered after each random row, until all are or the trial's limit is reached.
fn trial(model: &Model, goal: &Goal, covering_rows: usize, seed: u64) -> Result<Vec<u64>, Error> {
    let (solver, random) = (Solver::new(model)?, Random::new(seed));
    let mut sampler = Sampler { model, solver, random, draws_uniformly: true };
    let most = (MAX_RATIO * covering_rows).min(MAX_CELLS / model.factors.len().max(1));
    let mut rows = Vec::new();
    loop {
        let count = (4 * rows.len()).max(16 * covering_rows).min(most).max(covering_rows);
        rows.resize_with(count, || sampler.row());
        let mut measured = with_curve(model, goal, &rows)?;
        if measured.covered == measured.feasible || count >= most {
            let short = measured.curve.partition_point(|&covered| covered < measured.feasible);
            measured.curve.truncate(short + 1);
            return Ok(measured.curve);
        }
    }
}

struct Sampler<'a> {
    model: &'a Model,
    solver: Solver,
    random: Random,
    draws_uniformly: bool,
}

impl Sampler<'_> {
    fn row(&mut self) -> Row {
        for _ in 0..if self.draws_uniformly { MAX_DRAWS } else { 0 } {
            let row = self.draw();
            if self.model.allows(&row) {
                return row;
            }
        }
        self.draws_uniformly = false;
        self.solve()
    }

    fn draw(&mut self) -> Row {
        let mut row = Row::with_capacity(self.model.factors.len());
        for factor in &self.model.factors {
            let exists = factor.guard.as_ref().is_none_or(|guard| guard.holds(&row));
            let level =
                if exists { self.random.below(factor.levels.len()) } else { factor.levels.len() };
            row.push(level as LevelId);
        }
        row
    }

    fn solve(&mut self) -> Row {
        let mut partial = self.solver.start(&[]).expect("a solver's model has a valid row");
        let mut row = vec![0; self.model.factors.len()];
        let mut factors = (0..row.len()).collect_vec();
        self.random.shuffle(&mut factors);
        for factor in factors {
            let mut untried = (0..self.model.factors[factor].width() as LevelId).collect_vec();
            row[factor] = loop {
                let level = untried.swap_remove(self.random.below(untried.len()));
                if self.solver.fix(&mut partial, &[(factor, level)]) {
                    break level;
                }
            };
        }
        row
    }
}
