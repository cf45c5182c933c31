//! The classes of an integer type.

use super::scalars::Scalar;
use crate::space::case::Datum;
use crate::space::domain::Simpler;
use crate::space::pool::{Pool, Style};
use crate::space::whole::Whole;

/// The largest magnitude that is "small".
const SMALL: u128 = 16;
/// Up to this distance from its origin, a value shrinks by trying each that is nearer.
const EACH_TRIED: u128 = 8;

#[derive(Debug, Clone, Copy)]
pub(super) struct Integers {
    pub(super) least: Whole,
    pub(super) greatest: Whole,
    pub(super) has_zero: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum IntegerKind {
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
        let nearest = Whole::ZERO.clamp(self.least, self.greatest);
        if nearest == Whole::ZERO && !self.has_zero {
            nearest.offset(1).min(self.greatest)
        } else {
            nearest
        }
    }

    fn bits(&self) -> usize {
        128 - self.least.magnitude.max(self.greatest.magnitude).leading_zeros() as usize
    }

    fn with_a_sign(&self, magnitude: u128, pool: &mut Pool) -> Whole {
        let is_negative =
            self.least.is_negative && (self.greatest <= Whole::ZERO || pool.percent(35));
        Whole::signed(is_negative, magnitude)
    }

    fn uniform(&self, pool: &mut Pool) -> Whole {
        let span = self.greatest.minus(self.least).magnitude;
        self.least.plus(Whole::of(bits_up_to(span, pool)))
    }

    /// The widths of narrower types, and half of its own, are where conversions and products break.
    fn near_a_power(&self, pool: &mut Pool) -> Whole {
        let bits = self.bits();
        let exponent = match pool.below(4) {
            0 => pool.below(bits + 1),
            1 => pool.pick(&[7, 8, 15, 16, 31, 32, 63, 64]),
            // A count of bits ends at one of the widths themselves.
            2 => pool.pick(&[5, 6, 7]),
            _ => pool.pick(&[bits.saturating_sub(1), bits / 2, bits.div_ceil(2), 8]),
        };
        self.with_a_sign(1 << exponent.min(127), pool).offset(pool.pick(&[-1, 0, 0, 1]))
    }

    /// Most uniform values are huge, so a third of these have a uniform number of digits.
    fn any(&self, pool: &mut Pool) -> Whole {
        let bits = pool.below(self.bits()) + 1;
        match pool.below(12) {
            // Rounding, digit counts and units turn at a round decimal number.
            0..2 => {
                let digit = pool.pick(&[1, 1, 1, 1, 2, 3, 5, 9, 15, 25]);
                let round = 10_u128.pow((bits * 3 / 10) as u32).saturating_mul(digit);
                self.with_a_sign(round, pool).offset(pool.pick(&[-1, 0, 0, 1]))
            }
            2 => self.greatest.offset(-1 - pool.below(3) as i8),
            3 => self.least.offset(1 + pool.below(3) as i8),
            4..8 => self.with_a_sign(bits_up_to(u128::MAX >> (128 - bits), pool), pool),
            _ => self.uniform(pool),
        }
    }
}

fn bits_up_to(most: u128, pool: &mut Pool) -> u128 {
    let bits = u128::from(pool.random.bits()) << 64 | u128::from(pool.random.bits());
    most.checked_add(1).map_or(bits, |count| bits % count)
}

impl Scalar for Integers {
    type Kind = IntegerKind;

    fn kinds(&self) -> Vec<(IntegerKind, &'static str)> {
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
        kinds
    }

    fn has_one_value(kind: IntegerKind) -> bool {
        matches!(
            kind,
            IntegerKind::Zero | IntegerKind::One | IntegerKind::Least | IntegerKind::Greatest
        )
    }

    fn weight(kind: IntegerKind) -> usize {
        match kind {
            IntegerKind::NearAPower | IntegerKind::Any => 3,
            IntegerKind::Small => 2,
            _ => 1,
        }
    }

    fn is_of(&self, kind: IntegerKind, datum: &Datum) -> bool {
        let Datum::Whole(whole @ Whole { is_negative, magnitude }) = *datum else { return false };
        match kind {
            IntegerKind::Zero => magnitude == 0,
            IntegerKind::One => whole == Whole::of(1),
            IntegerKind::Small => !is_negative && (2..=SMALL).contains(&magnitude),
            IntegerKind::Negative => is_negative && magnitude <= SMALL,
            IntegerKind::Least => whole == self.least,
            IntegerKind::Greatest => whole == self.greatest,
            IntegerKind::NearAPower => {
                let near = [magnitude.wrapping_sub(1), magnitude, magnitude.wrapping_add(1)];
                magnitude > SMALL && near.iter().any(|own| own.is_power_of_two())
            }
            // So that a constraint can refuse one of these without cutting through this class.
            IntegerKind::Any => {
                ![Whole::ZERO, Whole::of(1), self.least, self.greatest].contains(&whole)
            }
        }
    }

    fn admits(&self, datum: &Datum) -> bool {
        matches!(*datum, Datum::Whole(own) if self.least <= own && own <= self.greatest && (self.has_zero || own.magnitude > 0))
    }

    /// The origin, the value without its sign, and then ever shorter steps toward the origin. A
    /// small value tries each smaller one, since it may only have to differ from some others.
    fn simpler(&self, datum: &Datum, number: usize) -> Simpler {
        let (own, origin) = (datum.whole().unwrap_or(Whole::ZERO), self.origin());
        let distance = own.minus(origin);
        let tried = number.saturating_sub(1);
        let step = match distance.magnitude {
            small @ ..=EACH_TRIED => small.saturating_sub(tried as u128),
            large => large.checked_shr(tried as u32).unwrap_or(0),
        };
        match number {
            _ if step == 0 => Simpler::End,
            0 => Simpler::Is(Datum::Whole(origin)),
            1 if own.is_negative => Simpler::Is(Datum::Whole(own.negated())),
            1 => Simpler::Skip,
            _ => Simpler::Is(Datum::Whole(own.minus(Whole::signed(distance.is_negative, step)))),
        }
    }

    fn of_kind(&self, kind: IntegerKind, pool: &mut Pool) -> Datum {
        let small = |pool: &mut Pool| {
            let most = pool.pick(&[1, 3, 7, SMALL - 2]);
            bits_up_to(most, pool)
        };
        Datum::Whole(match kind {
            IntegerKind::Zero => Whole::ZERO,
            IntegerKind::One => Whole::of(1),
            IntegerKind::Small => Whole::of(2 + small(pool)),
            IntegerKind::Negative if pool.percent(50) => Whole::signed(true, 1),
            IntegerKind::Negative => Whole::signed(true, 2 + small(pool)),
            IntegerKind::Least => self.least,
            IntegerKind::Greatest => self.greatest,
            IntegerKind::NearAPower => self.near_a_power(pool),
            IntegerKind::Any => self.any(pool),
        })
    }

    fn in_style(&self, pool: &mut Pool) -> Option<Datum> {
        Some(Datum::Whole(match pool.style {
            Style::Plain => self.uniform(pool),
            Style::Small(bound) => {
                let magnitude = pool.below(bound) as u128;
                let is_negative = self.least < self.origin() && pool.percent(20);
                self.origin().plus(Whole::signed(is_negative, magnitude))
            }
            Style::Cluster => pool.wholes.first().copied()?.offset(pool.below(7) as i8 - 3),
            Style::Rising if pool.depth > 0 => {
                let last = pool.wholes.last().copied().unwrap_or(self.origin());
                last.offset(pool.pick(&[0, 1, 1, 1, 1, 1, 2, 2, 3, 10]))
            }
            _ => return None,
        }))
    }

    fn related(&self, pool: &mut Pool) -> Option<Datum> {
        let prefers_length =
            pool.wholes.is_empty() || pool.percent(if pool.depth == 0 { 45 } else { 15 });
        let whole = match pool.earlier(pool.lengths.len()).filter(|_| prefers_length) {
            Some(at) if pool.percent(25) => pool.below(pool.lengths[at] + 1).into(),
            Some(at) => pool.lengths[at].into(),
            None => {
                let at = pool.earlier(pool.wholes.len())?;
                pool.wholes[at]
            }
        };
        Some(Datum::Whole(match pool.below(21) {
            0..11 => whole,
            11..14 => whole.offset(1),
            14..17 => whole.offset(-1),
            17 => whole.offset(pool.pick(&[-2, 2])),
            18 if self.least.is_negative => whole.negated(),
            18..20 => Whole::signed(
                whole.is_negative,
                whole.magnitude.saturating_mul(pool.pick(&[2, 2, 3, 4, 10])),
            ),
            // Their sum just fits, or just does not.
            _ => self.greatest.minus(whole).offset(pool.pick(&[0, 1])),
        }))
    }

    fn numbered(&self, number: usize) -> Datum {
        let (count, first) =
            (self.greatest.minus(self.least).magnitude.saturating_add(1), self.origin().offset(1));
        let place = first.minus(self.least).magnitude.saturating_add(number as u128) % count;
        Datum::Whole(self.least.plus(Whole::of(place)))
    }
}
