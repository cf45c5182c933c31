//! Learning from the code alone.

use std::cell::Cell;
use std::collections::HashSet;

use covary::learn::{self, Machine};
use covary::{ErrorKind, Space, sample, values};
use itertools::Itertools;

use crate::{RandomMachine, count, run_with, words};

/// Whether the two give the same outputs in every pair of states that one word reaches.
fn equal(machine: &Machine<usize, usize>, target: &RandomMachine) -> bool {
    let mut pairs = vec![(0, 0)];
    let mut seen = HashSet::new();
    while let Some((learned, real)) = pairs.pop() {
        for (_, &symbol, &output, next) in machine.transitions().filter(|t| t.0 == learned) {
            let real_next = target.next[real][symbol];
            if output != target.outputs[real_next] {
                return false;
            }
            if seen.insert((next, real_next)) {
                pairs.push((next, real_next));
            }
        }
    }
    true
}

#[test]
fn random_machines_are_learned_exactly_in_both_ways() {
    for seed in 0..12 {
        let target = RandomMachine::new(seed, 2 + seed as usize, 3, 2);
        let whole = learn::from_code(0..3usize, |word| target.output(word)).seed(seed).run();
        let step = |state: &mut usize, &symbol: &usize| {
            *state = target.next[*state][symbol];
            target.outputs[*state]
        };
        let steps = learn::from_steps(0..3usize, || 0, step).seed(seed).run();
        assert!(equal(whole.machine(), &target) && equal(steps.machine(), &target), "{seed}");
        assert!(whole.machine().transitions().eq(steps.machine().transitions()), "{seed}");
        assert_eq!(whole.machine().output([]), Some(&target.outputs[0]));
        assert_eq!(steps.machine().output([]), None);
    }
}

/// Outputs are rare, so that states hide, and random tests are off, so that only the method counts.
#[test]
fn a_machine_is_exact_unless_the_code_has_more_states_than_were_checked_for() {
    let mut inexact = 0;
    for (seed, extra) in (0..400).cartesian_product(0..4) {
        let mut target = RandomMachine::new(seed, 7, 2, 1);
        target.outputs[6] = 1;
        let learner = learn::from_code(0..2usize, |word| target.output(word));
        let learned = learner.random_tests(0).extra_states(extra).run();
        if !equal(learned.machine(), &target) {
            assert!(learned.machine().states() + extra < 7, "{seed}, {extra}");
            inexact += 1;
        }
    }
    assert!(inexact > 100, "only {inexact} machines put the claim to the test");
}

#[test]
fn the_result_says_what_it_was_checked_for_and_counts_every_run() {
    let runs = Cell::new(0);
    let lock = |text: &[char]| {
        runs.set(runs.get() + 1);
        text.windows(4).any(|keys| keys == ['a', 'b', 'b', 'a'])
    };
    let learner = || learn::from_code(values(['a', 'b']), lock).random_tests(0);
    let shallow = learner().run();
    assert_eq!(shallow.queries() + shallow.tests(), runs.get());
    assert_eq!(
        shallow.to_string(),
        "learned 1 state in 6 runs; checked for 2 extra states in 12 more runs: \
         exact unless the code has more than 3 states"
    );
    assert_eq!(learner().extra_states(3).run().machine().states(), 5);
    assert_eq!(learner().random_tests(50).run().machine().states(), 5);
}

#[test]
fn an_oracle_replaces_the_tests_and_is_checked_itself() {
    let target = RandomMachine::new(3, 6, 2, 2);
    let learner = || learn::from_code(0..2usize, |word| target.output(word));
    let learned = learner()
        .oracle(|guess| words(2, 11).find(|w| guess.output(w.clone()) != Some(&target.output(w))))
        .run();
    assert!(equal(learned.machine(), &target));
    assert_eq!((learned.tests(), learned.extra_states()), (0, None));

    let error = learner().oracle(|_| Some(vec![1])).try_run().unwrap_err();
    assert_eq!(
        error.to_string(),
        "the oracle gave [1], but the code and the hypothesis agree on it"
    );
}

#[test]
fn code_that_answers_in_two_ways_is_reported_with_the_sequence() {
    let mut seen = false;
    let leaky = |text: &[char]| text == ['a', 'b'] && !std::mem::replace(&mut seen, true);
    let error = learn::from_code(values(['a', 'b']), leaky).try_run().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Behaviour);
    assert!(error.to_string().starts_with(r#"the code answered "ab" in two ways: false and true"#));

    let mut serial = 0..;
    let error = learn::from_code(values(['a']), |_| serial.next()).max_states(5).try_run();
    assert!(error.unwrap_err().to_string().contains("in two ways: Some("));

    let mut serial = 0..;
    let error = learn::from_steps(values(['a', 'b']), || serial.next(), |id, _| *id).try_run();
    assert!(error.unwrap_err().to_string().contains(r#""a" in two ways: Some(0) and Some("#));
}

#[test]
fn an_observation_with_no_finite_machine_stops_at_the_state_limit() {
    let error =
        learn::from_code(values(['a', 'b']), |text| count(text, 'a')).try_run().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.to_string().starts_with("stopped at max_states = 64: "), "{error}");
    assert!(error.to_string().contains("may have no finite machine"));

    let balanced = |text: &[char]| count(text, '(') == count(text, ')');
    let error = learn::from_code(values(['(', ')']), balanced).max_states(20).try_run();
    assert!(error.unwrap_err().to_string().starts_with("stopped at max_states = 20: "));

    let capped = learn::from_code(values(['a', 'b']), |text| count(text, 'a').min(2));
    assert_eq!(capped.max_states(3).run().machine().states(), 3);
}

#[test]
#[should_panic]
#[ignore = "run by the test below"]
fn subject_with_too_many_extra_states() {
    learn::from_code(values(['a', 'b']), |_| true).extra_states(40).run();
}

#[test]
fn too_many_extra_states_are_refused_even_under_should_panic() {
    let ran = run_with("active::subject_with_too_many_extra_states", &[]);
    let said = String::from_utf8_lossy(&ran.stderr);
    assert!(!ran.status.success(), "{said}");
    assert!(said.contains("for 40 extra states is past the limit of 10,000,000 tests"), "{said}");
}

#[test]
fn the_limit_on_tests_can_be_moved() {
    let learner = |limit| learn::from_code(0..4, |_| true).max_tests(limit).try_run();
    assert!(learner(63).unwrap_err().to_string().ends_with("or raise `max_tests`"));
    assert_eq!(learner(64).unwrap().machine().states(), 1);
}

#[test]
fn symbols_that_are_drawn_at_random_are_refused() {
    let error = learn::from_code((0..2, sample(0..9).named("size")), |_| true).try_run();
    let expected = "symbols cannot be drawn at random, as `size` is: list them with `values`";
    assert_eq!(error.unwrap_err().to_string(), expected);
}

#[test]
fn a_panic_comes_with_its_sequence() {
    let pop = |stack: &mut Vec<()>, call: &&str| match *call {
        "push" => stack.push(()),
        _ => stack.pop().expect("not empty"),
    };
    let error = learn::from_steps(values(["push", "pop"]), Vec::new, pop).try_run().unwrap_err();
    assert!(error.to_string().starts_with(r#"on ["pop"] the code panicked at "#), "{error}");
}
