//! One move of the search: the row that should take a lost tuple, and the cells that must change.

use super::RowSearch;
use crate::generate::contributions::Contributions;
use crate::generate::offers::Frozen;
use crate::lists::PushAll;

/// Once one row can take a tuple, the most that are tried for it.
const MAX_DETOURS: usize = 16;

impl RowSearch<'_> {
    /// Picks a lost tuple, and gives the best row to take it with the weight that this would gain.
    pub(super) fn propose(&mut self) -> Option<(i64, usize)> {
        self.steps += 1;
        self.work += 150;
        let Self { layout, contributions, offers, cells, .. } = self;
        let pick = self.random.below(contributions.lost.weights.len());
        self.pick = pick;
        offers.want(contributions, pick);
        cells.clear();
        cells.push_all(offers.wanted.iter().map(|&atom| layout.cell_of(atom)));
        let frozen = Frozen { thaws: &self.thaws, step: self.steps };
        if let Some(sketch) = &mut self.sketch {
            self.solver.begin(sketch, cells);
            offers.add_all_rows((self.solver, sketch), contributions, frozen);
            return self.choose();
        }
        offers.add_near_rows(contributions, frozen);
        self.choose().or_else(|| {
            let frozen = Frozen { thaws: &self.thaws, step: self.steps };
            let weight = self.contributions.lost.weights[pick];
            self.offers.add_far_rows(weight, &self.contributions, frozen);
            self.choose()
        })
    }

    /// The best offer once the constraints have had their say. Its changes go to `best_changes`.
    fn choose(&mut self) -> Option<(i64, usize)> {
        let mut best: Option<(i64, usize)> = None;
        let is_constrained =
            self.cells.iter().any(|&(factor, _)| self.solver.is_constrained(factor));
        let mut tries = 0;
        while let Some((hope, row)) = self.offers.take_best(&mut self.random) {
            tries += 1;
            if best.is_some_and(|(score, _)| score >= hope || tries > MAX_DETOURS) {
                break;
            }
            if !is_constrained {
                self.best_changes.clone_from(&self.cells);
                return Some((hope, row));
            }
            if let Some(score) = self.side_effects(row).map(|loss| hope - loss)
                && best.is_none_or(|(best, _)| score > best)
            {
                best = Some((score, row));
                std::mem::swap(&mut self.changes, &mut self.best_changes);
            }
        }
        best
    }

    /// The weight that `row` loses to stay valid with the wanted cells, beyond what its offer counts.
    fn side_effects(&mut self, row: usize) -> Option<i64> {
        self.work += 100;
        let Self { layout, contributions: Contributions { grid, losses, .. }, thaws, .. } = self;
        let column_of = |factor: usize| layout.columns_by_factor.get(factor).copied().flatten();
        let sketch = self.sketch.as_mut().filter(|_| row >= self.kept);
        if !self.solver.detour(&mut self.partials[row], &self.cells, sketch, &mut self.changes) {
            return None;
        }
        let mut loss = 0;
        for column in self.changes.iter().filter_map(|&(factor, _)| column_of(factor)) {
            if !self.offers.has_counted(grid.atom(row, column)) {
                let at = grid.at(row, column);
                if thaws[at] > self.steps {
                    return None;
                }
                loss += losses[at];
            }
        }
        Some(loss)
    }

    pub(super) fn apply(&mut self, row: usize) {
        if let Some(partial) = self.partials.get_mut(row) {
            self.solver.take_detour(partial, &self.best_changes);
        }
        let thaw = self.steps + 2 + self.random.below(3) as u64;
        for &(factor, level) in &self.best_changes {
            // The solver's helpers come after the factors.
            let Some(cell) = self.rows[row].get_mut(factor).filter(|cell| **cell != level) else {
                continue;
            };
            *cell = level;
            let Some((column, level)) = self.layout.place((factor, level)) else { continue };
            self.contributions.change(row, column, level);
            self.thaws[self.contributions.grid.at(row, column)] = thaw;
        }
    }
}
