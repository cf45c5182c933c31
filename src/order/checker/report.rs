//! What a checker found, as data and as text.

use std::fmt;

use covary_engine::Error;
use itertools::{Itertools, chain};

use super::inquiry::{REPEATS, Role, TestDiagnosis};
use super::schedule::{OrdersRun, Schedule};
use super::trials::OrderResults;
use crate::harness::Invocation;
use crate::text::{counted, listed};

/// State that outlives an order makes a test look flaky or broken.
const UNFORKED: &str = "note: each test runs on a new thread, without the thread-local values of \
                        `start`. All orders ran in one process: if the tests share state that \
                        `start` does not reset, such as a static, set `fork`.";

/// What a [`Checker`](crate::order::Checker) that passed has done. `COVARY_SUMMARY=1` prints it.
#[derive(Debug, Clone)]
pub struct Summary {
    pub(super) tests: usize,
    pub(super) orders: usize,
    pub(super) extent: OrdersRun,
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
            OrdersRun::Replay => write!(f, "ran {tests} in {orders} (replayed)"),
            OrdersRun::Forward => write!(f, "ran {tests} in {orders} (forward)"),
            OrdersRun::Subsets => {
                write!(f, "ran {tests} alone and in {orders} (parts of the forward one)")
            }
            OrdersRun::Strength(t) => write!(f, "ran {tests} alone and in {orders} (strength {t})"),
        }
    }
}

/// Why a [`Checker`](crate::order::Checker) did not pass. Its text is the report that `run` panics with.
#[derive(Clone)]
pub struct Failure {
    text: String,
    findings: Vec<Finding>,
    error: Option<Error>,
}

/// What is wrong with one test. A victim has a finding for each list of polluters.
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
        /// Other lists of tests that were seen to make it pass.
        alternatives: Vec<Vec<String>>,
    },
    /// It depends on something that outlives a process, such as a file.
    #[non_exhaustive]
    Stateful {
        /// The test that fails.
        test: String,
        /// Its result changed once one of these had run. It may be among them itself, and there
        /// are none if the state built up over many runs.
        changed_by: Vec<String>,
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
        invocation: &Invocation,
        schedule: &Schedule,
        done: &Summary,
        diagnoses: &[TestDiagnosis],
        has_forked: bool,
    ) -> Result<(), Self> {
        let failed = diagnoses.iter().map(|diagnosis| diagnosis.test).dedup().count();
        if failed == 0 {
            return Ok(());
        }
        let mut lines = vec![format!("{} {done}, and {failed} failed", invocation.name)];
        for group in by_cause(diagnoses) {
            lines.push(describe(&group, &schedule.names));
            lines.push(error_line(&group[0].error));
            if !invocation.is_nested {
                lines.push(format!(
                    "  replay: {}",
                    schedule.replay_command(invocation, &group[0].order)
                ));
            }
        }
        let findings =
            diagnoses.iter().map(|diagnosis| finding(diagnosis, &schedule.names)).collect_vec();
        let is_unexplained =
            |found: &Finding| matches!(found, Finding::Flaky { .. } | Finding::Broken { .. });
        if !has_forked && findings.iter().any(is_unexplained) {
            lines.push(UNFORKED.to_owned());
        }
        Err(Self { text: lines.join("\n"), findings, error: None })
    }

    pub(super) fn of_replay(
        invocation: &Invocation,
        schedule: &Schedule,
        run: &OrderResults,
    ) -> Result<(), Self> {
        let failure = |(test, error): &(usize, Option<String>)| {
            Some(format!("\n`{}` failed\n{}", schedule.names[*test], error_line(error.as_ref()?)))
        };
        let failures = run.iter().filter_map(failure).join("");
        if failures.is_empty() {
            return Ok(());
        }
        let text = format!("{} failed in the replayed order{failures}", invocation.name);
        Err(Self { text, findings: Vec::new(), error: None })
    }
}

fn error_line(error: &str) -> String {
    format!("  error: {}", error.trim_end().replace('\n', "\n    "))
}

/// The victims of the same polluters go together, and so do the tests that need the same others.
fn by_cause(diagnoses: &[TestDiagnosis]) -> Vec<Vec<&TestDiagnosis>> {
    let mut groups: Vec<Vec<&TestDiagnosis>> = Vec::new();
    for diagnosis in diagnoses {
        let is_own = |group: &&mut Vec<&TestDiagnosis>| match (&group[0].role, &diagnosis.role) {
            (Role::Victim { polluters: first, .. }, Role::Victim { polluters: second, .. }) => {
                first.iter().sorted().eq(second.iter().sorted())
            }
            (Role::Brittle { needs: first }, Role::Brittle { needs: second }) => {
                first[0].iter().sorted().eq(second[0].iter().sorted())
            }
            _ => false,
        };
        match groups.iter_mut().find(is_own) {
            Some(group) => group.push(diagnosis),
            None => groups.push(vec![diagnosis]),
        }
    }
    groups
}

fn finding(diagnosis: &TestDiagnosis, names: &[String]) -> Finding {
    let owned = |tests: &[usize]| tests.iter().map(|&test| names[test].clone()).collect_vec();
    let test = names[diagnosis.test].clone();
    match &diagnosis.role {
        Role::Victim { polluters, cleaners } => {
            Finding::Victim { test, polluters: owned(polluters), cleaners: owned(cleaners) }
        }
        Role::Brittle { needs } => {
            let alternatives = needs[1..].iter().map(|tests| owned(tests)).collect();
            Finding::Brittle { test, needs: owned(&needs[0]), alternatives }
        }
        Role::Stateful { by, .. } => Finding::Stateful { test, changed_by: owned(by) },
        Role::Flaky { .. } => Finding::Flaky { test },
        Role::Broken { .. } => Finding::Broken { test },
    }
}

fn describe(group: &[&TestDiagnosis], names: &[String]) -> String {
    let quoted = |tests: &[usize]| listed(tests.iter().map(|&test| format!("`{}`", names[test])));
    let each = |tests: &[usize]| {
        format!("{}{}", if tests.len() > 1 { "each of " } else { "" }, quoted(tests))
    };
    let after = |tests: &[usize]| {
        let together = if tests.len() > 1 { " together" } else { "" };
        format!("after {}{together} ({REPEATS} more runs of each agree)", quoted(tests))
    };
    let tests = each(&group.iter().map(|diagnosis| diagnosis.test).collect_vec());
    match &group[0].role {
        Role::Victim { polluters, cleaners } => {
            let cleans_for_all = |cleaner: &usize| {
                group.iter().all(|diagnosis| matches!(&diagnosis.role, Role::Victim { cleaners, .. } if cleaners.contains(cleaner)))
            };
            let text = format!("victim: {tests} passes alone, and fails {}", after(polluters));
            match cleaners.iter().copied().filter(cleans_for_all).collect_vec() {
                none if none.is_empty() => text,
                cleaners => {
                    format!("{text}\n  cleaner: {} hides this by running between", each(&cleaners))
                }
            }
        }
        Role::Brittle { needs } => {
            let mends_all = |other: &&Vec<usize>| {
                group.iter().all(
                    |diagnosis| matches!(&diagnosis.role, Role::Brittle { needs } if needs.contains(other)),
                )
            };
            let text = format!("brittle: {tests} fails alone, and passes {}", after(&needs[0]));
            let (single, joint): (Vec<_>, Vec<_>) =
                needs[1..].iter().filter(mends_all).cloned().partition(|tests| tests.len() == 1);
            let others = chain(
                (!single.is_empty()).then(|| each(&single.concat())),
                joint.iter().map(|tests| format!("{} together", quoted(tests))),
            );
            chain([text], others.map(|line| format!("  it also passes after {line}"))).join("\n")
        }
        Role::Stateful { by, then_fails } => {
            let (old, new) = if *then_fails { ("passes", "fails") } else { ("fails", "passes") };
            let until = match by.len() {
                0 => "at first".to_owned(),
                1 => format!("until {} has run", quoted(by)),
                _ => format!("until one of {} has run", quoted(by)),
            };
            format!(
                "stateful: {tests} {old} {until}, and then {new}, even in a new process\n  \
                 it depends on something outside the process, such as a file"
            )
        }
        Role::Flaky { failed, runs } => {
            format!(
                "flaky: {tests} failed {failed} of {} in one and the same order",
                counted(runs, "run")
            )
        }
        Role::Broken { runs } => {
            format!("broken: {tests} failed all {runs} runs, alone and after others")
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
