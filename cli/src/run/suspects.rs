//! What a table of results from elsewhere suggests, and which rows would settle it.
//!
//! A suspect is a combination that a failed row holds and no row that passed does, with no cell to
//! spare. A row decides one if it holds that and as few of the others as the constraints allow.

use std::cmp::Reverse;
use std::fmt;

use covary::suite::Table;
use covary_engine::wording::{counted, grouped, listed};
use covary_engine::{Cell, Error, ErrorKind, Factor, LevelSpec, Model, Row, Solver};
use itertools::{Itertools, chain};

/// The usual names of the column of results, and what it may say. It may also hold an exit code.
const COLUMNS: [&str; 4] = ["result", "outcome", "status", "conclusion"];
const PASSED: [&str; 6] = ["pass", "passed", "ok", "success", "true", "0"];
const UNKNOWN: [&str; 6] = ["skip", "skipped", "cancelled", "canceled", "rejected", "125"];
const FAILED: [&str; 7] = ["fail", "failed", "failure", "error", "timeout", "timed_out", "false"];

/// The most suspects that are shown, and that a deciding row is kept from holding.
const SHOWN: usize = 20;
const AVOIDED: usize = 500;
/// The most combinations of one size that are looked at in one row.
const MOST_COMBINATIONS: usize = 200_000;

/// It displays as its report.
#[derive(Debug)]
pub(crate) struct Suspects {
    lines: Vec<String>,
    has_failures: bool,
}

struct Results {
    passed: Vec<Row>,
    failed: Vec<Row>,
    unknown: usize,
}

impl Suspects {
    /// `column` names the one with the results, if it has none of the usual names.
    pub(crate) fn new(
        model: &Model,
        strength: usize,
        table: &Table,
        column: Option<&str>,
    ) -> Result<Self, Error> {
        let Results { passed, failed, unknown } = Results::read(model, table, column)?;
        let mut lines = vec![format!(
            "{} of {} failed",
            grouped(failed.len()),
            counted(passed.len() + failed.len(), "row")
        )];
        lines.extend(
            (unknown > 0).then(|| format!("left out: {} with no result", counted(unknown, "row"))),
        );
        let has_failures = !failed.is_empty();
        let (flaky, failed): (Vec<_>, Vec<_>) =
            failed.into_iter().partition(|row| passed.contains(row));
        lines.extend(flaky.iter().unique().map(|row| {
            format!("flaky: {} both passed and failed", model.describe(cells(model, row)))
        }));
        if passed.is_empty() {
            lines.push("no row passed, so nothing tells one value from another".to_owned());
            return Ok(Self { lines, has_failures });
        }

        let holders = |suspect: &[Cell]| failed.iter().filter(|row| holds(row, suspect)).count();
        let suspects =
            (failed.iter().flat_map(|row| suspects_in(&cells(model, row), &passed, strength)))
                .unique()
                .sorted_by_cached_key(|suspect| (Reverse(holders(suspect)), suspect.len()))
                .collect_vec();
        let solver = Solver::new(model)?;
        for (number, suspect) in (1..).zip(suspects.iter().take(SHOWN)) {
            lines.push(format!("suspect {number}: {}", model.describe(suspect.clone())));
            lines.push(format!(
                "  in {} of {}, and in none that passed",
                holders(suspect),
                counted(failed.len(), "failed row")
            ));
            let row = deciding_row(solver.clone(), suspect, &suspects, &passed);
            let others =
                (1..).zip(&suspects).filter(|(_, other)| *other != suspect && holds(&row, other));
            let others = match listed(others.map(|(number, _)| number)) {
                none if none.is_empty() => none,
                others => format!(" (which must hold suspect {others} too)"),
            };
            let state = if failed.contains(&row) { "it has failed in" } else { "to decide, run" };
            lines.push(format!("  {state}: {}{others}", model.describe(cells(model, &row))));
        }
        let more = suspects.len().saturating_sub(SHOWN);
        lines.extend(
            (more > 0).then(|| format!("and {} more, each in no more failed rows", grouped(more))),
        );
        Ok(Self { lines, has_failures })
    }

    /// Whether any row failed.
    pub(crate) fn has_failures(&self) -> bool {
        self.has_failures
    }
}

impl Results {
    fn read(model: &Model, table: &Table, column: Option<&str>) -> Result<Self, Error> {
        let codes = (1..=255).map(|code| code.to_string());
        let words = chain!(PASSED, UNKNOWN, FAILED).map(str::to_owned).chain(codes).unique();
        let levels = words.map(LevelSpec::new).collect_vec();
        let is_free =
            |name: &&str| !model.factors.iter().any(|own| own.name.eq_ignore_ascii_case(name));
        let names = column.map_or(COLUMNS.to_vec(), |own| vec![own]);
        let mut tries = names
            .iter()
            .copied()
            .filter(is_free)
            .map(|name| table.rows_with(model, Factor::new(name, levels.clone())));
        let rows = tries.find_map(Result::transpose).transpose()?.ok_or_else(|| {
            let names = names.iter().map(|name| format!("`{name}`")).join(" or ");
            Error::new(ErrorKind::Rows, format!("the table has no column {names} beside the model's; name its column of results with --result-column"))
        })?;
        let mut results = Self { passed: Vec::new(), failed: Vec::new(), unknown: 0 };
        for mut row in rows {
            let word = &*levels[usize::from(row.pop().expect("the result is last"))].label;
            match word {
                _ if PASSED.contains(&word) => results.passed.push(row),
                _ if UNKNOWN.contains(&word) => results.unknown += 1,
                _ => results.failed.push(row),
            }
        }
        match results.passed.is_empty() && results.failed.is_empty() {
            true => Err(Error::new(ErrorKind::Rows, "the table has no row that passed or failed")),
            false => Ok(results),
        }
    }
}

/// Those of a row's inputs.
fn cells(model: &Model, row: &Row) -> Vec<Cell> {
    row.iter()
        .copied()
        .enumerate()
        .filter(|&(factor, _)| !model.factors[factor].is_result)
        .collect()
}

fn holds(row: &Row, cells: &[Cell]) -> bool {
    cells.iter().all(|&(factor, level)| row[factor] == level)
}

/// All of up to `strength` cells. If there is none, those of the next size that has any.
fn suspects_in(failed: &[Cell], passed: &[Row], strength: usize) -> Vec<Vec<Cell>> {
    let mut suspects: Vec<Vec<Cell>> = Vec::new();
    for size in 1..=failed.len() {
        if size > strength && !suspects.is_empty() {
            break;
        }
        let is_suspect = |cells: &Vec<Cell>| {
            !passed.iter().any(|row| holds(row, cells))
                && !suspects.iter().any(|smaller| smaller.iter().all(|cell| cells.contains(cell)))
        };
        let found = failed
            .iter()
            .copied()
            .combinations(size)
            .take(MOST_COMBINATIONS)
            .filter(is_suspect)
            .collect_vec();
        suspects.extend(found);
    }
    suspects
}

/// It differs as little as it can from a row that passed.
fn deciding_row(mut solver: Solver, suspect: &[Cell], all: &[Vec<Cell>], passed: &[Row]) -> Row {
    for other in all.iter().take(AVOIDED).filter(|other| *other != suspect) {
        let mut stricter = solver.clone();
        stricter.forbid(other);
        if stricter.is_feasible(suspect) {
            solver = stricter;
        }
    }
    let near =
        passed.iter().max_by_key(|row| suspect.iter().filter(|&&cell| holds(row, &[cell])).count());
    solver.complete(suspect, near.expect("a row has passed")).expect("a failed row holds it")
}

impl fmt::Display for Suspects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.lines.join("\n"))
    }
}
