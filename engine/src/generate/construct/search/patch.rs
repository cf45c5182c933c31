//! Completes a hash family's array that lacks a few tuples.
//!
//! Multiplying all levels by one number maps such an array to itself, and so does adding one if it is
//! affine. So the tuples that it lacks come in *classes*, each the images of one tuple under those
//! maps. A *want* is one such class in one set of columns. A *starter* is a new row that is added
//! with all its images, and so meets every want of which it holds one tuple.
//!
//! The search changes one cell of a starter at a time, as in [`super::starters`], but scores it
//! against the short list of wants in its column instead of a table of all tuples.
//!
//! Invariant: `held` and each want's `count` follow from `starters`.

use itertools::{Itertools, iproduct};

use crate::budget::Budget;
use crate::generate::construct::array::{Array, Shape, digits, power};
use crate::generate::construct::field::Field;
use crate::lists::{Lists, PushAll};
use crate::random::Random;

/// The most starters times wants, which take a word each.
const MOST_HELD: usize = 1 << 23;

pub(super) struct Patch<'a> {
    shape: Shape,
    maps: Vec<Vec<usize>>,
    /// The class of each tuple, which is numbered by its levels as digits.
    classes: Vec<usize>,
    wants: Vec<Want<'a>>,
    /// For each column, the wants that hold it, and the value of its digit there.
    wants_by_column: Vec<Vec<(usize, usize)>>,
    starters: Vec<Vec<usize>>,
    /// The tuple that each starter has in the columns of each want, as its number.
    held: Vec<Vec<usize>>,
    /// The wants whose count is zero.
    missed: Vec<usize>,
}

/// A class of tuples that a set of columns lacks.
#[derive(Clone, Copy)]
struct Want<'a> {
    columns: &'a [usize],
    class: usize,
    /// How many starters meet it.
    count: u32,
    weight: i64,
}

/// A starter, a column, and its new level.
type CellChange = (usize, usize, usize);

impl<'a> Patch<'a> {
    /// The order of the group, and so the rows that each starter costs.
    pub(super) fn rows_per_starter(order: usize, affine: bool) -> usize {
        (order - 1) * if affine { order } else { 1 }
    }

    /// `array` must be complete but for these sets of columns.
    pub(super) fn new(
        (array, shape): (&Array, Shape),
        sets: &'a [Vec<usize>],
        field: &Field,
        affine: bool,
        budget: &mut Budget,
    ) -> Self {
        let maps = maps(field, affine);
        let mut classes = vec![usize::MAX; shape.least_rows()];
        for class in 0..classes.len() {
            if classes[class] == usize::MAX {
                let tuple = digits(class, shape.levels, shape.strength);
                for map in &maps {
                    classes[number(tuple.iter().map(|&level| map[level]), shape)] = class;
                }
            }
        }
        let mut wants = Vec::new();
        let mut wants_by_column = vec![Vec::new(); shape.factors];
        for columns in sets {
            let mut is_seen = vec![false; classes.len()];
            for row in array {
                is_seen[number(columns.iter().filter_map(|&c| row[c]).map(usize::from), shape)] =
                    true;
            }
            for class in (0..classes.len()).filter(|&n| classes[n] == n && !is_seen[n]) {
                for (position, &column) in columns.iter().enumerate() {
                    wants_by_column[column].push((wants.len(), power(shape.levels, position)));
                }
                wants.push(Want { columns, class, count: 0, weight: 1 });
            }
        }
        budget.spend((sets.len() + 2) * array.len() * shape.strength);
        let missed = (0..wants.len()).into_vec();
        Self {
            shape,
            maps,
            classes,
            wants,
            wants_by_column,
            starters: Vec::new(),
            held: Vec::new(),
            missed,
        }
    }

    /// Searches with at most `starters` starters, and with one fewer after each success, until `until` is
    /// spent. Returns the starters of the last success, and how few wants the last search missed.
    pub(super) fn run(
        mut self,
        starters: usize,
        budget: &mut Budget,
        random: &mut Random,
        until: u64,
    ) -> (Option<Vec<Vec<usize>>>, usize) {
        let starters = starters.min(MOST_HELD / self.wants.len().max(1));
        while self.starters.len() < starters && !self.missed.is_empty() && !budget.is_cut_short() {
            self.push_starter(budget, random);
        }
        let mut found = None;
        loop {
            let fewest = self.search(budget, random, until);
            if fewest > 0 {
                return (found, fewest);
            }
            found = Some(self.starters.clone());
            if !self.pop_starter() {
                return (found, 0);
            }
        }
    }

    /// Adds a starter that meets each missed want that still fits.
    fn push_starter(&mut self, budget: &mut Budget, random: &mut Random) {
        let shape = self.shape;
        let mut cells = vec![None; shape.factors];
        for &want in &self.missed {
            let Want { columns, class, .. } = self.wants[want];
            let tuple = digits(class, shape.levels, shape.strength);
            let fits = |map: &&Vec<usize>| {
                columns
                    .iter()
                    .zip(&tuple)
                    .all(|(&c, &level)| cells[c].is_none_or(|held| held == map[level]))
            };
            if let Some(map) = self.maps.iter().find(fits) {
                columns.iter().zip(&tuple).for_each(|(&c, &level)| cells[c] = Some(map[level]));
            }
        }
        budget.spend(self.missed.len() * (20 + 2 * self.maps.len()));
        let fill = |cell: Option<usize>| cell.unwrap_or_else(|| random.below(shape.levels));
        let starter = cells.into_iter().map(fill).into_vec();
        let meet = |want: &mut Want| {
            let number = number(want.columns.iter().map(|&column| starter[column]), shape);
            want.count += u32::from(self.classes[number] == want.class);
            number
        };
        self.held.push(self.wants.iter_mut().map(meet).into_vec());
        self.starters.push(starter);
        self.missed.retain(|&want| self.wants[want].count == 0);
        budget.spend(self.wants.len() * shape.strength);
    }

    fn pop_starter(&mut self) -> bool {
        for (want, number) in self.wants.iter_mut().zip(self.held.pop().unwrap_or_default()) {
            want.count -= u32::from(self.classes[number] == want.class);
        }
        self.missed = self.wants.iter().positions(|want| want.count == 0).into_vec();
        self.starters.pop().is_some()
    }

    /// Returns the fewest wants that were missed.
    fn search(&mut self, budget: &mut Budget, random: &mut Random, until: u64) -> usize {
        let mut fewest = self.missed.len();
        let mut last = None;
        while fewest > 0 && !self.starters.is_empty() && budget.allows(until) {
            let want = self.missed[random.below(self.missed.len())];
            let changes = self.changes(want, budget, random).into_iter();
            let mut scored = |change: CellChange| {
                budget.spend(10 + 2 * self.wants_by_column[change.1].len());
                (self.loss(change), random.bits(), change)
            };
            let allowed = changes.filter(|change| Some((change.0, change.1)) != last);
            let best = allowed.map(&mut scored).min();
            last = best.map(|(.., change)| (change.0, change.1));
            if let Some((.., change)) = best {
                self.apply(change);
            }
            if best.is_none_or(|(loss, ..)| loss >= 0) {
                for &want in &self.missed {
                    self.wants[want].weight += 1;
                }
            }
            fewest = fewest.min(self.missed.len());
            budget.spend(30 + 2 * self.missed.len());
        }
        fewest
    }

    /// The changes of one cell that meet `want`. Failing those, a random one in its columns.
    fn changes(&self, want: usize, budget: &mut Budget, random: &mut Random) -> Vec<CellChange> {
        let (Want { columns, class, .. }, levels) = (self.wants[want], self.shape.levels);
        let mut changes = Vec::new();
        for (index, starter) in self.starters.iter().enumerate() {
            let mut digit = 1;
            for &column in columns {
                let others = self.held[index][want] - starter[column] * digit;
                let meeting =
                    (0..levels).filter(|level| self.classes[others + level * digit] == class);
                changes.push_all(meeting.map(|level| (index, column, level)));
                digit *= levels;
            }
        }
        budget.spend(2 * self.starters.len() * columns.len() * levels);
        if changes.is_empty() {
            let mut below = |bound| random.below(bound);
            changes.push((
                below(self.starters.len()),
                columns[below(columns.len())],
                below(levels),
            ));
        }
        changes
    }

    /// The weight that would be missed after `change`, less the weight missed now.
    fn loss(&self, (starter, column, level): CellChange) -> i64 {
        let (old, held) = (self.starters[starter][column], &self.held[starter]);
        let mut loss = 0;
        for &(index, digit) in &self.wants_by_column[column] {
            let want = &self.wants[index];
            let met = self.classes[held[index]] == want.class;
            let meets = self.classes[held[index] + level * digit - old * digit] == want.class;
            // A want is lost only by its last starter, and won only by its first.
            loss += want.weight * (want.count == met as u32) as i64 * (met as i64 - meets as i64);
        }
        loss
    }

    fn apply(&mut self, (starter, column, level): CellChange) {
        let old = std::mem::replace(&mut self.starters[starter][column], level);
        for &(index, digit) in &self.wants_by_column[column] {
            let (want, number) = (&mut self.wants[index], &mut self.held[starter][index]);
            let met = self.classes[*number] == want.class;
            *number = *number + level * digit - old * digit;
            want.count =
                want.count + u32::from(self.classes[*number] == want.class) - u32::from(met);
            if met && want.count == 0 {
                self.missed.push(index);
            }
        }
        self.missed.retain(|&want| self.wants[want].count == 0);
    }
}

/// Each element of the group, as the image of each level.
pub(super) fn maps(field: &Field, affine: bool) -> Vec<Vec<usize>> {
    let map = |(scale, shift)| {
        (0..field.order).map(|level| field.add(field.multiply(scale, level), shift)).into_vec()
    };
    iproduct!(1..field.order, 0..if affine { field.order } else { 1 }).map(map).into_vec()
}

/// The number whose digits are `levels`, least significant first.
fn number(levels: impl DoubleEndedIterator<Item = usize>, shape: Shape) -> usize {
    levels.rev().fold(0, |number, level| number * shape.levels + level)
}
