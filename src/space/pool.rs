//! What the values of one case share while they are drawn: a style, and the values so far.
//!
//! Independent draws from a wide type never meet: no key is used twice, and no index is in range.
//! So each case picks one style for all of its values, and later values may be made from earlier.

use std::rc::Rc;

use covary_engine::{Cell, Random};

use super::case::{Case, Elements};
use super::whole::Whole;

/// The most elements that the lists of one case have together.
const ROOM: usize = 5_000;
/// The cases in one round of the styles.
pub(super) const TURNS: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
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

/// Which fields of a list's elements are equal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Keys {
    FirstFields,
    None,
    All,
}

/// How a node of a tree shares its nodes among its children.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Growth {
    Even,
    /// Among those of its own type. The others, such as annotations, stay as small as they can be.
    Lean,
    /// All go to one child: that in this place from the last, or else any.
    Spine(Option<usize>),
}

pub(crate) struct Pool {
    pub(super) random: Random,
    pub(super) style: Style,
    pub(super) wholes: Vec<Whole>,
    pub(super) lengths: Vec<usize>,
    pub(super) floats: Vec<f64>,
    pub(super) texts: Vec<Rc<str>>,
    /// What all the short texts of the case are made of, once the first has been drawn.
    pub(super) pieces: Vec<String>,
    /// Each with the identity of its elements' layout.
    pub(super) lists: Vec<(usize, Elements)>,
    /// Each with the identity of its nodes' layout, and the most nodes that it has.
    pub(super) trees: Vec<(usize, usize, Rc<Case>)>,
    pub(super) growth: Growth,
    /// A bit for each kind of leaf that the tree in hand seldom has, as one bad leaf spoils a tree.
    pub(super) shunned: u64,
    /// How many lists and trees the next value lies inside.
    pub(super) depth: usize,
    /// How many more elements and nodes the case may have.
    pub(super) room: usize,
    /// Inside a tree: how many nodes the next value may have.
    pub(super) nodes: Option<usize>,
    /// The cells that the next nested cases must have, the outermost last.
    pub(super) route: Vec<Cell>,
    /// Whether the next value is the first field of its element.
    pub(super) is_first_field: bool,
    serial: usize,
}

impl Pool {
    pub(super) fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        Self::in_turn(random.bits(), random.below(TURNS))
    }

    /// Any few turns in a row have several styles, and a whole round has each in its share.
    pub(super) fn in_turn(seed: u64, turn: usize) -> Self {
        let mut pool = Self::in_style(seed, Style::Plain);
        pool.style = match turn % TURNS {
            0 | 4 | 8 | 12 => Style::Plain,
            1 | 5 | 9 | 13 => Style::Related,
            2 | 7 | 11 => Style::Small(pool.pick(&[2, 3, 4, 4, 6, 8, 16, 64])),
            3 | 10 => Style::Rising,
            6 | 14 => Style::Classes,
            _ => Style::Cluster,
        };
        pool
    }

    pub(super) fn in_style(seed: u64, style: Style) -> Self {
        let (wholes, lengths, floats, texts, pieces, lists, trees, route) = Default::default();
        let (random, is_first_field) = (Random::new(seed), false);
        Self {
            random,
            style,
            wholes,
            lengths,
            floats,
            texts,
            pieces,
            lists,
            trees,
            growth: Growth::Even,
            shunned: 0,
            depth: 0,
            room: ROOM,
            nodes: None,
            route,
            is_first_field,
            serial: 0,
        }
    }

    /// How many the case has so far.
    pub(super) fn elements(&self) -> usize {
        ROOM - self.room
    }

    pub(super) fn below(&mut self, bound: usize) -> usize {
        self.random.below(bound)
    }

    pub(super) fn percent(&mut self, chance: usize) -> bool {
        self.random.below(100) < chance
    }

    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.below(choices.len())]
    }

    /// Whether the next value is to be made from an earlier one.
    pub(super) fn wants_relation(&mut self) -> bool {
        self.percent(match self.style {
            Style::Plain | Style::Keys(_) => return false,
            Style::Rising if self.depth > 0 => return false,
            Style::Small(_) | Style::Cluster if self.depth > 0 => 5,
            Style::Classes => 15,
            Style::Small(_) | Style::Cluster => 30,
            Style::Related | Style::Rising => 55,
        })
    }

    /// The place of one of `count` earlier values. The first and the last few are the likeliest.
    pub(super) fn earlier(&mut self, count: usize) -> Option<usize> {
        (count > 0).then(|| match self.below(4) {
            0 => count - 1 - self.below(count.min(3)),
            1 => self.below(count.min(2)),
            _ => self.below(count),
        })
    }

    /// In a planned list, a number that says which value the next field is to have.
    pub(super) fn key(&mut self) -> Option<usize> {
        match self.style {
            Style::Keys(_) if self.depth == 0 => None,
            Style::Keys(Keys::All) => Some(0),
            Style::Keys(Keys::FirstFields) if self.is_first_field => Some(0),
            Style::Keys(_) => {
                self.serial += 1;
                Some(self.serial)
            }
            _ => None,
        }
    }
}
