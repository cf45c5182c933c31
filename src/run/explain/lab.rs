//! Runs the experiments of an explanation, within its budget, and remembers what they showed.

use std::collections::HashMap;

use super::isolate::Finding;
use super::region::{Region, Regions};
use crate::error::Error;
use crate::model::Row;
use crate::panic::Fault;
use crate::run::Session;
use crate::run::diagnose::Budget;
use crate::run::outcome::Outcome;
use crate::run::sweep::{Found, Origin};
use crate::space::Case;

/// Why explaining ended early.
pub(super) enum Halt {
    Spent,
    Flaky,
    Error(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// Outcomes by row. The passes are listed too, so that searching them is deterministic.
#[derive(Default)]
struct Memory {
    outcomes: HashMap<Row, Outcome>,
    passes: Vec<Row>,
}

pub(super) struct Lab<'s, 'a> {
    pub(super) session: &'s mut Session<'a>,
    pub(super) regions: Regions,
    pub(super) budget: Budget,
    /// Every case that failed.
    pub(super) leads: Vec<Found>,
    followed: usize,
    /// Rows with no drawn value, whose outcome is theirs alone.
    plain: Memory,
    /// Rows with the drawn values of the lead in hand.
    drawn: Memory,
}

impl Memory {
    fn record(&mut self, row: &Row, outcome: Outcome) {
        if outcome == Outcome::Pass {
            self.passes.push(row.clone());
        }
        self.outcomes.insert(row.clone(), outcome);
    }
}

impl<'s, 'a> Lab<'s, 'a> {
    pub(super) fn new(session: &'s mut Session<'a>, passed: &[Row]) -> Self {
        let regions = Regions::new(&session.job.layout.model);
        let budget =
            session.budget(session.settings.explain_runs, Some(session.settings.explain_time));
        let (leads, plain, drawn) = Default::default();
        let mut lab = Self { session, regions, budget, leads, followed: 0, plain, drawn };
        for row in passed {
            if lab.is_plain(row) {
                lab.plain.record(row, Outcome::Pass);
            }
        }
        lab
    }

    pub(super) fn runs_left(&self) -> usize {
        self.budget.last_run.saturating_sub(self.session.subject.runs)
    }

    fn is_plain(&self, row: &Row) -> bool {
        self.session.job.layout.active_sites(row).next().is_none()
    }

    fn memory(&mut self, row: &Row) -> &mut Memory {
        if self.is_plain(row) { &mut self.plain } else { &mut self.drawn }
    }

    /// The next failure that no finding accounts for. Its drawn values become the ones in hand.
    pub(super) fn next_lead(&mut self, findings: &[Finding]) -> Option<Found> {
        let is_open = |lead: &Found| !findings.iter().any(|finding| finding.accounts_for(lead));
        let skipped = self.leads[self.followed..].iter().take_while(|lead| !is_open(lead)).count();
        self.followed += skipped;
        let lead = self.leads.get(self.followed)?.clone();
        self.followed += 1;
        self.drawn = Memory::default();
        Some(lead)
    }

    /// Returns to a case that was a lead before.
    pub(super) fn take_up(&mut self, case: &Case, fault: &Fault) -> Found {
        self.drawn = Memory::default();
        Found { origin: Origin::StandIn, case: case.clone(), fault: fault.clone() }
    }

    pub(super) fn reopen_leads(&mut self) {
        self.followed = 0;
    }

    /// Runs `case`, whatever is known of its row.
    pub(super) fn run(&mut self, case: &Case) -> Result<Outcome, Halt> {
        if self.session.is_spent(&self.budget) {
            return Err(Halt::Spent);
        }
        self.session.progress.tick(|| "a case failed; looking for its cause".to_owned());
        let outcome = self.session.test(case)?;
        if let Outcome::Fail(fault) = &outcome {
            self.leads.push(Found {
                origin: Origin::StandIn,
                case: case.clone(),
                fault: fault.clone(),
            });
        }
        Ok(outcome)
    }

    pub(super) fn confirm(&mut self, found: &Found, times: usize) -> Result<(), Halt> {
        for _ in 0..times {
            if !self.run(&found.case)?.fails_like(&found.fault) {
                return Err(Halt::Flaky);
            }
        }
        self.memory(&found.case.row).record(&found.case.row, Outcome::Fail(found.fault.clone()));
        Ok(())
    }

    /// The outcome of `row` with the drawn values of `lead`.
    pub(super) fn outcome(&mut self, lead: &Found, row: &Row) -> Result<Outcome, Halt> {
        if let Some(outcome) = self.memory(row).outcomes.get(row) {
            return Ok(outcome.clone());
        }
        let outcome = self.run(&self.session.job.layout.moved(&lead.case, row.clone()))?;
        self.memory(row).record(row, outcome.clone());
        Ok(outcome)
    }

    /// Runs `row` with fresh draws, unless its outcome is known.
    pub(super) fn run_fresh(&mut self, row: Row) -> Result<(), Halt> {
        if !self.plain.outcomes.contains_key(&row) {
            let case = self.session.job.layout.case(row, &mut self.session.random);
            let outcome = self.run(&case)?;
            if self.is_plain(&case.row) {
                self.plain.record(&case.row, outcome);
            }
        }
        Ok(())
    }

    pub(super) fn pass_inside(&self, region: &Region) -> Option<&Row> {
        self.plain.passes.iter().chain(&self.drawn.passes).find(|row| region.contains(row))
    }

    pub(super) fn is_refuted(&self, region: &Region) -> bool {
        self.plain.passes.iter().any(|row| region.contains(row))
    }
}
