//! A table's rows, to keep in a suite or to read results from.

use covary_engine::{Error, Factor, Model, PartialRow, Row, Solver, fixed_cells};
use itertools::Itertools;

use super::matched::{MatchedRow, MatchedTable};
use super::table::Table;
use crate::input::quoted;

impl Table {
    /// Each row in full, with its level of `extra`: a column that is no factor. `None` if the table
    /// has no such column.
    #[doc(hidden)]
    pub fn rows_with(&self, model: &Model, extra: Factor) -> Result<Option<Vec<Row>>, Error> {
        let mut wider = model.clone();
        wider.factors.push(extra);
        let (matched, mut solver) = (MatchedTable::new(&wider, self)?, Solver::new(&wider)?);
        if !matched.columns.contains(&Some(model.factors.len())) {
            return Ok(None);
        }
        if let Some(lacking) = matched.lacking_columns() {
            return Err(matched.error(0, format!("there is no column for {lacking}")));
        }
        let mut whole = |row: &MatchedRow| {
            if !matched.is_valid(row, &mut solver) {
                return Err(matched.fault(row));
            }
            let mut cells = wider.factors.iter().zip(&row.cells);
            if let Some((open, _)) =
                cells.find(|(factor, cell)| cell.is_none() && !factor.is_result)
            {
                return Err(
                    matched.error(row.offset, format!("the row has no {}", quoted(&open.name)))
                );
            }
            let near = vec![0; wider.factors.len()];
            Ok(solver.complete(&fixed_cells(&row.cells), &near).expect("the row is valid"))
        };
        matched.rows.iter().map(&mut whole).try_collect().map(Some)
    }

    /// The rows to keep. An invalid one is an error, unless this is a seed file of PICT's.
    pub(crate) fn kept_rows(
        &self,
        model: &Model,
        solver: &mut Solver,
        warnings: &mut Vec<Error>,
    ) -> Result<Vec<PartialRow>, Error> {
        let mut matched = MatchedTable::new(model, self)?;
        let mut rows = Vec::new();
        for row in std::mem::take(&mut matched.rows) {
            if matched.is_valid(&row, solver) {
                rows.push(row.cells);
            } else if self.dialect.is_lenient {
                matched
                    .warn(row.offset, || format!("the row is dropped: it {}", matched.clash(&row)));
            } else {
                return Err(matched.fault(&row));
            }
        }
        if self.dialect.is_lenient {
            if let Some(factor) = model.factors.iter().find(|factor| factor.repeats_a_label()) {
                let name = quoted(&factor.name);
                matched.warn(0, || format!("{name} repeats a value, and a seed means the first"));
            }
            rows = without_contained(rows);
        }
        warnings.extend(matched.warnings.into_list());
        Ok(rows)
    }
}

/// PICT drops a seed that adds nothing to another.
fn without_contained(rows: Vec<PartialRow>) -> Vec<PartialRow> {
    let rows =
        rows.into_iter().unique().filter(|row| row.iter().any(Option::is_some)).collect_vec();
    let size = |row: &PartialRow| row.iter().flatten().count();
    let largest_first =
        rows.iter().map(|row| (size(row), row)).sorted_unstable().rev().collect_vec();
    let is_contained = |row: &PartialRow| {
        let cells = fixed_cells(row);
        let mut larger = largest_first.iter().take_while(|(size, _)| *size > cells.len());
        larger.any(|(_, other)| cells.iter().all(|&(factor, level)| other[factor] == Some(level)))
    };
    rows.iter().filter(|row| !is_contained(row)).cloned().collect()
}
