//! Code that rejects nearly everything: hints, and what is said without them.

use std::cell::Cell;
use std::net::SocketAddrV4;

use covary::learn::{self, Learner};
use covary::values;

use crate::{over, run_with, scratch};

const KEY: &str = "abcabcaabbccabcabcaa";

fn lock() -> Learner<'static, char, bool> {
    learn::from_code(values("abc".chars()), |text| String::from_iter(text) == KEY)
}

fn address(symbols: &str) -> Learner<'static, char, bool> {
    let parses = |text: &[char]| String::from_iter(text).parse::<SocketAddrV4>().is_ok();
    learn::from_code(values(symbols.chars()), parses).extra_states(1)
}

#[test]
fn a_second_answer_is_looked_for_without_hints() {
    let machine = address("01.:").run().into_machine();
    assert!(machine.accepts("1.10.0.101:10".chars()));
    assert!(!machine.accepts("1.01.0.1:1".chars()));
}

#[test]
fn one_hint_leads_to_the_whole_syntax() {
    let learned = address("01.:a-[").random_tests(0).hints(["1.1.1.1:1".chars()]).run();
    for text in ["0.10.101.0:0", "1.1.1.1:0011111", "1.1.1.1:111111", "01.1.1.1:1", "1.1.1:1"] {
        let parses = text.parse::<SocketAddrV4>().is_ok();
        assert_eq!(learned.machine().accepts(text.chars()), parses, "{text}");
    }
}

#[test]
fn what_is_one_symbol_from_a_hint_is_found() {
    let (start, end) = KEY.split_at(7);
    let rest = &end[1..];
    for near in [
        start.into(),
        [start, rest].concat(),
        [start, "c", end].concat(),
        [start, "c", rest].concat(),
    ] {
        let learner =
            learn::from_code(values("abc".chars()), |text| String::from_iter(text) == near);
        let learned = learner.extra_states(0).random_tests(0).hints([KEY.chars()]).run();
        assert!(learned.machine().accepts(near.chars()), "{near}");
    }
}

#[test]
fn the_ending_of_a_hint_is_tried_after_other_beginnings() {
    let accepted = ["aabcabca", "cbcabca"];
    let code = |text: &[char]| accepted.contains(&&*String::from_iter(text));
    let learner = learn::from_code(values("abc".chars()), code).extra_states(0).random_tests(0);
    assert!(learner.hints([accepted[0].chars()]).run().machine().accepts(accepted[1].chars()));
}

#[test]
fn hints_serve_steps_and_an_oracle_and_their_runs_are_counted() {
    let runs = Cell::new(0);
    let new = || {
        runs.set(runs.get() + 1);
        0
    };
    let step = |streak: &mut u8, &symbol: &u8| {
        *streak = if symbol == 3 { 12.min(*streak + 1) } else { 0 };
        *streak == 12
    };
    let learned = learn::from_steps(0..4u8, new, step).hints([[3; 12]]).run();
    assert_eq!(learned.machine().states(), 12);
    assert_eq!(learned.queries() + learned.tests(), runs.get());

    assert!(lock().oracle(|_| None).hints([KEY.chars()]).run().machine().accepts(KEY.chars()));
}

#[test]
fn hints_that_cannot_be_used_are_refused() {
    let report = |learner: Learner<char, bool>, hint: &str| {
        learner.hints([hint.chars()]).try_run().unwrap_err().to_string()
    };
    assert!(report(lock(), "ax").starts_with("unknown symbol 'x' in ['a', 'x']: the symbols are"));
    assert!(report(lock(), &"a".repeat(1_001)).starts_with("a hint has 1,001 symbols, and the"));
    let costly = report(lock().extra_states(0).max_tests(1_000), KEY);
    assert!(
        costly.contains("around 1 hint is past the limit of 1,000 tests: give fewer"),
        "{costly}"
    );
}

#[test]
fn the_longest_hint_can_be_learned_from() {
    let quoted = |text: &[char]| matches!(text, ['"', .., '"']);
    let hint = format!("\"{}\"", "a".repeat(998));
    let learner = learn::from_code(values(['a', '"']), quoted).oracle(|_| None);
    assert!(learner.hints([hint.chars()]).run().machine().accepts(hint.chars()));
}

#[test]
#[ignore = "runs inside the next test"]
fn blind() {
    let machine = lock().run().into_machine();
    let refusal = machine.review(|_| ()).try_snapshot(scratch("blind")).unwrap_err().to_string();
    assert!(
        refusal.contains("would hold the code to nothing: the machine answers `false`"),
        "{refusal}"
    );
    learn::from_steps(0..2, || (), |(), _| 7).run();
    learn::from_code(0..2, <[i32]>::is_empty).random_tests(0).run();
    over("ab").accept("ab".chars()).accept("ba".chars()).accept("".chars()).machine();
    over("ab").max_length(2).run(|_| false);
    lock().extra_states(0).hints([KEY.chars()]).run();
}

#[test]
fn a_machine_with_one_answer_is_never_learned_in_silence_nor_kept() {
    for update in ["1", "0"] {
        let ran = run_with("hints::blind", &[("COVARY_UPDATE", update)]);
        let said = String::from_utf8(ran.stderr).unwrap();
        let warnings = Vec::from_iter(said.lines().filter(|line| line.contains("warning: ")));
        let expected = [
            ("`false` to every sequence, as the learner never saw another answer", "in `hints`"),
            ("`7` to every sequence,", "in `hints`"),
            ("`false` to every sequence but the empty one,", "in `hints`"),
            ("`true` to every sequence,", "as an example"),
            ("`false` to every sequence,", "as an example"),
        ];
        assert!(ran.status.success() && warnings.len() == expected.len(), "{said}");
        for (warning, (finding, remedy)) in warnings.iter().zip(expected) {
            assert!(warning.contains(finding) && warning.ends_with(remedy), "{warning}");
        }
    }
}

#[test]
fn a_review_says_when_it_has_one_answer_or_no_accepted_one() {
    let table = lock().random_tests(0).run().machine().review(|_| ()).to_string();
    assert!(table.contains("\nwarning: the machine answers `false` to every sequence"), "{table}");

    let errors = learn::from_code(values(['a']), |text| Err::<(), _>(text.len() % 2)).run();
    let table = errors.machine().review_with(Result::is_ok, |_| ()).to_string();
    assert!(table.contains("\nwarning: no row is accepted, as the learner never saw"), "{table}");
}
