//! A report says nothing that is untrue.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use covary::prelude::*;
use itertools::Itertools;
use proptest::prelude::*;
use proptest::strategy::{NewTree, ValueTree};
use proptest::test_runner::TestRunner;

use crate::{causes, failure_of, lines_with, numbered, run_ignored, unsaved};

#[covary::test(exhaustive, config = unsaved())]
#[ignore = "run by the test below"]
fn subject_with_one_error_from_four_lines(#[cover(0..5)] n: u8, _other: bool) {
    let parse = |bad: u8| if n == bad { "x" } else { "1" }.parse::<u8>();
    parse(1)?;
    prop_assert!(parse(2)? == 1);
    match n {
        3 => assert_eq!(parse(3)?, 1),
        4 => return Err(parse(4).unwrap_err().into()),
        _ => {}
    }
}

#[test]
fn errors_from_different_lines_are_different_failures() {
    let report = run_ignored("subject_with_one_error_from", &[], &[]).stdout;
    assert_eq!(lines_with(&report, "cause: "), [1, 2, 3, 4].map(|n| format!("cause: n = {n}")));
    let places = report.split("invalid digit found in string at tests/runner/reports.rs:").skip(1);
    assert_eq!(places.map(|rest| &rest[..2]).unique().count(), 4, "{report}");
}

#[covary::test(exhaustive, config = unsaved())]
#[ignore = "run by the test below"]
fn subject_with_errors_worded_alike(#[cover(0..5)] n: u8) -> Result<(), String> {
    let open = |bad: u8| if n == bad { Err("cannot open it".to_owned()) } else { Ok(0) };
    #[rustfmt::skip]
    assert_eq!(
        (if n < 9 { open(1) } else { open(9) })?,
        { open(2) }?
    );
    match n {
        3 => Err("cannot open index".to_owned()),
        4 => Err("cannot open socket".to_owned()),
        _ => Ok(()),
    }
}

#[test]
fn so_are_those_inside_a_comparison_and_at_the_body_s_end() {
    let report = run_ignored("subject_with_errors_worded", &[], &[]).stdout;
    assert_eq!(lines_with(&report, "cause: "), [1, 2, 3, 4].map(|n| format!("cause: n = {n}")));
}

#[test]
fn so_are_those_of_a_nested_plan() {
    let failure = failure_of(exhaustive((0..2).named("outer")), |outer| {
        exhaustive(0..2).run(|_| -> () {
            assert_eq!(outer, 0);
            panic!("another");
        });
    });
    assert_eq!(causes(&failure), ["outer = 0", "outer = 1"]);
}

#[test]
fn a_closure_s_errors_are_told_apart_by_their_words_but_not_by_their_values() {
    let space = ((0..3).named("n"), sample("[a-z]{5,9}").named("word"));
    let failure = failure_of(exhaustive(space).example(example!(n = 2)), |(n, word)| match n {
        1 => Err(TestCaseError::fail("the disk is full")),
        2 => Err(TestCaseError::fail(format!("cannot parse {word}"))),
        _ => Ok(()),
    });
    assert_eq!(failure.minimal_case(), Some("n = 2, word = \"aaaaa\""));
    assert_eq!(causes(&failure), ["n = 1", "n = 2"]);
}

#[test]
fn an_input_that_picks_the_error_matters() {
    let failure = failure_of(pairwise(numbered(3, 2)), |p| -> () {
        assert!(p[1] == 0, "one error");
        panic!("another");
    });
    assert_eq!(causes(&failure), ["p1 = 0", "p1 = 1"]);

    let failure = failure_of(pairwise(numbered(3, 2)), |p| {
        assert!(p[..2] != [1, 1], "one error");
        assert!(p[0] != 1, "another");
    });
    assert_eq!(causes(&failure), ["p0 = 1, p1 = 0", "p0 = 1, p1 = 1"]);
}

#[test]
fn that_no_input_matters_is_said_only_after_all_were_tried() {
    let failure =
        failure_of(pairwise(numbered(12, 3)), |p| assert_eq!(p, [0, 1, 2, 2, 1, 0].repeat(2)));
    assert_eq!(causes(&failure), ["no input was found to matter"]);
}

#[test]
fn a_cause_has_no_factor_that_only_another_cause_needs() {
    let plan =
        pairwise(sequences(values(['a', 'b']), 5)).example(example!(vec!['b', 'a', 'b', 'a', 'b']));
    let failure = failure_of(plan, |text| assert!(!String::from_iter(text).contains("baa")));
    assert_eq!(failure.causes().len(), 1, "{failure}");
    let others = "in the same way at the positions (1, 2, 3) and (2, 3, 4)";
    assert!(
        failure.causes()[0].levels().count() == 3 && failure.to_string().contains(others),
        "{failure}"
    );
}

fn poisons(lock: &Mutex<()>, row: &[u8]) {
    let _guard = lock.lock().unwrap();
    assert!(row[..2] != [1, 1], "the bug");
}

#[test]
fn a_failure_that_comes_back_with_another_error_shows_both() {
    let lock = Mutex::new(());
    let failure = failure_of(pairwise(numbered(3, 2)), |row| poisons(&lock, &row));
    let report = failure.to_string();
    assert!(!failure.is_flaky() && report.contains("\nnote: it failed again with another error"));
    assert!(lines_with(&report, "error: ")[0].ends_with("the bug"), "{report}");
    assert!(lines_with(&report, "then: ")[0].contains("PoisonError"), "{report}");
}

#[test]
fn under_fork_such_a_failure_is_explained_from_a_fresh_state() {
    let lock = Mutex::new(());
    let failure = failure_of(pairwise(numbered(3, 2)).fork(true), |row| poisons(&lock, &row));
    assert_eq!(causes(&failure), ["p0 = 1, p1 = 1"]);
}

/// A number that never gets simpler, and never stops trying.
#[derive(Debug, Clone, Copy)]
struct Stuck;

impl Strategy for Stuck {
    type Tree = Self;
    type Value = u8;

    fn new_tree(&self, _: &mut TestRunner) -> NewTree<Self> {
        Ok(Self)
    }
}

impl ValueTree for Stuck {
    type Value = u8;

    fn current(&self) -> u8 {
        7
    }

    fn simplify(&mut self) -> bool {
        true
    }

    fn complicate(&mut self) -> bool {
        true
    }
}

#[test]
fn a_stuck_shrinker_does_not_starve_the_others() {
    let space = (0..2, sample(Stuck).named("stuck"), sample(0..1_000_000).named("n"));
    let failure = failure_of(pairwise(space).explain(false), |(_, _, n)| assert!(n < 1234));
    assert_eq!(failure.minimal_case(), Some("0 = 0, stuck = 7, n = 1234"));
}

#[test]
fn a_long_list_shrinks_to_its_end_in_few_runs() {
    let (data, mut runs) = (sample(prop::collection::vec(any::<u8>(), 0..20_000)), 0);
    let failure =
        failure_of(pairwise((0..2, data.named("data"))).seed(1).explain(false), |(_, data)| {
            runs += 1;
            assert!(!data.contains(&200));
        });
    assert_eq!((failure.minimal_case(), runs < 200), (Some("0 = 0, data = [200]"), true), "{runs}");
}

struct Digits;

impl proptest_state_machine::ReferenceStateMachine for Digits {
    type State = ();
    type Transition = u8;

    fn init_state() -> BoxedStrategy<()> {
        Just(()).boxed()
    }

    fn transitions(_: &()) -> BoxedStrategy<u8> {
        (0..10_u8).boxed()
    }

    fn apply(_: (), _: &u8) {}
}

#[test]
fn a_state_machine_s_strategy_shrinks_and_is_saved() {
    use proptest_state_machine::ReferenceStateMachine;
    type Transitions = ((), Vec<u8>, Option<Arc<AtomicUsize>>);
    let check = |(_, (_, digits, seen)): (u8, Transitions)| {
        for digit in digits {
            seen.iter().for_each(|seen| _ = seen.fetch_add(1, Ordering::SeqCst));
            assert!(digit < 5);
        }
    };
    let folder = tempfile::TempDir::new().unwrap();
    let plan = pairwise((0..2, sample(Digits::sequential_strategy(5..20)).named("run")));
    let failures = [true, false, false].map(|forks| {
        let own = plan.clone().name("t").regressions(folder.path().join(forks.to_string()));
        own.fork(forks).explain(false).try_run(check).unwrap_err()
    });
    assert!(
        failures.iter().all(|own| own.minimal_case() == Some("0 = 0, run = ((), [5], None)")),
        "{failures:?}"
    );
    assert!(failures[2].to_string().contains("failed on the case saved in"));
}
