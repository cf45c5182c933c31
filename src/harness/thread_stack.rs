//! What this thread's stack shows of the test that it belongs to. Reading it is slow.

use std::backtrace::Backtrace;

/// libtest names a test's thread after the test, but a thread that a test starts may have a name
/// too. In a binary without symbols, the name is trusted.
pub(super) fn is_a_test_s_own() -> bool {
    match std::thread::current().name() {
        None => false,
        Some("main") => true,
        Some(_) => {
            let trace = Backtrace::force_capture().to_string();
            !trace.contains("covary::") || has_frames_of_libtest(&trace)
        }
    }
}

pub(super) fn is_under_libtest() -> bool {
    has_frames_of_libtest(&Backtrace::force_capture().to_string())
}

fn has_frames_of_libtest(trace: &str) -> bool {
    [" test::run_test", " test::__rust_begin_short_backtrace"]
        .iter()
        .any(|frame| trace.contains(frame))
}

/// Whether this thread runs a closure that is written inside one of these test functions.
pub(super) fn is_inside_any<'a>(mut tests: impl Iterator<Item = &'a str>) -> bool {
    let trace = std::cell::LazyCell::new(|| Backtrace::force_capture().to_string());
    tests.any(|test| trace.contains(&format!("::{test}::")))
}
