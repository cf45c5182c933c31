//! The tuples that end in the column being added and that no row holds yet, as one bit each.
//!
//! Such a tuple has a low cell, a *stem* of the cells in between, and a level of the last column.
//! Its bit is its *slot*. Each stem and level has a *line* of slots, one for each atom that could
//! be the low cell. At strength 3, while `d` is added to `a`, `b` and `c`:
//!
//! ```text
//!                        a0 a1 b0 b1
//! stem c0, level d1       1  0  1  1    (a1, c0, d1) is covered; the other three are open
//! row a1 b0 c0            0  1  1  0
//! AND                     0  0  1  0    giving this row d1 would cover (b0, c0, d1)
//! ```
//!
//! So one AND and one count score a whole word of tuples, and one AND-NOT covers them. At
//! strength 2 the one stem is empty.

use std::iter::repeat_n;

use itertools::Itertools;

use super::draft::{OPEN, Piece, pieces_under};
use super::layout::{ANCHOR, ColumnLayout, Numbering, Term, binomial};
use crate::bits::{BitMatrix, WORD, Word, count_ones};
use crate::model::LevelId;

pub(super) struct OpenSlots<'a> {
    /// The columns that stems are made of: the family's, between its first and the last one.
    between: &'a [usize],
    /// Numbers the stems. Its strength is their length.
    numbering: Numbering,
    /// The last column's number of levels.
    width: usize,
    /// The length of a line.
    words: usize,
    /// For each stem, its lines: by word, then level, so that scoring reads neighbours.
    lines: BitMatrix,
    /// For each `lowest` that a stem can have, the pieces of a row that lie under it.
    pieces: Box<[usize]>,
    /// The first `stem_count` are the stems of the selected row that can have open slots.
    stems: Box<[Stem]>,
    stem_count: usize,
    shorter_stems: Box<[Stem]>,
}

#[derive(Clone, Copy)]
struct Stem {
    number: usize,
    /// The position of its lowest column in `between`, or the end of that if it has none.
    lowest: usize,
}

/// A stem's cells, as columns and their levels.
pub(super) type StemCells = [(usize, LevelId)];

impl<'a> OpenSlots<'a> {
    /// All slots open. `None` if no tuple of the family ends in `column`.
    pub(super) fn new(
        layout: &'a ColumnLayout,
        family: &'a Numbering,
        column: usize,
    ) -> Option<Self> {
        let position =
            family.columns.binary_search(&column).ok().filter(|p| p + 1 >= family.strength)?;
        let lows = if family.strength == 1 { &[ANCHOR] } else { &family.columns[..position] };
        let length = family.strength.saturating_sub(2);
        let between = if length == 0 { &[] } else { &lows[1..] };
        let numbering = Numbering::new(layout, between.into(), length);
        let (width, words) = (layout.width(column), layout.atoms(*lows.last()?).end.div_ceil(WORD));

        // For each `lowest`, the atoms that can be the low cell, and the pieces that hold them.
        let (mut line, mut pieces) = (BitMatrix::new(1, words * WORD), Vec::new());
        let mut all_open = BitMatrix::new(0, words * width * WORD);
        for (index, &low) in lows.iter().enumerate() {
            layout.atoms(low).for_each(|atom| line.insert(0, atom));
            if length > 0 || index + 1 == lows.len() {
                all_open
                    .push_line(&line.iter().flat_map(|&word| repeat_n(word, width)).collect_vec());
                pieces.push(pieces_under(layout, low + 1));
            }
        }
        let stems: Box<[Stem]> =
            vec![Stem { number: 0, lowest: 0 }; binomial(between.len(), length) as usize].into();
        let (mut lines, mut stem) = (BitMatrix::new(numbering.tuples, words * width * WORD), 0);
        each_stem(layout, between, length, &mut Vec::new(), &mut |_, lowest| {
            lines.line_mut(stem).copy_from_slice(all_open.line(lowest));
            stem += 1;
        });
        Some(Self {
            between,
            numbering,
            width,
            words,
            lines,
            pieces: pieces.into(),
            shorter_stems: stems.clone(),
            stems,
            stem_count: 0,
        })
    }

    /// Lists the stems of the row with these `levels`, for [`Self::score`] and [`Self::cover`].
    pub(super) fn select_row(&mut self, levels: &[LevelId]) {
        self.stems[0] = Stem { number: 0, lowest: self.between.len() };
        self.stem_count = 1;
        let mut lacking = self.numbering.strength;
        while lacking > 0 {
            std::mem::swap(&mut self.stems, &mut self.shorter_stems);
            let (mut shorter, stems) = (&self.shorter_stems[..self.stem_count], &mut *self.stems);
            let (terms, mut count) = (&*self.numbering.terms[lacking], 0);
            lacking -= 1;
            while let [stem, rest @ ..] = shorter {
                let (terms, mut lowest) = (&terms[..stem.lowest], lacking);
                while lowest < terms.len() {
                    let Term { column, start, step } = terms[lowest];
                    let level = levels[column];
                    if level != OPEN {
                        stems[count] =
                            Stem { number: stem.number + start + level as usize * step, lowest };
                        count += 1;
                    }
                    lowest += 1;
                }
                shorter = rest;
            }
            self.stem_count = count;
        }
    }

    /// Adds to each level's score the open slots that the selected row would cover with it, and
    /// forgets the stems that have none. False if all scores stay as they were.
    pub(super) fn score(&mut self, row: &[Piece], scores: &mut [u32]) -> bool {
        // The loops are so short that knowing their lengths halves their time.
        match (self.words, self.width) {
            (1, 2) => self.score_as(1, 2, row, scores),
            (1, 3) => self.score_as(1, 3, row, scores),
            (1, width) => self.score_as(1, width, row, scores),
            (words, 2) => self.score_as(words, 2, row, scores),
            (words, width) => self.score_as(words, width, row, scores),
        }
        self.stem_count > 0
    }

    #[inline(always)]
    fn score_as(&mut self, words: usize, width: usize, row: &[Piece], scores: &mut [u32]) {
        let (lines, stems, scores) = (&*self.lines, &mut *self.stems, &mut scores[..width]);
        let (mut next, mut useful) = (0, 0);
        while next < self.stem_count {
            let stem = stems[next];
            let (mut piece, mut is_useful) = (0, false);
            let pieces = if words == 1 { 1 } else { self.pieces[stem.lowest] };
            while piece < pieces {
                let Piece { word, cells } = row[piece];
                let first = (stem.number * words + word) * width;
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
                piece += 1;
            }
            if is_useful {
                stems[useful] = stem;
                useful += 1;
            }
            next += 1;
        }
        self.stem_count = useful;
    }

    /// Closes the slots that the selected row covers with `level`.
    pub(super) fn cover(&mut self, row: &[Piece], level: LevelId) {
        let (lines, words, width) = (&mut *self.lines, self.words, self.width);
        let mut stems = &self.stems[..self.stem_count];
        while let [stem, rest @ ..] = stems {
            let mut piece = self.pieces[stem.lowest];
            while piece > 0 {
                piece -= 1;
                let Piece { word, cells } = row[piece];
                lines[(stem.number * words + word) * width + level as usize] &= !cells;
            }
            stems = rest;
        }
    }

    pub(super) fn count_open(&self) -> usize {
        count_ones(&self.lines)
    }

    /// The columns that stems are made of, and their length, for [`each_stem`].
    pub(super) fn stem_shape(&self) -> (&'a [usize], usize) {
        (self.between, self.numbering.strength)
    }

    #[inline]
    pub(super) fn has_open(&self, stem: usize) -> bool {
        self.lines.line(stem).iter().any(|&word| word != 0)
    }

    /// The first low atom from `least` on whose slot is open.
    pub(super) fn next_open(&self, stem: usize, level: LevelId, least: usize) -> Option<usize> {
        let line = &self.lines[stem * self.words * self.width + level as usize..];
        let (mut word, mut wanted) = (least / WORD, Word::MAX << (least % WORD));
        while word < self.words {
            let open = line[word * self.width] & wanted;
            if open != 0 {
                return Some(word * WORD + open.trailing_zeros() as usize);
            }
            (word, wanted) = (word + 1, Word::MAX);
        }
        None
    }
}

/// Visits the stems that add `length` of `columns` to `cells`, in the order of their numbers, each
/// with its `lowest`.
pub(super) fn each_stem(
    layout: &ColumnLayout,
    columns: &[usize],
    length: usize,
    cells: &mut Vec<(usize, LevelId)>,
    visit: &mut impl FnMut(&StemCells, usize),
) {
    if length == 0 {
        return visit(cells, columns.len());
    }
    for (position, &column) in columns.iter().enumerate().skip(length - 1) {
        for level in 0..layout.width(column) {
            cells.push((column, level as LevelId));
            each_stem(layout, &columns[..position], length - 1, cells, visit);
            cells.pop();
        }
    }
}
