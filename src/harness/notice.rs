//! Tells the user what a passing test would otherwise keep to itself.

use std::io::Write;

/// Writes straight to standard error, since libtest hides a passing test's `eprintln!`.
pub(super) fn notice_of(test: &str, what: &str) {
    // A closed standard error must not fail a test.
    let _ = std::io::stderr().write_all(format!("covary: {test}: {what}\n").as_bytes());
}

/// For code that is no run of its own. It speaks in the name of its thread.
pub(crate) fn notice(what: &str) {
    notice_of(std::thread::current().name().unwrap_or("main"), what);
}
