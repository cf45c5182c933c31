//! Lines of bits, for the engine and the solver.
//!
//! Tests build their dependencies unoptimised, where each index into a bitvec is a chain of calls.
//! So a line has two views: a [`BitSlice`] for what is done once, and raw words for hot loops.

use std::ops::{Deref, DerefMut, Range};

use bitvec::prelude::*;

/// bitvec has no `u64` on 32-bit targets. No result may depend on this type's size.
pub(crate) type BitWord = usize;
pub(crate) const WORD: usize = BitWord::BITS as usize;

/// Lines of one length, each a whole number of words. It derefs to all the words, line by line.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct BitMatrix {
    words: Vec<BitWord>,
    /// The words in each line.
    pub(crate) stride: usize,
}

impl BitMatrix {
    /// No bit is set.
    pub(crate) fn new(lines: usize, length: usize) -> Self {
        let stride = length.div_ceil(WORD);
        Self { words: vec![0; lines * stride], stride }
    }

    #[inline(always)]
    pub(crate) fn line(&self, line: usize) -> &[BitWord] {
        &self.words[line * self.stride..(line + 1) * self.stride]
    }

    #[inline(always)]
    pub(crate) fn line_mut(&mut self, line: usize) -> &mut [BitWord] {
        &mut self.words[line * self.stride..(line + 1) * self.stride]
    }

    pub(crate) fn bits(&self, line: usize) -> &BitSlice<BitWord> {
        self.line(line).view_bits()
    }

    pub(crate) fn bits_mut(&mut self, line: usize) -> &mut BitSlice<BitWord> {
        self.line_mut(line).view_bits_mut()
    }

    #[inline(always)]
    pub(crate) fn has(&self, line: usize, bit: usize) -> bool {
        self.words[line * self.stride + bit / WORD] >> (bit % WORD) & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, line: usize, bit: usize) {
        self.words[line * self.stride + bit / WORD] |= 1 << (bit % WORD);
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, line: usize, bit: usize) {
        self.words[line * self.stride + bit / WORD] &= !(1 << (bit % WORD));
    }

    #[inline(always)]
    pub(crate) fn flip(&mut self, line: usize, bit: usize) {
        self.words[line * self.stride + bit / WORD] ^= 1 << (bit % WORD);
    }

    pub(crate) fn insert_run(&mut self, line: usize, bits: Range<usize>) {
        let (words, mut bit) = (self.line_mut(line), bits.start);
        while bit < bits.end {
            let count = (WORD - bit % WORD).min(bits.end - bit);
            words[bit / WORD] |= BitWord::MAX >> (WORD - count) << (bit % WORD);
            bit += count;
        }
    }
}

impl Deref for BitMatrix {
    type Target = [BitWord];

    #[inline(always)]
    fn deref(&self) -> &[BitWord] {
        &self.words
    }
}

impl DerefMut for BitMatrix {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [BitWord] {
        &mut self.words
    }
}

#[inline(always)]
pub(crate) fn has(line: &[BitWord], bit: usize) -> bool {
    line[bit / WORD] >> (bit % WORD) & 1 == 1
}

/// The positions of a word's set bits, lowest first.
pub(crate) fn word_ones(mut word: BitWord) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then_some(word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// Calls `visit` with each bit that is set in both lines, lowest first.
#[inline(always)]
pub(crate) fn each_in_both(one: &[BitWord], other: &[BitWord], mut visit: impl FnMut(usize)) {
    let mut word = 0;
    while word < one.len() {
        let mut bits = one[word] & other[word];
        while bits != 0 {
            visit(word * WORD + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
        word += 1;
    }
}

/// Calls `visit` with each set bit, lowest first.
#[inline(always)]
pub(crate) fn each_one(line: &[BitWord], visit: impl FnMut(usize)) {
    each_in_both(line, line, visit);
}

#[inline]
pub(crate) fn count_ones(line: &[BitWord]) -> usize {
    let (mut word, mut count) = (0, 0);
    while word < line.len() {
        count += line[word].count_ones() as usize;
        word += 1;
    }
    count
}

/// Sets each bit of `other` in `line`.
#[inline]
pub(crate) fn insert_all(line: &mut [BitWord], other: &[BitWord]) {
    let (mut word, other) = (0, &other[..line.len()]);
    while word < line.len() {
        line[word] |= other[word];
        word += 1;
    }
}

/// Clears each bit of `other` in `line`.
#[inline]
pub(crate) fn remove_all(line: &mut [BitWord], other: &[BitWord]) {
    let (mut word, other) = (0, &other[..line.len()]);
    while word < line.len() {
        line[word] &= !other[word];
        word += 1;
    }
}

/// The counted work of reading a line of `length` bits, which is the same on every platform.
#[inline(always)]
pub(crate) fn line_work(length: usize) -> u64 {
    length.div_ceil(64) as u64
}
