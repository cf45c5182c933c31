//! Works out why tests failed. The roles are those of Shi and others, "iFixFlakies" (2019).
//!
//! A test that failed somewhere is run alone. Wherever it did otherwise than alone, the tests
//! before it are narrowed to those that make the difference. Then both sides are repeated afresh,
//! and a test that gives two results in one order is flaky, whatever else was found about it.
//!
//! A test that fails at random, with any probability `p`, passes for dependent with probability
//! `(p (1 - p)) ^ REPEATS`, which is below one in a million.

use covary_engine::Error;
use itertools::Itertools;

use super::schedule::Schedule;
use super::trials::{OrderResults, Trials};
use crate::order::narrow::Narrowing;
use crate::order::precedence::Order;

/// How often an order must give the same result before anything is concluded from it.
pub(super) const REPEATS: usize = 10;

/// What is wrong with one test.
pub(super) struct TestDiagnosis {
    pub(super) test: usize,
    pub(super) role: Role,
    /// An order in which it failed, and how.
    pub(super) order: Order,
    pub(super) error: String,
}

pub(super) enum Role {
    Victim { polluters: Order, cleaners: Order },
    Brittle { needs: Order },
    Flaky { failed: usize, runs: usize },
    Broken { runs: usize },
}

/// What a test did after some others.
#[derive(Clone)]
struct Sighting {
    before: Order,
    error: Option<String>,
}

enum InquiryEnd {
    /// After these same tests it both passed and failed.
    Flaky(Order),
    Error(Error),
}

impl From<Error> for InquiryEnd {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

pub(super) struct Inquiry<'a> {
    trials: Trials<'a>,
    schedule: &'a Schedule,
    runs: Vec<OrderResults>,
    /// The test in question, and all that it has done.
    test: usize,
    seen: Vec<Sighting>,
}

impl<'a> Inquiry<'a> {
    pub(super) fn new(trials: Trials<'a>, runs: Vec<OrderResults>) -> Self {
        Self { schedule: trials.schedule, trials, runs, test: 0, seen: Vec::new() }
    }

    /// At least one diagnosis for each test that failed.
    pub(super) fn conclude(mut self) -> Result<Vec<TestDiagnosis>, Error> {
        let failures = self.runs.iter().flatten().filter(|(_, error)| error.is_some());
        let mut all = Vec::new();
        for test in failures.map(|&(test, _)| test).sorted_unstable().dedup() {
            self.test = test;
            self.seen = self.runs.iter().filter_map(|run| sighting(run, test)).collect();
            match self.diagnose() {
                Ok(found) => all.extend(found),
                Err(InquiryEnd::Flaky(before)) => all.push(self.flaky(&before)),
                Err(InquiryEnd::Error(error)) => return Err(error),
            }
        }
        Ok(all)
    }

    fn diagnose(&mut self) -> Result<Vec<TestDiagnosis>, InquiryEnd> {
        let leads = self.seen.clone();
        let fails_alone = self.fails_after(&[])?;
        let mut causes: Vec<Order> = Vec::new();
        for lead in leads.iter().filter(|lead| lead.error.is_some() != fails_alone.unwrap_or(false))
        {
            if !causes.iter().any(|cause| cause.iter().all(|test| lead.before.contains(test))) {
                let fails = lead.error.is_some();
                let cause = self.narrow(lead.before.clone(), fails)?;
                self.confirm(&cause, fails)?;
                causes.push(cause);
            }
        }
        if let Some(fails) = fails_alone {
            self.confirm(&[], fails)?;
        }

        let mut found = Vec::new();
        for cause in causes {
            if fails_alone == Some(true) {
                found.push(self.diagnosis(Role::Brittle { needs: self.undeclared(&cause) }, &[]));
            } else {
                let (polluters, cleaners) = (self.undeclared(&cause), self.cleaners(&cause)?);
                found.push(self.diagnosis(Role::Victim { polluters, cleaners }, &cause));
            }
        }
        if found.is_empty() {
            found.push(self.diagnosis(Role::Broken { runs: self.seen.len() }, &[]));
        }
        Ok(found)
    }

    /// `tests`, and whatever else the rules put before the test in question.
    fn with_needs(&self, tests: &[usize]) -> Order {
        let mut order =
            self.schedule.precedence.completed(tests.iter().copied().chain([self.test]));
        order.pop();
        order
    }

    /// `None` if the process died before the test was reached.
    fn fails_after(&mut self, tests: &[usize]) -> Result<Option<bool>, InquiryEnd> {
        let order = [self.with_needs(tests), vec![self.test]].concat();
        let Some(now) = sighting(&self.trials.run(&order)?, self.test) else { return Ok(None) };
        let (before, fails) = (now.before.clone(), now.error.is_some());
        self.seen.push(now);
        if self.seen.iter().any(|then| then.before == before && then.error.is_some() != fails) {
            return Err(InquiryEnd::Flaky(before));
        }
        Ok(Some(fails))
    }

    /// The test has been seen after `tests` before, so another result shows it to be flaky.
    fn confirm(&mut self, tests: &[usize], fails: bool) -> Result<(), InquiryEnd> {
        for _ in 0..REPEATS {
            if self.fails_after(tests)? != Some(fails) {
                return Err(InquiryEnd::Flaky(self.with_needs(tests)));
            }
        }
        Ok(())
    }

    fn narrow(&mut self, before: Order, fails: bool) -> Result<Order, InquiryEnd> {
        let mut narrowing = Narrowing::new(before);
        while let Some(fewer) = narrowing.propose() {
            if self.fails_after(&fewer)? == Some(fails) {
                narrowing.accept(fewer);
            }
        }
        Ok(narrowing.kept)
    }

    /// The tests that make the victim pass when one of them runs after the polluters.
    fn cleaners(&mut self, cause: &[usize]) -> Result<Order, InquiryEnd> {
        let (precedence, known) = (&self.schedule.precedence, self.with_needs(cause));
        let victim = self.test;
        let schedule = self.schedule;
        let is_free = |&other: &usize| {
            let is_between = cause.iter().all(|&own| own < other) && other < victim;
            (is_between || !schedule.is_fixed)
                && other != victim
                && !known.contains(&other)
                && !precedence.requires(victim, other)
        };
        let mut cleaners = Order::new();
        for other in (0..precedence.items()).filter(is_free) {
            let tests = [cause, &[other]].concat();
            // One that needs a cleaner only brings it along.
            if !cleaners.iter().any(|&cleaner| precedence.requires(cleaner, other))
                && self.fails_after(&tests)? == Some(false)
            {
                self.confirm(&tests, false)?;
                cleaners.push(other);
            }
        }
        Ok(cleaners)
    }

    /// A cause may hold a test that the rules put there, only to keep it in its place.
    fn undeclared(&self, cause: &[usize]) -> Order {
        let is_declared = |&other: &usize| self.schedule.precedence.requires(other, self.test);
        let are_all = cause.iter().all(is_declared);
        cause.iter().copied().filter(|other| are_all || !is_declared(other)).collect()
    }

    fn flaky(&self, before: &[usize]) -> TestDiagnosis {
        let alike = self.seen.iter().filter(|seen| seen.before == before);
        let failed = alike.clone().filter(|seen| seen.error.is_some()).count();
        self.diagnosis(Role::Flaky { failed, runs: alike.count() }, before)
    }

    /// With the failure that was seen after `tests`, or else with any.
    fn diagnosis(&self, role: Role, tests: &[usize]) -> TestDiagnosis {
        let before = self.with_needs(tests);
        let failures =
            self.seen.iter().filter_map(|seen| Some((&seen.before, seen.error.as_ref()?)));
        let (before, error) =
            failures.find_or_first(|(own, _)| **own == before).expect("the test has failed");
        let order = [before.as_slice(), &[self.test]].concat();
        TestDiagnosis { test: self.test, role, order, error: error.clone() }
    }
}

fn sighting(run: &OrderResults, test: usize) -> Option<Sighting> {
    let (at, (_, error)) = run.iter().find_position(|&&(ran, _)| ran == test)?;
    Some(Sighting { before: run[..at].iter().map(|&(ran, _)| ran).collect(), error: error.clone() })
}
