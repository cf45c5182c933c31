//! Which words of a strategy's stream to pin, and to what.

use super::outline::{Outline, Width};
use super::pins::Pins;
use super::survey::Survey;
use crate::space::choice::{Source, Whole};

/// The words that a union reads for its pick, and for each arm that it passes over.
const PICK: usize = 2;
const PASSED_ARM: usize = 16;
/// Each value of a range with no more than this is a class.
const FEW: u128 = 12;
/// The same for a `select`.
const FEW_SELECTED: u128 = 128;
/// Pins are spent long before this many parts.
const MOST_PARTS: usize = 24;

/// A level that a strategy's outline shows, with the pins that give it.
pub(crate) struct InferredClass {
    pub(crate) label: String,
    pub(crate) pins: Pins,
}

/// Those of a strategy that is one range, pick or union, and that has read so many `words`.
pub(crate) fn inferred_classes(outline: &Outline, words: usize) -> Vec<InferredClass> {
    let (mut all, mut add) = (Vec::new(), Vec::new());
    let (least, count, few) = match *outline {
        Outline::Range { least, count, .. } if words <= 2 => (least, count, FEW),
        Outline::Select(count) => (Whole::ZERO, count, FEW_SELECTED),
        Outline::Any { width: Width::Bits(1) } => (Whole::ZERO, 2, FEW),
        Outline::Union(_) => {
            add_arms(outline, 0, Pins::NONE, &mut all);
            return all;
        }
        _ => return all,
    };
    if count <= few {
        add.extend((0..count).map(|place| (format!("choice {}", place + 1), place)));
    } else {
        let ends =
            [("first", 0), ("second", 1), ("second to last", count - 2), ("last", count - 1)];
        let zero = (least.is_negative && (2..count - 2).contains(&least.magnitude))
            .then_some(("zero", least.magnitude));
        add.extend(ends.into_iter().chain(zero).map(|(label, place)| (label.to_owned(), place)));
    }
    for (label, place) in add {
        let mut pins = Pins::NONE;
        pin_share(&mut pins, (0, words), place..place + 1, count);
        all.push(InferredClass { label, pins });
    }
    all.extend((count > few).then(|| InferredClass { label: "any".to_owned(), pins: Pins::NONE }));
    all
}

/// A derive nests its unions from the tenth arm on.
fn add_arms(outline: &Outline, place: usize, pins: Pins, all: &mut Vec<InferredClass>) {
    let Outline::Union(arms) = outline else {
        return all.push(InferredClass { label: format!("arm {}", all.len() + 1), pins });
    };
    for arm in (0..arms.len()).filter(|&arm| arms[arm].0 > 0) {
        let mut pins = pins.clone();
        let next = pin_arm(&mut pins, place, arms, arm);
        add_arms(&arms[arm].1, next, pins, all);
    }
}

/// Gives the place from which that arm reads.
fn pin_arm(pins: &mut Pins, place: usize, arms: &[(u128, Outline)], arm: usize) -> usize {
    let weight = |arms: &[(u128, Outline)]| arms.iter().map(|own| own.0).sum();
    pin_share(pins, (place, PICK), weight(&arms[..arm])..weight(&arms[..=arm]), weight(arms));
    place + PICK + PASSED_ARM * arm
}

/// A uniform draw below `count` is to fall in `wanted`. It is the top of the product of `count` and
/// its words (Lemire, 2019), so their own top bits decide it.
fn pin_share(
    pins: &mut Pins,
    (place, words): (usize, usize),
    wanted: std::ops::Range<u128>,
    count: u128,
) {
    let bits = 32 * words.min(2) as u32;
    let greatest_below = |end: u128| {
        if end >= count {
            u128::MAX >> (128 - bits)
        } else {
            (end << bits).div_ceil(count).saturating_sub(1)
        }
    };
    let (low, high) = (greatest_below(wanted.start), greatest_below(wanted.end));
    // A block of the words inside the share, or else the one word that is never drawn again.
    let (value, free) = match ((high - low) / 4).checked_ilog2() {
        Some(free @ 8..) => (low.midpoint(high), free),
        _ => (high, 0),
    };
    pins.pin_number(place + words.saturating_sub(2), words.min(2), u128::MAX << free, value);
}

/// Some draws at their ends or extremes.
pub(crate) fn to_extremes(survey: &Survey, source: &mut Source) -> Pins {
    let (Survey { words, found, .. }, outline) = (survey, survey.likely_outline(source));
    let (chance, favourite) = (source.pick(&[20, 35, 50, 75, 100]), source.below(SPECIALS));
    let mut aim = Aim::new(source, chance, favourite);
    if aim.source.percent(95) && aim.follow(outline) {
        return aim.pins;
    } else if !found.is_empty() && aim.source.percent(80) {
        let known = std::mem::replace(&mut aim.place, 0);
        (aim.parts, aim.chance) = (0, 90);
        for (place, draw) in
            found[aim.source.below(found.len())].iter().filter(|own| own.0 >= known)
        {
            aim.place = *place;
            aim.follow(draw);
        }
        if aim.parts > 0 {
            return aim.pins;
        }
        aim.place = known;
    }
    let reach = aim
        .source
        .pick(&[1, 1, 2, 2, 4, 8, 24, *words])
        .min(words.saturating_sub(aim.place).max(2));
    for _ in 0..aim.source.pick(&[1, 1, 2, 2, 3, 4, 6]).min(reach) {
        let place = aim.place + aim.source.below(reach);
        aim.pin_blindly(place);
    }
    aim.pins
}

/// Short lists, which a walk can afford.
pub(crate) fn to_something_short(survey: &Survey, source: &mut Source) -> Pins {
    let outline = survey.likely_outline(source);
    let mut aim = Aim::new(source, 0, 0);
    if !aim.follow(outline) && !aim.has_met_a_list {
        for place in aim.place..aim.place + 6 {
            let top = aim.source.pick(&[0, 0, 0, 0, 2, 3, 4]);
            aim.pins.pin(place, !(u32::MAX >> top), 0);
        }
    }
    aim.pins
}

/// Short lists in which numbers repeat, if the outline shows two that can.
pub(crate) fn to_repeats(survey: &Survey, source: &mut Source) -> Option<Pins> {
    let outline = survey.likely_outline(source);
    let mut aim = Aim { earlier: Some(Vec::new()), ..Aim::new(source, 0, 0) };
    aim.follow(outline);
    aim.has_repeated.then_some(aim.pins)
}

/// Some pins, and how many words the strategy then reads if `outline` is right.
pub(super) fn forecast(outline: &Outline, source: &mut Source) -> Option<(Pins, usize)> {
    let mut aim = Aim::new(source, 0, 0);
    aim.follow(outline).then_some((aim.pins, aim.place))
}

/// How many kinds of special value a draw has.
const SPECIALS: usize = 12;

/// Goes through an outline as its strategy will go through its stream.
struct Aim<'a> {
    source: &'a mut Source,
    pins: Pins,
    place: usize,
    /// In percent, that a number gets a special value.
    chance: usize,
    /// The kind that most of them get, so that they meet.
    favourite: usize,
    parts: usize,
    has_met_a_list: bool,
    /// If numbers are to repeat: where each was read, with its words and how many values it has.
    earlier: Option<Vec<(usize, (usize, u128))>>,
    has_repeated: bool,
}

impl<'a> Aim<'a> {
    fn new(source: &'a mut Source, chance: usize, favourite: usize) -> Self {
        Self {
            source,
            pins: Pins::NONE,
            place: 0,
            chance,
            favourite,
            parts: 0,
            has_met_a_list: false,
            earlier: None,
            has_repeated: false,
        }
    }

    /// Tells whether the place after it is known.
    fn follow(&mut self, outline: &Outline) -> bool {
        self.parts += 1;
        match *outline {
            _ if self.parts > MOST_PARTS => return false,
            Outline::Unknown | Outline::Tree(_) => return false,
            Outline::Filtered(ref inner) => return self.follow(inner),
            Outline::Constant => {}
            Outline::Select(count) => self.range(Whole::ZERO, count, 2),
            Outline::Range { least, count, width } => {
                let words = self.bits(width).div_ceil(32) as usize;
                self.range(least, count, words);
            }
            Outline::Any { width } => {
                let bits = self.bits(width);
                let words = bits.div_ceil(32) as usize;
                if bits > 1 && self.source.percent(self.chance) {
                    self.pin_any(self.place, bits);
                } else if bits > 1 {
                    let bits = if width == Width::Bits(bits) { bits } else { 32 * words as u32 };
                    self.repeat((words, 0), u128::MAX >> (128 - bits));
                }
                self.place += words;
            }
            Outline::Union(ref arms) => {
                let arm = self.source.below(arms.len());
                self.place = pin_arm(&mut self.pins, self.place, arms, arm);
                return arms[arm].0 > 0 && self.follow(&arms[arm].1);
            }
            Outline::Tuple(ref members) => return members.iter().all(|member| self.follow(member)),
            Outline::List { least, count, ref element } => {
                let length = match (self.chance, self.source.below(8)) {
                    (1.., 0) => least,
                    (1.., 1 | 2) => least + count - 1,
                    (1.., 3) => least + self.source.up_to(count - 1),
                    _ => self
                        .source
                        .pick(&[1, 2, 2, 3, 3, 4, 4, 5, 6, 8])
                        .clamp(least, least + count - 1),
                };
                pin_share(
                    &mut self.pins,
                    (self.place, 1),
                    length - least..length - least + 1,
                    count,
                );
                (self.place, self.has_met_a_list) = (self.place + 1, true);
                return (0..length).all(|_| self.follow(element));
            }
            Outline::Begins(ref start) => {
                self.follow(start);
                return false;
            }
        }
        true
    }

    fn bits(&mut self, width: Width) -> u32 {
        match width {
            Width::Bits(bits) => bits,
            Width::OneWord => self.source.pick(&[8, 16, 32, 32]),
            Width::Hidden => self.source.pick(&[8, 16, 32, 32, 64, 64, 64]),
        }
    }

    /// Perhaps gives the number in hand the bits `mask` of an earlier one of its kind.
    fn repeat(&mut self, kind @ (words, _): (usize, u128), mask: u128) {
        let Some(earlier) = &mut self.earlier else { return };
        let like = Vec::from_iter(earlier.iter().filter(|own| own.1 == kind).map(|own| own.0));
        earlier.push((self.place, kind));
        if let Some(at) = self.source.one_of(like.len()).filter(|_| self.source.percent(70)) {
            for word in 0..words {
                self.pins.equate(self.place + word, like[at] + word, (mask >> (32 * word)) as u32);
            }
            self.has_repeated = true;
        }
    }

    fn special(&mut self) -> usize {
        if self.source.percent(45) { self.favourite } else { self.source.below(SPECIALS) }
    }

    fn range(&mut self, least: Whole, count: u128, words: usize) {
        if self.source.percent(self.chance) {
            let (power, near) = (
                1 << self.source.below(count.ilog2() as usize + 1),
                self.source.pick(&[-1, 0, 0, 1]),
            );
            let of_value = |value: Whole| {
                Some(value.minus(least))
                    .filter(|own| !own.is_negative)
                    .map_or(0, |own| own.magnitude)
            };
            let place = match self.special() {
                0..3 => 0,
                3..7 => count - 1,
                7 => 1,
                8 => count.saturating_sub(2),
                9 => of_value(Whole::ZERO),
                10 => of_value(Whole::ZERO.offset(near)),
                _ => of_value(Whole::of(power).offset(near)),
            }
            .min(count - 1);
            pin_share(&mut self.pins, (self.place, words), place..place + 1, count);
        } else {
            // Its top bits decide it, nearly always.
            let free = (32 * words as u32).saturating_sub(count.ilog2() + 4);
            self.repeat((words, count), u128::MAX << free);
        }
        self.place += words;
    }

    /// Whether it has a sign is not known.
    fn pin_any(&mut self, place: usize, bits: u32) {
        let (all, top) = (u128::MAX >> (128 - bits), 1 << (bits - 1));
        let power = 1_u128 << self.source.pick(&[7, 8, 16, 31, 32, bits / 2]).min(bits - 1);
        let near = self.source.pick(&[-1, 0, 0, 1]);
        let value = match self.special() {
            0 | 1 => 0,
            2 | 9 => top,
            3..6 => all,
            6 => top - 1,
            7 => 1,
            8 => self.source.pick(&[all - 1, top + 1, top - 2]),
            10 => self.source.up_to(16),
            _ => power.wrapping_add_signed(near),
        };
        self.pins.pin_number(place, bits.div_ceil(32) as usize, all, value);
    }

    /// An end of whatever draw reads the word at `place`, be that its only word or its high one.
    fn pin_blindly(&mut self, place: usize) {
        let top = !(u32::MAX >> self.source.pick(&[4, 8, 12, 16, 20]));
        match self.source.below(10) {
            0..4 => self.pins.pin(place, top, u32::MAX),
            4..6 => self.pins.pin(place, top, 0),
            6 => self.pins.pin_number(place, 2, u128::MAX, u128::MAX),
            // `rand` draws again after a word of zero.
            7 => self.pins.pin_number(place, 2, u128::MAX, 1),
            _ => {
                let bits = self.source.pick(&[8, 16, 32, 32, 64, 64]);
                self.pin_any(place, bits);
            }
        }
    }
}
