use covary::prelude::*;
use itertools::Itertools;
use proptest::prelude::*;

use crate::{Codec, Io, error_of, set_of};

fn space() -> impl Space<Value = (Io, Codec, u8)> {
    (each().named("io"), each().named("codec"), values([1, 2, 8]).named("threads"))
        .require(constraint!(|io: Io, codec: Codec| io != Io::Mmap || codec == Codec::None))
}

#[test]
fn examples_come_first_in_order_and_count_toward_coverage() {
    let zstd = || Codec::Zstd { level: 22, dict: true };
    let plan = pairwise(space())
        .example(example!((Io::Direct, zstd(), 8)))
        .example(example!(threads = 2, io = Io::Mmap))
        .example(example!(codec.Zstd.level = 22))
        .example(example!(codec in "Lz4"));
    let rows = plan.rows().collect_vec();
    assert_eq!(rows[..2], [(Io::Direct, zstd(), 8), (Io::Mmap, Codec::None, 2)]);
    assert!(matches!(rows[2..4], [(_, Codec::Zstd { level: 22, .. }, _), (_, Codec::Lz4, _)]));

    let pairs = pairwise((0..3, 0..3)).example(example!((2, 1))).example(example!(0 = 1));
    assert_eq!(pairs.rows().len(), 9);
}

#[test]
fn an_exhaustive_plan_does_not_repeat_an_example() {
    let rows = exhaustive((0..2, 0..2)).example(example!((1, 0))).rows();
    assert_eq!(rows.len(), 4);
    assert!(rows.eq([(1, 0), (0, 0), (0, 1), (1, 1)]));
}

#[test]
fn a_value_is_found_in_a_space_too_large_to_walk() {
    let value: [Option<Io>; 30] =
        std::array::from_fn(|i| [None, Some(Io::Direct), Some(Io::Mmap)][i % 3]);
    assert_eq!(
        pairwise(each()).effort(Effort::Fast).example(example!(value)).rows().next(),
        Some(value)
    );
}

#[test]
fn a_given_value_replaces_a_drawn_one_and_its_class_still_runs() {
    let space = (classes![0..10, 10..20].named("size"), sample(any::<String>()).named("text"));
    let mut seen: Vec<(i32, String)> = Vec::new();
    let plan = pairwise(space).example(example!(size = 99, text = "é".to_owned())).cases(0);
    plan.run(|value| seen.push(value));
    assert_eq!(seen[0], (99, "é".to_owned()));
    assert_eq!(set_of(&seen, |(size, _)| size / 10), [0, 1, 9].into());
}

#[test]
fn a_wrong_example_is_an_error() {
    let error = |example| error_of(pairwise(space()).example(example));
    assert_eq!(
        error(example!(io = Io::Mmap, codec = Codec::Lz4)),
        "example(io = Mmap, codec = Lz4) breaks the constraint `io != Io::Mmap || codec == Codec::None`"
    );
    assert_eq!(
        error(example!(threads = 3)),
        "in example(threads = 3): no valid row gives threads = 3; add it to the levels, or pick one of them"
    );
    assert!(
        error(example!(thread = 1)).ends_with("nothing is named `thread`; did you mean `threads`?")
    );
    assert!(error(example!(io in "Mapm")).contains("`io` has no level \"Mapm\""));
    assert!(error(example!(threads = 1, threads = 2)).ends_with("`threads` is given two levels"));

    let sizes = || classes![0..10_u8, 10..20].named("size");
    let error = error_of(pairwise(sizes()).example(example!(size = 1)));
    assert!(error.ends_with("`size` is `u8`, but its value is `i32`"), "{error}");
    let ruled = sizes().require(constraint!(|size: Class| size.index() == 0));
    assert!(error_of(pairwise(ruled).example(example!(size = 15_u8))).contains("say which class"));
}
