//! A suite's cells, stored three ways so that each question is one read: which level has this cell,
//! which rows hold this atom, and which atoms does this row hold?

use super::layout::ColumnLayout;
use crate::model::{LevelId, Row};

pub(super) struct Grid<'a> {
    layout: &'a ColumnLayout,
    /// By row, then column. Removed rows keep their place.
    pub(super) levels: Box<[LevelId]>,
    /// By atom, then `words` words with a bit for each row. The anchor's are the rows in use.
    pub(super) holders: Box<[u64]>,
    pub(super) words: usize,
    /// By word of atoms, then row.
    lines: Box<[u64]>,
    pub(super) rows: usize,
}

impl<'a> Grid<'a> {
    pub(super) fn new(layout: &'a ColumnLayout, suite: &[Row]) -> Self {
        let (rows, atoms) = (suite.len(), layout.column_of.len());
        let words = rows.div_ceil(64);
        let mut grid = Self {
            layout,
            levels: suite.iter().flat_map(|row| layout.levels(row)).collect(),
            holders: vec![0; atoms * words].into(),
            words,
            lines: vec![0; atoms.div_ceil(64) * rows].into(),
            rows,
        };
        (0..rows).for_each(|row| grid.flip_row(row));
        grid
    }

    /// The place of a cell in `levels`, and in other tables by row and column.
    #[inline(always)]
    pub(super) fn at(&self, row: usize, column: usize) -> usize {
        row * self.layout.columns.len() + column
    }

    #[inline(always)]
    pub(super) fn atom(&self, row: usize, column: usize) -> usize {
        self.layout.columns[column].first_atom + self.levels[self.at(row, column)] as usize
    }

    #[inline(always)]
    pub(super) fn holds(&self, row: usize, atom: usize) -> bool {
        self.holders[atom * self.words + row / 64] >> (row % 64) & 1 == 1
    }

    /// One word of atoms, for each row.
    #[inline(always)]
    pub(super) fn lines(&self, word: usize) -> &[u64] {
        &self.lines[word * self.rows..][..self.rows]
    }

    pub(super) fn set(&mut self, row: usize, column: usize, level: LevelId) {
        self.flip(row, column);
        self.levels[self.at(row, column)] = level;
        self.flip(row, column);
    }

    /// Takes the row out of use, or into it.
    pub(super) fn flip_row(&mut self, row: usize) {
        (0..self.layout.columns.len()).for_each(|column| self.flip(row, column));
    }

    #[inline]
    fn flip(&mut self, row: usize, column: usize) {
        let atom = self.atom(row, column);
        self.holders[atom * self.words + row / 64] ^= 1 << (row % 64);
        self.lines[atom / 64 * self.rows + row] ^= 1 << (atom % 64);
    }
}
