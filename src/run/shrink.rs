//! Shrinks a failed case: runs what the shrinker proposes, within a budget.

use std::time::Duration;

use covary_engine::{Budget, Error, deadline_in};
use proptest::test_runner::Config;

use super::case_runner::{CaseRunner, FailedCase};
use crate::space::Shrinker;
use crate::tester::Outcome;

/// proptest's own default is a multiple of `cases`, which may be 0 here.
const DEFAULT_RUNS: u64 = 10_000;
/// Under that default, a run counts once more for each so many bytes of drawn values as text. At
/// most it counts so much that the budget is about proptest's.
const TEXT_PER_RUN: usize = 4_096;
const HIGHEST_WEIGHT: usize = 10;
/// Each step that still hangs takes the whole timeout.
const TIME_FOR_A_HANG: Duration = Duration::from_secs(30);
/// Printing a large value costs more than testing it.
const RUNS_PER_WEIGHING: usize = 128;

/// How far a case may move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Leeway {
    AnyRow,
    SameRow,
}

pub(super) struct Shrunk {
    /// The simplest case found that fails in the same way.
    pub(super) minimal: FailedCase,
    pub(super) runs: usize,
    /// Whether the search came to its end.
    pub(super) is_done: bool,
    /// Why a simpler value could not be drawn, if that is for the user to mend.
    pub(super) refusal: Option<Error>,
}

/// It stops at the limits of the plan's config, and where `outer` does, which it leaves as it is.
pub(super) fn shrink(
    runner: &mut CaseRunner<'_>,
    failed: FailedCase,
    leeway: Leeway,
    mut outer: Budget<'_>,
) -> Result<Shrunk, Error> {
    let (layout, config) = (runner.layout, &runner.plan.settings.config);
    let (mut budget, mut weight) = (budget(config, failed.fault.timeout()), 1);
    let mut shrinker = Shrinker::new(Box::new(layout), runner.solver.clone(), failed.case.clone());
    let mut shrunk = Shrunk { minimal: failed.clone(), runs: 0, is_done: false, refusal: None };
    let mut accepted = None;
    loop {
        let proposal = shrinker.propose();
        if let Some(minimal) = accepted.take().filter(|_| !shrinker.was_no_simpler()) {
            shrunk.minimal = minimal;
        }
        let Some(case) = proposal else { break };
        let has_moved = |factor: usize| {
            case.row[factor] != failed.case.row[factor] && !layout.follows_a_value(factor)
        };
        if leeway == Leeway::SameRow && (0..case.row.len()).any(has_moved) {
            continue;
        }
        if budget.is_spent() || outer.is_spent() {
            return Ok(Shrunk { refusal: shrinker.mistake(), ..shrunk });
        }
        if config.max_shrink_iters == u32::MAX && shrunk.runs.is_multiple_of(RUNS_PER_WEIGHING) {
            weight = HIGHEST_WEIGHT.min(1 + layout.size(&case) / TEXT_PER_RUN);
        }
        budget.spend(weight);
        outer.spend(1);
        shrunk.runs += 1;
        if let Outcome::Fail(fault) = runner.test(&case)?
            && if leeway == Leeway::AnyRow {
                fault.may_be_like(&failed.fault)
            } else {
                fault.is_like(&failed.fault)
            }
        {
            accepted = Some(FailedCase { case, fault });
            shrinker.accept();
        }
        runner.progress.tick(|| "a case failed; shrinking it".to_owned());
    }
    Ok(Shrunk { is_done: true, refusal: shrinker.mistake(), ..shrunk })
}

fn budget(config: &Config, timeout: Option<Duration>) -> Budget<'static> {
    let runs = if config.max_shrink_iters == u32::MAX {
        DEFAULT_RUNS
    } else {
        config.max_shrink_iters.into()
    };
    let time = Some(config.max_shrink_time).filter(|&ms| ms > 0);
    let time = time.map(|ms| Duration::from_millis(ms.into()));
    Budget::new(runs).until(deadline_in(time.or(timeout.map(|_| TIME_FOR_A_HANG))))
}
