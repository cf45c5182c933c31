//! A suite's cells, stored three ways so that each question is one read: which level has this cell,
//! which rows hold this atom, and which atoms does this row hold?

use std::borrow::Borrow;

use super::layout::{ANCHOR, ColumnLayout};
use crate::bits::{BitMatrix, BitWord, WORD};
use crate::lists::Lists;
use crate::model::{LevelId, Row};

pub(super) struct Grid<'a> {
    layout: &'a ColumnLayout,
    /// By row, then column. Removed rows keep their place.
    pub(super) levels: Box<[LevelId]>,
    /// For each atom, the rows that hold it. The anchor's are the rows in use.
    pub(super) holders: BitMatrix,
    /// For each word of atoms, that word of each row.
    lines: BitMatrix,
    pub(super) rows: usize,
}

impl<'a> Grid<'a> {
    pub(super) fn new(layout: &'a ColumnLayout, suite: &[impl Borrow<Row>]) -> Self {
        let (rows, atoms) = (suite.len(), layout.atom_count());
        let mut grid = Self {
            layout,
            levels: suite.iter().map(|row| layout.levels(row.borrow())).concatenated().into(),
            holders: BitMatrix::new(atoms, rows),
            lines: BitMatrix::new(atoms.div_ceil(WORD), rows * WORD),
            rows,
        };
        for row in 0..rows {
            grid.flip_row(row);
        }
        grid
    }

    pub(super) fn columns(&self) -> usize {
        self.layout.columns.len()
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
        self.holders.has(atom, row)
    }

    /// One word of atoms, for each row.
    #[inline(always)]
    pub(super) fn lines(&self, word: usize) -> &[BitWord] {
        self.lines.line(word)
    }

    /// Those of the `atoms`, in word number `word`, that at most one of the `rows` holds. The second
    /// word tells which of them one does.
    #[inline(always)]
    pub(super) fn held_at_most_once(
        &self,
        rows: &[BitWord],
        word: usize,
        mut atoms: BitWord,
    ) -> (BitWord, BitWord) {
        // An atom drops out once two rows hold it, and mostly all do after a few rows.
        let (lines, mut once, mut block) = (self.lines(word), 0, 0);
        while block < rows.len() && atoms != 0 {
            let mut rest = rows[block];
            while rest != 0 && atoms != 0 {
                let line = lines[block * WORD + rest.trailing_zeros() as usize];
                atoms &= !(once & line);
                once |= line;
                rest &= rest - 1;
            }
            block += 1;
        }
        (atoms, once)
    }

    /// The first of `rows` that holds `atom`. There is one.
    #[inline]
    pub(super) fn holder(&self, rows: &[BitWord], atom: usize) -> usize {
        let (holders, mut word) = (self.holders.line(atom), 0);
        while rows[word] & holders[word] == 0 {
            word += 1;
        }
        word * WORD + (rows[word] & holders[word]).trailing_zeros() as usize
    }

    pub(super) fn set(&mut self, row: usize, column: usize, level: LevelId) {
        self.flip(row, column);
        self.levels[self.at(row, column)] = level;
        self.flip(row, column);
    }

    /// Takes the row out of use, though its atoms still have it as a holder.
    pub(super) fn set_aside(&mut self, row: usize) {
        self.holders.remove(ANCHOR, row);
    }

    /// Takes the row out of use, or into it.
    pub(super) fn flip_row(&mut self, row: usize) {
        for column in 0..self.layout.columns.len() {
            self.flip(row, column);
        }
    }

    #[inline]
    fn flip(&mut self, row: usize, column: usize) {
        let atom = self.atom(row, column);
        self.holders.flip(atom, row);
        self.lines.flip(atom / WORD, row * WORD + atom % WORD);
    }
}
