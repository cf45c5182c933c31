//! A table read against a model: which cell is which level, and which rows are not valid.

use std::collections::HashSet;

use covary_engine::{
    Error, ErrorKind, Factor, FactorId, LevelId, Model, PartialRow, Row, Solver, fixed_cells,
    why_infeasible,
};
use itertools::Itertools;

use super::names::Names;
use super::records::RecordField;
use super::results::UNDECIDED;
use super::table::{Dialect, Table};
use crate::input::{Places, Warnings, quoted};
use crate::text::{closest, counted, grouped, listed, suggestion};

/// Rows times factors, where a row costs at least as much as 16 cells. Between these two, a file may
/// have two cells for each of its bytes, so that its memory follows its size.
const CELLS_OF_ANY_FILE: usize = 32_000_000;
const MAX_CELLS: usize = 1_000_000_000;

pub(super) struct MatchedTable<'a> {
    model: &'a Model,
    table: &'a Table,
    places: Places<'a>,
    /// Each column's factor.
    pub(super) columns: Vec<Option<FactorId>>,
    pub(super) rows: Vec<MatchedRow<'a>>,
    pub(super) warnings: Warnings,
}

pub(super) struct MatchedRow<'a> {
    pub(super) offset: usize,
    pub(super) cells: PartialRow,
    /// The first cell that names no level, and its column.
    stray: Option<Box<(usize, RecordField<'a>)>>,
}

impl<'a> MatchedTable<'a> {
    pub(super) fn new(model: &'a Model, table: &'a Table) -> Result<Self, Error> {
        let (places, warnings) = (Places::new(&table.file, &table.text), Warnings::default());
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
        let max_cells = table.text.len().saturating_mul(2).clamp(CELLS_OF_ANY_FILE, MAX_CELLS);
        let max_rows = max_cells / model.factors.len().max(header.len()).max(16);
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
                let (file, cells) = (&table.file, grouped(max_cells));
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

    pub(super) fn error(&self, offset: usize, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Rows, message).at(self.places.place(offset))
    }

    pub(super) fn warn<M: Into<String>>(&self, offset: usize, message: impl FnOnce() -> M) {
        self.warnings.add(|| self.error(offset, message()));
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
            return Err(self.error(field.offset, problem));
        }
        Ok(())
    }

    fn read_row(
        &self,
        mut record: Vec<RecordField<'a>>,
        levels: &[Option<Names>],
    ) -> MatchedRow<'a> {
        let (is_lenient, offset) = (self.table.dialect.is_lenient, record[0].offset);
        let mut row =
            MatchedRow { offset, cells: vec![None; self.model.factors.len()], stray: None };
        // Editors trim the empty cells at the end of a line.
        record.resize(record.len().max(levels.len()), RecordField { text: "".into(), offset });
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
        row.stray.is_none()
            && match row.in_full() {
                Some(full) => self.model.allows(&full),
                None => solver.is_feasible(&fixed_cells(&row.cells)),
            }
    }

    /// Why `row` is not valid.
    pub(super) fn fault(&self, row: &MatchedRow) -> Error {
        match row.stray.as_deref() {
            Some((column, field)) => self.error(field.offset, self.problem(*column, field)),
            None => self.error(row.offset, format!("the row {}", self.clash(row))),
        }
    }

    pub(super) fn clash(&self, row: &MatchedRow) -> String {
        let (Model { factors, constraints, .. }, cells) = (self.model, fixed_cells(&row.cells));
        let broken =
            |full: Row| constraints.iter().find(|constraint| !constraint.formula.holds(&full));
        // In a large model, it takes far longer to search all the constraints for the reason.
        let Some(broken) = row.in_full().and_then(broken) else {
            return why_infeasible(self.model, &cells);
        };
        let (factors, constraints) = (factors.clone(), vec![broken.clone()]);
        why_infeasible(&Model { factors, constraints, ..Model::default() }, &cells)
    }

    /// The names of the covered inputs that have no column, if there are any.
    pub(super) fn lacking_columns(&self) -> Option<String> {
        let present: HashSet<FactorId> = self.columns.iter().flatten().copied().collect();
        let factors = self.model.factors.iter().enumerate();
        let lacking =
            factors.filter(|(id, factor)| factor.is_covered_input() && !present.contains(id));
        Some(listed(lacking.map(|(_, factor)| quoted(&factor.name))))
            .filter(|list| !list.is_empty())
    }
}

impl MatchedRow<'_> {
    /// `None` if a cell is open.
    fn in_full(&self) -> Option<Row> {
        self.cells.iter().copied().collect()
    }
}

fn is_blank(record: &[RecordField]) -> bool {
    record.iter().all(|field| field.text.trim().is_empty())
}
