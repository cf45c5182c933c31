//! The pins under which one of proptest's draws gives a wanted value.

use std::ops::Range;

use super::outline::{CHILD_SEED, Outline};
use super::pins::Pins;
use crate::space::choice::Whole;

/// The words that a union reads for its pick.
pub(super) const PICK: usize = 2;

/// Where a draw reads, and how many words.
pub(super) type WordSpan = (usize, usize);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FloatAim {
    Rough,
    Exact,
    ExactFromTheOtherStep,
}

impl Pins {
    /// Gives the place from which that arm reads.
    pub(super) fn pin_arm(&mut self, place: usize, arms: &[(u128, Outline)], arm: usize) -> usize {
        let weight = |arms: &[(u128, Outline)]| arms.iter().map(|arm| arm.0).sum();
        self.pin_share((place, PICK), weight(&arms[..arm])..weight(&arms[..=arm]), weight(arms));
        place + PICK + CHILD_SEED * arm
    }

    /// A uniform draw below `count` is to fall in `wanted`. It is the top of the product of `count`
    /// and its words (Lemire, 2019), so their own top bits decide it.
    pub(super) fn pin_share(&mut self, (place, words): WordSpan, wanted: Range<u128>, count: u128) {
        let bits = 32 * words.min(2) as u32;
        let greatest_below = |end: u128| {
            if end >= count {
                u128::MAX >> (128 - bits)
            } else {
                (end << bits).div_ceil(count).saturating_sub(1)
            }
        };
        let (low, high) = (greatest_below(wanted.start), greatest_below(wanted.end));
        let low = low + u128::from(wanted.start > 0);
        // The largest block of words inside the share, or else the one that is never drawn again.
        let block = |free: u32| {
            let start = low.next_multiple_of(1 << free);
            (free >= 8 && start + (1 << free) - 1 <= high).then_some((start, free))
        };
        let most = (high + 1 - low).max(2).ilog2();
        let (value, free) = block(most).or_else(|| block(most - 1)).unwrap_or((high, 0));
        self.pin_number(place + words.saturating_sub(2), words.min(2), u128::MAX << free, value);
    }

    /// A range of `count` integers from `least` on is to give that at `index`.
    pub(super) fn pin_integer(&mut self, at: WordSpan, (least, count): (Whole, u128), index: u128) {
        let ((place, words), bits) = (at, count.ilog2() as usize);
        // A range over a whole type reads as `any` does, by its low bits. Its type may be a wider
        // one, so the top bits must agree.
        let may_be_whole = count.is_power_of_two()
            && (least == Whole::ZERO || least == Whole::of(count / 2).negated())
            && matches!((bits, words), (8 | 16 | 32, 1) | (64, 2));
        if may_be_whole {
            self.pin_number(place, words, count - 1, index ^ least.magnitude);
        }
        if !may_be_whole || bits < 32 {
            self.pin_share(at, index..index + 1, count);
        }
    }

    /// Those under which a range of floats at the start of the stream gives just `wanted`. The bit
    /// that picks the side may follow from the others, but `wanted` is a side of two steps.
    pub(super) fn of_float(words: usize, ends: [f64; 2], wanted: f64) -> Self {
        let [first, second] = [FloatAim::Exact, FloatAim::ExactFromTheOtherStep].map(|aim| {
            let mut pins = Self::NONE;
            pins.pin_float((0, words), ends, wanted, aim);
            pins
        });
        if first.has_clashed { second } else { first }
    }

    /// A range of floats is to give `wanted`, or something near it. Gives the place
    /// after it. proptest cuts the range into equal steps from the end that is further from zero,
    /// picks one, does the same with that until no float is inside, and then picks a side.
    pub(super) fn pin_float(
        &mut self,
        (mut place, words): WordSpan,
        [low, high]: [f64; 2],
        wanted: f64,
        aim: FloatAim,
    ) -> usize {
        let is_rough = aim == FloatAim::Rough;
        let narrow = |float: f64| if words == 1 { f64::from(float as f32) } else { float };
        let below = |float: f64| {
            if words == 1 { (float as f32).next_down().into() } else { float.next_down() }
        };
        let ([mut low, mut high, wanted], bits) =
            ([low, high, wanted].map(narrow), 32 * words as u32);
        for round in 0.. {
            let (far, near) = if low.abs() < high.abs() { (high, low) } else { (low, high) };
            let step = (far.abs() - below(far.abs())).copysign(far);
            let steps_to = |float: f64| ((far / step) as i128).abs_diff(float as i128);
            let count = steps_to((near / step).floor());
            if count <= 1 || self.is_spent() {
                break;
            }
            let back = aim == FloatAim::ExactFromTheOtherStep && (wanted / step).fract() == 0.0;
            let index = steps_to((wanted / step).ceil()).saturating_sub(back.into()).min(count - 1);
            let pinned = match (is_rough, round) {
                (true, 0) => 6,
                (true, _) => 0,
                (false, _) => bits.min(count.ilog2() + 3),
            };
            let middle = ((2 * index + 1) << (bits - 1)) / count;
            self.pin_number(place, words, u128::MAX << (bits - pinned), middle);
            let start = ((far / step) as i128 - index as i128) as f64 * step;
            (low, high, place) = (start.min(start - step), start.max(start - step), place + words);
        }
        self.pin(place, if is_rough { 0 } else { 1 << 31 }, u32::from(wanted >= high) << 31);
        place + 1
    }
}
