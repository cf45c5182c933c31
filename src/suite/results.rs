//! Result factors: expected outcomes, which the constraints derive from a row's inputs.

use covary_engine::{
    Cell, Error, Factor, FactorId, Formula, LevelId, LevelSpec, Model, NamedFormula, PartialRow,
    Solver,
};
use itertools::Itertools;

/// How a result reads where the inputs allow more than one level.
pub(crate) const UNDECIDED: &str = "?";

/// The valid `row` as a suite shows it: open in the results that its inputs do not decide.
pub(super) fn as_shown(model: &Model, solver: &mut Solver, row: &[LevelId]) -> PartialRow {
    let shown = |(id, factor): (FactorId, &Factor)| match factor.is_result {
        true => forced_level(model, solver, row, id),
        false => Some(row[id]),
    };
    model.factors.iter().enumerate().map(shown).collect()
}

pub(super) fn input_cells(model: &Model, row: &[LevelId]) -> Vec<Cell> {
    row.iter().copied().enumerate().filter(|&(id, _)| !model.factors[id].is_result).collect()
}

/// The level of `result` in the valid `row`, if the row's inputs allow no other.
pub(crate) fn forced_level(
    model: &Model,
    solver: &mut Solver,
    row: &[LevelId],
    result: FactorId,
) -> Option<LevelId> {
    let mut partial = solver.start(&input_cells(model, row))?;
    let mut others = (0..model.factors[result].width() as LevelId).filter(|&l| l != row[result]);
    let has_another = others.any(|level| solver.fix(&mut partial, &[(result, level)]));
    (!has_another).then_some(row[result])
}

/// The results for which some inputs allow two levels, in rising order.
///
/// Each result gets a twin under the same constraints, and the solver looks for a row in which the
/// two differ.
pub(super) fn undecided_results(model: &Model) -> Result<Vec<FactorId>, Error> {
    let mut results = model.factors.iter().positions(|factor| factor.is_result).collect_vec();
    if results.is_empty() {
        return Ok(results);
    }
    let (mut doubled, mut twins) = (model.clone(), (0..model.factors.len()).collect_vec());
    for &result in &results {
        twins[result] = doubled.factors.len();
        let levels = vec![LevelSpec::new(""); model.factors[result].levels.len()];
        doubled.factors.push(Factor::new("", levels));
    }
    for NamedFormula { name, formula: broken } in &model.constraints {
        let twin = NamedFormula { name: name.clone(), formula: renumbered(broken, &twins) };
        doubled.constraints.extend((twin.formula != *broken).then_some(twin));
    }
    let mut solver = Solver::new(&doubled)?;
    results.retain(|&result| {
        (1..model.factors[result].levels.len() as LevelId).any(|next| {
            let partial = solver.start(&[(twins[result], next - 1)]);
            partial.is_some_and(|mut partial| solver.fix_from(&mut partial, result, next).is_some())
        })
    });
    Ok(results)
}

fn renumbered(formula: &Formula, numbers: &[FactorId]) -> Formula {
    let all = |parts: &[Formula]| parts.iter().map(|part| renumbered(part, numbers)).collect();
    match formula {
        Formula::In(factor, levels) => Formula::In(numbers[*factor], levels.clone()),
        Formula::Not(inner) => !renumbered(inner, numbers),
        Formula::All(parts) => Formula::All(all(parts)),
        Formula::Any(parts) => Formula::Any(all(parts)),
    }
}
