//! The open slots of one family's tuples that end in one column.
//!
//! Such a tuple is a low cell, a *stem* of the cells in between, and a level of the last column.
//! Each stem and level has a line of bits over the atoms, set where the low cell makes a tuple
//! that no row holds yet. A row is a line too, so one AND and one count score a whole word of
//! tuples, and one AND-NOT covers them.

use bitvec::vec::BitVec;

use super::layout::{ANCHOR, Layout, Numbering, Term, binomial};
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
    /// By stem, then word, then level, so that scoring reads neighbours.
    lines: BitVec,
    /// The stems of the row in hand that can have open slots.
    stems: Box<[Stem]>,
    stem_count: usize,
    shorter_stems: Box<[Stem]>,
    /// For each position, the words of a line that lie under it.
    used_words: Box<[usize]>,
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
        let words_under = |column: usize| layout.columns[column].first_atom.div_ceil(WORD);
        let words = words_under(column);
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
            line.iter().for_each(|&word| lines.resize(lines.len() + width, word));
        };
        each_stem(layout, family, stem_length, position, &mut Vec::new(), &mut open);
        let lines = BitVec::from_vec(lines);
        let most_stems = binomial(position.max(1) - 1, stem_length) as usize;
        let in_hand: Box<[Stem]> = vec![Stem { number: 0, lowest: 0 }; most_stems].into();
        Some(Self {
            layout,
            family,
            position,
            width,
            words,
            lines,
            stems: in_hand.clone(),
            stem_count: 0,
            shorter_stems: in_hand,
            used_words: family.columns[..=position]
                .iter()
                .map(|&column| words_under(column))
                .collect(),
        })
    }

    /// Takes a row in hand, by its levels.
    pub(super) fn take(&mut self, levels: &[LevelId]) {
        self.stems[0] = Stem { number: 0, lowest: self.position };
        self.stem_count = 1;
        let mut n = self.family.strength - 1;
        while n > 1 {
            n -= 1;
            std::mem::swap(&mut self.stems, &mut self.shorter_stems);
            let (mut shorter, stems) = (&self.shorter_stems[..self.stem_count], &mut *self.stems);
            let (terms, mut count) = (&*self.family.terms[n], 0);
            while let [stem, rest @ ..] = shorter {
                // The positions below `n` are left for the rest of the tuple.
                let mut lowest = n;
                while lowest < stem.lowest {
                    let Term { column, start, step } = terms[lowest];
                    if levels[column] != OPEN {
                        stems[count] = Stem {
                            number: stem.number + start + levels[column] as usize * step,
                            lowest,
                        };
                        count += 1;
                    }
                    lowest += 1;
                }
                shorter = rest;
            }
            self.stem_count = count;
        }
    }

    /// Adds to each level's score the open slots that the row in hand would cover with it, and
    /// forgets the stems that have none.
    pub(super) fn score(&mut self, row: &[usize], scores: &mut [u32]) {
        // The loops are so short that knowing their lengths halves their time.
        match (self.words, self.width) {
            (1, 2) => self.score_as(1, 2, row, scores),
            (1, 3) => self.score_as(1, 3, row, scores),
            (1, width) => self.score_as(1, width, row, scores),
            (words, 2) => self.score_as(words, 2, row, scores),
            (words, width) => self.score_as(words, width, row, scores),
        }
    }

    #[inline(always)]
    fn score_as(&mut self, words: usize, width: usize, row: &[usize], scores: &mut [u32]) {
        let lines = self.lines.as_raw_slice();
        let (stems, used_words, scores) =
            (&mut self.stems[..], &*self.used_words, &mut scores[..width]);
        let (mut next, mut useful) = (0, 0);
        while next < self.stem_count {
            let stem = stems[next];
            let (mut word, mut is_useful) = (0, false);
            let used = if words == 1 { 1 } else { used_words[stem.lowest] };
            while word < used {
                let (cells, first) = (row[word], (stem.number * words + word) * width);
                let levels = &lines[first..first + width];
                let (mut level, mut open) = (0, 0);
                while level < width {
                    open |= levels[level];
                    level += 1;
                }
                if open & cells != 0 {
                    is_useful = true;
                    level = 0;
                    while level < width {
                        scores[level] += (levels[level] & cells).count_ones();
                        level += 1;
                    }
                }
                word += 1;
            }
            if is_useful {
                stems[useful] = stem;
                useful += 1;
            }
            next += 1;
        }
        self.stem_count = useful;
    }

    /// Closes the slots that the row in hand covers with `level`.
    pub(super) fn cover(&mut self, row: &[usize], level: LevelId) {
        let (lines, words, width) = (self.lines.as_raw_mut_slice(), self.words, self.width);
        let mut stems = &self.stems[..self.stem_count];
        while let [stem, rest @ ..] = stems {
            let (mut word, used) = (0, if words == 1 { 1 } else { self.used_words[stem.lowest] });
            while word < used {
                lines[(stem.number * words + word) * width + level as usize] &= !row[word];
                word += 1;
            }
            stems = rest;
        }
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
        let line = &self.lines.as_raw_slice()[stem * self.words * self.width + level as usize..];
        let mut word = least / WORD;
        let mut wanted = usize::MAX << (least % WORD);
        while word < self.words {
            let open = line[word * self.width] & wanted;
            if open != 0 {
                return Some(word * WORD + open.trailing_zeros() as usize);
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
