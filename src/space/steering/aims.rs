//! Which words of a strategy's stream to pin, and to what. Each aim gives a seed of that stream.

use super::outline::{Outline, Width};
use super::pins::{FARTHEST, Pins};
use super::shares::{CHILD_SEED, PICK, Words};
use super::survey::Survey;
use crate::space::choice::{Source, Whole};

/// Pins are spent long before this many parts.
const MOST_PARTS: usize = 160;
/// A list with more elements has too many to pin them all.
const FEW_ELEMENTS: u128 = 8;
/// How many kinds of special value a draw has. The first of them are its corners: the least and
/// the greatest, and zero.
const SPECIALS: usize = 16;
const CORNERS: usize = 8;
/// How often a value is drawn to learn how many words a gap in its outline reads.
const TRIES_AT_A_GAP: usize = 6;
/// No try is made after those before have read so many words.
const WORDS_AT_A_GAP: usize = 300;

/// Draws the value of a seed, and tells how many words that read.
pub(crate) type Measure<'a> = &'a dyn Fn(u128) -> usize;

/// What the numbers of one value are to be.
#[derive(Clone, Copy, Default)]
struct Wish {
    /// In percent, that a number gets a special value.
    chance: usize,
    /// How many of the kinds it may get.
    kinds: usize,
    /// A kind, and the percent of them that get it, so that they meet.
    favourite: (usize, usize),
    /// How many of the first are left alone, since the pins may not last for them all.
    skipped: usize,
    /// Whether a list is long, and most of its elements take the same arm.
    is_one_sided: bool,
    repeats: bool,
    /// Whether it is only to test the outline: trees are leaves, and hidden widths the likeliest.
    is_a_test: bool,
}

/// Some draws at their ends or extremes, or with `corners` as many as can be.
pub(crate) fn to_extremes(
    survey: &Survey,
    corners: bool,
    source: &mut Source,
    measure: Measure<'_>,
) -> u128 {
    let Survey { outline, words, found, .. } = survey;
    let (chance, kinds, loyalty) = match corners {
        true => (source.pick(&[70, 100, 100]), CORNERS, source.pick(&[0, 0, 0, 100])),
        false => (source.pick(&[20, 35, 50, 75, 100]), SPECIALS, 45),
    };
    let wish = Wish {
        chance,
        kinds,
        favourite: (source.below(kinds), loyalty),
        skipped: if source.percent(50) { source.below(survey.numbers.max(2) - 1) } else { 0 },
        is_one_sided: !corners && source.percent(20),
        ..Wish::default()
    };
    if survey.has_gaps
        && source.percent(65)
        && let Some(seed) = across_a_gap(outline, wish, source, measure)
    {
        return seed;
    }
    let mut aim = Aim::new(source, wish);
    if aim.source.percent(95) && aim.follow(outline) {
        return aim.seed();
    } else if !found.is_empty() && aim.source.percent(80) {
        let known = std::mem::replace(&mut aim.place, 0);
        (aim.parts, aim.wish.chance, aim.wish.skipped) = (0, 90, 0);
        for (place, draw) in
            found[aim.source.below(found.len())].iter().filter(|own| own.0 >= known)
        {
            aim.place = *place;
            aim.follow(draw);
        }
        if aim.parts > 0 {
            return aim.seed();
        }
        aim.place = known;
    }
    let reach = aim
        .source
        .pick(&[1, 1, 2, 2, 4, 8, 24, *words])
        .min(words.saturating_sub(aim.place).max(2));
    for _ in 0..aim.source.pick(&[1, 1, 2, 2, 3, 4, 6]).min(reach) {
        let place = aim.place + aim.source.below(reach);
        aim.pin_blindly(place);
    }
    aim.seed()
}

/// Short lists, which a walk can afford.
pub(crate) fn to_something_short(survey: &Survey, source: &mut Source) -> u128 {
    let mut aim = Aim::new(source, Wish::default());
    if !aim.follow(&survey.outline) && !aim.has_met_a_list {
        for place in aim.place..aim.place + 6 {
            let top = aim.source.pick(&[0, 0, 0, 0, 2, 3, 4]);
            aim.pins.pin(place, !(u32::MAX >> top), 0);
        }
    }
    aim.seed()
}

/// Short lists in which numbers repeat, if the outline shows two that can.
pub(crate) fn to_repeats(
    survey: &Survey,
    source: &mut Source,
    measure: Measure<'_>,
) -> Option<u128> {
    let (outline, wish) = (&survey.outline, Wish { repeats: true, ..Wish::default() });
    let mut aim = Aim::new(source, wish);
    aim.follow(outline);
    match aim.has_repeated {
        false if survey.has_gaps => across_a_gap(outline, wish, source, measure),
        has_repeated => has_repeated.then(|| aim.seed()),
    }
}

/// What a strategy does with a seed, if its outline is right.
pub(super) struct Forecast<'a> {
    pub(super) seed: u128,
    /// Its numbers up to the first gap, each with the place from which it reads.
    pub(super) draws: Vec<(usize, &'a Outline)>,
    /// How many it reads, unless there is a gap.
    pub(super) words: Option<usize>,
}

pub(super) fn forecast<'a>(outline: &'a Outline, source: &mut Source) -> Forecast<'a> {
    let mut aim = Aim::new(source, Wish { is_a_test: true, ..Wish::default() });
    let words = aim.follow(outline).then_some(aim.place);
    aim.pin_chars();
    Forecast { seed: aim.seed(), words: words.filter(|_| !aim.pins.is_spent()), draws: aim.draws }
}

/// Follows an outline that has a part which it cannot follow. Where that part ends shows in how
/// many words the whole has read, so the same aim is taken again with that length.
fn across_a_gap(
    outline: &Outline,
    wish: Wish,
    source: &mut Source,
    measure: Measure<'_>,
) -> Option<u128> {
    let (start, mut gap, mut seed) = (source.random.clone(), PICK as isize, None);
    let mut spent = 0;
    for _ in 0..TRIES_AT_A_GAP {
        source.random = start.clone();
        let mut aim = Aim { gap: Some(gap), ..Aim::new(source, wish) };
        let is_worth_it = aim.follow(outline)
            && if wish.repeats { aim.has_repeated } else { aim.gap.is_some() || aim.is_past_a_gap };
        if !is_worth_it || aim.place >= FARTHEST {
            break;
        }
        aim.pin_chars();
        let new = *seed.insert(aim.seed());
        let words = if aim.gap.is_none() { measure(new) } else { aim.place };
        if words == aim.place || spent > WORDS_AT_A_GAP {
            break;
        }
        (gap, spent) = (gap + words as isize - aim.place as isize, spent + words);
    }
    seed
}

/// Goes through an outline as its strategy will go through its stream.
struct Aim<'s, 'a> {
    source: &'s mut Source,
    wish: Wish,
    pins: Pins,
    place: usize,
    parts: usize,
    /// The numbers so far, each with its place.
    draws: Vec<(usize, &'a Outline)>,
    /// The places of the last characters, which are left free unless something comes after them.
    chars: Vec<usize>,
    /// The words that the next gap is taken to read. Without them, the aim ends there.
    gap: Option<isize>,
    /// Whether it has come to a draw beyond that gap.
    is_past_a_gap: bool,
    /// Whether a flat map depends on the draws in hand, so that they must not change between tries.
    is_decisive: bool,
    is_in_a_tree: bool,
    has_met_a_list: bool,
    has_repeated: bool,
}

impl<'s, 'a> Aim<'s, 'a> {
    fn new(source: &'s mut Source, wish: Wish) -> Self {
        Self {
            source,
            wish,
            pins: Pins::NONE,
            place: 0,
            parts: 0,
            draws: Vec::new(),
            chars: Vec::new(),
            gap: None,
            is_past_a_gap: false,
            is_decisive: false,
            is_in_a_tree: false,
            has_met_a_list: false,
            has_repeated: false,
        }
    }

    fn seed(&mut self) -> u128 {
        self.pins.seed(&mut self.source.random)
    }

    /// Tells whether the place after it is known.
    fn follow(&mut self, outline: &'a Outline) -> bool {
        if !matches!(outline, Outline::Char | Outline::Constant { .. }) {
            self.pin_chars();
        }
        (self.parts, self.is_past_a_gap) = (self.parts + 1, true);
        match *outline {
            _ if self.parts > MOST_PARTS || self.place >= FARTHEST => return false,
            Outline::Unknown => return self.cross(),
            Outline::Filtered(ref inner) => return self.follow(inner),
            Outline::Constant { words } => self.place += words,
            Outline::Char => self.char(),
            Outline::Select(_)
            | Outline::Range { .. }
            | Outline::Floats { .. }
            | Outline::Any { .. } => {
                self.number(outline);
            }
            Outline::Union(ref arms) => {
                let arm = self.arm(arms);
                self.place = self.pins.pin_arm(self.place, arms, arm);
                return arms[arm].0 > 0 && self.follow(&arms[arm].1);
            }
            Outline::Tuple(ref members) => return members.iter().all(|member| self.follow(member)),
            Outline::Array { length, ref element } => return self.elements(element, length),
            Outline::List { least, count, ref element } => {
                let length =
                    self.length(element, least + count - 1).clamp(least, least + count - 1);
                self.pins.pin_share((self.place, 1), length - least..length - least + 1, count);
                (self.place, self.has_met_a_list) = (self.place + 1, true);
                return self.elements(element, length);
            }
            Outline::FlatMap(ref start) => return self.flat_map(start),
            Outline::Tree { ref leaf, ref levels } => return self.tree(leaf, levels),
        }
        true
    }

    fn arm(&mut self, arms: &[(u128, Outline)]) -> usize {
        if self.wish.is_one_sided && self.has_met_a_list && self.source.percent(94) {
            return self.wish.favourite.0 % arms.len();
        }
        // Only two leaves of a tree are aimed at, so those are best ones with a wide number.
        let is_wide = |part: &&Outline| match part {
            Outline::Any { width } => width.get() != Width::OneWord,
            Outline::Range { count, .. } => *count > FEW_ELEMENTS,
            part => matches!(part, Outline::Floats { .. }),
        };
        let mut arm = self.source.below(arms.len());
        for _ in 0..if self.is_in_a_tree { 3 } else { 0 } {
            if !arms[arm].1.parts().iter().any(is_wide) {
                arm = self.source.below(arms.len());
            }
        }
        arm
    }

    fn length(&mut self, element: &Outline, most: u128) -> u128 {
        // Pins go far in a text, so one that others may follow is mostly short.
        let is_text = matches!(element, Outline::Char);
        match (self.wish.chance, self.source.below(if is_text { 16 } else { 10 })) {
            _ if self.wish.is_one_sided && !self.has_met_a_list => {
                most - self.source.up_to(most / 2)
            }
            _ if self.wish.repeats && is_text => self.source.pick(&[0, 1, 1, 1]),
            (1.., 0) => 0,
            (1.., 1 | 2) => most,
            (1.., 3) => self.source.up_to(most),
            (1.., 4) => {
                let power =
                    1_u128 << (most.max(1).ilog2()).saturating_sub(self.source.pick(&[0, 0, 1, 2]));
                power.saturating_add_signed(self.source.pick(&[-1, 0, 0, 1]))
            }
            _ if is_text => self.source.pick(&[0, 1, 1, 2, 3, 4]),
            _ => self.source.pick(&[1, 2, 2, 3, 3, 4, 4, 5, 6, 8]),
        }
    }

    /// Texts repeat when they are made of the first and the last of their characters.
    fn char(&mut self) {
        self.chars.push(self.place);
        if self.wish.repeats {
            self.pin_chars();
            self.pins.pin(self.place + 2, 0xf000_0000, 0);
            self.pins.pin(self.place + 3, 0xf800_0000, self.source.pick(&[0, 0, u32::MAX]));
        }
        self.place += 4;
    }

    fn pin_chars(&mut self) {
        while let Some(place) = self.chars.pop() {
            self.pins.pin_number(place, 2, 1 << 63 | 1 << 31, 0);
        }
    }

    /// The first draws of a gap most often decide its length, so they stay the same between tries.
    fn cross(&mut self) -> bool {
        let Some(gap) = self.gap.take() else { return false };
        let (is_short, bits) = (self.source.percent(35), self.source.random.bits());
        let words = [if is_short { bits as u32 >> 2 } else { bits as u32 }, (bits >> 32) as u32];
        for (word, value) in words.into_iter().enumerate().take(gap as usize) {
            self.pins.pin(self.place + word, 0xf000_0000, value);
        }
        (self.place, self.is_past_a_gap) = (self.place.saturating_add_signed(gap), false);
        true
    }

    /// Nothing is known of its second part, whose last draw is often a place in the first.
    fn flat_map(&mut self, start: &'a Outline) -> bool {
        let was_decisive = std::mem::replace(&mut self.is_decisive, self.gap.is_some());
        let is_followed = self.follow(start);
        self.is_decisive = was_decisive;
        self.pin_chars();
        let Some(gap) = self.gap.filter(|_| is_followed) else { return false };
        let last = self.place + gap.max(1) as usize - 1;
        let earlier = last.saturating_sub(self.source.pick(&[1, 2, 2]));
        if self.wish.repeats {
            self.pins.equate(last, earlier, 0xffff_f000);
            self.has_repeated = true;
        } else {
            for (place, chance) in
                [(last, self.wish.chance.max(60)), (earlier, self.wish.chance / 2)]
            {
                if self.source.percent(chance) {
                    self.pins.pin(place, 0xffff_ff00, self.source.pick(&[0, u32::MAX, u32::MAX]));
                }
            }
        }
        self.cross();
        (self.place, self.is_past_a_gap) = (self.place + CHILD_SEED, true);
        true
    }

    /// One leaf, or one branch on the lowest level, which is taken to end in two leaves. If it has
    /// only one, the first is looked for in words that nothing reads.
    fn tree(&mut self, leaf: &'a Outline, levels: &[f64]) -> bool {
        const WHOLE: u128 = 1 << 31;
        let has_a_branch = match self.gap {
            None if self.wish.is_a_test => false,
            None => return false,
            Some(_) => self.source.percent(88),
        };
        for (level, &branches) in levels.iter().enumerate() {
            let border = WHOLE - ((branches * WHOLE as f64) as u128).max(1);
            let is_a_branch = has_a_branch && level + 1 == levels.len();
            let share = if is_a_branch { border..WHOLE } else { 0..border };
            self.pins.pin_share((self.place, PICK), share, WHOLE);
            self.place += PICK + CHILD_SEED * usize::from(is_a_branch);
        }
        self.is_in_a_tree = !self.wish.is_a_test;
        if !has_a_branch {
            return self.follow(leaf);
        }
        // Two wide numbers would take more pins than are left.
        self.wish.skipped = self.draws.len() + usize::from(self.source.percent(55));
        let first_arm = self.place + PICK;
        let is_followed = self.cross() && self.follow(leaf) && self.follow(leaf);
        // A branch may be a list, whose length is the first word of its arm.
        (0..2)
            .for_each(|arm| self.pins.pin(first_arm + CHILD_SEED * arm, 0xe000_0000, 0x4000_0000));
        is_followed
    }

    /// Of a long list whose elements are of one width, it aims at a few, and steps over the rest.
    fn elements(&mut self, element: &'a Outline, length: u128) -> bool {
        let Some(words) = element.words().filter(|_| length > FEW_ELEMENTS) else {
            return (0..length).all(|_| self.follow(element));
        };
        let (start, length) = (self.place, length as usize);
        let places = match self.source.below(3) {
            0 => Vec::from_iter(0..length.min(2 * FEW_ELEMENTS as usize)),
            _ => vec![length - 1, 0, self.source.below(length)],
        };
        for at in places {
            self.place = start + at * words;
            self.follow(element);
        }
        self.place = start + length * words;
        self.place < FARTHEST
    }

    fn number(&mut self, draw: &'a Outline) {
        let width = draw.width().map_or(Width::Bits(64), |own| own.get());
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
            Outline::Floats { ends, .. } => self.floats((place, words), ends, is_special),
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
        let like = Vec::from_iter(self.draws.iter().filter(|own| own.1.reads_like(draw)));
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
        at: Words,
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
    fn floats(&mut self, at: Words, ends @ [low, high]: [f64; 2], is_special: bool) -> u128 {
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
        let wanted = Some(wanted.clamp(low, high)).filter(|&own| own != 0.0);
        let is_rough = !is_special || wanted.is_none();
        self.place = self.pins.pin_float(at, ends, wanted.unwrap_or(inside), is_rough);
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
    fn pin_blindly(&mut self, place: usize) {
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
