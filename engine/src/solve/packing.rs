//! Can so many valid rows hold these tuples? One question to the SAT solver, with a copy of the
//! clauses for each row.

use super::clauses::{Clauses, VarId};
use super::levels::LevelBits;
use super::projection::Clause;
use super::sat::Sat;
use super::solver::Solver;
use crate::budget::Budget;
use crate::lists::{Lists, first_equals};
use crate::model::{Cell, FactorId, Row};

pub(crate) struct Packing {
    row_clauses: Vec<Clause>,
    clauses: Clauses,
    sat: Sat,
    rows: usize,
    factors: usize,
    /// The variables of one row: its factors, and the solver's helpers.
    row_vars: usize,
}

pub(crate) enum Packed {
    Rows(Vec<Row>),
    Impossible,
    /// The budget is spent. Another call goes on from here.
    Unknown,
}

impl Solver {
    /// The literals of the clauses for one row.
    pub(crate) fn size(&self) -> usize {
        self.clauses.spans.len() + self.clauses.uses.iter().map(|u| u.all.len()).sum::<usize>()
    }
}

impl Packing {
    /// Only the levels of the sorted `factors` count in its rows.
    pub(crate) fn new(solver: &Solver, factors: &[FactorId], rows: usize) -> Self {
        let (row_clauses, mut clauses) = (solver.project(factors), Clauses::default());
        let row_vars = solver.clauses.spans.len();
        for var in 0..rows * row_vars {
            clauses.add_var(solver.clauses.width(var % row_vars));
        }
        for clause in &row_clauses {
            for row in 0..rows {
                let in_row =
                    |(var, levels): &(VarId, LevelBits)| (row * row_vars + var, levels.clone());
                clauses.add(clause.iter().map(in_row).into_vec());
            }
        }
        Self { row_clauses, clauses, sat: Sat::default(), rows, factors: solver.factors, row_vars }
    }

    /// Row number `row` must hold `cells`.
    pub(crate) fn pin(&mut self, row: usize, cells: &[Cell]) {
        for &cell in cells {
            self.clauses.add(vec![self.holds(row, cell)]);
        }
    }

    /// Some row must hold `cells`.
    pub(crate) fn require(&mut self, cells: &[Cell]) {
        let mut some_row = Vec::new();
        for row in 0..self.rows {
            let is_here = self.clauses.add_var(2);
            for &cell in cells {
                self.clauses.add(vec![(is_here, LevelBits::of(2, [0])), self.holds(row, cell)]);
            }
            some_row.push((is_here, LevelBits::of(2, [1])));
        }
        self.clauses.add(some_row);
    }

    /// Keeps one of the answers that differ only by swapping two of the two-level `factors` that
    /// have the same clauses, or the levels of one that has none. None of them may be pinned, and a
    /// suite must need the same tuples of each.
    pub(crate) fn break_symmetry(&mut self, factors: &[FactorId]) {
        let mut uses = vec![Vec::new(); self.row_vars];
        for clause in &self.row_clauses {
            for (var, _) in clause {
                uses[*var].push(clause);
            }
        }
        let clauses_of = |factor: &FactorId| {
            let literal = |(var, levels): &(VarId, LevelBits)| {
                ((var != factor).then_some(*var), levels.words().to_vec())
            };
            let clause = |clause: &&Clause| clause.iter().map(literal).into_sorted();
            uses[*factor].iter().map(clause).into_sorted()
        };
        let clauses = factors.iter().map(clauses_of).into_vec();
        let firsts = first_equals(factors.len(), &|one, other| clauses[one].cmp(&clauses[other]));
        let mut latest_twins = vec![None; factors.len()];
        for (place, &factor) in factors.iter().enumerate() {
            if clauses[place].is_empty() {
                self.pin(0, &[(factor, 0)]);
            }
            if let Some(twin) = latest_twins[firsts[place]].replace(factor) {
                self.order(twin, factor);
            }
        }
    }

    /// In the first row where the two factors differ, `lower` has level 0.
    fn order(&mut self, lower: FactorId, higher: FactorId) {
        let mut has_differed = None;
        for row in 0..self.rows {
            let (is_low, is_high) = (self.holds(row, (lower, 0)), self.holds(row, (higher, 1)));
            let is_tied = self.clauses.add_var(2);
            let tie = (is_tied, LevelBits::of(2, [1]));
            for clause in [[&is_low, &is_high], [&is_low, &tie], [&is_high, &tie]] {
                self.clauses.add(clause.into_iter().chain(&has_differed).cloned().into_vec());
            }
            has_differed = Some((is_tied, LevelBits::of(2, [0])));
        }
    }

    pub(crate) fn solve(&mut self, budget: &mut Budget) -> Packed {
        self.sat.load(&self.clauses, None);
        budget.spend(20 * self.clauses.spans.len());
        match self.sat.solve_within(budget) {
            None => Packed::Unknown,
            Some(false) => Packed::Impossible,
            Some(true) => {
                // A factor that no clause names may have any level.
                let mut rows = vec![vec![0; self.factors]; self.rows];
                for (var, level) in self.sat.solution() {
                    let cell = rows
                        .get_mut(var / self.row_vars)
                        .and_then(|row| row.get_mut(var % self.row_vars));
                    if let Some(cell) = cell {
                        *cell = level;
                    }
                }
                Packed::Rows(rows)
            }
        }
    }

    fn holds(&self, row: usize, (factor, level): Cell) -> (VarId, LevelBits) {
        (row * self.row_vars + factor, LevelBits::of(self.clauses.width(factor), [level]))
    }
}
