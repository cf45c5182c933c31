//! What can be seen of a strategy from outside: its outline, and what some pilot draws show.

use std::rc::Rc;

use covary_engine::Random;
use proptest::test_runner::Config;

use super::outline::{Outline, Width};
use super::pilot::Pilot;
use super::pins::Pins;
use super::tree::AnyStrategy;
use super::widths::{learn_widths, width_of_any};
use crate::panic;

/// Enough to see how many words a range reads where it need not draw again.
const PILOTS: usize = 16;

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
            survey
                .found
                .extend(Some(pilot.find(&survey.outline)).filter(|places| !places.is_empty()));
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
