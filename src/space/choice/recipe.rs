//! A strategy's value as plain data: a seed, and the shrinking steps taken since.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use proptest::test_runner::Config;

use super::script::Script;
use super::start::Start;

const STEPS_PER_DIGIT: usize = 5;
const RADIX: u32 = 1 << STEPS_PER_DIGIT;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ShrinkStep {
    Simplify,
    Complicate,
}

/// A bit for each step, the lowest first, as digits in base 32. A large value takes many thousands,
/// which are copied, compared and sent to a child for each run: as text, that is fast in a debug
/// build too.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct ShrinkPath {
    digits: String,
    /// The steps after those, and how many they are.
    rest: (u32, usize),
}

impl ShrinkPath {
    pub(crate) fn len(&self) -> usize {
        self.digits.len() * STEPS_PER_DIGIT + self.rest.1
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(crate) fn step(&self, place: usize) -> ShrinkStep {
        let digit = self.digits.as_bytes().get(place / STEPS_PER_DIGIT);
        let bits =
            digit.and_then(|&digit| char::from(digit).to_digit(RADIX)).unwrap_or(self.rest.0);
        if bits >> (place % STEPS_PER_DIGIT) & 1 == 1 {
            ShrinkStep::Simplify
        } else {
            ShrinkStep::Complicate
        }
    }

    pub(crate) fn push(&mut self, step: ShrinkStep) {
        let (bits, count) = self.rest;
        self.rest = (bits | u32::from(step == ShrinkStep::Simplify) << count, count + 1);
        if self.rest.1 == STEPS_PER_DIGIT {
            self.digits.extend(char::from_digit(std::mem::take(&mut self.rest).0, RADIX));
        }
    }

    fn starts_with(&self, start: &Self) -> bool {
        let mut rest = start.len() - start.rest.1..start.len();
        start.len() <= self.len()
            && self.digits.starts_with(&start.digits)
            && rest.all(|place| self.step(place) == start.step(place))
    }

    /// A last 1 marks the end.
    fn text(&self) -> String {
        let mut text = self.digits.clone();
        text.extend(char::from_digit(self.rest.0 | 1 << self.rest.1, RADIX));
        text
    }

    fn parse(text: &str) -> Option<Self> {
        let (digits, last) = text.split_at_checked(text.len().checked_sub(1)?)?;
        let last = u32::from_str_radix(last, RADIX).ok()?;
        let count = last.checked_ilog2()?;
        let path = Self { digits: digits.into(), rest: (last ^ 1 << count, count as usize) };
        digits.chars().all(|digit| digit.is_digit(RADIX)).then_some(path)
    }
}

#[derive(Clone)]
pub(crate) struct Recipe {
    /// Which of its generator's strategies it is for.
    pub(crate) class: usize,
    pub(crate) start: Start,
    pub(crate) path: ShrinkPath,
    /// The limits under which that strategy draws.
    pub(crate) config: Rc<Config>,
    /// The inferred class that it was drawn in, if any. It may have left that as it shrank.
    pub(crate) aim: Option<usize>,
    /// What made its path, if a walk did.
    pub(crate) script: Option<Rc<Script>>,
}

impl Recipe {
    pub(crate) fn new(class: usize, start: Start, config: &Rc<Config>) -> Self {
        Self {
            class,
            start,
            path: ShrinkPath::default(),
            config: Rc::clone(config),
            aim: None,
            script: None,
        }
    }

    /// The value that the seed gives, before any step.
    pub(crate) fn unshrunk(&self) -> Self {
        Self { aim: self.aim, ..Self::new(self.class, self.start, &self.config) }
    }

    pub(crate) fn is_on_the_way_to(&self, later: &Self) -> bool {
        (self.class, self.start) == (later.class, later.start) && later.path.starts_with(&self.path)
    }

    /// `START-STEPS`
    pub(crate) fn text(&self) -> String {
        format!("{}-{}", self.start, self.path.text())
    }

    pub(crate) fn parse(text: &str, class: usize, config: Rc<Config>) -> Option<Self> {
        let (start, steps) = text.split_once('-')?;
        Some(Self {
            path: ShrinkPath::parse(steps)?,
            ..Self::new(class, Start::parse(start)?, &config)
        })
    }
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        self.path.len() == other.path.len() && self.is_on_the_way_to(other)
    }
}

impl Hash for Recipe {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.class, self.start, &self.path).hash(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_path_survives_its_text() {
        for (length, bits) in
            (0..=11).flat_map(|length| (0..1 << length).map(move |bits| (length, bits)))
        {
            let step =
                |place: usize| [ShrinkStep::Complicate, ShrinkStep::Simplify][bits >> place & 1];
            let mut path = ShrinkPath::default();
            (0..length).for_each(|place| path.push(step(place)));
            let read = ShrinkPath::parse(&path.text()).unwrap();
            assert!(read == path && (0..length).all(|place| read.step(place) == step(place)));
        }
    }
}
