//! The classes of a floating-point type.

use std::cmp::Ordering;

use super::classes::{Scalar, ScalarClass, Simpler};
use crate::space::choice::{Choice, Source, Style, Theme};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Floats {
    pub(crate) is_single: bool,
    /// Without bounds it has NaN too.
    pub(crate) bounds: Option<(f64, f64)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum FloatKind {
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
    fn rounded(&self, value: f64) -> Choice {
        Choice::Float(if self.is_single { f64::from(value as f32) } else { value })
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

    pub(crate) fn beside(&self, value: f64, is_above: bool) -> f64 {
        match (self.is_single, is_above) {
            (true, true) => (value as f32).next_up().into(),
            (true, false) => (value as f32).next_down().into(),
            (false, true) => value.next_up(),
            (false, false) => value.next_down(),
        }
    }

    /// Uniform within finite bounds, and else in its bits.
    fn uniform(&self, source: &mut Source) -> f64 {
        let (bits, share) = (source.random.bits(), unit(source));
        match self.range() {
            (low, high) if low.is_finite() && high.is_finite() => {
                low * (1.0 - share) + high * share
            }
            _ if self.is_single => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    fn fraction(&self, source: &mut Source) -> f64 {
        let whole = source.pick(&[0, 0, 0, 1, 2, 9, 99]) as f64;
        match source.below(6) {
            0 => whole + 0.5,
            1 => whole + (1 + source.below(9)) as f64 / 10.0,
            2 => whole + (1 + source.below(999)) as f64 / 1000.0,
            3 => self.beside(whole + source.pick(&[0.5, 1.0]), source.percent(50)),
            4 if self.bounds.is_some() => self.uniform(source),
            _ => unit(source) * 10_f64.powi(source.below(12) as i32 - 5),
        }
    }

    /// Its shortest form, in its own precision.
    fn digits(&self, value: f64) -> usize {
        if self.is_single { format!("{:e}", value as f32) } else { format!("{value:e}") }.len()
    }

    fn is_of(&self, kind: FloatKind, choice: &Choice) -> bool {
        let (&Choice::Float(float), [_, _, tiny, huge, _]) = (choice, self.landmarks()) else {
            return false;
        };
        match kind {
            FloatKind::Zero => float.to_bits() == 0,
            FloatKind::NegativeZero => float == 0.0 && float.is_sign_negative(),
            FloatKind::Least => float == self.range().0,
            FloatKind::Greatest => float == self.range().1,
            FloatKind::NotANumber => float.is_nan(),
            FloatKind::Tiny => float != 0.0 && float.abs() <= tiny,
            FloatKind::Huge => float.is_finite() && float.abs() >= huge,
            FloatKind::Negative => float.is_finite() && float < 0.0,
            FloatKind::Whole => float > 0.0 && float.fract() == 0.0,
            FloatKind::Fraction => float > 0.0 && float.fract() > 0.0,
        }
    }

    fn of_kind(&self, kind: FloatKind, source: &mut Source) -> Choice {
        let [least, normal, tiny, huge, greatest] = self.landmarks();
        let sign = source.pick(&[1.0, 1.0, -1.0]);
        let whole = |source: &mut Source| {
            let (small, power) =
                (1 + source.below(16), 2_f64.powi(source.pick(&[7, 8, 15, 16, 23, 31, 32])));
            source.pick(&[1.0, small as f64, small as f64, power, 10_f64.powi(small as i32 / 2)])
        };
        self.rounded(match kind {
            FloatKind::Zero => 0.0,
            FloatKind::NegativeZero => -0.0,
            FloatKind::Least => self.range().0,
            FloatKind::Greatest => self.range().1,
            FloatKind::NotANumber => f64::NAN,
            FloatKind::Tiny => {
                let between = tiny * (normal / tiny).powf(unit(source));
                sign * source.pick(&[least, normal, normal / 2.0, tiny, between])
            }
            FloatKind::Huge => {
                let between = huge * (greatest / huge).powf(unit(source));
                sign * source.pick(&[
                    greatest,
                    greatest,
                    huge,
                    2_f64.powi(63),
                    2_f64.powi(64),
                    between,
                ])
            }
            FloatKind::Negative if source.percent(50) => -whole(source),
            FloatKind::Negative => -self.fraction(source).abs(),
            FloatKind::Whole if self.bounds.is_some() && source.percent(50) => {
                self.uniform(source).round()
            }
            FloatKind::Whole => whole(source),
            FloatKind::Fraction => self.fraction(source),
        })
    }
}

fn unit(source: &mut Source) -> f64 {
    (source.random.bits() >> 11) as f64 / (1_u64 << 53) as f64
}

impl Scalar for Floats {
    fn kinds(&self) -> Vec<ScalarClass> {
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
        let weight = |kind| match kind {
            FloatKind::Huge | FloatKind::Fraction => 3,
            FloatKind::Tiny | FloatKind::Negative | FloatKind::Whole => 2,
            _ => 0,
        };
        ScalarClass::all(self, &kinds, weight, Self::is_of, Self::of_kind)
    }

    fn admits(&self, choice: &Choice) -> bool {
        let &Choice::Float(float) = choice else { return false };
        let is_within = |(low, high): (f64, f64)| low.total_cmp(&float).is_le() && float <= high;
        (float.is_nan() || self.rounded(float) == *choice) && self.bounds.is_none_or(is_within)
    }

    /// Zero and one, no sign, fewer digits, and then ever shorter steps toward zero.
    fn simpler(&self, choice: &Choice, number: usize) -> Simpler {
        let &Choice::Float(float) = choice else { return Simpler::End };
        let origin = 0.0_f64.clamp(self.range().0, self.range().1);
        let simpler = match number {
            _ if float.to_bits() == origin.to_bits() => return Simpler::End,
            0 => origin,
            1 if float.abs() != 1.0 && float != 0.0 => 1.0_f64.copysign(float),
            2 => float.abs(),
            _ if !float.is_finite() => return Simpler::End,
            3 => float.trunc(),
            4..10 => format!("{float:.*e}", number - 4).parse().unwrap_or(float),
            10..20 if float.abs() > 1.0 => (float / 2_f64.powi(1 << (19 - number))).trunc(),
            20..64 if float.fract() == 0.0 => {
                float - (float / 2_f64.powi(number as i32 - 18)).trunc()
            }
            64.. => return Simpler::End,
            _ => float,
        };
        let simpler = self.rounded(simpler);
        if self.simplicity(&simpler, choice).is_lt() { Simpler::Is(simpler) } else { Simpler::Skip }
    }

    /// Whole numbers by their size, then fractions by their digits, and then the rest.
    fn simplicity(&self, first: &Choice, second: &Choice) -> Ordering {
        let key = |choice: &Choice| {
            let &Choice::Float(value) = choice else { return None };
            let digits = if value.fract() == 0.0 { 0 } else { self.digits(value.abs()) };
            Some((!value.is_finite(), digits, value.abs().to_bits(), value.is_sign_negative()))
        };
        key(first).cmp(&key(second))
    }

    /// An unusual NaN has its bits after it.
    fn spell(&self, choice: &Choice) -> String {
        match *choice {
            Choice::Float(value) if value.is_nan() && *choice != self.rounded(f64::NAN) => {
                format!("NaN.{:x}", value.to_bits())
            }
            Choice::Float(value) if self.is_single => format!("{:?}", value as f32),
            Choice::Float(value) => format!("{value:?}"),
            _ => String::new(),
        }
    }

    fn read(&self, text: &str) -> Option<Choice> {
        Some(Choice::Float(match text.strip_prefix("NaN.") {
            Some(bits) => f64::from_bits(u64::from_str_radix(bits, 16).ok()?),
            None if self.is_single => text.parse::<f32>().ok()?.into(),
            None => text.parse().ok()?,
        }))
    }

    fn in_style(&self, source: &mut Source) -> Option<Choice> {
        Some(self.rounded(match source.style {
            Style::Plain => self.uniform(source),
            Style::Small(bound) => {
                source.below(2 * bound) as f64 / source.pick(&[1.0, 1.0, 2.0, 10.0, -1.0])
            }
            Style::Cluster => {
                source.earlier.floats.first().copied()? + source.pick(&[0.0, 0.5, 1.0, -1.0])
            }
            Style::Rising if source.depth > 0 => {
                source.earlier.floats.last().copied()? + source.pick(&[0.0, 0.1, 0.5, 1.0])
            }
            _ => (source.theme() == Theme::Sparse && source.percent(40)).then_some(0.0)?,
        }))
    }

    fn related(&self, source: &mut Source) -> Option<Choice> {
        let at = source.one_of(source.earlier.floats.len())?;
        let earlier = source.earlier.floats[at];
        let choices = [
            earlier,
            earlier,
            earlier,
            -earlier,
            self.beside(earlier, true),
            self.beside(earlier, false),
            earlier + 1.0,
        ];
        Some(self.rounded(source.pick(&choices)))
    }

    fn numbered(&self, number: usize) -> Choice {
        self.rounded(match self.range() {
            (low, high) if low.is_finite() && high.is_finite() => {
                low + (high - low) / (number + 2) as f64
            }
            _ => (number + 1) as f64,
        })
    }
}
