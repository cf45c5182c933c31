//! What a strategy's `Debug` text shows of how it reads its stream, also through helpers and boxes.
//!
//! A wrong reading only aims a pin at another draw.

use std::cell::Cell;
use std::fmt::{self, Write};

use proptest::string::string_regex;

use super::tree::AnyStrategy;
use crate::debug_text::entries;
use crate::space::choice::Whole;

/// Those that seed another stream: for an arm that is passed over, a flat map or a shuffle.
pub(super) const CHILD_SEED: usize = 16;

/// A longer text is not read.
const LONGEST_TEXT: usize = 1 << 15;
/// A deeper tree takes more pins than there are.
const DEEPEST: i32 = 16;
/// Those that draw just what their first entry does.
#[rustfmt::skip]
const WRAPPERS: [&str; 13] = [
    "BoxedStrategy", "SBoxedStrategy", "BoxedStrategyWrapper", "Map", "MapInto", "NoShrink",
    "OptionStrategy", "MaybeOk", "MaybeErr", "VecDequeStrategy",
    "LinkedListStrategy", "BinaryHeapStrategy", "RegexGeneratorStrategy",
];

/// That of a number's type. A box hides it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Width {
    Bits(u32),
    OneWord,
    Hidden,
}

impl Width {
    pub(super) fn of_words(words: usize) -> Self {
        if words == 1 { Self::OneWord } else { Self::Bits(32 * words as u32) }
    }
}

#[derive(Clone)]
pub(crate) enum Outline {
    /// It reads so many words, with nothing to aim at.
    Constant {
        words: usize,
    },
    /// `count` integers from `least` on.
    Range {
        least: Whole,
        count: u128,
        width: Cell<Width>,
    },
    Floats {
        ends: [f64; 2],
        has_its_end: bool,
        width: Cell<Width>,
    },
    /// It reads two flags and two numbers, unless a flag asks for a special character.
    Char,
    /// One of so many, by a draw of 64 bits.
    Select(u128),
    /// Any integer, whose words are its value. A `bool` has one bit, the top one.
    Any {
        width: Cell<Width>,
    },
    /// With their weights.
    Union(Vec<(u128, Self)>),
    Tuple(Vec<Self>),
    Array {
        length: u128,
        element: Box<Self>,
    },
    /// It has from `least` elements on, and so many lengths.
    List {
        least: u128,
        count: u128,
        element: Box<Self>,
    },
    /// It reads as this does, unless it has to draw again.
    Filtered(Box<Self>),
    /// It starts as this does, and goes on in a way that depends on that value.
    FlatMap(Box<Self>),
    /// A recursive strategy, with the chance of a branch on each level from the root down.
    Tree {
        leaf: Box<Self>,
        levels: Vec<f64>,
    },
    Unknown,
}

impl Outline {
    /// Also tells whether each value that it shrinks to is one that it could draw.
    pub(crate) fn of(strategy: &dyn AnyStrategy) -> (Self, bool) {
        let text = Text::of(strategy);
        let outline = match Self::parse(&text) {
            Self::Unknown => with_both_ends(&text, strategy.type_name())
                .map_or(Self::Unknown, |text| Self::parse(&text)),
            outline => outline,
        };
        let (widths, known) = (outline.widths(false), widths_in(strategy.type_name()));
        if widths.len() == known.len() {
            widths.into_iter().zip(known).for_each(|(width, bits)| width.set(Width::Bits(bits)));
        }
        let strays = |part: &&Self| match part {
            Self::Union(arms) => arms.iter().any(|arm| arm.0 == 0),
            // It shrinks to its end, though it leaves that out.
            Self::Floats { ends, has_its_end, .. } => !has_its_end && ends[1] <= 0.0,
            _ => false,
        };
        // The two parts of `prop_ind_flat_map2` shrink apart.
        let is_loose = text.contains("IndFlattenMap") || outline.parts().iter().any(strays);
        let is_stuck = outline.width().is_some() && text.contains("NoShrink");
        (outline, !is_loose && !is_stuck)
    }

    fn parse(text: &str) -> Self {
        // The other escapes of `Debug` mean the same in a regex.
        if let Some(pattern) = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            let regex = string_regex(&pattern.replace(r"\\", r"\"));
            return regex.map_or(Self::Unknown, |regex| Self::parse(&Text::of(&regex)));
        }
        let (head, inside) = entries(text);
        let entry = |place: usize| {
            let entry = inside.get(place).copied().unwrap_or_default();
            entry
                .split_once(": ")
                .filter(|(name, _)| {
                    name.chars().all(|letter| letter.is_alphabetic() || letter == '_')
                })
                .map_or(entry, |named| named.1)
        };
        let first = || Self::parse(entry(0));
        let is_a_set = ["BTree", "Hash"].iter().any(|start| head.starts_with(start));
        match head {
            "" if text.starts_with(['(', '[']) => {
                Self::Tuple(inside.into_iter().map(Self::parse).collect())
            }
            "Just" | "LazyJust" | "NoneStrategy" => Self::Constant { words: 0 },
            _ if head.starts_with("0x") => Self::Constant { words: 0 },
            "Any" if entry(0) == "()" => Self::Any { width: Cell::new(Width::Hidden) },
            "CharStrategy" => Self::Char,
            "IndexStrategy" => Self::Select(1 << 64),
            "Select" => first().count().map_or(Self::Unknown, Self::Select),
            // A hand-written `Debug` may print lone brackets, which end the arms or join two of them.
            "Union" | "TupleUnion" if inside.len() == 1 => {
                let arm = |text| match entries(text).1[..] {
                    [_, arm] if arm.starts_with("Just") && arm.contains(")), (") => None,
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
            "Recursive" => match [2, 3, 4].map(|place| entry(place).parse::<i32>()) {
                [Ok(depth @ 1..=DEEPEST), Ok(size), Ok(branches @ 1..)] => {
                    let chance = |level| f64::from(size) / (2.0 * f64::from(branches)).powi(level);
                    let levels = (1..=depth).map(|level| chance(level).min(0.9)).collect();
                    Self::Tree { leaf: Box::new(first()), levels }
                }
                _ => Self::Unknown,
            },
            "UniformArrayStrategy" => {
                let length = text.rsplit_once("; ").and_then(|(_, rest)| rest.split(']').next());
                match length.and_then(|digits| digits.parse().ok()) {
                    Some(length) => Self::Array { length, element: Box::new(first()) },
                    None => Self::Unknown,
                }
            }
            "Flatten" => Self::FlatMap(Box::new(first())),
            "Perturb" | "Shuffle" => {
                Self::Tuple(vec![Self::Constant { words: CHILD_SEED }, first()])
            }
            _ if is_a_set || WRAPPERS.contains(&head) => first(),
            _ => Self::range(head).or_else(|| Self::floats(head)).unwrap_or(Self::Unknown),
        }
    }

    fn range(text: &str) -> Option<Self> {
        let (start, end) = text.split_once("..")?;
        let least = Whole::parse(start)?;
        let span = Whole::parse(end.trim_start_matches('='))?
            .offset(end.starts_with('=').into())
            .minus(least);
        let (count, is_wide) = (span.magnitude, span.magnitude.max(least.magnitude) > 1 << 32);
        let width = Cell::new(if is_wide { Width::Bits(64) } else { Width::Hidden });
        (!span.is_negative && (1..=1 << 64).contains(&count)).then_some(Self::Range {
            least,
            count,
            width,
        })
    }

    fn floats(text: &str) -> Option<Self> {
        let (low, high) = text.split_once("..").filter(|(low, _)| Whole::parse(low).is_none())?;
        let ends: [f64; 2] = [low.parse().ok()?, high.trim_start_matches('=').parse().ok()?];
        (ends[0] < ends[1] && (ends[1] - ends[0]).is_finite()).then_some(Self::Floats {
            ends,
            has_its_end: high.starts_with('='),
            width: Cell::new(Width::Hidden),
        })
    }

    pub(super) fn width(&self) -> Option<&Cell<Width>> {
        match self {
            Self::Range { width, .. } | Self::Floats { width, .. } | Self::Any { width } => {
                Some(width)
            }
            _ => None,
        }
    }

    /// Whether the same words give both the same number, or one as far from its start.
    pub(super) fn reads_like(&self, other: &Self) -> bool {
        let kind = |outline: &Self| match *outline {
            Self::Range { count, .. } | Self::Select(count) => count,
            Self::Floats { ends, .. } => u128::from(ends[1].to_bits()) << 64,
            _ => 0,
        };
        kind(self) == kind(other) && self.words_assumed() == other.words_assumed()
    }

    /// Those of a number. If they are hidden, the likeliest.
    pub(super) fn words_assumed(&self) -> usize {
        match self.width().map(Cell::get) {
            Some(Width::Bits(bits)) => bits.div_ceil(32) as usize,
            Some(Width::Hidden) if matches!(self, Self::Floats { .. }) => 2,
            _ => 1,
        }
    }

    /// How many it reads, if that is known and the same for nearly every value.
    pub(super) fn words(&self) -> Option<usize> {
        match self {
            Self::Constant { words } => Some(*words),
            Self::Select(_) => Some(2),
            Self::Range { width, .. } | Self::Any { width } => {
                (width.get() != Width::Hidden).then(|| self.words_assumed())
            }
            Self::Tuple(members) => members.iter().map(Self::words).sum(),
            _ => None,
        }
    }

    /// Itself and all inside it.
    pub(super) fn parts(&self) -> Vec<&Self> {
        let mut all = vec![self];
        self.inner().into_iter().for_each(|inner| all.extend(inner.parts()));
        all
    }

    fn inner(&self) -> Vec<&Self> {
        match self {
            Self::Union(arms) => arms.iter().map(|(_, arm)| arm).collect(),
            Self::Tuple(members) => members.iter().collect(),
            Self::List { element: inner, .. }
            | Self::Array { element: inner, .. }
            | Self::Filtered(inner)
            | Self::FlatMap(inner)
            | Self::Tree { leaf: inner, .. } => vec![inner],
            _ => Vec::new(),
        }
    }

    fn count(&self) -> Option<u128> {
        if let Self::Range { count, .. } = self { Some(*count) } else { None }
    }

    /// A tree boxes its leaves, so their widths are no part of its type.
    pub(super) fn widths(&self, of_leaves: bool) -> Vec<&Cell<Width>> {
        let mut all = Vec::from_iter(self.width());
        if of_leaves || !matches!(self, Self::Tree { .. }) {
            self.inner().into_iter().for_each(|inner| all.extend(inner.widths(of_leaves)));
        }
        all
    }
}

/// The `text` of a range such as `1..` or `..9`, with the end that only its type tells.
fn with_both_ends(text: &str, type_name: &str) -> Option<String> {
    let (kind, rest) = type_name.split_once("::Range")?.1.split_once('<')?;
    let name = rest.split_once('>').filter(|(_, later)| !later.contains("::Range"))?.0;
    let bits: u32 =
        if name.ends_with("size") { usize::BITS } else { name.get(1..)?.parse().ok()? };
    let (least, greatest) = match name.as_bytes()[0] {
        _ if bits > 64 => return None,
        b'u' => (0, (1_i128 << bits) - 1),
        b'i' => (-1_i128 << (bits - 1), (1 << (bits - 1)) - 1),
        _ => return None,
    };
    match kind {
        "From" => Some(text.replacen("..", &format!("..={greatest}"), 1)),
        "To" | "ToInclusive" => Some(text.replacen("..", &format!("{least}.."), 1)),
        _ => None,
    }
}

/// The bits of each range and each `any` of an integer in a strategy's type, in order.
fn widths_in(type_name: &str) -> Vec<u32> {
    let words = Vec::from_iter(
        type_name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()),
    );
    let bits = |name: &str| match name {
        "bool" => Some(1),
        "usize" | "isize" => Some(usize::BITS),
        _ => name.strip_prefix(['u', 'i', 'f'])?.parse().ok(),
    };
    let width = |pair: &[&str]| match *pair {
        ["Range" | "RangeInclusive", name] => bits(name),
        [name, "Any"] if !name.starts_with('f') => bits(name),
        _ => None,
    };
    words.windows(2).filter_map(width).collect()
}

/// A strategy's `Debug` text, without the long tables of its characters.
#[derive(Default)]
struct Text {
    kept: String,
    is_in_a_table: bool,
}

impl Text {
    /// Empty if it is too long.
    fn of(strategy: &dyn fmt::Debug) -> String {
        let mut text = Self::default();
        write!(text, "{strategy:?}").map_or(String::new(), |()| text.kept)
    }
}

impl Write for Text {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.is_in_a_table {
            self.is_in_a_table = text != " }";
        } else {
            self.kept += text;
            self.is_in_a_table = text == "CharStrategy";
        }
        if self.kept.len() > LONGEST_TEXT { Err(fmt::Error) } else { Ok(()) }
    }
}
