//! Puts each slot that is still open into a row with room for it, or into a new one.

use std::ops::Range;

use super::ColumnGrowth;
use super::room::Room;
use crate::lists::Lists;
use crate::model::{Cell, LevelId};

/// The rows whose cells have changed since the slots were scored.
struct Changed {
    rows: Vec<usize>,
    /// By row. It may be shorter than the suite.
    is_listed: Vec<bool>,
}

/// The slots of one stem and level.
struct StemSlots {
    /// Which of the column's `slots` has it.
    part: usize,
    /// The sets of its run that are not done. Its own is the last.
    sets: Range<usize>,
    stem: usize,
    level: LevelId,
}

impl ColumnGrowth<'_, '_> {
    /// A changed row may cover other slots too. It closes at once only those of the run of sets at
    /// hand, and the others when their run begins, however often it has changed by then.
    ///
    /// False if the follower ended it.
    pub(super) fn place_leftovers(&mut self, room: &mut Room) -> bool {
        let mut changed = Changed { rows: Vec::new(), is_listed: Vec::new() };
        for part in (0..self.slots.len()).rev() {
            self.slots[part].trim();
            let mut run = usize::MAX..usize::MAX;
            for set in (0..self.slots[part].live_sets()).rev() {
                if set < run.start {
                    run = self.slots[part].run_to(set);
                    self.slots[part].cover(run.clone(), self.draft, self.column, &changed.rows);
                }
                let mut next = self.slots[part].next_open_stem(set, 0);
                while let Some(stem) = next {
                    for level in 0..self.layout.width(self.column) as LevelId {
                        let line = StemSlots { part, sets: run.start..set + 1, stem, level };
                        self.place_line(line, room, &mut changed);
                    }
                    if !(self.follower)(0.9) {
                        return false;
                    }
                    next = self.slots[part].next_open_stem(set, stem + 1);
                }
            }
        }
        true
    }

    fn place_line(&mut self, line: StemSlots, room: &mut Room, changed: &mut Changed) {
        let (StemSlots { part, sets, stem, level }, column) = (line, self.column);
        let set = sets.end - 1;
        let mut next = self.slots[part].next_open(set, stem, level, 0);
        if next.is_none() {
            return;
        }
        let mut tuple = vec![(column, level)];
        self.slots[part].push_stem_cells(set, stem, &mut tuple);
        let (shared_cells, mut constrained) = (tuple.len(), self.constrained(&tuple));
        let shared_constrained = constrained.len();
        let shared = match &constrained[..] {
            [] => None,
            cells => match self.draft.solver.start(cells) {
                None => return,
                feasible => feasible,
            },
        };
        while let Some(low) = next {
            tuple.truncate(shared_cells);
            constrained.truncate(shared_constrained);
            self.slots[part].push_low_cells(low, &mut tuple);
            let (solver, mut is_feasible) = (&mut *self.draft.solver, true);
            for &(column, level) in &tuple[shared_cells..] {
                if self.layout.columns[column].is_constrained {
                    let cell = self.layout.cell(column, level);
                    is_feasible &= shared.as_ref().is_none_or(|row| solver.may_hold(row, cell));
                    constrained.push(cell);
                }
            }
            let is_settled = constrained.len() == shared_constrained || constrained.len() == 1;
            if is_feasible && (is_settled || solver.is_feasible(&constrained)) {
                let row = room.place(self.draft, &tuple);
                self.slots[part].cover(sets.clone(), self.draft, column, &[row]);
                changed.note(row);
            }
            next = self.slots[part].next_open(set, stem, level, low + 1);
        }
    }

    fn constrained(&self, cells: &[(usize, LevelId)]) -> Vec<Cell> {
        let cells = cells.iter().filter(|&&(column, _)| self.layout.columns[column].is_constrained);
        cells.map(|&(column, level)| self.layout.cell(column, level)).into_vec()
    }
}

impl Changed {
    fn note(&mut self, row: usize) {
        if row >= self.is_listed.len() {
            self.is_listed.resize(row + 1, false);
        }
        if !std::mem::replace(&mut self.is_listed[row], true) {
            self.rows.push(row);
        }
    }
}
