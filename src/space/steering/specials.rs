//! The special values that an aim gives to the numbers on its way.

use super::following::Follower;
use super::outline::{Outline, Width};
use super::shares::FloatAim;
use super::shares::WordSpan;
use crate::space::choice::Whole;

/// How many kinds of special value a draw has. The first of them are its corners: the least and
/// the greatest, and zero.
pub(super) const SPECIALS: usize = 16;
pub(super) const CORNERS: usize = 8;

impl<'a> Follower<'_, 'a> {
    pub(super) fn number(&mut self, draw: &'a Outline) {
        let width = draw.width().map_or(Width::Bits(64), |cell| cell.get());
        let bits = match width {
            Width::Bits(bits) => bits,
            Width::OneWord => self.source.pick(&[8, 16, 32, 32, 32]),
            _ if self.wish.is_a_test => 32 * draw.words_assumed() as u32,
            Width::Hidden => self.source.pick(&[8, 16, 32, 32, 64, 64, 64]),
        };
        let is_special =
            self.draws.len() >= self.wish.skipped && self.source.percent(self.wish.chance);
        let (place, words) = (self.place, bits.div_ceil(32) as usize);
        self.place += words;
        let decisive_bits = match *draw {
            Outline::Select(count) => self.range((place, words), (Whole::ZERO, count), is_special),
            Outline::Range { least, count, .. } => {
                self.range((place, words), (least, count), is_special)
            }
            Outline::Floats { ends, .. } => self.floats((place, words.min(2)), ends, is_special),
            _ if bits == 1 => 0,
            _ if is_special => {
                self.pin_any(place, bits);
                0
            }
            _ if width == Width::Bits(bits) => u128::MAX >> (128 - bits),
            _ => u128::MAX >> (128 - 32 * words),
        };
        if self.wish.repeats && decisive_bits != 0 {
            self.repeat(place, draw, decisive_bits);
        }
        self.draws.push((place, draw));
    }

    /// Perhaps gives the number at `place` the bits `mask` of an earlier one of its kind.
    fn repeat(&mut self, place: usize, draw: &Outline, mask: u128) {
        let like = Vec::from_iter(self.draws.iter().filter(|other| other.1.reads_like(draw)));
        if let Some(at) = self.source.one_of(like.len()).filter(|_| self.source.percent(70)) {
            for word in 0..(self.place - place).min(4) {
                self.pins.equate(place + word, like[at].0 + word, (mask >> (32 * word)) as u32);
            }
            self.has_repeated = true;
        }
    }

    fn special(&mut self) -> usize {
        let (favourite, loyalty) = self.wish.favourite;
        if self.source.percent(loyalty) {
            favourite
        } else {
            self.source.below(self.wish.kinds.max(1))
        }
    }

    /// Gives the bits that decide it, nearly always, unless it has pinned them.
    fn range(
        &mut self,
        at: WordSpan,
        range @ (least, count): (Whole, u128),
        is_special: bool,
    ) -> u128 {
        let index = if is_special {
            let base: u128 = self.source.pick(&[2, 2, 10]);
            let most = least.plus(Whole::of(count)).magnitude.max(1).ilog(base);
            let power =
                Whole::of(base.pow(most - self.source.below(most.min(8) as usize + 1) as u32));
            let near = self.source.pick(&[-1, 0, 0, 1]);
            let of_value = |value: Whole| value.minus(least).max(Whole::ZERO).magnitude;
            match self.special() {
                0 => of_value(Whole::ZERO),
                1..4 => 0,
                4..8 => count - 1,
                8 => count / 2,
                9 | 10 => 1,
                11 => count.saturating_sub(2),
                12 => of_value(Whole::ZERO.offset(near)),
                _ => of_value(power.offset(near)),
            }
        } else if self.is_decisive {
            self.source.up_to(count - 1)
        } else {
            return u128::MAX << (32 * at.1 as u32).saturating_sub(count.ilog2() + 4);
        };
        self.pins.pin_integer(at, range, index.min(count - 1));
        0
    }

    /// How many words a float reads depends on its size, so each is pinned at least roughly.
    fn floats(&mut self, at: WordSpan, ends @ [low, high]: [f64; 2], is_special: bool) -> u128 {
        let inside = low + (high - low) * (self.source.below(64) as f64 + 0.5) / 64.0;
        let wanted = match self.special() {
            _ if self.wish.repeats => low.midpoint(high) + (high - low) * 0.49,
            _ if !is_special => inside,
            0..4 => low,
            4..8 => high,
            8..11 => self.source.pick(&[1.0, 1.0, -1.0, 0.5]),
            11 | 12 => inside.floor() + 0.5,
            _ => inside.round(),
        };
        // Zero takes more pins than there are. A walk reaches it.
        let wanted = Some(wanted.clamp(low, high)).filter(|&float| float != 0.0);
        let is_rough = !is_special || wanted.is_none();
        let aim = if is_rough { FloatAim::Rough } else { FloatAim::Exact };
        self.place = self.pins.pin_float(at, ends, wanted.unwrap_or(inside), aim);
        u128::MAX >> (128 - 32 * at.1) | 1 << (32 * (self.place - at.0).min(4) - 1)
    }

    /// Whether it has a sign is not known.
    fn pin_any(&mut self, place: usize, bits: u32) {
        let (all, top) = (u128::MAX >> (128 - bits), 1 << (bits - 1));
        let power = 1_u128 << self.source.pick(&[7, 8, 16, 31, 32, bits / 2]).min(bits - 1);
        let near = self.source.pick(&[-1, 0, 0, 1]);
        let value = match self.special() {
            0 | 1 => 0,
            2 | 3 => top,
            4..7 => all,
            7 => top - 1,
            8 | 9 => 1,
            10 => self.source.pick(&[all - 1, top + 1, top - 2]),
            11 => self.source.up_to(16),
            _ => power.wrapping_add_signed(near),
        };
        self.pins.pin_number(place, bits.div_ceil(32) as usize, all, value);
    }

    /// An end of whatever draw reads the word at `place`, be that its only word or its high one.
    pub(super) fn pin_blindly(&mut self, place: usize) {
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
