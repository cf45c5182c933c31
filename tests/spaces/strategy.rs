use covary::prelude::*;
use proptest::prelude::*;
use proptest::strategy::check_strategy_sanity;
use proptest::test_runner::{TestError, TestRunner};

use crate::{Codec, Io};

fn valid() -> impl Space<Value = (Io, Codec)> {
    each().cover_filter("no packed maps", |(io, codec)| *io != Io::Mmap || *codec == Codec::None)
}

fn minimal<S: Strategy>(strategy: S, fails: impl Fn(&S::Value) -> bool) -> S::Value {
    let config = ProptestConfig { failure_persistence: None, ..Default::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRunner::deterministic().new_rng());
    match runner.run(&strategy, |value| {
        prop_assert!(!fails(&value));
        Ok(())
    }) {
        Err(TestError::Fail(_, value)) => value,
        other => panic!("expected a failure, got {other:?}"),
    }
}

#[test]
fn it_keeps_proptest_s_contract() {
    check_strategy_sanity(valid().into_strategy(), None);
    check_strategy_sanity(pairwise(classes![0..2_u8, 2..4]).suite_strategy(), None);
}

#[test]
fn it_shrinks_through_valid_rows_inside_combinators() {
    let lists = prop::collection::vec((valid(), sample(0..100_u8)).into_strategy(), 0..5);
    let found = minimal(lists, |list| {
        assert!(list.iter().all(|((io, codec), _)| *io != Io::Mmap || *codec == Codec::None));
        list.iter().any(|((io, codec), n)| *io != Io::Buffered && *codec != Codec::None && *n > 6)
    });
    assert_eq!(found, [((Io::Direct, Codec::Lz4), 7)]);
}

#[test]
fn a_mistake_aborts_the_test_with_its_text() {
    let strategy = values::<u8>([]).into_strategy();
    let error = TestRunner::deterministic().run(&strategy, |_| Ok(())).unwrap_err();
    assert_eq!(error.to_string(), "Test aborted: `value` has no levels; give it at least one");
}

#[test]
fn a_suite_strategy_draws_just_the_rows_of_its_strength_and_its_examples() {
    use std::collections::BTreeSet;

    use proptest::strategy::ValueTree;

    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let space = ([0..3, 0..3, 0..3, 0..3].named("levels"), sample(0..5).named("drawn"));
    for strength in 1..=3 {
        let plan = covering(space.clone(), strength).example(example!(drawn = 77));
        let strategy = plan.suite_strategy();
        let drawn =
            Vec::from_iter((0..600).map(|_| strategy.new_tree(&mut runner).unwrap().current()));
        let key = |(levels, drawn): ([i32; 4], i32)| (levels, drawn == 77);
        assert_eq!(BTreeSet::from_iter(drawn.into_iter().map(key)), plan.rows().map(key).collect());
    }
    let reason = covering(space, 5).suite_strategy().new_tree(&mut runner).unwrap_err();
    assert!(reason.message().starts_with("strength 5 is too high"), "{reason}");
}
