//! The greedy pass's rows while some of their cells are still open.
//!
//! Invariant: every row can be completed without breaking a constraint.

use itertools::Itertools;

use super::layout::{ANCHOR, ColumnLayout, WIDE};
use super::level_balance::LevelBalance;
use crate::bits::{BitMatrix, WORD, Word};
use crate::lists::{Lists, PushAll};
use crate::model::{Cell, LevelId, Model, PartialRow, Row, fixed_cells};
use crate::random::Random;
use crate::solve::{Partial, Solver};

/// The level of a cell that is not chosen yet.
pub(super) const OPEN: LevelId = LevelId::MAX;

/// Room for a tuple is sought only among the newest rows, which have the most open cells. Looking
/// through them all would make the time quadratic in the rows.
const MAX_ROWS_SEARCHED: usize = 16_384;

/// One word of a row's line over the atoms. A wide column has a single piece, for whichever of its
/// words is in use, so that a row takes no more room than its cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Piece {
    pub(super) word: usize,
    pub(super) cells: Word,
}

pub(super) struct Draft<'a> {
    layout: &'a ColumnLayout,
    pub(super) solver: &'a mut Solver,
    pub(super) rows: usize,
    /// By row, then column.
    levels: Vec<LevelId>,
    /// By row, then piece.
    lines: Vec<Piece>,
    pieces: usize,
    /// A line for each block of rows, with words for each column: the rows where it is open, and then those with
    /// each level. The levels of a wide column share words, so these only narrow a search.
    blocks: BitMatrix,
    /// Where each column starts in a block.
    starts: Box<[usize]>,
    /// The block for rows with every cell open.
    open_block: Box<[Word]>,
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
    pub(super) fn new(layout: &'a ColumnLayout, solver: &'a mut Solver) -> Self {
        let blank = solver.has_rules().then(|| solver.start(&[])).flatten();
        let mut open_block = Vec::new();
        let mut start = |column| {
            let start = open_block.len();
            open_block.push(Word::MAX);
            open_block.resize(start + 1 + layout.width(column).min(WIDE), 0);
            start
        };
        Self {
            starts: (0..layout.columns.len()).map(&mut start).into_vec().into(),
            blocks: BitMatrix::new(0, open_block.len() * WORD),
            open_block: open_block.into(),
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
    pub(super) fn push(&mut self) -> usize {
        let (row, columns) = (self.rows, self.layout.columns.len());
        self.rows += 1;
        self.levels.resize(self.rows * columns, OPEN);
        self.lines.resize(self.rows * self.pieces, Piece::default());
        if row % WORD == 0 {
            self.blocks.push_line(&self.open_block);
        }
        self.partials.push_all(self.blank.clone());
        self.write(row, ANCHOR, 0);
        row
    }

    /// Adds a row with the given cells, which must be feasible together.
    pub(super) fn push_kept(&mut self, kept: &PartialRow) {
        let (row, cells) = (self.push(), fixed_cells(kept));
        if let Some(partial) = self.partials.get_mut(row) {
            assert!(self.solver.fix(partial, &cells), "a kept row is feasible");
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
        self.blocks.has(row / WORD, self.starts[column] * WORD + row % WORD)
    }

    /// False if the constraints plainly rule the level out in this row.
    #[inline]
    pub(super) fn may_hold(&self, row: usize, column: usize, level: LevelId) -> bool {
        !self.layout.columns[column].is_constrained
            || self.solver.may_hold(&self.partials[row], self.layout.cell(column, level))
    }

    /// Sets cells that are open or already so, unless the constraints forbid it.
    #[inline]
    pub(super) fn set(&mut self, row: usize, cells: &[(usize, LevelId)]) -> bool {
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

    /// Sets the cells in the first row from block `first` on that can take them.
    pub(super) fn set_anywhere(
        &mut self,
        first: usize,
        cells: &[(usize, LevelId)],
    ) -> Option<usize> {
        // A multiple of 64, so that the size of a word does not choose the rows.
        let oldest = self.rows.next_multiple_of(64).saturating_sub(MAX_ROWS_SEARCHED);
        for index in first.max(oldest / WORD)..self.rows.div_ceil(WORD) {
            let block = self.blocks.line(index);
            let mut fitting = !block[ANCHOR];
            let mut rest = cells;
            while let [(column, level), later @ ..] = rest {
                let start = self.starts[*column];
                fitting &= block[start] | block[start + 1 + *level as usize % WIDE];
                rest = later;
            }
            while fitting != 0 {
                let row = index * WORD + fitting.trailing_zeros() as usize;
                let levels = self.levels(row);
                let has_room =
                    cells.iter().all(|&(column, level)| [OPEN, level].contains(&levels[column]));
                if has_room && self.set(row, cells) {
                    return Some(row);
                }
                fitting &= fitting - 1;
            }
        }
        None
    }

    /// The first block, from `first` on, with an open cell in a column up to `last_column`.
    pub(super) fn first_open_block(&self, first: usize, last_column: usize) -> usize {
        let starts = &self.starts[..=last_column];
        let later = self.blocks.chunks(self.blocks.stride).skip(first);
        first + later.take_while(|block| starts.iter().all(|&start| block[start] == 0)).count()
    }

    #[inline(always)]
    fn write(&mut self, row: usize, column: usize, level: LevelId) {
        let atom = self.layout.columns[column].first_atom + level as usize;
        self.levels[row * self.layout.columns.len() + column] = level;
        let piece = &mut self.lines[row * self.pieces + piece_of(self.layout, column, atom)];
        *piece = Piece { word: atom / WORD, cells: piece.cells | 1 << (atom % WORD) };
        let (block, start) = (self.blocks.line_mut(row / WORD), self.starts[column]);
        block[start] &= !(1 << (row % WORD));
        block[start + 1 + level as usize % WIDE] |= 1 << (row % WORD);
    }

    /// Gives each open cell the valid level that is furthest below its share. The first rows
    /// began as the `kept` ones.
    pub(super) fn finish(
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
