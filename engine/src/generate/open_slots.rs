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

use super::draft::{Piece, pieces_under};
use super::layout::{ANCHOR, ColumnLayout, Numbering, binomial};
use super::row_stems::{RowStems, StemPart};
use crate::bits::{BitMatrix, WORD, Word, count_ones};
use crate::lists::Lists;
use crate::model::LevelId;

pub(super) struct OpenSlots<'a> {
    /// The columns that stems are made of: the family's, between its first and the last one.
    between: &'a [usize],
    /// The cells in a stem.
    length: usize,
    /// The last column's number of levels.
    width: usize,
    /// The length of a line.
    words: usize,
    /// For each stem, its lines: by word, then level, so that scoring reads neighbours.
    lines: BitMatrix,
    /// For each `lowest` that a stem can have, the pieces of a row that lie under it.
    pieces: Box<[usize]>,
    stems: RowStems,
    /// The first `useful_count` are the stems in which the row last scored has open slots.
    useful: Box<[StemPart]>,
    useful_count: usize,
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
            for atom in layout.atoms(low) {
                line.insert(0, atom);
            }
            if length > 0 || index + 1 == lows.len() {
                all_open.push_line(&line.iter().map(|&word| repeat_n(word, width)).concatenated());
                pieces.push(pieces_under(layout, low + 1));
            }
        }
        let (mut lines, mut stem) = (BitMatrix::new(numbering.tuples, words * width * WORD), 0);
        each_stem(layout, between, length, &mut Vec::new(), &mut |_, lowest| {
            lines.line_mut(stem).copy_from_slice(all_open.line(lowest));
            stem += 1;
        });
        Some(Self {
            between,
            length,
            width,
            words,
            stems: RowStems::new(&numbering, lines.stride),
            lines,
            pieces: pieces.into(),
            useful: vec![StemPart::default(); binomial(between.len(), length) as usize].into(),
            useful_count: 0,
        })
    }

    /// Adds to each level's score the open slots that a row would cover with it. False if all
    /// scores stay as they were.
    pub(super) fn score(&mut self, levels: &[LevelId], row: &[Piece], scores: &mut [u32]) -> bool {
        self.stems.select(levels);
        // The loops are so short that knowing their lengths halves their time.
        match (self.words, self.width) {
            (1, 2) => self.score_as(true, 2, row, scores),
            (1, 3) => self.score_as(true, 3, row, scores),
            (1, 4) => self.score_as(true, 4, row, scores),
            (1, 5) => self.score_as(true, 5, row, scores),
            (1, width) => self.score_as(true, width, row, scores),
            (_, 2) => self.score_as(false, 2, row, scores),
            (_, 3) => self.score_as(false, 3, row, scores),
            (_, 4) => self.score_as(false, 4, row, scores),
            (_, 5) => self.score_as(false, 5, row, scores),
            (_, width) => self.score_as(false, width, row, scores),
        }
        self.useful_count > 0
    }

    #[inline(always)]
    fn score_as(&mut self, is_one_word: bool, width: usize, row: &[Piece], scores: &mut [u32]) {
        let (lines, scores) = (&*self.lines, &mut scores[..width]);
        let (useful, mut count, pieces) = (&mut *self.useful, 0, &*self.pieces);
        let ((mut uppers, all_cells), only) = (self.stems.parts(), row[0].cells);
        while let [upper, rest @ ..] = uppers {
            let mut cells = all_cells;
            while let [cell, later @ ..] = cells
                && cell.lowest < upper.lowest
            {
                let (offset, mut is_useful) = (upper.offset + cell.offset, false);
                if is_one_word {
                    is_useful = add_scores(&lines[offset..offset + width], only, scores);
                } else {
                    let mut pieces = &row[..pieces[cell.lowest]];
                    while let [Piece { word, cells }, more @ ..] = pieces {
                        let first = offset + *word * width;
                        is_useful |= add_scores(&lines[first..first + width], *cells, scores);
                        pieces = more;
                    }
                }
                if is_useful {
                    useful[count] = StemPart { offset, ..*cell };
                    count += 1;
                }
                cells = later;
            }
            uppers = rest;
        }
        self.useful_count = count;
    }

    /// Closes the slots that the row last scored covers with `level`.
    pub(super) fn cover_scored(&mut self, row: &[Piece], level: LevelId) {
        let (lines, pieces, width) = (&mut *self.lines, &*self.pieces, self.width);
        let mut stems = &self.useful[..self.useful_count];
        while let [stem, rest @ ..] = stems {
            close(lines, stem.offset + level as usize, width, &row[..pieces[stem.lowest]]);
            stems = rest;
        }
    }

    /// Closes the slots that a row covers with `level`.
    pub(super) fn cover(&mut self, levels: &[LevelId], row: &[Piece], level: LevelId) {
        self.stems.select(levels);
        let (lines, pieces, width) = (&mut *self.lines, &*self.pieces, self.width);
        let (mut uppers, all_cells) = self.stems.parts();
        while let [upper, rest @ ..] = uppers {
            let (first, mut cells) = (upper.offset + level as usize, all_cells);
            while let [cell, later @ ..] = cells
                && cell.lowest < upper.lowest
            {
                close(lines, first + cell.offset, width, &row[..pieces[cell.lowest]]);
                cells = later;
            }
            uppers = rest;
        }
    }

    pub(super) fn count_open(&self) -> usize {
        count_ones(&self.lines)
    }

    /// The columns that stems are made of, and their length, for [`each_stem`].
    pub(super) fn stem_shape(&self) -> (&'a [usize], usize) {
        (self.between, self.length)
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

/// Adds to each level's score the slots of `cells` in its word. False if there is none.
#[inline(always)]
fn add_scores(words: &[Word], cells: Word, scores: &mut [u32]) -> bool {
    let (mut level, mut open) = (0, 0);
    while level < words.len() {
        open |= words[level];
        level += 1;
    }
    if open & cells == 0 {
        return false;
    }
    level = 0;
    while level < words.len() {
        scores[level] += (words[level] & cells).count_ones();
        level += 1;
    }
    true
}

/// Closes the slots of `pieces` in the line that has every `step`th word from `first` on.
#[inline(always)]
fn close(lines: &mut [Word], first: usize, step: usize, mut pieces: &[Piece]) {
    while let [Piece { word, cells }, rest @ ..] = pieces {
        lines[first + *word * step] &= !*cells;
        pieces = rest;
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
