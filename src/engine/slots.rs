//! The open slots of one family's tuples that end in one column.
//!
//! Such a tuple is a low cell, a *stem* of the cells in between, and a level of the last column.
//! Each stem and level has a line of bits over the atoms, set where the low cell makes a tuple
//! that no row holds yet. A row is a line too, so one AND and one count score a whole word of
//! tuples, and one AND-NOT covers them.

use bitvec::vec::BitVec;

use super::layout::{ANCHOR, Layout, Numbering, Term};
use crate::model::LevelId;

pub(super) const WORD: usize = usize::BITS as usize;
/// The level of a cell that is not chosen yet.
pub(super) const OPEN: LevelId = LevelId::MAX;

pub(super) struct Slots<'a> {
    layout: &'a Layout,
    family: &'a Numbering,
    /// The last column's position in the family.
    position: usize,
    width: usize,
    /// The length of a line.
    words: usize,
    /// By stem, then level.
    lines: BitVec,
    /// The stems of the row in hand that can have open slots.
    stems: Vec<Stem>,
    shorter_stems: Vec<Stem>,
}

#[derive(Clone, Copy)]
struct Stem {
    number: usize,
    /// The position of its lowest column.
    lowest: usize,
}

/// A stem's cells, as columns and their levels.
pub(super) type StemCells = [(usize, LevelId)];

impl<'a> Slots<'a> {
    /// All slots open. `None` if no tuple of the family ends in `column`.
    pub(super) fn new(layout: &'a Layout, family: &'a Numbering, column: usize) -> Option<Self> {
        let position =
            family.columns.binary_search(&column).ok().filter(|p| p + 1 >= family.strength)?;
        let width = layout.width(column);
        let words = layout.columns[column].first_atom.div_ceil(WORD);
        let stem_length = family.strength.saturating_sub(2);
        let stems = if stem_length == 0 { 1 } else { family.terms[stem_length][position].start };

        // For each position, the atoms that can be the low cell under it.
        let mut line = vec![usize::from(family.strength == 1) << ANCHOR; 1];
        line.resize(words, 0);
        let mut lows = line.clone();
        for &low in &family.columns[..position] {
            for atom in layout.atoms(low).filter(|_| family.strength > 1) {
                line[atom / WORD] |= 1 << (atom % WORD);
            }
            if stem_length > 0 {
                lows.extend_from_slice(&line);
            }
        }
        let mut lines = Vec::with_capacity(stems * width * words);
        let mut open = |_: &StemCells, lowest: usize| {
            let line = if stem_length == 0 { &line } else { &lows[lowest * words..][..words] };
            (0..width).for_each(|_| lines.extend_from_slice(line));
        };
        each_stem(layout, family, stem_length, position, &mut Vec::new(), &mut open);
        let lines = BitVec::from_vec(lines);
        Some(Self {
            layout,
            family,
            position,
            width,
            words,
            lines,
            stems: Vec::new(),
            shorter_stems: Vec::new(),
        })
    }

    /// Takes a row in hand, by its levels.
    pub(super) fn take(&mut self, levels: &[LevelId]) {
        self.stems.clear();
        self.stems.push(Stem { number: 0, lowest: self.position });
        for n in (1..self.family.strength - 1).rev() {
            std::mem::swap(&mut self.stems, &mut self.shorter_stems);
            self.stems.clear();
            let terms = &self.family.terms[n];
            for stem in &self.shorter_stems {
                // The positions below `n` are left for the rest of the tuple.
                let mut lowest = n;
                while lowest < stem.lowest {
                    let Term { column, start, step } = terms[lowest];
                    if levels[column] != OPEN {
                        let number = stem.number + start + levels[column] as usize * step;
                        self.stems.push(Stem { number, lowest });
                    }
                    lowest += 1;
                }
            }
        }
    }

    /// Adds to each level's score the open slots that the row in hand would cover with it.
    pub(super) fn score(&self, row: &[usize], scores: &mut [u64]) {
        let (lines, words, width) = (self.lines.as_raw_slice(), self.words, self.width);
        let mut stems = &self.stems[..];
        while let [stem, rest @ ..] = stems {
            let used = self.used_words(stem);
            let mut word = 0;
            while word < used {
                let (cells, first) = (row[word], stem.number * width * words + word);
                let mut level = 0;
                while level < width && cells != 0 {
                    scores[level] += (lines[first + level * words] & cells).count_ones() as u64;
                    level += 1;
                }
                word += 1;
            }
            stems = rest;
        }
    }

    /// Closes the slots that the row in hand covers with `level`.
    pub(super) fn cover(&mut self, row: &[usize], level: LevelId) {
        let (lines, words) = (self.lines.as_raw_mut_slice(), self.words);
        let mut stems = &self.stems[..];
        while let [stem, rest @ ..] = stems {
            let first = (stem.number * self.width + level as usize) * words;
            let mut word = 0;
            while word < words {
                lines[first + word] &= !row[word];
                word += 1;
            }
            stems = rest;
        }
    }

    #[inline(always)]
    fn used_words(&self, stem: &Stem) -> usize {
        if self.words == 1 {
            return 1;
        }
        self.layout.columns[self.family.columns[stem.lowest]].first_atom.div_ceil(WORD)
    }

    /// Every stem that has an open slot, with its number.
    pub(super) fn open_stems(&self) -> Vec<(usize, Box<StemCells>)> {
        let mut stems = self.lines.as_raw_slice().chunks(self.width * self.words).enumerate();
        let mut open = Vec::new();
        let mut visit = |cells: &StemCells, _| {
            if let Some((number, lines)) = stems.next()
                && lines.iter().any(|&word| word != 0)
            {
                open.push((number, cells.into()));
            }
        };
        let length = self.family.strength.saturating_sub(2);
        each_stem(self.layout, self.family, length, self.position, &mut Vec::new(), &mut visit);
        open
    }

    /// The first low atom from `least` on whose slot is open.
    pub(super) fn next_open(&self, stem: usize, level: LevelId, least: usize) -> Option<usize> {
        let line = &self.lines.as_raw_slice()[(stem * self.width + level as usize) * self.words..];
        let mut word = least / WORD;
        let mut wanted = usize::MAX << (least % WORD);
        while word < self.words {
            if line[word] & wanted != 0 {
                return Some(word * WORD + (line[word] & wanted).trailing_zeros() as usize);
            }
            word += 1;
            wanted = usize::MAX;
        }
        None
    }
}

/// Visits the stems under position `end` in the order of their numbers.
fn each_stem(
    layout: &Layout,
    family: &Numbering,
    length: usize,
    end: usize,
    cells: &mut Vec<(usize, LevelId)>,
    visit: &mut impl FnMut(&StemCells, usize),
) {
    if length == 0 {
        return visit(cells, end);
    }
    for position in length - 1..end {
        let column = family.columns[position];
        for level in 0..layout.width(column) {
            cells.push((column, level as LevelId));
            each_stem(layout, family, length - 1, position, cells, visit);
            cells.pop();
        }
    }
}
