//! Names the constraints that rule something out.

use super::clauses::Clauses;
use super::levels::LevelBits;
use super::sat::Sat;
use super::to_clauses;
use crate::error::{Error, ErrorKind};
use crate::lists::{Lists, PushAll};
use crate::model::{Cell, Model};
use crate::wording::listed;

/// The error for a model with no valid row, or with none that is free of the `banned` levels.
pub(super) fn no_row(model: &Model, banned: &[Cell]) -> Error {
    let rows =
        if banned.is_empty() { "no valid row" } else { "no valid row without a negative level" };
    let message = match &clashing(model, &[], banned)[..] {
        [] => format!("there is {rows}; give each factor a level that is not negative"),
        [one] => format!("the constraint {one} leaves {rows}; loosen or remove it"),
        all => {
            format!("the constraints {} together leave {rows}; loosen or remove one", listed(all))
        }
    };
    Error::new(ErrorKind::Constraint, message)
}

/// Why no valid row holds `cells`, as a phrase that follows "it".
pub fn why_infeasible(model: &Model, cells: &[Cell]) -> String {
    let negatives = model.negative_levels().filter(|cell| cells.contains(cell)).count();
    match &clashing(model, cells, &[])[..] {
        [] if negatives > 1 => "holds more than one negative level".to_owned(),
        [] => "sets a field of a variant that it does not choose".to_owned(),
        [one] => format!("breaks the constraint {one}"),
        all => format!("cannot keep the constraints {} together", listed(all)),
    }
}

/// Constraints that leave no row with the `fixed` cells and without the `banned` ones, and of
/// which none can be spared: the solver's core, then shrunk by dropping one at a time.
fn clashing(model: &Model, fixed: &[Cell], banned: &[Cell]) -> Vec<String> {
    let mut clauses = to_clauses::structure(model);
    let only = |clauses: &Clauses, (var, level): Cell| LevelBits::of(clauses.width(var), [level]);
    for &cell in fixed {
        clauses.add(vec![(cell.0, only(&clauses, cell))]);
    }
    for &cell in banned {
        clauses.add(vec![(cell.0, only(&clauses, cell).others())]);
    }
    let mut sat = Sat::default();
    sat.load(&clauses, None);
    let mut suspects = Vec::new();
    for constraint in &model.constraints {
        let switch = sat.new_lit();
        to_clauses::add_formula(&mut clauses, &constraint.formula);
        sat.load(&clauses, Some(switch));
        suspects.push((switch, &constraint.name));
    }
    let mut needed = Vec::new();
    while let Some(last) = suspects.pop() {
        let others = suspects.iter().chain(&needed).map(|&(switch, _)| switch).into_vec();
        match sat.solve(&[], &others, Some(model.conflict_limit())) {
            Some(true) => needed.push(last),
            Some(false) => suspects.retain(|&(switch, _)| sat.blames(switch)),
            // They still leave no row, though some might be spared.
            None => needed.push_all([last].into_iter().chain(suspects.drain(..).rev())),
        }
    }
    let quoted =
        |name: &String| if name.contains('`') { name.clone() } else { format!("`{name}`") };
    needed.into_iter().rev().map(|(_, name)| quoted(name)).into_vec()
}
