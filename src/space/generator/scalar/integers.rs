//! The classes of an integer type.

use std::cmp::Ordering;
use std::rc::Rc;

use super::classes::{Scalar, ScalarClass, Simpler};
use crate::space::choice::{Choice, Source, Style, Theme, Whole};

/// The largest magnitude that is "small".
const SMALL: u128 = 16;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Integers {
    pub(crate) least: Whole,
    pub(crate) greatest: Whole,
    pub(crate) has_zero: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum IntegerKind {
    Zero,
    One,
    Small,
    Negative,
    Least,
    Greatest,
    NearAPower,
    Any,
}

impl Integers {
    /// The value that is nearest to zero, toward which all shrink.
    fn origin(&self) -> Whole {
        match (self.least.is_at_most(&Whole::ZERO), self.greatest.is_negative) {
            (false, _) => self.least,
            (_, true) => self.greatest,
            _ if self.has_zero => Whole::ZERO,
            _ => Whole::of(1).min(self.greatest),
        }
    }

    fn bits(&self) -> usize {
        128 - self.least.magnitude.max(self.greatest.magnitude).leading_zeros() as usize
    }

    fn with_a_sign(&self, magnitude: u128, source: &mut Source) -> Whole {
        let is_negative =
            self.least.is_negative && (self.greatest <= Whole::ZERO || source.percent(35));
        Whole::signed(is_negative, magnitude)
    }

    fn uniform(&self, source: &mut Source) -> Whole {
        let span = self.greatest.minus(self.least).magnitude;
        self.least.plus(Whole::of(source.up_to(span)))
    }

    /// The widths of narrower types, and half of its own, are where conversions and products break.
    fn near_a_power(&self, source: &mut Source) -> Whole {
        let bits = self.bits();
        let exponent = match source.below(4) {
            0 => source.below(bits + 1),
            1 => source.pick(&[7, 8, 15, 16, 31, 32, 63, 64]),
            // A count of bits ends at one of the widths themselves.
            2 => source.pick(&[5, 6, 7]),
            _ => source.pick(&[bits.saturating_sub(1), bits / 2, bits.div_ceil(2), 8]),
        };
        self.with_a_sign(1 << exponent.min(127), source).offset(source.pick(&[-1, 0, 0, 1]))
    }

    /// Most uniform values are huge, so a third of these have a uniform number of digits.
    fn any(&self, source: &mut Source) -> Whole {
        let bits = source.below(self.bits()) + 1;
        match source.below(12) {
            // Rounding, digit counts and units turn at a round decimal number.
            0..2 => {
                let digit = source.pick(&[1, 1, 1, 1, 2, 3, 5, 9, 15, 25]);
                let round = 10_u128.pow((bits * 3 / 10) as u32).saturating_mul(digit);
                self.with_a_sign(round, source).offset(source.pick(&[-1, 0, 0, 1]))
            }
            2 => self.greatest.offset(-1 - source.below(3) as i8),
            3 => self.least.offset(1 + source.below(3) as i8),
            4..8 => self.with_a_sign(source.up_to(u128::MAX >> (128 - bits)), source),
            _ => self.uniform(source),
        }
    }

    /// One of the bytes of `text`, or a place at a character that is no letter or digit, as a count
    /// of bytes or of characters.
    fn inside(&self, text: &str, source: &mut Source) -> Option<usize> {
        let (bytes, start) = (text.as_bytes(), source.below(text.len().max(1)));
        if self.bits() <= 8 && source.percent(70) {
            return bytes.get(start).map(|&byte| byte.into());
        }
        // Spaces are too common to be telling, unless there is nothing else.
        let places = || (start..bytes.len()).chain(0..start);
        let rare = places().find(|&at| !matches!(bytes[at], b' '..=b'~'));
        let place = rare
            .filter(|_| source.percent(70))
            .or_else(|| places().find(|&at| !bytes[at].is_ascii_alphanumeric()))?;
        let letters = || bytes[..place].iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
        Some(if source.percent(50) { place } else { letters() } + source.below(2))
    }

    fn is_of(&self, kind: IntegerKind, choice: &Choice) -> bool {
        let Choice::Whole(whole @ Whole { is_negative, magnitude }) = *choice else { return false };
        match kind {
            IntegerKind::Zero => magnitude == 0,
            IntegerKind::One => whole == Whole::of(1),
            IntegerKind::Small => !is_negative && (2..=SMALL).contains(&magnitude),
            IntegerKind::Negative => is_negative && magnitude <= SMALL,
            IntegerKind::Least => whole == self.least,
            IntegerKind::Greatest => whole == self.greatest,
            IntegerKind::NearAPower => {
                let near = [magnitude.wrapping_sub(1), magnitude, magnitude.wrapping_add(1)];
                magnitude > SMALL && near.iter().any(|beside| beside.is_power_of_two())
            }
            // So that a constraint can refuse one of these without cutting through this class.
            IntegerKind::Any => {
                ![Whole::ZERO, Whole::of(1), self.least, self.greatest].contains(&whole)
            }
        }
    }

    fn of_kind(&self, kind: IntegerKind, source: &mut Source) -> Choice {
        let small = |source: &mut Source| {
            let most = source.pick(&[1, 3, 7, SMALL - 2]);
            source.up_to(most)
        };
        Choice::Whole(match kind {
            IntegerKind::Zero => Whole::ZERO,
            IntegerKind::One => Whole::of(1),
            IntegerKind::Small => Whole::of(2 + small(source)),
            IntegerKind::Negative if source.percent(50) => Whole::signed(true, 1),
            IntegerKind::Negative => Whole::signed(true, 2 + small(source)),
            IntegerKind::Least => self.least,
            IntegerKind::Greatest => self.greatest,
            IntegerKind::NearAPower => self.near_a_power(source),
            IntegerKind::Any => self.any(source),
        })
    }
}

impl Scalar for Integers {
    fn kinds(&self) -> Vec<ScalarClass> {
        let is_named = |bound: Whole| bound == Whole::ZERO || bound == Whole::of(1);
        let mut kinds = vec![(IntegerKind::Zero, "zero"), (IntegerKind::One, "one")];
        kinds.extend((!is_named(self.least)).then_some((IntegerKind::Least, "least")));
        kinds.extend(
            (!is_named(self.greatest) && self.least != self.greatest)
                .then_some((IntegerKind::Greatest, "greatest")),
        );
        kinds.extend([
            (IntegerKind::Small, "small"),
            (IntegerKind::Negative, "small negative"),
            (IntegerKind::NearAPower, "near a power of two"),
            (IntegerKind::Any, "any"),
        ]);
        let weight = |kind| match kind {
            IntegerKind::NearAPower | IntegerKind::Any => 3,
            IntegerKind::Small => 2,
            IntegerKind::Negative => 1,
            _ => 0,
        };
        ScalarClass::all(self, &kinds, weight, Self::is_of, Self::of_kind)
    }

    fn admits(&self, choice: &Choice) -> bool {
        let Choice::Whole(whole) = choice else { return false };
        self.least.is_at_most(whole)
            && whole.is_at_most(&self.greatest)
            && (self.has_zero || whole.magnitude > 0)
    }

    /// The origin, no sign, the nearest four, each width of an integer type, and then steps toward
    /// the origin by falling powers of two, which keep a multiple of one a multiple.
    fn simpler(&self, choice: &Choice, number: usize) -> Simpler {
        let (Some(value), origin) = (choice.whole(), self.origin()) else { return Simpler::End };
        let distance = value.minus(origin);
        let at = |magnitude| origin.plus(Whole::signed(distance.is_negative, magnitude));
        let simpler = Choice::Whole(match number {
            _ if distance == Whole::ZERO => return Simpler::End,
            0 => origin,
            1 => value.negated(),
            2..6 => origin.offset([1, -1, 2, -2][number - 2]),
            6..11 => at(1 << (4 << (number - 6))),
            11..139 => at(distance.magnitude.saturating_sub(1 << (138 - number))),
            _ => return Simpler::End,
        });
        let is_new = number == 0 || simpler != Choice::Whole(origin);
        match is_new && self.simplicity(&simpler, choice).is_lt() {
            true => Simpler::Is(simpler),
            false => Simpler::Skip,
        }
    }

    fn simplicity(&self, first: &Choice, second: &Choice) -> Ordering {
        let key =
            |choice: &Choice| choice.whole().map(|whole| (whole.magnitude, whole.is_negative));
        key(first).cmp(&key(second))
    }

    fn spell(&self, choice: &Choice) -> String {
        choice.whole().unwrap_or(Whole::ZERO).to_string()
    }

    fn read(&self, text: &str) -> Option<Choice> {
        Whole::parse(text).map(Choice::Whole)
    }

    fn nearest(&self, choice: &Choice) -> Option<Choice> {
        Some(Choice::Whole(choice.whole()?.clamp(self.least, self.greatest)))
    }

    fn in_style(&self, source: &mut Source) -> Option<Choice> {
        Some(Choice::Whole(match source.style {
            Style::Plain => self.uniform(source),
            Style::Small(bound) => {
                let magnitude = source.below(bound) as u128;
                // In a small tree a number is often a name or an index.
                let is_negative = self.least.is_negative
                    && source.percent(if source.tree.is_some() { 4 } else { 20 });
                self.origin().plus(Whole::signed(is_negative, magnitude))
            }
            Style::Cluster if !source.earlier.wholes.is_empty() => {
                source.earlier.wholes[0].offset(source.below(7) as i8 - 3)
            }
            Style::Rising if source.depth > 0 => {
                let last = source.earlier.wholes.last().copied().unwrap_or(self.origin());
                last.offset(source.pick(&[0, 1, 1, 1, 1, 1, 2, 2, 3, 10]))
            }
            _ => match source.theme() {
                Theme::Sparse if source.percent(65) => self.origin(),
                Theme::Threshold(threshold) => source.beside(threshold).into(),
                Theme::Below(bound) => source.below(bound).into(),
                Theme::Power(radix, exponent) => {
                    let power = u128::from(radix).pow(exponent.into()) * source.pick(&[1, 1, 3]);
                    match power <= self.greatest.magnitude && source.percent(60) {
                        true => self.with_a_sign(power, source).offset(source.pick(&[-1, 0, 0, 1])),
                        false => Whole::of(exponent.into()).offset(source.pick(&[-1, 0, 1])),
                    }
                }
                _ => return None,
            },
        }))
    }

    fn related(&self, source: &mut Source) -> Option<Choice> {
        if let Some(at) = source.one_of(source.earlier.texts.len())
            && source.percent(if source.depth == 0 { 35 } else { 10 })
            && let Some(number) = self.inside(&Rc::clone(&source.earlier.texts[at]), source)
        {
            return Some(Choice::Whole(number.into()));
        }
        let prefers_length = source.earlier.wholes.is_empty()
            || source.percent(if source.depth == 0 { 45 } else { 15 });
        let whole = match source.one_of(source.earlier.lengths.len()).filter(|_| prefers_length) {
            Some(at) if source.percent(25) => source.below(source.earlier.lengths[at] + 1).into(),
            Some(at) => source.earlier.lengths[at].into(),
            None => {
                let at = source.one_of(source.earlier.wholes.len())?;
                source.earlier.wholes[at]
            }
        };
        Some(Choice::Whole(match source.below(23) {
            21.. if !source.earlier.wholes.is_empty() => {
                let at = source.below(source.earlier.wholes.len());
                let span = source.earlier.wholes[at].minus(whole);
                whole.plus(Whole::signed(span.is_negative, source.up_to(span.magnitude)))
            }
            0..11 | 21.. => whole,
            11..14 => whole.offset(1),
            14..17 => whole.offset(-1),
            17 => whole.offset(source.pick(&[-2, 2])),
            18 if self.least.is_negative => whole.negated(),
            18 | 19 => Whole::signed(
                whole.is_negative,
                whole.magnitude.saturating_mul(source.pick(&[2, 2, 3, 4, 10])),
            ),
            // Their sum just fits, or just does not.
            20 => self.greatest.minus(whole).offset(source.pick(&[0, 1])),
        }))
    }

    fn numbered(&self, number: usize) -> Choice {
        let (count, first) =
            (self.greatest.minus(self.least).magnitude.saturating_add(1), self.origin().offset(1));
        let place = first.minus(self.least).magnitude.saturating_add(number as u128) % count;
        Choice::Whole(self.least.plus(Whole::of(place)))
    }
}
