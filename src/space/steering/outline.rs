//! What a strategy's `Debug` text shows of how it reads its stream, also through helpers and boxes.
//!
//! A wrong reading only aims a pin at another draw.

use std::fmt::{self, Write};

use super::tree::AnyStrategy;
use crate::debug_text::entries;
use crate::space::choice::Whole;

/// A longer text is not read.
const LONGEST_TEXT: usize = 1 << 15;
/// Those that draw just what their first entry does.
#[rustfmt::skip]
const WRAPPERS: [&str; 12] = [
    "BoxedStrategy", "SBoxedStrategy", "BoxedStrategyWrapper", "Map", "MapInto", "NoShrink",
    "OptionStrategy", "MaybeOk", "MaybeErr", "VecDequeStrategy",
    "LinkedListStrategy", "BinaryHeapStrategy",
];

/// That of an integer's type. A box hides it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Width {
    Bits(u32),
    OneWord,
    Hidden,
}

#[derive(Clone)]
pub(crate) enum Outline {
    /// It reads nothing.
    Constant,
    /// `count` integers from `least` on.
    Range {
        least: Whole,
        count: u128,
        width: Width,
    },
    /// One of so many, by a draw of 64 bits.
    Select(u128),
    /// Any integer, whose words are its value. A `bool` has one bit, the top one.
    Any {
        width: Width,
    },
    /// With their weights.
    Union(Vec<(u128, Self)>),
    Tuple(Vec<Self>),
    /// It has from `least` elements on, and so many lengths.
    List {
        least: u128,
        count: u128,
        element: Box<Self>,
    },
    /// It reads as this does, unless it has to draw again.
    Filtered(Box<Self>),
    /// It starts as this does, and then a flat map or a shuffle reads more.
    Begins(Box<Self>),
    /// A recursive strategy, with that of its leaves.
    Tree(Box<Self>),
    Unknown,
}

impl Outline {
    pub(crate) fn of(strategy: &dyn AnyStrategy) -> Self {
        let mut text = Limited(String::new());
        let mut outline =
            write!(text, "{strategy:?}").map_or(Self::Unknown, |()| Self::parse(&text.0));
        let (widths, known) = (outline.widths(), widths_in(strategy.type_name()));
        if widths.len() == known.len() {
            widths.into_iter().zip(known).for_each(|(width, bits)| *width = Width::Bits(bits));
        }
        outline
    }

    fn parse(text: &str) -> Self {
        let (head, inside) = entries(text);
        let entry = |place: usize| {
            let entry = inside.get(place).copied().unwrap_or_default();
            entry
                .split_once(": ")
                .filter(|(name, _)| name.chars().all(char::is_alphabetic))
                .map_or(entry, |own| own.1)
        };
        let first = || Self::parse(entry(0));
        let is_a_set = ["BTree", "Hash"].iter().any(|start| head.starts_with(start));
        match head {
            "" if text.starts_with('(') => {
                Self::Tuple(inside.into_iter().map(Self::parse).collect())
            }
            "Just" | "LazyJust" | "NoneStrategy" => Self::Constant,
            _ if head.starts_with("0x") => Self::Constant,
            "Any" if entry(0) == "()" => Self::Any { width: Width::Hidden },
            "IndexStrategy" => Self::Select(1 << 64),
            "Select" => first().count().map_or(Self::Unknown, Self::Select),
            "Union" | "TupleUnion" => {
                let arm = |text| match entries(text).1[..] {
                    [weight, arm] => Some((weight.parse().ok()?, Self::parse(arm))),
                    _ => None,
                };
                let arms: Option<Vec<_>> = entries(entry(0)).1.into_iter().map(arm).collect();
                arms.filter(|arms| arms.iter().any(|arm| arm.0 > 0))
                    .map_or(Self::Unknown, Self::Union)
            }
            "VecStrategy" => match Self::parse(entries(entry(1)).1.first().unwrap_or(&"")) {
                Self::Range { least, count, .. } => {
                    Self::List { least: least.magnitude, count, element: Box::new(first()) }
                }
                _ => Self::Unknown,
            },
            "Filter" | "FilterMap" => Self::Filtered(Box::new(first())),
            "Recursive" => Self::Tree(Box::new(first())),
            "UniformArrayStrategy" | "Flatten" | "Perturb" | "Shuffle" => {
                Self::Begins(Box::new(first()))
            }
            _ if is_a_set || WRAPPERS.contains(&head) => first(),
            _ => Self::range(head).unwrap_or(Self::Unknown),
        }
    }

    fn range(text: &str) -> Option<Self> {
        let (start, end) = text.split_once("..")?;
        let least = Whole::parse(start)?;
        let span = Whole::parse(end.trim_start_matches('='))?
            .offset(end.starts_with('=').into())
            .minus(least);
        let (count, is_wide) = (span.magnitude, span.magnitude.max(least.magnitude) > 1 << 32);
        let width = if is_wide { Width::Bits(64) } else { Width::Hidden };
        (!span.is_negative && (1..=1 << 64).contains(&count)).then_some(Self::Range {
            least,
            count,
            width,
        })
    }

    /// Itself and all inside it.
    pub(super) fn parts(&self) -> Vec<&Self> {
        let mut all = vec![self];
        match self {
            Self::Union(arms) => arms.iter().for_each(|(_, arm)| all.extend(arm.parts())),
            Self::Tuple(members) => members.iter().for_each(|member| all.extend(member.parts())),
            Self::List { element: inner, .. }
            | Self::Filtered(inner)
            | Self::Begins(inner)
            | Self::Tree(inner) => all.extend(inner.parts()),
            _ => {}
        }
        all
    }

    fn count(&self) -> Option<u128> {
        if let Self::Range { count, .. } = self { Some(*count) } else { None }
    }

    pub(super) fn widths(&mut self) -> Vec<&mut Width> {
        match self {
            Self::Range { width, .. } | Self::Any { width } => vec![width],
            Self::Union(arms) => arms.iter_mut().flat_map(|(_, arm)| arm.widths()).collect(),
            Self::Tuple(members) => members.iter_mut().flat_map(Self::widths).collect(),
            Self::List { element: inner, .. } | Self::Filtered(inner) | Self::Begins(inner) => {
                inner.widths()
            }
            Self::Constant | Self::Select(_) | Self::Tree(_) | Self::Unknown => Vec::new(),
        }
    }
}

/// The bits of each range of integers and each `any` of one in a strategy's type, in order.
fn widths_in(type_name: &str) -> Vec<u32> {
    let words = Vec::from_iter(
        type_name.split(|own: char| !own.is_alphanumeric()).filter(|word| !word.is_empty()),
    );
    let bits = |name: &str| match name {
        "bool" => Some(1),
        "usize" | "isize" => Some(usize::BITS),
        _ => name.strip_prefix(['u', 'i'])?.parse().ok(),
    };
    let width = |pair: &[&str]| match *pair {
        ["Range" | "RangeInclusive", name] | [name, "Any"] => bits(name),
        _ => None,
    };
    words.windows(2).filter_map(width).collect()
}

struct Limited(String);

impl Write for Limited {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += text;
        if self.0.len() > LONGEST_TEXT { Err(fmt::Error) } else { Ok(()) }
    }
}
