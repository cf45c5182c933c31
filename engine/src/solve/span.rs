//! Where a variable lies in a line of bits.

use crate::bits::{BitWord, WORD, word_ones};
use crate::model::LevelId;

/// A variable is inside one word, or alone in several.
#[derive(Debug, Clone, Copy)]
pub(super) struct Span {
    pub(super) word: usize,
    pub(super) end: usize,
    pub(super) shift: usize,
    pub(super) mask: BitWord,
    pub(super) width: usize,
}

impl Span {
    /// The word and the bit of `level`.
    #[inline(always)]
    pub(super) fn place(&self, level: LevelId) -> (usize, BitWord) {
        let bit = self.shift + level as usize;
        (self.word + bit / WORD, 1 << (bit % WORD))
    }

    #[inline(always)]
    pub(super) fn has(&self, line: &[BitWord], level: LevelId) -> bool {
        let (word, bit) = self.place(level);
        (level as usize) < self.width && line[word] & bit != 0
    }

    /// The levels that `bits` stands for in the line's word number `word`.
    pub(super) fn levels_at(self, word: usize, bits: BitWord) -> impl Iterator<Item = LevelId> {
        word_ones(bits & self.mask).map(move |bit| self.level_at(word, bit))
    }

    #[inline(always)]
    pub(super) fn level_at(&self, word: usize, bit: usize) -> LevelId {
        ((word - self.word) * WORD + bit - self.shift) as LevelId
    }

    pub(super) fn levels(self, line: &[BitWord]) -> impl Iterator<Item = LevelId> {
        (self.word..self.end).flat_map(move |word| self.levels_at(word, line[word]))
    }

    /// The lowest level. There must be one.
    #[inline]
    pub(super) fn first(&self, line: &[BitWord]) -> LevelId {
        let mut word = self.word;
        while line[word] & self.mask == 0 {
            word += 1;
        }
        self.level_at(word, (line[word] & self.mask).trailing_zeros() as usize)
    }

    pub(super) fn count(&self, line: &[BitWord]) -> usize {
        line[self.word..self.end].iter().map(|word| (word & self.mask).count_ones() as usize).sum()
    }

    /// Whether just one level is left.
    #[inline]
    pub(super) fn is_fixed(&self, line: &[BitWord]) -> bool {
        match self.width {
            ..=WORD => (line[self.word] & self.mask).is_power_of_two(),
            _ => self.count(line) == 1,
        }
    }

    /// Leaves `level` as the only one.
    #[inline]
    pub(super) fn set(&self, line: &mut [BitWord], level: LevelId) {
        let mut word = self.word;
        while word < self.end {
            line[word] &= !self.mask;
            word += 1;
        }
        let (word, bit) = self.place(level);
        line[word] |= bit;
    }
}
