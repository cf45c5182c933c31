//! A suite that is kept in the repository, and checked against its model on each use.

use std::path::Path;

use covary_engine::{
    Cell, Error, ErrorKind, Goal, MeasureRequest, Model, PartialRow, Request, Row, Solver,
    fixed_cells, generate, measure, measure_partial,
};
use itertools::Itertools;

use super::labelled::Suite;
use super::matched::{MatchedRow, MatchedTable};
use super::printed::as_printed;
use super::report::Share;
use super::table::Table;
use crate::output::{unwritable, write_whole};
use crate::text::listed;

const TITLE: &str = "# covary suite, format ";
const FORMAT: &str = "1";

impl Suite {
    /// Writes the suite for [`Plan::suite_file`](crate::Plan::suite_file): a line with the
    /// format's version, and then the suite as it displays. Missing folders are created.
    ///
    /// # Errors
    ///
    /// If the file cannot be written. What it held before is then unchanged.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        write_whole(path, &format!("{TITLE}{FORMAT}\n{self}"))
            .map_err(|cause| unwritable(path, &cause))
    }
}

/// The rows of the file at `path`, if they are valid, start with the `kept` ones and cover the goal.
pub(crate) fn stored_rows(
    path: &Path,
    model: &Model,
    goal: &Goal,
    kept: &[PartialRow],
) -> Result<Vec<Row>, Error> {
    verified(path, model, goal, kept).map_err(|error| {
        let path = path.display();
        let advice = format!("to write {path} from the model, run the test with COVARY_UPDATE=1");
        Error::new(error.kind(), format!("{error}\n{advice}"))
    })
}

fn verified(
    path: &Path,
    model: &Model,
    goal: &Goal,
    kept: &[PartialRow],
) -> Result<Vec<Row>, Error> {
    let table = Table::load(path)?;
    let title = table.text.lines().next().and_then(|line| line.strip_prefix(TITLE));
    let stale = |why: String| Error::new(ErrorKind::Rows, format!("{} {why}", table.file));
    if let Some(format) = title.map(str::trim).filter(|&format| format != FORMAT) {
        return Err(stale(format!("has format {format}, and this covary reads format {FORMAT}")));
    }
    let (matched, mut solver) = (MatchedTable::new(model, &table)?, Solver::new(model)?);
    if let Some(names) = matched.lacking_columns() {
        return Err(stale(format!("has no column for {names}")));
    }
    if let Some(row) = matched.rows.iter().find(|row| !matched.is_valid(row, &mut solver)) {
        return Err(matched.fault(row));
    }
    let complete = |row: &MatchedRow| solver.complete(&fixed_cells(&row.cells), &[]);
    let rows: Vec<Row> = matched.rows.iter().filter_map(complete).collect();
    // An undecided result stays open: the test sees `?`, whichever level the row has.
    let seen = |(row, written): (&Row, &MatchedRow)| -> PartialRow {
        let cells = model.factors.iter().zip(row).zip(&written.cells);
        cells
            .map(|((factor, &level), &cell)| if factor.is_result { cell } else { Some(level) })
            .collect()
    };
    let mut seen = rows.iter().zip(&matched.rows).map(seen).collect_vec();
    for (index, kept) in kept.iter().map(|kept| fixed_cells(kept)).enumerate() {
        let holds = |&(factor, level): &Cell| seen[index][factor].is_none_or(|l| l == level);
        if index >= seen.len() || !kept.iter().all(holds) {
            let (number, row) = (index + 1, model.describe(kept));
            return Err(stale(format!("does not have the example ({row}) as row {number}")));
        }
    }

    let printed = as_printed(model, &mut seen)?;
    let measured = measure_partial(&printed, goal, &seen, &MeasureRequest::listing(3))?;
    let share = Share::of(&measured);
    if !share.is_complete() {
        let missing =
            listed(measured.missing.into_iter().map(|t| format!("({})", model.describe(t))));
        return Err(stale(format!(
            "covers only {share} of the model; it lacks, for instance, {missing}"
        )));
    }
    // One cell of text may stand for several levels, and a run needs a row for each.
    let is_literal =
        !model.factors.iter().any(|factor| factor.is_result || factor.repeats_a_label());
    if is_literal || Share::of(&measure(model, goal, &rows, 0)?).is_complete() {
        return Ok(rows);
    }
    seen.truncate(rows.len());
    let mut request = Request::default();
    (request.keep, request.max_tuples) = (seen, Some(u64::MAX));
    Ok(generate(model, goal, &request)?.rows)
}
