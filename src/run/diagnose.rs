//! Finds out what there is to say about a failed case: repeats it, shrinks it and explains it.

use covary_engine::{Budget, Error, deadline_in};

use super::case_runner::{CaseRunner, FailedCase};
use super::explain::{self, ExplainEnd, Explanation};
use super::record::RunRecord;
use super::shared_cells::SharedCells;
use super::shrink::{Leeway, Shrunk, shrink};
use crate::fault::Fault;
use crate::tester::Outcome;

/// How often a case must fail again, both before and after shrinking.
const REPEATS: usize = 2;
/// How often a case that failed in a second way is run to see the first again, and how often that
/// may happen.
const REPEATS_TO_VARY: u64 = 100;
const MOST_VARYING_ROUNDS: usize = 8;

pub(super) enum Diagnosis {
    Repeats {
        shrunk: Shrunk,
        explanation: Explanation,
    },
    /// It did not fail in the same way again, but passed, or else failed like this.
    Unsteady(Option<Fault>),
    /// It fails again, but so does a case that had passed.
    SharedState,
    /// Nothing more may run.
    OfRowsOnly(SharedCells),
}

impl Diagnosis {
    /// For a case that an earlier run has shrunk and explained.
    pub(super) fn of_minimal(minimal: FailedCase) -> Self {
        let shrunk = Shrunk { minimal, runs: 0, is_done: true, refusal: None };
        Self::Repeats { shrunk, explanation: Explanation::default() }
    }
}

/// For the first failure in `record`.
///
/// A case that fails may leave state behind which fails the cases after it. To start afresh for
/// each is slow, so that is done only if what was found does not hold on a fresh state.
pub(super) fn diagnose(
    runner: &mut CaseRunner<'_>,
    record: &mut RunRecord,
) -> Result<Diagnosis, Error> {
    if runner.plan.settings.rows_only {
        return Ok(Diagnosis::OfRowsOnly(SharedCells::new(&runner.layout.model, record)));
    }
    let diagnosis = diagnose_once(runner, record)?;
    if !runner.can_isolate() || holds_afresh(runner, &diagnosis)? {
        return Ok(diagnosis);
    }
    runner.isolate()?;
    diagnose_once(runner, record)
}

/// Which of two assertions sees a bug first may depend on the order of a `HashMap`. They then count
/// as one, and the search goes on from where it was.
fn diagnose_once(runner: &mut CaseRunner<'_>, record: &mut RunRecord) -> Result<Diagnosis, Error> {
    let (mut failed, mut rounds) = (record.failures[0].1.clone(), 0..MOST_VARYING_ROUNDS);
    loop {
        match diagnose_from(runner, record, &mut failed)? {
            Diagnosis::Unsteady(Some(other))
                if rounds.next().is_some() && varies(runner, &failed, &other)? =>
            {
                let all =
                    record.failures.iter_mut().map(|(_, failure)| failure).chain([&mut failed]);
                all.for_each(|failure| failure.fault.unify(&runner.varying_sites));
            }
            diagnosis => return Ok(diagnosis),
        }
    }
}

/// Whether the case goes on failing, and not just as `other` from now on, as it would behind a
/// poisoned lock. If so, the runner learns its sites.
fn varies(runner: &mut CaseRunner<'_>, failed: &FailedCase, other: &Fault) -> Result<bool, Error> {
    let mut budget =
        Budget::new(REPEATS_TO_VARY).until(deadline_in(Some(runner.plan.settings.explain_time)));
    while !budget.is_spent() {
        budget.spend(1);
        match runner.test_again(&failed.case)? {
            Outcome::Fail(fault) if fault.is_like(other) => {}
            Outcome::Fail(fault) => {
                runner
                    .varying_sites
                    .extend([&failed.fault, other, &fault].map(|varying| varying.site.clone()));
                return Ok(true);
            }
            Outcome::Pass | Outcome::Reject(_) => break,
        }
    }
    Ok(false)
}

/// `failed` ends as the simplest case that was found.
fn diagnose_from(
    runner: &mut CaseRunner<'_>,
    record: &mut RunRecord,
    failed: &mut FailedCase,
) -> Result<Diagnosis, Error> {
    if let Some(unsteady) = repeat(runner, failed)? {
        return Ok(unsteady);
    }
    if let Some(control) = &record.first_passed
        && runner.test(control)?.fails_like(&failed.fault)
    {
        return Ok(Diagnosis::SharedState);
    }
    let shrunk = shrink(runner, failed.clone(), Leeway::AnyRow, Budget::new(u64::MAX))?;
    failed.clone_from(&shrunk.minimal);
    if let Some(unsteady) = repeat(runner, &shrunk.minimal)? {
        return Ok(unsteady);
    }
    Ok(match explain::explain(runner, &shrunk.minimal, record) {
        Explanation { end: Some(ExplainEnd::MinimalIsUnsteady(fault)), .. } => {
            Diagnosis::Unsteady(fault)
        }
        explanation => Diagnosis::Repeats { shrunk, explanation },
    })
}

/// `None` if the case fails in the same way each time.
fn repeat(runner: &mut CaseRunner<'_>, failed: &FailedCase) -> Result<Option<Diagnosis>, Error> {
    for _ in 0..REPEATS {
        match runner.test_again(&failed.case)? {
            Outcome::Fail(fault) if fault.may_be_like(&failed.fault) => {}
            Outcome::Fail(fault) => return Ok(Some(Diagnosis::Unsteady(Some(fault)))),
            Outcome::Pass | Outcome::Reject(_) => return Ok(Some(Diagnosis::Unsteady(None))),
        }
    }
    Ok(None)
}

/// Tries the minimal case, and for each cause the row that is least like its own case.
fn holds_afresh(runner: &mut CaseRunner<'_>, diagnosis: &Diagnosis) -> Result<bool, Error> {
    let Diagnosis::Repeats { shrunk, explanation } = diagnosis else { return Ok(false) };
    let layout = runner.layout;
    let far_cases = explanation.culprits.iter().filter_map(|culprit| culprit.farthest_case(layout));
    for FailedCase { case, fault } in std::iter::once(shrunk.minimal.clone()).chain(far_cases) {
        runner.start_afresh()?;
        if !runner.test(&case)?.fails_like(&fault) {
            return Ok(false);
        }
    }
    Ok(true)
}
