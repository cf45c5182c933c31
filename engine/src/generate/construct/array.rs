//! Covering arrays, their shapes, and their *heads*.
//!
//! An array of `v` levels has its first `v` rows as its head. A product of two arrays saves rows
//! by overlapping their heads, as far as the columns there are *aligned* (`0 1 2`, every level
//! once) or *flat* (`0 0 0`).

use itertools::iproduct;

use crate::generate::layout;
use crate::lists::Lists;
use crate::model::{LevelId, PartialRow};

pub(super) type Array = Vec<PartialRow>;

/// `factors` columns of `levels` levels each, covered at `strength`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Shape {
    pub(super) levels: usize,
    pub(super) factors: usize,
    pub(super) strength: usize,
}

impl Shape {
    /// The number of tuples in one set of columns.
    pub(super) fn least_rows(self) -> usize {
        power(self.levels, self.strength)
    }
}

/// What is known of an array's first rows, one for each level. Products overlap these rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Head {
    /// This many of the first rows differ in every column.
    pub(super) disjoint: usize,
    /// The head holds every level in this many of the first columns.
    pub(super) aligned: usize,
    /// The head holds one level only in this many of the next columns.
    pub(super) flat: usize,
}

impl Head {
    /// What holds for any array.
    pub(super) const PLAIN: Self = Self { disjoint: 1, aligned: 0, flat: 0 };

    /// The head of `columns` columns that are all aligned.
    pub(super) fn aligned(levels: usize, columns: usize) -> Self {
        Self { disjoint: levels, aligned: columns, flat: 0 }
    }
}

/// Renames each column's levels in order of first appearance.
///
/// Disjoint rows then are constant, aligned columns start 0, 1, 2, and flat columns start 0, 0, 0.
pub(super) fn normalize(array: &mut Array, levels: usize) {
    fill_head(array, levels);
    let mut columns = vec![(vec![None; levels], 0..); array[0].len()];
    for row in array {
        for (cell, (names, unused)) in row.iter_mut().zip(&mut columns) {
            if let Some(level) = *cell {
                let name = &mut names[level as usize];
                *name = name.or_else(|| unused.next());
                *cell = *name;
            }
        }
    }
}

/// Gives each open cell of the head a level that its column lacks there.
pub(super) fn fill_head(array: &mut Array, levels: usize) {
    for (row, column) in iproduct!(0..levels, 0..array[0].len()) {
        if array[row][column].is_none() {
            let is_lacking = |&level: &_| array[..levels].iter().all(|row| row[column] != level);
            array[row][column] = (0..levels).map(cell).find(is_lacking).flatten();
        }
    }
}

pub(super) fn cell(level: usize) -> Option<LevelId> {
    Some(level as LevelId)
}

/// Saturates, so that a size past counting loses every comparison.
pub(super) fn power(base: usize, exponent: usize) -> usize {
    base.saturating_pow(u32::try_from(exponent).unwrap_or(u32::MAX))
}

/// The number of ways to choose `chosen` of `all`. Saturates.
pub(super) fn binomial(all: usize, chosen: usize) -> usize {
    let ways = if chosen > all { 0 } else { layout::binomial(all, chosen) };
    usize::try_from(ways).unwrap_or(usize::MAX)
}

/// The `length` digits of `number`, least significant first.
pub(super) fn digits(mut number: usize, base: usize, length: usize) -> Vec<usize> {
    let digit = |_| {
        let digit = number % base;
        number /= base;
        digit
    };
    (0..length).map(digit).into_vec()
}
