//! The low parts that one row holds, as the words of a line that are not empty.
//!
//! A low part of one cell is numbered by its atom, so the draft has that line already. Longer ones
//! are numbered as [`Numbering`] does, where all those with the same highest cell form a run. That
//! run is a shifted copy of the line of the shorter parts below the cell.

use super::draft::{Draft, OPEN, Piece, pieces_under};
use crate::bits::{BitWord, WORD};
use crate::generate::layout::{ColumnLayout, Numbering, Term};
use crate::model::LevelId;

/// The numbers of the low parts of one column's tuples.
pub(super) struct LowParts {
    /// As in [`Numbering`], for the columns that a low part can have.
    terms: Box<[Box<[Term]>]>,
    /// For each count of those columns, the length of a line over them.
    pub(super) lengths: Vec<usize>,
    /// With parts of one cell: for each count of columns, the draft's pieces that hold them.
    draft_pieces: Vec<usize>,
    /// Scratch space: the lines of the parts that are too short.
    shorter: Vec<Vec<Piece>>,
}

/// One row's line.
#[derive(Clone, Default)]
pub(super) struct RowLine {
    /// In rising order. Those past the last of `ends` mean nothing.
    pub(super) pieces: Vec<Piece>,
    /// For each count of columns, the pieces that hold the parts within them.
    ends: Vec<usize>,
}

impl LowParts {
    pub(super) fn new(layout: &ColumnLayout, columns: &[usize], cells: usize) -> Self {
        let Numbering { mut terms, .. } = Numbering::new(layout, columns.into(), cells);
        let (mut lengths, mut draft_pieces) = (vec![0], vec![0]);
        for Term { column, start, step } in &mut terms[cells] {
            if cells == 1 {
                *start = layout.columns[*column].first_atom;
                draft_pieces.push(pieces_under(layout, *column + 1));
            }
            lengths.push(*start + *step * layout.width(*column));
        }
        Self { terms, lengths, draft_pieces, shorter: vec![Vec::new(); cells] }
    }

    /// The cells in each part.
    pub(super) fn cells(&self) -> usize {
        self.shorter.len()
    }

    /// The first number of a part whose highest cell is in the column at this position.
    pub(super) fn start(&self, position: usize) -> usize {
        self.terms[self.cells()][position].start
    }

    /// Adds the cells of the part with this `number` to `cells`.
    pub(super) fn push_cells(&self, mut number: usize, cells: &mut Vec<(usize, LevelId)>) {
        for terms in self.terms[1..].iter().rev() {
            let Term { column, start, step } =
                terms[terms.partition_point(|term| term.start <= number) - 1];
            cells.push((column, ((number - start) / step) as LevelId));
            number = (number - start) % step;
        }
    }

    /// Makes `line` that of `row`, for the parts within so many `columns`. Tells for each count of
    /// columns up to that how many of its pieces hold them.
    #[inline(always)]
    pub(super) fn fill<'s>(
        &'s mut self,
        line: &'s mut RowLine,
        (draft, row): (&Draft, usize),
        columns: usize,
    ) -> &'s [usize] {
        let (cells, RowLine { pieces, ends }) = (self.shorter.len(), line);
        pieces.clear();
        if cells == 1 {
            pieces.extend_from_slice(&draft.line(row)[..self.draft_pieces[columns]]);
            return &self.draft_pieces;
        }
        let (levels, shorter) = (draft.levels(row), &mut self.shorter[..]);
        for line in &mut *shorter {
            line.clear();
        }
        shorter[0].push(Piece { word: 0, cells: 1 });
        ends.clear();
        ends.push(0);
        for position in 0..columns {
            let level = levels[self.terms[1][position].column];
            // A part is of no use if too few columns follow to make it long enough.
            let (mut length, shortest) = (cells, (cells + position + 1).saturating_sub(columns));
            while level != OPEN && length >= shortest && length > 0 {
                let Term { start, step, .. } = self.terms[length][position];
                let (below, longer) = shorter.split_at_mut(length);
                let line = if let [line, ..] = longer { line } else { &mut *pieces };
                append_shifted(line, &below[length - 1], start + level as usize * step);
                length -= 1;
            }
            ends.push(pieces.len());
        }
        ends
    }
}

/// Adds the bits of `source`, each `shift` places higher. They all come after those of `line`.
#[inline(always)]
fn append_shifted(line: &mut Vec<Piece>, mut source: &[Piece], shift: usize) {
    let (words, bits) = (shift / WORD, shift % WORD);
    while let [Piece { word, cells }, rest @ ..] = source {
        append(line, *word + words, *cells << bits);
        append(line, *word + words + 1, *cells >> 1 >> (WORD - 1 - bits));
        source = rest;
    }
}

#[inline(always)]
fn append(line: &mut Vec<Piece>, word: usize, cells: BitWord) {
    match &mut line[..] {
        [.., last] if last.word == word => last.cells |= cells,
        _ if cells == 0 => {}
        _ => line.push(Piece { word, cells }),
    }
}
