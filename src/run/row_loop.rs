//! The row loop: saved failures, the plan's rows, what it owes of lists and trees, random cases, and
//! stand-ins for rejected rows.

use covary_engine::{LevelId, Random, Row};

use super::case_runner::CaseRunner;
use super::random_cases::{keep_plain_share, run_random};
use super::record::{EarlyEnd, Origin, REMEMBERED, RunRecord, Shortfall};
use super::saved::{SavedCase, SavedFolder, StaleFile};
use super::unreached::{check_variety, run_unreached};
use super::{near_misses, owed, stand_ins};
use crate::panic;
use crate::space::{Aim, Case};
use crate::text::grouped;

/// How often a rejected row draws new values. A covering suite has other rows to fall back on,
/// and an exhaustive one has none.
const DRAWS_WHEN_COVERING: usize = 32;
const DRAWS_WHEN_EXHAUSTIVE: usize = 1024;
/// A body often refuses a whole class of a type, as it does zero for a divisor.
const DRAWS_WITH_CLASSES: usize = 3;

/// Which of a plan's cases a run is responsible for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Duty {
    /// The saved ones, its rows or those of its shard, and random ones.
    All,
    SavedOnly,
    /// The one row that the plan was given, and random cases on that row.
    OneRow,
}

pub(super) struct RowLoop<'r, 'a> {
    pub(super) runner: &'r mut CaseRunner<'a>,
    pub(super) record: &'r mut RunRecord,
}

impl RowLoop<'_, '_> {
    pub(super) fn run_replay(&mut self, case: &Case) -> Result<(), EarlyEnd> {
        if !panic::loudly(|| self.record.attempt(self.runner, case, Origin::Replay))? {
            return Err(EarlyEnd::Short(Shortfall::Replay));
        }
        let misfit = case.trace.misfit().filter(|_| self.record.failures.is_empty());
        misfit.map_or(Ok(()), |why| Err(EarlyEnd::Short(Shortfall::ReplayMisfit(why))))
    }

    pub(super) fn run_saved(&mut self, folder: &SavedFolder) -> Result<(), EarlyEnd> {
        let ((cases, mut stale), invocation) =
            (folder.load(self.runner.plan)?, self.runner.invocation);
        for SavedCase { path, case } in cases {
            if !self.record.attempt(self.runner, &case, Origin::Saved(path.clone()))? {
                stale.retain(|file| file.path != path);
                let why = format!("the test rejects it: {}", self.record.last_rejection);
                stale.push(StaleFile { path, why, update: None });
            } else if let Some(why) = case.trace.misfit() {
                stale.retain(|file| file.path != path);
                let text = self.runner.layout.file_text(&case, case.nested_seed != 0);
                stale.push(StaleFile { path, why, update: Some(text) });
            }
        }
        if invocation.env.update && invocation.command_line.is_none() {
            stale
                .drain(..)
                .try_for_each(|file| folder.update(&file).map(|done| invocation.tell(done)))?;
        }
        self.record.stale = stale;
        Ok(())
    }

    /// A test that has moved from proptest loses none of the failures that it had found.
    pub(super) fn run_persisted(&mut self, seeds: Vec<String>) -> Result<(), EarlyEnd> {
        for seed in seeds {
            let row = self.runner.solver.complete(&[], &[]).expect("the model has a valid row");
            if let Some(case) = self.runner.layout.persisted(&seed, row) {
                self.record.attempt(self.runner, &case, Origin::Persisted)?;
            }
        }
        Ok(())
    }

    pub(super) fn run(&mut self, duty: Duty) -> Result<(), EarlyEnd> {
        self.run_planned(duty)?;
        match duty {
            Duty::SavedOnly => Ok(()),
            Duty::All | Duty::OneRow => run_unreached(self.runner, self.record),
        }
    }

    fn run_planned(&mut self, duty: Duty) -> Result<(), EarlyEnd> {
        let (plan, total, mut last_row) = (self.runner.plan, self.record.planned.total, None);
        // Of the processes that share a plan, one runs what it owes beyond its rows.
        let mut owes = duty == Duty::All && plan.shard.is_none_or(|shard| shard.number == 1);
        while let Some((index, row)) = self.record.planned.next() {
            owes |= duty == Duty::OneRow && plan.order.stable_index(index) == 0;
            self.run_row(index, &row)?;
            if index + 1 >= plan.request.keep.len() {
                keep_plain_share(self.runner, self.record)?;
            }
            self.runner
                .progress
                .tick(|| format!("row {} of {}", grouped(index + 1), grouped(total)));
            last_row = Some(row);
        }
        if duty == Duty::All && plan.goal.is_none() {
            covary_engine::check_long_list(&plan.layout.model, total)?;
        }
        if plan.settings.rows_only {
            return stand_ins::cover_rejected(self.runner, self.record);
        }
        if !plan.layout.has_own_classes() {
            stand_ins::cover_rejected(self.runner, self.record)?;
            self.run_rest(duty, last_row)?;
            return if owes { check_variety(self.runner, self.record) } else { Ok(()) };
        }
        // Related values are what a body most often takes, so they make good many rejected rows.
        if owes && self.record.failures.is_empty() {
            near_misses::run_near_misses(self.runner, self.record)?;
            owed::run_owed(self.runner, self.record)?;
        }
        // What was rejected each time tells more than how many were.
        let rest = self.run_rest(duty, last_row);
        if !matches!(rest, Ok(()) | Err(EarlyEnd::Short(_))) {
            return rest;
        }
        stand_ins::cover_rejected(self.runner, self.record)?;
        if owes && self.record.failures.is_empty() {
            owed::run_unseen(self.runner, self.record)?;
            check_variety(self.runner, self.record)?;
        }
        rest
    }

    fn run_rest(&mut self, duty: Duty, last_row: Option<Row>) -> Result<(), EarlyEnd> {
        let (plan, total) = (self.runner.plan, self.record.planned.total);
        match duty {
            Duty::All => run_random(
                self.runner,
                self.record,
                plan.shard.map_or(1, |shard| shard.count),
                None,
            ),
            // Styles reach across classes, so with data a row's test takes its share of any rows.
            Duty::OneRow => {
                let stays = self.record.rejected.is_empty() && !plan.layout.has_own_classes();
                run_random(self.runner, self.record, total, last_row.filter(|_| stays))
            }
            Duty::SavedOnly => Ok(()),
        }
    }

    fn run_row(&mut self, index: usize, row: &Row) -> Result<(), EarlyEnd> {
        let plan = self.runner.plan;
        self.record.rows_run += 1;
        let given = plan.layout.given.get(index).map_or(&[][..], Vec::as_slice);
        // The given value may not lie in the row's class, so the class needs a run of its own.
        let owes_a_draw =
            given.iter().any(|&(site, _)| !plan.layout.sites[site].factors.is_empty());
        let is_taken = self.run_with_draws(index, row, true)?
            && (!owes_a_draw || self.run_with_draws(index, row, false)?);
        if !is_taken {
            self.record.rows_rejected += 1;
            if plan.goal.is_some()
                || plan.layout.has_own_classes()
                || self.record.rejected.len() < REMEMBERED
            {
                self.record.rejected.push((index, row.clone()));
            }
        } else if plan.goal.is_some() || plan.layout.has_own_classes() || plan.settings.rows_only {
            self.record.count_as_covered(row.clone());
        }
        Ok(())
    }

    /// Tries `row` until the body takes it.
    fn run_with_draws(
        &mut self,
        index: usize,
        row: &Row,
        uses_example: bool,
    ) -> Result<bool, EarlyEnd> {
        let plan = self.runner.plan;
        let draws = match (plan.goal.is_some(), plan.layout.has_own_classes()) {
            (true, true) => DRAWS_WITH_CLASSES,
            (true, false) | (false, true) => DRAWS_WHEN_COVERING,
            (false, false) => DRAWS_WHEN_EXHAUSTIVE,
        };
        // What a row draws does not depend on the order of the levels, which a retry may change.
        let mix = |seed: u64, level: LevelId| {
            seed.wrapping_mul(0x0100_0000_01b3).wrapping_add(level.into())
        };
        let start = self.runner.seed ^ u64::from(uses_example);
        let mut random = Random::new(plan.order.stable_row(row).into_iter().fold(start, mix));
        let aim = if uses_example && index < plan.layout.given.len() {
            Aim::Example(index)
        } else {
            Aim::Row
        };
        for _ in 0..draws {
            let case = plan.layout.case(row.clone(), aim.clone(), &mut random);
            if self.record.attempt(self.runner, &case, Origin::Row(index + 1))? {
                return Ok(true);
            } else if !plan.layout.is_random(row) && !case.trace.has_draws() {
                break;
            }
        }
        Ok(false)
    }
}
