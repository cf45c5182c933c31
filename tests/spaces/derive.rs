use std::marker::PhantomData;
use std::num::FpCategory;

use covary::prelude::*;
use proptest::prelude::*;

use crate::{Codec, Io, all};

#[derive(Debug, PartialEq, Cover)]
#[require(|first, second| first != second)]
struct Distinct<T: PartialEq, const N: usize> {
    first: T,
    second: T,
    flags: [bool; N],
    marker: PhantomData<T>,
}

#[derive(Debug, PartialEq, Cover)]
enum Either<L, R> {
    Left(L),
    Both(L, R),
    #[cover(skip)]
    #[expect(dead_code)]
    Never(String),
}

#[test]
fn generic_and_nested_types_keep_their_constraints() {
    assert_eq!(all(each::<Distinct<Io, 2>>()).len(), 6 * 4);
    assert_eq!(all(each::<Option<Distinct<Codec, 0>>>()).len(), 1 + 30);
    assert_eq!(all(each::<Either<bool, Distinct<bool, 0>>>()).len(), 2 + 2 * 2);
}

#[test]
fn fields_take_spaces_classes_and_samples() {
    #[derive(Debug, Cover)]
    struct Request(
        #[cover(1..=2)] u8,
        #[cover(classes![Just(0), 1..10])] usize,
        #[sample(100..200)] u64,
        Unit,
    );
    #[derive(Debug, Cover)]
    struct Unit;

    let rows = all(each::<Request>());
    assert!(matches!(
        rows[..],
        [
            Request(1, 0, 100..200, Unit),
            Request(1, 1..10, ..),
            Request(2, 0, ..),
            Request(2, 1..10, ..)
        ]
    ));
}

#[test]
fn a_raw_name_is_a_plain_one_in_rules() {
    #[derive(Debug, PartialEq, Cover)]
    #[require(|r#type| r#type)]
    struct Raw {
        r#type: bool,
    }
    assert_eq!(all(each::<Raw>()), [Raw { r#type: true }]);
}

#[test]
fn variants_lists_a_foreign_enum() {
    use FpCategory::{Infinite, Nan, Normal, Subnormal, Zero};
    assert_eq!(all(variants![Nan, Infinite, Zero, Subnormal, Normal]).len(), 5);
    assert_eq!(all(variants![Option::Some(_), ..]), [Some(false), Some(true)]);
    let codecs = variants![Codec::None, Codec::Lz4, Codec::Zstd { level: values([3]), dict }];
    assert_eq!(all(codecs)[3], Codec::Zstd { level: 3, dict: true });
}

#[derive(Debug, Cover)]
enum Never {}

#[derive(Debug, Cover)]
#[expect(dead_code, reason = "only the rows are counted")]
enum Reply<E> {
    #[cover(weight = 2)]
    Done(bool),
    #[cover(negative)]
    Broken { retry: bool, error: (E, bool) },
}

#[test]
fn a_variant_with_no_values_is_left_out() {
    assert_eq!(all(each::<Reply<Never>>()).len(), 2);
    assert_eq!(all(each::<Option<Result<Never, std::convert::Infallible>>>()).len(), 1);
    assert_eq!(all(each::<Reply<()>>()).len(), 2 + 4);
    assert_eq!(format!("{:?}", all(each::<Option<Vec<Never>>>())), "[None, Some([])]");
    assert!(crate::error_of(exhaustive(each::<Never>())).contains("has no values"));
}

#[test]
fn the_attributes_of_the_arbitrary_crate_are_left_alone() {
    #[derive(Debug, Cover)]
    #[arbitrary(bound = "")]
    struct Fuzzed(#[arbitrary(default)] bool);
    assert!(all(each::<Fuzzed>()).iter().map(|own| own.0).eq([false, true]));
}

#[test]
fn every_list_takes_cfg() {
    #[derive(Debug, Clone, PartialEq)]
    enum Engine {
        Steam,
        #[cfg(not(test))]
        Warp,
        Diesel {
            #[cfg(not(test))]
            gone: Gone,
            turbo: bool,
        },
    }
    let engines = variants![
        Engine::Steam,
        #[cfg(not(test))]
        Engine::Warp,
        Engine::Diesel {
            #[cfg(not(test))]
            gone,
            #[cfg(test)]
            turbo
        }
    ];
    assert_eq!(all(engines).len(), 3);
    assert_eq!(all(one_of![0..1, #[cfg(not(test))] gone(), #[cfg(test)] "kept" => 1..2]), [0, 1]);
    assert_eq!(
        all(classes![
            #[cfg(not(test))]
            gone(),
            #[cfg(test)]
            1..2
        ]),
        [1]
    );
}
