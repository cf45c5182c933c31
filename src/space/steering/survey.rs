//! What can be seen of a strategy from outside: its outline, and what some pilot draws show.

use covary_engine::Random;
use proptest::prelude::Rng;
use proptest::test_runner::Config;

use super::numbers::Numbers;
use super::outline::Outline;
use super::pins::{Pins, words_read};
use super::tree::AnyStrategy;
use crate::panic;
use crate::space::choice::Start;

/// Enough to see how many words a range reads where it need not draw again.
const PILOTS: usize = 16;
/// Only a number among at least so many is found in a stream by more than chance.
const WIDE: u128 = 1 << 12;
/// Later places seldom come again, so only so many numbers of a pilot are kept.
const FIRST_NUMBERS: usize = 5;

pub(crate) struct Survey {
    pub(crate) outline: Outline,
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
            words: 8,
            found: Vec::new(),
        }
    }

    pub(crate) fn new(strategy: &dyn AnyStrategy, config: &Config) -> Self {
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
        survey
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
            .map(|(bits, ..)| Outline::Any { bits: Some(bits) });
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
                    bits: Some(bits),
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
