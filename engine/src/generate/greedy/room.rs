//! Finds a row with room for a tuple, among those that have an open cell.
//!
//! Each atom has a line with a bit for each such row, which is set if the row holds the atom or is
//! open in its column. The AND of a tuple's lines leaves the rows that can take it.

use super::draft::CHUNK;
use super::draft::{Draft, OPEN};
use super::scoring::next_in_all;
use crate::bits::{BitWord, WORD};
use crate::generate::layout::{ColumnLayout, WIDE};
use crate::model::LevelId;

/// So many rows with room are compared, for the one that has most of the tuple already.
const CANDIDATES: usize = 4;

pub(super) struct Room<'a> {
    layout: &'a ColumnLayout,
    /// Some may have filled up since they were listed.
    rows: Vec<usize>,
    /// By row of the draft. It may be shorter than the suite.
    is_listed: Vec<bool>,
    /// The lines are up to date for the columns before this one.
    columns: usize,
    /// Where each column's lines begin. The levels of a wide column share lines, so those only
    /// narrow a search.
    first_lines: Vec<usize>,
    /// The bits past the last row are set.
    lines: Vec<BitWord>,
    /// The words in a line.
    stride: usize,
    /// Scratch space: where the lines of the tuple at hand begin.
    starts: Vec<usize>,
}

impl<'a> Room<'a> {
    pub(super) fn new(layout: &'a ColumnLayout) -> Self {
        let mut first_lines = vec![0];
        for column in 0..layout.columns.len() {
            first_lines.push(first_lines[column] + layout.width(column).min(WIDE));
        }
        let (rows, is_listed, lines, starts) = Default::default();
        Self { layout, rows, is_listed, columns: 1, first_lines, lines, stride: 0, starts }
    }

    /// Sets the cells of a feasible `tuple` in some row, and tells which. Its first cell is in the
    /// column that is being added.
    pub(super) fn place(&mut self, draft: &mut Draft, tuple: &[(usize, LevelId)]) -> usize {
        if tuple[0].0 >= self.columns {
            self.catch_up(draft, tuple[0].0 + 1);
        }
        let place = self.set_in_listed_row(draft, tuple).unwrap_or_else(|| {
            let row = draft.push();
            let is_set = draft.set(row, tuple);
            assert!(is_set || draft.solver.has_given_up(), "a feasible tuple fits an empty row");
            self.list(row)
        });
        for &(column, level) in tuple {
            self.note(place, column, level);
        }
        self.rows[place]
    }

    /// Gives the row's place in the list.
    fn set_in_listed_row(
        &mut self,
        draft: &mut Draft,
        tuple: &[(usize, LevelId)],
    ) -> Option<usize> {
        self.starts.clear();
        for &(column, level) in tuple {
            self.starts.push((self.first_lines[column] + level as usize % WIDE) * self.stride);
        }
        let mut from = 0;
        loop {
            // The fewest cells to set, and the place of that row.
            let (mut best, mut compared) = (None, 0);
            while compared < CANDIDATES
                && let Some(place) = next_in_all(&self.lines, &self.starts, from, self.rows.len())
            {
                from = place + 1;
                let Some(lacking) = draft.lacking(self.rows[place], tuple) else { continue };
                if best.is_none_or(|(fewest, _)| lacking < fewest) {
                    best = Some((lacking, place));
                }
                compared += if lacking <= 1 { CANDIDATES } else { 1 };
            }
            let (_, place) = best?;
            if draft.set(self.rows[place], tuple) {
                return Some(place);
            }
            // The rows that it was compared with get their turn again.
            if compared > 1 {
                from = from.min(place + 1);
            }
        }
    }

    /// Takes in the columns up to `end`. If most listed rows are full, it starts anew without them.
    fn catch_up(&mut self, draft: &Draft, end: usize) {
        let has_room = |&&row: &&usize| draft.levels(row)[..self.columns].contains(&OPEN);
        let mut known = self.columns;
        if self.rows.len() > 256
            && 4 * self.rows.iter().filter(has_room).count() < 3 * self.rows.len()
        {
            (known, self.rows, self.is_listed) = (1, Vec::new(), Vec::new());
            self.lines.fill(BitWord::MAX);
        }
        self.columns = end;
        self.is_listed.resize(draft.rows, false);
        for place in 0..self.rows.len() {
            self.note_cells(place, draft.levels(self.rows[place]), known);
        }
        for row in 0..draft.rows {
            let levels = draft.levels(row);
            if !self.is_listed[row] && levels[known..end].contains(&OPEN) {
                let place = self.list(row);
                self.note_cells(place, levels, 1);
            }
        }
    }

    fn list(&mut self, row: usize) -> usize {
        if self.rows.len() == self.stride * WORD {
            let (count, old) = (self.first_lines[self.layout.columns.len()], self.stride);
            self.stride = (old + old / 2 + 1).next_multiple_of(CHUNK);
            let mut lines = vec![BitWord::MAX; count * self.stride];
            for line in 0..if old > 0 { count } else { 0 } {
                lines[line * self.stride..][..old]
                    .copy_from_slice(&self.lines[line * old..][..old]);
            }
            self.lines = lines;
        }
        self.is_listed.resize(self.is_listed.len().max(row + 1), false);
        self.is_listed[row] = true;
        self.rows.push(row);
        self.rows.len() - 1
    }

    fn note_cells(&mut self, place: usize, levels: &[LevelId], first: usize) {
        for (column, &level) in levels.iter().enumerate().take(self.columns).skip(first) {
            if level != OPEN {
                self.note(place, column, level);
            }
        }
    }

    /// The row at this `place` now has room for no other level of the column.
    #[inline]
    fn note(&mut self, place: usize, column: usize, level: LevelId) {
        let (lines, stride, bit) = (&mut self.lines[..], self.stride, 1 << (place % WORD));
        let first = self.first_lines[column] * stride + place / WORD;
        let (mut word, end) = (first, self.first_lines[column + 1] * stride);
        while word < end {
            lines[word] &= !bit;
            word += stride;
        }
        lines[first + level as usize % WIDE * stride] |= bit;
    }
}
