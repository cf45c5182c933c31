//! Local search for a smaller suite.
//!
//! Drops the row that alone holds the fewest tuples, then wins the lost tuples back one at a time,
//! each in the row where that gains the most weight and loses the least. A tuple grows heavier
//! while it stays lost, which drives the search out of local minima (as in WCA, by Fu, Lei, Cai,
//! Lin and Wang). Where a constraint forbids a change, the solver offers a nearby valid row (as in
//! CAmpactor, by Zhao, Luo, Cai, Wu, Lin, Zhang and Hu).
//!
//! Invariant: every row is valid, and the cells of kept rows never change. A step costs the tuples
//! of the cells that it changes.

use super::contributions::Contributions;
use super::layout::{ANCHOR, ColumnLayout};
use super::level_balance::LevelBalance;
use crate::budget::Budget;
use crate::model::{Cell, LevelId, Model, PartialRow, Row, fixed_cells};
use crate::random::Random;
use crate::solve::{Partial, Solver};

/// The step at which a kept row's cell may change.
const PINNED: u64 = u64::MAX;

pub(super) struct RowSearch<'a> {
    layout: &'a ColumnLayout,
    solver: &'a mut Solver,
    random: Random,
    contributions: Contributions<'a>,
    /// Dropped rows keep their place.
    rows: Vec<Row>,
    kept: usize,
    /// The solver's view of each row, with only its kept cells fixed. Empty without constraints.
    partials: Vec<Partial>,
    /// By row, then column: the first step at which the cell may change again.
    thaws: Box<[u64]>,
    steps: u64,
    work: u64,
    /// The tuple to win back, as atoms.
    wanted: Vec<usize>,
    /// The rows that might take it, with the most that each could gain.
    offers: Vec<(i64, usize)>,
    gains: Box<[i64]>,
    near: Box<[u64]>,
    cells: Vec<Cell>,
    changes: Vec<Cell>,
    best_changes: Vec<Cell>,
}

impl<'a> RowSearch<'a> {
    /// `rows` are a complete suite that begins with the `kept` rows.
    pub(super) fn new(
        layout: &'a ColumnLayout,
        solver: &'a mut Solver,
        rows: Vec<Row>,
        kept: &[PartialRow],
        seed: u64,
    ) -> Self {
        let contributions = Contributions::new(layout, &rows);
        let words = contributions.grid.words;
        let mut thaws = vec![0; contributions.losses.len()];
        for (row, cells) in kept.iter().map(|row| fixed_cells(row)).enumerate() {
            for (column, _) in cells.into_iter().filter_map(|cell| layout.place(cell)) {
                thaws[contributions.grid.at(row, column)] = PINNED;
            }
        }
        let mut partials = Vec::new();
        if solver.has_rules() {
            let pinned = |row: usize| kept.get(row).map_or_else(Vec::new, |row| fixed_cells(row));
            partials.extend(
                rows.iter().enumerate().map(|(index, row)| solver.resume(&pinned(index), row)),
            );
        }
        Self {
            layout,
            solver,
            random: Random::new(seed),
            contributions,
            kept: kept.len(),
            partials,
            thaws: thaws.into(),
            steps: 0,
            work: 0,
            wanted: Vec::new(),
            offers: Vec::new(),
            gains: vec![0; rows.len()].into(),
            near: vec![0; words].into(),
            cells: Vec::new(),
            changes: Vec::new(),
            best_changes: Vec::new(),
            rows,
        }
    }

    /// Looks for smaller complete suites, down to `floor` rows, and gives the last one it finds.
    pub(super) fn shrink(
        mut self,
        floor: usize,
        mut budget: Budget,
        found: impl Fn(usize),
    ) -> Vec<Row> {
        let start = self.work();
        let mut smallest = self.suite();
        while smallest.len() > floor && self.may_go_on(&mut budget, start) && self.drop_row() {
            while self.lost() > 0 {
                if !self.may_go_on(&mut budget, start) {
                    return smallest;
                }
                if let Some((_, row)) = self.propose() {
                    self.apply(row);
                }
                self.contributions.lost.grow_heavier();
            }
            smallest = self.suite();
            found(smallest.len());
        }
        smallest
    }

    /// Drops all but `size` rows, then takes the changes that lose no more than they win.
    pub(super) fn cut(mut self, size: usize, mut budget: Budget) -> Vec<Row> {
        for _ in size..self.rows.len() {
            self.drop_row();
        }
        let start = self.work();
        let (mut best, mut fewest_lost) = (self.suite(), self.lost());
        while self.lost() > 0 && self.may_go_on(&mut budget, start) {
            if let Some((0.., row)) = self.propose() {
                self.apply(row);
            }
            if self.lost() < fewest_lost {
                (best, fewest_lost) = (self.suite(), self.lost());
            }
        }
        best
    }

    /// Charges `budget` for the work since `start`, and tells whether any is left.
    fn may_go_on(&self, budget: &mut Budget, start: u64) -> bool {
        budget.spend_to(self.work() - start);
        budget.left() > 0
    }

    /// Moves cells that cover nothing alone toward their levels' shares, and gives the rows.
    pub(super) fn even_out(mut self, model: &Model, work: u64) -> (Vec<Row>, Contributions<'a>) {
        let end = self.work().saturating_add(work);
        // The model's own order, so that the first factors are served if the work runs out.
        for (factor, &column) in self.layout.columns_by_factor.iter().enumerate() {
            let Some(column) = column else { continue };
            let mut balance =
                LevelBalance::new(&model.factors[factor], self.rows.iter().map(|row| row[factor]));
            for row in (0..self.rows.len()).rev() {
                let (at, old) = (self.contributions.grid.at(row, column), self.rows[row][factor]);
                if self.contributions.losses[at] > 0
                    || self.thaws[at] == PINNED
                    || self.work() > end
                {
                    continue;
                }
                balance.put_back(old);
                let level =
                    balance.take(|level| level == old || self.changes_alone(row, (factor, level)));
                if level != Some(old) {
                    self.apply(row);
                }
            }
        }
        (self.rows, self.contributions)
    }

    /// Whether `row` can take the cell with no other change to a factor. It goes to `best_changes`.
    fn changes_alone(&mut self, row: usize, cell: Cell) -> bool {
        let changes = &mut self.best_changes;
        if !self.solver.is_constrained(cell.0) {
            *changes = vec![cell];
            return true;
        }
        self.solver.detour(&mut self.partials[row], &[cell], changes)
            && changes.iter().all(|&change| change == cell || change.0 >= self.rows[row].len())
    }

    /// Counted work so far, from an arbitrary start.
    fn work(&self) -> u64 {
        self.work + self.contributions.work() + 2 * self.solver.work()
    }

    fn lost(&self) -> usize {
        self.contributions.lost.weights.len()
    }

    fn live_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.rows.len()).filter(|&row| self.contributions.grid.holds(row, ANCHOR))
    }

    fn suite(&mut self) -> Vec<Row> {
        self.work += (self.rows.len() * (16 + self.layout.columns.len() / 8)) as u64;
        self.live_rows().map(|row| self.rows[row].clone()).collect()
    }

    /// Drops the row that is missed least. False if only kept rows are left.
    fn drop_row(&mut self) -> bool {
        let rows = self.live_rows().skip(self.kept);
        let Some(row) = rows.min_by_key(|&row| self.contributions.alone[row]) else { return false };
        self.work += self.rows.len() as u64;
        self.contributions.remove(row);
        true
    }

    /// Picks a lost tuple, and gives the best row to take it with the weight that this would gain.
    fn propose(&mut self) -> Option<(i64, usize)> {
        self.steps += 1;
        self.work += 150;
        let lost = &self.contributions.lost;
        let pick = self.random.below(lost.weights.len());
        self.wanted.clear();
        self.cells.clear();
        for &atom in &lost.atoms[pick * lost.stride..][..lost.stride] {
            let (atom, column) = (atom as usize, self.layout.column_of[atom as usize]);
            if column != ANCHOR {
                self.wanted.push(atom);
                self.cells.push(
                    self.layout
                        .cell(column, (atom - self.layout.columns[column].first_atom) as LevelId),
                );
            }
        }
        self.offers.clear();
        (0..self.wanted.len()).for_each(|index| self.offer_near_rows(self.wanted[index]));
        self.choose().or_else(|| {
            self.offer_far_rows(self.contributions.lost.weights[pick]);
            self.choose()
        })
    }

    /// Offers the rows that lack only `atom` of the wanted tuple.
    fn offer_near_rows(&mut self, atom: usize) {
        let (holders, words, near) =
            (&*self.contributions.grid.holders, self.contributions.grid.words, &mut *self.near);
        near.copy_from_slice(&holders[..words]);
        for &other in self.wanted.iter().filter(|&&other| other != atom) {
            let mut word = 0;
            while word < words {
                near[word] &= holders[other * words + word];
                word += 1;
            }
        }

        let (atoms, weights, stride) = (
            &self.contributions.lost.atoms[..],
            &self.contributions.lost.weights[..],
            self.contributions.lost.stride,
        );
        self.work += (10 + atoms.len() / 2 + 4 * words) as u64;
        let mut at = 0;
        while at < atoms.len() {
            if atoms[at] as usize == atom {
                let tuple = &atoms[at - at % stride..][..stride];
                self.work += (4 + 2 * words) as u64;
                let mut word = 0;
                while word < words {
                    let (mut rows, mut cell) = (near[word], 0);
                    while cell < stride {
                        if tuple[cell] as usize != atom {
                            rows &= holders[tuple[cell] as usize * words + word];
                        }
                        cell += 1;
                    }
                    while rows != 0 {
                        self.gains[word * 64 + rows.trailing_zeros() as usize] +=
                            weights[at / stride] as i64;
                        rows &= rows - 1;
                    }
                    word += 1;
                }
            }
            at += 1;
        }

        let column = self.layout.column_of[atom];
        for (word, &rows) in near.iter().enumerate() {
            let mut rows = rows;
            while rows != 0 {
                let row = word * 64 + rows.trailing_zeros() as usize;
                let at = self.contributions.grid.at(row, column);
                if self.thaws[at] <= self.steps {
                    self.offers.push((self.gains[row] - self.contributions.losses[at], row));
                }
                self.gains[row] = 0;
                self.work += 3;
                rows &= rows - 1;
            }
        }
    }

    /// Offers the rows that lack several cells of the wanted tuple, counting only its own weight.
    fn offer_far_rows(&mut self, weight: u32) {
        self.work += (self.rows.len() * self.wanted.len() * 2) as u64;
        for row in 0..self.rows.len() {
            let (mut score, mut lacking, mut is_free) =
                (i64::from(weight), 0, self.contributions.grid.holds(row, ANCHOR));
            let mut wanted = &self.wanted[..];
            while let [atom, rest @ ..] = wanted
                && is_free
            {
                if !self.contributions.grid.holds(row, *atom) {
                    let at = self.contributions.grid.at(row, self.layout.column_of[*atom]);
                    score -= self.contributions.losses[at];
                    is_free = self.thaws[at] <= self.steps;
                    lacking += 1;
                }
                wanted = rest;
            }
            if is_free && lacking > 1 {
                self.offers.push((score, row));
            }
        }
    }

    /// The best offer once the constraints have had their say. Its changes go to `best_changes`.
    fn choose(&mut self) -> Option<(i64, usize)> {
        let mut best: Option<(i64, usize)> = None;
        let is_constrained =
            self.cells.iter().any(|&(factor, _)| self.solver.is_constrained(factor));
        while !self.offers.is_empty() {
            let (offers, start) = (&self.offers[..], self.random.below(self.offers.len()));
            self.work += 4 + offers.len() as u64 / 2;
            let (mut top, mut seen) = (start, 1);
            while seen < offers.len() {
                let index = if start + seen < offers.len() {
                    start + seen
                } else {
                    start + seen - offers.len()
                };
                if offers[index].0 > offers[top].0 {
                    top = index;
                }
                seen += 1;
            }
            let (hope, row) = self.offers.swap_remove(top);
            if best.is_some_and(|(score, _)| score >= hope) {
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

    /// The weight that `row` loses in other cells to stay valid with the wanted ones.
    fn side_effects(&mut self, row: usize) -> Option<i64> {
        self.work += 100;
        if !self.solver.detour(&mut self.partials[row], &self.cells, &mut self.changes) {
            return None;
        }
        let mut loss = 0;
        for change in self.changes.iter().filter(|change| !self.cells.contains(change)) {
            if let Some(&Some(column)) = self.layout.columns_by_factor.get(change.0) {
                let at = self.contributions.grid.at(row, column);
                if self.thaws[at] > self.steps {
                    return None;
                }
                loss += self.contributions.losses[at];
            }
        }
        Some(loss)
    }

    fn apply(&mut self, row: usize) {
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
