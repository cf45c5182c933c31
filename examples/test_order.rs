//! Sixteen tests that share a static, and what the checker finds among them.
//!
//! Each order runs in a child process, so the static starts clean with no code to reset it.
//!
//! `cargo run --features order --example test_order`

use std::hash::{BuildHasher, RandomState};
use std::sync::{Mutex, MutexGuard, PoisonError};

use covary::order::Checker;

struct Settings {
    locale: &'static str,
    connections: usize,
    is_verbose: bool,
    has_schema: bool,
}

static SETTINGS: Mutex<Settings> =
    Mutex::new(Settings { locale: "en", connections: 0, is_verbose: false, has_schema: false });

fn settings() -> MutexGuard<'static, Settings> {
    SETTINGS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn heads() -> bool {
    RandomState::new().hash_one(()).is_multiple_of(2)
}

fn checker() -> Checker<'static, ()> {
    Checker::new(|| ())
        .fork(true)
        // A polluter and its victim.
        .test("formats_in_english", |_| assert_eq!(settings().locale, "en"))
        .test("formats_in_french", |_| settings().locale = "fr")
        // Two leaks, which the pool can bear one at a time.
        .test("pool_has_room", |_| assert!(settings().connections < 2, "the pool is full"))
        .test("exports", |_| settings().connections += 1)
        .test("imports", |_| settings().connections += 1)
        // A cleaner hides this polluter in the declared order, and the reverse one is harmless.
        .test("logs_verbosely", |_| settings().is_verbose = true)
        .test("resets_logging", |_| settings().is_verbose = false)
        .test("is_quiet", |_| assert!(!settings().is_verbose))
        // A brittle test, and the one it needs.
        .test("migrates", |_| settings().has_schema = true)
        .test("queries", |_| assert!(settings().has_schema, "no such table"))
        // A coin toss.
        .test("races", |_| assert!(heads(), "lost the race"))
        .test("adds", |_| assert_eq!([1, 2].iter().sum::<u8>(), 3))
        .test("parses", |_| assert_eq!("7".parse(), Ok(7)))
        .test("sorts", |_| assert!([1, 2, 3].is_sorted()))
        .test("splits", |_| assert_eq!("a b".split(' ').count(), 2))
        .test("trims", |_| assert_eq!(" a ".trim(), "a"))
}

fn main() {
    match checker().try_run() {
        Ok(summary) => println!("{summary}"),
        Err(failure) => println!("{failure}"),
    }
}

#[test]
fn each_dependence_is_named() {
    let report = checker().try_run().unwrap_err().to_string();
    for finding in [
        "victim: `formats_in_english` passes alone, and fails after `formats_in_french` (",
        "victim: `pool_has_room` passes alone, and fails after `imports` and `exports` together",
        "victim: `is_quiet` passes alone, and fails after `logs_verbosely` (",
        "cleaner: `resets_logging` hides this",
        "brittle: `queries` fails alone, and passes after `migrates` (",
    ] {
        assert!(report.contains(finding), "no {finding:?} in:\n{report}");
    }
    // The coin may fall heads in every order, though only once in thousands of runs.
    let mut of_the_coin = report.lines().filter(|line| line.contains("`races`"));
    assert!(of_the_coin.all(|line| !line.contains("after `")), "{report}");
}
