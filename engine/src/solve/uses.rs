//! The clauses that name one variable, sorted so that a change looks only at those it can hurt.

use super::span::Span;
use crate::bits::{BitWord, WORD};
use crate::lists::PushAll;

/// A literal, as its variable sees it: the levels that it has in one word of a line.
#[derive(Debug, Clone, Copy)]
pub(super) struct LiteralUse {
    pub(super) word: u32,
    pub(super) mask: BitWord,
    /// Where its clause lies among all the literals.
    pub(super) start: u32,
    pub(super) end: u32,
    /// While none of these levels is left, another literal holds, so the clause need not be read.
    /// A mask of all ones says that no such levels are known.
    pub(super) doubt_word: u32,
    pub(super) doubt_mask: BitWord,
    /// If that other literal is the only one, and its variable lies in that word: its levels and
    /// its variable. Most clauses of a feature model are such, and need not be read at all.
    pub(super) implied_mask: BitWord,
    pub(super) implied_var: u32,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Uses {
    /// One for each clause. With two levels, the literals of the first level come before `split`.
    pub(super) all: Vec<LiteralUse>,
    split: usize,
    /// For each word of a wider variable, the literals that lack some of its levels.
    by_word: Box<[Vec<LiteralUse>]>,
}

impl LiteralUse {
    /// Whether its word of `line` has none of its levels, and its clause may be false.
    #[inline(always)]
    pub(super) fn is_in_doubt(&self, line: &[BitWord]) -> bool {
        line[self.word as usize] & self.mask == 0
            && (line[self.doubt_word as usize] & self.doubt_mask != 0
                || self.doubt_mask == BitWord::MAX)
    }
}

impl Uses {
    pub(super) fn new(span: &Span) -> Self {
        let words = if span.width > WORD { span.end - span.word } else { 0 };
        Self { by_word: vec![Vec::new(); words].into(), ..Self::default() }
    }

    /// Adds a literal, which has these `masks` in the words from its own on.
    pub(super) fn add(&mut self, span: &Span, literal: LiteralUse, masks: &[BitWord]) {
        self.all.push(literal);
        if span.width == 2 && literal.mask == 1 << span.shift {
            let last = self.all.len() - 1;
            self.all.swap(self.split, last);
            self.split += 1;
        }
        for ((word, uses), &mask) in (literal.word..).zip(&mut self.by_word).zip(masks) {
            uses.push_all((mask != BitWord::MAX).then_some(LiteralUse { word, mask, ..literal }));
        }
    }

    /// The literals that may be false in `line`, where the variable has lost a level.
    #[inline(always)]
    pub(super) fn threatened(&self, span: &Span, line: &[BitWord]) -> &[LiteralUse] {
        match span.width {
            2 if line[span.word] >> span.shift & 1 == 0 => &self.all[..self.split],
            ..=WORD => &self.all[self.split..],
            _ => &self.by_word[span.first(line) as usize / WORD],
        }
    }
}
