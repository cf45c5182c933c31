//! Tabu search for covering perfect hash families (after Walker and Colbourn, 2009).
//!
//! Each block gives each column a point of a projective space, and covers a set of columns unless
//! one point lies in the span of the others. Each step takes a set that no block covers, and makes
//! the best change of one point that covers it.
//!
//! A step costs one bit for each block and subset of `t - 1` columns. Nothing is kept for the sets
//! of `t` that are covered.

use std::rc::Rc;

use itertools::Itertools;

use super::projective::ProjectiveSpace;
use super::subsets::Subsets;
use crate::bits::{BitMatrix, BitWord, WORD, line_work, word_ones};
use crate::budget::Budget;
use crate::generate::construct::array::{Shape, binomial, power};
use crate::generate::construct::linear::Twins;
use crate::lists::Lists;
use crate::random::Random;

/// Invariant: `spans` and `blocked` follow from `points`.
struct Block {
    points: Vec<usize>,
    /// The span of each subset.
    spans: Vec<u16>,
    /// For each point, the subsets that it does not complete.
    blocked: BitMatrix,
    /// The step from which each point may change again.
    free_from: Vec<usize>,
}

impl Block {
    fn new(space: &ProjectiveSpace, subsets: &Subsets, points: Vec<usize>) -> Self {
        let factors = points.len();
        let spans =
            (0..subsets.len()).map(|rank| space.span(subsets.get(rank), &points) as u16).into_vec();
        let blocked = BitMatrix::new(space.usable, subsets.len());
        let mut block = Self { points, spans, blocked, free_from: vec![0; factors] };
        for rank in 0..subsets.len() {
            block.toggle(space, rank);
        }
        block
    }

    fn toggle(&mut self, space: &ProjectiveSpace, rank: usize) {
        for &point in &space.points_on[self.spans[rank] as usize] {
            self.blocked.flip(point as usize, rank);
        }
    }

    fn set(&mut self, space: &ProjectiveSpace, subsets: &Subsets, column: usize, point: usize) {
        self.points[column] = point;
        for &(rank, _) in &subsets.holding[column] {
            self.toggle(space, rank);
            self.spans[rank] = space.span(subsets.get(rank), &self.points) as u16;
            self.toggle(space, rank);
        }
    }

    /// The subsets that `column` does not complete here.
    fn blocked_for(&self, column: usize) -> &[BitWord] {
        self.blocked.line(self.points[column])
    }
}

pub(super) struct BlockPoints {
    /// The point of each column in each block.
    pub(super) points: Vec<Vec<usize>>,
    /// The sets that they leave uncovered.
    pub(super) missed: Vec<Vec<usize>>,
}

/// The least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PointChange {
    loss: i32,
    tie_break: u64,
    column: usize,
    block: usize,
    point: usize,
    /// The new point of its twin, if it has one.
    twin_point: usize,
}

pub(super) struct BlockSearch {
    pub(super) space: Rc<ProjectiveSpace>,
    subsets: Subsets,
    /// For each column, the subsets that hold it, and the bits past the last subset.
    holding: BitMatrix,
    blocks: Vec<Block>,
    twins: Twins,
    /// Twins have points that are equal modulo this.
    prefixes: usize,
    /// The sets that no block covers, each rising.
    missed: Vec<Vec<usize>>,
    step: usize,
}

impl BlockSearch {
    pub(super) fn new(
        shape: Shape,
        blocks: usize,
        space: Rc<ProjectiveSpace>,
        twins: Twins,
        random: &mut Random,
    ) -> Self {
        let subsets = Subsets::new(shape.factors, shape.strength - 1);
        let mut holding = BitMatrix::new(shape.factors, subsets.len());
        for (column, sets) in subsets.holding.iter().enumerate() {
            for &(rank, _) in sets {
                holding.insert(column, rank);
            }
            holding.bits_mut(column)[subsets.len()..].fill(true);
        }
        let prefixes = power(shape.levels, twins.coordinates.saturating_sub(1));
        let mut made: Vec<Block> = Vec::new();
        for block in 0..blocks {
            let twin = twins.partner(block).and_then(|partner| made.get(partner));
            let point = |column: usize| match (random.below(space.usable), twin) {
                (point, Some(twin)) => point - point % prefixes + twin.points[column] % prefixes,
                (point, None) => point,
            };
            let points = (0..shape.factors).map(point).into_vec();
            made.push(Block::new(&space, &subsets, points));
        }
        let mut search = Self {
            space,
            subsets,
            holding,
            blocks: made,
            twins,
            prefixes,
            missed: Vec::new(),
            step: 0,
        };
        for column in 0..shape.factors {
            search.list_missed(column);
        }
        search
    }

    fn snapshot(&self) -> BlockPoints {
        let points = self.blocks.iter().map(|block| block.points.clone()).into_vec();
        BlockPoints { points, missed: self.missed.clone() }
    }

    /// Searches until no set is missed or `until` is spent, and returns the best that it saw.
    pub(super) fn run(
        &mut self,
        budget: &mut Budget,
        random: &mut Random,
        until: u64,
    ) -> BlockPoints {
        let mut best = self.snapshot();
        while !self.missed.is_empty() && budget.allows(until) {
            self.step += 1;
            let set = self.missed[random.below(self.missed.len())].clone();
            let changes =
                set.iter().filter_map(|&column| self.best_change(&set, column, budget, random));
            let Some(PointChange { column, block, point, twin_point, .. }) = changes.min() else {
                continue;
            };
            if let Some(twin) = self.twins.partner(block) {
                self.blocks[twin].set(&self.space, &self.subsets, column, twin_point);
            }
            self.blocks[block].set(&self.space, &self.subsets, column, point);
            self.blocks[block].free_from[column] = self.step + 2 + random.below(4);
            self.list_missed(column);
            if self.missed.len() < best.missed.len() {
                best = self.snapshot();
                budget.spend(20 * self.missed.len());
            }
            let respan = 20 + 2 * self.space.points_on[0].len();
            budget.spend(self.subsets.holding[column].len() * respan + 4 * self.missed.len());
        }
        best
    }

    /// The change in `column` that covers `set` and loses the fewest others.
    fn best_change(
        &self,
        set: &[usize],
        column: usize,
        budget: &mut Budget,
        random: &mut Random,
    ) -> Option<PointChange> {
        let others = set.iter().filter(|&&other| other != column);
        let rank: usize = others.enumerate().map(|(i, &other)| binomial(other, i + 1)).sum();
        let (once, twice) = self.completed(column);
        let mut work = 100 + 3 * self.blocks.len() * line_work(self.subsets.len()) as usize;
        let mut best: Option<PointChange> = None;
        let mut by_span = vec![0; self.space.points_on.len()];
        let mut misses = vec![0; self.space.usable];
        for (index, block) in self.blocks.iter().enumerate() {
            if block.free_from[column] > self.step {
                continue;
            }
            if let Some(twin) = self.twins.partner(index) {
                let change = (index < twin)
                    .then(|| self.best_twin_change((column, rank), index, budget, random));
                if let Some(change) = change.flatten() {
                    keep_least(&mut best, change);
                }
                continue;
            }
            // The subsets that depend on this block alone.
            let words = block.blocked_for(column).iter().zip(&once).zip(&twice);
            for rank in positions(words.map(|((blocked, once), twice)| !(twice | once & blocked))) {
                by_span[block.spans[rank] as usize] += 1;
                work += 5;
            }
            misses.fill(0);
            for (count, points) in by_span.iter_mut().zip(&self.space.points_on) {
                if *count > 0 {
                    for &point in points {
                        misses[point as usize] += *count;
                    }
                    work += points.len();
                    *count = 0;
                }
            }
            for (point, &after) in misses.iter().enumerate() {
                let loss = after - misses[block.points[column]];
                if best.is_none_or(|best| loss <= best.loss) && !block.blocked.has(point, rank) {
                    let tie_break = random.bits();
                    let change =
                        PointChange { loss, tie_break, column, block: index, point, twin_point: 0 };
                    best = Some(best.map_or(change, |best| best.min(change)));
                }
            }
            work += 5 * by_span.len();
        }
        budget.spend(work);
        best
    }

    /// The same for `block` and the next together, where subset number `rank` completes the set.
    fn best_twin_change(
        &self,
        (column, rank): (usize, usize),
        block: usize,
        budget: &mut Budget,
        random: &mut Random,
    ) -> Option<PointChange> {
        let mut needed = self.holding.line(column).iter().map(|word| !word).into_vec();
        for (_, other) in self.blocks.iter().enumerate().filter(|(other, _)| other / 2 != block / 2)
        {
            needed
                .iter_mut()
                .zip(other.blocked_for(column))
                .for_each(|(needed, blocked)| *needed &= blocked);
        }
        let (first, second) = (&self.blocks[block], &self.blocks[block + 1]);
        let misses = |left: &[BitWord], twin_point: usize| {
            let words = left.iter().zip(second.blocked.line(twin_point));
            words.map(|(left, blocked)| (left & blocked).count_ones() as i32).sum::<i32>()
        };
        let mut left = needed.clone();
        let leave = |point: usize, left: &mut [BitWord]| {
            let words = left.iter_mut().zip(&needed).zip(first.blocked.line(point));
            words.for_each(|((left, needed), blocked)| *left = needed & blocked);
        };
        leave(first.points[column], &mut left);
        let (before, mut best) = (misses(&left, second.points[column]), None::<PointChange>);
        for point in 0..self.space.usable {
            leave(point, &mut left);
            for twin_point in (point % self.prefixes..self.space.usable).step_by(self.prefixes) {
                let loss = misses(&left, twin_point) - before;
                let covers =
                    !first.blocked.has(point, rank) || !second.blocked.has(twin_point, rank);
                if covers && best.is_none_or(|best| loss <= best.loss) {
                    let change = PointChange {
                        loss,
                        tie_break: random.bits(),
                        column,
                        block,
                        point,
                        twin_point,
                    };
                    keep_least(&mut best, change);
                }
            }
        }
        let tries = self.space.usable * (1 + self.space.usable / self.prefixes);
        budget.spend(tries * (4 + line_work(self.subsets.len()) as usize));
        best
    }

    /// The subsets that `column` completes in at least one block, and in at least two. Those that
    /// hold the column, and the bits past the last, are in both.
    fn completed(&self, column: usize) -> (Vec<BitWord>, Vec<BitWord>) {
        let mut once = self.holding.line(column).to_vec();
        let mut twice = once.clone();
        for block in &self.blocks {
            for ((blocked, once), twice) in
                block.blocked_for(column).iter().zip(&mut once).zip(&mut twice)
            {
                *twice |= *once & !blocked;
                *once |= !blocked;
            }
        }
        (once, twice)
    }

    /// Brings `missed` up to date for the sets that hold `column`.
    fn list_missed(&mut self, column: usize) {
        self.missed.retain(|set| !set.contains(&column));
        for rank in positions(self.completed(column).0.into_iter().map(|once| !once)) {
            self.missed.push(self.subsets.get(rank).iter().copied().merge([column]).into_vec());
        }
    }
}

/// The positions of the set bits.
fn positions(words: impl Iterator<Item = BitWord>) -> impl Iterator<Item = usize> {
    words.enumerate().flat_map(|(index, word)| word_ones(word).map(move |bit| WORD * index + bit))
}

fn keep_least(best: &mut Option<PointChange>, change: PointChange) {
    if best.as_ref().is_none_or(|best| change < *best) {
        *best = Some(change);
    }
}
