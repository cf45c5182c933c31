//! Builds suites. Everything here works on indices; `docs/engine.md` gives the overview.

mod construct;
mod contributions;
mod draft;
mod exhaustive;
mod greedy;
mod grid;
mod groups;
mod layout;
mod level_balance;
mod lower_bound;
mod negative;
mod open_slots;
mod request;
mod row_order;
mod row_search;
mod stage;
mod start;
#[cfg(test)]
mod tests;
mod tuple_counts;

use itertools::Itertools;

use crate::budget::deadline_in;
use crate::error::{Error, ErrorKind};
use crate::model::{Goal, Model, PartialRow, fixed_cells};
use crate::solve::{Solver, why_infeasible};
use crate::text::{counted, grouped};
use stage::Stage;

pub(crate) use exhaustive::{Exhaustive, check_long_list, count_rows};
pub use request::{Effort, Progress};
pub(crate) use request::{Generated, Request};

/// A suite of valid rows that holds every feasible tuple of `goal`, unless `max_rows` cuts it.
pub(crate) fn generate(model: &Model, goal: &Goal, request: &Request) -> Result<Generated, Error> {
    let deadline = deadline_in(request.time);
    check_tuples(model, goal, request.max_tuples)?;
    let mut solver = Solver::new(model)?;
    let kept = checked_kept(model, request, &mut solver)?;
    let stage = Stage {
        model,
        families: &goal.families,
        kept: &kept,
        max_rows: request.max_rows,
        request,
        deadline,
    };
    let mut outcome = if goal.groups.is_empty() {
        negative::cover(stage, &mut solver)
    } else {
        groups::cover(stage, goal, &mut solver)
    };
    outcome.rows.truncate(request.max_rows.unwrap_or(usize::MAX));
    Ok(Generated { rows: outcome.rows, lower_bound: outcome.lower_bound })
}

/// Refuses a goal with more than `max_tuples` tuples, counted before constraints remove any.
pub(crate) fn check_tuples(model: &Model, goal: &Goal, max_tuples: u64) -> Result<(), Error> {
    let tuples = goal.tuples(model);
    if tuples <= u128::from(max_tuples) {
        return Ok(());
    }
    let message = format!(
        "strength {} gives {} to cover, and the limit is {}; lower the strength, or raise `max_tuples`",
        goal.strength,
        counted(tuples, "tuple"),
        grouped(max_tuples),
    );
    Err(Error::new(ErrorKind::Limit, message))
}

/// The rows to keep, each with a cell for every factor.
fn checked_kept(
    model: &Model,
    request: &Request,
    solver: &mut Solver,
) -> Result<Vec<PartialRow>, Error> {
    if let Some(max_rows) =
        request.max_rows.filter(|&max_rows| max_rows < request.keep.len().max(1))
    {
        let needed = match request.keep.len() {
            0 => "leaves nothing to run".to_owned(),
            kept => format!("has no room for the {} to keep", counted(kept, "row")),
        };
        return Err(Error::new(
            ErrorKind::Setting,
            format!("`max_rows` = {max_rows} {needed}; raise it"),
        ));
    }
    let kept = request
        .keep
        .iter()
        .cloned()
        .update(|row| row.resize(model.factors.len(), None))
        .collect_vec();
    for (index, cells) in kept.iter().map(|row| fixed_cells(row)).enumerate() {
        if !solver.is_feasible(&cells) {
            let (row, why) = (model.describe(cells.iter().copied()), why_infeasible(model, &cells));
            let message = format!("kept row {} ({row}) {why}; change or remove it", index + 1);
            return Err(Error::new(ErrorKind::Rows, message));
        }
    }
    Ok(kept)
}
