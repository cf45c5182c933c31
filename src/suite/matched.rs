//! A table read against a model: which cell is which level, and which rows are not valid.

use std::collections::HashSet;

use itertools::Itertools;

use super::names::{Names, first_of_label};
use super::records::RecordField;
use super::results::UNDECIDED;
use super::table::{Dialect, Places, Table};
use crate::error::{Error, ErrorKind};
use crate::input::{Warnings, quoted};
use crate::model::{Factor, FactorId, LevelId, Model, PartialRow, Row, fixed_cells};
use crate::solve::{Solver, why_infeasible};
use crate::text::{closest, counted, grouped, listed, suggestion};

/// Rows times factors, where a row costs at least as much as 16 cells.
const MAX_CELLS: usize = 32_000_000;

pub(super) struct MatchedTable<'a> {
    model: &'a Model,
    table: &'a Table,
    pub(super) places: Places<'a>,
    /// Each column's factor.
    pub(super) columns: Vec<Option<FactorId>>,
    pub(super) rows: Vec<MatchedRow>,
    pub(super) warnings: Warnings,
}

pub(super) struct MatchedRow {
    pub(super) offset: usize,
    pub(super) cells: PartialRow,
    /// The first cell that names no level, and its column.
    stray: Option<Box<(usize, RecordField)>>,
}

impl<'a> MatchedTable<'a> {
    pub(super) fn new(model: &'a Model, table: &'a Table) -> Result<Self, Error> {
        let (places, warnings) = (Places::new(table), Warnings::default());
        let mut matched = Self { model, table, places, columns: vec![], rows: vec![], warnings };
        let factors = Names::new(model.factors.iter().map(|factor| factor.name.clone()).zip(0..));
        let (mut records, titles) = table.records(model, &factors)?;
        for title in records.by_ref().take(titles) {
            if !is_blank(&title) && !title[0].text.starts_with('#') {
                matched.warn(title[0].offset, || "this line is above the header, so it is skipped");
            }
        }
        let Some(header) = records.next() else {
            matched.warn(0, || "the first line is blank, so there are no rows");
            return Ok(matched);
        };
        matched.read_header(&header, &factors)?;

        let mark = table.dialect.negative;
        let names =
            |factor: &Option<FactorId>| Some(Names::of_levels(&model.factors[(*factor)?], mark));
        let levels = matched.columns.iter().map(names).collect_vec();
        let max_rows = MAX_CELLS / model.factors.len().max(header.len()).max(16);
        // A blank row counts only where each of its cells is a blank value.
        let is_row = |record: &Vec<RecordField>| {
            let text = |column: usize| record.get(column).map_or("", |field| &field.text);
            let is_value = |(column, names): (usize, &Option<Names>)| {
                names.as_ref().is_none_or(|names| names.find_exact(text(column)).is_some())
            };
            !is_blank(record) || levels.iter().enumerate().all(is_value)
        };
        for record in records.filter(is_row) {
            if matched.rows.len() == max_rows {
                let (file, cells) = (&table.file, grouped(MAX_CELLS));
                let rows = counted(max_rows, "row");
                let message = format!("{file} is past the limit of {cells} cells, here {rows}");
                return Err(Error::new(ErrorKind::Limit, message));
            }
            let row = matched.read_row(record, &levels);
            // Below the header too, a comment or the header again is no row.
            let is_remark = row.stray.as_deref().is_some_and(|(column, field)| {
                let repeats_header =
                    header.get(*column).is_some_and(|name| name.text == field.text);
                (*column == 0 && field.text.starts_with('#') || repeats_header)
                    && fixed_cells(&row.cells).is_empty()
            });
            if !is_remark {
                matched.rows.push(row);
            }
        }
        Ok(matched)
    }

    fn warn<M: Into<String>>(&self, offset: usize, message: impl FnOnce() -> M) {
        self.warnings.add(|| self.places.error(offset, message()));
    }

    fn read_header(&mut self, header: &[RecordField], factors: &Names) -> Result<(), Error> {
        let dialect = self.table.dialect;
        let find = |field: &RecordField| factors.find(&field.text, dialect.is_case_sensitive);
        let present: HashSet<FactorId> = header.iter().filter_map(find).collect();
        let names = self.model.factors.iter().map(|factor| factor.name.as_str()).enumerate();
        let lacking =
            names.filter(|(id, _)| !present.contains(id)).map(|(_, name)| name).collect_vec();
        let mut seen = HashSet::new();
        for (field, unknown) in header.iter().zip(0..) {
            let (name, found) = (quoted(field.text.trim()), find(field));
            let factor = found.filter(|&factor| seen.insert(factor));
            self.columns.push(factor);
            if factor.is_some() || field.text.trim().is_empty() {
                continue;
            }
            let is_searched = !dialect.is_lenient && unknown - seen.len() < Warnings::MAX;
            let meant = is_searched.then(|| closest(field.text.trim(), lacking.iter().copied()));
            let problem = match (found, meant.flatten()) {
                (Some(_), _) if !dialect.is_lenient => {
                    format!("two columns are named {name}; remove one")
                }
                (None, Some(meant)) => {
                    format!("no factor is named {name}; did you mean `{meant}`?")
                }
                _ => {
                    let why =
                        if found.is_some() { "repeats another" } else { "is not in the model" };
                    self.warn(field.offset, || {
                        format!("the column {name} {why}, so it is ignored")
                    });
                    continue;
                }
            };
            return Err(self.places.error(field.offset, problem));
        }
        Ok(())
    }

    fn read_row(&self, mut record: Vec<RecordField>, levels: &[Option<Names>]) -> MatchedRow {
        let (is_lenient, offset) = (self.table.dialect.is_lenient, record[0].offset);
        let mut row =
            MatchedRow { offset, cells: vec![None; self.model.factors.len()], stray: None };
        // Editors trim the empty cells at the end of a line.
        record.resize(record.len().max(levels.len()), RecordField { text: String::new(), offset });
        for (column, field) in record.into_iter().enumerate() {
            let text = field.text.trim();
            let is_stray = match self.columns.get(column).zip(levels.get(column)) {
                Some((&Some(id), Some(names))) => {
                    let factor = &self.model.factors[id];
                    let is_read = !(factor.is_result && (is_lenient || text == UNDECIDED));
                    row.cells[id] = self.level(factor, names, &field.text).filter(|_| is_read);
                    is_read && row.cells[id].is_none()
                }
                Some(_) => false,
                None => !is_lenient,
            };
            if !is_stray || text.is_empty() {
                continue;
            }
            if is_lenient {
                let problem = || format!("the cell is left open: {}", self.problem(column, &field));
                self.warn(field.offset, problem);
            } else if row.stray.is_none() {
                row.stray = Some(Box::new((column, field)));
            }
        }
        for (id, factor) in self.model.factors.iter().enumerate() {
            let Some(guard) = &factor.guard else { continue };
            if row.cells[guard.factor].is_some_and(|level| !guard.levels.contains(level)) {
                row.cells[id] = row.cells[id].or(factor.absent());
            }
        }
        row
    }

    fn level(&self, factor: &Factor, names: &Names, cell: &str) -> Option<LevelId> {
        let Dialect { negative, is_case_sensitive, is_lenient } = self.table.dialect;
        let text = cell.trim();
        // An empty cell selects an empty value, but never a negative one.
        let is_meant = |&level: &usize| !text.is_empty() || !factor.levels[level].is_negative;
        let found = names.find(cell, is_case_sensitive).filter(is_meant).or_else(|| {
            if is_lenient {
                names.find(text.strip_prefix(negative)?, is_case_sensitive)
            } else {
                names.find_number(text)
            }
        });
        found.map(|level| level as LevelId)
    }

    fn problem(&self, column: usize, field: &RecordField) -> String {
        let text = field.text.trim();
        let Some(&Some(factor)) = self.columns.get(column) else {
            let (cell, columns) = (quoted(text), counted(self.columns.len(), "column"));
            return format!(
                "{cell} is past the header's {columns}; quote a cell that holds the separator"
            );
        };
        let factor = &self.model.factors[factor];
        let advice = suggestion(text, factor.levels.iter().map(|level| level.label.as_str()));
        format!("{} has no level {}; {advice}", quoted(&factor.name), quoted(text))
    }

    pub(super) fn is_valid(&self, row: &MatchedRow, solver: &mut Solver) -> bool {
        row.stray.is_none() && solver.is_feasible(&fixed_cells(&row.cells))
    }

    /// Why `row` is not valid.
    pub(super) fn fault(&self, row: &MatchedRow) -> Error {
        match row.stray.as_deref() {
            Some((column, field)) => self.places.error(field.offset, self.problem(*column, field)),
            None => self.places.error(row.offset, format!("the row {}", self.clash(row))),
        }
    }

    fn clash(&self, row: &MatchedRow) -> String {
        why_infeasible(self.model, &fixed_cells(&row.cells))
    }

    /// The names of the inputs that have no column, if there are any.
    pub(super) fn lacking_columns(&self) -> Option<String> {
        let present: HashSet<FactorId> = self.columns.iter().flatten().copied().collect();
        let factors = self.model.factors.iter().enumerate();
        let lacking = factors.filter(|(id, factor)| !factor.is_result && !present.contains(id));
        Some(listed(lacking.map(|(_, factor)| quoted(&factor.name))))
            .filter(|list| !list.is_empty())
    }
}

fn is_blank(record: &[RecordField]) -> bool {
    record.iter().all(|field| field.text.trim().is_empty())
}

impl Table {
    /// Each row in full, with its level of `extra`: a column that is no factor. `None` if the table
    /// has no such column.
    pub(crate) fn rows_with(
        &self,
        model: &Model,
        extra: Factor,
    ) -> Result<Option<Vec<Row>>, Error> {
        let mut wider = model.clone();
        wider.factors.push(extra);
        let (matched, mut solver) = (MatchedTable::new(&wider, self)?, Solver::new(&wider)?);
        if !matched.columns.contains(&Some(model.factors.len())) {
            return Ok(None);
        }
        if let Some(lacking) = matched.lacking_columns() {
            return Err(matched.places.error(0, format!("there is no column for {lacking}")));
        }
        let mut whole = |row: &MatchedRow| {
            if !matched.is_valid(row, &mut solver) {
                return Err(matched.fault(row));
            }
            let mut cells = wider.factors.iter().zip(&row.cells);
            if let Some((open, _)) =
                cells.find(|(factor, cell)| cell.is_none() && !factor.is_result)
            {
                return Err(matched
                    .places
                    .error(row.offset, format!("the row has no {}", quoted(&open.name))));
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
        let matched = MatchedTable::new(model, self)?;
        let mut rows = Vec::new();
        for row in &matched.rows {
            if matched.is_valid(row, solver) {
                rows.push(row.cells.clone());
            } else if self.dialect.is_lenient {
                matched
                    .warn(row.offset, || format!("the row is dropped: it {}", matched.clash(row)));
            } else {
                return Err(matched.fault(row));
            }
        }
        if self.dialect.is_lenient {
            let repeats =
                |factor| first_of_label(factor).into_iter().enumerate().any(|(a, b)| a != b);
            if let Some(factor) = model.factors.iter().find(|factor| repeats(factor)) {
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
