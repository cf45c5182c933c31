//! What a suite covers once it is text.
//!
//! A result that prints as `?` stands for every level that its row allows. So such a suite may have
//! fewer rows than a test run, in which each row has one level of each result.

use std::borrow::Cow;
use std::collections::HashSet;

use covary_engine::{
    Error, Factor, FactorId, Family, Generated, Goal, LevelId, LowerBound, MeasureRequest,
    Measured, Model, PartialRow, Request, Row, Solver, fixed_cells, measure_partial,
};
use itertools::Itertools;

use super::results::{as_shown, input_cells, undecided_results};

/// A goal, for rows that will be printed.
pub(crate) struct PrintedGoal<'a> {
    model: &'a Model,
    goal: &'a Goal,
    /// The results that may print as `?`.
    undecided: Vec<FactorId>,
}

impl<'a> PrintedGoal<'a> {
    pub(crate) fn new(model: &'a Model, goal: &'a Goal) -> Result<Self, Error> {
        Ok(Self { model, goal, undecided: undecided_results(model)? })
    }

    /// Rows whose text covers the goal. `cover` gives the engine's rows for a goal under `request`.
    pub(crate) fn generate(
        &self,
        request: &Request,
        cover: impl Fn(&Goal) -> Result<Generated, Error>,
    ) -> Result<Generated, Error> {
        if self.undecided.is_empty() {
            return cover(self.goal);
        }
        let with_every_result = || Ok(self.without_alike(cover(self.goal)?.rows, request));
        let mut relaxed = self.goal.clone();
        for family in relaxed.families.iter_mut().filter(|family| family.strength == 1) {
            family.factors.retain(|factor| self.undecided.binary_search(factor).is_err());
        }
        relaxed.families.retain(|family| !family.factors.is_empty());
        if relaxed.families.is_empty() && relaxed.groups.is_empty() {
            return Ok(Generated { rows: with_every_result()?, lower_bound: LowerBound::ONE });
        }
        let mut generated = cover(&relaxed)?;
        let more = self.rows_for_lacking_results(&generated.rows)?;
        if !more.is_empty() {
            generated.rows.extend(more);
            // The engine may find room for those results in fewer rows. It also keeps `max_rows`.
            let others: Vec<Row> = with_every_result()?;
            if others.len() < generated.rows.len() {
                generated.rows = others;
            }
        }
        Ok(generated)
    }

    /// With the curve.
    pub(super) fn measure(&self, rows: &[Row]) -> Result<Measured, Error> {
        if self.undecided.is_empty() {
            return with_curve(self.model, self.goal, rows);
        }
        let asked = MeasureRequest::curve();
        let mut measured = self.measure_shown(self.goal, rows, &asked)?;
        measured.curve.truncate(rows.len() - 1);
        measured.curve.push(measured.covered);
        Ok(measured)
    }

    /// The coverage that `rows` reach, if `max_rows` has cut them short of the goal.
    pub(crate) fn shortfall(
        &self,
        request: &Request,
        rows: &[Row],
    ) -> Result<Option<Measured>, Error> {
        if request.max_rows.is_none_or(|most| rows.len() < most && self.undecided.is_empty()) {
            return Ok(None);
        }
        Ok(Some(self.measure(rows)?).filter(|measured| measured.covered < measured.feasible))
    }

    fn measure_shown(
        &self,
        goal: &Goal,
        rows: &[Row],
        asked: &MeasureRequest,
    ) -> Result<Measured, Error> {
        let mut solver = Solver::new(self.model)?;
        let mut shown = rows.iter().map(|row| as_shown(self.model, &mut solver, row)).collect();
        place_results(self.model, &mut shown)?;
        measure_partial(self.model, goal, &shown, asked)
    }

    /// Rows that allow the levels of undecided results which none of `rows` does.
    fn rows_for_lacking_results(&self, rows: &[Row]) -> Result<Vec<Row>, Error> {
        let families = vec![Family::new(self.undecided.iter().copied(), 1)];
        let goal = Goal { families, groups: Vec::new(), ..self.goal.clone() };
        let mut any = Solver::new(self.model)?;
        let mut clean = any.without(&self.model.negative_levels().collect_vec());
        let mut more: Vec<Row> = Vec::new();
        let asked = MeasureRequest::listing(usize::MAX);
        for lacking in self.measure_shown(&goal, rows, &asked)?.missing {
            let solver = if clean.is_feasible(&lacking) { &mut clean } else { &mut any };
            let with_it = |row: &Row| [input_cells(self.model, row), lacking.clone()].concat();
            if !more.iter().any(|row| solver.is_feasible(&with_it(row))) {
                more.extend(solver.complete(&lacking, &[]));
            }
        }
        Ok(more)
    }

    /// `rows` without those that print like an earlier one, unless they are to be kept.
    fn without_alike(&self, rows: Vec<Row>, request: &Request) -> Vec<Row> {
        let mut seen = HashSet::new();
        let is_wanted = |(index, row): &(usize, Row)| {
            seen.insert(input_cells(self.model, row)) || *index < request.keep.len()
        };
        rows.into_iter().enumerate().filter(is_wanted).map(|(_, row)| row).collect()
    }
}

/// What `rows` cover, and how much of it after each of them.
pub(super) fn with_curve(model: &Model, goal: &Goal, rows: &[Row]) -> Result<Measured, Error> {
    let rows = rows.iter().map(|row| row.iter().copied().map(Some).collect()).collect_vec();
    measure_partial(model, goal, &rows, &MeasureRequest::curve())
}

/// Fits `model` and the valid `rows` of a table to what text can say of them.
pub(super) fn as_printed<'a>(
    model: &'a Model,
    rows: &mut Vec<PartialRow>,
) -> Result<Cow<'a, Model>, Error> {
    let mut model = Cow::Borrowed(model);
    if model.factors.iter().any(Factor::repeats_a_label) {
        model.to_mut().merge_repeated_levels();
    }
    place_results(&model, rows).map(|()| model)
}

/// A row that leaves a result open stands for each result that its inputs allow.
fn place_results(model: &Model, rows: &mut Vec<PartialRow>) -> Result<(), Error> {
    let results = model.factors.iter().positions(|factor| factor.is_result).collect_vec();
    if results.is_empty() {
        return Ok(());
    }
    let negatives: HashSet<_> = model.negative_levels().collect();
    let (mut solver, mut placed) = (Solver::new(model)?, HashSet::new());
    for (index, &result) in (0..rows.len()).cartesian_product(&results) {
        let mut cells = fixed_cells(&rows[index]);
        let is_clean = !cells.iter().any(|cell| negatives.contains(cell));
        let is_full = |factor: usize| rows[index][factor].is_some() || results.contains(&factor);
        if rows[index][result].is_some() || !(0..model.factors.len()).all(is_full) {
            continue;
        }
        for level in 0..model.factors[result].levels.len() as LevelId {
            cells.push((result, level));
            if !placed.contains(&(result, level, is_clean)) && solver.is_feasible(&cells) {
                placed.insert((result, level, is_clean));
                let mut row = rows[index].clone();
                row[result] = Some(level);
                rows.push(row);
            }
            cells.pop();
        }
    }
    Ok(())
}
