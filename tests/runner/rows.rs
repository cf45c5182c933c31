//! A green test ran all that it claims.

use std::collections::HashSet;

use covary::prelude::*;
use itertools::Itertools;
use proptest::prelude::*;

use crate::{Io, failure_of, numbered, unsaved};

fn pairs(rows: &[Vec<u8>]) -> usize {
    let of_row =
        |row: &Vec<u8>| row.iter().copied().enumerate().array_combinations::<2>().collect_vec();
    rows.iter().flat_map(of_row).unique().count()
}

#[test]
fn every_row_runs_once_whatever_cases_says() {
    for cases in [0, 1, 256, 5000] {
        let mut seen = Vec::new();
        exhaustive((0..20, 0..15))
            .config(ProptestConfig::with_cases(cases))
            .run(|row| seen.push(row));
        assert_eq!((seen.len(), seen.iter().unique().count()), (300, 300));
    }
}

#[test]
fn a_test_with_draws_goes_on_to_cases() {
    let plan = pairwise((each::<Io>(), each::<Io>(), sample(any::<[u8; 20]>())));
    for (cases, runs) in [(0, 9), (5, 9), (40, 40)] {
        let mut seen = Vec::new();
        let summary = plan.clone().cases(cases).try_run(|value| seen.push(value)).unwrap();
        assert_eq!((seen.len(), summary.rows(), summary.cases()), (runs, 9, runs));
        assert!(seen.iter().map(|value| value.2).unique().count() > runs / 2);
    }
}

#[test]
fn the_summary_says_what_was_covered_and_what_was_only_sampled() {
    let space = (each::<Io>().named("io"), (0..2).named("n"), sample(any::<u8>()).named("data"));
    assert_eq!(
        pairwise(space).cases(10).try_run(|_| ()).unwrap().to_string(),
        "6 rows covered all 6 tuples (strength 2); 10 cases passed\n  covered: io, n\n  steered: data"
    );
}

#[test]
fn a_row_rejected_for_its_draws_is_retried() {
    let mut passed = HashSet::new();
    exhaustive((0..30, sample(0..20))).cases(0).run(|(level, drawn)| {
        prop_assume!(drawn == 0);
        passed.insert(level);
        Ok(())
    });
    assert_eq!(passed.len(), 30);
}

#[test]
fn other_rows_cover_the_tuples_of_rejected_ones() {
    for seed in 0..10 {
        let mut passed = Vec::new();
        pairwise(numbered(6, 3)).seed(seed).run(|row| {
            prop_assume!(row.iter().sum::<u8>() % 3 == 0);
            passed.push(row);
            Ok(())
        });
        assert_eq!(pairs(&passed), 15 * 9);
        assert!(passed.len() < 60, "{}", passed.len());
    }
}

#[test]
fn the_summary_counts_stand_ins_as_rows_and_no_rejected_case_as_passed() {
    let plan = pairwise(numbered(4, 3));
    let (planned, mut passed) = (plan.rows().collect_vec(), 0);
    let summary = plan.try_run(|row| {
        prop_assume!(row != planned[0]);
        passed += 1;
        Ok(())
    });
    let summary = summary.unwrap();
    assert!(passed >= planned.len());
    assert_eq!((summary.rows(), summary.cases()), (passed + 1, passed));
}

#[test]
fn stand_ins_for_positive_tuples_are_clean_rows() {
    for seed in 0..10 {
        let mut clean = Vec::new();
        let space = vec![values([0, 1, 9]).negative([9]); 5];
        pairwise(space).seed(seed).run(|row| {
            prop_assume!(row.iter().sum::<u8>() % 2 == 1);
            clean.extend((!row.contains(&9)).then_some(row));
            Ok(())
        });
        assert_eq!(pairs(&clean), 10 * 4);
    }
}

#[test]
fn a_tuple_that_is_always_rejected_fails_the_test_by_name() {
    let failure = failure_of(pairwise(numbered(6, 3)).name("picky"), |row| {
        prop_assume!(row[1] != 2 || row[4] != 0);
        Ok(())
    });
    let report = failure.to_string();
    let lines = report.lines().collect_vec();
    assert_eq!(
        lines[..2],
        [
            "picky left 1 tuple uncovered (strength 2); it rejected every case tried for:",
            "  p1 = 2, p4 = 0"
        ]
    );
    assert!(
        lines[2].starts_with("last rejection: ") && lines[3].contains("constraint"),
        "{report}"
    );
}

#[test]
fn rejecting_everything_is_no_pass() {
    let reject = |_| Err(TestCaseError::reject("never"));
    let report = failure_of(pairwise(numbered(4, 3)), reject).to_string();
    assert!(
        report.contains("left 54 tuples uncovered") && report.contains("and perhaps 44 more"),
        "{report}"
    );
    let report = failure_of(exhaustive(numbered(2, 2)), reject).to_string();
    assert!(
        report.contains("left 4 rows uncovered (exhaustive)")
            && report.contains("\n  p0 = 1, p1 = 1\n")
    );
}

#[test]
fn a_rejected_example_fails_the_test_even_if_its_tuples_are_covered() {
    let plan = pairwise(numbered(4, 2)).example(example!(vec![1, 1, 1, 1]));
    let failure = failure_of(plan, |row| {
        prop_assume!(row != [1, 1, 1, 1]);
        Ok(())
    });
    assert!(failure.to_string().contains("could not run its given row 1"), "{failure}");

    let plan = pairwise(each::<u8>().named("n")).example(example!(n = 77_u8));
    let failure = failure_of(plan, |n| {
        prop_assume!(n != 77);
        Ok(())
    });
    assert!(failure.to_string().contains("tried for:\n  n = 77\n"), "{failure}");
}

#[test]
fn an_example_s_row_runs_again_with_a_value_drawn_from_its_class() {
    let sizes = classes!["small" => 0..9, "large" => 9..99].named("size");
    let plan = pairwise(sizes).example(example!(size = 500, size in "large"));
    let report = failure_of(plan, |size| assert!(!(9..99).contains(&size))).to_string();
    assert!(
        report.contains("failed on row 1 of 2 (strength 1)\nminimal case: size = 9"),
        "{report}"
    );
}

#[test]
fn too_many_rejected_random_cases_fail_as_in_proptest() {
    let plan = pairwise((each::<bool>(), sample(0..20))).cases(1000).seed(1);
    let failure = failure_of(plan, |(_, drawn)| {
        prop_assume!(drawn == 0);
        Ok(())
    });
    assert!(
        failure.to_string().contains("rejected too many random cases: ")
            && failure.to_string().contains("of the 1000 that it needs"),
        "{failure}"
    );
}

#[test]
fn a_strategy_that_cannot_draw_is_an_error() {
    let never = any::<u8>().prop_filter("never", |_| false);
    let config = ProptestConfig { max_local_rejects: 5, ..unsaved() };
    let failure =
        pairwise((each::<bool>(), sample(never).named("n"))).config(config).try_run(|_| ());
    assert_eq!(
        failure.unwrap_err().to_string(),
        "cannot draw a value for `n`: Too many local rejects"
    );
}

#[test]
fn missing_tuples_that_together_need_a_negative_level_run_apart() {
    let space = (0..2, 0..2, 0..2, values([0, 1, 9]).negative([9]))
        .cover_filter("all ones is invalid input", |&(a, b, c, d)| a + b + c < 3 || d == 9);
    for seed in 0..20 {
        let mut clean = Vec::new();
        pairwise(space.clone()).seed(seed).run(|(a, b, c, d)| {
            prop_assume!(a + b + c != 2 || d != seed as i32 % 2);
            clean.extend((d != 9).then(|| vec![a as u8, b as u8, c as u8, d as u8]));
            Ok(())
        });
        assert_eq!(pairs(&clean), 6 * 4);
    }
}

#[test]
fn an_outcome_can_leave_the_thread_that_ran_the_plan() {
    type AnyError = Box<dyn std::error::Error + Send + Sync>;
    let run = |highest: u8| -> Result<_, AnyError> {
        let plan = pairwise(0..highest).config(unsaved());
        Ok((plan.try_rows()?.len(), plan.try_run(|level| assert!(level < 2))?))
    };
    let [empty, passed, failed] =
        [0, 2, 3].map(|highest| std::thread::spawn(move || run(highest)).join().unwrap());
    assert!(empty.unwrap_err().to_string().contains("has no levels"));
    assert_eq!(passed.unwrap().1.rows(), 2);
    assert!(failed.unwrap_err().to_string().contains("minimal case: 2"));
}
