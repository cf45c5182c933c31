//! `#[should_panic]` asks a panic of every case.

use covary::prelude::*;
use proptest::prelude::*;

use crate::{run_ignored, unsaved};

#[covary::test]
#[should_panic(expected = "must be positive")]
fn every_case_panics(#[cover(values([0, -1]))] n: i32, #[sample(0..9)] skipped: u8) {
    prop_assume!(skipped != 0);
    assert!(n > 0, "must be positive");
}

#[should_panic = "too small"]
#[covary::test(fork)]
fn an_error_counts_as_a_panic(#[cover(0..3)] n: i32) {
    prop_assert!(n > 5, "too small");
}

covertest! {
    #[test]
    #[cfg_attr(any(), should_panic)]
    fn a_condition_that_is_off_asks_for_none(_flag in each::<bool>()) {}

    #[test]
    #[covary(config = unsaved())]
    #[cfg_attr(all(), should_panic, ignore = "run by the test below")]
    fn subject_under_a_condition(flag in each::<bool>()) {
        assert!(flag);
    }
}

#[covary::test(config = unsaved())]
#[should_panic(expected = "must be positive")]
#[ignore = "run by the test below"]
fn subject_with_another_message(#[cover(values([0, -1]))] n: i32) {
    assert!(n >= 0, "must not be negative");
    assert!(n > 0, "must be positive");
}

#[covary::test]
#[should_panic]
#[require(|n| n > 100)]
#[ignore = "run by the test below"]
fn subject_with_no_row(#[cover(0..2)] n: i32) {
    panic!("{n}");
}

#[covary::test(config = unsaved())]
#[should_panic]
#[ignore = "run by the test below"]
fn subject_whose_value_panics(#[cover((0..2).cover_map(|n| 1 / n))] n: i32) {
    panic!("{n}");
}

#[covary::test(config = unsaved())]
#[should_panic]
#[ignore = "run by the test below"]
fn subject_with_a_mistake_inside(_flag: bool) {
    pairwise(0..0).run(|_| ());
}

#[covary::test(config = unsaved())]
#[should_panic]
#[ignore = "run by the test below"]
fn subject_that_unwraps_a_mistake(_flag: bool) {
    pairwise(0..0).try_run(|_| ()).unwrap();
}

#[covary::test(config = unsaved())]
#[should_panic(expected = "should_panic.rs")]
#[ignore = "run by the test below"]
fn subject_that_expects_its_place(_flag: bool) {
    prop_assert!(false, "something else");
}

#[test]
fn nothing_else_satisfies_it() {
    for (test, said) in [
        (
            "under_a_condition",
            "minimal case: flag = true\nerror: the test should panic, and did not",
        ),
        (
            "with_another_message",
            "error: the test should panic with \"must be positive\", but panicked",
        ),
        ("with_no_row", "n > 100"),
        ("whose_value_panics", "attempt to divide by zero"),
        ("that_unwraps_a_mistake", "`value` has no levels"),
        ("that_expects_its_place", "should panic with \"should_panic.rs\", but something else"),
        ("with_a_mistake_inside", "`value` has no levels"),
    ] {
        let ran = run_ignored(&format!("should_panic::subject_{test}"), &[], &[]);
        assert!(!ran.passed && ran.stdout.contains(said), "{test}: {}", ran.stdout);
    }
}
