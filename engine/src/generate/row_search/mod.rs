//! Local search for a smaller suite.
//!
//! Drops the row that alone holds the fewest tuples, then wins the lost tuples back one at a time,
//! each in the row where that gains the most weight and loses the least. A tuple grows heavier
//! each time that winning it gains nothing, which drives the search out of local minima (after WCA,
//! by Fu, Lei, Cai, Lin and Wang). Were all lost tuples to grow, they would soon outweigh thousands
//! of held ones. Where a constraint forbids a change, the solver offers a nearby valid row (as in
//! CAmpactor, by Zhao, Luo, Cai, Wu, Lin, Zhang and Hu).
//!
//! Invariant: every row is valid, and the cells of kept rows never change. A step costs the tuples
//! of the cells that it changes.

mod moves;

use super::contributions::{Contributions, Scope};
use super::layout::{ANCHOR, ColumnLayout};
use super::level_balance::LevelBalance;
use super::offers::Offers;
use super::watchlist::ReviewEnd;
use crate::budget::Budget;
use crate::lists::{Lists, PushAll};
use crate::model::{Cell, Model, PartialRow, Row, fixed_cells};
use crate::random::Random;
use crate::solve::{Partial, Sketch, Solver};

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
    offers: Offers<'a>,
    /// The wanted tuple, as the model names it.
    cells: Vec<Cell>,
    /// Its place among the lost ones.
    pick: usize,
    /// What it implies. Only where most columns are constrained is that worth knowing.
    sketch: Option<Sketch>,
    changes: Vec<Cell>,
    best_changes: Vec<Cell>,
}

impl<'a> RowSearch<'a> {
    /// `rows` are a complete suite that begins with the `kept` rows. `None` if `budget` is cut
    /// short.
    pub(super) fn new(
        layout: &'a ColumnLayout,
        scope: Scope<'a>,
        solver: &'a mut Solver,
        (rows, kept): (&[Row], &[PartialRow]),
        budget: Budget,
        seed: u64,
    ) -> Option<Self> {
        let contributions = Contributions::new(layout, scope, rows, budget)?;
        let mut thaws = vec![0; contributions.losses.len()];
        for (row, cells) in kept.iter().map(|row| fixed_cells(row)).enumerate() {
            for (column, _) in cells.into_iter().filter_map(|cell| layout.place(cell)) {
                thaws[contributions.grid.at(row, column)] = PINNED;
            }
        }
        let mut partials = Vec::new();
        if solver.has_rules() {
            let pinned = |row: usize| kept.get(row).map_or_else(Vec::new, |row| fixed_cells(row));
            partials.push_all(
                rows.iter().enumerate().map(|(index, row)| solver.resume(&pinned(index), row)),
            );
        }
        Some(Self {
            layout,
            solver,
            random: Random::new(seed),
            contributions,
            kept: kept.len(),
            partials,
            thaws: thaws.into(),
            steps: 0,
            work: 0,
            offers: Offers::new(layout, rows.len()),
            pick: 0,
            sketch: matches!(scope, Scope::Essential(_)).then(Sketch::default),
            cells: Vec::new(),
            changes: Vec::new(),
            best_changes: Vec::new(),
            rows: rows.to_vec(),
        })
    }

    /// Wins back the tuples that are lost, and then drops rows one by one, down to `floor`. Gives the
    /// last new suite that had lost none. It spends no more than `patience` on one row.
    pub(super) fn shrink(
        &mut self,
        floor: usize,
        budget: &mut Budget,
        patience: u64,
        found: impl Fn(usize),
    ) -> Option<Vec<Row>> {
        let start = self.work().wrapping_sub(budget.spent());
        let (mut size, mut smallest) = (self.size(), None);
        while self.lost() > 0 || (size > floor && self.may_go_on(budget, start) && self.drop_row())
        {
            let last_hope = self.work().saturating_add(patience);
            while self.lost() > 0 {
                if !self.may_go_on(budget, start) || self.work() > last_hope {
                    return smallest;
                }
                self.step();
            }
            size = smallest.insert(self.suite()).len();
            found(size);
        }
        smallest
    }

    /// See [`Contributions::review`].
    pub(super) fn review(&mut self, complete: &[Row], budget: &mut Budget) -> ReviewEnd {
        self.contributions.review(&self.rows, complete, budget)
    }

    pub(super) fn size(&self) -> usize {
        self.live_rows().count()
    }

    fn step(&mut self) {
        let Some((score, row)) = self.propose() else { return };
        if score <= 0 {
            self.contributions.lost.grow_heavier(self.pick);
        }
        self.apply(row);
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
        budget.spend_to(self.work().wrapping_sub(start));
        budget.left() > 0
    }

    /// Moves cells that cover nothing alone toward their levels' shares, and gives the rows.
    pub(super) fn even_out(
        mut self,
        model: &Model,
        mut budget: Budget,
    ) -> (Vec<Row>, Contributions<'a>) {
        let start = self.work();
        // The model's own order, so that the first factors are served if the work runs out.
        for (factor, &column) in self.layout.columns_by_factor.iter().enumerate() {
            let Some(column) = column else { continue };
            let mut balance =
                LevelBalance::new(&model.factors[factor], self.rows.iter().map(|row| row[factor]));
            for row in (0..self.rows.len()).rev() {
                let (at, old) = (self.contributions.grid.at(row, column), self.rows[row][factor]);
                if self.contributions.losses[at] > 0
                    || self.thaws[at] == PINNED
                    || !self.may_go_on(&mut budget, start)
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
        self.solver.detour(&mut self.partials[row], &[cell], None, changes)
            && changes.iter().all(|&change| change == cell || change.0 >= self.rows[row].len())
    }

    /// Counted work so far, from an arbitrary start.
    fn work(&self) -> u64 {
        self.work + self.offers.work + self.contributions.work() + 2 * self.solver.work()
    }

    pub(super) fn lost(&self) -> usize {
        self.contributions.lost.weights.len()
    }

    fn live_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.rows.len()).filter(|&row| self.contributions.grid.holds(row, ANCHOR))
    }

    pub(super) fn suite(&mut self) -> Vec<Row> {
        self.work += (self.rows.len() * (16 + self.layout.columns.len() / 8)) as u64;
        self.live_rows().map(|row| self.rows[row].clone()).into_vec()
    }

    /// Drops the row that is missed least. False if only kept rows are left.
    fn drop_row(&mut self) -> bool {
        let rows = self.live_rows().skip(self.kept);
        let Some(row) = rows.min_by_key(|&row| self.contributions.alone[row]) else { return false };
        self.work += self.rows.len() as u64;
        self.contributions.remove(row);
        true
    }
}
