//! Arrays from covering perfect hash families that a search finds.
//!
//! Each block costs about `q^t` rows, so sizes would come in coarse steps. But a set of columns that
//! no block covers lacks only a few tuples, so a near miss with a block fewer is completed with a
//! few more rows.

use std::cell::OnceCell;
use std::rc::Rc;

use itertools::Itertools;

use super::block_search::{BlockPoints, BlockSearch};
use super::blueprint::{Blueprint, BlueprintKind};
use super::method::{Method, TurnResult};
use super::patch::{self, Patch};
use super::projective::ProjectiveSpace;
use crate::budget::Budget;
use crate::generate::construct::array::{Array, Shape, binomial, cell, power};
use crate::generate::construct::field::{Field, is_prime_power};
use crate::generate::construct::linear::{self, Twins};
use crate::generate::construct::planner::Planner;
use crate::lists::{Lists, PushAll};
use crate::random::Random;

/// A bound on one search's memory.
const MAX_BITS: usize = 1 << 27;
/// Past this many uncovered sets for each column, another block is cheaper than a patch.
const MAX_MISSES_PER_COLUMN: usize = 64;
const TWIN_ODDS: usize = 8;

pub(super) struct HashFamily {
    shape: Shape,
    blocks: usize,
    affine: bool,
    twins: Twins,
    /// Made when the first of the families that share it needs it.
    space: Rc<OnceCell<Rc<ProjectiveSpace>>>,
    /// Kept between turns, as large families improve slowly.
    search: Option<BlockSearch>,
}

impl HashFamily {
    /// Each number of blocks from too few to enough for a short search.
    pub(super) fn all(shape: Shape) -> Vec<Self> {
        let points = shape.least_rows() / (shape.levels - 1);
        if shape.strength < 3
            || shape.levels < 3
            || !is_prime_power(shape.levels)
            || !ProjectiveSpace::fits(shape)
        {
            return Vec::new();
        }
        let bits = binomial(shape.factors, shape.strength - 1).saturating_mul(points);
        let spaces = [Rc::default(), Rc::default()];
        let families = |affine| {
            let space = &spaces[usize::from(affine)];
            let all = (2..=MAX_BITS / bits).map(move |blocks| Self {
                shape,
                blocks,
                affine,
                twins: Twins::default(),
                space: Rc::clone(space),
                search: None,
            });
            all.take_while_inclusive(|family| family.expected_misses() > 2 * shape.factors).filter(
                |family| family.expected_misses() <= 2 * MAX_MISSES_PER_COLUMN * shape.factors,
            )
        };
        let mut all = families(true).into_vec();
        let affine = all.len();
        all.push_all(families(false));
        for index in 0..affine {
            for pairs in [1, all[index].blocks / 2].into_iter().dedup() {
                for coordinates in shape.strength.saturating_sub(2).max(2)..shape.strength {
                    let (twins, space) =
                        (Twins { pairs, coordinates }, Rc::clone(&all[index].space));
                    all.push(Self { twins, space, search: None, ..all[index] });
                }
            }
        }
        all
    }

    fn rows(&self) -> usize {
        linear::rows(self.shape.levels, self.shape.strength, self.blocks, self.affine)
            - self.twins.saved_rows(self.shape.levels)
    }

    /// How many sets random points would leave uncovered.
    fn expected_misses(&self) -> usize {
        let Shape { levels, factors, strength } = self.shape;
        let points = |dimension: usize| match self.affine {
            true => power(levels, dimension - 1) as u128,
            false => ((power(levels, dimension) - 1) / (levels - 1)) as u128,
        };
        let outside_span = |sets, dimension| sets - sets * points(dimension) / points(strength);
        let left_by_block = |sets: u128, _| sets - (1..strength).fold(sets, outside_span);
        ((0..self.blocks).fold((binomial(factors, strength) as u128) << 16, left_by_block) >> 16)
            as usize
    }
}

impl Method for HashFamily {
    fn setup(&self) -> u64 {
        let Shape { levels, factors, strength } = self.shape;
        let points = power(levels, strength - 1);
        let spans = self.blocks * binomial(factors, strength - 1) * (30 + 2 * points / levels);
        (spans + 8 * points * points + 50 * self.expected_misses()) as u64
    }

    fn doubt(&self, max_rows: usize, _: &mut Planner) -> Option<usize> {
        // Twins save few rows, and are harder to find.
        let odds = if self.twins.pairs > 0 { TWIN_ODDS } else { 1 };
        (self.rows() <= max_rows)
            .then(|| odds * (1 + self.expected_misses() / (8 * self.shape.factors)))
    }

    fn run(
        &mut self,
        max_rows: usize,
        _: &mut Planner,
        budget: &mut Budget,
        random: &mut Random,
        work: u64,
    ) -> TurnResult {
        if self.search.is_none() {
            budget.spend(self.setup() as usize);
        }
        let Self { shape, blocks, affine, twins, .. } = *self;
        let per_starter = Patch::rows_per_starter(shape.levels, affine);
        let starters = (max_rows - self.rows()).min(2 * shape.least_rows()) / per_starter;
        let rows = self.rows();
        let search = self.search.get_or_insert_with(|| {
            let space = self.space.get_or_init(|| Rc::new(ProjectiveSpace::new(shape, affine)));
            BlockSearch::new(shape, blocks, Rc::clone(space), twins, random)
        });
        // Half of what is left at most, so that a short budget still ends with a patch.
        let BlockPoints { points, missed } =
            search.run(budget, random, budget.spent() + work.min(budget.left()) / 2);
        // Nothing interrupts listing what a patch must cover.
        let listing = 4 * missed.len() as u64 * (rows * shape.strength) as u64;
        let has_time = budget.nanoseconds_left().is_none_or(|left| listing <= left / 4);
        if missed.len() > MAX_MISSES_PER_COLUMN * shape.factors || !has_time {
            return TurnResult { array: None, doubt: Some(missed.len()) };
        }
        let ProjectiveSpace { field, vectors, .. } = &*search.space;
        let block = |points: &Vec<usize>| points.iter().map(|&p| vectors[p].clone()).concatenated();
        let settings = vec![blocks, affine.into(), twins.pairs, twins.coordinates];
        let words = points.iter().map(block).into_vec();
        let mut blueprint = Blueprint { shape, kind: BlueprintKind::HashFamily, settings, words };
        let patch = Patch::new((&build(&blueprint), shape), &missed, field, affine, budget);
        let (starters, fewest) = patch.run(starters, budget, random, budget.spent() + work / 2);
        let array = starters.map(|starters| {
            blueprint.words.push_all(starters);
            (blueprint.clone(), build(&blueprint))
        });
        TurnResult { array, doubt: Some(4 + fewest) }
    }
}

/// The first words have the vectors of one block each, and the others are the patch's starters.
pub(super) fn build(Blueprint { shape, settings, words, .. }: &Blueprint) -> Array {
    let &[blocks, affine, pairs, coordinates] = &settings[..] else {
        unreachable!("a turn gives four settings")
    };
    let (field, (blocks, starters)) = (Field::new(shape.levels), words.split_at(blocks));
    let vectors = |block: &Vec<usize>| block.chunks(shape.strength).map(<[_]>::to_vec).into_vec();
    let blocks = blocks.iter().map(vectors).into_vec();
    let mut array = linear::expand(&field, &blocks, Twins { pairs, coordinates });
    let maps = patch::maps(&field, affine == 1);
    for starter in starters {
        let image = |map: &Vec<usize>| starter.iter().map(|&level| cell(map[level])).into_vec();
        array.push_all(maps.iter().map(image));
    }
    array
}
