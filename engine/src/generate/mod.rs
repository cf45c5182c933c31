//! Builds suites. Everything here works on indices; the crate's README gives the overview.

mod bound;
mod construct;
mod contributions;
mod efforts;
mod exhaustive;
mod greedy;
mod grid;
mod groups;
mod layout;
mod level_balance;
mod limits;
mod long_search;
mod lost_tuples;
mod negative;
mod offers;
mod pairs;
mod request;
mod row_order;
mod row_search;
mod scarce;
mod stage;
mod stage_run;
mod start;
#[cfg(test)]
mod tests;
mod tuple_counts;
mod watched_search;
mod watchlist;
mod work;

use itertools::Itertools;

use crate::budget::deadline_in;
use crate::error::{Error, ErrorKind};
use crate::lists::Lists;
use crate::model::{Goal, Model, PartialRow, fixed_cells};
use crate::solve::{Solver, why_infeasible};
use crate::wording::counted;
use limits::check_limits;
use stage::Stage;

pub use bound::LowerBound;
pub use exhaustive::{Exhaustive, check_long_list, count_rows};
pub use limits::check_measurable;
pub use request::{Effort, Generated, Request};

/// A suite of valid rows that holds every feasible tuple of `goal`, unless `max_rows` cuts it.
pub fn generate(model: &Model, goal: &Goal, request: &Request) -> Result<Generated, Error> {
    let deadline = deadline_in(request.time);
    check_limits(model, goal, request.max_tuples)?;
    let mut solver = Solver::new(model)?;
    let kept = checked_kept(model, request, &mut solver)?;
    let cover = |effort, solver: &mut Solver| {
        let stage = Stage {
            model,
            families: &goal.families,
            kept: &kept,
            max_rows: request.max_rows,
            request: &Request { effort, ..request.clone() },
            deadline: deadline.filter(|_| effort == request.effort),
            bounds_suite: true,
        };
        match goal.groups.is_empty() {
            true => negative::cover(stage, solver),
            false => groups::cover(stage, goal, solver),
        }
    };
    // A smaller stage can make the next one larger, so several stages are run at each lower effort.
    let mut outcomes = Vec::new();
    if !goal.groups.is_empty() || model.negative_levels().next().is_some() {
        let lower = [Effort::Fast, Effort::Default].into_iter();
        for effort in lower.take_while(|&effort| effort != request.effort) {
            outcomes.push(cover(effort, &mut solver.clone())?);
        }
    }
    outcomes.push(cover(request.effort, &mut solver)?);
    let lower_bound = outcomes.iter().map(|o| o.lower_bound).fold(LowerBound::ONE, LowerBound::or);
    let mut rows =
        outcomes.into_iter().rev().map(|o| o.rows).min_by_key(Vec::len).unwrap_or_default();
    rows.truncate(request.max_rows.unwrap_or(usize::MAX));
    Ok(Generated { rows, lower_bound })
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
    let kept =
        request.keep.iter().cloned().update(|row| row.resize(model.factors.len(), None)).into_vec();
    for (index, cells) in kept.iter().map(|row| fixed_cells(row)).enumerate() {
        solver.limit_conflicts();
        let is_feasible = solver.is_feasible(&cells);
        solver.lift_limit()?;
        if !is_feasible {
            let (row, why) = (model.describe(cells.iter().copied()), why_infeasible(model, &cells));
            let message = format!("kept row {} ({row}) {why}; change or remove it", index + 1);
            return Err(Error::new(ErrorKind::Rows, message));
        }
    }
    Ok(kept)
}
