//! Finds out what there is to say about a failed case: repeats it, shrinks it and explains it.

use covary_engine::{Budget, Error};

use super::case_runner::{CaseRunner, FailedCase};
use super::explain::{self, ExplainEnd, Explanation};
use super::record::RunRecord;
use super::shared_cells::SharedCells;
use super::shrink::{Reach, Shrunk, shrink};
use crate::fault::Fault;
use crate::tester::Outcome;

/// How often a case must fail again, both before and after shrinking.
const REPEATS: usize = 2;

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

fn diagnose_once(runner: &mut CaseRunner<'_>, record: &mut RunRecord) -> Result<Diagnosis, Error> {
    let (_, first) = &record.failures[0];
    if let Some(unsteady) = repeat(runner, first)? {
        return Ok(unsteady);
    }
    if let Some(control) = &record.first_passed
        && runner.test(control)?.fails_like(&first.fault)
    {
        return Ok(Diagnosis::SharedState);
    }
    let shrunk = shrink(runner, first.clone(), Reach::AnyRow, Budget::new(u64::MAX))?;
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
