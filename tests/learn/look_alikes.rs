//! `Debug` text that hides a difference, or shows one where there is none.

use std::collections::HashSet;
use std::fmt::{self, Debug};

use covary::{Space, learn, values};

use crate::{run_with, scratch};

#[derive(Clone, PartialEq, Eq)]
struct Secret(usize);

impl Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("***")
    }
}

#[test]
fn symbols_that_print_alike_are_refused() {
    let listed = learn::from_code(values([Secret(1), Secret(2)]), |_| true).try_run();
    let mapped = learn::from_code((1..3usize).cover_map(Secret), |_| true).try_run();
    for error in [listed.unwrap_err(), mapped.unwrap_err()] {
        assert!(error.to_string().contains("`***`"), "{error}");
    }
}

#[test]
fn a_given_value_is_not_taken_for_a_symbol_that_prints_like_it() {
    let symbols = || values([Some(Secret(1)), None]);
    let given = [None, Some(Secret(0))];
    let valid = |keys: &[Option<Secret>]| !keys.contains(&Some(Secret(0)));
    let example = learn::from_examples(symbols()).accept(given.clone()).try_run(valid);
    let hint = learn::from_code(symbols(), valid).hints([given]).try_run();
    for report in [example.unwrap_err().to_string(), hint.unwrap_err().to_string()] {
        assert!(report.contains("[None, Some(***)] in two ways: as you gave it, and"), "{report}");
    }
}

#[test]
fn answers_that_print_alike_are_not_stored() {
    let learned = learn::from_code(values(['a']), |text| Secret(text.len() % 2)).run();
    let review = learned.machine().review_with(|_| true, |_| ());
    let report = review.try_snapshot(scratch("secret")).unwrap_err().to_string();
    assert!(report.starts_with("two different answers print as `***`"), "{report}");
}

#[test]
#[ignore = "runs inside the next test"]
fn unordered() {
    let learned = learn::from_code(values(['a']), |text| text.len() % 2 == 1).run();
    learned.machine().review(|_| HashSet::<u8>::from_iter(0..20)).snapshot(scratch("unordered"));
}

#[test]
fn a_result_that_prints_in_two_ways_is_not_stored() {
    let ran = run_with("look_alikes::unordered", &[("COVARY_UPDATE", "1")]);
    let report = String::from_utf8(ran.stdout).unwrap();
    assert!(report.contains("the result for \"a\" prints in two ways: {"), "{report}");
    assert!(!scratch("unordered").exists());
}
