//! Arrays that a group maps to themselves: the orbits of a few starters.
//!
//! A group of order `g` divides both the cells to choose and the tuples to cover by `g`, which
//! brings sizes within reach that a search over whole arrays never finds.

use std::collections::HashSet;

use super::blueprint::{Blueprint, BlueprintKind};
use super::method::{Method, SHORTEST_TURN, TurnResult};
use super::orbits::{OrbitId, Orbits};
use super::starters::{Starter, StarterSearch};
use super::symmetry::{Permutation, Symmetry};
use crate::budget::Budget;
use crate::generate::construct::array::{Array, Shape, binomial, cell, power};
use crate::generate::construct::planner::Planner;
use crate::lists::{Lists, PushAll};
use crate::random::Random;

/// Past this, filling a table would take more time than searching in it.
const MAX_ENTRIES: usize = 1 << 22;
const WORK_PER_ENTRY: u64 = 8;

pub(super) struct Symmetric {
    symmetry: Symmetry,
}

impl Symmetric {
    /// With `multiplied`, the groups whose starters have a symmetry of their own.
    pub(super) fn all(shape: Shape, multiplied: bool, budget: &mut Budget) -> Vec<Self> {
        // Listing the groups is no use if the budget would try only a few.
        let tries = if multiplied { 64 } else { 8 };
        let entries = Orbits::entries(shape);
        if entries > MAX_ENTRIES
            || tries * (WORK_PER_ENTRY * entries as u64 + SHORTEST_TURN) > budget.left()
        {
            return Vec::new();
        }
        let mut all = Symmetry::all(shape);
        if multiplied {
            all = all.iter().map(Symmetry::with_multipliers).concatenated();
        }
        budget.spend(100 * all.len());
        let all = all.into_iter().map(|symmetry| Self { symmetry });
        all.filter(|search| search.orbits() < usize::from(OrbitId::MAX / 2)).into_vec()
    }

    /// About how many orbits there are.
    fn orbits(&self) -> usize {
        let shape = self.symmetry.shape;
        binomial(shape.factors, shape.strength) * shape.least_rows() / self.symmetry.order()
    }

    /// About as many rows as a greedy choice would take. No search needs to start from more.
    fn ample_rows(&self) -> usize {
        let shape = self.symmetry.shape;
        let sets = binomial(shape.factors, shape.strength);
        shape.least_rows() * (2 + sets.ilog2() as usize / 2)
    }

    /// Random starters whose orbits take at most `rows` rows. What is too little for a full orbit
    /// goes to starters that repeat themselves along a cycle, and so have shorter ones.
    fn starters(
        &self,
        orbits: &Orbits,
        mut rows: usize,
        budget: &mut Budget,
        random: &mut Random,
    ) -> Vec<Starter> {
        let Symmetry { cycle, shape, .. } = self.symmetry;
        let mut starters = Vec::new();
        for period in (1..=cycle).rev().filter(|&period| cycle.is_multiple_of(period)) {
            let size = period * self.symmetry.level_order();
            let count = match period {
                _ if period == cycle => rows / size,
                1 => (rows / size).min(shape.levels * shape.factors.div_ceil(cycle)),
                _ => (rows / size).min(random.below(2)),
            };
            let repeat = (period < cycle).then(|| self.symmetry.turn(period));
            let symmetries: Vec<_> = self.symmetry.multiplication().into_iter().followed_by(repeat);
            let before = starters.len();
            starters.push_all(
                (0..count).map_while(|_| Starter::random(orbits, &symmetries, budget, random)),
            );
            rows -= (starters.len() - before) * size;
        }
        starters
    }

    fn constant_rows(&self) -> usize {
        if self.symmetry.has_constant_rows() { self.symmetry.moved() } else { 0 }
    }

    fn given_rows(&self, planner: &mut Planner) -> Option<usize> {
        let among_fixed = match self.symmetry.fixed {
            levels @ 0..=1 => levels,
            levels => planner.best(Shape { levels, ..self.symmetry.shape })?.rows,
        };
        Some(self.constant_rows() + among_fixed)
    }

    fn is_given(&self, tuple: &[u16]) -> bool {
        let level = |&point: &u16| usize::from(point) % self.symmetry.shape.levels;
        let first = level(&tuple[0]);
        tuple.iter().all(|point| level(point) >= self.symmetry.moved())
            || first < self.constant_rows() && tuple.iter().all(|point| level(point) == first)
    }
}

impl Method for Symmetric {
    fn setup(&self) -> u64 {
        WORK_PER_ENTRY * Orbits::entries(self.symmetry.shape) as u64
    }

    /// Grows with the number of orbits that random starters would miss.
    fn doubt(&self, max_rows: usize, planner: &mut Planner) -> Option<usize> {
        let Symmetry { shape, cycle, fixed, .. } = self.symmetry;
        let free = max_rows.min(self.ample_rows()).checked_sub(self.given_rows(planner)?)?;
        let rows = free - free % (cycle * self.symmetry.level_order());
        let tuples = shape.least_rows();
        if rows == 0 || rows + shape.levels + power(fixed, shape.strength) < tuples {
            return None;
        }
        // Each `tuples / 8` rows leave about 15 of 17 missed orbits missed.
        let misses = (0..8 * rows / tuples).fold(self.orbits() << 8, |misses, _| misses * 15 / 17);
        Some(4 + (misses >> 8) / 2)
    }

    /// Goes on to smaller arrays for as long as it succeeds.
    fn run(
        &mut self,
        max_rows: usize,
        planner: &mut Planner,
        budget: &mut Budget,
        random: &mut Random,
        work: u64,
    ) -> TurnResult {
        let mut outcome = TurnResult { array: None, doubt: None };
        let mut max_rows = max_rows.min(self.ample_rows());
        let generators = self.symmetry.generators();
        budget.spend(self.setup() as usize);
        let Some(orbits) = Orbits::new(self.symmetry.shape, &generators) else { return outcome };
        let Some(given_rows) = self.given_rows(planner) else { return outcome };
        while budget.left() > 0 && self.doubt(max_rows, planner).is_some() {
            let starters = self.starters(&orbits, max_rows - given_rows, budget, random);
            if starters.is_empty() {
                break;
            }
            let mut search = StarterSearch::new(&orbits, starters, |tuple| self.is_given(tuple));
            let (missed, visits) = search.run(budget, random, budget.spent() + work);
            if missed > 0 {
                // A search that keeps coming back to its best has probably seen all there is.
                outcome.doubt = Some(missed * missed * (1 + visits / 30).isqrt());
                break;
            }
            let Symmetry { shape, fixed, .. } = self.symmetry;
            let (kind, settings) = (BlueprintKind::Symmetric(fixed), self.symmetry.settings());
            let words = search.starters.into_iter().map(|starter| starter.levels).into_vec();
            let blueprint = Blueprint { shape, kind, settings, words };
            let part = kind.ingredient(shape).and_then(|part| planner.best(part));
            let array =
                blueprint.build(part.map_or_else(Vec::new, |part| part.build(shape.factors)));
            budget.spend(20 * array.len() * array[0].len());
            if array.len() > max_rows {
                // A multiplier that does not fit the column that stays gives longer orbits.
                break;
            }
            max_rows = array.len() - 1;
            outcome.array = Some((blueprint, array));
        }
        outcome
    }
}

/// The words are starters. After their images come the rows that are not searched for: those on the
/// `fixed` levels, and constant ones.
pub(super) fn build(blueprint: &Blueprint, fixed: usize, mut among_fixed: Array) -> Array {
    let Blueprint { shape, settings, words, .. } = blueprint;
    let search = Symmetric { symmetry: Symmetry::of_settings(*shape, fixed, settings) };
    let mut array = develop(words, &search.symmetry.generators(), shape.levels);
    among_fixed.push_all((fixed == 1).then(|| vec![cell(0); shape.factors]));
    for level in among_fixed.iter_mut().flatten() {
        *level = level.and_then(|level| cell(usize::from(level) + search.symmetry.moved()));
    }
    array.push_all(among_fixed);
    array.push_all((0..search.constant_rows()).map(|level| vec![cell(level); shape.factors]));
    array
}

/// The starters and all their images.
fn develop(starters: &[Vec<usize>], generators: &[Permutation], levels: usize) -> Array {
    let mut rows = HashSet::new();
    let mut pending = starters.to_vec();
    while let Some(row) = pending.pop() {
        if !rows.insert(row.clone()) {
            continue;
        }
        for generator in generators {
            let mut image = vec![0; row.len()];
            for (column, level) in row.iter().enumerate() {
                let point = generator[column * levels + level];
                image[point / levels] = point % levels;
            }
            pending.push(image);
        }
    }
    rows.into_iter()
        .into_sorted()
        .into_iter()
        .map(|row| row.into_iter().map(cell).into_vec())
        .into_vec()
}
