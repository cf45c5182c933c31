//! The levels that the constraints rule out.

use covary_engine::{Error, ErrorKind, Model, Row, Solver};
use itertools::Itertools;

use crate::input::quoted;

/// Each as `` `Size = 1` ``, for the factors that need coverage. The solver is asked only about the
/// levels that are in none of the valid `rows`.
pub(super) fn unusable_levels(model: &Model, rows: &[Row]) -> Result<Vec<String>, Error> {
    if model.constraints.is_empty() {
        return Ok(Vec::new());
    }
    let mut is_used = model.factors.iter().map(|factor| vec![false; factor.width()]).collect_vec();
    for row in rows {
        is_used.iter_mut().zip(row).for_each(|(used, &level)| used[usize::from(level)] = true);
    }
    let mut unused = Vec::new();
    for (id, factor) in model.factors.iter().enumerate().filter(|(_, factor)| factor.needs_coverage)
    {
        // A repeated value is usable if its first level is.
        let levels = factor.first_of_label().into_iter().unique();
        unused.extend(levels.filter(|&l| !is_used[id][usize::from(l)]).map(|level| (id, level)));
    }
    if !unused.is_empty() {
        let mut solver = Solver::new(model)?;
        unused.retain(|&cell| !solver.is_feasible(&[cell]));
    }
    Ok(unused.into_iter().map(|cell| quoted(&model.describe([cell]))).collect())
}

pub(super) fn unusable_warning(levels: &str) -> Error {
    Error::new(ErrorKind::Constraint, format!("the constraints leave no valid row with {levels}"))
}
