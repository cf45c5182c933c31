//! Learns the widths of the numbers that a box hides.
//!
//! A number's width shows where its words give a number of the value's `Debug` text. Where a map
//! hides that too, widths are changed until the strategy reads as many words as its outline says.

use std::cell::Cell;
use std::rc::Rc;

use proptest::test_runner::Config;

use super::following::{Follower, Wish};
use super::outline::{Outline, Width};
use super::pilot::{Pilot, width_shown};
use super::pins::Pins;
use super::tree::AnyStrategy;
use crate::panic;
use crate::space::choice::{ShrinkStep, Source, Start, Style};

const MOST_FORECASTS: usize = 40;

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
            let is_hidden =
                |cell: &&Cell<Width>| hidden.iter().any(|one| std::ptr::eq(*one, *cell));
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
                unseen.retain(|&(_, other)| other != wanted);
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

/// What a strategy does with a seed, if its outline is right.
struct Forecast<'a> {
    seed: u128,
    /// Its numbers up to the first gap, each with the place from which it reads.
    draws: Vec<(usize, &'a Outline)>,
    /// How many it reads, unless there is a gap.
    words: Option<usize>,
}

fn forecast<'a>(outline: &'a Outline, source: &mut Source) -> Forecast<'a> {
    let mut aim = Follower::new(source, Wish { is_a_test: true, ..Wish::default() });
    let words = aim.follow(outline).then_some(aim.place);
    aim.pin_chars();
    Forecast { seed: aim.seed(), words: words.filter(|_| !aim.pins.is_spent()), draws: aim.draws }
}
