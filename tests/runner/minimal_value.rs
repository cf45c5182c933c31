//! A failure's minimal case as a value.

use std::cell::Cell;

use super::*;

#[test]
fn it_has_the_shrunk_levels_samples_and_ordinary_values() {
    let plan = pairwise((each::<Codec>(), sample(0..500), each::<Vec<String>>()));
    let failure = failure_of(plan.clone(), |(codec, size, texts)| {
        assert!(codec == Codec::None || size < 70 || texts.len() < 2);
    });
    assert_eq!(plan.minimal_value(&failure), Some((Codec::Lz4, 70, vec![String::new(); 2])));
}

#[test]
fn it_has_the_value_of_an_example_and_is_never_cut() {
    let long = "x".repeat(5_000);
    let given = long.clone();
    let plan = pairwise((each::<Io>(), sample("[a-z]").named("text")));
    let plan = plan.example(example!(text = given.clone()));
    let failure = failure_of(plan.clone(), |(_, text)| assert!(text.len() < 2));
    assert_eq!(plan.minimal_value(&failure), Some((Io::Buffered, long)));
}

#[test]
fn it_comes_back_from_a_child_process() {
    let plan = pairwise((each::<Io>(), sample(0..500))).fork(true);
    let failure = failure_of(plan.clone(), |(io, size)| assert!(io != Io::Mmap || size < 9));
    assert_eq!(plan.minimal_value(&failure), Some((Io::Mmap, 9)));
}

#[test]
fn no_other_value_is_passed_off_for_it() {
    let plan = |last, most| pairwise((values([1, last]), sample(0..most)));
    let failure = failure_of(plan(2, 1 << 30), |(level, size)| assert!(level < 2 || size < 9_999));
    assert_eq!(plan(2, 1 << 30).minimal_value(&failure), Some((2, 9_999)));
    assert_eq!(plan(3, 1 << 30).minimal_value(&failure), None);
    assert_eq!(plan(2, 500).minimal_value(&failure), None);

    let is_first = Cell::new(true);
    let flaky = failure_of(plan(2, 500), |_| assert!(!is_first.replace(false)));
    assert!(flaky.is_flaky() && plan(2, 500).minimal_value(&flaky).is_none());
}
