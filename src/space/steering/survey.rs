//! What can be seen of a strategy from outside: its outline, and what some pilot draws show.

use std::cell::Cell;
use std::rc::Rc;

use covary_engine::Random;
use proptest::prelude::Rng;
use proptest::test_runner::Config;

use super::numbers::Numbers;
use super::outline::{Outline, Width};
use super::pins::{Pins, words_read};
use super::tree::AnyStrategy;
use super::widths::{learn_widths, width_of_any, width_shown};
use crate::panic;
use crate::space::choice::Start;

/// Enough to see how many words a range reads where it need not draw again.
const PILOTS: usize = 16;
/// Only a number among at least so many is found in a stream by more than chance.
const WIDE: u128 = 1 << 12;
/// Later places seldom come again, so only so many numbers of a pilot are kept, from so many words.
const FIRST_NUMBERS: usize = 5;
const FARTHEST_FIND: usize = 160;

pub(crate) struct Survey {
    pub(crate) outline: Outline,
    /// Whether each value that it shrinks to is one that it could draw, as far as can be seen.
    pub(crate) may_be_walked: bool,
    pub(crate) has_gaps: bool,
    /// The numbers in its outline.
    pub(super) numbers: usize,
    /// About how many it reads of its stream.
    pub(super) words: usize,
    /// Where the outline has gaps: for each pilot, the places from which its numbers were read.
    pub(super) found: Vec<Vec<(usize, Outline)>>,
}

impl Survey {
    /// With no pilot, for a strategy that is made for one case.
    pub(crate) fn brief(strategy: &dyn AnyStrategy) -> Self {
        let (outline, may_be_walked) =
            panic::catch(|| Outline::of(strategy)).unwrap_or((Outline::Unknown, false));
        let is_a_gap = |part: &&Outline| {
            matches!(part, Outline::Unknown | Outline::FlatMap(_) | Outline::Tree { .. })
        };
        let (has_gaps, numbers) =
            (outline.parts().iter().any(is_a_gap), outline.widths(true).len());
        Self { outline, may_be_walked, has_gaps, numbers, words: 8, found: Vec::new() }
    }

    pub(crate) fn new(strategy: &dyn AnyStrategy, config: &Rc<Config>) -> Self {
        let (mut survey, mut random, mut counts) =
            (Self::brief(strategy), Random::new(0), Vec::new());
        let is_a_range = matches!(survey.outline, Outline::Range { .. } | Outline::Floats { .. });
        for _ in 0..if survey.has_gaps || is_a_range { PILOTS } else { 1 } {
            let pilot = Pilot::new(strategy, Pins::NONE.seed(&mut random), config, survey.has_gaps);
            counts.push(pilot.count);
            survey.found.extend(Some(pilot.find(&survey.outline)).filter(|own| !own.is_empty()));
        }
        survey.words = if is_a_range { counts.into_iter().min() } else { counts.into_iter().max() }
            .unwrap_or(0);
        match &survey.outline {
            Outline::Any { width } => width.set(width_of_any(strategy, survey.words, config)),
            Outline::Range { width, .. } => width.set(Width::of_words(survey.words.clamp(1, 4))),
            Outline::Floats { width, .. } => {
                width.set(Width::of_words(survey.words.clamp(2, 3) - 1))
            }
            outline => learn_widths(outline, strategy, config),
        }
        survey
    }
}

/// One value, drawn to be looked at.
pub(super) struct Pilot {
    /// How many words it has read.
    pub(super) count: usize,
    /// If it was printed: those words and one more, and the numbers of its text.
    pub(super) words: Vec<u32>,
    pub(super) numbers: Vec<i128>,
}

impl Pilot {
    pub(super) fn new(
        strategy: &dyn AnyStrategy,
        seed: u128,
        config: &Config,
        prints: bool,
    ) -> Self {
        let mut runner = Start::Pinned(seed).runner(config);
        let text = panic::catch(|| {
            let tree = strategy.grow(&mut runner).ok().filter(|_| prints)?;
            Some(format!("{:?}", tree.value()))
        });
        let (count, _) = words_read(seed, &mut runner);
        let Ok(Some(text)) = text else {
            return Self { count, words: Vec::new(), numbers: Vec::new() };
        };
        let mut runner = Start::Pinned(seed).runner(config);
        let words = Vec::from_iter((0..=count).map(|_| runner.rng().next_u32()));
        Self { count, words, numbers: Numbers::of(&text).wholes }
    }

    /// The places that would give one of its first numbers, as any integer or in a known range.
    fn find(mut self, outline: &Outline) -> Vec<(usize, Outline)> {
        self.numbers.truncate(2 * FIRST_NUMBERS);
        let (any, mut kinds) = (Outline::Any { width: Cell::new(Width::Hidden) }, outline.parts());
        kinds.retain(|part| matches!(part, Outline::Range { count: WIDE.., .. }));
        kinds.insert(0, &any);
        let draw_at = |place| {
            kinds.iter().find_map(|&kind| {
                let bits = width_shown(kind, place, &self).filter(|&bits| bits > 8)?;
                let draw = kind.clone();
                draw.width()?.set(Width::Bits(bits));
                Some((place, draw))
            })
        };
        let places = if self.numbers.is_empty() { 0 } else { self.words.len().min(FARTHEST_FIND) };
        (0..places).filter_map(draw_at).take(FIRST_NUMBERS).collect()
    }
}
