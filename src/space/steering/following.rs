//! Follows an outline through its arms, lists, flat maps and trees, and pins what decides their shape.

use super::outline::CHILD_SEED;
use super::outline::{Outline, Width};
use super::pins::{FARTHEST, Pins};
use super::shares::PICK;
use crate::space::choice::Source;

/// Pins are spent long before this many parts.
const MOST_PARTS: usize = 160;
/// A list with more elements has too many to pin them all.
const FEW_ELEMENTS: u128 = 8;

/// What the numbers of one value are to be.
#[derive(Clone, Copy, Default)]
pub(super) struct Wish {
    /// In percent, that a number gets a special value.
    pub(super) chance: usize,
    /// How many of the kinds it may get.
    pub(super) kinds: usize,
    /// A kind, and the percent of them that get it, so that they meet.
    pub(super) favourite: (usize, usize),
    /// How many of the first are left alone, since the pins may not last for them all.
    pub(super) skipped: usize,
    /// Whether a list is long, and most of its elements take the same arm.
    pub(super) is_one_sided: bool,
    pub(super) repeats: bool,
    /// Whether it is only to test the outline: trees are leaves, and hidden widths the likeliest.
    pub(super) is_a_test: bool,
}

/// Goes through an outline as its strategy will go through its stream.
pub(super) struct Follower<'s, 'a> {
    pub(super) source: &'s mut Source,
    pub(super) wish: Wish,
    pub(super) pins: Pins,
    pub(super) place: usize,
    pub(super) parts: usize,
    /// The numbers so far, each with its place.
    pub(super) draws: Vec<(usize, &'a Outline)>,
    /// The places of the last characters, which are left free unless something comes after them.
    pub(super) chars: Vec<usize>,
    /// The words that the next gap is taken to read. Without them, the aim ends there.
    pub(super) gap: Option<isize>,
    /// Whether it has come to a draw beyond that gap.
    pub(super) is_past_a_gap: bool,
    /// Whether a flat map depends on the draws in hand, so that they must not change between tries.
    pub(super) is_decisive: bool,
    pub(super) is_in_a_tree: bool,
    pub(super) has_met_a_list: bool,
    pub(super) has_repeated: bool,
}

impl<'s, 'a> Follower<'s, 'a> {
    pub(super) fn new(source: &'s mut Source, wish: Wish) -> Self {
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

    pub(super) fn seed(&mut self) -> u128 {
        self.pins.seed(&mut self.source.random)
    }

    /// Tells whether the place after it is known.
    pub(super) fn follow(&mut self, outline: &'a Outline) -> bool {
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

    pub(super) fn pin_chars(&mut self) {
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
}
