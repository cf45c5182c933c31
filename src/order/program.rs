//! The order checker, on tests that another program runs.
//!
//! covary-cli starts the processes. The two crates are released together, so this is no API.

use covary_engine::{Error, ErrorKind};
use itertools::Itertools;

use super::checker::{Failure, OrderStep, ScheduleOptions, Summary, check, estimate};
use crate::env::Env;
use crate::fault::Fault;
use crate::harness::{CommandLine, Invocation};
use crate::tester::{OnOutcome, Outcome, Tester};

/// Runs tests in one new process, in the order given. It gives the error of each that started, which
/// is at least the first. Its own error ends the whole job.
pub type OrderProgram<'a> = dyn FnMut(&[&str]) -> Result<Vec<Option<String>>, String> + 'a;

/// The tests of one program, and how to check them.
#[derive(Debug)]
pub struct OrderJob {
    /// What the report calls them.
    pub name: String,
    /// For the replay lines.
    pub command_line: CommandLine,
    /// In their forward order.
    pub tests: Vec<String>,
    /// The second of each needs the first.
    pub rules: Vec<(String, String)>,
    /// Whether the program can only leave tests out, and not move them.
    pub is_fixed: bool,
    /// As for the checker.
    pub strength: Option<usize>,
    /// The same.
    pub seed: u64,
    /// A token.
    pub replay: Option<String>,
}

impl OrderJob {
    /// A line that says how much there is to run.
    pub fn estimate(&self) -> Result<String, Error> {
        estimate(&self.options(), &self.invocation()?)
    }

    /// Whether the token is one of this job's.
    pub fn is_replayed(&self) -> bool {
        self.replay.is_some() && self.invocation().is_ok()
    }

    /// As [`Checker::try_run`](crate::order::Checker::try_run).
    pub fn run(&self, program: &mut OrderProgram<'_>) -> Result<Summary, Failure> {
        check(
            &self.options(),
            &mut ProgramTester { tests: &self.tests, program },
            &self.invocation()?,
            true,
        )
    }

    fn options(&self) -> ScheduleOptions<'_> {
        let mut options = ScheduleOptions::default();
        (options.names, options.rules) = (self.tests.clone(), self.rules.clone());
        (options.is_fixed, options.request.seed) = (self.is_fixed, self.seed);
        options.strength = self.strength.map(|strength| strength.min(self.tests.len()));
        options
    }

    fn invocation(&self) -> Result<Invocation, Error> {
        let env = Env { replay: self.replay.clone(), ..Env::default() };
        Invocation::of_command(&self.name, self.command_line.clone(), env)
    }
}

struct ProgramTester<'a, 'p> {
    tests: &'a [String],
    program: &'a mut OrderProgram<'p>,
}

impl Tester<OrderStep> for ProgramTester<'_, '_> {
    fn test_batch(
        &mut self,
        steps: &[OrderStep],
        on_outcome: &mut OnOutcome<'_>,
    ) -> Result<(), Error> {
        let named = |(index, step): (usize, &OrderStep)| match *step {
            OrderStep::Test(test) => Some((index, &*self.tests[test])),
            OrderStep::MakeState | OrderStep::DropState => None,
        };
        let (indices, names): (Vec<_>, Vec<_>) =
            steps.iter().enumerate().filter_map(named).multiunzip();
        let errors =
            (self.program)(&names).map_err(|message| Error::new(ErrorKind::Io, message))?;
        for (index, error) in indices.into_iter().zip(errors) {
            on_outcome(
                index,
                error.map_or(Outcome::Pass, |error| Outcome::Fail(Fault::plain(error))),
            );
        }
        Ok(())
    }

    fn can_start_afresh(&self) -> bool {
        false
    }

    fn start_afresh(&mut self) -> Result<Option<Fault>, Error> {
        Ok(None)
    }
}
