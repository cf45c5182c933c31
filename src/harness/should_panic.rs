//! Keeps covary's own errors from satisfying `#[should_panic]` on a test that it cannot see.

use std::cell::Cell;
use std::fmt::Display;
use std::process::{Command, Stdio};

use super::{nesting, thread_stack};
use crate::panic::or_panic;
use crate::watch;

thread_local! {
    /// How the last mistake began that covary raised inside a body, which fails just its case.
    static RAISED_IN_A_BODY: Cell<Option<String>> = const { Cell::new(None) };
}

/// The value, or else a panic with the error's text. That satisfies a `#[should_panic]` only if it
/// `is_of_a_case`, and so tells of the code under test.
#[track_caller]
pub(crate) fn or_fail<T, E: Display>(result: Result<T, E>, is_of_a_case: fn(&E) -> bool) -> T {
    or_panic(result.inspect_err(|error| before_a_panic(&error.to_string(), is_of_a_case(error))))
}

/// For the `report` that a test, or the body of one, is about to panic with.
fn before_a_panic(report: &str, is_of_a_case: bool) {
    if nesting::is_inside_a_body() {
        let start = report.lines().next().filter(|_| !is_of_a_case);
        return start.into_iter().for_each(|line| RAISED_IN_A_BODY.set(Some(line.to_owned())));
    }
    let thread = std::thread::current();
    let Some(test) = thread.name() else { return };
    let is_of_a_case =
        is_of_a_case && RAISED_IN_A_BODY.take().is_none_or(|start| !report.contains(&start));
    if is_of_a_case || !thread_stack::is_under_libtest() || !should_panic(test) {
        return watch::keep_report(report.to_owned());
    }
    watch::fail_at_exit(format!(
        "covary: {test} has FAILED, since this is not the panic that its `#[should_panic]` waits \
         for. To expect it, look at the result of `try_run` or `try_rows`:\n{report}\n"
    ));
}

/// Only an unstable option of libtest tells. Where that is refused, the answer is no.
fn should_panic(test: &str) -> bool {
    let is_listed = |options: &[&str]| {
        let mut command = Command::new(std::env::current_exe().ok()?);
        command
            .args(["--list", "--exact"])
            .args(options)
            .args(["--", test])
            .env("RUSTC_BOOTSTRAP", "1");
        let output = command
            .stdin(Stdio::null())
            .output()
            .ok()
            .filter(|listing| listing.status.success())?;
        Some(String::from_utf8_lossy(&output.stdout).contains(": test"))
    };
    is_listed(&["-Zunstable-options", "--exclude-should-panic"]) == Some(false)
        && is_listed(&[]) == Some(true)
}
