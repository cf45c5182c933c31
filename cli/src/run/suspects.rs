//! What a table of results from elsewhere suggests, and which rows would settle it.
//!
//! A suspect is a combination that a failed row holds and no row that passed does, with no cell to
//! spare. A row decides one if it holds that and as few of the others as the constraints allow.

use std::cmp::Reverse;

use covary_engine::wording::{counted, grouped, listed};
use covary_engine::{Cell, Error, Model, Row, Solver};
use itertools::Itertools;

/// The most suspects that are shown, and that a deciding row is kept from holding.
const SHOWN: usize = 20;
const AVOIDED: usize = 500;
/// The most combinations of one size that are looked at in one row.
const MOST_COMBINATIONS: usize = 200_000;

/// The lines of a report.
pub(super) fn describe(
    model: &Model,
    strength: usize,
    passed: &[Row],
    failed: &[Row],
) -> Result<Vec<String>, Error> {
    let (flaky, failed): (Vec<_>, Vec<_>) = failed
        .iter()
        .cloned()
        .partition(|row| passed.iter().any(|other| holds(other, &cells(model, row))));
    let both = |row| format!("flaky: {} both passed and failed", model.describe(cells(model, row)));
    let mut lines = flaky.iter().map(both).unique().collect_vec();
    if passed.is_empty() {
        lines.push("no row passed, so nothing tells one value from another".to_owned());
        return Ok(lines);
    }

    let holders = |suspect: &[Cell]| failed.iter().filter(|row| holds(row, suspect)).count();
    let suspects =
        (failed.iter().flat_map(|row| suspects_in(&cells(model, row), passed, strength)))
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
        let row = deciding_row(solver.clone(), suspect, &suspects, passed);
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
    Ok(lines)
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
