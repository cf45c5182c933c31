//! Tests of proptest, test-strategy and quickcheck, with one word changed.

use covary::covertest;
use proptest::prelude::*;
use proptest::test_runner::{FileFailurePersistence, TestRunner};

covertest! {
    #[test]
    fn only_strategies(word in "[a-z]{1,8}", share: f64, (low, high) in (0..9, 9..20)) {
        prop_assert!(word.len() <= 8 && !share.is_nan() && low < high);
    }

    #[test]
    fn strategies_that_borrow_a_temporary(
        word in format!("[a-z]{{{}}}", 3).as_str(),
        items in &prop::collection::vec(0..9, 2),
    ) {
        prop_assert_eq!((word.len(), items.len()), (3, 2));
    }
}

#[test]
fn a_field_of_a_config_is_laid_over_that_of_its_block() {
    use std::sync::atomic::{AtomicUsize, Ordering};
    static CASES: AtomicUsize = AtomicUsize::new(0);
    covertest! {
        #![proptest_config(ProptestConfig::with_cases(700))]

        #[covary(max_shrink_iters = 9)]
        fn counts(_word in "[a-z]{9}") {
            CASES.fetch_add(1, Ordering::Relaxed);
        }
    }
    counts();
    assert_eq!(CASES.load(Ordering::Relaxed), 700);
}

#[covary::test(cases = 40)]
fn an_argument_may_name_a_later_one(#[strategy(0..=#most)] some: u8, most: u8, #[any] share: f64) {
    assert!(some <= most && !share.is_nan());
}

#[covary::test(ProptestConfig::with_cases(40), max_shrink_iters = 9)]
#[filter(#low != 7)]
fn of_test_strategy(
    #[strategy(0..20_u32)] low: u32,
    #[by_ref]
    #[strategy(#low..=20)]
    #[filter("even", #high % 2 == 0)]
    high: u32,
    #[any(prop::collection::size_range(1..4).lift())] items: Vec<u16>,
    #[map(|own: u8| u32::from(own) + *#high)] sum: u32,
    #[filter(|own| *own > 0)] divisor: u8,
) {
    prop_assert!(low != 7 && low <= high && high.is_multiple_of(2) && sum >= high && divisor > 0);
    prop_assert!((1..4).contains(&items.len()));
}

#[covary::test(config = ProptestConfig::with_cases(40))]
fn of_property_test(#[strategy = "[0-9]+"] digits: String, _flag: bool) {
    prop_assert!(digits.bytes().all(|own| own.is_ascii_digit()));
}

#[cfg(feature = "quickcheck")]
covertest! {
    fn of_quickcheck(items: Vec<u8>) -> bool {
        items.len() < 100
    }
}

/// The value on which proptest fails first, and the config under which it has saved its seed.
fn saved_by_proptest<S: Strategy>(
    strategy: &S,
    folder: &std::path::Path,
    algorithm: proptest::test_runner::RngAlgorithm,
) -> (String, ProptestConfig) {
    let file = folder.join(format!("{algorithm:?}")).display().to_string().leak();
    let config = ProptestConfig {
        failure_persistence: Some(Box::new(FileFailurePersistence::Direct(file))),
        rng_algorithm: algorithm,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    };
    let first = std::cell::OnceCell::new();
    let result = TestRunner::new(config.clone()).run(strategy, |value| {
        Err(TestCaseError::fail(first.get_or_init(|| format!("{value:?}")).clone()))
    });
    assert!(result.is_err());
    (first.into_inner().unwrap(), config)
}

#[test]
fn a_seed_that_proptest_saved_gives_the_same_values_first() {
    use proptest::test_runner::RngAlgorithm::{ChaCha, XorShift};
    let folder = tempfile::tempdir().unwrap();
    let (list, option, word) = (any::<Vec<Option<u8>>>(), any::<Option<u64>>(), "[a-z]{4,9}");
    for algorithm in [ChaCha, XorShift] {
        let (saved, config) = saved_by_proptest(&(&list, &option, word), folder.path(), algorithm);
        let mut first = None;
        covertest!(config, |(list in &list, option in &option, word in word)| {
            first.get_or_insert(format!("{:?}", (list, option, word)));
        });
        assert_eq!(first, Some(saved));
    }
}

#[test]
fn a_bare_type_in_a_block_is_covered_as_its_strategy() {
    let mut seen = std::collections::HashSet::new();
    covertest!(|(flag: bool, dividend: i32, divisor: i32)| {
        seen.insert((flag, dividend, 0));
        seen.insert((true, dividend, divisor));
    });
    assert!(seen.contains(&(true, i32::MIN, -1)) && seen.contains(&(false, i32::MAX, 0)));
}
