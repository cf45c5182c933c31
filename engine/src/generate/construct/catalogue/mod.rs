//! Blueprints that the searches have found before, for the shapes that people ask for most.
//!
//! A search takes seconds, where a test can spare milliseconds. `entries.in` has what each shape
//! of a regular grid gave for the same work, and `tests.rs` writes and checks it.

#[cfg(test)]
mod tests;

use super::array::Shape;
use super::search::BlueprintKind::{Cyclotomy, HashFamily, Symmetric};
use super::search::{Blueprint, BlueprintKind};
use crate::lists::Lists;

/// Strength, levels, factors, rows without the ingredient, and the rest of a [`Blueprint`]. Each
/// level of a word is a digit in base 36.
#[derive(Debug)]
pub(super) struct Entry(u8, u8, u8, u32, BlueprintKind, &'static [u16], &'static str);

/// In rising order of the first three fields.
static ENTRIES: &[Entry] = &include!("entries.in");

/// The entry with the fewest factors that will do for `shape`.
pub(super) fn find(shape: Shape) -> Option<&'static Entry> {
    let key = |shape: Shape| (shape.strength, shape.levels, shape.factors);
    let entry = ENTRIES.get(ENTRIES.partition_point(|entry| key(entry.shape()) < key(shape)))?;
    (Shape { factors: shape.factors, ..entry.shape() } == shape).then_some(entry)
}

/// Whether an entry is so near to `shape` that a short search is unlikely to do better.
pub(super) fn has_near(shape: Shape) -> bool {
    find(shape).is_some_and(|entry| entry.shape().factors <= shape.factors + shape.factors / 5)
}

impl Entry {
    pub(super) fn shape(&self) -> Shape {
        Shape { strength: self.0.into(), levels: self.1.into(), factors: self.2.into() }
    }

    pub(super) fn own_rows(&self) -> usize {
        self.3 as usize
    }

    pub(super) fn ingredient(&self) -> Option<Shape> {
        self.4.ingredient(self.shape())
    }

    pub(super) fn blueprint(&self) -> Blueprint {
        let &Self(.., kind, settings, words) = self;
        let level = |digit: char| digit.to_digit(36).map(|level| level as usize);
        let words =
            words.split_terminator(' ').map(|word| word.chars().filter_map(level).into_vec());
        let settings = settings.iter().map(|&number| number.into()).into_vec();
        Blueprint { shape: self.shape(), kind, settings, words: words.into_vec() }
    }
}
