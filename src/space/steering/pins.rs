//! Finds a seed of proptest's XorShift stream that has chosen bits in chosen places.
//!
//! Each bit that the generator gives (Marsaglia, "Xorshift RNGs", 2003) is the XOR of some bits of
//! its first four words. So up to 128 wishes are a linear system over GF(2). The other bits stay
//! random, and the stream can neither run dry nor get stuck.

use std::cell::RefCell;
use std::sync::OnceLock;

use covary_engine::Random;
use proptest::prelude::Rng;
use proptest::test_runner::{Config, TestRunner};

use super::tree::AnyStrategy;
use crate::space::choice::Start;

/// No word further on is pinned or counted.
pub(super) const FARTHEST: usize = 1_024;

/// For each bit of a word, the bits of the first four words that it is the XOR of.
type Sources = [u128; 32];

thread_local!(static WORDS: RefCell<Vec<Sources>> = const { RefCell::new(Vec::new()) });

/// Equations in echelon form: that at an index has it as its highest bit.
#[derive(Clone)]
pub(crate) struct Pins {
    rows: [(u128, bool); 128],
    free: usize,
    /// Whether a pin was dropped, since it contradicted the earlier ones.
    pub(super) has_clashed: bool,
}

impl Pins {
    pub(crate) const NONE: Self = Self { rows: [(0, false); 128], free: 128, has_clashed: false };

    /// Whether later pins are dropped.
    pub(super) fn is_spent(&self) -> bool {
        self.free == 0
    }

    /// The bits `mask` of the word at `place` are to be those of `value`. What contradicts the
    /// earlier pins is dropped.
    pub(crate) fn pin(&mut self, place: usize, mask: u32, value: u32) {
        if mask != 0 && !self.is_spent() {
            self.require(&sources_of(place), mask, value);
        }
    }

    /// The same bits of two words are to be equal.
    pub(crate) fn equate(&mut self, place: usize, other: usize, mask: u32) {
        let (mut sources, others) = (sources_of(place), sources_of(other));
        sources.iter_mut().zip(others).for_each(|(mine, other)| *mine ^= other);
        self.require(&sources, mask, 0);
    }

    fn require(&mut self, sources: &Sources, mut mask: u32, values: u32) {
        while mask != 0 && self.free > 0 {
            let bit = 31 - mask.leading_zeros();
            mask ^= 1 << bit;
            let (mut row, mut value) = (sources[bit as usize], values >> bit & 1 == 1);
            while row != 0 {
                let (earlier, its_value) = &mut self.rows[127 - row.leading_zeros() as usize];
                if *earlier == 0 {
                    (*earlier, *its_value, self.free) = (row, value, self.free - 1);
                }
                (row, value) = (row ^ *earlier, value ^ *its_value);
            }
            self.has_clashed |= value;
        }
    }

    /// The same for a number of `words` words, the lowest first.
    pub(crate) fn pin_number(&mut self, place: usize, words: usize, mask: u128, value: u128) {
        for word in (0..words).rev() {
            self.pin(place + word, (mask >> (32 * word)) as u32, (value >> (32 * word)) as u32);
        }
    }

    /// A random one of the seeds that keep them.
    pub(crate) fn seed(&self, random: &mut Random) -> u128 {
        let (mut first, mut bit) = (u128::from(random.bits()) << 64 | u128::from(random.bits()), 0);
        while bit < 128 {
            let (row, value) = self.rows[bit];
            if row != 0 && ((row & first).count_ones() % 2 == 1) != value {
                first ^= 1 << bit;
            }
            bit += 1;
        }
        state_before(first)
    }
}

fn sources_of(place: usize) -> Sources {
    let place = place.min(FARTHEST);
    let at = |word: &Sources, bit: usize| if bit < 32 { word[bit] } else { 0 };
    WORDS.with_borrow_mut(|words| {
        while words.len() <= place {
            let (count, mut next) = (words.len(), [0; 32]);
            for (bit, sources) in next.iter_mut().enumerate() {
                *sources = match &words[..] {
                    [.., x, _, _, w] => {
                        let mixed = |bit: usize| {
                            if bit < 32 { x[bit] ^ at(x, bit.wrapping_sub(11)) } else { 0 }
                        };
                        w[bit] ^ at(w, bit + 19) ^ mixed(bit) ^ mixed(bit + 8)
                    }
                    _ => 1 << (32 * count + bit),
                };
            }
            words.push(next);
        }
        words[place]
    })
}

/// A state is the last four words, the oldest lowest.
fn next_state(state: u128) -> u128 {
    let (x, w) = (state as u32, (state >> 96) as u32);
    let mixed = x ^ x << 11;
    state >> 32 | u128::from(w ^ w >> 19 ^ mixed ^ mixed >> 8) << 96
}

/// That from which these four words come next.
pub(crate) fn state_before(mut state: u128) -> u128 {
    for _ in 0..4 {
        let (w, newest) = ((state >> 64) as u32, (state >> 96) as u32);
        let rest = newest ^ w ^ w >> 19;
        let mixed = rest ^ rest >> 8 ^ rest >> 16 ^ rest >> 24;
        state = state << 32 | u128::from(mixed ^ mixed << 11 ^ mixed << 22);
    }
    state
}

/// How many words `runner` has read since its stream was at `seed`, and its state now.
pub(crate) fn words_read(seed: u128, runner: &mut TestRunner) -> (usize, u128) {
    let mut rng = runner.rng().clone();
    let now =
        state_before((0..4).fold(0, |state, _| state >> 32 | u128::from(rng.next_u32()) << 96));
    let (mut state, mut count) = (seed, 0);
    while state != now && count < FARTHEST {
        (state, count) = (next_state(state), count + 1);
    }
    (count, now)
}

/// Whether this version of proptest reads its stream as is assumed here: a range by the top bits of
/// its words, and each arm of a union that is passed over as 16 more.
pub(crate) fn is_steerable() -> bool {
    static ANSWER: OnceLock<bool> = OnceLock::new();
    *ANSWER.get_or_init(|| {
        let mut pins = Pins::NONE;
        pins.pin(1, 0xf000_0000, u32::MAX);
        pins.pin(18, u32::MAX, 1 << 30);
        let start = Start::Pinned(pins.seed(&mut Random::new(0)));
        let arms = proptest::strategy::Union::new([0..1_u32, 1 << 20..1 << 21]);
        arms.grow(&mut start.runner(&Config::default()))
            .is_ok_and(|tree| tree.value().take::<u32>() == 5 << 18)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stream_has_the_pinned_bits_and_its_words_are_counted() {
        let mut random = Random::new(0);
        for _ in 0..50 {
            let wishes = [0, 40, 300].map(|start| {
                (start + random.below(40), random.bits() as u32, random.bits() as u32)
            });
            let mut pins = Pins::NONE;
            wishes.into_iter().for_each(|(place, mask, value)| pins.pin(place, mask, value));
            let seed = pins.seed(&mut random);
            let mut runner = Start::Pinned(seed).runner(&Config::default());
            let words = Vec::from_iter((0..340).map(|_| runner.rng().next_u32()));
            assert!(
                wishes.into_iter().all(|(place, mask, value)| (words[place] ^ value) & mask == 0)
            );
            assert_eq!(words_read(seed, &mut runner).0, 340);
        }
        assert!(is_steerable());
    }
}
