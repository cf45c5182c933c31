//! What a checker found, as data and as text.

use std::fmt;

use itertools::Itertools;

use super::inquiry::{Diagnosis, REPEATS, Role};
use super::schedule::{Extent, Schedule};
use super::trial::Run;
use crate::error::Error;
use crate::run::Identity;
use crate::text::{counted, listed};

/// State that outlives an order makes a test look flaky or broken.
const UNFORKED: &str = "note: all orders ran in one process. If the tests share state that `start` \
                        does not reset, such as a static, set `fork`.";

/// What a [`Checker`](super::Checker) that passed has done. `COVARY_SUMMARY=1` prints it.
#[derive(Debug, Clone)]
pub struct Summary {
    pub(super) tests: usize,
    pub(super) orders: usize,
    pub(super) extent: Extent,
}

impl Summary {
    /// The number of tests that ran.
    pub fn tests(&self) -> usize {
        self.tests
    }

    /// The number of orders that they ran in, not counting each test alone.
    pub fn orders(&self) -> usize {
        self.orders
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tests, orders) = (counted(self.tests, "test"), counted(self.orders, "order"));
        match self.extent {
            Extent::Replay => write!(f, "ran {tests} in {orders} (replayed)"),
            Extent::Forward => write!(f, "ran {tests} in {orders} (forward)"),
            Extent::Strength(t) => write!(f, "ran {tests} alone and in {orders} (strength {t})"),
        }
    }
}

/// Why a [`Checker`](super::Checker) did not pass. Its text is the report that `run` panics with.
#[derive(Clone)]
pub struct Failure {
    text: String,
    findings: Vec<Finding>,
    error: Option<Error>,
}

/// What is wrong with one test. A test that several others can each disturb has several findings.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finding {
    /// It passes alone, and fails after some others.
    #[non_exhaustive]
    Victim {
        /// The test that fails.
        test: String,
        /// It takes all of these, in this order, to make it fail.
        polluters: Vec<String>,
        /// Any one of these hides the failure, if it runs after the polluters.
        cleaners: Vec<String>,
    },
    /// It fails alone, and passes after some others.
    #[non_exhaustive]
    Brittle {
        /// The test that fails.
        test: String,
        /// It takes all of these, in this order, to make it pass.
        needs: Vec<String>,
    },
    /// It both passed and failed in one and the same order.
    #[non_exhaustive]
    Flaky {
        /// The test that fails.
        test: String,
    },
    /// It failed alone, and in every order.
    #[non_exhaustive]
    Broken {
        /// The test that fails.
        test: String,
    },
}

impl Failure {
    /// What is wrong with which test, in the forward order. A replay has none.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The mistake, if the checker could not be run.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    pub(super) fn of_check(
        identity: &Identity,
        schedule: &Schedule,
        done: &Summary,
        diagnoses: &[Diagnosis],
        has_forked: bool,
    ) -> Result<(), Self> {
        let failed = diagnoses.iter().map(|diagnosis| diagnosis.test).dedup().count();
        if failed == 0 {
            return Ok(());
        }
        let mut lines = vec![format!("{} {done}, and {failed} failed", identity.name)];
        let mut findings = Vec::new();
        for diagnosis in diagnoses {
            let (finding, text) = describe(diagnosis, &schedule.names);
            findings.push(finding);
            lines.push(text);
            lines.push(error_line(&diagnosis.error));
            lines
                .push(format!("  replay: {}", schedule.replay_command(identity, &diagnosis.order)));
        }
        let is_unexplained =
            |found: &Finding| matches!(found, Finding::Flaky { .. } | Finding::Broken { .. });
        if !has_forked && findings.iter().any(is_unexplained) {
            lines.push(UNFORKED.to_owned());
        }
        Err(Self { text: lines.join("\n"), findings, error: None })
    }

    pub(super) fn of_replay(
        identity: &Identity,
        schedule: &Schedule,
        run: &Run,
    ) -> Result<(), Self> {
        let failure = |(test, error): &(usize, Option<String>)| {
            Some(format!("\n`{}` failed\n{}", schedule.names[*test], error_line(error.as_ref()?)))
        };
        let failures = run.iter().filter_map(failure).join("");
        if failures.is_empty() {
            return Ok(());
        }
        let text = format!("{} failed in the replayed order{failures}", identity.name);
        Err(Self { text, findings: Vec::new(), error: None })
    }
}

fn error_line(error: &str) -> String {
    format!("  error: {}", error.trim_end().replace('\n', "\n    "))
}

fn describe(diagnosis: &Diagnosis, names: &[String]) -> (Finding, String) {
    let owned = |tests: &[usize]| tests.iter().map(|&test| names[test].clone()).collect_vec();
    let quoted = |tests: &[usize]| listed(tests.iter().map(|&test| format!("`{}`", names[test])));
    let after = |tests: &[usize]| {
        let together = if tests.len() > 1 { " together" } else { "" };
        format!("after {}{together} ({REPEATS} more runs of each agree)", quoted(tests))
    };
    let test = names[diagnosis.test].clone();
    match &diagnosis.role {
        Role::Victim { polluters, cleaners } => {
            let mut text = format!("victim: `{test}` passes alone, and fails {}", after(polluters));
            if !cleaners.is_empty() {
                let each = if cleaners.len() > 1 { "each of " } else { "" };
                text += &format!(
                    "\n  cleaner: {each}{} hides this by running between",
                    quoted(cleaners)
                );
            }
            (Finding::Victim { test, polluters: owned(polluters), cleaners: owned(cleaners) }, text)
        }
        Role::Brittle { needs } => {
            let text = format!("brittle: `{test}` fails alone, and passes {}", after(needs));
            (Finding::Brittle { test, needs: owned(needs) }, text)
        }
        Role::Flaky { failed, runs } => {
            let runs = counted(runs, "run");
            let text =
                format!("flaky: `{test}` failed {failed} of {runs} in one and the same order");
            (Finding::Flaky { test }, text)
        }
        Role::Broken { runs } => {
            let text = format!("broken: `{test}` failed all {runs} runs, alone and after others");
            (Finding::Broken { test }, text)
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { text: error.to_string(), findings: Vec::new(), error: Some(error) }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The same text as `Display`, because that is what `unwrap` and a failed test print.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}
