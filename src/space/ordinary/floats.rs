//! The classes of a floating-point type.

use super::scalars::Scalar;
use crate::space::case::Datum;
use crate::space::domain::Simpler;
use crate::space::pool::{Pool, Style};

#[derive(Debug, Clone, Copy)]
pub(super) struct Floats {
    pub(super) is_single: bool,
    /// Without bounds it has NaN too.
    pub(super) bounds: Option<(f64, f64)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum FloatKind {
    Zero,
    NegativeZero,
    Least,
    Greatest,
    NotANumber,
    Tiny,
    Huge,
    Negative,
    Whole,
    Fraction,
}

impl Floats {
    fn rounded(&self, value: f64) -> Datum {
        Datum::Float(if self.is_single { f64::from(value as f32) } else { value })
    }

    /// The smallest above zero, the smallest normal, epsilon, the end of the exact integers, and
    /// the largest finite.
    fn landmarks(&self) -> [f64; 5] {
        match self.is_single {
            true => {
                [f32::from_bits(1), f32::MIN_POSITIVE, f32::EPSILON, 2.0 / f32::EPSILON, f32::MAX]
                    .map(f64::from)
            }
            false => {
                [f64::from_bits(1), f64::MIN_POSITIVE, f64::EPSILON, 2.0 / f64::EPSILON, f64::MAX]
            }
        }
    }

    fn range(&self) -> (f64, f64) {
        self.bounds.unwrap_or((f64::NEG_INFINITY, f64::INFINITY))
    }

    pub(super) fn beside(&self, value: f64, is_above: bool) -> f64 {
        match (self.is_single, is_above) {
            (true, true) => (value as f32).next_up().into(),
            (true, false) => (value as f32).next_down().into(),
            (false, true) => value.next_up(),
            (false, false) => value.next_down(),
        }
    }

    /// Uniform within finite bounds, and else in its bits.
    fn uniform(&self, pool: &mut Pool) -> f64 {
        let (bits, share) = (pool.random.bits(), unit(pool));
        match self.range() {
            (low, high) if low.is_finite() && high.is_finite() => {
                low * (1.0 - share) + high * share
            }
            _ if self.is_single => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    fn fraction(&self, pool: &mut Pool) -> f64 {
        let whole = pool.pick(&[0, 0, 0, 1, 2, 9, 99]) as f64;
        match pool.below(6) {
            0 => whole + 0.5,
            1 => whole + (1 + pool.below(9)) as f64 / 10.0,
            2 => whole + (1 + pool.below(999)) as f64 / 1000.0,
            3 => self.beside(whole + pool.pick(&[0.5, 1.0]), pool.percent(50)),
            4 if self.bounds.is_some() => self.uniform(pool),
            _ => unit(pool) * 10_f64.powi(pool.below(12) as i32 - 5),
        }
    }
}

fn unit(pool: &mut Pool) -> f64 {
    (pool.random.bits() >> 11) as f64 / (1_u64 << 53) as f64
}

impl Scalar for Floats {
    type Kind = FloatKind;

    fn kinds(&self) -> Vec<(FloatKind, &'static str)> {
        let (low, high) = self.range();
        let mut kinds = vec![(FloatKind::Zero, "zero"), (FloatKind::NegativeZero, "negative zero")];
        kinds.extend((low != 0.0).then_some((
            FloatKind::Least,
            if low.is_finite() { "least" } else { "negative infinity" },
        )));
        kinds.extend((high != 0.0).then_some((
            FloatKind::Greatest,
            if high.is_finite() { "greatest" } else { "infinity" },
        )));
        kinds.extend([
            (FloatKind::NotANumber, "NaN"),
            (FloatKind::Tiny, "tiny"),
            (FloatKind::Huge, "huge"),
            (FloatKind::Negative, "negative"),
            (FloatKind::Whole, "whole"),
            (FloatKind::Fraction, "fraction"),
        ]);
        kinds
    }

    fn has_one_value(kind: FloatKind) -> bool {
        use FloatKind::{Greatest, Least, NegativeZero, NotANumber, Zero};
        matches!(kind, Zero | NegativeZero | Least | Greatest | NotANumber)
    }

    fn weight(kind: FloatKind) -> usize {
        match kind {
            FloatKind::Huge | FloatKind::Fraction => 3,
            _ if Self::has_one_value(kind) => 1,
            _ => 2,
        }
    }

    fn is_of(&self, kind: FloatKind, datum: &Datum) -> bool {
        let (&Datum::Float(own), [_, _, tiny, huge, _]) = (datum, self.landmarks()) else {
            return false;
        };
        match kind {
            FloatKind::Zero => own.to_bits() == 0,
            FloatKind::NegativeZero => own == 0.0 && own.is_sign_negative(),
            FloatKind::Least => own == self.range().0,
            FloatKind::Greatest => own == self.range().1,
            FloatKind::NotANumber => own.is_nan(),
            FloatKind::Tiny => own != 0.0 && own.abs() <= tiny,
            FloatKind::Huge => own.is_finite() && own.abs() >= huge,
            FloatKind::Negative => own.is_finite() && own < 0.0,
            FloatKind::Whole => own > 0.0 && own.fract() == 0.0,
            FloatKind::Fraction => own > 0.0 && own.fract() > 0.0,
        }
    }

    fn admits(&self, datum: &Datum) -> bool {
        let &Datum::Float(own) = datum else { return false };
        let is_within = |(low, high): (f64, f64)| low.total_cmp(&own).is_le() && own <= high;
        (own.is_nan() || self.rounded(own).is_same_scalar(datum))
            && self.bounds.is_none_or(is_within)
    }

    /// Zero and one, no sign, fewer digits, and then ever shorter steps toward zero.
    fn simpler(&self, datum: &Datum, number: usize) -> Simpler {
        let &Datum::Float(own) = datum else { return Simpler::End };
        let origin = 0.0_f64.clamp(self.range().0, self.range().1);
        let simpler = match number {
            _ if own.to_bits() == origin.to_bits() => return Simpler::End,
            0 => origin,
            1 if own.abs() != 1.0 && own != 0.0 => 1.0_f64.copysign(own),
            2 => own.abs(),
            _ if !own.is_finite() => return Simpler::End,
            3 => own.trunc(),
            4..10 => format!("{own:.*e}", number - 4).parse().unwrap_or(own),
            10..20 if own.abs() > 1.0 => (own / 2_f64.powi(1 << (19 - number))).trunc(),
            20..64 if own.fract() == 0.0 => own - (own / 2_f64.powi(number as i32 - 18)).trunc(),
            64.. => return Simpler::End,
            _ => own,
        };
        // Rounding up is simpler only if it really drops digits. A whole value never is, as the steps
        // toward zero would undo it again and again.
        let new = self.rounded(simpler);
        let digits = |value: f64| {
            if self.is_single { format!("{:e}", value as f32) } else { format!("{value:e}") }.len()
        };
        let has_grown = own.fract() == 0.0 && simpler.abs() > own.abs();
        let is_worse = (4..10).contains(&number) && (has_grown || digits(simpler) >= digits(own));
        if is_worse || new.is_same_scalar(datum) { Simpler::Skip } else { Simpler::Is(new) }
    }

    fn of_kind(&self, kind: FloatKind, pool: &mut Pool) -> Datum {
        let [least, normal, tiny, huge, greatest] = self.landmarks();
        let sign = pool.pick(&[1.0, 1.0, -1.0]);
        let whole = |pool: &mut Pool| {
            let (small, power) =
                (1 + pool.below(16), 2_f64.powi(pool.pick(&[7, 8, 15, 16, 23, 31, 32])));
            pool.pick(&[1.0, small as f64, small as f64, power, 10_f64.powi(small as i32 / 2)])
        };
        self.rounded(match kind {
            FloatKind::Zero => 0.0,
            FloatKind::NegativeZero => -0.0,
            FloatKind::Least => self.range().0,
            FloatKind::Greatest => self.range().1,
            FloatKind::NotANumber => f64::NAN,
            FloatKind::Tiny => {
                let between = tiny * (normal / tiny).powf(unit(pool));
                sign * pool.pick(&[least, normal, normal / 2.0, tiny, between])
            }
            FloatKind::Huge => {
                let between = huge * (greatest / huge).powf(unit(pool));
                sign * pool.pick(&[
                    greatest,
                    greatest,
                    huge,
                    2_f64.powi(63),
                    2_f64.powi(64),
                    between,
                ])
            }
            FloatKind::Negative if pool.percent(50) => -whole(pool),
            FloatKind::Negative => -self.fraction(pool).abs(),
            FloatKind::Whole if self.bounds.is_some() && pool.percent(50) => {
                self.uniform(pool).round()
            }
            FloatKind::Whole => whole(pool),
            FloatKind::Fraction => self.fraction(pool),
        })
    }

    fn in_style(&self, pool: &mut Pool) -> Option<Datum> {
        Some(self.rounded(match pool.style {
            Style::Plain => self.uniform(pool),
            Style::Small(bound) => {
                pool.below(2 * bound) as f64 / pool.pick(&[1.0, 1.0, 2.0, 10.0, -1.0])
            }
            Style::Cluster => pool.floats.first().copied()? + pool.pick(&[0.0, 0.5, 1.0, -1.0]),
            Style::Rising if pool.depth > 0 => {
                pool.floats.last().copied()? + pool.pick(&[0.0, 0.1, 0.5, 1.0])
            }
            _ => return None,
        }))
    }

    fn related(&self, pool: &mut Pool) -> Option<Datum> {
        let at = pool.earlier(pool.floats.len())?;
        let own = pool.floats[at];
        let choices =
            [own, own, own, -own, self.beside(own, true), self.beside(own, false), own + 1.0];
        Some(self.rounded(pool.pick(&choices)))
    }

    fn numbered(&self, number: usize) -> Datum {
        self.rounded(match self.range() {
            (low, high) if low.is_finite() && high.is_finite() => {
                low + (high - low) / (number + 2) as f64
            }
            _ => (number + 1) as f64,
        })
    }
}
