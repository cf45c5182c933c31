//! Why a test did not pass.

use std::fmt;

use covary_engine::Error;

use super::cause::Cause;
use crate::harness::{NestedFailure, or_fail};
use crate::plan::ResolvedPlan;
use crate::run::kept_case::KeptCase;
use crate::space::Case;

/// Why a test did not pass. Its text is the report that [`Plan::run`](crate::Plan::run) panics with.
///
/// Either a case failed, or rejections left something uncovered, or the plan could not be run.
///
/// ```
/// # use covary::prelude::*;
/// let plan = pairwise(((0..3).named("retries"), each::<bool>().named("tls"), (0..4).named("port")));
/// # let saved = tempfile::tempdir().unwrap();
/// # let plan = plan.regressions(saved.path());
/// let failure = plan.try_run(|(retries, tls, _)| assert!(retries < 2 || !tls)).unwrap_err();
/// assert_eq!(failure.minimal_case(), Some("retries = 2, tls = true, port = 0"));
/// assert_eq!(plan.minimal_value(&failure), Some((2, true, 0)));
/// assert!(failure.to_string().contains("cause: retries = 2, tls = true\n"));
/// ```
#[derive(Clone)]
pub struct Failure(Box<FailureParts>);

#[derive(Clone, Default)]
pub(super) struct FailureParts {
    pub(super) report: String,
    pub(super) minimal_case: Option<KeptCase>,
    pub(super) causes: Vec<Cause>,
    pub(super) is_flaky: bool,
    /// Where a case failed, if one did.
    pub(super) site: Option<String>,
    pub(super) error: Option<Error>,
}

impl Failure {
    pub(super) fn new(parts: FailureParts) -> Self {
        Self(Box::new(parts))
    }

    /// No case failed, but the test cannot pass.
    pub(crate) fn short(report: String) -> Self {
        Self::new(FailureParts { report, ..FailureParts::default() })
    }

    /// The same failure, with another text.
    #[cfg(feature = "fixture")]
    pub(crate) fn reworded(mut self, report: String) -> Self {
        self.0.report = report;
        self
    }

    /// What it means to a plan whose body this one ran in.
    pub(crate) fn as_nested(&self) -> NestedFailure {
        self.0.site.clone().map_or(NestedFailure::OfThePlan, NestedFailure::OfACase)
    }

    pub(crate) fn is_of_a_case(&self) -> bool {
        self.0.site.is_some()
    }

    /// The shrunk case, if a case failed and did so again. It is the report's text, with no
    /// value cut. [`Plan::minimal_value`](crate::Plan::minimal_value) gives the value itself.
    pub fn minimal_case(&self) -> Option<&str> {
        self.0.minimal_case.as_ref().map(KeptCase::text)
    }

    /// The minimal case, if it is one of `plan`.
    pub(crate) fn minimal_case_of(&self, plan: &ResolvedPlan) -> Option<Case> {
        self.0.minimal_case.as_ref()?.rebuild(plan)
    }

    /// The combinations that make the test fail. The first is the minimal case's.
    pub fn causes(&self) -> &[Cause] {
        &self.0.causes
    }

    /// Whether a case failed, and then did not fail when it ran again.
    pub fn is_flaky(&self) -> bool {
        self.0.is_flaky
    }

    /// The mistake, if the plan could not be run.
    pub fn error(&self) -> Option<&Error> {
        self.0.error.as_ref()
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(FailureParts {
            report: error.to_string(),
            error: Some(error),
            ..FailureParts::default()
        })
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.report)
    }
}

/// The same text as `Display`, because that is what `unwrap` and a failed test print.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}

/// The value, or else a panic with the report.
#[track_caller]
pub(crate) fn or_report<T>(result: Result<T, impl Into<Failure>>) -> T {
    or_fail(result.map_err(Into::into), Failure::is_of_a_case)
}
