//! Some levels of one variable, while clauses are built.

use crate::bits::{BitMatrix, BitWord, WORD, count_ones, insert_all, remove_all};
use crate::model::LevelId;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct LevelBits {
    width: usize,
    /// One line.
    bits: BitMatrix,
}

impl LevelBits {
    pub(super) fn of(width: usize, levels: impl IntoIterator<Item = LevelId>) -> Self {
        let mut bits = BitMatrix::new(1, width);
        for level in levels {
            if usize::from(level) < width {
                bits.insert(0, level.into());
            }
        }
        Self { width, bits }
    }

    pub(super) fn others(&self) -> Self {
        let mut others = self.clone();
        for (index, word) in others.bits.iter_mut().enumerate() {
            *word ^= BitWord::MAX >> (WORD * (index + 1)).saturating_sub(self.width);
        }
        others
    }

    pub(super) fn either(mut self, other: &Self) -> Self {
        insert_all(&mut self.bits, &other.bits);
        self
    }

    pub(super) fn both(mut self, other: &Self) -> Self {
        remove_all(&mut self.bits, &other.others().bits);
        self
    }

    pub(super) fn contains(&self, level: LevelId) -> bool {
        self.bits.has(0, level as usize)
    }

    pub(super) fn count(&self) -> usize {
        count_ones(&self.bits)
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn words(&self) -> &[BitWord] {
        &self.bits
    }
}
