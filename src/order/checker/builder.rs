//! A checker as users describe it.

use std::cmp::Ordering;
use std::fmt::{self, Debug};
use std::time::Duration;

use covary_engine::Effort;
use itertools::Itertools;

use super::check::check;
use super::report::{Failure, Summary};
use super::schedule::{ScheduleOptions, Sorting};
use super::subject::{OrderSubject, Tests};
use crate::adapter::Verdict;
use crate::debug_text::fingerprint;
use crate::harness::{Invocation, or_fail};
use crate::tester::{Forking, with_tester};

/// Runs named tests in many orders, and says which of them depend on which.
///
/// Each test runs alone. Then all run forward, reversed, in [`covering`](crate::order::covering)
/// orders and in [`adjacent`](crate::order::adjacent) ones. Each order starts from a clean state. A
/// failure is cut down to the tests that matter, and repeated before any of them is blamed.
///
/// **Tests that share statics need [`fork`](Self::fork)**, unless `start` resets them all.
///
/// ```
/// use covary::order::Checker;
///
/// let failure = Checker::new(Vec::new)
///     .test("pushes", |stack| stack.push(1))
///     .test("starts_empty", |stack| assert!(stack.is_empty()))
///     .try_run()
///     .unwrap_err();
/// assert!(failure.to_string().contains("`starts_empty` passes alone, and fails after `pushes`"));
/// ```
#[must_use = "a checker does nothing until it is run"]
pub struct Checker<'a, S> {
    tests: Tests<'a, S>,
    fork: bool,
    timeout: Option<Duration>,
    options: ScheduleOptions<'a>,
    name: Option<String>,
}

impl<'a, S> Checker<'a, S> {
    /// `start` gives the clean state with which each order begins, or resets what the tests share.
    pub fn new(start: impl Fn() -> S + 'a) -> Self {
        let (tests, options) = (Tests::new(start), ScheduleOptions::default());
        Self { tests, fork: false, timeout: None, options, name: None }
    }

    /// Adds a test. It fails by a panic, or by an error as in `prop_assert!`.
    ///
    /// As under libtest, it runs on a new thread each time.
    pub fn test<V: Verdict>(
        mut self,
        name: impl Into<String>,
        test: impl Fn(&mut S) -> V + Send + 'a,
    ) -> Self
    where
        S: Send,
    {
        self.options.names.push(name.into());
        self.tests.add(test);
        self
    }

    /// Runs each order in a fresh child process, which cleans statics, the environment and the
    /// working directory. A test that ends its process then only fails.
    ///
    /// The child is the calling test, run again, so give such a checker a `#[test]` of its own.
    pub fn fork(mut self, fork: bool) -> Self {
        self.fork = fork;
        self
    }

    /// Fails a test that takes longer. It implies [`fork`](Self::fork).
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    /// Declares that `then` needs `first`. It never runs without it, not even alone.
    pub fn before(mut self, first: impl Into<String>, then: impl Into<String>) -> Self {
        self.options.rules.push((first.into(), then.into()));
        self
    }

    /// Pins a test to the start of every order, after those pinned there already. No other test
    /// runs without it.
    pub fn first(mut self, name: impl Into<String>) -> Self {
        self.options.first.push(name.into());
        self
    }

    /// Pins a test to the end of every order, after those pinned there already. It never runs
    /// without the others.
    pub fn last(mut self, name: impl Into<String>) -> Self {
        self.options.last.push(name.into());
        self
    }

    /// Makes the forward order that of the names, as in `cargo test`, not the declared one.
    pub fn sorted_by_name(self) -> Self {
        self.sorted_by(str::cmp)
    }

    /// Sorts the forward order by comparing names. Equal tests stay as declared.
    pub fn sorted_by(mut self, compare: impl Fn(&str, &str) -> Ordering + 'a) -> Self {
        self.options.sorting = Sorting::By(Box::new(compare));
        self
    }

    /// Shuffles the forward order from the [`seed`](Self::seed), alike on every platform.
    pub fn shuffled(mut self) -> Self {
        self.options.sorting = Sorting::Shuffled;
        self
    }

    /// Runs only the forward order. If a test fails in it, the cause is still looked for.
    pub fn once(mut self, once: bool) -> Self {
        self.options.is_once = once;
        self
    }

    /// Any `strength` tests run in each of their relative orders. The default is 3, or the number
    /// of tests if that is less. `COVARY_STRENGTH` overrides it.
    ///
    /// From 3 on, each test also runs directly after each other, which takes an order for each test.
    pub fn strength(mut self, strength: usize) -> Self {
        self.options.strength = Some(strength);
        self
    }

    /// Picks another shuffle, and other covering orders. The default is 0, and `COVARY_SEED`
    /// overrides it.
    pub fn seed(mut self, seed: u64) -> Self {
        self.options.request.seed = seed;
        self
    }

    /// Trades the time spent on planning against the number of orders.
    pub fn effort(mut self, effort: Effort) -> Self {
        self.options.request.effort = effort;
        self
    }

    /// Bounds the search for fewer orders by the clock, not by counted work.
    pub fn search_time(mut self, time: Duration) -> Self {
        self.options.request.time = Some(time);
        self
    }

    /// What reports and replay tokens call this check, as in [`Plan::name`](crate::Plan::name).
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Runs the tests.
    ///
    /// # Panics
    ///
    /// With the report, where [`try_run`](Self::try_run) gives a [`Failure`].
    #[track_caller]
    pub fn run(&self) {
        let invocation = Invocation::begin(self.name.as_deref()).map_err(Failure::from);
        let result = invocation.and_then(|invocation| self.run_as(&invocation.without_result()));
        or_fail(result, |failure| failure.error().is_none());
    }

    /// [`run`](Self::run), with the result as data.
    ///
    /// # Errors
    ///
    /// If any test fails in any order, or if the checker has a mistake.
    #[track_caller]
    pub fn try_run(&self) -> Result<Summary, Failure> {
        let summary = self.run_as(&Invocation::begin(self.name.as_deref())?)?;
        Ok(summary.expect("a run whose result is wanted is never skipped"))
    }

    fn run_as(&self, invocation: &Invocation) -> Result<Option<Summary>, Failure> {
        let (tests, names) = (&self.tests, &self.options.names);
        let forking = self.forks().then(|| Forking {
            signature: fingerprint(&names.iter().sorted_unstable().join("\n")),
            timeout: self.timeout,
            is_essential: true,
        });
        let mut subject = OrderSubject { tests, names, seed: invocation.seed, state: None };
        with_tester(&mut subject, invocation, forking, |tester| {
            check(&self.options, tester, invocation, self.forks())
        })
    }

    fn forks(&self) -> bool {
        self.fork || self.timeout.is_some()
    }
}

impl<S> Debug for Checker<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checker").field("tests", &self.options.names).finish_non_exhaustive()
    }
}
