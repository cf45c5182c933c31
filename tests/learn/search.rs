//! The search runs what it says that it ran.

use std::time::Duration;

use covary::learn::{self, Examples};
use itertools::Itertools;

use crate::{count, over, run_with, words};

/// With no examples the DFA rejects everything.
fn account(examples: Examples<char>) -> String {
    let account = examples.try_run(|_| false).unwrap().to_string();
    account.replace("a DFA of 1 state from 0 examples: no mismatch in the empty sequence", "")
}

/// Any number of `a`, and nothing else.
fn only_a() -> Examples<char> {
    over("ab").failure_is_final(true).accept("aa".chars()).reject("b".chars())
}

#[test]
fn every_sequence_runs_once_and_shortest_first() {
    let mut seen = Vec::new();
    let agreement = learn::from_examples(0..3usize).max_length(4).run(|word| {
        seen.push(word.to_vec());
        false
    });
    assert_eq!(seen, words(3, 4).collect_vec());
    assert_eq!((agreement.sequences(), agreement.exhaustive_length()), (120, Some(4)));
}

#[test]
fn each_bound_is_accounted_for() {
    assert_eq!(account(over("abcd")), ", nor in all 87,380 sequences of length 1 to 8");
    assert_eq!(account(over("ab").max_length(0)), "");
    assert_eq!(
        account(over("ab").max_length(9).max_sequences(10)),
        ", nor in all 6 sequences of length 1 to 2, nor in the first 4 of length 3; \
         stopped at max_sequences"
    );
    assert_eq!(
        account(over("ab").max_length(3).max_sequences(14)),
        ", nor in all 14 sequences of length 1 to 3"
    );
    assert_eq!(account(over("ab").search_time(Duration::ZERO)), "; stopped when the time was up");
    assert_eq!(
        account(over("ab").max_length(1).random_tests(500).search_time(Duration::MAX)),
        ", nor in all 2 sequences of length 1 to 1, \
         nor in 500 random sequences of length 23 or less"
    );
}

#[test]
fn a_search_without_end_is_refused() {
    let message = over("ab").max_length(60).try_run(|_| false).unwrap_err().to_string();
    assert!(
        message.starts_with("max_length = 60 is past the limit of 1,000,000,000,000 sequences")
    );
    let message = over("a").max_length(usize::MAX).try_run(|_| false).unwrap_err().to_string();
    assert!(message.ends_with("is past the limit of 1,000"));
}

#[test]
fn a_pruned_search_does_not_claim_what_it_skipped() {
    let agreement = only_a().max_length(100).run(|text| count(text, 'b') == 0);
    assert_eq!(agreement.exhaustive_length(), None);
    assert!(agreement.to_string().ends_with(
        "nor in the 200 sequences of length 1 to 100 with no rejected prefix; \
         extensions of rejected sequences were skipped, as failure is final"
    ));
}

#[test]
fn a_search_that_would_skip_everything_is_refused() {
    let failure = over("ab").failure_is_final(true).try_run(|text| text == ['a']).unwrap_err();
    assert!(failure.to_string().contains("nothing is left to test"), "{failure}");
}

#[test]
fn extensions_of_a_question_are_not_asked_again() {
    let failure = over("ab").try_run(|text| text.starts_with(&['b', 'a'])).unwrap_err();
    assert_eq!(failure.questions().iter().map(|q| q.sequence()).collect_vec(), [['b', 'a']]);
}

#[test]
fn random_tests_go_deeper_and_shrink() {
    let code = |text: &[char]| count(text, 'b') >= 9;
    let examples = over("ab").max_length(5);
    assert!(examples.try_run(code).is_ok());
    let failure = examples.random_tests(100).try_run(code).unwrap_err();
    assert_eq!(failure.questions()[0].sequence(), ['b'; 9]);
}

#[test]
fn random_tests_stay_clear_of_the_dead_state() {
    let code = |text: &[char]| count(text, 'b') == 0 && text.len() < 30;
    let failure = only_a().max_length(5).random_tests(100).try_run(code).unwrap_err();
    assert_eq!(failure.questions()[0].sequence(), ['a'; 30]);
}

#[test]
#[ignore = "runs inside the next test"]
fn cut_short() {
    assert_eq!(
        over("ab").max_length(9).max_sequences(6).try_run(|_| false).unwrap().sequences(),
        6
    );
}

#[test]
fn a_passing_test_says_that_it_was_cut_short() {
    let output = run_with("search::cut_short", &[]);
    assert!(output.status.success());
    let told = String::from_utf8_lossy(&output.stderr);
    assert!(told.contains("all 6 sequences of length 1 to 2; stopped at max_sequences"), "{told}");
}
