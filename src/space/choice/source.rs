//! Where the open choices of one case come from: a random stream, a style, and the values so far.
//!
//! Independent draws from a wide type never meet: no key is used twice, and no index is in range.
//! So each case has one style for all of its values, and later values may be made from earlier.

use std::any::TypeId;
use std::rc::Rc;

use covary_engine::Random;
use proptest::test_runner::Config;

use super::recipe::Recipe;
use super::record::Choice;
use super::whole::Whole;

/// The most elements that the lists of one case have together.
const ROOM: usize = 5_000;
/// The cases in one round of the styles.
pub(crate) const TURNS: usize = 16;
/// That of the plain style. Each fourth after it is too.
pub(crate) const PLAIN_TURN: usize = 0;
/// The sizes of words, pages and batches, and the most that one or two bytes can count.
const THRESHOLDS: [usize; 14] =
    [8, 16, 32, 64, 128, 256, 256, 1_000, 1_024, 2_048, 4_096, 1 << 16, 1 << 16, 1 << 16];
/// A value tree that is still moving after this many steps may never stop.
pub(crate) const MOST_STEPS_TO_SIMPLEST: usize = 100_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// The simplest of each class. A strategy's value is simplified by up to so many steps.
    Simplest(usize),
    /// Uniform over the type, as proptest draws.
    Plain,
    /// Numbers below this, and texts of a few letters.
    Small(usize),
    /// Each value from one of its classes.
    Classes,
    /// The same, but half of the values are made from earlier ones.
    Related,
    /// Numbers close to the first.
    Cluster,
    /// Inside lists and trees, each number is at least the one before.
    Rising,
    /// For a planned list of operations.
    Keys(Keys),
}

impl Style {
    pub(crate) const SIMPLEST: Self = Self::Simplest(MOST_STEPS_TO_SIMPLEST);
}

/// What the values of a case have in common, where its style would draw each from any class.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Theme {
    None,
    /// Most are zero or empty.
    Sparse,
    /// Numbers and lengths lie beside the first multiples of this, as at the ends of blocks.
    Threshold(usize),
    /// Numbers are uniform below this, so they differ and yet lie among each other.
    Below(usize),
    /// Numbers lie beside this radix to this exponent, or beside the exponent: a shift, a scale or
    /// a count of digits.
    Power(u8, u8),
}

/// Which fields of a list's elements are equal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keys {
    FirstFields,
    None,
    All,
}

/// How a node of a tree shares its nodes among its children.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Growth {
    Even,
    /// Among those of its own type. The others, such as annotations, are as small as they can be,
    /// or have up to so many nodes more.
    Lean(usize),
    /// All go to one child: that in this place from the last, or else any.
    Spine(Option<usize>),
}

/// How the tree in hand is to grow.
#[derive(Debug, Clone, Copy)]
pub(crate) struct TreePlan {
    /// How many the next value may have.
    pub(crate) nodes: usize,
    pub(crate) growth: Growth,
    /// A bit for each kind of leaf that it seldom has, as one bad leaf spoils a tree.
    pub(crate) shunned: u64,
    /// The type of the node in hand, and the fewest children of any of its branches.
    pub(crate) node: (TypeId, usize),
}

/// What the case holds so far.
#[derive(Default)]
pub(crate) struct Earlier {
    pub(crate) wholes: Vec<Whole>,
    pub(crate) lengths: Vec<usize>,
    pub(crate) floats: Vec<f64>,
    pub(crate) texts: Vec<Rc<str>>,
    /// What all its short texts are made of, once the first has been drawn.
    pub(crate) pieces: Vec<String>,
    /// Each with the type of its elements.
    pub(crate) lists: Vec<(TypeId, Choice)>,
    /// Each with the type of its value.
    pub(crate) recipes: Vec<(TypeId, Rc<Recipe>)>,
    /// Each with its type, and the most nodes that it has.
    pub(crate) trees: Vec<(TypeId, usize, Choice)>,
}

pub(crate) struct Source {
    pub(crate) random: Random,
    pub(crate) style: Style,
    pub(crate) earlier: Earlier,
    /// The values of the plan's examples, each with its type.
    pub(crate) seeds: Vec<(TypeId, Choice)>,
    pub(crate) tree: Option<TreePlan>,
    /// How many lists and nodes the next value lies inside.
    pub(crate) depth: usize,
    /// How many more elements and nodes the case may have.
    pub(crate) room: usize,
    /// Whether the next value is the first field of its element.
    pub(crate) is_first_field: bool,
    /// In a planned list, the values that fields with different bounds can share.
    pub(crate) common_keys: Vec<(TypeId, Choice)>,
    /// Where a draft has too many members, as after a length has shrunk: whether the last stay.
    pub(crate) keeps_last: bool,
    /// Whether that has happened.
    pub(crate) has_cut: bool,
    /// The limits under which strategies draw.
    pub(crate) config: Rc<Config>,
    theme: Theme,
    serial: usize,
}

impl Source {
    pub(crate) fn new(seed: u64, style: Style, config: Rc<Config>) -> Self {
        Self {
            random: Random::new(seed),
            style,
            earlier: Earlier::default(),
            seeds: Vec::new(),
            tree: None,
            depth: 0,
            room: ROOM,
            is_first_field: false,
            common_keys: Vec::new(),
            keeps_last: false,
            has_cut: false,
            config,
            theme: Theme::None,
            serial: 0,
        }
    }

    /// Any few turns in a row have several styles, and a whole round has each in its share.
    pub(crate) fn take_turn(&mut self, turn: Option<usize>) {
        self.style = match turn.unwrap_or_else(|| self.below(TURNS)) % TURNS {
            0 | 4 | 8 | 12 => Style::Plain,
            1 | 5 | 9 | 13 => Style::Related,
            2 | 7 | 11 => Style::Small(self.pick(&[2, 3, 4, 4, 6, 8, 16, 64])),
            3 | 10 => Style::Rising,
            6 | 14 => Style::Classes,
            _ => Style::Cluster,
        };
        self.theme = match self.below(20) {
            0..4 => Theme::Sparse,
            4..9 => Theme::Threshold(self.pick(&THRESHOLDS)),
            9..12 => Theme::Below(1 << (7 + self.below(14))),
            12 => Theme::Power(2, self.pick(&[7, 8, 15, 16, 31, 32, 63, 64])),
            13 | 14 => Theme::Power(10, 1 + self.below(19) as u8),
            _ => Theme::None,
        };
    }

    pub(crate) fn theme(&self) -> Theme {
        match self.style {
            Style::Classes | Style::Related | Style::Cluster | Style::Rising => self.theme,
            _ => Theme::None,
        }
    }

    /// Within one of 0, of `threshold` or of its double.
    pub(crate) fn beside(&mut self, threshold: usize) -> usize {
        (threshold * self.pick(&[0, 0, 1, 1, 1, 2]))
            .saturating_add_signed(self.pick(&[-1, -1, 0, 0, 1]))
    }

    pub(crate) fn wants_simplest(&self) -> bool {
        matches!(self.style, Style::Simplest(_))
    }

    /// How many the case has so far.
    pub(crate) fn elements(&self) -> usize {
        ROOM - self.room
    }

    #[inline(always)]
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.random.below(bound)
    }

    pub(crate) fn up_to(&mut self, most: u128) -> u128 {
        if most <= u32::MAX as u128 {
            return (self.random.bits() as u128 * (most + 1)) >> 64;
        }
        let bits = u128::from(self.random.bits()) << 64 | u128::from(self.random.bits());
        most.checked_add(1).map_or(bits, |count| bits % count)
    }

    #[inline(always)]
    pub(crate) fn percent(&mut self, chance: usize) -> bool {
        self.random.below(100) < chance
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.below(choices.len())]
    }

    /// Whether the next value is to be made from an earlier one.
    pub(crate) fn wants_relation(&mut self) -> bool {
        self.percent(match self.style {
            Style::Simplest(_) | Style::Plain | Style::Keys(_) => return false,
            Style::Rising if self.depth > 0 => return false,
            Style::Small(_) | Style::Cluster if self.depth > 0 => 5,
            Style::Classes => 15,
            Style::Small(_) | Style::Cluster => 30,
            Style::Related | Style::Rising => 55,
        })
    }

    /// The place of one of `count` earlier values. The first and the last few are the likeliest.
    pub(crate) fn one_of(&mut self, count: usize) -> Option<usize> {
        (count > 0).then(|| match self.below(4) {
            0 => count - 1 - self.below(count.min(3)),
            1 => self.below(count.min(2)),
            _ => self.below(count),
        })
    }

    /// An earlier number or length.
    pub(crate) fn earlier_number(&mut self) -> Option<i128> {
        let prefers_length = self.earlier.wholes.is_empty() || self.percent(25);
        if let Some(at) = self.one_of(self.earlier.lengths.len()).filter(|_| prefers_length) {
            return Some(self.earlier.lengths[at] as i128);
        }
        let at = self.one_of(self.earlier.wholes.len())?;
        let Whole { is_negative, magnitude } = self.earlier.wholes[at];
        i128::try_from(magnitude)
            .ok()
            .map(|magnitude| if is_negative { -magnitude } else { magnitude })
    }

    /// Whether the next field of a planned list is to equal those of the other elements.
    pub(crate) fn shares_key(&self) -> bool {
        match self.style {
            Style::Keys(keys) => {
                keys == Keys::All || keys == Keys::FirstFields && self.is_first_field
            }
            _ => false,
        }
    }

    /// In a planned list, a number that says which value the next field is to have.
    pub(crate) fn key(&mut self) -> Option<usize> {
        let Style::Keys(_) = self.style else { return None };
        let is_shared = self.shares_key();
        self.is_first_field = false;
        if is_shared {
            return Some(0);
        }
        self.serial += 1;
        Some(self.serial)
    }
}
