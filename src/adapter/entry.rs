//! The way from a typed plan into the runner, for every framework.

use std::fmt::Debug;

use covary_engine::Error;

use super::exits;
use crate::env::Env;
use crate::fault::Fault;
use crate::harness::{Invocation, NestedFailure, nested_failure, note_end};
use crate::panic::catch_and_tell_whose;
use crate::plan::{ExpectedPanic, Plan, ResolvedPlan};
use crate::run::{self, Duty, Failure, Summary, or_report};
use crate::space::{Case, Erased};
use crate::tester::Outcome;

impl<T: Debug + 'static> Plan<T> {
    /// The value of a failure's [minimal case](Failure::minimal_case), built anew.
    ///
    /// `None` if the failure has no minimal case, if it is of a plan with other levels, or if a
    /// strategy does not draw the same value twice from one seed.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let plan = pairwise((values([1, 2]), sample(0..1_000)));
    /// # let saved = tempfile::tempdir().unwrap();
    /// # let plan = plan.regressions(saved.path());
    /// let failure = plan.try_run(|(scale, size)| assert!(scale * size < 1_000)).unwrap_err();
    /// assert_eq!(plan.minimal_value(&failure), Some((2, 500)));
    /// ```
    pub fn minimal_value(&self, failure: &Failure) -> Option<T> {
        let rebuilt =
            |plan: ResolvedPlan| Some(plan.layout.value(&failure.minimal_case_of(&plan)?).take());
        // Under quickcheck it has other `cases`, and so perhaps other factors for its strategies.
        [self.clone(), self.for_quickcheck()]
            .iter()
            .find_map(|plan| rebuilt(plan.resolve_to_run(&Env::read().ok()?).ok()?))
    }

    #[track_caller]
    pub(super) fn try_run_outcomes(&self, test: &mut Test<'_>) -> Result<Summary, Failure> {
        self.run_as(&Invocation::begin(self.settings.name.as_deref())?, test)
    }

    #[track_caller]
    pub(super) fn run_outcomes(&self, test: &mut Test<'_>) {
        let invocation = or_report(Invocation::begin(self.settings.name.as_deref()));
        or_report(self.run_as(&invocation.without_result(), test));
    }

    fn run_as(&self, invocation: &Invocation, test: &mut Test<'_>) -> Result<Summary, Failure> {
        run_resolved(&self.resolve_for(invocation)?, invocation, Duty::All, test)
    }

    pub(super) fn for_quickcheck(&self) -> Self {
        let mut plan = self.clone();
        plan.settings.is_quickcheck = true;
        plan
    }

    pub(super) fn resolve_for(&self, invocation: &Invocation) -> Result<ResolvedPlan, Error> {
        self.resolve_to_run(&invocation.env)
            .inspect_err(|_| note_end(Some(NestedFailure::OfThePlan)))
    }
}

/// A user's body, which takes the value as the type that it has.
pub(super) type Test<'a> = dyn FnMut(Erased) -> Outcome + 'a;

pub(super) fn run_resolved(
    plan: &ResolvedPlan,
    invocation: &Invocation,
    duty: Duty,
    test: &mut Test<'_>,
) -> Result<Summary, Failure> {
    run::run(plan, invocation, duty, &mut |case: &Case| {
        // A panic while the value is built is never the expected one.
        let value = plan.layout.value(case);
        exits::stayed();
        match plan.settings.expected_panic {
            Some(expected) => judge_panic(expected, catch_and_tell_whose(|| test(value))),
            None => test(value),
        }
    })
}

/// An error that the body returns counts as a panic, as it does under `proptest!`.
pub(super) fn judge_panic(
    expected: ExpectedPanic,
    result: Result<Outcome, (Fault, bool)>,
) -> Outcome {
    let (fault, was_raised_by_covary) = match result {
        Ok(Outcome::Pass) => {
            return Outcome::Fail(Fault::plain(
                "the test should panic, and did not; under covary, every case must",
            ));
        }
        Ok(rejected @ Outcome::Reject(_)) => return rejected,
        Ok(Outcome::Fail(fault)) => (fault, false),
        Err(panic) => panic,
    };
    match (nested_failure(), was_raised_by_covary) {
        (Some(NestedFailure::OfThePlan), _) | (None, true) => return Outcome::Fail(fault),
        (Some(NestedFailure::OfACase(_)), _) | (None, false) => {}
    }
    // The place in the source is no part of what was said.
    let Fault { site, message } = fault;
    let said = match site.strip_prefix("failed").and_then(|place| place.split(',').next()) {
        Some(place) => message.strip_suffix(place),
        None => message.strip_prefix(&site).filter(|_| site.starts_with("panicked")),
    };
    let said = said.unwrap_or(&message);
    match expected.text.filter(|text| !said.contains(text)) {
        Some(text) => Outcome::Fail(Fault {
            message: format!("the test should panic with {text:?}, but {message}"),
            site,
        }),
        None => Outcome::Pass,
    }
}
