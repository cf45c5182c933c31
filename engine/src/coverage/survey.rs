//! Judges the rows, shares the walk over the tuples among threads, and adds up what they find.

use std::collections::HashSet;

use super::cells::Cells;
use super::feasible::{Excused, Feasible};
use super::question::{MeasureRequest, Measured};
use super::referee::Referee;
use super::validity::{BLOCK_ROWS, verdicts};
use super::walk::{Shared, TupleWalk};
use crate::cores;
use crate::error::Error;
use crate::lists::{Lists, PushAll, sort_by_key};
use crate::model::{Family, Goal, LevelId, Model, PartialRow, Row, all_fixed, fixed_cells};
use crate::solve::Solver;

/// What `rows` cover of `goal`. At most `max_listed` of the missing tuples are listed.
pub fn measure(
    model: &Model,
    goal: &Goal,
    rows: &[Row],
    max_listed: usize,
) -> Result<Measured, Error> {
    let rows = rows.iter().map(all_fixed).into_vec();
    measure_partial(model, goal, &rows, &MeasureRequest::listing(max_listed))
}

/// As [`measure`]. An open cell covers nothing, and its row is valid if it can be completed.
pub fn measure_partial(
    model: &Model,
    goal: &Goal,
    rows: &[PartialRow],
    asked: &MeasureRequest,
) -> Result<Measured, Error> {
    measure_by(Solver::new(model)?, model, goal, rows, asked)
}

pub(super) fn measure_by(
    mut solver: Solver,
    model: &Model,
    goal: &Goal,
    rows: &[PartialRow],
    asked: &MeasureRequest,
) -> Result<Measured, Error> {
    solver.limit_conflicts();
    let negatives = model.negative_levels().into_vec();
    let mut clean_solver = (!negatives.is_empty()).then(|| solver.without(&negatives));
    let levels = levels_of(model, rows);
    let (mut valid, mut invalid, mut is_clean) = (Vec::new(), Vec::new(), Vec::new());
    for (row, feasible) in
        judge(model, (rows, &levels), &mut solver, clean_solver.as_mut())?.into_iter().enumerate()
    {
        if feasible == Feasible::Never { &mut invalid } else { &mut valid }.push(row);
        is_clean.push(feasible == Feasible::InCleanRow);
    }
    let crossings =
        goal.crossings().into_iter().map(|set| Family { strength: set.len(), factors: set });
    let (cells, crossings) = (Cells::new(model, levels, is_clean), crossings.into_vec());
    let shared = Shared::new((model, goal), &crossings, (&cells, &valid), asked);
    let mut walks = Vec::new();
    for _ in 1..cores::parts_for(shared.work()) {
        walks.push(TupleWalk::new(&shared, solver.clone(), clean_solver.clone()));
    }
    walks.push(TupleWalk::new(&shared, solver, clean_solver));
    cores::on_workers(walks.len(), &mut || cores::each(&mut walks, &TupleWalk::run));
    Ok(Measured { invalid, ..add_up(walks, asked.max_listed)? })
}

/// The cells of all rows, with the number after the last level for an open one.
fn levels_of(model: &Model, rows: &[PartialRow]) -> Vec<LevelId> {
    let none = model.factors.iter().map(|factor| factor.levels.len() as LevelId).into_vec();
    let mut levels = none.repeat(rows.len());
    let (flat, mut place) = (&mut levels[..], 0);
    for row in rows {
        let mut cells = &row[..none.len()];
        while let [cell, later @ ..] = cells {
            if let Some(level) = cell {
                flat[place] = *level;
            }
            (cells, place) = (later, place + 1);
        }
    }
    levels
}

/// The formulas themselves judge a full row, so that a fault in the solver cannot pass one.
fn judge(
    model: &Model,
    (rows, levels): (&[PartialRow], &[LevelId]),
    solver: &mut Solver,
    mut clean_solver: Option<&mut Solver>,
) -> Result<Vec<Feasible>, Error> {
    let (mut judged, mut referee, factors) = (Vec::new(), Referee::new(model), model.factors.len());
    let has_negatives = clean_solver.is_some();
    for block in rows.chunks(BLOCK_ROWS) {
        let full = |(index, row): (usize, &PartialRow)| {
            (!row.contains(&None)).then(|| &levels[index * factors..(index + 1) * factors])
        };
        let full = (judged.len()..).zip(block).map(full).into_vec();
        let only_full = full.iter().copied().concatenated();
        let mut verdicts = verdicts(model, &only_full);
        for (row, full) in block.iter().zip(full) {
            judged.push(match full.map(|row| (row, verdicts.next())) {
                Some((row, Some(true)))
                    if has_negatives && model.negative_cells(row).next().is_some() =>
                {
                    Feasible::OnlyBesideNegative
                }
                Some((_, Some(true))) => Feasible::InCleanRow,
                Some(_) => Feasible::Never,
                None => {
                    let cells = fixed_cells(row);
                    let feasible = Feasible::of(&cells, solver, clean_solver.as_deref_mut())?;
                    let mut excused = Excused::default();
                    excused.note(model, &cells, feasible);
                    excused.confirm(&mut referee, &cells[..cells.len().saturating_sub(1)])?;
                    feasible
                }
            });
        }
    }
    Ok(judged)
}

/// What one walk over all tuples would have found.
fn add_up(walks: Vec<TupleWalk>, max_listed: usize) -> Result<Measured, Error> {
    let (mut measured, mut notes) = (Measured::default(), Vec::new());
    for walk in walks {
        let found = walk.found?;
        measured.feasible += found.feasible;
        measured.covered += found.covered;
        measured.curve.resize(found.curve.len(), 0);
        for (sum, added) in measured.curve.iter_mut().zip(found.curve) {
            *sum += added;
        }
        notes.push_all(found.notes);
    }
    sort_by_key(&mut notes, |note| note.turn);
    let mut short_tuples = HashSet::new();
    for note in notes {
        if note.is_short {
            if !short_tuples.insert(note.cells.clone()) {
                continue;
            }
            measured.feasible += 1;
        }
        match note.holder {
            Some(row) => {
                measured.covered += 1;
                measured.curve.get_mut(row).into_iter().for_each(|added| *added += 1);
            }
            None if measured.missing.len() < max_listed => measured.missing.push(note.cells),
            None => {}
        }
    }
    for row in 1..measured.curve.len() {
        measured.curve[row] += measured.curve[row - 1];
    }
    Ok(measured)
}
