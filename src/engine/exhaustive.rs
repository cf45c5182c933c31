//! Every valid row, in lexicographic order.
//!
//! An odometer that asks the solver before it turns a constrained factor, so it never enters a
//! branch without a valid row. It holds one partial row for each constrained factor.

use crate::error::Error;
use crate::model::{FactorId, LevelId, Model, Row};
use crate::solve::{Partial, RowCount, Solver};

/// The number of valid rows. `AtLeast(n)` with `n <= cap` means that bounded work could not tell.
pub(crate) fn count_rows(model: &Model, cap: u128) -> Result<RowCount, Error> {
    Ok(Solver::new(model)?.count_rows(cap))
}

#[derive(Debug, Clone)]
pub(crate) struct Exhaustive {
    solver: Solver,
    widths: Vec<LevelId>,
    /// The row to give next, if there is one.
    row: Option<Row>,
    /// The empty partial row, then one more for each constrained factor that is set.
    prefixes: Vec<Partial>,
}

impl Exhaustive {
    pub(crate) fn new(model: &Model) -> Result<Self, Error> {
        let mut solver = Solver::new(model)?;
        let prefixes = Vec::from_iter(solver.start(&[]));
        let widths = model.factors.iter().map(|factor| factor.width() as LevelId).collect();
        let mut rows = Self { solver, widths, row: None, prefixes };
        rows.row = rows.lowest_after(Vec::new());
        Ok(rows)
    }

    /// Sets the factor after the current prefix to its first possible level from `least` on.
    fn set(&mut self, factor: FactorId, least: LevelId) -> Option<LevelId> {
        if !self.solver.is_constrained(factor) {
            return (least < self.widths[factor]).then_some(least);
        }
        let mut partial = self.prefixes.last()?.clone();
        let level = self.solver.fix_from(&mut partial, factor, least)?;
        self.prefixes.push(partial);
        Some(level)
    }

    fn lowest_after(&mut self, mut prefix: Row) -> Option<Row> {
        for factor in prefix.len()..self.widths.len() {
            prefix.push(self.set(factor, 0)?);
        }
        Some(prefix)
    }

    fn successor(&mut self, mut row: Row) -> Option<Row> {
        loop {
            let level = row.pop()?;
            if self.solver.is_constrained(row.len()) {
                self.prefixes.pop();
            }
            if let Some(next) = self.set(row.len(), level + 1) {
                row.push(next);
                return self.lowest_after(row);
            }
        }
    }
}

impl Iterator for Exhaustive {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        let row = self.row.take()?;
        self.row = self.successor(row.clone());
        Some(row)
    }
}
