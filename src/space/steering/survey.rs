//! What can be seen of a strategy from outside: its outline, and what some pilot draws show.

use std::rc::Rc;

use covary_engine::Random;
use proptest::prelude::Rng;
use proptest::test_runner::Config;

use super::aims::forecast;
use super::numbers::Numbers;
use super::outline::{Outline, Width};
use super::pins::{Pins, words_read};
use super::tree::AnyStrategy;
use crate::panic;
use crate::space::choice::{Source, Start, Style};

/// Enough to see how many words a range reads where it need not draw again.
const PILOTS: usize = 16;
/// Only a number among at least so many is found in a stream by more than chance.
const WIDE: u128 = 1 << 12;
/// Later places seldom come again, so only so many numbers of a pilot are kept.
const FIRST_NUMBERS: usize = 5;
/// So many ways to fill in hidden widths are tried, and each must foretell so many draws.
const GUESSES: usize = 24;
const FORECASTS: usize = 3;

pub(crate) struct Survey {
    pub(crate) outline: Outline,
    /// The same with its hidden widths filled in, in each way that was not refuted.
    guesses: Vec<Outline>,
    /// About how many it reads of its stream.
    pub(crate) words: usize,
    /// Where the outline has gaps: for each pilot, the places from which its numbers were read.
    pub(super) found: Vec<Vec<(usize, Outline)>>,
}

impl Survey {
    /// With no pilot, for a strategy that is made for one case.
    pub(crate) fn brief(strategy: &dyn AnyStrategy) -> Self {
        Self {
            outline: panic::catch(|| Outline::of(strategy)).unwrap_or(Outline::Unknown),
            guesses: Vec::new(),
            words: 8,
            found: Vec::new(),
        }
    }

    pub(crate) fn new(strategy: &dyn AnyStrategy, config: &Rc<Config>) -> Self {
        let (mut survey, mut random, mut counts) =
            (Self::brief(strategy), Random::new(0), Vec::new());
        let parts = survey.outline.parts();
        let has_gaps = parts
            .iter()
            .any(|part| matches!(part, Outline::Unknown | Outline::Begins(_) | Outline::Tree(_)));
        let is_a_range = matches!(survey.outline, Outline::Range { .. });
        for _ in 0..if has_gaps || is_a_range { PILOTS } else { 1 } {
            let seed = Pins::NONE.seed(&mut random);
            let mut runner = Start::Pinned(seed).runner(config);
            let text = panic::catch(|| {
                strategy
                    .grow(&mut runner)
                    .ok()
                    .filter(|_| has_gaps)
                    .map(|tree| format!("{:?}", tree.value()))
            });
            let (count, _) = words_read(seed, &mut runner);
            counts.push(count);
            if let Ok(Some(text)) = text {
                let mut runner = Start::Pinned(seed).runner(config);
                let words = Vec::from_iter((0..=count).map(|_| runner.rng().next_u32()));
                survey.found.extend(
                    Some(find(&Numbers::of(&text).wholes, &words, &parts))
                        .filter(|own| !own.is_empty()),
                );
            }
        }
        survey.words = if is_a_range { counts.into_iter().min() } else { counts.into_iter().max() }
            .unwrap_or(0);
        survey.guess_widths(strategy, config);
        survey
    }

    /// Keeps the guesses under which the strategy reads as many words as they say.
    fn guess_widths(&mut self, strategy: &dyn AnyStrategy, config: &Rc<Config>) {
        let (source, mut tried) =
            (&mut Source::new(0, Style::Plain, Rc::clone(config)), Vec::new());
        for number in 0..GUESSES {
            let (mut guess, mut wide) = (self.outline.clone(), Vec::new());
            for width in guess.widths().into_iter().filter(|width| **width == Width::Hidden) {
                let is_wide = source.percent([0, 100, 50, 25][number % 4]);
                *width = if is_wide { Width::Bits(64) } else { Width::OneWord };
                wide.push(is_wide);
            }
            if wide.is_empty() || tried.contains(&wide) {
                continue;
            }
            tried.push(wide);
            let comes_true = |_| {
                let Some((pins, words)) = forecast(&guess, source) else { return false };
                let seed = pins.seed(&mut source.random);
                let mut runner = Start::Pinned(seed).runner(config);
                let _ = panic::catch(|| strategy.grow(&mut runner).map(drop));
                words_read(seed, &mut runner).0 == words
            };
            if (0..FORECASTS).all(comes_true) {
                self.guesses.push(guess);
            }
        }
    }

    pub(super) fn likely_outline(&self, source: &mut Source) -> &Outline {
        match self.guesses.len() {
            count @ 1.. if source.percent(90) => &self.guesses[source.below(count)],
            _ => &self.outline,
        }
    }
}

/// The places in `words` that would give one of `numbers`, as any integer or in one of the ranges.
fn find(numbers: &[i128], words: &[u32], parts: &[&Outline]) -> Vec<(usize, Outline)> {
    let (numbers, mut found) = (&numbers[..numbers.len().min(2 * FIRST_NUMBERS)], Vec::new());
    let has = |number: i128| numbers.contains(&number);
    for place in 0..words.len() - 1 {
        let (word, long) =
            (words[place], u64::from(words[place + 1]) << 32 | u64::from(words[place]));
        let bits = [
            (64, long.into(), (long as i64).into()),
            (32, word.into(), (word as i32).into()),
            (16, (word as u16).into(), (word as i16).into()),
        ];
        let mut draw = bits
            .into_iter()
            .find(|&(_, plain, signed)| has(plain) || has(signed))
            .map(|(bits, ..)| Outline::Any { width: Width::Bits(bits) });
        for part in parts {
            if let &&Outline::Range { least, count: count @ WIDE.., .. } = part {
                let start = least.magnitude as i128 * if least.is_negative { -1 } else { 1 };
                let gives = |&(bits, read): &(u32, u128)| {
                    has(start.wrapping_add(((read * count) >> bits) as i128))
                };
                let width = [(64, long.into()), (32, word.into())].into_iter().find(gives);
                draw = draw.or(width.map(|(bits, _)| Outline::Range {
                    least,
                    count,
                    width: Width::Bits(bits),
                }));
            }
        }
        found.extend(draw.map(|draw| (place, draw)));
        if found.len() == FIRST_NUMBERS {
            break;
        }
    }
    found
}
