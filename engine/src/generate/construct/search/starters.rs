//! Local search for *starters*: rows whose images under a group make a covering array.
//!
//! If the group adds 1 to every level modulo 3, the starter `0 0 1` stands for `1 1 2` and `2 2 0`
//! too. A tuple's images are its *orbit*, so the starters need only one tuple of each orbit.
//!
//! Each step takes an orbit that is missed, and makes the best change of one cell that meets it.
//! Orbits that stay missed gain weight, which leads out of local minima. Trying a change costs one
//! look-up for each set of columns that holds the cell.
//!
//! Invariant: `counts` is how many tuples of the starters lie in each orbit.

use super::orbits::{NO_ORBIT, Orbits};
use super::symmetry::Permutation;
use crate::budget::Budget;
use crate::generate::construct::array::{binomial, power};
use crate::lists::{Lists, PushAll};
use crate::random::Random;

/// The count of an orbit that needs no starter. No run of changes takes it to zero.
const ALWAYS_MET: u32 = u32::MAX / 2;

pub(super) struct Starter {
    pub(super) levels: Vec<usize>,
    /// For each point, the cells that the starter's own symmetry sets with it. Empty if the
    /// symmetry rules the point out.
    ties: Vec<Vec<(usize, usize)>>,
    /// The context of each set of columns.
    contexts: Vec<usize>,
    /// The step from which each cell may change again.
    free_from: Vec<usize>,
}

impl Starter {
    /// A random row that each of `symmetries` maps to itself, if there is one.
    pub(super) fn random(
        orbits: &Orbits,
        symmetries: &[Permutation],
        budget: &mut Budget,
        random: &mut Random,
    ) -> Option<Self> {
        let (width, factors) = (orbits.shape.levels, orbits.shape.factors);
        let ties: Vec<_> = (0..factors * width).map(|p| ties(p, symmetries, width)).into_vec();
        let mut levels = vec![0; factors];
        for choices in ties.chunks(width) {
            let choices: Vec<_> = choices.iter().filter(|cells| !cells.is_empty()).into_vec();
            for &(column, level) in *choices.get(random.below(choices.len()))? {
                levels[column] = level;
            }
        }
        let context = |rank| {
            let columns = orbits.subsets.get(rank).iter();
            orbits.context(columns.map(|&column| column * width + levels[column]))
        };
        let contexts = (0..orbits.subsets.len()).map(context).into_vec();
        budget.spend(ties.iter().map(|cells| 30 + 4 * cells.len()).sum());
        Some(Self { levels, ties, contexts, free_from: vec![0; factors] })
    }
}

/// The orbit of `point` as cells, or nothing if two of them share a column.
fn ties(point: usize, symmetries: &[Permutation], width: usize) -> Vec<(usize, usize)> {
    let mut cells = vec![(point / width, point % width)];
    let mut next = 0;
    while let Some(&(column, level)) = cells.get(next) {
        for symmetry in symmetries {
            let image = symmetry[column * width + level];
            match cells.iter().find(|cell| cell.0 == image / width) {
                None => cells.push((image / width, image % width)),
                Some(cell) if cell.1 == image % width => {}
                Some(_) => return Vec::new(),
            }
        }
        next += 1;
    }
    cells
}

pub(super) struct StarterSearch<'a> {
    orbits: &'a Orbits,
    pub(super) starters: Vec<Starter>,
    counts: Vec<u32>,
    weights: Vec<i64>,
    /// Holds every orbit whose count is zero, once.
    missed: Vec<usize>,
    is_listed: Vec<bool>,
    /// The column and level of each point.
    cells: Vec<(usize, usize)>,
    /// What one level adds to a context, at each position in it.
    strides: Vec<usize>,
    step: usize,
    work: usize,
}

impl<'a> StarterSearch<'a> {
    /// `is_given` tells the tuples that other rows cover. It must be alike across each orbit.
    pub(super) fn new(
        orbits: &'a Orbits,
        starters: Vec<Starter>,
        is_given: impl Fn(&[u16]) -> bool,
    ) -> Self {
        let shape = orbits.shape;
        let mut counts = vec![0; orbits.len()];
        for starter in &starters {
            for (column, &level) in starter.levels.iter().enumerate() {
                // The subsets of earlier columns come first, so each tuple counts at its last.
                for context in &starter.contexts[..binomial(column, shape.strength - 1)] {
                    counts[usize::from(orbits.of_column(column)[context + level])] += 1;
                }
            }
        }
        for (orbit, count) in counts.iter_mut().enumerate() {
            if orbit == usize::from(NO_ORBIT) || orbits.members(orbit).take(1).any(&is_given) {
                *count = ALWAYS_MET;
            }
        }
        Self {
            orbits,
            work: starters.len() * shape.factors * orbits.subsets.len() + 4 * orbits.len(),
            starters,
            weights: vec![1; orbits.len()],
            missed: (0..orbits.len()).filter(|&orbit| counts[orbit] == 0).into_vec(),
            is_listed: counts.iter().map(|&count| count == 0).into_vec(),
            counts,
            cells: itertools::iproduct!(0..shape.factors, 0..shape.levels).into_vec(),
            strides: (1..shape.strength).map(|position| power(shape.levels, position)).into_vec(),
            step: 0,
        }
    }

    /// Searches until no orbit is missed or `until` is spent. Returns the fewest that were missed,
    /// and in how many steps.
    pub(super) fn run(
        &mut self,
        budget: &mut Budget,
        random: &mut Random,
        until: u64,
    ) -> (usize, usize) {
        let (mut fewest, mut visits) = (self.missed.len(), 1);
        let mut moves = Vec::new();
        while fewest > 0 && budget.allows(until) {
            self.step += 1;
            let orbit = self.missed[random.below(self.missed.len())];
            self.list_moves(orbit, &mut moves, random);
            let scored = |&(starter, point): &(usize, usize)| {
                (self.loss(starter, point), random.bits(), starter, point)
            };
            let best = moves.iter().map(scored).min();
            if let Some((_, _, starter, point)) = best {
                self.commit(starter, point, self.step + 2 + random.below(3));
            }
            if best.is_none_or(|(loss, ..)| loss >= 0) {
                for &orbit in &self.missed {
                    self.weights[orbit] += 1;
                }
            }
            if self.missed.len() < fewest {
                (fewest, visits) = (self.missed.len(), 0);
            }
            visits += usize::from(self.missed.len() == fewest);
            budget.spend(std::mem::take(&mut self.work) + 2 * self.missed.len() + 50);
        }
        (fewest, visits)
    }

    /// The changes of one cell that meet `orbit`, each as a starter and a point. Failing
    /// those, one that comes closer.
    fn list_moves(&mut self, orbit: usize, moves: &mut Vec<(usize, usize)>, random: &mut Random) {
        moves.clear();
        let members = self.orbits.members(orbit).len();
        for (index, starter) in self.starters.iter().enumerate() {
            for member in self.orbits.members(orbit) {
                let (mut lacking, mut point) = (0, 0);
                for &candidate in member {
                    let (column, level) = self.cells[candidate as usize];
                    if starter.levels[column] != level {
                        (lacking, point) = (lacking + 1, candidate as usize);
                    }
                }
                if lacking == 1 && starter.free_from[self.cells[point].0] <= self.step {
                    // Tied points are one move, named by the least.
                    let least = starter.ties[point].iter().min();
                    moves.push_all(
                        least.map(|cell| (index, cell.0 * self.orbits.shape.levels + cell.1)),
                    );
                }
            }
        }
        moves.sort_unstable();
        moves.dedup();
        self.work += 2 * self.starters.len() * members * self.orbits.shape.strength;
        if moves.is_empty() {
            let starter = random.below(self.starters.len());
            let member = self.orbits.members(orbit).nth(random.below(members));
            let points = member.unwrap_or_default().iter().map(|&point| point as usize);
            let levels = &self.starters[starter].levels;
            let lacking =
                points.filter(|&point| levels[self.cells[point].0] != self.cells[point].1);
            moves.push_all(lacking.map(|point| (starter, point)));
        }
    }

    /// The weight that would be missed after a move, less the weight missed now.
    fn loss(&mut self, starter: usize, point: usize) -> i64 {
        let mut loss = 0;
        let mut undo = Vec::new();
        let tied = self.starters[starter].ties[point].len();
        for index in 0..tied {
            let (column, level) = self.starters[starter].ties[point][index];
            let old = self.starters[starter].levels[column];
            loss += self.recount_weighing(starter, column, old, level);
            if index + 1 < tied {
                self.set(starter, column, level);
                undo.push((column, old, level));
            } else {
                self.recount(starter, column, level, old);
            }
        }
        for &(column, old, level) in undo.iter().rev() {
            self.recount(starter, column, level, old);
            self.set(starter, column, old);
        }
        loss
    }

    fn commit(&mut self, starter: usize, point: usize, free_from: usize) {
        for index in 0..self.starters[starter].ties[point].len() {
            let (column, level) = self.starters[starter].ties[point][index];
            let old = self.starters[starter].levels[column];
            self.recount(starter, column, old, level);
            let table = self.orbits.of_column(column);
            for context in &self.starters[starter].contexts {
                let orbit = table[context + old] as usize;
                if self.counts[orbit] == 0 && !std::mem::replace(&mut self.is_listed[orbit], true) {
                    self.missed.push(orbit);
                }
            }
            self.set(starter, column, level);
            self.starters[starter].free_from[column] = free_from;
        }
        self.missed.retain(|&orbit| {
            self.is_listed[orbit] = self.counts[orbit] == 0;
            self.is_listed[orbit]
        });
    }

    /// Like [`Self::recount`], and returns the weight lost less the weight won.
    fn recount_weighing(&mut self, starter: usize, column: usize, old: usize, new: usize) -> i64 {
        let (table, counts) = (self.orbits.of_column(column), &mut self.counts[..]);
        let weights = &self.weights[..counts.len()];
        let mut loss = 0;
        for context in &self.starters[starter].contexts {
            let (lost, met) = (table[context + old] as usize, table[context + new] as usize);
            counts[lost] -= 1;
            loss += weights[lost] * (counts[lost] == 0) as i64;
            loss -= weights[met] * (counts[met] == 0) as i64;
            counts[met] += 1;
        }
        self.work += 3 * self.starters[starter].contexts.len() + 15;
        loss
    }

    /// Counts a cell's tuples with the level `new` in place of `old`.
    fn recount(&mut self, starter: usize, column: usize, old: usize, new: usize) {
        let (table, counts) = (self.orbits.of_column(column), &mut self.counts[..]);
        for context in &self.starters[starter].contexts {
            counts[table[context + old] as usize] -= 1;
            counts[table[context + new] as usize] += 1;
        }
    }

    fn set(&mut self, starter: usize, column: usize, level: usize) {
        let starter = &mut self.starters[starter];
        let old = std::mem::replace(&mut starter.levels[column], level);
        for &(rank, position) in &self.orbits.subsets.holding[column] {
            starter.contexts[rank] += level * self.strides[position];
            starter.contexts[rank] -= old * self.strides[position];
        }
    }
}
