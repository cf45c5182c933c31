//! The levels that a strategy's outline shows.

use super::outline::{Outline, Width};
use super::pins::Pins;
use super::survey::Survey;
use crate::space::choice::Whole;

/// Each value of a range with no more than this is a class.
const FEW: u128 = 12;
/// The same for a `select`.
const FEW_SELECTED: u128 = 128;

/// A level, with the pins that give it.
pub(crate) struct InferredClass {
    pub(crate) label: String,
    pub(crate) pins: Pins,
    /// Whether it takes one step of shrinking too. No pins give zero as a float, and the
    /// stream has no four words of zero.
    pub(crate) is_simplified: bool,
}

/// Those of a strategy that is one number, pick or union.
pub(crate) fn inferred_classes(survey: &Survey) -> Vec<InferredClass> {
    let (Survey { outline, words, .. }, mut all) = (survey, Vec::new());
    let (words, width) = (*words, outline.width().map(|cell| cell.get()));
    let mut add = |label: &str, pin: &dyn Fn(&mut Pins)| {
        let mut pins = Pins::NONE;
        pin(&mut pins);
        all.push(InferredClass { label: label.to_owned(), pins, is_simplified: false });
    };
    let (least, count, few) = match (outline, width) {
        (&Outline::Range { least, count, .. }, _) if matches!(words, 1 | 2) => (least, count, FEW),
        (&Outline::Select(count), _) if matches!(words, 1 | 2) => {
            (Whole::ZERO, count, FEW_SELECTED)
        }
        (Outline::Any { .. }, Some(Width::Bits(1))) => (Whole::ZERO, 2, FEW),
        // Whether it has a sign is not known, so these are the extremes of both readings.
        (Outline::Any { .. }, Some(Width::Bits(bits))) => {
            let (ones, top) = (u128::MAX >> (128 - bits), 1 << (bits - 1));
            #[rustfmt::skip]
            let values = [
                ("zero", 0), ("one", 1), ("all but the top bit", top - 1), ("the top bit", top),
                ("all bits", ones),
            ];
            for (label, value) in values {
                add(label, &|pins| pins.pin_number(0, words, ones, value));
            }
            add("any", &|_| ());
            if bits == 128 {
                (all[0].pins, all[0].is_simplified) = (all[1].pins.clone(), true);
                all.retain(|made| survey.may_be_walked || !made.is_simplified);
            }
            return all;
        }
        (&Outline::Floats { ends: ends @ [low, high], .. }, _) if matches!(words, 2 | 3) => {
            let zero = (low < 0.0 && high > 0.0).then_some(("zero", 0.0));
            let values = Vec::from_iter([("first", low), ("last", high)].into_iter().chain(zero));
            for &(label, value) in &values {
                add(label, &|pins| *pins = Pins::of_float(outline.words_assumed(), ends, value));
            }
            add("any", &|_| ());
            // The first step of shrinking gives the value that is nearest to zero.
            let is_simplest = |&(_, value): &(_, f64)| {
                value == 0.0 || survey.may_be_walked && value == 0_f64.clamp(low, high)
            };
            if let Some(at) = values.iter().position(is_simplest) {
                (all[at].pins, all[at].is_simplified) = (Pins::NONE, true);
            }
            all.retain(|made| {
                !made.pins.is_spent() && (survey.may_be_walked || !made.is_simplified)
            });
            return all;
        }
        (Outline::Union(_), _) => {
            add_arms(outline, 0, Pins::NONE, &mut all);
            return all;
        }
        _ => return all,
    };
    let mut add_integer = |label: &str, index| {
        add(label, &|pins| pins.pin_integer((0, words), (least, count), index));
    };
    if count <= few {
        let label = |index: u128| match outline {
            Outline::Range { .. } => least.plus(Whole::of(index)).to_string(),
            _ => format!("choice {}", index + 1),
        };
        (0..count).for_each(|index| add_integer(&label(index), index));
        return all;
    }
    let ends = [("first", 0), ("second", 1), ("second to last", count - 2), ("last", count - 1)];
    let zero = (least.is_negative && (2..count - 2).contains(&least.magnitude))
        .then_some(("zero", least.magnitude));
    ends.into_iter().chain(zero).for_each(|(label, index)| add_integer(label, index));
    add("any", &|_| ());
    all
}

/// A derive nests its unions from the tenth arm on.
fn add_arms(outline: &Outline, place: usize, pins: Pins, all: &mut Vec<InferredClass>) {
    let Outline::Union(arms) = outline else {
        return all.push(InferredClass {
            label: format!("arm {}", all.len() + 1),
            pins,
            is_simplified: false,
        });
    };
    for arm in (0..arms.len()).filter(|&arm| arms[arm].0 > 0) {
        let mut pins = pins.clone();
        let next = pins.pin_arm(place, arms, arm);
        add_arms(&arms[arm].1, next, pins, all);
    }
}

/// Whether the inferred class of this `label` holds a single value.
pub(crate) fn is_one_value(label: &str) -> bool {
    label != "any" && !label.starts_with("arm ")
}
