//! One run of a plan, from its first case to its summary or its report.

use std::time::Duration;

use covary_engine::{Error, Random, deadline_in};
use proptest::test_runner::RngSeed;

use super::case_runner::CaseRunner;
use super::case_subject::{Body, CaseSubject};
use super::diagnose::{Diagnosis, diagnose};
use super::record::{EarlyEnd, Origin, RunRecord, Shortfall};
use super::report::{self, Failure, Summary};
use super::row_loop::{Duty, RowLoop};
use super::running::Bodies;
use super::saved::{SavedFolder, Saving, is_explored, persisted_seeds};
use super::token;
use crate::env::{REPLAY, RERUN_HAS_REPORTED, Shard};
use crate::harness::{Invocation, note_end, print_past_capture};
use crate::plan::ResolvedPlan;
use crate::space::{Case, Note, Unseen};
use crate::tester::{Forking, with_tester};
use crate::text::{counted, grouped};

/// What one tester is to run.
#[derive(Clone)]
pub(super) struct Sitting {
    pub(super) duty: Duty,
    /// For a plan that has none of its own.
    pub(super) timeout: Option<Duration>,
    /// One case from a search, in place of all others.
    pub(super) found: Option<Case>,
}

pub(crate) fn run(
    plan: &ResolvedPlan,
    invocation: &Invocation,
    duty: Duty,
    body: &mut dyn Body,
) -> Result<Summary, Failure> {
    #[cfg(covary_explore)]
    if let Some(result) = super::explore::run(plan, invocation, body) {
        return result;
    }
    let subject = &mut CaseSubject::new(plan, invocation, body);
    // A hang that was saved must fail, and not hang again.
    let is_untimed = plan.settings.timeout().is_none()
        && duty != Duty::OneRow
        && invocation.env.replay.is_none();
    let folder = SavedFolder::of(invocation, &plan.settings)
        .filter(|_| is_untimed && invocation.command_line.is_none());
    if let timeout @ Some(_) = folder.and_then(|folder| folder.longest_timeout()) {
        run_subject(
            plan,
            invocation,
            Sitting { duty: Duty::SavedOnly, timeout, found: None },
            subject,
        )?;
    }
    run_subject(plan, invocation, Sitting { duty, timeout: None, found: None }, subject)
}

pub(super) fn run_subject(
    plan: &ResolvedPlan,
    invocation: &Invocation,
    sitting: Sitting,
    subject: &mut CaseSubject<'_>,
) -> Result<Summary, Failure> {
    Bodies::of_thread().note(&Note::NestedPlan);
    let seed = plan.seed.unwrap_or(match plan.settings.config.rng_seed {
        RngSeed::Fixed(seed) => seed,
        RngSeed::Random => invocation.seed,
    });
    let timeout = plan.settings.timeout().or(sitting.timeout);
    let forking = (plan.settings.forks() || timeout.is_some()).then(|| Forking {
        signature: plan.order.signature(&plan.layout),
        timeout,
        is_essential: false,
    });
    let summary = with_tester(subject, invocation, forking, |tester| {
        plan.notices.iter().for_each(|notice| invocation.tell(notice));
        let runner = CaseRunner::new(plan, tester, seed, invocation);
        Session::new(runner, sitting)?.run()
    });
    if let (Err(failure), true) = (&summary, invocation.env.is_rerun && !invocation.is_nested)
        && failure.is_of_a_case()
    {
        print_past_capture(&format!("{failure}\n"));
        std::process::exit(RERUN_HAS_REPORTED);
    }
    note_end(summary.as_ref().err().map(Failure::as_nested));
    Ok(summary?.unwrap_or_else(|| Summary::new(plan, &RunRecord::new(true))))
}

struct Session<'a> {
    runner: CaseRunner<'a>,
    sitting: Sitting,
    replayed: Option<Case>,
    folder: Option<SavedFolder>,
}

impl<'a> Session<'a> {
    fn new(runner: CaseRunner<'a>, sitting: Sitting) -> Result<Self, Error> {
        let (plan, invocation) = (runner.plan, runner.invocation);
        let stale = "the token fits no case of this test; have its levels changed since?";
        let folder = SavedFolder::of(invocation, &plan.settings);
        let replayed = match invocation
            .replay_token()?
            .map(|token| token::replayed(plan, &token, folder.as_ref()))
        {
            Some(None) if invocation.test_name().is_some() || invocation.command_line.is_some() => {
                return Err(invocation.replay_error(stale));
            }
            // Two doctests may agree in all else.
            Some(None) => {
                invocation.tell(format!("{REPLAY} fits no case of this plan, so all of it runs"));
                None
            }
            case => case.flatten(),
        };
        Ok(Self { runner, sitting, replayed, folder })
    }

    fn run(mut self) -> Result<Summary, Failure> {
        let (plan, invocation) = (self.runner.plan, self.runner.invocation);
        let mut record = self.new_record();
        let mut result = self.run_cases(&mut record);
        if result.is_ok()
            && record.failures.is_empty()
            && let Some(fault) = self.runner.start_afresh()?
        {
            // The same cases again, each in a process of its own, show which of them is to blame.
            self.runner.isolate()?;
            self.runner.random = Random::new(self.runner.seed);
            record = self.new_record();
            record.deadline = deadline_in(Some(plan.settings.explain_time));
            result = self.run_cases(&mut record);
            if record.failures.is_empty() {
                result = Err(EarlyEnd::Short(Shortfall::Exit(fault)));
            }
        }
        match result {
            // Under `keep_going`, what ended the run may have come after a failure.
            _ if !record.failures.is_empty() => Err(self.report_failure(record)?),
            Err(EarlyEnd::Error(error)) => Err(error.into()),
            Err(EarlyEnd::Short(shortfall)) => {
                Err(report::of_shortfall(plan, invocation, &record, shortfall))
            }
            _ if !record.stale.is_empty() => {
                Err(report::of_shortfall(plan, invocation, &record, Shortfall::Stale))
            }
            _ => {
                let summary = Summary::new(plan, &record);
                if invocation.env.summary {
                    invocation.tell(summary.to_string());
                }
                Ok(summary)
            }
        }
    }

    fn new_record(&self) -> RunRecord {
        let mut record =
            RunRecord::new(self.runner.plan.shard.is_some() || self.sitting.duty != Duty::All);
        record.unseen = Unseen::new(self.runner.layout);
        record
    }

    /// A run that is less than the whole test says so. Saved cases do not wait for the planning.
    fn run_cases(&mut self, record: &mut RunRecord) -> Result<(), EarlyEnd> {
        let (plan, invocation) = (self.runner.plan, self.runner.invocation);
        let mut row_loop = RowLoop { runner: &mut self.runner, record };
        if let Some(case) = &self.sitting.found {
            return row_loop.record.attempt(row_loop.runner, case, Origin::Search).map(drop);
        } else if let Some(case) = &self.replayed {
            // A process that crashed has said what its rerun is.
            if !invocation.env.is_rerun {
                invocation.tell(format!(
                    "{} runs one case, and none of the test's rows",
                    invocation.replay_option()
                ));
            }
            return row_loop.run_replay(case);
        }
        if let Some(folder) = self.folder.as_ref().filter(|_| self.sitting.duty != Duty::OneRow) {
            row_loop.run_persisted(persisted_seeds(invocation, &plan.settings))?;
            row_loop.run_saved(folder)?;
        }
        if plan.settings.runs_only_seeds {
            return Ok(());
        } else if self.sitting.duty != Duty::SavedOnly {
            row_loop.record.planned = plan.rows()?;
        }
        if let (Some(Shard { number, count }), total) = (plan.shard, row_loop.record.planned.total)
        {
            invocation.tell(format!(
                "shard {number} of {count} runs {} of {}; this is only a part of the coverage",
                grouped((total + count - number) / count),
                counted(total, "row")
            ));
        }
        row_loop.run(self.sitting.duty)
    }

    fn report_failure(&mut self, mut record: RunRecord) -> Result<Failure, Error> {
        // A replay serves a debugger, so it runs just once. But one that a crash began is yet to be
        // shrunk, and so is one whose token has only the seed of the first failure.
        let is_minimal = !self.runner.invocation.env.is_rerun
            && self.replayed.as_ref().is_some_and(|case| case.seeding.is_none());
        let diagnosis = match is_minimal {
            true => Diagnosis::of_minimal(record.failures[0].1.clone()),
            false => diagnose(&mut self.runner, &mut record)?,
        };
        let (origin, first) = &record.failures[0];
        let failed = match &diagnosis {
            Diagnosis::Repeats { shrunk, .. } => &shrunk.minimal,
            Diagnosis::Unsteady(_) | Diagnosis::SharedState | Diagnosis::OfRowsOnly(_) => first,
        };
        let saving = match (origin, &self.folder) {
            _ if matches!(diagnosis, Diagnosis::SharedState) => None,
            (Origin::Saved(path), _) if !is_explored(path) => Some(Saving::Saved(path.clone())),
            (_, Some(folder)) => Some(folder.save(self.runner.plan, failed, &mut |case| {
                Ok(self.runner.test(case)?.fails_like(&failed.fault))
            })?),
            (_, None) => None,
        };
        if matches!(diagnosis, Diagnosis::Repeats { .. }) && !is_minimal {
            self.show_output(&failed.case);
        }
        Ok(report::of_failure(
            self.runner.plan,
            self.runner.invocation,
            &record,
            &diagnosis,
            saving,
        ))
    }

    /// Runs the minimal case once more, so that what it prints stands just above the report.
    fn show_output(&mut self, minimal: &Case) {
        let invocation = self.runner.invocation;
        if !invocation.returns_result && !invocation.is_nested {
            invocation.mark_output("the minimal case runs once more; what it prints follows");
            // The report is ready, whatever becomes of this run.
            let _ = self.runner.test(minimal);
            invocation.mark_output("end of what the minimal case printed");
        }
    }
}
