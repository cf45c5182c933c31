//! A model while it is put together. Every reader and the builder go through it.
//!
//! Its errors have no place, apart from those in a constraint: the caller knows where it is.

use std::sync::Arc;

use covary_engine::{
    Error, ErrorKind, FactorId, Family, FilePlace, LevelId, NamedFormula, PartialRow, Solver,
    fixed_cells, why_infeasible,
};
use itertools::Itertools;

use super::expression::{self, Allowance, Excerpt};
use super::parameters::ParameterList;
use crate::input::{Warnings, past, quoted};
use crate::pict::Model;
use crate::suite::{NEGATIVE_MARK, Names};
use crate::text::counted;

const MAX_RELATIONS: usize = 10_000;
/// The rows of the test set, times the parameters.
const MAX_TEST_CELLS: usize = 32_000_000;

/// All parameters come first.
#[derive(Default)]
pub(super) struct ModelDraft {
    pub(super) parameters: ParameterList,
    pub(super) constraints: Vec<NamedFormula>,
    pub(super) warnings: Warnings,
    relations: Vec<Family>,
    rows: Vec<PartialRow>,
    /// For each parameter, once a row has needed them.
    value_names: Vec<Names>,
    allowance: Allowance,
}

impl ModelDraft {
    /// Messages will call it by its text, and by its `line` if it has one.
    pub(super) fn constrain(
        &mut self,
        excerpt: &Excerpt,
        line: Option<usize>,
    ) -> Result<(), Error> {
        let formula =
            expression::formula(excerpt, &self.parameters, &self.allowance, &self.warnings)?;
        let line = line.map(|line| format!(" (line {line})")).unwrap_or_default();
        self.constraints.push(NamedFormula { name: quoted(excerpt.text.trim()) + &line, formula });
        Ok(())
    }

    pub(super) fn relate(&mut self, members: Vec<FactorId>, strength: usize) -> Result<(), Error> {
        if self.relations.len() == MAX_RELATIONS {
            return Err(Error::new(ErrorKind::Limit, past(MAX_RELATIONS, "relations")));
        }
        let factors = &self.parameters.factors;
        let name = |id: &FactorId| quoted(&factors[*id].name);
        let message = if let Some(id) = members.iter().duplicates().next() {
            format!("the relation lists {} twice; remove one", name(id))
        } else if let Some(id) = members.iter().find(|&&id| !factors[id].needs_coverage) {
            format!("{} needs no coverage; take it out of the relation", name(id))
        } else if !(1..=members.len()).contains(&strength) {
            let has = counted(members.len(), "parameter");
            format!("the relation has {has}, so its strength is from 1 to that, not {strength}")
        } else {
            self.relations.push(Family::new(members, strength));
            return Ok(());
        };
        Err(Error::new(ErrorKind::Model, message))
    }

    /// Finds a parameter by its name, whatever the letter case if that is clear.
    pub(super) fn column_names(&self) -> Names {
        Names::new(self.parameters.names().map(str::to_owned).zip(0..))
    }

    /// Adds a row to the test set, with every cell open.
    pub(super) fn start_row(&mut self) -> Result<(), Error> {
        let factors = &self.parameters.factors;
        if (self.rows.len() + 1) * factors.len() > MAX_TEST_CELLS {
            return Err(Error::new(
                ErrorKind::Limit,
                past(MAX_TEST_CELLS, "cells in its test set"),
            ));
        }
        if self.rows.is_empty() {
            self.value_names =
                factors.iter().map(|factor| Names::of_levels(factor, NEGATIVE_MARK)).collect();
        }
        self.rows.push(vec![None; factors.len()]);
        Ok(())
    }

    /// Sets a cell of the last row. `*` and an empty text leave it open, unless they are values.
    pub(super) fn set_cell(&mut self, id: FactorId, value: &str) -> Result<(), Error> {
        let level = self.value_names[id].find(value, false).map(|level| level as LevelId);
        let cell = &mut self.rows.last_mut().expect("a row has been started")[id];
        let message = if level.is_none() && !matches!(value, "" | "*") {
            self.parameters.unknown_value(id, value)
        } else if std::mem::replace(cell, level).is_some() {
            format!("the row gives {} twice; remove one", quoted(&self.parameters.factors[id].name))
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::Rows, message))
    }

    /// `start` is where the model starts, and `row_place` gives the place of a row by its index.
    pub(super) fn finish(
        self,
        start: Option<FilePlace>,
        row_place: impl Fn(usize) -> Option<FilePlace>,
    ) -> Result<Model, Error> {
        let placed =
            |error: Error, place: Option<FilePlace>| place.into_iter().fold(error, Error::at);
        let (factors, constraints) = (self.parameters.factors, self.constraints);
        if !factors.iter().any(|factor| factor.needs_coverage) {
            let message = "the model has no parameter to cover; give it at least one";
            return Err(placed(Error::new(ErrorKind::Model, message), start));
        }
        let model = covary_engine::Model {
            factors,
            constraints,
            stronger: self.relations,
            ..Default::default()
        };
        if !self.rows.is_empty() {
            let mut solver = Solver::new(&model).map_err(|error| placed(error, start))?;
            let mut rows = self.rows.iter().map(|row| fixed_cells(row));
            if let Some((index, cells)) = rows.find_position(|cells| !solver.is_feasible(cells)) {
                let (number, why) = (index + 1, why_infeasible(&model, &cells));
                let message = format!("row {number} of the test set {why}; change or remove it");
                return Err(placed(Error::new(ErrorKind::Rows, message), row_place(index)));
            }
        }
        let warnings = self.warnings.into_list();
        Ok(Model { model: Arc::new(model), own_rows: self.rows.into(), warnings })
    }
}
