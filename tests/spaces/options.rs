use covary::prelude::*;
use itertools::Itertools;

use crate::{error_of, set_of};

fn five() -> impl Space<Value = [u8; 5]> {
    ["a", "b", "c", "d", "e"].map(|name| (0..3).named(name))
}

#[test]
fn every_strength_holds_all_of_its_tuples() {
    for strength in 1..=5 {
        let rows = covering(five(), strength).rows().collect_vec();
        for factors in (0..5).combinations(strength) {
            let tuples = set_of(&rows, |row| factors.iter().map(|&f| row[f]).collect_vec());
            assert_eq!(tuples.len(), 3_usize.pow(strength as u32));
        }
    }
}

#[test]
fn a_higher_strength_costs_only_its_tuples_and_a_group_crosses_its_combinations() {
    let stronger = pairwise(five()).strength_of(["a", "b", "c"], 3).rows().collect_vec();
    assert_eq!((stronger.len(), set_of(&stronger, |row| row[..3].to_vec()).len()), (27, 27));

    let grouped = pairwise(five()).group(["a", "b", "c"], 2).rows().collect_vec();
    assert_eq!((grouped.len(), set_of(&grouped, |row| row[..3].to_vec()).len()), (27, 9));
}

#[test]
fn negative_levels_come_one_at_a_time_and_cover_no_positive_pair() {
    #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Cover)]
    enum Mode {
        Read,
        Write,
        #[cover(negative)]
        Junk,
    }
    let sizes = || values([1, 2, -1]).negative([-1]);
    let rows = pairwise((row_is_negative(), each::<Mode>(), sizes(), sizes())).rows().collect_vec();
    for &(is_negative, mode, a, b) in &rows {
        assert_eq!(
            [mode == Mode::Junk, a < 0, b < 0].iter().filter(|n| **n).count(),
            usize::from(is_negative)
        );
    }
    let clean = rows.iter().filter(|row| !row.0).collect_vec();
    assert_eq!(set_of(&clean, |row| (row.2, row.3)).len(), 4);
    assert_eq!(set_of(&rows, |row| (row.1, row.2)).len(), 8);
}

#[test]
fn weights_steer_the_free_cells() {
    #[derive(Debug, PartialEq, Cover)]
    enum Cache {
        Cold,
        #[cover(weight = 20)]
        Warm,
    }
    let warm = pairwise((0..12, 0..12, each::<Cache>())).rows().filter(|row| row.2 == Cache::Warm);
    assert!(warm.count() > 100, "of 144");
    let even = pairwise((0..12, 0..12, each::<bool>())).rows().filter(|row| row.2).count();
    assert!((62..=82).contains(&even), "{even}");
}

#[test]
fn a_seed_picks_another_suite() {
    let rows = |seed| pairwise(five()).seed(seed).rows().collect_vec();
    assert_eq!(rows(1), rows(1));
    assert_ne!(rows(1), rows(2));
}

#[test]
fn an_exhaustive_plan_skips_invalid_branches() {
    let chain = (0..60).map(|index| each::<bool>().named(format!("s{index}"))).collect_vec();
    let few =
        chain.chunks(10).map(|part| part.to_vec().cover_filter("same", |s| s.iter().all_equal()));
    assert_eq!(exhaustive(few.collect_vec()).rows().count(), 64);
}

#[test]
fn limits_and_bad_options_are_refused_with_the_way_out() {
    assert_eq!(
        error_of(exhaustive(each::<[bool; 40]>())),
        "the space has 1,099,511,627,776 valid rows, past the limit of 1,000,000; cover it at a \
         strength instead, or raise the limit with `max_rows`"
    );
    assert!(error_of(exhaustive(each::<[bool; 200]>())).starts_with("the space has at least"));
    assert_eq!(exhaustive(each::<[bool; 40]>()).max_rows(usize::MAX).rows().take(3).count(), 3);
    assert!(error_of(covering(each::<[bool; 200]>(), 6)).contains("max_tuples"));
    assert!(error_of(covering(each::<[bool; 300]>(), 150)).contains("tuples"));
    assert!(error_of(covering(five(), 0)).contains("strength"));
    assert!(error_of(covering(five(), 6)).contains("strength"));
    let error = error_of(pairwise(five()).max_rows(5));
    assert!(
        error.starts_with("stopped at max_rows = 5: ") && error.contains(" of 90 tuples"),
        "{error}"
    );
    assert_eq!(
        error_of(pairwise(five()).strength_of(["a", "b"], 3)),
        "[a, b] has 2 factors, so its strength is from 1 to that, not 3"
    );
    assert!(error_of(pairwise(five()).group(["a", "x"], 1)).starts_with("nothing is named `x`"));
    assert!(error_of(pairwise((0..2).weights([1]))).contains("give each level one weight"));
    assert!(error_of(pairwise(five().negative([0]))).contains("has 5 factors"));
}
