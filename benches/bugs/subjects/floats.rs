//! Floating-point routines, against the standard library and simple laws.

use self::Bug::*;
use super::Properties;
use crate::property::{Trigger::*, property};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    SortKeyReversesNegatives,
    ZerosHashApart,
    MaximumStartsAtZero,
    MaximumKeepsNan,
    RoundingAddsAHalf,
    ConversionAdmitsTwoTo63,
    InfinityWrittenAsNumber,
    MeanOverflows,
    FlatScaleDividesByZero,
    FullBrightnessWraps,
    BearingPast180Unfolded,
}

fn sort_key_keeps_order(bug: Bug, (a, b): (f64, f64)) {
    let key = |x: f64| match x.is_sign_negative() && bug != SortKeyReversesNegatives {
        true => !x.to_bits(),
        false => x.to_bits() ^ (1 << 63),
    };
    assert_eq!(key(a).cmp(&key(b)), a.total_cmp(&b));
}

fn equals_hash_alike(bug: Bug, (a, b): (f64, f64)) {
    let hash = |x: f64| if x == 0.0 && bug != ZerosHashApart { 0 } else { x.to_bits() };
    assert!(a != b || hash(a) == hash(b));
}

/// The greatest value that is a number.
fn maximum(bug: Bug, values: &[f64]) -> Option<f64> {
    let mut numbers = values.iter().copied().filter(|x| !x.is_nan() || bug == MaximumKeepsNan);
    let first = numbers.next()?;
    let start = if bug == MaximumStartsAtZero { first.max(0.0) } else { first };
    Some(numbers.fold(start, |best, x| if x > best { x } else { best }))
}

fn finds_the_maximum(bug: Bug, values: Vec<f64>) {
    let numbers = values.iter().copied().filter(|x| !x.is_nan());
    assert_eq!(maximum(bug, &values), numbers.max_by(f64::total_cmp));
}

fn rounds(bug: Bug, x: f64) {
    let size = match bug {
        RoundingAddsAHalf => (x.abs() + 0.5).floor(),
        _ => x.abs().floor() + f64::from(x.abs().fract() >= 0.5),
    };
    assert!(x.is_nan() || size.copysign(x) == x.round());
}

fn converts_exactly(bug: Bug, x: f64) {
    let limit = i64::MAX as f64;
    let fits = -limit <= x && (x < limit || bug == ConversionAdmitsTwoTo63 && x == limit);
    if fits && x.fract() == 0.0 {
        assert_eq!(i128::from(x as i64), x as i128);
    }
}

fn writes_json(bug: Bug, x: f64) {
    let is_null = x.is_nan() || x.is_infinite() && bug != InfinityWrittenAsNumber;
    let text = if is_null { "null".to_owned() } else { format!("{x:e}") };
    assert!(text == "null" || text.chars().all(|c| c.is_ascii_digit() || "-.e".contains(c)));
}

fn mean_lies_between(bug: Bug, (a, b): (f32, f32)) {
    let is_large = a.abs().max(b.abs()) > f32::MAX / 2.0 && bug != MeanOverflows;
    let mean = if is_large { a / 2.0 + b / 2.0 } else { (a + b) / 2.0 };
    assert!(!a.is_finite() || !b.is_finite() || (a.min(b)..=a.max(b)).contains(&mean));
}

fn scales_to_the_unit_interval(bug: Bug, (x, a, b): (f32, f32, f32)) {
    if ![x, a, b].iter().all(|value| value.is_finite()) {
        return;
    }
    let (low, high) = (f64::from(a.min(b)), f64::from(a.max(b)));
    let is_flat = low == high && bug != FlatScaleDividesByZero;
    let share = if is_flat { 0.0 } else { (f64::from(x).clamp(low, high) - low) / (high - low) };
    assert!((0.0..=1.0).contains(&share));
}

fn brightness_fits_a_byte(bug: Bug, level: f32) {
    if !(0.0..=1.0).contains(&level) {
        return;
    }
    let step = (level * 256.0) as u32;
    let byte = if bug == FullBrightnessWraps { step as u8 } else { step.min(255) as u8 };
    assert!((f32::from(byte) / 255.0 - level).abs() < 0.01);
}

fn folds_a_bearing(bug: Bug, degrees: f64) {
    let is_folded = match bug {
        BearingPast180Unfolded => (-180.0..360.0).contains(&degrees),
        _ => degrees.abs() <= 180.0,
    };
    let folded = if is_folded { degrees } else { (degrees + 180.0).rem_euclid(360.0) - 180.0 };
    assert!(!degrees.is_finite() || folded.abs() <= 180.0);
}

pub(super) fn all() -> Properties {
    vec![
        property(sort_key_keeps_order, [(SortKeyReversesNegatives, Common, (-1.0, -2.0))]),
        property(equals_hash_alike, [(ZerosHashApart, Boundary, (0.0, -0.0))]),
        property(
            finds_the_maximum,
            [
                (MaximumStartsAtZero, Boundary, vec![-1.0]),
                (MaximumKeepsNan, Boundary, vec![f64::NAN, 1.0]),
            ],
        ),
        property(rounds, [(RoundingAddsAHalf, Boundary, 0.5f64.next_down())]),
        property(converts_exactly, [(ConversionAdmitsTwoTo63, Boundary, i64::MAX as f64)]),
        property(writes_json, [(InfinityWrittenAsNumber, Boundary, f64::INFINITY)]),
        property(mean_lies_between, [(MeanOverflows, Boundary, (f32::MAX, f32::MAX))]),
        property(scales_to_the_unit_interval, [(FlatScaleDividesByZero, Related, (1.0, 2.0, 2.0))]),
        property(brightness_fits_a_byte, [(FullBrightnessWraps, Boundary, 1.0)]),
        property(folds_a_bearing, [(BearingPast180Unfolded, Chance, 270.0)]),
    ]
}
