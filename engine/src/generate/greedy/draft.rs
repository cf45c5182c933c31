//! The greedy pass's rows while some of their cells are still open.
//!
//! Invariant: every row can be completed without breaking a constraint.

use itertools::Itertools;

use crate::bits::{BitWord, WORD};
use crate::generate::layout::{ANCHOR, ColumnLayout};
use crate::generate::level_balance::LevelBalance;
use crate::lists::{Lists, PushAll};
use crate::model::{Cell, LevelId, Model, PartialRow, Row, fixed_cells};
use crate::random::Random;
use crate::solve::{Partial, Solver};

/// The level of a cell that is not chosen yet.
pub(super) const OPEN: LevelId = LevelId::MAX;

/// One word of a row's line over the atoms. A wide column has a single piece, for whichever of its
/// words is in use, so that a row takes no more room than its cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Piece {
    pub(super) word: usize,
    pub(super) cells: BitWord,
}

pub(in crate::generate) struct Draft<'a> {
    layout: &'a ColumnLayout,
    pub(super) solver: &'a mut Solver,
    pub(super) rows: usize,
    /// By row, then column.
    levels: Vec<LevelId>,
    /// By row, then piece.
    lines: Vec<Piece>,
    pieces: usize,
    /// The solver's view of each row. Empty without constraints.
    partials: Vec<Partial>,
    /// The solver's view of a new row. `None` without constraints.
    blank: Option<Partial>,
    /// Scratch space for a question to the solver.
    cells: Vec<Cell>,
}

/// The piece that holds a cell.
#[inline(always)]
fn piece_of(layout: &ColumnLayout, column: usize, atom: usize) -> usize {
    match layout.wide_columns {
        0 => atom / WORD,
        wide if column <= wide => column,
        wide => wide + 1 + atom / WORD - layout.columns[wide + 1].first_atom / WORD,
    }
}

/// How many pieces hold the columns before `end`.
pub(super) fn pieces_under(layout: &ColumnLayout, end: usize) -> usize {
    piece_of(layout, end - 1, layout.atoms(end - 1).end - 1) + 1
}

impl<'a> Draft<'a> {
    pub(in crate::generate) fn new(layout: &'a ColumnLayout, solver: &'a mut Solver) -> Self {
        let blank = solver.has_rules().then(|| solver.start(&[])).flatten();
        Self {
            layout,
            solver,
            rows: 0,
            levels: Vec::new(),
            lines: Vec::new(),
            pieces: pieces_under(layout, layout.columns.len()),
            partials: Vec::new(),
            blank,
            cells: Vec::new(),
        }
    }

    /// Adds a row with every cell open.
    pub(in crate::generate) fn push(&mut self) -> usize {
        let (row, columns) = (self.rows, self.layout.columns.len());
        self.rows += 1;
        self.levels.resize(self.rows * columns, OPEN);
        self.lines.resize(self.rows * self.pieces, Piece::default());
        self.partials.push_all(self.blank.clone());
        self.write(row, ANCHOR, 0);
        row
    }

    /// Adds a row with the given cells, which must be feasible together.
    pub(in crate::generate) fn push_kept(&mut self, kept: &PartialRow) {
        let (row, cells) = (self.push(), fixed_cells(kept));
        if let Some(partial) = self.partials.get_mut(row) {
            let is_fixed = self.solver.fix(partial, &cells);
            assert!(is_fixed || self.solver.has_given_up(), "a kept row is feasible");
        }
        for (column, level) in cells.into_iter().filter_map(|cell| self.layout.place(cell)) {
            self.write(row, column, level);
        }
    }

    #[inline]
    pub(super) fn levels(&self, row: usize) -> &[LevelId] {
        let columns = self.layout.columns.len();
        &self.levels[row * columns..(row + 1) * columns]
    }

    #[inline]
    pub(super) fn line(&self, row: usize) -> &[Piece] {
        &self.lines[row * self.pieces..(row + 1) * self.pieces]
    }

    #[inline(always)]
    pub(super) fn is_open(&self, row: usize, column: usize) -> bool {
        self.levels[row * self.layout.columns.len() + column] == OPEN
    }

    /// False if the constraints plainly rule the level out in this row.
    #[inline]
    pub(super) fn may_hold(&self, row: usize, column: usize, level: LevelId) -> bool {
        !self.layout.columns[column].is_constrained
            || self.solver.may_hold(&self.partials[row], self.layout.cell(column, level))
    }

    /// Sets cells that are open or already so, unless the constraints forbid it.
    #[inline]
    pub(in crate::generate) fn set(&mut self, row: usize, cells: &[(usize, LevelId)]) -> bool {
        let is_allowed = self.blank.is_none() || self.fix(row, cells);
        if is_allowed {
            for &(column, level) in cells {
                self.write(row, column, level);
            }
        }
        is_allowed
    }

    /// Fixes the cells in the solver's view of the row, if it can take them.
    fn fix(&mut self, row: usize, cells: &[(usize, LevelId)]) -> bool {
        self.cells.clear();
        for &(column, level) in cells {
            if !self.may_hold(row, column, level) {
                return false;
            }
            if self.layout.columns[column].is_constrained {
                self.cells.push(self.layout.cell(column, level));
            }
        }
        self.cells.is_empty() || self.solver.fix(&mut self.partials[row], &self.cells)
    }

    /// How many of the cells are open in the row. `None` if it plainly cannot take them.
    #[inline]
    pub(super) fn lacking(&self, row: usize, mut cells: &[(usize, LevelId)]) -> Option<usize> {
        let (levels, mut lacking) = (self.levels(row), 0);
        while let [(column, level), rest @ ..] = cells {
            if levels[*column] != *level {
                if levels[*column] != OPEN || !self.may_hold(row, *column, *level) {
                    return None;
                }
                lacking += 1;
            }
            cells = rest;
        }
        Some(lacking)
    }

    /// Takes back the last row.
    pub(super) fn pop(&mut self) {
        self.rows -= 1;
        self.levels.truncate(self.rows * self.layout.columns.len());
        self.lines.truncate(self.rows * self.pieces);
        self.partials.truncate(self.rows);
    }

    #[inline(always)]
    fn write(&mut self, row: usize, column: usize, level: LevelId) {
        let atom = self.layout.columns[column].first_atom + level as usize;
        self.levels[row * self.layout.columns.len() + column] = level;
        let piece = &mut self.lines[row * self.pieces + piece_of(self.layout, column, atom)];
        *piece = Piece { word: atom / WORD, cells: piece.cells | 1 << (atom % WORD) };
    }

    /// Gives each open cell the valid level that is furthest below its share. The first rows
    /// began as the `kept` ones.
    pub(in crate::generate) fn finish(
        mut self,
        model: &Model,
        kept: &[PartialRow],
        random: &mut Random,
    ) -> Vec<Row> {
        let blank = vec![OPEN; model.factors.len()];
        let mut rows = vec![blank; self.rows];
        for (row, kept) in rows.iter_mut().zip(kept) {
            *row = kept.iter().map(|level| level.unwrap_or(OPEN)).into_vec();
        }
        for (index, row) in rows.iter_mut().enumerate() {
            let row = &mut row[..];
            for (column, &level) in self.layout.columns.iter().zip(self.levels(index)).skip(1) {
                if level != OPEN {
                    row[column.factor] = column.levels[level as usize];
                }
            }
        }
        for (id, factor) in model.factors.iter().enumerate() {
            let mut open = rows.iter().positions(|row| row[id] == OPEN).into_vec();
            if open.is_empty() {
                continue;
            }
            // Dealt in row order, factors would move in step, and miss most larger tuples.
            random.shuffle(&mut open);
            let mut balance =
                LevelBalance::new(factor, rows.iter().map(|row| row[id]).filter(|&l| l != OPEN));
            let is_free = !self.solver.is_constrained(id);
            for row in open {
                let fits =
                    |level| is_free || self.solver.fix(&mut self.partials[row], &[(id, level)]);
                rows[row][id] = balance.take(fits).expect("every row of a draft can be completed");
            }
        }
        rows
    }
}

/// The words that a search for room reads at once.
pub(super) const CHUNK: usize = 8;

/// A stem that a row holds.
#[derive(Clone, Copy, Default)]
pub(super) struct HeldStem {
    /// The first word of its lines.
    pub(super) start: usize,
    /// How many of the row's pieces lie within them.
    pub(super) pieces: usize,
}
