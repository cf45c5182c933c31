//! Learns the widths of the numbers that a box hides.
//!
//! A number's width shows where its words give a number of the value's `Debug` text. Where a map
//! hides that too, widths are changed until the strategy reads as many words as its outline says.

use std::cell::Cell;
use std::rc::Rc;

use proptest::test_runner::Config;

use super::aims::{Forecast, forecast};
use super::outline::{Outline, Width};
use super::pins::Pins;
use super::survey::Pilot;
use super::tree::AnyStrategy;
use crate::panic;
use crate::space::choice::{ShrinkStep, Source, Start, Style};

const MOST_FORECASTS: usize = 40;
/// A smaller range has a number of the text by chance.
const TELLING: u128 = 16;

pub(super) fn learn_widths(outline: &Outline, strategy: &dyn AnyStrategy, config: &Rc<Config>) {
    let mut hidden = outline.widths(true);
    hidden.retain(|width| width.get() == Width::Hidden);
    let current = || Vec::from_iter(hidden.iter().map(|width| width.get()));
    let (source, mut streak) = (&mut Source::new(0, Style::Plain, Rc::clone(config)), 0);
    let mut best = (0, current());
    for _ in 0..MOST_FORECASTS {
        if streak >= 3 * hidden.len() {
            break;
        }
        let Forecast { seed, draws, words } = forecast(outline, source);
        let pilot = Pilot::new(strategy, seed, config, true);
        let (mut unseen, mut has_moved) = (Vec::new(), false);
        for (place, draw) in draws {
            let is_hidden = |own: &&Cell<Width>| hidden.iter().any(|one| std::ptr::eq(*one, *own));
            let Some(width) = draw.width().filter(is_hidden) else { continue };
            let words = draw.words_assumed();
            match width_shown(draw, place, &pilot) {
                Some(bits) => width.set(Width::Bits(bits)),
                None => unseen.push((width, words)),
            }
            // The later draws were then looked for in the wrong places.
            has_moved = draw.words_assumed() != words;
            if has_moved {
                break;
            }
        }
        match words {
            _ if has_moved => streak = 0,
            Some(words) if words != pilot.count => {
                let wanted = if words < pilot.count { 2 } else { 1 };
                unseen.retain(|&(_, own)| own != wanted);
                if !unseen.is_empty() {
                    unseen[source.below(unseen.len())].0.set(Width::of_words(wanted));
                    streak = 0;
                }
            }
            Some(_) => {
                // Only a byte is taken for its own width by chance.
                unseen.into_iter().for_each(|(width, words)| match width.get() {
                    Width::Hidden | Width::Bits(8) => width.set(Width::of_words(words)),
                    _ => {}
                });
                streak += 1;
            }
            None => streak += 1,
        }
        if streak >= best.0 {
            best = (streak, current());
        }
    }
    hidden.into_iter().zip(best.1).for_each(|(width, learned)| width.set(learned));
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

/// For a strategy that is just `any` number, and has read so many `words`. Each step of its
/// shrinking halves that number, so their count shows its bits, also behind a map.
pub(super) fn width_of_any(strategy: &dyn AnyStrategy, words: usize, config: &Config) -> Width {
    let steps = || {
        let mut pins = Pins::NONE;
        // Far from zero at any width, with a sign or without.
        pins.pin(0, u32::MAX, 0x9090_9090);
        let start = Start::Pinned(pins.seed(&mut covary_engine::Random::new(0)));
        let mut tree = strategy.grow(&mut start.runner(config)).ok()?;
        Some((0..40_u32).take_while(|_| tree.step(ShrinkStep::Simplify)).count() as u32)
    };
    match (words, panic::catch(steps).ok().flatten()) {
        (2 | 4, _) => Width::Bits(32 * words as u32),
        (_, Some(1)) => Width::Bits(1),
        (_, Some(steps @ (7 | 8 | 15 | 16 | 31 | 32))) => Width::Bits(steps.next_multiple_of(8)),
        _ => Width::OneWord,
    }
}
