//! A table's rows, to keep in a suite or to read results from.

use covary_engine::{Error, Factor, LevelId, Model, PartialRow, Row, Solver, fixed_cells};
use itertools::Itertools;

use super::matched::MatchedTable;
use super::names::Names;
use super::table::Table;
use crate::input::quoted;

impl Table {
    /// Hands `take` each row in full, with its filled cells in the `extras`: columns that are no
    /// factor. It gives the warnings, or `None` if the table has none of those columns.
    ///
    /// For covary-cli, which is released with this crate. It is no API.
    #[doc(hidden)]
    pub fn read_with(
        &self,
        model: &Model,
        mut extras: Vec<Factor>,
        mut take: impl FnMut(Row, &[(&str, LevelId)]) -> Result<(), String>,
    ) -> Result<Option<Vec<Error>>, Error> {
        // Another column must not be taken for a slip in the name of one that is not there.
        let all = model.factors.iter().chain(&extras);
        let names = Names::new(all.map(|factor| factor.name.clone()).zip(0..));
        let (mut records, titles) = self.records(model, &names)?;
        let header = records.nth(titles).unwrap_or_default();
        let find = |name: &str| names.find(name, self.dialect.is_case_sensitive);
        extras.retain(|extra| header.iter().any(|field| find(&field.text) == find(&extra.name)));
        if extras.is_empty() {
            return Ok(None);
        }
        let mut wider = model.clone();
        wider.factors.extend(extras.iter().cloned());
        let (matched, mut solver) = (MatchedTable::new(&wider, self)?, Solver::new(&wider)?);
        if let Some(lacking) = matched.lacking_columns() {
            return Err(matched.error(0, format!("there is no column for {lacking}")));
        }
        for row in &matched.rows {
            if !matched.is_valid(row, &mut solver) {
                return Err(matched.fault(row));
            }
            let mut cells = model.factors.iter().zip(&row.cells);
            if let Some((open, _)) =
                cells.find(|(factor, cell)| cell.is_none() && !factor.is_result)
            {
                let message = format!("the row has no {}", quoted(&open.name));
                return Err(matched.error(row.offset, message));
            }
            let near = vec![0; wider.factors.len()];
            let mut whole = solver.complete(&fixed_cells(&row.cells), &near).expect("it is valid");
            whole.truncate(model.factors.len());
            let cells = extras.iter().zip(&row.cells[model.factors.len()..]);
            let filled =
                cells.filter_map(|(factor, &level)| Some((&*factor.name, level?))).collect_vec();
            take(whole, &filled).map_err(|problem| matched.error(row.offset, problem))?;
        }
        Ok(Some(matched.warnings.into_list()))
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
