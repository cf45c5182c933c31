//! Small covering arrays for unconstrained factors, from finite fields and searches.
//!
//! A [`Planner`] knows the size of every construction without building it, and builds the
//! smallest. Searches add to its stock, either the array itself or an ingredient of it.
//!
//! Invariant: an array covers all its tuples whatever its open cells are filled with.

mod array;
mod binary;
mod catalogue;
mod field;
mod linear;
mod planner;
mod product;
mod recipe;
mod reduce;
mod search;
#[cfg(test)]
mod tests;

use crate::budget::Budget;
use crate::lists::Lists;
use crate::model::PartialRow;
use crate::random::Random;
use array::Shape;
use planner::Planner;

pub(super) use field::{Field, is_prime, next_order};

/// At most `max_rows` rows that cover every tuple of `strength` factors, where each factor has
/// as many levels as its entry in `widths`. Open cells may take any level.
///
/// `None` if no construction is that small. Every factor is treated as the widest, so the result
/// is good where most widths are alike. Without work, only the constructions that need no search
/// are used.
pub(crate) fn construct(
    widths: &[usize],
    strength: usize,
    max_rows: usize,
    mut budget: Budget,
    seed: u64,
) -> Option<Vec<PartialRow>> {
    let factors = widths.iter().filter(|&&width| width > 1).count();
    let shape = Shape { levels: *widths.iter().max()?, factors, strength: strength.min(factors) };
    if shape.strength < 2 || shape.least_rows() > max_rows {
        return None;
    }
    let mut planner = Planner::default();
    search::improve(shape, max_rows, &mut planner, &mut budget, &mut Random::new(seed));
    let recipe = planner.best(shape).filter(|recipe| recipe.rows <= max_rows)?;
    Some(recipe.build(factors).into_iter().map(|row| narrow(row, widths)).into_vec())
}

/// Whether a search for an array of these `widths` has been made before, at far greater length.
pub(crate) fn is_catalogued(widths: &[usize], strength: usize) -> bool {
    widths.iter().all(|&width| width == widths[0])
        && catalogue::has_near(Shape { levels: widths[0], factors: widths.len(), strength })
}

/// Deals the cells of `row` to the factors that have a choice, and opens the levels they lack.
fn narrow(row: PartialRow, widths: &[usize]) -> PartialRow {
    let mut cells = row.into_iter();
    let cell = |&width: &usize| match width {
        1 => Some(0),
        _ => cells.next()?.filter(|&level| usize::from(level) < width),
    };
    widths.iter().map(cell).into_vec()
}
