//! The greedy generator: in-parameter-order growth (IPOG; Lei, Kacker, Kuhn, Okun and Lawrence).
//!
//! Adds one column at a time. Each row first takes the level that covers the most open slots, and
//! each slot still open then goes into the first row with room for it, or into a new one.
//!
//! Invariant: after a column, every feasible tuple of the columns so far is in some row. Time is
//! about rows times sets of columns, divided by the columns that fit in a word. Only the slots of
//! one column exist at a time.

use super::draft::Draft;
use super::layout::{ANCHOR, ColumnLayout};
use super::open_slots::{OpenSlots, StemCells, each_stem};
use crate::lists::Lists;
use crate::model::{Cell, LevelId};
use crate::random::Random;

/// Adds cells and rows to `draft` until it covers every feasible tuple of `layout`.
pub(super) fn grow(layout: &ColumnLayout, draft: &mut Draft, random: &mut Random) {
    if draft.rows == 0 {
        draft.push();
    }
    for column in 1..layout.columns.len() {
        let slots = layout
            .families
            .iter()
            .filter_map(|family| OpenSlots::new(layout, family, column))
            .into_vec();
        let mut step = ColumnGrowth { layout, draft, column, slots, first_open_block: 0 };
        if !step.slots.is_empty() {
            step.extend_rows(random);
            step.place_leftovers();
        }
    }
}

/// The work on one column.
struct ColumnGrowth<'a, 'b> {
    layout: &'a ColumnLayout,
    draft: &'a mut Draft<'b>,
    column: usize,
    slots: Vec<OpenSlots<'a>>,
    /// No row in an earlier block has room for anything.
    first_open_block: usize,
}

impl ColumnGrowth<'_, '_> {
    fn extend_rows(&mut self, random: &mut Random) {
        let width = self.layout.width(self.column);
        for row in 0..self.draft.rows {
            if !self.draft.is_open(row, self.column) {
                self.cover(row);
            }
        }

        let (scores, covered) = (&mut vec![0; width][..], &mut vec![0; width][..]);
        let mut previous = random.below(width);
        let is_constrained = self.layout.columns[self.column].is_constrained;
        let mut left: usize = self.slots.iter().map(OpenSlots::count_open).sum();
        for row in 0..self.draft.rows {
            if left == 0 && !is_constrained {
                break;
            }
            if !self.draft.is_open(row, self.column) {
                continue;
            }
            let mut is_useful = false;
            for slots in &mut self.slots {
                is_useful |= slots.score(self.draft.levels(row), self.draft.line(row), scores);
            }
            if !is_useful && !is_constrained {
                continue;
            }
            while let Some(level) = self.best_level(row, scores, covered, previous) {
                if self.draft.set(row, &[(self.column, level as LevelId)]) {
                    for slots in &mut self.slots {
                        slots.cover_scored(self.draft.line(row), level as LevelId);
                    }
                    covered[level] += u64::from(scores[level]);
                    left -= scores[level] as usize;
                    previous = level;
                    break;
                }
                scores[level] = 0;
            }
            scores.fill(0);
        }
    }

    /// The level with the highest score, then the one that has covered least, then the next after
    /// `previous`. A cell that would cover nothing stays open, unless it has no choice.
    fn best_level(
        &self,
        row: usize,
        scores: &[u32],
        covered: &[u64],
        previous: usize,
    ) -> Option<usize> {
        let width = scores.len();
        let (mut best, mut possible) = (0, 0);
        let (mut level, mut tried) = (previous, 0);
        while tried < width {
            tried += 1;
            level = if level + 1 == width { 0 } else { level + 1 };
            if self.draft.may_hold(row, self.column, level as LevelId) {
                let is_better = scores[level] > scores[best]
                    || (scores[level] == scores[best] && covered[level] < covered[best]);
                best = if possible == 0 || is_better { level } else { best };
                possible += 1;
            }
        }
        (scores[best] > 0 || possible == 1).then_some(best)
    }

    fn place_leftovers(&mut self) {
        for family in 0..self.slots.len() {
            let ((between, length), mut stem) = (self.slots[family].stem_shape(), 0);
            each_stem(self.layout, between, length, &mut Vec::new(), &mut |cells, _| {
                if self.slots[family].has_open(stem) {
                    for level in 0..self.layout.width(self.column) {
                        self.place_line(family, stem, cells, level as LevelId);
                    }
                }
                stem += 1;
            });
        }
    }

    /// Places the open slots of one stem and level.
    fn place_line(&mut self, family: usize, stem: usize, cells: &StemCells, level: LevelId) {
        let mut next = self.slots[family].next_open(stem, level, 0);
        if next.is_none() {
            return;
        }
        let mut tuple = [&[(ANCHOR, 0), (self.column, level)], cells].concat();
        let mut constrained = self.constrained(&tuple);
        let shared = match &constrained[..] {
            [] => None,
            cells => match self.draft.solver.start(cells) {
                None => return,
                feasible => feasible,
            },
        };
        while let Some(atom) = next {
            let column = self.layout.column_of[atom];
            tuple[0] = (column, (atom - self.layout.columns[column].first_atom) as LevelId);
            let is_feasible = match &shared {
                Some(shared) if self.layout.columns[column].is_constrained => {
                    let (solver, low) =
                        (&mut *self.draft.solver, self.layout.cell(column, tuple[0].1));
                    constrained.push(low);
                    let is_feasible =
                        solver.may_hold(shared, low) && solver.is_feasible(&constrained);
                    constrained.pop();
                    is_feasible
                }
                _ => true,
            };
            if is_feasible {
                self.place(&tuple);
            }
            next = self.slots[family].next_open(stem, level, atom + 1);
        }
    }

    fn place(&mut self, tuple: &[(usize, LevelId)]) {
        self.first_open_block = self.draft.first_open_block(self.first_open_block, self.column);
        let row = self.draft.set_anywhere(self.first_open_block, tuple).unwrap_or_else(|| {
            let row = self.draft.push();
            assert!(self.draft.set(row, tuple), "a feasible tuple fits an empty row");
            row
        });
        self.cover(row);
    }

    fn cover(&mut self, row: usize) {
        let levels = self.draft.levels(row);
        for slots in &mut self.slots {
            slots.cover(levels, self.draft.line(row), levels[self.column]);
        }
    }

    fn constrained(&self, cells: &[(usize, LevelId)]) -> Vec<Cell> {
        let cells = cells.iter().filter(|&&(column, _)| self.layout.columns[column].is_constrained);
        cells.map(|&(column, level)| self.layout.cell(column, level)).into_vec()
    }
}
