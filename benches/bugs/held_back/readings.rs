//! Readings of a sensor: packing them, and putting them in buckets.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest_derive::Arbitrary;

use self::Bug::*;
use crate::property::{Properties, Trigger::*, property_of};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    ZeroOffsetIsAbsent,
    CountTakesSixBits,
    LeastValueIsClamped,
    LoneValueInBlockIsLost,
    RepeatEndsBatch,
    TopValueHasNoBucket,
    NoReadingsGiveNan,
}

const LONGEST: usize = 64;

#[derive(Debug, Clone, PartialEq, Arbitrary)]
struct Batch {
    offset: Option<i16>,
    #[proptest(strategy = "vec(any::<i32>(), 0..=LONGEST)")]
    values: Vec<i32>,
}

/// Gives a header and the steps between values.
fn pack(bug: Bug, Batch { offset, values }: &Batch) -> (Option<i16>, u8, Vec<i64>) {
    let offset = offset.filter(|&offset| offset != 0 || bug != ZeroOffsetIsAbsent);
    let count = values.len() as u8 & if bug == CountTakesSixBits { 63 } else { 127 };
    let mut last = 0;
    let steps = values.iter().map(|&value| {
        let value = if bug == LeastValueIsClamped { value.max(-i32::MAX) } else { value };
        i64::from(value) - i64::from(std::mem::replace(&mut last, value))
    });
    (offset, count, steps.collect())
}

fn round_trips(bug: Bug, (batch,): (Batch,)) {
    let (offset, count, steps) = pack(bug, &batch);
    let is_whole = |block: &&[i64]| bug != LoneValueInBlockIsLost || block.len() > 1;
    let steps = steps.chunks(20).filter(is_whole).flatten().take(count.into());
    let values = steps.enumerate().scan(0, |last, (at, &step)| {
        *last += step;
        (step != 0 || at == 0 || bug != RepeatEndsBatch).then_some(*last as i32)
    });
    assert_eq!(Batch { offset, values: values.collect() }, batch);
}

fn fills_buckets(bug: Bug, (percents,): (Vec<f32>,)) {
    let mut buckets = [0; 10];
    for &percent in &percents {
        let at = (percent / 10.0) as usize;
        buckets[if bug == TopValueHasNoBucket { at } else { at.min(9) }] += 1;
    }
    let total = buckets.iter().sum::<usize>();
    let share =
        buckets[0] as f32 / if bug == NoReadingsGiveNan { total } else { total.max(1) } as f32;
    assert!(total == percents.len() && (0.0..=1.0).contains(&share));
}

pub(super) fn all() -> Properties {
    let batch = |offset, values: &[i32]| (Batch { offset, values: values.to_vec() },);
    vec![
        property_of(
            (any::<Batch>,),
            round_trips,
            [
                (ZeroOffsetIsAbsent, Options, batch(Some(0), &[])),
                (CountTakesSixBits, Size, batch(None, &[1; LONGEST])),
                (LeastValueIsClamped, Boundary, batch(None, &[i32::MIN])),
                (LoneValueInBlockIsLost, Chance, batch(None, &[1; 21])),
                (RepeatEndsBatch, Related, batch(None, &[5, 5])),
            ],
        ),
        property_of(
            (|| vec(0.0..=100f32, 0..50),),
            fills_buckets,
            [(TopValueHasNoBucket, Boundary, (vec![100.0],)), (NoReadingsGiveNan, Size, (vec![],))],
        ),
    ]
}
