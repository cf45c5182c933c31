//! What every search for failures works with: a plan, and a tester for its cases.

use std::time::Instant;

use covary_engine::{Error, Random, Solver};

use super::observations::Observations;
use crate::fault::Fault;
use crate::harness::{Invocation, ProgressTicker};
use crate::plan::ResolvedPlan;
use crate::space::{Case, Layout, describe};
use crate::tester::{OnOutcome, Outcome, Tester};

/// A case that failed.
#[derive(Clone)]
pub(super) struct FailedCase {
    pub(super) case: Case,
    pub(super) fault: Fault,
}

impl FailedCase {
    /// Whether it takes the seed of the plans inside the body to fail again.
    pub(super) fn needs_nested_seed(&self) -> bool {
        self.case.trace.has_nested_plans()
    }
}

pub(super) struct CaseRunner<'a> {
    pub(super) plan: &'a ResolvedPlan,
    pub(super) layout: &'a Layout,
    pub(super) invocation: &'a Invocation,
    pub(super) solver: Solver,
    /// For all drawn values.
    pub(super) seed: u64,
    pub(super) random: Random,
    pub(super) progress: ProgressTicker<'a>,
    tester: &'a mut dyn Tester<Case>,
    is_isolating: bool,
    /// Whether the body has drawn anything, so that one row may have many outcomes.
    pub(super) has_drawn: bool,
    observations: Option<Observations>,
    /// The sites at which one failure shows in turns. All then go by the first.
    pub(super) varying_sites: Vec<String>,
}

impl<'a> CaseRunner<'a> {
    pub(super) fn new(
        plan: &'a ResolvedPlan,
        tester: &'a mut dyn Tester<Case>,
        seed: u64,
        invocation: &'a Invocation,
    ) -> Self {
        let (layout, solver, random) = (&plan.layout, plan.solver(), Random::new(seed));
        let progress = ProgressTicker::new(invocation);
        Self {
            plan,
            layout,
            invocation,
            solver,
            seed,
            random,
            progress,
            tester,
            is_isolating: false,
            has_drawn: false,
            observations: Observations::of(invocation),
            varying_sites: Vec::new(),
        }
    }

    pub(super) fn test(&mut self, case: &Case) -> Result<Outcome, Error> {
        let mut outcome = None;
        self.tester.test_batch(std::slice::from_ref(case), &mut |_, result| {
            outcome.replace(result).is_none()
        })?;
        let at_the_end = if self.is_isolating { self.tester.start_afresh()? } else { None };
        Ok(match (outcome.expect("a batch of one has one outcome"), at_the_end) {
            (Outcome::Pass | Outcome::Reject(_), Some(fault)) => Outcome::Fail(fault),
            (outcome, _) => unified(outcome, &self.varying_sites),
        })
    }

    /// [`test`](Self::test), to see whether a failure repeats.
    pub(super) fn test_again(&mut self, case: &Case) -> Result<Outcome, Error> {
        self.tester.forget(case);
        self.test(case)
    }

    /// [`test`](Self::test), for a case that the user may ask to see. `name` says which it is.
    pub(super) fn test_in_view(
        &mut self,
        case: &Case,
        name: &dyn Fn() -> String,
    ) -> Result<Outcome, Error> {
        // No row runs again, so this is the one chance to tell its output from the others'.
        if self.plan.settings.rows_only {
            self.invocation.mark_output(&format!("{}: {}", name(), describe(self.layout, case)));
        }
        let start = Instant::now();
        let outcome = self.test(case)?;
        self.has_drawn |= case.trace.has_draws();
        if let Some(observations) = &mut self.observations {
            observations.add(self.layout, case, &outcome, &name(), start.elapsed())?;
        }
        if self.invocation.env.rows {
            let end = match outcome {
                Outcome::Pass => "passed",
                Outcome::Reject(_) => "was rejected",
                Outcome::Fail(_) => "FAILED",
            };
            self.invocation.tell(format!("{} {end}: {}", name(), describe(self.layout, case)));
        }
        Ok(outcome)
    }

    /// Tests `cases` in any order, until `on_outcome` says no.
    pub(super) fn test_batch(
        &mut self,
        cases: &[Case],
        on_outcome: &mut OnOutcome<'_>,
    ) -> Result<(), Error> {
        let (mut is_done, mut goes_on) = (vec![false; cases.len()], true);
        if !self.is_isolating {
            self.tester.test_batch(cases, &mut |index, outcome| {
                (is_done[index], goes_on) =
                    (true, on_outcome(index, unified(outcome, &self.varying_sites)));
                goes_on
            })?;
        }
        // A crash ends a batch early.
        for index in (0..cases.len()).filter(|&index| !is_done[index]) {
            goes_on = goes_on && on_outcome(index, self.test(&cases[index])?);
        }
        Ok(())
    }

    /// Whether cases share state that they could be kept from sharing.
    pub(super) fn can_isolate(&self) -> bool {
        self.tester.can_start_afresh() && !self.is_isolating
    }

    /// From now on each case starts afresh, and fails also if dropping its state does.
    pub(super) fn isolate(&mut self) -> Result<(), Error> {
        self.is_isolating = true;
        self.start_afresh().map(drop)
    }

    pub(super) fn start_afresh(&mut self) -> Result<Option<Fault>, Error> {
        self.tester.start_afresh()
    }
}

fn unified(mut outcome: Outcome, varying_sites: &[String]) -> Outcome {
    if let Outcome::Fail(fault) = &mut outcome {
        fault.unify(varying_sites);
    }
    outcome
}
