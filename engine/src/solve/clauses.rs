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
//! one test for each literal that a narrowed variable may have made false.

use std::ops::Range;

use itertools::Itertools;

use super::levels::LevelBits;
use super::span::Span;
use super::uses::{LiteralUse, Uses};
use crate::bits::{BitWord, WORD};
use crate::lists::{PushAll, sort_by_key};
use crate::model::Cell;

/// A factor, or a helper numbered after the factors.
pub(super) type VarId = usize;

/// True when the line has one of these bits. A wide variable takes one for each word.
#[derive(Debug, Clone, Copy)]
pub(super) struct WordLiteral {
    pub(super) var: u32,
    pub(super) word: u32,
    pub(super) mask: BitWord,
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
    pub(super) everything: Vec<BitWord>,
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

impl Trail {
    pub(super) fn mark(&self) -> usize {
        self.struck.len()
    }

    pub(super) fn undo(&mut self, domain: &mut [BitWord], mark: usize) {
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
        let all = LevelBits::of(width, []).others();
        let all = all.words();
        let taken = self.spans.last().map_or(WORD, |last| last.shift + last.width);
        let shift = if taken + width <= WORD { taken } else { 0 };
        match self.everything.last_mut() {
            Some(word) if shift > 0 => *word |= all[0] << shift,
            _ => self.everything.extend_from_slice(all),
        }
        let end = self.everything.len();
        let span = Span { word: end - all.len(), end, shift, mask: all[0] << shift, width };
        self.spans.push(span);
        self.uses.push(Uses::new(&span));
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
    pub(super) fn threatened(&self, var: VarId, line: &[BitWord]) -> &[LiteralUse] {
        self.uses[var].threatened(&self.spans[var], line)
    }

    /// How many clauses name the variable.
    #[inline(always)]
    pub(super) fn degree(&self, var: VarId) -> u64 {
        self.uses[var].all.len() as u64
    }

    /// Adds the clause, unless it always holds.
    pub(super) fn add(&mut self, mut clause: Vec<(VarId, LevelBits)>) {
        sort_by_key(&mut clause, |&(var, _)| var);
        clause.retain(|(_, levels)| levels.count() > 0);
        clause.dedup_by(|(var, levels), (earlier, merged)| {
            if var == earlier {
                *merged = merged.clone().either(levels);
            }
            var == earlier
        });
        if clause.iter().any(|(_, levels)| levels.count() == levels.width()) {
            return;
        }
        let start = self.literals.len();
        for (var, levels) in &clause {
            self.literals.push_all(word_literals(*var, &self.spans[*var], levels));
        }
        let end = self.literals.len();
        self.places.push(start..end);

        // The levels that fail a literal, if one word has them all.
        let doubt = |(var, levels): &(VarId, LevelBits)| {
            let others = levels.others();
            let failing = word_literals(*var, &self.spans[*var], &others).exactly_one().ok();
            failing.map_or((0, BitWord::MAX), |failing| (failing.word, failing.mask))
        };
        let (Some(first), Some(last)) = (clause.first(), clause.last()) else { return };
        let (first, last) = (doubt(first), doubt(last));
        for (index, (var, levels)) in clause.iter().enumerate() {
            let (span, (doubt_word, doubt_mask)) =
                (&self.spans[*var], if index == 0 { last } else { first });
            let (word, mask) = (span.word as u32, levels.words()[0] << span.shift);
            let other = &clause[if index == 0 { clause.len() - 1 } else { 0 }];
            let other_span = &self.spans[other.0];
            let is_direct = clause.len() == 2 && span.width <= WORD && other_span.width <= WORD;
            let literal = LiteralUse {
                implied_mask: if is_direct { other.1.words()[0] << other_span.shift } else { 0 },
                implied_var: other.0 as u32,
                word,
                mask,
                start: start as u32,
                end: end as u32,
                doubt_word,
                doubt_mask,
            };
            self.uses[*var].add(span, literal, levels.words());
        }
    }

    /// Narrows `domain` to the cells and propagates. After `false` the caller must undo.
    pub(super) fn assign(&self, domain: &mut [BitWord], cells: &[Cell], trail: &mut Trail) -> bool {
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
        domain: &mut [BitWord],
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
        domain: &mut [BitWord],
        trail: &mut Trail,
    ) -> bool {
        trail.done = trail.mark();
        self.from(first).all(|clause| self.enforce(clause, domain, trail))
            && self.propagate(domain, trail)
    }

    /// Goes breadth first, which meets a conflict soonest.
    fn propagate(&self, domain: &mut [BitWord], trail: &mut Trail) -> bool {
        while trail.done < trail.struck.len() {
            let var = trail.struck[trail.done].var as usize;
            trail.done += 1;
            if trail.done < trail.struck.len() && trail.struck[trail.done].var as usize == var {
                continue;
            }
            let mut uses = self.threatened(var, domain);
            let is_in_one_word = self.spans[var].width <= WORD;
            trail.work += 8 + 2 * self.degree(var);
            while let [literal, rest @ ..] = uses {
                uses = rest;
                if !literal.is_in_doubt(domain) {
                    continue;
                }
                if literal.implied_mask != 0 {
                    let LiteralUse { implied_var: var, doubt_word: word, .. } = *literal;
                    let levels = &mut domain[word as usize];
                    if *levels & literal.implied_mask == 0 {
                        return false;
                    }
                    trail.struck.push(WordLiteral {
                        var,
                        word,
                        mask: *levels & literal.doubt_mask,
                    });
                    *levels &= !literal.doubt_mask;
                } else if (is_in_one_word || self.is_false(literal, var, domain))
                    && !self.enforce(self.of(literal), domain, trail)
                {
                    return false;
                }
            }
        }
        true
    }

    /// Whether the literal of a wide variable is false in each of its words.
    fn is_false(&self, literal: &LiteralUse, var: VarId, domain: &[BitWord]) -> bool {
        let mut clause = self.of(literal);
        while let [part, rest @ ..] = clause {
            if part.var as usize == var && domain[part.word as usize] & part.mask != 0 {
                return false;
            }
            clause = rest;
        }
        true
    }

    /// If only one variable can still satisfy the clause, makes it. False if none can.
    #[inline]
    fn enforce(
        &self,
        mut clause: &[WordLiteral],
        domain: &mut [BitWord],
        trail: &mut Trail,
    ) -> bool {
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
    fn narrow(&self, domain: &mut [BitWord], mut literals: &[WordLiteral], trail: &mut Trail) {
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

/// The words of a line in which the variable has some of the `levels`.
fn word_literals(var: VarId, span: &Span, levels: &LevelBits) -> impl Iterator<Item = WordLiteral> {
    let words = (span.word as u32..).zip(levels.words()).filter(|&(_, &bits)| bits != 0);
    words.map(move |(word, bits)| WordLiteral { var: var as u32, word, mask: bits << span.shift })
}

/// Whether some literal of the clause is true in the line.
#[inline]
pub(super) fn holds(mut clause: &[WordLiteral], line: &[BitWord]) -> bool {
    while let [literal, rest @ ..] = clause {
        if line[literal.word as usize] & literal.mask != 0 {
            return true;
        }
        clause = rest;
    }
    false
}
