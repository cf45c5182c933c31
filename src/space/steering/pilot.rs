//! One value of a strategy, drawn to see which words of its stream it reads.

use super::numbers::Numbers;
use super::outline::{Outline, Width};
use super::pins::words_read;
use super::tree::AnyStrategy;
use crate::panic;
use crate::space::choice::Start;
use proptest::prelude::Rng;
use proptest::test_runner::Config;
use std::cell::Cell;

/// A smaller range has a number of the text by chance.
const TELLING: u128 = 16;
/// Only a number among at least so many is found in a stream by more than chance.
const WIDE: u128 = 1 << 12;
/// Later places seldom come again, so only so many numbers of a pilot are kept, from so many words.
const FIRST_NUMBERS: usize = 5;
const FARTHEST_FIND: usize = 160;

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
    pub(super) fn find(mut self, outline: &Outline) -> Vec<(usize, Outline)> {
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

/// The bits with which `draw` would have made a number of the pilot from its words at `place`.
pub(super) fn width_shown(draw: &Outline, place: usize, pilot: &Pilot) -> Option<u32> {
    let (&word, &next) = (pilot.words.get(place)?, pilot.words.get(place + 1)?);
    let read = u128::from(next) << 32 | u128::from(word);
    let has = |number: i128| pilot.numbers.contains(&number);
    let low_bits = |bits: u32| read & ((1 << bits) - 1);
    match *draw {
        Outline::Any { .. } => [64, 32, 16, 8].into_iter().find(|&bits| {
            has(low_bits(bits) as i128) || has((read as i128) << (128 - bits) >> (128 - bits))
        }),
        Outline::Range { least, count: count @ TELLING.., .. } => {
            let start = least.magnitude as i128 * if least.is_negative { -1 } else { 1 };
            let gives = |bits| start.wrapping_add(((low_bits(bits) * count) >> bits) as i128);
            match [has(gives(32)), has(gives(64))] {
                [true, false] => Some(32),
                [false, true] => Some(64),
                _ => None,
            }
        }
        _ => None,
    }
}
