//! The stems that one row holds, for [`super::open_slots`].
//!
//! They are never listed whole. Each is one of the row's *uppers*, which has all a stem's cells but
//! the lowest, with one of the row's cells below that.

use super::draft::OPEN;
use super::layout::{Numbering, Term, binomial};
use crate::lists::Lists;
use crate::model::LevelId;

/// Some cells of a stem.
#[derive(Clone, Copy, Default)]
pub(super) struct StemPart {
    /// What they add to the place of the stem's lines.
    pub(super) offset: usize,
    /// The position of the lowest among the columns that stems are made of.
    pub(super) lowest: usize,
}

pub(super) struct RowStems {
    /// As in [`Numbering`], but counted in words.
    terms: Vec<Vec<Term>>,
    uppers: Box<[StemPart]>,
    upper_count: usize,
    /// In rising order. With an empty stem, one that adds nothing.
    cells: Box<[StemPart]>,
    cell_count: usize,
    shorter: Box<[StemPart]>,
}

impl RowStems {
    /// For the stems of `numbering`, whose lines take `stride` words each.
    pub(super) fn new(numbering: &Numbering, stride: usize) -> Self {
        let in_words = |&Term { column, start, step }: &Term| Term {
            column,
            start: start * stride,
            step: step * stride,
        };
        let (columns, length) = (numbering.columns.len(), numbering.strength);
        let uppers = binomial(columns.saturating_sub(1), length.saturating_sub(1)) as usize;
        let uppers: Box<[StemPart]> = vec![StemPart::default(); uppers].into();
        Self {
            terms: numbering
                .terms
                .iter()
                .map(|terms| terms.iter().map(in_words).into_vec())
                .into_vec(),
            shorter: uppers.clone(),
            uppers,
            upper_count: 0,
            cells: vec![StemPart::default(); columns.max(1)].into(),
            cell_count: 1,
        }
    }

    /// The uppers and the cells. An upper goes with each cell whose `lowest` is below its own.
    #[inline(always)]
    pub(super) fn parts(&self) -> (&[StemPart], &[StemPart]) {
        (&self.uppers[..self.upper_count], &self.cells[..self.cell_count])
    }

    pub(super) fn select(&mut self, levels: &[LevelId]) {
        self.uppers[0] = StemPart { offset: 0, lowest: usize::MAX };
        self.upper_count = 1;
        let mut nth = self.terms.len() - 1;
        while nth > 0 {
            self.list_cells(levels, nth);
            if nth > 1 {
                self.lengthen_uppers();
            }
            nth -= 1;
        }
    }

    /// The row's cells that can be the `nth` lowest of a stem.
    #[inline]
    fn list_cells(&mut self, levels: &[LevelId], nth: usize) {
        let (terms, cells) = (&self.terms[nth][..], &mut *self.cells);
        let (mut lowest, mut count) = (nth - 1, 0);
        while lowest < terms.len() {
            let Term { column, start, step } = terms[lowest];
            let level = levels[column];
            if level != OPEN {
                cells[count] = StemPart { offset: start + level as usize * step, lowest };
                count += 1;
            }
            lowest += 1;
        }
        self.cell_count = count;
    }

    fn lengthen_uppers(&mut self) {
        std::mem::swap(&mut self.uppers, &mut self.shorter);
        let (mut shorter, uppers) = (&self.shorter[..self.upper_count], &mut *self.uppers);
        let (all_cells, mut count) = (&self.cells[..self.cell_count], 0);
        while let [upper, rest @ ..] = shorter {
            let mut cells = all_cells;
            while let [cell, later @ ..] = cells
                && cell.lowest < upper.lowest
            {
                uppers[count] = StemPart { offset: upper.offset + cell.offset, ..*cell };
                count += 1;
                cells = later;
            }
            shorter = rest;
        }
        self.upper_count = count;
    }
}
