//! Runs some tests in one order, from a clean state.

use covary_engine::{Error, ErrorKind};
use itertools::{Itertools, chain};

use super::schedule::Schedule;
use super::subject::OrderStep;
use crate::harness::ProgressTicker;
use crate::tester::{Outcome, Tester};
use crate::text::counted;

/// The tests that ran, each with its error if it failed. A process that dies cuts it short.
pub(super) type OrderResults = Vec<(usize, Option<String>)>;

pub(super) struct Trials<'a> {
    tester: &'a mut dyn Tester<OrderStep>,
    pub(super) schedule: &'a Schedule,
    progress: ProgressTicker<'a>,
    count: usize,
}

impl<'a> Trials<'a> {
    pub(super) fn new(
        tester: &'a mut dyn Tester<OrderStep>,
        schedule: &'a Schedule,
        progress: ProgressTicker<'a>,
    ) -> Self {
        Self { tester, schedule, progress, count: 0 }
    }

    pub(super) fn run(&mut self, order: &[usize]) -> Result<OrderResults, Error> {
        self.progress.tick(|| format!("{} so far", counted(self.count, "order")));
        self.count += 1;
        let tests = order.iter().map(|&test| OrderStep::Test(self.schedule.declared[test]));
        let steps = chain!([OrderStep::MakeState], tests, [OrderStep::DropState]).collect_vec();
        let (mut results, mut trouble) = (OrderResults::new(), None);
        self.tester.test_batch(&steps, &mut |index, outcome| {
            let error = match outcome {
                Outcome::Pass => None,
                Outcome::Reject(reason) => {
                    Some(format!("rejected, so it tested nothing: {reason}"))
                }
                Outcome::Fail(fault) => Some(fault.message),
            };
            match steps[index] {
                OrderStep::MakeState => trouble = error.map(|error| ("make", error)),
                OrderStep::Test(_) => results.push((order[index - 1], error)),
                OrderStep::DropState => trouble = error.map(|error| ("drop", error)),
            }
            trouble.is_none()
        })?;
        let at_exit = self.tester.start_afresh()?.map(|fault| ("drop", fault.message));
        match trouble.or(at_exit) {
            None => Ok(results),
            Some((what, error)) => Err(Error::new(
                ErrorKind::Setting,
                format!("cannot {what} the tests' state: {error}"),
            )),
        }
    }

    /// If a test ends the process, those after it run in a new one, unless they need it.
    pub(super) fn run_to_the_end(
        &mut self,
        order: &[usize],
        all: &mut Vec<OrderResults>,
    ) -> Result<(), Error> {
        let precedence = &self.schedule.precedence;
        let mut left = order.to_vec();
        while !left.is_empty() {
            let results = self.run(&precedence.completed(left.iter().copied()))?;
            let mut has_run = vec![false; precedence.items()];
            results.iter().for_each(|&(test, _)| has_run[test] = true);
            let (last, _) = results[results.len() - 1];
            left.retain(|&test| !has_run[test] && !precedence.requires(last, test));
            all.push(results);
        }
        Ok(())
    }
}
