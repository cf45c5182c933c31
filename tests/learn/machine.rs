//! What a learned machine is good for.

use std::collections::HashSet;
use std::fmt::{self, Debug};

use covary::learn::{self, Machine};
use covary::values;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{TestError, TestRunner};

use crate::{RandomMachine, count, over, words};

fn learned(target: &RandomMachine) -> Machine<usize> {
    learn::from_code(0..2usize, |word| target.accepts(word)).run().into_machine()
}

#[test]
fn the_difference_is_the_first_of_the_shortest() {
    for seed in 0..20 {
        let old = RandomMachine::new(seed, 5, 2, 2);
        let mut new = RandomMachine::new(seed, 5, 2, 2);
        new.next[4][1] = 0;
        let expected = words(2, 9).find(|word| old.accepts(word) != new.accepts(word));
        assert_eq!(learned(&old).difference(&learned(&new)), expected, "{seed}");
    }
}

#[test]
fn strategies_draw_all_the_wanted_sequences_and_no_others() {
    let mut runner = TestRunner::deterministic();
    for (seed, wanted) in (0..10).flat_map(|seed| [(seed, false), (seed, true)]) {
        let target = RandomMachine::new(seed, 5, 2, 2);
        let expected: HashSet<_> = words(2, 3).filter(|w| target.accepts(w) == wanted).collect();
        if !expected.is_empty() {
            let strategy = learned(&target).sequences(3, |&accepted| accepted == wanted);
            let drawn = (0..300).map(|_| strategy.new_tree(&mut runner).unwrap().current());
            assert_eq!(drawn.collect::<HashSet<_>>(), expected, "{seed}");
        }
    }
}

#[test]
fn sequences_shrink_within_their_verdict() {
    let closed = |text: &[char]| count(text, '"').is_multiple_of(2);
    let machine = learn::from_code(values(['a', '"']), closed).run().into_machine();
    for (strategy, verdict, minimal) in
        [(machine.accepted(30).boxed(), true, "\"\""), (machine.rejected(30).boxed(), false, "\"")]
    {
        let outcome = TestRunner::deterministic().run(&strategy, |text| {
            proptest::prop_assert!(closed(&text) == verdict && !text.contains(&'"'));
            Ok(())
        });
        let Err(TestError::Fail(_, shrunk)) = outcome else { panic!("a quote is drawn") };
        assert_eq!(String::from_iter(shrunk), minimal);
    }
}

#[test]
#[should_panic(expected = "the machine has no such sequence of length 2 or less")]
fn a_strategy_with_nothing_to_draw_is_refused() {
    let _ = learn::from_code(values(['a']), |text| text.len() == 3).run().machine().accepted(2);
}

#[test]
fn a_dfa_is_drawn_with_rings() {
    let examples = over("ab").failure_is_final(true).accept("aa".chars()).reject("b".chars());
    let dfa = examples.machine();
    assert_eq!(
        dfa.to_dot(),
        r#"digraph {
  rankdir=LR
  start [shape=point]
  s0 [shape=doublecircle, label="0"]
  s1 [shape=circle, label="1"]
  start -> s0 [label=""]
  s0 -> s0 [label="'a'"]
  s0 -> s1 [label="'b'"]
  s1 -> s1 [label="'a'\n'b'"]
}
"#
    );
    assert_eq!(
        dfa.to_mermaid(),
        r#"flowchart LR
  s0((("0")))
  s1(("1"))
  start([start]) --> s0
  s0 -->|"'a'"| s0
  s0 -->|"'b'"| s1
  s1 -->|"'a'<br>'b'"| s1
"#
    );
}

#[test]
fn labels_stay_text_in_diagrams() {
    #[derive(Clone, PartialEq, Eq)]
    struct Markup;
    impl Debug for Markup {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("\"]\n<b>\\N&lt;")
        }
    }
    let learned = learn::from_steps(values(['|']), || (), |(), _| Markup).run();
    let (dot, mermaid) = (learned.machine().to_dot(), learned.machine().to_mermaid());
    assert!(dot.contains(r#"s0 -> s0 [label="'|' / \"]\n<b>\\N&amp;lt;"]"#), "{dot}");
    assert!(mermaid.contains("|\"'#124;' / #34;#93;#10;#60;b#62;#92;N#38;lt#59;\"|"), "{mermaid}");
}
