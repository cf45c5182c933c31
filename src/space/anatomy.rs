//! Which factors and sites make each field of a value, and which of those a closure reads.
//!
//! A closure takes a whole struct, but its source shows when it looks only at `net.tls`. It is then
//! asked about that field alone. The reading errs one way: any other use counts as the whole value.

use std::ops::Range;
use std::rc::Rc;

use covary_engine::FactorId;
use itertools::Itertools;

/// Macros that treat `value.field` as an expression. Another might take it apart.
const PLAIN_MACROS: [&str; 12] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "cfg",
    "dbg",
    "eprintln",
    "format",
    "matches",
    "panic",
    "println",
    "unreachable",
    "vec",
];

/// The factors and sites that one space added. They are always contiguous.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Footprint {
    pub(crate) factors: Range<FactorId>,
    pub(crate) sites: Range<usize>,
}

/// The factors and sites of several footprints, each in rising order.
#[derive(Debug, Clone, Default)]
pub(crate) struct Extent {
    pub(crate) factors: Vec<FactorId>,
    pub(crate) sites: Vec<usize>,
}

/// A value's footprint, and those of the fields that it is known to be made of.
#[derive(Debug, Clone, Default)]
pub struct Anatomy {
    pub(super) footprint: Footprint,
    pub(super) fields: Fields,
}

/// Each by how it is reached: `.tls`, `.0` or `[2]`.
pub(super) type Fields = Rc<[(String, Anatomy)]>;

impl Extent {
    pub(super) fn merge(&mut self, other: &Self) {
        for (own, more) in [(&mut self.factors, &other.factors), (&mut self.sites, &other.sites)] {
            own.extend(more);
            own.sort_unstable();
            own.dedup();
        }
    }

    pub(super) fn meets(&self, footprint: &Footprint) -> bool {
        self.factors.iter().any(|factor| footprint.factors.contains(factor))
            || self.sites.iter().any(|site| footprint.sites.contains(site))
    }
}

impl From<&Footprint> for Extent {
    fn from(footprint: &Footprint) -> Self {
        let Footprint { factors, sites } = footprint.clone();
        Self { factors: factors.collect(), sites: sites.collect() }
    }
}

impl Anatomy {
    /// What the Rust code in `source` reads of this value, which it calls `name`.
    pub(super) fn read_by(&self, source: &str, name: &str) -> Extent {
        let source = source.replace("r#", "");
        let tokens = tokens(&source);
        let is_unknown_macro = |(name, bang, open): (&&str, &&str, &&str)| {
            *bang == "!"
                && ["(", "[", "{"].contains(open)
                && name.starts_with(is_in_word)
                && !["if", "return", "match"].contains(name)
                && !PLAIN_MACROS.contains(name)
        };
        if self.fields.is_empty() || tokens.iter().tuple_windows().any(is_unknown_macro) {
            return Extent::from(&self.footprint);
        }
        let mut extent = Extent::default();
        for at in tokens.iter().positions(|token| *token == name) {
            let is_a_field = tokens[..at].ends_with(&["."]) && !tokens[..at].ends_with(&[".", "."]);
            if !is_a_field {
                extent.merge(&Extent::from(&self.reached_by(&tokens[at + 1..]).footprint));
            }
        }
        extent
    }

    /// Follows the fields that `tokens` start with.
    fn reached_by(&self, tokens: &[&str]) -> &Self {
        let (step, rest) = match tokens {
            [".", _, "(", ..] | [".", _, ":", ":", ..] => return self,
            [".", _, ..] => tokens.split_at(2),
            ["[", _, "]", ..] => tokens.split_at(3),
            _ => return self,
        };
        let step = step.concat();
        let field = self.fields.iter().find(|(own, _)| *own == step);
        field.map_or(self, |(_, field)| field.reached_by(rest))
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Words and single marks. The words of a string count too, as it may be a format that names one.
fn tokens(source: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), source.trim_start());
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len());
        let (token, later) = rest.split_at(word.max(first.len_utf8()));
        tokens.push(token);
        rest = later.trim_start();
    }
    tokens
}
