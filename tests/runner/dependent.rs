//! Spaces that are made from earlier values.

use std::collections::BTreeSet;

use covary::prelude::*;
use itertools::iproduct;
use proptest::prelude::*;

use crate::{causes, failure_of, run_ignored, unsaved};

#[derive(Debug, Cover)]
struct Slice {
    #[cover(values([0, 1, 4]))]
    len: usize,
    #[cover(0..len)]
    start: usize,
    #[cover(start..=len)]
    end: usize,
    inclusive: bool,
}

#[test]
fn every_level_is_covered_where_the_earlier_ones_are_levels() {
    let as_tuple = |own: Slice| [own.len, own.start, own.end, own.inclusive.into()];
    let valid: BTreeSet<_> = iproduct!([0, 1, 4], 0..5, 0..5, 0..2)
        .filter(|&(len, start, end, _)| start < len && (start..=len).contains(&end))
        .map(<[usize; 4]>::from)
        .collect();
    assert_eq!(exhaustive(each::<Slice>()).rows().map(as_tuple).collect::<BTreeSet<_>>(), valid);

    let pairs = |rows: &BTreeSet<[usize; 4]>| -> BTreeSet<_> {
        iproduct!(rows, 0..4, 0..4).map(|(row, a, b)| (a, row[a], b, row[b])).collect()
    };
    let rows = pairwise(each::<Slice>()).rows().map(as_tuple).collect();
    assert!(valid.is_superset(&rows) && rows.len() < valid.len());
    assert_eq!(pairs(&rows), pairs(&valid));
}

#[covary::test(config = unsaved(), fork)]
#[require(|at, wide| at > 0 || !wide)]
#[should_panic(expected = "minimal case: len = 5, at = 3, wide = true")]
fn a_planted_pair_is_found(
    #[cover(values([1, 2, 5]))] len: usize,
    #[cover(0..len)] at: usize,
    wide: bool,
) {
    assert!(at < len && !(at == 3 && wide));
}

#[covary::test(config = unsaved())]
#[should_panic(expected = "minimal case: len = 100, at = 70\nerror: ")]
fn a_sample_shrinks_inside_its_range(
    #[cover(values([1, 100]))] len: usize,
    #[sample(0..len)] at: usize,
) {
    assert!(at < len);
    assert!(at < 70);
}

#[covary::test(config = unsaved(), fork)]
#[should_panic(expected = "minimal case: items = [false, false], at = 1")]
fn the_last_place_of_a_drawn_list_is_tried(items: Vec<bool>, #[cover(0..items.len())] at: usize) {
    assert!(at < items.len());
    assert!(at == 0 || at + 1 < items.len());
}

#[test]
fn both_may_be_sampled() {
    let places = sample(1..100).cover_flat_map(|len| sample((Just(len), 0..len)));
    let failure =
        failure_of(pairwise((each::<bool>(), places.named("place"))).seed(0), |(_, (len, at))| {
            assert!(at < len, "outside its range");
            assert!(at < 40);
        });
    assert!(failure.minimal_case().unwrap().ends_with(", 40)"), "{failure}");
}

fn size(small: bool) -> u8 {
    if small { 1 } else { 9 }
}

#[covary::test(exhaustive, max_rows = 16)]
fn other_uses_of_a_name_are_no_dependency(
    #[sample(0..9)] size: u8,
    #[cover(values([size(true), size(false)]))] called: u8,
    #[cover(each::<bool>().cover_map(size))] passed: u8,
    #[cover((0..4).cover_map(|size: u8| size + 1))] bound: u8,
) {
    assert!(size < 9 && called % 8 == 1 && passed % 8 == 1 && bound > 0);
}

covertest! {
    #[test]
    fn covertest_takes_both_kinds(len in values([1_usize, 3]), at in 0..len, text in values(["x".repeat(len)])) {
        prop_assert!(at < len && text.len() == len);
    }
}

#[test]
fn a_flat_map_is_shrunk_explained_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let places = values([2, 50]).named("len").cover_flat_map(|len| sample(0..len).named("at"));
    let plan = pairwise(places).regressions(folder.path()).name("reads");
    let first = plan.try_run(|at| assert!(at < 30)).unwrap_err();
    assert_eq!(causes(&first), ["len = 50, at = 30"]);
    let again = plan.try_run(|at| assert!(at < 30)).unwrap_err();
    assert!(again.to_string().starts_with("reads failed on the case saved in"), "{again}");
}

#[test]
fn a_level_whose_sample_is_always_empty_is_not_green() {
    let places = values([0, 2]).named("len").cover_flat_map(|len| sample(0..len));
    let report = failure_of(pairwise(places), |_| ()).to_string();
    assert!(report.contains("left 1 tuple uncovered") && report.contains("len = 0"), "{report}");
}

#[test]
fn a_space_that_panics_for_a_valid_level_is_an_error() {
    let places =
        values([0_u8, 2]).named("len").cover_flat_map(|len| 0..len.checked_sub(1).expect("empty"));
    let report = failure_of(pairwise(places), |_| ()).to_string();
    assert!(report.contains("cannot be made for len = 0") && report.contains("empty"), "{report}");
}

#[test]
fn a_strategy_skips_what_has_no_value() {
    let places = sample(0..3).cover_flat_map(|len| (0..len).cover_map(move |at| (len, at)));
    proptest!(|((len, at) in places.into_strategy())| prop_assert!(at < len));
}

#[test]
fn a_repeated_number_is_one_level() {
    let places = values([1, 2, 5])
        .cover_flat_map(|len| values([0, len / 2, len - 1]).cover_map(move |at| (len, at)));
    let rows: BTreeSet<_> = exhaustive(places).rows().collect();
    assert_eq!(rows, [(1, 0), (2, 0), (2, 1), (5, 0), (5, 2), (5, 4)].into());
}

#[test]
fn the_places_of_a_drawn_list_are_called_classes() {
    let places = sample(1..9).cover_flat_map(|len| 0..len);
    let summary = exhaustive(places).try_run(|_| ()).unwrap().to_string();
    assert!(summary.contains("exhaustive over classes"), "{summary}");
}

#[covary::test]
#[ignore = "another test runs it"]
fn loses_a_level(#[cover(0..3)] len: usize, #[cover(0..len)] at: usize) {
    assert!(at < len);
}

#[covary::test]
#[require(|len| len > 0)]
#[ignore = "another test runs it"]
fn loses_a_level_on_purpose(#[cover(0..3)] len: usize, #[cover(0..len)] at: usize) {
    assert!(at < len);
}

#[test]
fn a_level_that_an_empty_space_takes_away_is_named() {
    let ran = run_ignored("dependent::loses_a_level", &[], &[]);
    let error =
        "no row can have len = 0, since `at` is empty then; remove that level, or rule it out";
    assert!(
        ran.stdout.contains("1 passed; 1 failed") && ran.stdout.contains(error),
        "{}",
        ran.stdout
    );
}
