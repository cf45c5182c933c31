//! Which rows can hold a tuple, by the solver, and its excuses for the referee to confirm.

use super::referee::{Among, Referee};
use crate::error::Error;
use crate::lists::PushAll;
use crate::model::{Cell, Model};
use crate::solve::Solver;

/// Which rows can hold a tuple.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Feasible {
    InCleanRow,
    OnlyBesideNegative,
    Never,
}

impl Feasible {
    pub(super) fn of(
        cells: &[Cell],
        solver: &mut Solver,
        clean_solver: Option<&mut Solver>,
    ) -> Result<Self, Error> {
        if !solver.is_feasible(cells) {
            return solver.check_limit().map(|()| Self::Never);
        }
        let Some(clean) = clean_solver else { return Ok(Self::InCleanRow) };
        match clean.is_feasible(cells) {
            true => Ok(Self::InCleanRow),
            false => clean.check_limit().map(|()| Self::OnlyBesideNegative),
        }
    }
}

/// The last cells of the tuples with one prefix that the solver has excused.
#[derive(Default)]
pub(super) struct Excused {
    pub(super) from_any_row: Vec<Cell>,
    from_clean_row: Vec<Cell>,
}

impl Excused {
    pub(super) fn note(&mut self, model: &Model, tuple: &[Cell], feasible: Feasible) {
        let is_negative = |&(factor, level): &Cell| {
            model.factors[factor].level(level).is_some_and(|level| level.is_negative)
        };
        match feasible {
            Feasible::Never => self.from_any_row.push_all(tuple.last().copied()),
            Feasible::OnlyBesideNegative if !tuple.iter().any(is_negative) => {
                self.from_clean_row.push_all(tuple.last().copied());
            }
            _ => {}
        }
    }

    pub(super) fn confirm(&self, referee: &mut Referee, prefix: &[Cell]) -> Result<(), Error> {
        referee.confirm(Among::ValidRows, prefix, &self.from_any_row)?;
        referee.confirm(Among::CleanRows, prefix, &self.from_clean_row)
    }
}
