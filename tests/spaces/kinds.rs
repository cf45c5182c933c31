use std::cmp::Ordering;
use std::ops::Bound;

use covary::prelude::*;
use proptest::prelude::*;

use crate::{Codec, Io, all, error_of, set_of};

#[test]
fn standard_types_have_as_many_values_as_their_formulas_say() {
    assert_eq!(all(each::<(bool, Option<bool>)>()).len(), 2 * 3);
    assert_eq!(all(each::<Result<Ordering, Option<()>>>()).len(), 3 + 2);
    assert_eq!(all(each::<[Option<Io>; 3]>()).len(), 4 * 4 * 4);
    assert_eq!(all(each::<Box<Bound<bool>>>()).len(), 1 + 2 + 2);
    assert_eq!(all(each::<Option<Option<Codec>>>()).len(), 1 + 1 + 6);
}

#[test]
fn ranges_hold_every_integer_up_to_the_type_s_end() {
    assert_eq!(all(254..=u8::MAX), [254, 255]);
    assert_eq!(all(-1..2_i128), [-1, 0, 1]);
}

#[test]
fn boundaries_stay_inside_short_and_extreme_ranges() {
    assert_eq!(all(boundaries(5..=5)), [5]);
    assert_eq!(all(boundaries(-9..-6)), [-7, -8, -9]);
    assert_eq!(all(boundaries::<u128>(..)), [0, 1, u128::MAX - 1, u128::MAX]);
    assert_eq!(
        error_of(pairwise(boundaries(0..0_u8))),
        "`value` has no levels; give it at least one"
    );
}

#[test]
fn subsets_keep_the_order_of_their_items() {
    assert_eq!(all(subsets(["a", "b"])), [vec![], vec!["b"], vec!["a"], vec!["a", "b"]]);
}

#[test]
fn sequences_hold_every_pair_at_every_two_positions() {
    let rows: Vec<Vec<Io>> = pairwise(sequences(each::<Io>(), 4)).rows().collect();
    assert_eq!(set_of(&rows, Vec::len).len(), 5);
    for (first, second) in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)] {
        let pairs = set_of(&rows, |row| row.get(second).map(|&later| (row[first], later)));
        assert_eq!(pairs.into_iter().flatten().count(), 9);
    }
    assert!(rows.len() < 30, "of 121");
}

#[test]
fn a_payload_meets_every_other_level_while_its_variant_is_chosen() {
    let rows: Vec<_> = pairwise(each::<(Codec, Io, Option<bool>)>()).rows().collect();
    let level =
        |codec: &Codec| if let Codec::Zstd { level, .. } = codec { Some(*level) } else { None };
    assert_eq!(set_of(&rows, |(codec, io, _)| (level(codec), *io)).len(), 3 * 3);
    assert_eq!(set_of(&rows, |(codec, _, flag)| (level(codec), *flag)).len(), 3 * 3);
    assert_eq!(set_of(&rows, |(codec, ..)| codec.clone()).len(), 6);
}

#[test]
fn a_variant_too_small_for_a_full_tuple_still_runs() {
    let rows: Vec<_> = covering(each::<Codec>(), 3).rows().collect();
    assert_eq!(set_of(&rows, Codec::clone).len(), 6);
}

#[test]
fn alternatives_may_be_sampled() {
    let rows = all(one_of!["fixed" => values([0_u8]), "random" => sample(10..20_u8)]);
    assert!(matches!(rows[..], [0, 10..20]));
}

#[test]
fn drawn_values_follow_the_seed() {
    let plan = pairwise((each::<Io>(), sample(any::<u64>())));
    let rows = |seed| plan.clone().seed(seed).rows().map(|(_, drawn)| drawn).collect::<Vec<_>>();
    assert_eq!(rows(1), rows(1));
    assert_ne!(rows(1), rows(2));
}

#[test]
fn mistakes_in_a_space_say_what_to_write() {
    let error = error_of(pairwise((values([1, 1]).named("n"), each::<bool>())));
    assert!(error.starts_with("`n` has two levels that read `1`; remove one, or label"), "{error}");
    let error = error_of(pairwise((0..u64::MAX).named("id")));
    assert!(
        error.starts_with("`id` has more than 65,534 levels; pick some with `values`"),
        "{error}"
    );
    let error = error_of(pairwise((each::<Io>().named("io"), each::<bool>().named("io"))));
    assert_eq!(error, "two spaces are named `io`; give each its own name");
    let error = error_of(pairwise(sequences(each::<bool>(), usize::MAX)));
    assert!(error.contains("past the limit of 1000"), "{error}");
    let twice = classes![Just(0_u8), Just(0_u8)];
    assert!(error_of(pairwise(twice)).contains("two levels that read `Just(0_u8)`"));
}
