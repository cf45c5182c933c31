//! What the efforts and the threads of a stage share, and the steps that they have in common.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::contributions::Scope;
use super::layout::ColumnLayout;
use super::pairs::PairSet;
use super::row_search::RowSearch;
use super::stage::Stage;
use super::start::ConstructedColumns;
use super::{row_order, tuple_counts, work};
use crate::budget::Budget;
use crate::lists::Lists;
use crate::model::Row;
use crate::solve::Solver;
use crate::watch::Progress;

pub(super) struct StageRun<'a> {
    pub(super) stage: Stage<'a>,
    pub(super) layout: &'a ColumnLayout,
    /// Where the first suite was built row by row, the pairs that the search must keep.
    pub(super) essential: Option<&'a PairSet>,
    /// No suite that begins with the kept rows is smaller.
    floor: AtomicUsize,
    /// The size of the smallest complete suite so far.
    smallest: AtomicUsize,
    /// Set when the two meet, in a search that goes by the clock.
    is_settled: &'a AtomicBool,
}

/// A suite that could be handed over.
pub(super) struct Ordered {
    pub(super) rows: Vec<Row>,
    /// What each row after the kept ones adds. `None` if ordering them would take too long.
    pub(super) gains: Option<Vec<u64>>,
}

impl<'a> StageRun<'a> {
    pub(super) fn new(
        stage: Stage<'a>,
        layout: &'a ColumnLayout,
        essential: Option<&'a PairSet>,
        floor: usize,
        is_settled: &'a AtomicBool,
    ) -> Self {
        Self {
            stage,
            layout,
            essential,
            floor: floor.into(),
            smallest: usize::MAX.into(),
            is_settled,
        }
    }

    /// The columns that a construction might cover. Under many constraints none is of use, and a
    /// second greedy pass for the other columns must be affordable.
    pub(super) fn constructible(&self, rows: &[Row]) -> Vec<ConstructedColumns<'a>> {
        let may_grow = self.essential.is_none() && self.pass(rows) <= work::DEFAULT_PASS;
        let mut candidates = ConstructedColumns::candidates(self.layout);
        candidates.retain(|columns| may_grow || columns.is_everything());
        candidates
    }

    /// Whether a move would take so long that the search watches only the scarce tuples.
    pub(super) fn is_watched(&self, rows: &[Row]) -> bool {
        self.essential.is_none()
            && self.pass(rows) > work::DEFAULT_PASS
            && work::fits_search(self.layout, rows.len())
    }

    /// Searches until `budget` is spent, or has lost no row for the work of `patience`.
    pub(super) fn shrink(
        &self,
        solver: &mut Solver,
        mut rows: Vec<Row>,
        (mut budget, patience): (Budget, u64),
        seed: u64,
    ) -> Vec<Row> {
        if self.is_watched(&rows) {
            rows = self.shrink_watched(solver, rows, &mut budget, seed);
        }
        let scope = self.essential.map_or(Scope::All, Scope::Essential);
        if rows.len() > self.floor()
            && !budget.is_spent()
            && work::fits_search(self.layout, rows.len())
            && let Some(mut search) = self.search(solver, &rows, scope, (budget, seed))
        {
            let found = |rows| self.found(rows);
            rows = search.shrink(self.floor(), &mut budget, patience, found).unwrap_or(rows);
        }
        rows
    }

    /// As many rows as `size`, which cover as much as the search can make them.
    pub(super) fn cut(
        &self,
        solver: &mut Solver,
        suite: Ordered,
        size: usize,
        budget: Budget,
    ) -> Ordered {
        let (unlimited, seed) = (Budget::new(u64::MAX), self.stage.request.seed);
        let search = self.can_afford(&suite.rows, work::DEFAULT_PASS);
        match search
            .then(|| self.search(solver, &suite.rows, Scope::All, (unlimited, seed)))
            .flatten()
        {
            Some(search) => {
                let rows = search.cut(size, budget);
                self.order(solver, rows, u64::MAX, unlimited)
            }
            None => suite,
        }
    }

    /// Evens out the free cells and orders the rows, if a pass over their tuples is `affordable`
    /// and `budget` is not cut short.
    pub(super) fn order(
        &self,
        solver: &mut Solver,
        rows: Vec<Row>,
        affordable: u64,
        budget: Budget,
    ) -> Ordered {
        let Stage { model, kept, request, .. } = self.stage;
        let search = self.can_afford(&rows, affordable);
        let search = search.then(|| self.search(solver, &rows, Scope::All, (budget, request.seed)));
        let Some(search) = search.flatten() else { return Ordered { rows, gains: None } };
        let work = work::of_evening_out(self.pass(&rows));
        let (mut rows, contributions) = search.even_out(model, budget.with_work(work));
        let Some(order) = row_order::by_gain(contributions, kept.len(), budget) else {
            return Ordered { rows, gains: None };
        };
        let gains = order.iter().map(|&(_, gain)| gain).into_vec();
        let order = (0..kept.len()).followed_by(order.iter().map(|&(row, _)| row));
        let rows = order.iter().map(|&row| std::mem::take(&mut rows[row])).into_vec();
        Ordered { rows, gains: Some(gains) }
    }

    pub(super) fn search<'s>(
        &'s self,
        solver: &'s mut Solver,
        rows: &[Row],
        scope: Scope<'s>,
        (budget, seed): (Budget, u64),
    ) -> Option<RowSearch<'s>> {
        RowSearch::new(self.layout, scope, solver, (rows, self.stage.kept), budget, seed)
    }

    /// The work of visiting every tuple of every row.
    pub(super) fn pass(&self, rows: &[Row]) -> u64 {
        tuple_counts::pass_work(self.layout, rows.len())
    }

    /// Whether a pass costs at most `pass`, and the suite is one that the default effort can search.
    pub(super) fn can_afford(&self, rows: &[Row], pass: u64) -> bool {
        let is_light = tuple_counts::overhead(self.layout, rows.len()) <= work::DEFAULT_PASS;
        self.pass(rows) <= pass
            && (is_light || pass > work::DEFAULT_PASS)
            && work::fits_search(self.layout, rows.len())
    }

    pub(super) fn smaller(&self, rows: Vec<Row>, other: Option<Vec<Row>>) -> Vec<Row> {
        let rows = other.filter(|other| other.len() < rows.len()).unwrap_or(rows);
        self.found(rows.len());
        rows
    }

    pub(super) fn floor(&self) -> usize {
        self.floor.load(Relaxed)
    }

    pub(super) fn raise_floor(&self, rows: usize) {
        if rows > self.floor.fetch_max(rows, Relaxed) {
            self.report();
        }
    }

    /// Notes a complete suite.
    pub(super) fn found(&self, rows: usize) {
        if rows < self.smallest.fetch_min(rows, Relaxed) {
            self.report();
        }
    }

    fn report(&self) {
        let (rows, floor) = (self.smallest.load(Relaxed), self.floor());
        self.stage.request.watch.report(Progress { rows, lower_bound: floor });
        // Counted searches must not end each other, or the rows would depend on which is quicker.
        if rows <= floor && self.stage.deadline.is_some() {
            self.is_settled.store(true, Relaxed);
        }
    }
}
