use std::time::Duration;

use covary::Evidence;
use covary::prelude::*;
use itertools::Itertools;
use proptest::prelude::*;

use crate::{Codec, Io, causes, failure_of, lines_with, numbered};

/// On 8 factors of 3 levels, from several suites.
#[track_caller]
fn assert_causes(fails: fn(&[u8]) -> bool, expected: &[&str]) {
    for seed in 0..3 {
        let failure = failure_of(pairwise(numbered(8, 3)).seed(seed), |p| assert!(!fails(&p)));
        assert_eq!(causes(&failure), expected, "{failure}");
    }
}

#[test]
fn one_pair() {
    assert_causes(|p| p[1] == 1 && p[4] == 1, &["p1 = 1, p4 = 1"]);
}

#[test]
fn two_pairs() {
    assert_causes(|p| p[..2] == [1, 1] || p[4..6] == [1, 1], &["p0 = 1, p1 = 1", "p4 = 1, p5 = 1"]);
}

#[test]
fn two_pairs_that_overlap() {
    assert_causes(|p| p[..2] == [1, 1] || p[1..3] == [1, 1], &["p0 = 1, p1 = 1", "p1 = 1, p2 = 1"]);
}

#[test]
fn a_pair_and_a_level() {
    assert_causes(|p| (p[1] == 1 && p[4] == 1) || p[6] == 2, &["p1 = 1, p4 = 1", "p6 = 2"]);
}

#[test]
fn a_set_of_levels() {
    assert_causes(|p| p[1] > 0 && p[4] == 1, &["p1 in {1, 2}, p4 = 1"]);
}

#[test]
fn an_equality() {
    assert_causes(|p| p[1] == p[4], &["p1 = 0, p4 = 0", "p1 = 1, p4 = 1", "p1 = 2, p4 = 2"]);
}

#[test]
fn a_cause_is_not_widened_over_another() {
    assert_causes(|p| p[..2] == [1, 1] || p[0] == 2, &["p0 = 1, p1 = 1", "p0 = 2"]);
}

#[test]
fn a_constraint_adds_no_factor() {
    let plan = pairwise(numbered(8, 3)).require(constraint!(|p1: u8, p2: u8| p1 != 1 || p2 != 2));
    let failure = failure_of(plan, |p| assert!(p[1] != 1 || p[4] != 1));
    assert_eq!(causes(&failure), ["p1 = 1, p4 = 1"]);
}

#[test]
fn a_cause_claims_no_more_than_was_run() {
    let failure = failure_of(pairwise(numbered(8, 3)), |p| assert!(p[0] != 1 || p[3..] == [2; 5]));
    for cause in failure.causes() {
        assert_eq!(cause.evidence(), Evidence::Strength(2));
        assert!(cause.to_string().ends_with(" to strength 2"), "{cause}");
    }
    assert!(!failure.causes().is_empty());

    // Among few enough rows, the exception is found.
    let failure = failure_of(pairwise(numbered(4, 3)), |p| assert!(p[0] != 1 || p[2..] == [2; 2]));
    assert_eq!(causes(&failure), ["p0 = 1, p2 in {0, 1}", "p0 = 1, p3 in {0, 1}"]);
    assert!(failure.causes().iter().all(|cause| cause.evidence() == Evidence::AllCombinations));
}

#[test]
fn a_cause_is_data_too() {
    let space =
        (each::<Io>().named("io"), each::<Codec>().named("codec"), sample(0..99).named("n"));
    let failure = failure_of(pairwise(space), |(io, codec, n)| {
        assert!(
            io == Io::Buffered || !matches!(codec, Codec::Zstd { level: 22, .. }) || n < 5,
            "boom"
        );
    });
    let [cause] = failure.causes() else { panic!("{failure}") };
    let levels = cause.levels().map(|(name, labels)| (name, labels.join("|"))).collect_vec();
    assert_eq!(levels, [("io", "Mmap|Direct".to_owned()), ("codec.Zstd.level", "22".to_owned())]);
    assert!(cause.values().eq([("n", "5")]));
    assert!(cause.message().ends_with("boom"));
}

#[test]
fn a_variant_is_blamed_without_its_payload() {
    let failure = failure_of(pairwise(each::<(Codec, Io)>()), |(codec, _)| {
        assert!(!matches!(codec, Codec::Zstd { .. }));
    });
    assert_eq!(causes(&failure), ["0 = Zstd"]);
}

#[test]
fn a_class_is_blamed_whole_only_if_its_other_values_fail() {
    let sizes = classes![Just(0), "small" => 1..100, "large" => 100..9999].named("size");
    let failure =
        failure_of(pairwise((sizes, each::<Io>())).seed(1), |(size, _)| assert!(size < 10));
    assert_eq!(causes(&failure), ["size = 10 (in small)", "size in large"]);
    assert!(failure.to_string().contains(" values of size"), "{failure}");
}

#[test]
fn rejected_rows_are_neither_passes_nor_failures() {
    let failure = failure_of(pairwise(numbered(4, 3)), |p| {
        prop_assume!(p[2] != p[3] || p[0] != 1);
        prop_assert!(p[0] != 1 || p[1] != 1);
        Ok(())
    });
    assert_eq!(
        failure.causes()[0].to_string(),
        "cause: p0 = 1, p1 = 1\n  fails for 6 combinations of p2 and p3; 3 more were rejected or failed elsewhere"
    );
}

#[test]
fn different_sites_are_different_failures() {
    let failure = failure_of(pairwise(numbered(5, 3)), |p| {
        prop_assert!(p[0] != 1 || p[1] != 1, "first");
        prop_assert!(p[0] != 2 || p[1] != 1, "second");
        Ok(())
    });
    assert_eq!(causes(&failure), ["p0 = 1, p1 = 1", "p0 = 2, p1 = 1"]);
    assert_eq!(lines_with(&failure.to_string(), "  with another error: ").len(), 1);
}

#[test]
fn a_test_that_always_fails_blames_no_input() {
    let failure = failure_of(pairwise(numbered(3, 2)), |_| Err(TestCaseError::fail("no")));
    assert_eq!(causes(&failure), ["no input matters"]);
}

#[test]
fn the_budget_bounds_the_runs_and_the_report_says_so() {
    let runs_with = |plan: covary::Plan<Vec<u8>>| {
        let mut runs = 0;
        let failure = failure_of(plan, |p| {
            runs += 1;
            assert!(p[1] != 1 || p[4] != 1);
        });
        (runs, failure)
    };
    let plan = pairwise(numbered(8, 3));
    let (base, off) = runs_with(plan.clone().explain(false));
    assert!(off.causes().is_empty() && !off.to_string().contains("note:"));

    let (runs, cut) = runs_with(plan.clone().explain_runs(14));
    assert_eq!(runs, base + 14);
    assert!(cut.to_string().contains("note: explaining stopped after 14 runs"), "{cut}");
    assert_eq!(cut.causes()[0].evidence(), Evidence::Samples);
    assert_eq!(runs_with(plan.explain_time(Duration::ZERO)).0, base);
}

#[test]
fn a_failure_that_does_not_repeat_is_flaky_and_has_no_cause() {
    for fails in [|run| run == 3, |run| run % 5 != 0] as [fn(usize) -> bool; 2] {
        let mut run = 0;
        let failure = failure_of(pairwise(numbered(5, 3)), |_| {
            run += 1;
            assert!(!fails(run));
        });
        assert!(
            failure.is_flaky() && failure.causes().is_empty() && failure.minimal_case().is_none()
        );
        assert!(failure.to_string().contains("\nflaky: the failure did not repeat"), "{failure}");
    }
}

#[test]
fn keep_going_runs_every_row_and_groups_the_failures() {
    let plan = exhaustive(numbered(2, 3)).keep_going(true).name("all");
    let test = |p: Vec<u8>| assert!(p[0] != 2 && p != [0, 1]);
    let report = failure_of(plan.clone(), test).to_string();
    assert!(report.starts_with("all failed on 4 of 9 rows (exhaustive)\n"), "{report}");
    assert_eq!(lines_with(&report, "  failed row"), ["  failed row 2", "  failed rows 7, 8 and 9"]);

    let report = failure_of(plan.explain(false), test).to_string();
    assert!(report.contains("\nno cause found for rows 2, 7, 8 and 9: panicked at "), "{report}");
}

#[test]
fn planted_causes_are_found_in_random_constrained_models() {
    let scores = (0..).filter_map(crate::planted::score).take(20).collect_vec();
    assert!(scores.iter().filter(|score| score.is_exact()).count() >= 19);
    assert!(scores.iter().all(|score| score.runs < 2000));
}
