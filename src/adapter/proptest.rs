//! Bodies written as for proptest.

use std::any::Any;
use std::fmt::Debug;

use proptest::test_runner::TestCaseError;

use super::case_error::printed;
use super::exits::returned_error;
use crate::fault::Fault;
use crate::plan::Plan;
use crate::run::{Failure, Summary};
use crate::tester::Outcome;

/// What a test's body returns: `()`, or the `Result<(), TestCaseError>` of `prop_assert!`,
/// `prop_assume!` and `?`.
#[diagnostic::on_unimplemented(
    message = "a test's body cannot return `{Self}`",
    note = "return `()` or `Result<(), TestCaseError>`; for another error, write `Ok(check(value)?)`"
)]
pub trait Verdict {
    /// The result as proptest has it.
    fn into_result(self) -> Result<(), TestCaseError>;
}

impl Verdict for () {
    fn into_result(self) -> Result<(), TestCaseError> {
        Ok(())
    }
}

impl Verdict for Result<(), TestCaseError> {
    fn into_result(self) -> Self {
        self
    }
}

/// What code with a known return type may return: `()`, or a `Result<(), E>` for any `E: Debug`.
///
/// That is a function under `#[covary::test]`, and the apply or undo of a fixture's level. A
/// [`Verdict`] has only one error type, so that the compiler can infer it for a closure with `?`.
#[diagnostic::on_unimplemented(
    message = "a test or a fixture's step cannot return `{Self}`",
    note = "return nothing, or a `Result<(), E>` where `E: Debug`"
)]
pub trait Returned {
    /// The result as proptest has it.
    fn into_result(self) -> Result<(), TestCaseError>;
}

impl Returned for () {
    fn into_result(self) -> Result<(), TestCaseError> {
        Ok(())
    }
}

impl<E: Debug + 'static> Returned for Result<(), E> {
    fn into_result(self) -> Result<(), TestCaseError> {
        self.map_err(|error| match (&error as &dyn Any).downcast_ref::<TestCaseError>() {
            Some(of_proptest) => of_proptest.clone(),
            None => printed(&error),
        })
    }
}

pub(crate) fn outcome(verdict: impl Verdict) -> Outcome {
    match verdict.into_result() {
        Ok(()) => Outcome::Pass,
        Err(TestCaseError::Reject(reason)) => Outcome::Reject(reason.to_string()),
        Err(TestCaseError::Fail(reason)) => {
            // `prop_assert!` ends its message with ` at FILE:LINE`.
            let place = reason.message().rsplit_once(" at ").map(|(_, place)| place);
            Outcome::Fail(match place.filter(|place| is_source_line(place)) {
                Some(place) => {
                    Fault { site: format!("failed at {place}"), message: reason.to_string() }
                }
                None => returned_error(reason.message(), reason.message()),
            })
        }
    }
}

fn is_source_line(place: &str) -> bool {
    place.rsplit_once(".rs:").is_some_and(|(_, line)| line.parse::<u32>().is_ok())
}

impl<T: Debug + 'static> Plan<T> {
    /// Runs `test` on every row, and verifies that the rows that passed cover what was promised.
    ///
    /// Saved failures run first, then examples, then the other rows. A test with classes or
    /// samples goes on to [`cases`](Self::cases). A failing case is shrunk, explained and saved.
    ///
    /// ```
    /// use covary::prelude::*;
    /// use proptest::prelude::*;
    ///
    /// pairwise((values([2, 10, 16]), boundaries::<u8>(..))).run(|(radix, digit)| {
    ///     let symbol = char::from_digit(digit.into(), radix);
    ///     prop_assert_eq!(symbol.is_some(), u32::from(digit) < radix);
    ///     Ok(())
    /// });
    /// ```
    ///
    /// # Panics
    ///
    /// With the report, where [`try_run`](Self::try_run) gives a [`Failure`].
    #[track_caller]
    pub fn run<V: Verdict>(&self, mut test: impl FnMut(T) -> V) {
        self.run_outcomes(&mut |value| outcome(test(value.take())));
    }

    /// [`run`](Self::run), with the result as data.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let plan = pairwise(((0..3).named("retries"), each::<bool>().named("tls")));
    /// # let saved = tempfile::tempdir().unwrap();
    /// # let plan = plan.regressions(saved.path());
    /// let failure = plan.try_run(|(retries, _)| assert!(retries < 2)).unwrap_err();
    /// assert_eq!(failure.minimal_case(), Some("retries = 2, tls = false"));
    /// ```
    ///
    /// # Errors
    ///
    /// If a case fails, if rejections leave a tuple uncovered, or if the plan has a mistake.
    #[track_caller]
    pub fn try_run<V: Verdict>(&self, mut test: impl FnMut(T) -> V) -> Result<Summary, Failure> {
        self.try_run_outcomes(&mut |value| outcome(test(value.take())))
    }
}
