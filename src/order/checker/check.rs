//! The steps of a check, whatever runs its tests.

use covary_engine::Error;

use super::inquiry::Inquiry;
use super::report::{Failure, Summary};
use super::schedule::{OrdersRun, Schedule, ScheduleOptions};
use super::subject::OrderStep;
use super::trials::Trials;
use crate::harness::{Invocation, ProgressTicker};
use crate::tester::Tester;
use crate::text::{counted, grouped};

pub(crate) fn check(
    options: &ScheduleOptions<'_>,
    tester: &mut dyn Tester<OrderStep>,
    invocation: &Invocation,
    has_forked: bool,
) -> Result<Summary, Failure> {
    let schedule = Schedule::new(options, &invocation.env)?;
    let mut trials = Trials::new(tester, &schedule, ProgressTicker::new(invocation));
    if let Some(order) = schedule.replayed(invocation)? {
        invocation
            .tell(format!("{} runs one order, and none of the others", invocation.replay_option()));
        Failure::of_replay(invocation, &schedule, &trials.run(&order)?)?;
        return Ok(Summary { tests: order.len(), orders: 1, extent: OrdersRun::Replay });
    }

    let (orders, extent) = schedule.orders(options, invocation)?;
    let mut runs = Vec::new();
    if !options.is_once {
        // Backward, so that state which `start` fails to reset cannot hide a brittle test.
        let mut failing = Vec::new();
        for test in (0..schedule.names.len()).rev() {
            let mut fails_alone = |test| {
                let run = trials.run(&schedule.precedence.completed([test]))?;
                let fails = run.iter().any(|(ran, error)| *ran == test && error.is_some());
                runs.push(run);
                Ok::<_, Error>(fails)
            };
            let fails = fails_alone(test)?;
            failing.extend(fails.then_some(test).filter(|_| has_forked));
            // A test may leave a file that mends another for good. Only now can it be seen which.
            for other in std::mem::take(&mut failing) {
                failing.extend(fails_alone(other)?.then_some(other));
            }
        }
    }
    for order in &orders {
        trials.run_to_the_end(order, &mut runs)?;
    }
    let summary = Summary { tests: schedule.names.len(), orders: orders.len(), extent };
    let diagnoses = Inquiry::new(trials, runs, has_forked).conclude()?;
    Failure::of_check(invocation, &schedule, &summary, &diagnoses, has_forked)?;
    if invocation.env.summary {
        invocation.tell(summary.to_string());
    }
    Ok(summary)
}

/// What [`check`] runs if no test fails.
pub(crate) fn estimate(
    options: &ScheduleOptions<'_>,
    invocation: &Invocation,
) -> Result<String, Error> {
    let schedule = Schedule::new(options, &invocation.env)?;
    let (tests, (orders, _)) = (schedule.names.len(), schedule.orders(options, invocation)?);
    let alone = (0..tests).map(|test| 1 + schedule.precedence.earlier(test).count());
    Ok(format!(
        "{} alone and in {}: {} of a test, in {} processes",
        counted(tests, "test"),
        counted(orders.len(), "order"),
        counted(alone.chain(orders.iter().map(Vec::len)).sum::<usize>(), "run"),
        grouped(tests + orders.len())
    ))
}
