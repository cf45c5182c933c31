//! Result factors: expected outcomes, which the constraints derive from a row's inputs.

use crate::model::{Cell, FactorId, LevelId, Model};
use crate::solve::Solver;

/// How a result reads where the inputs allow more than one level.
pub(crate) const UNDECIDED: &str = "?";

/// The level of `result` in the valid `row`, if the row's inputs allow no other.
pub(crate) fn forced_level(
    model: &Model,
    solver: &mut Solver,
    row: &[LevelId],
    result: FactorId,
) -> Option<LevelId> {
    let is_input = |&(factor, _): &Cell| !model.factors[factor].is_result;
    let inputs: Vec<Cell> = row.iter().copied().enumerate().filter(is_input).collect();
    let mut partial = solver.start(&inputs)?;
    let mut others = (0..model.factors[result].width() as LevelId).filter(|&l| l != row[result]);
    let has_another = others.any(|level| solver.fix(&mut partial, &[(result, level)]));
    (!has_another).then_some(row[result])
}
