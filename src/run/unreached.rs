//! Runs further cases for the marks, the runs of operations and the variety that none has reached.

use super::case_runner::CaseRunner;
use super::random_cases::run_one_more;
use super::record::{EarlyEnd, MANY_KINDS, Origin, RunRecord, Shortfall};

/// Before a test fails for what it has not reached, it has run at least so many cases. Else luck
/// would decide, and most of all in a small part of a run.
const FEWEST_CASES: usize = 2_000;

/// Comes back to each state in which a new run began, and goes on while anything is not reached.
pub(super) fn run_unreached(
    runner: &mut CaseRunner<'_>,
    record: &mut RunRecord,
) -> Result<(), EarlyEnd> {
    let plan = runner.plan;
    let is_random = runner.has_drawn || plan.layout.sites.iter().any(|site| site.is_random);
    if let Some(error) = &plan.unless_steps
        && record.failures.is_empty()
        && !record.reach.has_steps()
        && !record.is_part
    {
        return Err(error.clone().into());
    }
    while record.failures.is_empty() {
        if !plan.settings.rows_only
            && let Some((case, draws)) = record.reach.next_return()
        {
            let case = case.branch(draws, runner.random.bits());
            record.attempt(runner, &case, Origin::Random)?;
            continue;
        }
        let lacks = record.reach.lacks(&plan.settings.must_reach);
        if lacks.is_empty() {
            break;
        } else if plan.settings.rows_only
            || !(is_random || record.is_part)
            || record.cases_run >= FEWEST_CASES
        {
            return Err(EarlyEnd::Short(Shortfall::Unreached(lacks)));
        }
        run_one_more(runner, record)?;
    }
    Ok(())
}

/// A part of a run has too few cases to tell, so it goes on as far as the whole would.
pub(super) fn check_variety(
    runner: &mut CaseRunner<'_>,
    record: &mut RunRecord,
) -> Result<(), EarlyEnd> {
    while record.is_part
        && record.may_lack_variety()
        && record.cases_passed < runner.plan.settings.cases().max(MANY_KINDS)
        && record.cases_run < FEWEST_CASES
    {
        run_one_more(runner, record)?;
    }
    record.check_variety()
}
