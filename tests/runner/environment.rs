//! What only shows from outside a test's process.

use covary::prelude::*;
use itertools::Itertools;
use proptest::prelude::*;

use crate::{Io, Ran, lines_with, numbered, run_ignored, unsaved};

#[test]
#[ignore = "run by the tests below"]
fn subject_prints_rows() {
    pairwise(numbered(4, 3)).run(|row| println!("\nrow {row:?}"));
}

#[test]
#[ignore = "run by the tests below"]
fn subject_rejects_some_rows() {
    pairwise(numbered(5, 3)).run(|row| {
        prop_assume!(row.iter().sum::<u8>() % 2 == 0);
        println!("\nrow {row:?}");
        Ok(())
    });
}

#[covary::test(config = unsaved())]
#[ignore = "run by the tests below"]
fn subject_fails(io: Io, flag: bool, #[sample(any::<Vec<u8>>())] data: Vec<u8>) {
    println!("\nrow {io:?} {flag} {data:?}");
    assert!(std::env::var_os("BUGGY").is_none() || io != Io::Direct || data.len() < 2, "torn");
}

#[covary::test(cases = 0)]
#[ignore = "run by the tests below"]
fn subject_fails_not(io: Io, #[sample(any::<u64>())] drawn: u64) {
    println!("\nother {io:?} {drawn}");
}

#[test]
#[ignore = "run by the tests below"]
fn subject_fails_without_covary() {
    assert!(std::env::var_os("BUGGY").is_none(), "a plain panic");
}

fn shown(test: &str, variables: &[(&str, &str)]) -> Ran {
    run_ignored(&format!("environment::{test}"), &["--exact", "--nocapture"], variables)
}

fn rows(ran: &Ran) -> Vec<&str> {
    lines_with(&ran.stdout, "row ")
}

#[test]
fn proptest_cases_never_lowers_coverage() {
    assert_eq!(rows(&shown("subject_prints_rows", &[("PROPTEST_CASES", "1")])).len(), 9);
    assert_eq!(rows(&shown("subject_fails", &[("PROPTEST_CASES", "1")])).len(), 6);
    assert_eq!(rows(&shown("subject_fails", &[("PROPTEST_CASES", "20")])).len(), 20);
}

#[test]
fn the_strength_can_be_raised_and_a_lower_one_is_announced() {
    for (strength, count) in [("3", 27), ("99", 81), ("exhaustive", 81)] {
        let ran = shown("subject_prints_rows", &[("COVARY_STRENGTH", strength)]);
        assert_eq!((rows(&ran).len(), &*ran.stderr), (count, ""));
    }
    let ran = run_ignored("subject_prints_rows", &[], &[("COVARY_STRENGTH", "1")]);
    assert_eq!(
        ran.stderr,
        "covary: environment::subject_prints_rows: COVARY_STRENGTH lowers this test from strength 2 to strength 1\n"
    );
}

#[test]
fn the_seed_fixes_drawn_values_which_otherwise_change() {
    let drawn = |seed| {
        lines_with(&shown("subject_fails_not", &[("COVARY_SEED", seed)]).stdout, "other").join("")
    };
    assert_eq!(drawn("7"), drawn("7"));
    assert_ne!(drawn("7"), drawn("8"));
    assert_ne!(drawn(""), drawn(""));
}

#[test]
fn the_summary_gets_past_libtest_s_capture() {
    let ran = run_ignored("subject_fails_not", &["--test-threads=1"], &[("COVARY_SUMMARY", "1")]);
    assert_eq!(
        ran.stderr,
        "covary: environment::subject_fails_not: 3 rows covered all 3 tuples (strength 1); 3 cases \
         passed\n  covered: io\n  steered: drawn\n"
    );
}

#[test]
fn a_bad_variable_fails_the_test() {
    for (name, value, what) in [
        ("COVARY_STRENGTH", "0", "expected a number from 1 up"),
        ("COVARY_SEED", "-1", "expected a whole number"),
        ("COVARY_SHARD", "5/4", "expected i/n with i from 1 to n"),
        ("COVARY_SUMMARY", "maybe", "expected 1 or 0"),
        ("COVARY_REPLAY", "junk", "expected a token from a `replay:` line"),
        ("COVARY_REPLAY", "environment.subject_prints_rows/1.0/0/", "the token fits no case"),
        ("COVARY_STRENGHT", "3", "covary has no such variable; did you mean `COVARY_STRENGTH`?"),
    ] {
        let ran = shown("subject_prints_rows", &[(name, value)]);
        assert!(
            !ran.passed && ran.stderr.contains(&format!("{name}={value}: {what}")),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn the_report_is_the_only_panic_and_other_tests_keep_theirs() {
    let ran = run_ignored("environment::subject_fails", &["--nocapture"], &[("BUGGY", "1")]);
    assert_eq!(lines_with(&ran.stderr, "thread '").len(), 2, "{}", ran.stderr);
    assert!(
        ran.stderr.contains("a plain panic")
            && ran.stderr.contains("panicked at tests/runner/environment.rs")
    );
}

#[test]
fn the_replay_line_runs_the_minimal_case_in_its_own_test_only() {
    let failed = shown("subject_fails", &[("BUGGY", "1")]);
    let line = lines_with(&failed.stderr, "replay: COVARY_REPLAY=")[0];
    let words = line["replay: COVARY_REPLAY=".len()..].split(' ');
    let (token, _, _, filter) = words.into_iter().next_tuple().unwrap();
    assert!(line.ends_with(" -- --exact --include-ignored"), "{line}");

    let ran =
        run_ignored(filter, &["--nocapture", "--test-threads=1"], &[("COVARY_REPLAY", token)]);
    assert_eq!((rows(&ran).len(), lines_with(&ran.stdout, "other").len()), (1, 3));
    assert!(ran.passed && ran.stderr.contains("runs one case, and none of the test's rows"));

    let again = shown("subject_fails", &[("BUGGY", "1"), ("COVARY_REPLAY", token)]);
    assert!(again.stderr.contains(
        "failed on the replayed case\nminimal case: io = Direct, flag = false, data = [0, 0]\n"
    ));
}

#[test]
fn shards_together_run_each_row_once_and_say_that_they_are_parts() {
    let shards = ["1/5", "2/5", "3/5", "4/5", "5/5"]
        .map(|shard| shown("subject_prints_rows", &[("COVARY_SHARD", shard)]));
    let whole = shown("subject_prints_rows", &[]);
    assert!(shards.iter().flat_map(rows).sorted().eq(rows(&whole).into_iter().sorted()));
    for (shard, number) in shards.iter().zip(1..) {
        let own = rows(shard).len();
        let notice = format!("shard {number} of 5 runs {own} of 9 rows; this is only a part");
        assert!(shard.stderr.contains(&notice), "{}", shard.stderr);
    }
}

#[test]
fn shards_make_good_their_own_rejected_rows() {
    let shards = ["1/3", "2/3", "3/3"]
        .map(|shard| shown("subject_rejects_some_rows", &[("COVARY_SHARD", shard)]));
    let pairs = |row: &str| {
        row.chars().filter(char::is_ascii_digit).enumerate().array_combinations::<2>().collect_vec()
    };
    assert!(shards.iter().all(|shard| shard.passed));
    assert_eq!(shards.iter().flat_map(rows).flat_map(pairs).unique().count(), 10 * 9);
}

#[test]
fn explaining_and_keeping_going_have_switches() {
    let ran = shown(
        "subject_fails",
        &[
            ("BUGGY", "1"),
            ("COVARY_EXPLAIN", "0"),
            ("COVARY_KEEP_GOING", "1"),
            ("COVARY_SEED", "2"),
        ],
    );
    assert!(
        ran.stderr.contains("failed on 2 of 6 rows") && !ran.stderr.contains("cause:"),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_program_that_inherits_a_child_s_variable_still_runs_its_rows() {
    assert_eq!(rows(&shown("subject_prints_rows", &[("COVARY_CHILD", "0/00000000")])).len(), 9);
}

#[test]
#[ignore = "run by the test below"]
fn subject_panics_while_unwinding() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            assert!(!std::thread::panicking(), "the second panic");
        }
    }
    pairwise(0..2).config(crate::unsaved()).run(|_| {
        let _bomb = Bomb;
        assert!(std::env::var_os("BUGGY").is_none());
    });
}

#[test]
fn a_panic_that_aborts_is_not_silenced() {
    let ran = run_ignored("subject_panics_while", &[], &[("BUGGY", "1")]);
    assert!(ran.stderr.contains("the second panic\n"), "{}", ran.stderr);
}

#[covary::test(config = unsaved())]
#[ignore = "run by the tests below"]
fn subject_of_strategies(
    #[sample(0..6_u8)] a: u8,
    #[sample(0..6_u8)] b: u8,
    #[sample(0..6_u8)] c: u8,
) {
    println!("\nrow {a} {b} {c}");
    assert!(std::env::var_os("BUGGY").is_none() || a < 3);
}

#[test]
fn a_higher_strength_keeps_the_levels_of_strategies() {
    for strength in ["3", "exhaustive"] {
        let ran = shown("subject_of_strategies", &[("COVARY_STRENGTH", strength)]);
        assert_eq!(rows(&ran).into_iter().unique().count(), 216, "{strength}");
    }
}

#[test]
fn a_replay_line_keeps_the_number_of_cases() {
    let ran = shown("subject_of_strategies", &[("BUGGY", "1"), ("PROPTEST_CASES", "20")]);
    assert!(lines_with(&ran.stderr, "replay: ")[0].contains(" PROPTEST_CASES=20 cargo test "));
}

#[covary::test(strength = 3)]
#[ignore = "run by the test below"]
fn subject_of_steps(_flag: bool) {
    println!("\nrow");
    while step(|_: &Io| true).is_some() {}
}

#[test]
fn a_shard_with_no_row_still_takes_its_share_of_steps() {
    let ran = shown("subject_of_steps", &[("COVARY_SHARD", "4/4")]);
    assert!(ran.passed && lines_with(&ran.stdout, "row").len() >= 64, "{}", ran.stderr);
}

#[covary::test(config = unsaved(), cases = 32)]
#[ignore = "run by the test below"]
fn subject_of_few_values(number: u32) {
    prop_assume!(number < 2);
}

#[test]
fn shards_too_refuse_a_few_values_for_a_type() {
    let ran = shown("subject_of_few_values", &[("COVARY_SHARD", "1/4")]);
    assert!(ran.stderr.contains("rejected all drawn values but 2"), "{}", ran.stderr);
}
