//! Makes good what rejected rows left uncovered, and lets the verifier have the last word.
//!
//! A test is green only if the rows that passed hold every feasible tuple. Missing tuples are
//! packed into stand-in rows that otherwise copy a row that passed. A rejection halves the pack,
//! so a tuple that the body never takes ends up alone, and only such tuples are blamed.

use std::collections::{HashSet, VecDeque};

use itertools::Itertools;

use super::Session;
use super::sweep::{Origin, Stop, Tally};
use crate::coverage;
use crate::model::{Cell, Row, fixed_cells};
use crate::text::{counted, grouped};

/// How many cases are tried for one tuple before it is blamed.
const ATTEMPTS: usize = 256;
/// How many tuples or rows a report names.
const NAMED: usize = 10;

impl Session<'_> {
    pub(super) fn mend(&mut self, tally: &mut Tally) -> Result<(), Stop> {
        if !tally.failures.is_empty() {
            return Ok(());
        }
        let mut refused = tally.rejected.iter().map(|(_, row)| row.clone()).collect();
        if self.job.goal.is_none() {
            return self.blame_rows(tally);
        }
        self.mend_kept_rows(tally, &mut refused)?;
        let mut missing = self.missing(tally)?;
        let mut largest_pack = usize::MAX;
        while !missing.is_empty() && tally.failures.is_empty() {
            let blamed = self.cover(tally, missing.into(), largest_pack, &mut refused)?;
            // What is still missing was packed into a row that needed a negative level.
            largest_pack = 1;
            missing = self.missing(tally)?;
            let blamed = blamed.into_iter().filter(|tuple| missing.contains(tuple)).collect_vec();
            if !blamed.is_empty() && tally.failures.is_empty() {
                let what = format!("left {} uncovered", counted(missing.len(), "tuple"));
                return Err(self.fall_short(tally, &what, blamed, missing.len()));
            }
        }
        Ok(())
    }

    /// In an exhaustive run, no row can stand in for another.
    fn blame_rows(&self, tally: &Tally) -> Result<(), Stop> {
        if tally.rejected.is_empty() {
            return Ok(());
        }
        let rows = tally.rejected.iter().take(NAMED).map(|(_, row)| cells_of(row)).collect();
        let what = format!("left {} uncovered", counted(tally.rejected_rows, "row"));
        Err(self.fall_short(tally, &what, rows, tally.rejected_rows))
    }

    /// An example must run, whether or not other rows hold its tuples.
    fn mend_kept_rows(
        &mut self,
        tally: &mut Tally,
        refused: &mut HashSet<Row>,
    ) -> Result<(), Stop> {
        for index in tally.rejected.iter().map(|&(index, _)| index).collect_vec() {
            let Some(cells) = self.job.request.keep.get(index).map(|row| fixed_cells(row)) else {
                break;
            };
            if self.insist(tally, &cells, Some(index), refused)?.is_none() {
                let what = format!("could not run its given row {}", index + 1);
                return Err(self.fall_short(tally, &what, vec![cells], 1));
            }
        }
        Ok(())
    }

    /// The tuples that this run owes. A part of a suite owes those of its own rejected rows.
    fn missing(&mut self, tally: &mut Tally) -> Result<Vec<Vec<Cell>>, Stop> {
        if tally.is_part && tally.rejected.is_empty() {
            return Ok(Vec::new());
        }
        let goal = self.job.goal.as_ref().expect("only a covering run has tuples");
        let measured = coverage::measure(&self.job.layout.model, goal, &tally.passed, usize::MAX)?;
        let mut missing = measured.missing;
        if tally.is_part {
            missing.retain(|tuple| tally.rejected.iter().any(|(_, row)| holds(row, tuple)));
        } else {
            tally.summary.tuples = Some(measured.feasible);
        }
        Ok(missing)
    }

    /// Runs stand-ins for `missing`, and gives the tuples for which none was taken.
    fn cover(
        &mut self,
        tally: &mut Tally,
        mut missing: VecDeque<Vec<Cell>>,
        largest_pack: usize,
        refused: &mut HashSet<Row>,
    ) -> Result<Vec<Vec<Cell>>, Stop> {
        let (mut blamed, mut pack) = (Vec::new(), missing.len().min(largest_pack));
        while let Some(first) = missing.front().filter(|_| blamed.len() < NAMED) {
            let passed = if pack > 1 {
                let cells = self.packed(missing.iter().take(pack));
                self.stand_in(tally, &cells, None, true, refused)?
            } else {
                self.insist(tally, first, None, refused)?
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
        let mut cells: Vec<Cell> = Vec::new();
        for tuple in tuples {
            let model = &self.job.layout.model;
            let is_negative = |&(factor, level): &Cell| {
                model.factors[factor].level(level).is_some_and(|level| level.is_negative)
            };
            let is_alike =
                cells.is_empty() || tuple.iter().any(is_negative) == cells.iter().any(is_negative);
            let joined = cells.iter().chain(tuple).copied().sorted_unstable().dedup().collect_vec();
            let is_row = joined.windows(2).all(|pair| pair[0].0 != pair[1].0);
            if is_alike && is_row && self.job.solver.is_feasible(&joined) {
                cells = joined;
            }
        }
        cells
    }

    fn insist(
        &mut self,
        tally: &mut Tally,
        cells: &[Cell],
        example: Option<usize>,
        refused: &mut HashSet<Row>,
    ) -> Result<Option<Row>, Stop> {
        for attempt in 0..ATTEMPTS {
            if let Some(row) = self.stand_in(tally, cells, example, attempt % 2 == 0, refused)? {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    /// Tries one row that holds `cells`, and gives it if the body took it.
    fn stand_in(
        &mut self,
        tally: &mut Tally,
        cells: &[Cell],
        example: Option<usize>,
        is_near_a_pass: bool,
        refused: &mut HashSet<Row>,
    ) -> Result<Option<Row>, Stop> {
        let near = match tally.passed.len() {
            count if count > 0 && is_near_a_pass => tally.passed[self.random.below(count)].clone(),
            _ => self.job.layout.random_levels(&mut self.random),
        };
        let row = self.job.complete_cleanly(cells, &near).expect("a missing tuple is feasible");
        let has_draws = self.job.layout.active_sites(&row).next().is_some();
        if !has_draws && !refused.insert(row.clone()) {
            return Ok(None);
        }
        let case = self.job.case(row, example, &mut self.random);
        if !self.attempt(tally, &case, Origin::StandIn)? {
            return Ok(None);
        }
        tally.summary.rows += 1;
        // An example's value may not lie in the row's class, so its row counts for nothing here.
        tally.pass(example.is_none(), case.row.clone());
        refused.remove(&case.row);
        Ok(Some(case.row))
    }

    fn fall_short(&self, tally: &Tally, what: &str, named: Vec<Vec<Cell>>, all: usize) -> Stop {
        let (name, depth) = (&self.identity.name, self.job.depth_text());
        let mut lines = vec![format!("{name} {what} ({depth}); it rejected every case tried for:")];
        let more = all - named.len();
        lines.extend(
            named.into_iter().map(|cells| format!("  {}", self.job.layout.model.describe(cells))),
        );
        lines.extend((more > 0).then(|| format!("  and perhaps {} more", grouped(more))));
        lines.push(format!("last rejection: {}", tally.last_reason));
        lines.push(
            "a rejection excuses nothing: state a rule on levels as a constraint, and narrow a \
             strategy whose values are mostly rejected"
                .to_owned(),
        );
        Stop::Short(lines.join("\n"))
    }
}

fn holds(row: &Row, tuple: &[Cell]) -> bool {
    tuple.iter().all(|&(factor, level)| row[factor] == level)
}

fn cells_of(row: &Row) -> Vec<Cell> {
    row.iter().copied().enumerate().collect()
}
