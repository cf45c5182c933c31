//! Tells the user what a passing test would otherwise keep to itself.

use std::io::Write;

/// Writes straight to standard error, since libtest hides a passing test's `eprintln!`.
pub(crate) fn print_past_capture(text: &str) {
    // A closed standard error must not fail a test.
    let _ = std::io::stderr().write_all(text.as_bytes());
}

pub(super) fn notice_of(test: &str, what: &str) {
    print_past_capture(&format!("covary: {test}: {what}\n"));
}

/// For code that is no run of its own. It speaks in the name of its thread.
#[cfg(feature = "learn")]
pub(crate) fn notice(what: &str) {
    notice_of(std::thread::current().name().unwrap_or("main"), what);
}
