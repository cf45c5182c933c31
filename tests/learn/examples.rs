//! From examples to a DFA and to questions.

use covary::learn::{self, Examples};
use covary::{ErrorKind, values};
use itertools::Itertools;

use crate::{RandomMachine, count, over, words};

fn labelled(sample: &[(Vec<usize>, bool)]) -> Examples<usize> {
    let add = |all: Examples<_>, (word, label): &(Vec<_>, _)| all.example(word.clone(), *label);
    sample.iter().fold(learn::from_examples(0..2usize), add)
}

fn sample(max_length: usize, label: impl Fn(&[usize]) -> bool) -> Vec<(Vec<usize>, bool)> {
    words(2, max_length).map(|word| (word.clone(), label(&word))).collect()
}

#[test]
fn a_dfa_keeps_every_label_even_if_they_have_no_pattern() {
    for seed in 0..20 {
        let target = RandomMachine::new(seed, 500, 2, 2);
        let sample = sample(6, |word| target.accepts(word)).into_iter().step_by(3).collect_vec();
        let dfa = labelled(&sample).machine();
        assert!(sample.into_iter().all(|(word, label)| dfa.accepts(word) == label), "{seed}");
    }
}

#[test]
fn enough_examples_give_the_exact_dfa() {
    for seed in 0..20 {
        let target = RandomMachine::new(seed, 4, 2, 2);
        let agreement = labelled(&sample(7, |word| target.accepts(word)))
            .max_length(10)
            .run(|word| target.accepts(word));
        assert!(agreement.machine().states() <= 4, "{seed}");
    }
}

#[test]
fn answering_questions_ends_in_the_code_s_language() {
    for (seed, failure_is_final) in (0..15).cartesian_product([false, true]) {
        let target = RandomMachine::new(seed, 5, 2, 4);
        let code = |word: &[usize]| {
            let first = if failure_is_final { 0 } else { word.len() };
            (first..=word.len()).all(|end| target.output(&word[..end]) > 0)
        };
        if failure_is_final && !code(&[]) {
            continue;
        }
        let mut examples = labelled(&[]).max_length(8).failure_is_final(failure_is_final);
        while let Err(failure) = examples.try_run(code) {
            assert!(!failure.questions().is_empty(), "{failure}");
            for question in failure.questions() {
                examples = examples.example(question.sequence().to_vec(), question.code_accepts());
            }
        }
        let dfa = examples.machine();
        assert!(words(2, 8).all(|word| code(&word) == dfa.accepts(word)), "{seed}");
    }
}

#[test]
fn a_question_has_both_verdicts_and_the_line_to_paste() {
    let failure = over("a\"").max_questions(2).try_run(|text| text.len() == 1).unwrap_err();
    assert_eq!(
        failure.to_string(),
        r#"the code disagrees with the DFA of 1 state from 0 examples
"a": the code accepts it, the DFA rejects it
  if the code is right, add: .accept("a".chars())
"\"": the code accepts it, the DFA rejects it
  if the code is right, add: .accept("\"".chars())
Where the code is wrong, fix it. Then run the test again."#
    );
}

#[test]
#[should_panic(expected = "the code contradicts 1 of 2 examples\n\
    [Some(true), None]: the code rejects it, its example accepts it\n  \
    if the code is right, change the example to: .reject([Some(true), None])")]
fn examples_are_checked_against_the_code_first() {
    learn::from_examples(covary::each::<Option<bool>>())
        .accept([Some(true), None])
        .reject([])
        .run(|_| false);
}

#[test]
fn mistakes_are_named() {
    let message = |examples: Examples<char>| {
        let failure = examples.try_run(|_| true).unwrap_err();
        failure.error().expect("an error").to_string()
    };
    let ab = over("ab").accept("ab".chars());
    assert_eq!(
        message(ab.clone().reject("ab".chars())),
        r#""ab" is both an accepted and a rejected example: remove one"#
    );
    assert_eq!(
        message(ab.clone().reject("a".chars()).failure_is_final(true)),
        r#""a" is rejected and failure is final, so "ab" cannot be accepted: remove one of the two examples"#
    );
    assert_eq!(
        message(ab.clone().accept("ac".chars())),
        "unknown symbol 'c' in ['a', 'c']: the symbols are 'a' and 'b'"
    );
    assert_eq!(message(ab.clone().noise(5.0)), "noise = 5 must be at least 0 and below 0.5");
    assert!(message(ab.noise(f64::NAN)).starts_with("noise = NaN"));
    assert!(message(over("aa")).contains("'a'"));
    assert_eq!(over("").try_machine().unwrap_err().kind(), ErrorKind::Model);

    let too_many = learn::from_examples((0..40, 0..40)).try_machine().unwrap_err();
    assert!(too_many.to_string().starts_with("there are more than 1,000 symbols"));
}

#[test]
fn a_final_failure_is_learned_from_fewer_examples() {
    let examples = learn::from_examples(values(["lock", "unlock"]))
        .accept(["lock", "unlock", "lock"])
        .reject(["unlock"])
        .reject(["lock", "lock"]);
    let alternates =
        |calls: &[&str]| calls.iter().zip(["lock", "unlock"].iter().cycle()).all(|(a, b)| a == b);
    assert!(examples.try_run(alternates).is_err());
    assert_eq!(examples.failure_is_final(true).run(alternates).machine().states(), 3);
}

fn thirds(word: &[usize]) -> bool {
    word.iter().sum::<usize>() % 3 == 0
}

fn with_wrong_labels() -> Examples<usize> {
    let mut sample = sample(8, thirds);
    sample.iter_mut().skip(40).step_by(37).for_each(|(_, label)| *label ^= true);
    labelled(&sample).max_length(10)
}

#[test]
fn wrong_labels_are_outvoted_and_named() {
    assert!(with_wrong_labels().machine().states() > 10);
    let agreement = with_wrong_labels().noise(0.05).run(thirds);
    assert_eq!(agreement.machine().states(), 3);
    let account = agreement.to_string();
    assert!(account.contains("both overrule 13 labels: [0, 1, 0, 0, 1], "), "{account}");
    assert_eq!(account.split_once("overrule").unwrap().1.matches('[').count(), 13, "{account}");
}

#[test]
fn a_bug_against_the_pattern_fails_despite_noise() {
    let failure = with_wrong_labels().noise(0.05).try_run(|word| thirds(word) != (word == [1, 0]));
    assert_eq!(failure.unwrap_err().questions()[0].sequence(), [1, 0]);
}

#[test]
fn a_label_that_the_code_confirms_is_never_outvoted() {
    let exception = [1, 0, 1, 0, 0, 0];
    let code = |word: &[usize]| thirds(word) != (word == exception);
    let examples = labelled(&sample(7, code)).noise(0.05).max_length(7);
    assert!(!examples.machine().accepts(exception));
    assert!(examples.run(code).machine().accepts(exception));
}

#[test]
fn a_panic_and_a_changing_answer_come_with_their_sequence() {
    let panics = over("ab").try_run(|text| count(text, 'b') == 2 && panic!("two of them"));
    let message = panics.unwrap_err().to_string();
    assert!(message.starts_with(r#"on "bb" the code panicked at "#), "{message}");
    assert!(message.ends_with(": two of them"), "{message}");

    let mut first = true;
    let changes = over("ab").try_run(|text| text == ['b'] && std::mem::take(&mut first));
    let message = changes.unwrap_err().to_string();
    assert!(message.starts_with(r#"the code answered "b" in two ways: true and false"#));
}
