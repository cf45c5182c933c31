//! Works out why tests failed. The roles are those of Shi and others, "iFixFlakies" (2019).
//!
//! A test that failed somewhere is run alone. Wherever it did otherwise than alone, the tests
//! before it are narrowed to those that make the difference. Then both sides are repeated afresh,
//! and a test that gives two results in one order is flaky, whatever else was found about it. But
//! if it is steady from one process to the next, and changes only when others have run, it depends
//! on something that they leave behind.
//!
//! A test that fails at random, with any probability `p`, passes for dependent with probability
//! `(p (1 - p)) ^ REPEATS`, which is below one in a million.

use std::collections::HashSet;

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
    Victim {
        polluters: Order,
        cleaners: Order,
    },
    /// Each of `needs` is enough, and the smallest is first.
    Brittle {
        needs: Vec<Order>,
    },
    /// Its result changes once one of `by` has run, even in an earlier process. They may be unknown.
    Stateful {
        by: Order,
        then_fails: bool,
    },
    Flaky {
        failed: usize,
        runs: usize,
    },
    Broken {
        runs: usize,
    },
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
    /// Whether each order has a process of its own, so that only outside state can outlive it.
    has_forked: bool,
    /// The test in question, and all that it has done.
    test: usize,
    seen: Vec<Sighting>,
}

impl<'a> Inquiry<'a> {
    pub(super) fn new(trials: Trials<'a>, runs: Vec<OrderResults>, has_forked: bool) -> Self {
        Self { schedule: trials.schedule, trials, runs, has_forked, test: 0, seen: Vec::new() }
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
                Err(InquiryEnd::Flaky(before)) => all.push(self.unsteady(&before)?),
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
        if fails_alone == Some(true) && !causes.is_empty() {
            let needs = causes.iter().map(|cause| self.undeclared(cause));
            let needs =
                needs.sorted_by_key(|needed| (needed.len(), needed.clone())).dedup().collect();
            found.push(self.diagnosis(Role::Brittle { needs }, &[]));
        } else {
            for cause in causes {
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
        let Some(fails) = self.fails_in(&order)? else { return Ok(None) };
        let before = order[..order.len() - 1].to_vec();
        if self.seen.iter().any(|then| then.before == before && then.error.is_some() != fails) {
            return Err(InquiryEnd::Flaky(before));
        }
        Ok(Some(fails))
    }

    /// As [`fails_after`](Self::fails_after), but it draws no conclusion.
    fn fails_in(&mut self, order: &[usize]) -> Result<Option<bool>, Error> {
        let now = sighting(&self.trials.run(order)?, self.test);
        let fails = now.as_ref().map(|now| now.error.is_some());
        self.seen.extend(now);
        Ok(fails)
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
            let is_between = cause.iter().all(|&test| test < other) && other < victim;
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

    /// For a test that has both passed and failed after `before`.
    fn unsteady(&mut self, before: &[usize]) -> Result<TestDiagnosis, Error> {
        let order = [before, &[self.test]].concat();
        // The first run may itself leave something.
        if self.has_forked
            && self.fails_in(&order)?.is_some()
            && let Some(fails) = self.fails_in(&order)?
            && self.always(&[], &order, fails)?
        {
            if let Some(old_runs) = self.runs_before_lasting_change(fails) {
                let by = self.new_tests_after(old_runs).unwrap_or_default();
                return Ok(self.diagnosis(Role::Stateful { by, then_fails: fails }, before));
            }
            if let Some(other) = self.switch(&order, fails)? {
                let role = Role::Stateful { by: vec![other], then_fails: !fails };
                return Ok(self.diagnosis(role, before));
            }
        }
        Ok(self.flaky(before))
    }

    /// Whether `order` gives one result again and again, each time after a process of `earlier`.
    fn always(&mut self, earlier: &[usize], order: &[usize], fails: bool) -> Result<bool, Error> {
        for _ in 0..REPEATS {
            if !earlier.is_empty() {
                self.trials.run(earlier)?;
            }
            if self.fails_in(order)? != Some(fails) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Another test that turns the steady result of `order` round, from a process of its own.
    fn switch(&mut self, order: &[usize], fails: bool) -> Result<Option<usize>, Error> {
        for other in (0..self.schedule.names.len()).filter(|other| !order.contains(other)) {
            if self.always(&self.schedule.precedence.completed([other]), order, !fails)? {
                return Ok(Some(other));
            }
        }
        Ok(None)
    }

    /// How often the test had run when its result changed, if it did so once and for all. Nothing
    /// undoes such a change, so it cannot be repeated.
    fn runs_before_lasting_change(&self, fails_now: bool) -> Option<usize> {
        let is_old = |seen: &Sighting| seen.error.is_some() != fails_now;
        let old_runs = self.seen.iter().take_while(|seen| is_old(seen)).count();
        (old_runs > 0 && !self.seen[old_runs..].iter().any(is_old)).then_some(old_runs)
    }

    /// The tests that ran for the first time from that run of the test until its next.
    fn new_tests_after(&self, old_runs: usize) -> Option<Order> {
        let mut own_runs = self.runs.iter().positions(|run| sighting(run, self.test).is_some());
        let (last_old, first_new) = (own_runs.nth(old_runs - 1)?, own_runs.next()?);
        let ran =
            self.runs[last_old..=first_new].iter().flatten().map(|&(test, _)| test).collect_vec();
        let is_own = |&test: &usize| test == self.test;
        let (start, end) = (ran.iter().position(is_own)?, ran.iter().rposition(is_own)?);
        let earlier = self.runs[..last_old].iter().flatten().map(|&(test, _)| test);
        let earlier: HashSet<_> = earlier.chain(ran[..start].iter().copied()).collect();
        let new = ran[start..end].iter().copied().filter(|test| !earlier.contains(test));
        Some(new.sorted_unstable().dedup().collect())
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
        let (before, error) = failures
            .find_or_first(|(earlier, _)| **earlier == before)
            .expect("the test has failed");
        let order = [before.as_slice(), &[self.test]].concat();
        TestDiagnosis { test: self.test, role, order, error: error.clone() }
    }
}

fn sighting(run: &OrderResults, test: usize) -> Option<Sighting> {
    let (at, (_, error)) = run.iter().find_position(|&&(ran, _)| ran == test)?;
    Some(Sighting { before: run[..at].iter().map(|&(ran, _)| ran).collect(), error: error.clone() })
}
