//! Groups: covers each alone, then crosses the few combinations found with everything else.
//!
//! A group's combinations become the levels of a compound factor, which constraints tie to its
//! members. Where constraints or shared members join units, those combinations may not reach every
//! feasible tuple, so a last stage adds what is missing.

use std::cmp::Reverse;

use itertools::Itertools;

use super::bound::{LowerBound, on_set};
use super::negative;
use super::stage::{Stage, StageRows};
use crate::error::Error;
use crate::lists::{Lists, sort_by_key};
use crate::model::{
    Factor, FactorId, Family, Formula, Goal, LevelId, LevelSpec, MAX_LEVELS, Model, NamedFormula,
    PartialRow, Row, all_fixed, fixed_cells,
};
use crate::solve::Solver;

pub(super) fn cover(stage: Stage, goal: &Goal, solver: &mut Solver) -> Result<StageRows, Error> {
    let crossings =
        goal.crossings().into_iter().map(|set| Family { strength: set.len(), factors: set });
    let required = stage.families.iter().cloned().followed_by(crossings);
    let whole = Stage { families: &required, max_rows: None, bounds_suite: false, ..stage };
    let mut outcome = match by_units(whole.with_time_share(70), goal, solver)? {
        None => negative::cover(whole, solver)?,
        Some(rows) => {
            let size = rows.len();
            let topped_up = top_up(whole.with_time_share(70), rows, solver)?;
            // Combinations chosen blindly can suit the other units badly.
            if topped_up.rows.len() > size {
                let flat = negative::cover(whole, solver)?;
                std::cmp::min_by_key(topped_up, flat, |outcome| cost(goal, &outcome.rows))
            } else {
                topped_up
            }
        }
    };
    if stage.request.wants_bound {
        let sets = required.iter().filter(|family| family.strength == family.factors.len());
        let mut widest = sets.cloned().into_vec();
        sort_by_key(&mut widest, |set| Reverse(set.tuples(stage.model)));
        widest.truncate(16);
        outcome.lower_bound = LowerBound::of_sets(stage.model, &widest, &outcome.rows)?;
    }
    Ok(outcome)
}

/// Rows, and the combinations that must be set up for them.
fn cost(goal: &Goal, rows: &[Row]) -> usize {
    rows.len() + goal.groups.iter().map(|group| combinations(group, rows).len()).sum::<usize>()
}

fn combinations(group: &Family, rows: &[Row]) -> Vec<Row> {
    rows.iter()
        .map(|row| group.factors.iter().map(|&member| row[member]).into_vec())
        .into_distinct()
}

/// `None` if the groups' combinations are too many, or fit no row together.
fn by_units(stage: Stage, goal: &Goal, solver: &mut Solver) -> Result<Option<Vec<Row>>, Error> {
    let factors = stage.model.factors.len();
    let mut model = stage.model.clone();
    // Completing kept rows first makes sure that the groups' combinations fit them.
    let mut kept = stage.kept.to_vec();
    for (done, group) in goal.groups.iter().enumerate() {
        let is_member_set =
            |row: &PartialRow| group.factors.iter().any(|&member| row[member].is_some());
        let steering = kept.iter().positions(is_member_set).into_vec();
        let group_kept = steering.iter().map(|&row| kept[row].clone()).into_vec();
        let alone = Stage { families: std::slice::from_ref(group), kept: &group_kept, ..stage };
        let rows = negative::cover(
            alone.with_time_share(100 / ((goal.groups.len() - done) as u32 + 1)),
            solver,
        )?
        .rows;
        for (&index, row) in steering.iter().zip(&rows) {
            for &member in &group.factors {
                kept[index][member] = Some(row[member]);
            }
        }
        let combinations = combinations(group, &rows);
        if combinations.len() > MAX_LEVELS {
            return Ok(None);
        }
        add_compound(&mut model, group, &combinations);
    }
    let Ok(mut unit_solver) = Solver::new(&model) else { return Ok(None) };
    for row in &mut kept {
        row.resize(model.factors.len(), None);
    }
    if !kept.iter().all(|row| unit_solver.is_feasible(&fixed_cells(row))) {
        return Ok(None);
    }
    let units = goal.ungrouped.iter().copied().chain(factors..model.factors.len());
    let units = Family::new(units, goal.strength);
    let others = goal.families.iter().filter(|family| !units.implies(family)).cloned();
    let families = others.followed_by([units.clone()]);
    let crossed = Stage { model: &model, families: &families, kept: &kept, ..stage };
    let rows = negative::cover(crossed, &mut unit_solver)?.rows;
    Ok(Some(rows.into_iter().update(|row| row.truncate(factors)).into_vec()))
}

/// Adds a factor whose levels stand for the group's `combinations`.
fn add_compound(model: &mut Model, group: &Family, combinations: &[Row]) {
    let compound = model.factors.len();
    model.factors.push(Factor::new("", vec![LevelSpec::new(""); combinations.len()]));
    for (index, &member) in group.factors.iter().enumerate() {
        for level in 0..model.factors[member].width() as LevelId {
            let holders = combinations.iter().positions(|combination| combination[index] == level);
            let chosen = Formula::In(compound, holders.map(|holder| holder as LevelId).collect());
            let held = Formula::In(member, [level].into_iter().collect());
            let both_ways = [vec![!chosen.clone(), held.clone()], vec![chosen, !held]];
            let formula = Formula::All(both_ways.map(Formula::Any).into());
            model.constraints.push(NamedFormula { name: String::new(), formula });
        }
    }
}

/// Adds rows for the feasible tuples that `rows` lack.
fn top_up(stage: Stage, rows: Vec<Row>, solver: &mut Solver) -> Result<StageRows, Error> {
    let clean = rows
        .iter()
        .filter(|row| stage.model.negative_cells(row).next().is_none())
        .cloned()
        .into_vec();
    let is_full =
        |set: &[FactorId], tuples: u128| on_set(stage.model, set, &clean, &[]) as u128 == tuples;
    let doubtful = stage.families.iter().filter(|family| {
        family.strength < family.factors.len()
            || !is_full(&family.factors, family.tuples(stage.model))
    });
    let (families, kept) = (doubtful.cloned().into_vec(), rows.iter().map(all_fixed).into_vec());
    negative::cover(Stage { families: &families, kept: &kept, ..stage }, solver)
}
