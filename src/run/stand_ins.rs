//! Makes good what rejected rows left uncovered, and lets the verifier have the last word.
//!
//! A test is green only if the rows that passed hold every feasible tuple. Missing tuples are
//! packed into stand-in rows that otherwise copy a row that passed. A rejection halves the pack,
//! so a tuple that the body never takes ends up alone, and only such tuples are blamed.
//!
//! The classes of ordinary types are covary's choice and not the user's, so a body may refuse some.
//! That fails the test only if the rest of such a tuple never passed either.

use std::collections::{HashSet, VecDeque};

use covary_engine::{Cell, Goal, Row, fixed_cells};
use itertools::Itertools;

use super::case_runner::CaseRunner;
use super::record::{EarlyEnd, Origin, RunRecord, Shortfall};
use crate::space::Aim;
use crate::text::counted;

/// How many cases are tried for one tuple before it is blamed.
const ATTEMPTS: usize = 256;
/// The same for a tuple with a class of an ordinary type.
const ATTEMPTS_WITH_CLASSES: usize = 4;
/// How many tuples or rows a report names.
const NAMED: usize = 10;

pub(super) fn cover_rejected(
    runner: &mut CaseRunner<'_>,
    record: &mut RunRecord,
) -> Result<(), EarlyEnd> {
    if !record.failures.is_empty() {
        return Ok(());
    }
    let rejected = record.rejected.iter().map(|(_, row)| row);
    match &runner.plan.goal {
        None if record.rejected.is_empty() => Ok(()),
        goal if goal.is_some() || runner.layout.has_own_classes() => {
            StandIns { refused: rejected.cloned().collect(), runner, record }.run(goal.as_ref())
        }
        // In an exhaustive run, no row can stand in for another.
        _ => {
            let named = rejected.take(NAMED).map(|row| row.iter().copied().enumerate().collect());
            Err(EarlyEnd::Short(Shortfall::Rows {
                named: named.collect(),
                count: record.rows_rejected,
            }))
        }
    }
}

struct StandIns<'r, 'a> {
    runner: &'r mut CaseRunner<'a>,
    record: &'r mut RunRecord,
    /// The rows that were rejected, and would be again since they draw nothing.
    refused: HashSet<Row>,
}

impl StandIns<'_, '_> {
    fn run(mut self, goal: Option<&Goal>) -> Result<(), EarlyEnd> {
        if self.runner.plan.settings.rows_only {
            return self.only_verify(goal);
        }
        self.run_kept_rows()?;
        let missing =
            if self.runner.layout.has_own_classes() { self.missing(goal)? } else { Vec::new() };
        let excused = self.try_classes(missing)?;
        let mut missing = self.owed(goal, &excused)?;
        let mut largest_pack = usize::MAX;
        while !missing.is_empty() && self.record.failures.is_empty() {
            let blamed = self.cover(missing.into(), largest_pack)?;
            // What is still missing was packed into a row that needed a negative level.
            largest_pack = 1;
            missing = self.owed(goal, &excused)?;
            let named = blamed.into_iter().filter(|tuple| missing.contains(tuple)).collect_vec();
            if !named.is_empty() && self.record.failures.is_empty() {
                return Err(EarlyEnd::Short(Shortfall::Tuples { named, count: missing.len() }));
            }
        }
        let left = if excused.is_empty() { Vec::new() } else { self.missing(goal)? };
        if let Some(first) = left.first() {
            self.record.tuples = None;
            self.record.left_out.push(format!(
                "not covered, since each try was rejected: {} of classes, such as {}",
                counted(left.len(), "tuple"),
                self.runner.layout.model.describe(first.clone())
            ));
        }
        Ok(())
    }

    /// Where no row may stand in for another.
    fn only_verify(&mut self, goal: Option<&Goal>) -> Result<(), EarlyEnd> {
        let kept = &self.runner.plan.request.keep;
        if let Some(&(index, _)) =
            self.record.rejected.iter().find(|(index, _)| *index < kept.len())
        {
            return Err(EarlyEnd::Short(Shortfall::KeptRow {
                index,
                cells: fixed_cells(&kept[index]),
            }));
        }
        let missing = self.missing(goal)?;
        let (count, named) = (missing.len(), missing.into_iter().take(NAMED).collect());
        if count == 0 { Ok(()) } else { Err(EarlyEnd::Short(Shortfall::Tuples { named, count })) }
    }

    /// Tries each tuple that has a class of an ordinary type, and gives those that were not taken.
    fn try_classes(&mut self, missing: Vec<Vec<Cell>>) -> Result<Vec<Vec<Cell>>, EarlyEnd> {
        let mut excused = Vec::new();
        for tuple in missing {
            if self.without_classes(&tuple).len() == tuple.len() {
                continue;
            }
            let is_listed =
                tuple.iter().any(|&cell| self.runner.layout.is_listed_for_some_cases(cell));
            for attempt in 0..if is_listed { ATTEMPTS } else { ATTEMPTS_WITH_CLASSES } {
                if self.has_passed(&tuple) || !self.record.failures.is_empty() {
                    break;
                }
                self.try_one(&tuple, None, attempt % 2 == 0)?;
            }
            excused.extend(Some(tuple).filter(|tuple| !self.has_passed(tuple)));
        }
        Ok(excused)
    }

    /// What is missing, with each of `excused` cut down to the levels that the user chose.
    fn owed(
        &mut self,
        goal: Option<&Goal>,
        excused: &[Vec<Cell>],
    ) -> Result<Vec<Vec<Cell>>, EarlyEnd> {
        let (mut missing, known) = (self.missing(goal)?, excused.iter().collect::<HashSet<_>>());
        missing.retain(|tuple| !known.contains(tuple));
        let rests = excused.iter().map(|tuple| self.without_classes(tuple)).unique();
        let alone = excused
            .concat()
            .into_iter()
            .filter(|&cell| self.runner.layout.is_listed_for_some_cases(cell));
        missing.extend(
            rests
                .chain(alone.unique().map(|cell| vec![cell]))
                .filter(|rest| !self.has_passed(rest)),
        );
        Ok(missing)
    }

    fn without_classes(&self, tuple: &[Cell]) -> Vec<Cell> {
        tuple.iter().copied().filter(|&cell| !self.runner.layout.is_own_class(cell)).collect()
    }

    fn has_passed(&self, tuple: &[Cell]) -> bool {
        self.record.passed.iter().any(|row| holds(row, tuple))
    }

    /// An example must run, whether or not other rows hold its tuples.
    fn run_kept_rows(&mut self) -> Result<(), EarlyEnd> {
        for index in self.record.rejected.iter().map(|&(index, _)| index).collect_vec() {
            let Some(row) = self.runner.plan.request.keep.get(index) else { break };
            let cells = fixed_cells(row);
            if self.insist(&cells, Some(index))?.is_none() {
                return Err(EarlyEnd::Short(Shortfall::KeptRow { index, cells }));
            }
        }
        Ok(())
    }

    /// The tuples that this run owes. A part of a suite owes those of its own rejected rows.
    fn missing(&mut self, goal: Option<&Goal>) -> Result<Vec<Vec<Cell>>, EarlyEnd> {
        let RunRecord { is_part, passed, rejected, tuples, .. } = self.record;
        if *is_part && rejected.is_empty() {
            return Ok(Vec::new());
        }
        // An exhaustive plan owes whole rows.
        let Some(goal) = goal else {
            let passed = passed.iter().collect::<HashSet<_>>();
            let missing = rejected.iter().filter(|(_, row)| !passed.contains(row));
            return Ok(missing.map(|(_, row)| row.iter().copied().enumerate().collect()).collect());
        };
        let measured = covary_engine::measure(&self.runner.layout.model, goal, passed, usize::MAX)?;
        let mut missing = measured.missing;
        if *is_part {
            missing.retain(|tuple| rejected.iter().any(|(_, row)| holds(row, tuple)));
        } else {
            *tuples = Some(measured.feasible);
        }
        Ok(missing)
    }

    /// Runs stand-ins for `missing`, and gives the tuples for which none was taken.
    fn cover(
        &mut self,
        mut missing: VecDeque<Vec<Cell>>,
        largest_pack: usize,
    ) -> Result<Vec<Vec<Cell>>, EarlyEnd> {
        let (mut blamed, mut pack) = (Vec::new(), missing.len().min(largest_pack));
        while let Some(first) = missing.front().filter(|_| blamed.len() < NAMED) {
            let passed = if pack > 1 {
                let cells = self.packed(missing.iter().take(pack));
                self.try_one(&cells, None, true)?
            } else {
                self.insist(first, None)?
            };
            match passed {
                Some(row) => {
                    // The verifier knows when a negative level keeps a row from counting.
                    missing.retain(|tuple| !holds(&row, tuple));
                    pack = (pack * 2).min(missing.len()).min(largest_pack);
                }
                None if pack > 1 => pack /= 2,
                None => blamed.extend(missing.pop_front()),
            }
        }
        Ok(blamed)
    }

    /// The cells of the first tuple, and of each later one that fits in and is as negative.
    fn packed<'t>(&mut self, tuples: impl Iterator<Item = &'t Vec<Cell>>) -> Vec<Cell> {
        let model = &self.runner.layout.model;
        let is_negative = |&(factor, level): &Cell| {
            model.factors[factor].level(level).is_some_and(|level| level.is_negative)
        };
        let mut cells: Vec<Cell> = Vec::new();
        for tuple in tuples {
            let is_alike =
                cells.is_empty() || tuple.iter().any(is_negative) == cells.iter().any(is_negative);
            let joined = cells.iter().chain(tuple).copied().sorted_unstable().dedup().collect_vec();
            let is_row = joined.windows(2).all(|pair| pair[0].0 != pair[1].0);
            if is_alike && is_row && self.runner.solver.is_feasible(&joined) {
                cells = joined;
            }
        }
        cells
    }

    fn insist(&mut self, cells: &[Cell], example: Option<usize>) -> Result<Option<Row>, EarlyEnd> {
        for attempt in 0..ATTEMPTS {
            if let Some(row) = self.try_one(cells, example, attempt % 2 == 0)? {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    /// Tries one row that holds `cells`, and gives it if the body took it.
    fn try_one(
        &mut self,
        cells: &[Cell],
        example: Option<usize>,
        is_near_a_pass: bool,
    ) -> Result<Option<Row>, EarlyEnd> {
        let (plan, passed) = (self.runner.plan, &self.record.passed);
        let near = match passed.len() {
            count if count > 0 && is_near_a_pass => passed[self.runner.random.below(count)].clone(),
            _ => plan.layout.model.random_levels(&mut self.runner.random),
        };
        let row = plan
            .layout
            .complete_cleanly(&mut self.runner.solver, cells, &near)
            .expect("a missing tuple is feasible");
        let has_draws = self.runner.has_drawn || !plan.layout.active_sites(&row).is_empty();
        if !has_draws && !self.refused.insert(row.clone()) {
            return Ok(None);
        }
        let case =
            plan.layout.case(row, example.map_or(Aim::Row, Aim::Example), &mut self.runner.random);
        if !self.record.attempt(self.runner, &case, Origin::StandIn)? {
            return Ok(None);
        }
        self.record.rows_run += 1;
        // An example's value may not lie in the row's class, so its row counts for nothing here.
        if example.is_none() {
            self.record.count_as_covered(case.row.clone());
        }
        self.refused.remove(&case.row);
        Ok(Some(case.row))
    }
}

pub(super) fn holds(row: &Row, tuple: &[Cell]) -> bool {
    tuple.iter().all(|&(factor, level)| row[factor] == level)
}
