//! Clauses over variables with many levels, and unit propagation on them.
//!
//! A *line* has one bit for each level of each variable. As a *domain* it holds the levels that are
//! still possible; as a *witness* it holds one level of each variable. A literal is a mask on one
//! word, so testing it is one AND:
//!
//! ```text
//!                  a0 a1 a2 b0 b1
//! domain            1  0  0  1  1    `a` is fixed, and `b` is open
//! literal a != 0    0  1  1  0  0    false here, so `a != 0 or b = 1` strikes out b0
//! ```
//!
//! Propagation keeps no state between calls, which lets every row of a suite own a domain. It costs
//! one test for each literal of each variable that it narrows.

use std::ops::Range;

use itertools::Itertools;

use super::levels::Levels;
use super::span::Span;
use crate::bits::{WORD, Word};
use crate::model::Cell;

/// A factor, or a helper numbered after the factors.
pub(super) type VarId = usize;

/// True when the line has one of these bits. A wide variable takes one for each word.
#[derive(Debug, Clone, Copy)]
pub(super) struct WordLiteral {
    pub(super) var: u32,
    pub(super) word: u32,
    pub(super) mask: Word,
}

/// A literal, as its variable sees it.
#[derive(Debug, Clone, Copy)]
pub(super) struct LiteralUse {
    pub(super) word: u32,
    pub(super) mask: Word,
    /// Where its clause lies in [`Clauses::literals`].
    pub(super) start: u32,
    pub(super) end: u32,
    /// While none of these levels is left, another literal holds, so the clause need not be read.
    pub(super) doubt_word: u32,
    pub(super) doubt_mask: Word,
}

/// The literals of one variable.
#[derive(Debug, Clone, Default)]
pub(super) struct Uses {
    pub(super) all: Vec<LiteralUse>,
    /// With two levels, the literals of the first come before this place.
    split: u32,
    /// How many clauses name it. Counted work goes by this, which no size of a word changes.
    pub(super) clauses: u32,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Clauses {
    pub(super) spans: Vec<Span>,
    /// Clause after clause, each sorted by word, so that the literals of a variable are neighbours.
    pub(super) literals: Vec<WordLiteral>,
    /// Where each clause lies in `literals`.
    places: Vec<Range<usize>>,
    pub(super) uses: Vec<Uses>,
    /// The line with every level.
    pub(super) everything: Vec<Word>,
}

/// The changes made to a domain, to propagate them and to take them back.
#[derive(Debug, Clone, Default)]
pub(super) struct Trail {
    /// The levels struck out, oldest first.
    pub(super) struck: Vec<WordLiteral>,
    /// How many of those have been propagated.
    done: usize,
    /// Literals tested so far.
    pub(super) work: u64,
}

impl LiteralUse {
    /// Whether it is false in `line`, and its clause may be too.
    #[inline(always)]
    pub(super) fn is_in_doubt(&self, line: &[Word]) -> bool {
        line[self.word as usize] & self.mask == 0
            && (line[self.doubt_word as usize] & self.doubt_mask != 0
                || self.doubt_mask == Word::MAX)
    }
}

impl Trail {
    pub(super) fn mark(&self) -> usize {
        self.struck.len()
    }

    pub(super) fn undo(&mut self, domain: &mut [Word], mark: usize) {
        let mut struck = &self.struck[mark..];
        while let [literal, rest @ ..] = struck {
            domain[literal.word as usize] |= literal.mask;
            struck = rest;
        }
        self.struck.truncate(mark);
    }

    pub(super) fn commit(&mut self) {
        self.struck.clear();
    }
}

impl Clauses {
    pub(super) fn add_var(&mut self, width: usize) -> VarId {
        let all = Levels::of(width, []).others();
        let all = all.words();
        let taken = self.spans.last().map_or(WORD, |last| last.shift + last.width);
        let shift = if taken + width <= WORD { taken } else { 0 };
        match self.everything.last_mut() {
            Some(word) if shift > 0 => *word |= all[0] << shift,
            _ => self.everything.extend(all),
        }
        let end = self.everything.len();
        self.spans.push(Span { word: end - all.len(), end, shift, mask: all[0] << shift, width });
        self.uses.push(Uses::default());
        self.spans.len() - 1
    }

    pub(super) fn width(&self, var: VarId) -> usize {
        self.spans[var].width
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    /// The clauses from number `first` on.
    pub(super) fn from(&self, first: usize) -> impl Iterator<Item = &[WordLiteral]> {
        self.places[first..].iter().map(|place| &self.literals[place.clone()])
    }

    #[inline(always)]
    pub(super) fn of(&self, literal: &LiteralUse) -> &[WordLiteral] {
        &self.literals[literal.start as usize..literal.end as usize]
    }

    /// The literals of a variable that may be false in `line`, where it has lost a level.
    #[inline(always)]
    pub(super) fn threatened(&self, var: VarId, line: &[Word]) -> &[LiteralUse] {
        let (span, uses) = (&self.spans[var], &self.uses[var]);
        match span.width {
            2 if line[span.word] >> span.shift & 1 == 0 => &uses.all[..uses.split as usize],
            _ => &uses.all[uses.split as usize..],
        }
    }

    /// Adds the clause, unless it always holds.
    pub(super) fn add(&mut self, mut clause: Vec<(VarId, Levels)>) {
        clause.sort_by_key(|&(var, _)| var);
        let merged = clause
            .into_iter()
            .coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1.either(&b.1))) } else { Err((a, b)) });
        let mut literals = Vec::new();
        for (var, levels) in merged {
            if levels.count() == levels.width() {
                return;
            }
            let span = self.spans[var];
            for (word, bits) in (span.word..).zip(levels.words()).filter(|&(_, &bits)| bits != 0) {
                literals.push(WordLiteral {
                    var: var as u32,
                    word: word as u32,
                    mask: bits << span.shift,
                });
            }
        }
        let place = self.literals.len()..self.literals.len() + literals.len();
        let (start, end) = (place.start as u32, place.end as u32);
        for &WordLiteral { var, word, mask } in &literals {
            let (doubt_word, doubt_mask) = self.doubt(&literals, var).unwrap_or((word, Word::MAX));
            let (span, uses) = (&self.spans[var as usize], &mut self.uses[var as usize]);
            uses.clauses += u32::from(uses.all.last().is_none_or(|last| last.start != start));
            uses.all.push(LiteralUse { word, mask, start, end, doubt_word, doubt_mask });
            if span.width == 2 && mask == 1 << span.shift {
                let last = uses.all.len() - 1;
                uses.all.swap(uses.split as usize, last);
                uses.split += 1;
            }
        }
        self.literals.extend(literals);
        self.places.push(place);
    }

    /// The levels that fail some literal of another variable than `own`, if one word has them all.
    fn doubt(&self, literals: &[WordLiteral], own: u32) -> Option<(u32, Word)> {
        let other = [literals.first()?, literals.last()?].into_iter().find(|l| l.var != own)?;
        let span = &self.spans[other.var as usize];
        (span.width <= WORD).then_some((other.word, span.mask & !other.mask))
    }

    /// Narrows `domain` to the cells and propagates. After `false` the caller must undo.
    pub(super) fn assign(&self, domain: &mut [Word], cells: &[Cell], trail: &mut Trail) -> bool {
        trail.done = trail.mark();
        for &(var, level) in cells {
            if !self.spans[var].has(domain, level) {
                return false;
            }
            let (word, mask) = self.spans[var].place(level);
            self.narrow(domain, &[WordLiteral { var: var as u32, word: word as u32, mask }], trail);
        }
        self.propagate(domain, trail)
    }

    /// Strikes the cell out of `domain` and propagates. After `false` the caller must undo.
    pub(super) fn strike(
        &self,
        domain: &mut [Word],
        (var, level): Cell,
        trail: &mut Trail,
    ) -> bool {
        let (word, mask) = self.spans[var].place(level);
        let mask = mask & domain[word];
        trail.done = trail.mark();
        trail.struck.push(WordLiteral { var: var as u32, word: word as u32, mask });
        domain[word] &= !mask;
        self.spans[var].count(domain) > 0 && self.propagate(domain, trail)
    }

    /// Brings `domain` up to date with the clauses from number `first` on.
    pub(super) fn enforce_from(
        &self,
        first: usize,
        domain: &mut [Word],
        trail: &mut Trail,
    ) -> bool {
        trail.done = trail.mark();
        self.from(first).all(|clause| self.enforce(clause, domain, trail))
            && self.propagate(domain, trail)
    }

    /// Goes breadth first, which meets a conflict soonest.
    fn propagate(&self, domain: &mut [Word], trail: &mut Trail) -> bool {
        while trail.done < trail.struck.len() {
            let var = trail.struck[trail.done].var as usize;
            trail.done += 1;
            if trail.done < trail.struck.len() && trail.struck[trail.done].var as usize == var {
                continue;
            }
            let mut uses = self.threatened(var, domain);
            trail.work += 8 + 2 * self.uses[var].clauses as u64;
            while let [literal, rest @ ..] = uses {
                if literal.is_in_doubt(domain) && !self.enforce(self.of(literal), domain, trail) {
                    return false;
                }
                uses = rest;
            }
        }
        true
    }

    /// If only one variable can still satisfy the clause, makes it. False if none can.
    #[inline]
    fn enforce(&self, mut clause: &[WordLiteral], domain: &mut [Word], trail: &mut Trail) -> bool {
        while let [first, rest @ ..] = clause {
            if domain[first.word as usize] & first.mask != 0 {
                let mut others = rest;
                while let [other, rest @ ..] = others {
                    if domain[other.word as usize] & other.mask != 0 && other.var != first.var {
                        return true;
                    }
                    others = rest;
                }
                self.narrow(domain, clause, trail);
                return true;
            }
            clause = rest;
        }
        false
    }

    /// Narrows the variable of the first literal to the literals that name it.
    fn narrow(&self, domain: &mut [Word], mut literals: &[WordLiteral], trail: &mut Trail) {
        let var = literals[0].var;
        let span = &self.spans[var as usize];
        let mut word = span.word;
        while word < span.end {
            let mut kept = !span.mask;
            if let [literal, rest @ ..] = literals
                && literal.word as usize == word
            {
                kept |= literal.mask;
                literals = rest;
            }
            if domain[word] & !kept != 0 {
                trail.struck.push(WordLiteral {
                    var,
                    word: word as u32,
                    mask: domain[word] & !kept,
                });
                domain[word] &= kept;
            }
            word += 1;
        }
    }
}

/// Whether some literal of the clause is true in the line.
#[inline]
pub(super) fn holds(mut clause: &[WordLiteral], line: &[Word]) -> bool {
    while let [literal, rest @ ..] = clause {
        if line[literal.word as usize] & literal.mask != 0 {
            return true;
        }
        clause = rest;
    }
    false
}
