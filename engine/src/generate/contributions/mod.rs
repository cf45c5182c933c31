//! What each cell and each row of a suite alone contributes, and which tuples it has lost.
//!
//! Of the pairs of the rows `a0 b0 c0` and `a0 b0 c1`, the first row alone holds two: `(a0, c0)`
//! and `(b0, c0)`. Changing its `c` would lose both, and changing its `a` or its `b` one, so its
//! `losses` are 1, 1 and 2 while every weight is 1.
//!
//! As in FastCA (Lin, Cai, Luo, Lin and Zhang), these are kept up to date, so that a move is judged
//! without looking at a tuple. Making it visits the cell's own tuples.

mod visits;

use super::grid::Grid;
use super::layout::{ANCHOR, ColumnLayout};
use super::lost_tuples::LostTuples;
use super::pairs::PairSet;
use super::scarce::ScarceTuples;
use super::tuple_counts::{TupleCounts, has_few_tuples};
use super::watchlist::{ReviewEnd, Watchlist};
use crate::budget::Budget;
use crate::lists::Lists;
use crate::model::{LevelId, Row};
use visits::{Visit, VisitKind};

pub(super) struct Contributions<'a> {
    layout: &'a ColumnLayout,
    pub(super) grid: Grid<'a>,
    counts: TupleCounts<'a>,
    /// If there is one, it stands in for `counts`.
    watchlist: Option<Watchlist>,
    /// By row, then column: the weight of the cell's tuples that no other row holds.
    pub(super) losses: Box<[i64]>,
    /// For each row, how many tuples only it holds.
    pub(super) alone: Box<[i64]>,
    pub(super) lost: LostTuples,
    /// The outer columns of the tuples being visited.
    path: Box<[usize]>,
    depth: usize,
    work: u64,
}

/// The tuples that count.
#[derive(Clone, Copy)]
pub(super) enum Scope<'a> {
    All,
    Essential(&'a PairSet),
    /// Those that [`Contributions::review`] has put on a watchlist.
    Watched,
}

impl<'a> Contributions<'a> {
    /// `None` if `budget` is cut short.
    pub(super) fn new(
        layout: &'a ColumnLayout,
        scope: Scope<'a>,
        rows: &[Row],
        budget: Budget,
    ) -> Option<Self> {
        let essential = if let Scope::Essential(pairs) = scope { Some(pairs) } else { None };
        let is_watched = matches!(scope, Scope::Watched);
        let tabled = if has_few_tuples(layout) && !is_watched { layout.tuples } else { 0 };
        let mut suite = Self {
            layout,
            grid: Grid::new(layout, rows),
            counts: TupleCounts::new(layout, essential, if is_watched { 0 } else { rows.len() }),
            watchlist: is_watched.then(|| Watchlist::new(layout)),
            losses: vec![0; rows.len() * layout.columns.len()].into(),
            alone: vec![0; rows.len()].into(),
            path: vec![ANCHOR; layout.stride()].into(),
            lost: LostTuples::new(layout, tabled),
            depth: 0,
            work: 0,
        };
        let mut budget = budget.with_work(u64::MAX);
        if suite.counts.is_counting() {
            for kind in [VisitKind::Register, VisitKind::Audit] {
                for row in 0..rows.len() {
                    suite.visit_row(row, kind);
                    budget.spend_to(suite.work());
                    if budget.left() == 0 {
                        break;
                    }
                }
            }
        } else if !is_watched {
            let Self { grid, losses, alone, .. } = &mut suite;
            ScarceTuples::<1>::new(layout, grid, essential).each(
                &mut budget,
                |atoms, holders, _| {
                    alone[holders[0]] += 1;
                    atoms
                        .iter()
                        .for_each(|&atom| losses[grid.at(holders[0], layout.column_of[atom])] += 1);
                },
            );
        }
        (budget.left() > 0).then_some(suite)
    }

    /// Watches the tuples that have become scarce. `rows` are the grid's, and `complete` is any
    /// complete suite.
    pub(super) fn review(
        &mut self,
        rows: &[Row],
        complete: &[Row],
        budget: &mut Budget,
    ) -> ReviewEnd {
        let Some(watchlist) = &mut self.watchlist else { return ReviewEnd::Unfinished };
        let mut both = Grid::new(self.layout, &rows.iter().followed_by(complete));
        for row in (0..both.rows).filter(|&row| row >= rows.len() || !self.grid.holds(row, ANCHOR))
        {
            both.set_aside(row);
        }
        let known = watchlist.len();
        let review = watchlist.review(self.layout, &both, budget);
        self.lost.grow_table(watchlist.len());
        for number in known..watchlist.len() {
            let atoms = watchlist.tuple(number).iter().map(|&atom| atom as usize);
            match watchlist.holders(number) {
                (0, _) => self.lost.lose(number, atoms),
                (1, row) => {
                    self.alone[row] += 1;
                    atoms.for_each(|atom| {
                        self.losses[self.grid.at(row, self.layout.column_of[atom])] += 1
                    });
                }
                _ => {}
            }
        }
        review
    }

    pub(super) fn work(&self) -> u64 {
        self.work + self.counts.work + self.watchlist.as_ref().map_or(0, |list| list.work)
    }

    /// Takes a row out, and lists the tuples lost.
    pub(super) fn remove(&mut self, row: usize) {
        self.visit_row(row, VisitKind::Leave);
        self.grid.flip_row(row);
    }

    /// Takes a row out more quickly. After this only `alone` is right.
    pub(super) fn retire(&mut self, row: usize) {
        self.visit_row(row, VisitKind::Retire);
        self.grid.flip_row(row);
    }

    pub(super) fn change(&mut self, row: usize, column: usize, level: LevelId) {
        self.visit_cell(column, Visit { row, kind: VisitKind::Leave });
        self.grid.set(row, column, level);
        self.visit_cell(column, Visit { row, kind: VisitKind::Enter });
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::model::{Family, Model};
    use crate::random::Random;
    use crate::solve::Solver;

    #[test]
    fn losses_match_a_recount_whether_tuples_are_counted_or_rows_compared() {
        for (factors, is_counting) in [(9, true), (110, false)] {
            let model = Model::of_widths(&vec![2; factors]);
            let families =
                [Family::new(0..factors, 2), Family::new([0, 3, 4, 8], 3), Family::new([5], 1)];
            let layout = ColumnLayout::new(&model, &families, &mut Solver::new(&model).unwrap());
            let random = &mut Random::new(0);
            let row = |_| (0..factors).map(|_| random.below(2) as LevelId).collect();
            let mut rows: Vec<Row> = (0..6).map(row).collect();
            let mut contributions =
                Contributions::new(&layout, Scope::All, &rows, Budget::new(0)).unwrap();
            assert_eq!(contributions.counts.is_counting(), is_counting);

            // Only tuples that the suite once held have a weight, so these changes are taken back.
            let changes = (0..20).map(|_| (random.below(5), random.below(factors))).collect_vec();
            for &(row, factor) in changes.iter().chain(&changes) {
                rows[row][factor] ^= 1;
                contributions.change(row, factor + 1, rows[row][factor]);
            }
            contributions.remove(5);

            let (mut losses, mut lost) = (vec![0; contributions.losses.len()], 0);
            for set in families
                .iter()
                .flat_map(|family| family.factors.iter().combinations(family.strength))
            {
                let tuple = |row: &usize| {
                    set.iter().fold(0, |tuple, &&factor| 2 * tuple + rows[*row][factor])
                };
                let holders = (0..5).into_group_map_by(tuple);
                lost += usize::from(!holders.contains_key(&tuple(&5)));
                for alone in holders.values().filter(|holders| holders.len() == 1) {
                    set.iter().for_each(|&&factor| {
                        losses[contributions.grid.at(alone[0], factor + 1)] += 1
                    });
                }
            }
            (0..6).for_each(|row| contributions.losses[contributions.grid.at(row, ANCHOR)] = 0);
            assert_eq!(
                (&*contributions.losses, contributions.lost.weights.len()),
                (&losses[..], lost)
            );
        }
    }
}
