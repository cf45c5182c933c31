//! Every valid row, in lexicographic order.
//!
//! An odometer that asks the solver before it turns a constrained factor, so it never enters a
//! branch without a valid row. It holds one partial row for each constrained factor.

use crate::coverage::{check_exhaustive, solver_fault};
use crate::error::Error;
use crate::lists::Lists;
use crate::model::{FactorId, LevelId, Model, Row};
use crate::solve::{Partial, RowCount, Solver};
use crate::wording::counted;

/// A longer list is not walked in advance, since its user may want only its first rows.
const MAX_CHECKED_ROWS: u128 = 1_000_000;

/// The number of valid rows: exact if it is at most `cap`, and else perhaps a lower bound.
///
/// Within `cap` and 1,000,000 rows, the verifier has confirmed that [`Exhaustive`] gives that many
/// and skips none.
pub fn count_rows(model: &Model, cap: u128) -> Result<RowCount, Error> {
    count_rows_by(Solver::new(model)?, model, cap)
}

/// Confirms that [`Exhaustive`] skips no row, if its `count` was too high to do so in advance.
/// Whoever runs such a list to its end must call this.
pub fn check_long_list(model: &Model, count: usize) -> Result<(), Error> {
    if count as u128 > MAX_CHECKED_ROWS {
        check_exhaustive(model, Exhaustive::new(model)?)?;
    }
    Ok(())
}

pub(super) fn count_rows_by(
    mut solver: Solver,
    model: &Model,
    cap: u128,
) -> Result<RowCount, Error> {
    let claimed = solver.count_rows(cap);
    let (RowCount::Exact(least) | RowCount::AtLeast(least)) = claimed;
    let widths = model.factors.iter().map(|factor| factor.width() as u128);
    let is_every_row = claimed == RowCount::Exact(widths.fold(1, u128::saturating_mul));
    let is_long = matches!(claimed, RowCount::Exact(count) if count > MAX_CHECKED_ROWS);
    if least > cap || is_long || (is_every_row && !solver.has_rules()) {
        return Ok(claimed);
    }
    let rows = Exhaustive::by(solver, model);
    if let RowCount::AtLeast(_) = claimed
        && rows.clone().nth(usize::try_from(cap).unwrap_or(usize::MAX)).is_some()
    {
        return Ok(RowCount::AtLeast(cap + 1));
    }
    let listed = check_exhaustive(model, rows)? as u128;
    if matches!(claimed, RowCount::Exact(count) if count != listed) {
        return Err(solver_fault(&format!("counts {} but lists {listed}", counted(least, "row"))));
    }
    Ok(RowCount::Exact(listed))
}

/// Every valid row of a model, in lexicographic order.
#[derive(Debug, Clone)]
pub struct Exhaustive {
    solver: Solver,
    widths: Vec<LevelId>,
    /// The row to give next, if there is one.
    row: Option<Row>,
    /// The empty partial row, then one more for each constrained factor that is set.
    prefixes: Vec<Partial>,
}

impl Exhaustive {
    /// Fails as [`Solver::new`] does.
    pub fn new(model: &Model) -> Result<Self, Error> {
        Ok(Self::by(Solver::new(model)?, model))
    }

    fn by(mut solver: Solver, model: &Model) -> Self {
        let prefixes = Vec::from_iter(solver.start(&[]));
        let widths = model.factors.iter().map(|factor| factor.width() as LevelId).into_vec();
        let mut rows = Self { solver, widths, row: None, prefixes };
        rows.row = rows.lowest_after(Vec::new());
        rows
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
