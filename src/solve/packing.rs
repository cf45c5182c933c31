//! Can so many valid rows hold these tuples? One question to the SAT solver, with a copy of the
//! clauses for each row.

use itertools::Itertools;

use super::clauses::{Clauses, VarId, WordLiteral};
use super::levels::Levels;
use super::sat::Sat;
use super::solver::Solver;
use crate::budget::Budget;
use crate::model::{Cell, Row};

pub(crate) struct Packing {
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
    pub(crate) fn new(solver: &Solver, rows: usize) -> Self {
        let (own, mut clauses) = (&solver.clauses, Clauses::default());
        let row_vars = own.spans.len();
        for var in 0..rows * row_vars {
            clauses.add_var(own.width(var % row_vars));
        }
        let levels = |literals: &[WordLiteral]| {
            let (var, span) = (literals[0].var as VarId, own.spans[literals[0].var as VarId]);
            let levels = literals.iter().flat_map(|l| span.levels_at(l.word as usize, l.mask));
            (var, Levels::of(own.width(var), levels))
        };
        for clause in own.from(0) {
            let clause = clause.chunk_by(|a, b| a.var == b.var).map(levels).collect_vec();
            for row in 0..rows {
                let in_row =
                    |(var, levels): &(VarId, Levels)| (row * row_vars + var, levels.clone());
                clauses.add(clause.iter().map(in_row).collect());
            }
        }
        Self { clauses, sat: Sat::default(), rows, factors: solver.factors, row_vars }
    }

    /// Row number `row` must hold `cells`.
    pub(crate) fn pin(&mut self, row: usize, cells: &[Cell]) {
        cells.iter().for_each(|&cell| self.clauses.add(vec![self.holds(row, cell)]));
    }

    /// Some row must hold `cells`.
    pub(crate) fn require(&mut self, cells: &[Cell]) {
        let mut some_row = Vec::new();
        for row in 0..self.rows {
            let is_here = self.clauses.add_var(2);
            for &cell in cells {
                self.clauses.add(vec![(is_here, Levels::of(2, [0])), self.holds(row, cell)]);
            }
            some_row.push((is_here, Levels::of(2, [1])));
        }
        self.clauses.add(some_row);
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
                    cell.into_iter().for_each(|cell| *cell = level);
                }
                Packed::Rows(rows)
            }
        }
    }

    fn holds(&self, row: usize, (factor, level): Cell) -> (VarId, Levels) {
        (row * self.row_vars + factor, Levels::of(self.clauses.width(factor), [level]))
    }
}
