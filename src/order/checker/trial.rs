//! Runs some tests in one order from a clean state, here or in a child process.

use std::time::Duration;

use super::schedule::Schedule;
use crate::error::{Error, ErrorKind};
use crate::panic;
use crate::run::child::{self, Child, Reply};
use crate::run::{Identity, Outcome, Progress};
use crate::text::counted;

type Test<'a, S> = dyn Fn(&mut S) -> Outcome + 'a;

/// The user's code. The tests are in the declared order.
pub(super) struct Suite<'a, S> {
    pub(super) start: Box<dyn Fn() -> S + 'a>,
    pub(super) tests: Vec<Box<Test<'a, S>>>,
    pub(super) fork: bool,
    pub(super) timeout: Option<Duration>,
}

/// The tests that ran, each with its error if it failed. A process that dies cuts it short.
pub(super) type Run = Vec<(usize, Option<String>)>;

/// Requests to a child, beside the number of a test.
const START: &str = "start";
const END: &str = "end";
/// A child's answer is empty, or this and an error.
const FAILED: &str = "failed: ";

/// One order in progress.
struct Sitting<'s, 'a, S> {
    suite: &'s Suite<'a, S>,
    state: Option<S>,
}

impl<S> Sitting<'_, '_, S> {
    fn answer(&mut self, request: &str) -> Option<String> {
        let outcome = panic::catch(|| {
            let test = request.parse().ok().and_then(|test: usize| self.suite.tests.get(test));
            match (request, test.zip(self.state.as_mut())) {
                (START, _) => self.state = Some((self.suite.start)()),
                (END, _) => self.state = None,
                (_, Some((test, state))) => return test(state),
                (_, None) => panic!("the child process has other tests than its parent"),
            }
            Outcome::Pass
        });
        match outcome.unwrap_or_else(Outcome::Fail) {
            Outcome::Pass => None,
            Outcome::Reject(reason) => Some(format!("rejected, so it tested nothing: {reason}")),
            Outcome::Fail(fault) => Some(fault.message),
        }
    }
}

impl<S> Suite<'_, S> {
    pub(super) fn forks(&self) -> bool {
        self.fork || self.timeout.is_some()
    }

    pub(super) fn serve(&self) -> ! {
        let mut sitting = Sitting { suite: self, state: None };
        child::serve(|request| {
            sitting.answer(request).map(|error| FAILED.to_owned() + &error).unwrap_or_default()
        })
    }
}

pub(super) struct Trials<'s, 'a, S> {
    suite: &'s Suite<'a, S>,
    schedule: &'s Schedule,
    identity: &'s Identity,
    progress: Progress<'s>,
    count: usize,
}

impl<'s, 'a, S> Trials<'s, 'a, S> {
    pub(super) fn new(
        suite: &'s Suite<'a, S>,
        schedule: &'s Schedule,
        identity: &'s Identity,
    ) -> Self {
        Self { suite, schedule, identity, progress: Progress::new(identity), count: 0 }
    }

    pub(super) fn run(&mut self, order: &[usize]) -> Result<Run, Error> {
        self.progress.tick(|| format!("{} so far", counted(self.count, "order")));
        self.count += 1;
        let timeout = self.suite.timeout;
        let mut child = self.suite.forks().then(|| Child::start(self.identity)).transpose()?;
        let mut here = Sitting { suite: self.suite, state: None };
        // The outer error is how the child died.
        let mut ask = |request: &str| match child.as_mut().map(|child| child.ask(request, timeout))
        {
            None => Ok(here.answer(request)),
            Some(Reply::Answer(answer)) => Ok(answer.strip_prefix(FAILED).map(str::to_owned)),
            Some(Reply::Died(how)) => Err(how),
        };
        let must = |what: &str, answer: Result<Option<String>, String>| match answer {
            Ok(None) => Ok(()),
            Ok(Some(error)) | Err(error) => Err(Error::new(
                ErrorKind::Setting,
                format!("cannot {what} the tests' state: {error}"),
            )),
        };

        must("make", ask(START))?;
        let mut run = Run::new();
        for &test in order {
            match ask(&self.schedule.declared[test].to_string()) {
                Ok(error) => run.push((test, error)),
                Err(how) => {
                    run.push((test, Some(how)));
                    return Ok(run);
                }
            }
        }
        must("drop", ask(END))?;
        Ok(run)
    }

    /// If a test ends the process, those after it run in a new one, unless they need it.
    pub(super) fn run_to_the_end(
        &mut self,
        order: &[usize],
        runs: &mut Vec<Run>,
    ) -> Result<(), Error> {
        let precedence = &self.schedule.precedence;
        let mut left = order.to_vec();
        while !left.is_empty() {
            let run = self.run(&precedence.completed(left.iter().copied()))?;
            let (last, _) = run[run.len() - 1];
            left.retain(|&test| {
                run.iter().all(|&(ran, _)| ran != test) && !precedence.requires(last, test)
            });
            runs.push(run);
        }
        Ok(())
    }
}
