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

use itertools::Itertools;

use crate::model::{Cell, LevelId};

/// A factor, or a helper numbered after the factors.
pub(super) type VarId = usize;

/// Some levels of one variable, while clauses are built.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Levels {
    width: usize,
    words: Vec<u64>,
}

/// Where a variable lies in a line: inside one word, or alone in several.
#[derive(Debug, Clone, Copy)]
pub(super) struct Span {
    pub(super) word: usize,
    pub(super) end: usize,
    pub(super) shift: usize,
    pub(super) mask: u64,
    width: usize,
}

/// True when the line has one of these bits. A wide variable takes one for each word.
#[derive(Debug, Clone, Copy)]
pub(super) struct WordLiteral {
    pub(super) var: u32,
    pub(super) word: u32,
    pub(super) mask: u64,
}

/// A literal, as its variable sees it.
#[derive(Debug, Clone, Copy)]
pub(super) struct LiteralUse {
    pub(super) clause: u32,
    pub(super) word: u32,
    pub(super) mask: u64,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Clauses {
    pub(super) spans: Vec<Span>,
    /// Each sorted by word, so that the literals of one variable are neighbours.
    pub(super) list: Vec<Box<[WordLiteral]>>,
    pub(super) uses: Vec<Vec<LiteralUse>>,
    /// The line with every level.
    pub(super) everything: Vec<u64>,
}

/// The changes made to a domain, to propagate them and to take them back.
#[derive(Debug, Clone, Default)]
pub(super) struct Trail {
    old_words: Vec<(usize, u64)>,
    narrowed: Vec<VarId>,
    /// Literals tested so far.
    pub(super) work: u64,
}

/// The positions of the set bits, lowest first.
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then_some(word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

impl Levels {
    pub(super) fn of(width: usize, levels: impl IntoIterator<Item = LevelId>) -> Self {
        let mut words = vec![0; width.div_ceil(64)];
        for level in levels.into_iter().map(usize::from).filter(|&level| level < width) {
            words[level / 64] |= 1 << (level % 64);
        }
        Self { width, words }
    }

    pub(super) fn others(&self) -> Self {
        let used = |index: usize| u64::MAX >> (64 * (index + 1)).saturating_sub(self.width);
        let words = self.words.iter().enumerate().map(|(index, word)| !word & used(index));
        Self { width: self.width, words: words.collect() }
    }

    pub(super) fn either(&self, other: &Self) -> Self {
        let words = self.words.iter().zip(&other.words).map(|(a, b)| a | b);
        Self { width: self.width, words: words.collect() }
    }

    pub(super) fn both(&self, other: &Self) -> Self {
        self.others().either(&other.others()).others()
    }

    pub(super) fn contains(&self, level: LevelId) -> bool {
        self.words[usize::from(level) / 64] >> (level % 64) & 1 == 1
    }

    pub(super) fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }
}

impl Span {
    /// The word and the bit of `level`.
    #[inline(always)]
    pub(super) fn place(&self, level: LevelId) -> (usize, u64) {
        let bit = self.shift + level as usize;
        (self.word + bit / 64, 1 << (bit % 64))
    }

    #[inline(always)]
    pub(super) fn has(&self, line: &[u64], level: LevelId) -> bool {
        let (word, bit) = self.place(level);
        (level as usize) < self.width && line[word] & bit != 0
    }

    /// The levels that `bits` stands for in the line's word number `word`.
    pub(super) fn levels_at(self, word: usize, bits: u64) -> impl Iterator<Item = LevelId> {
        ones(bits & self.mask)
            .map(move |bit| ((word - self.word) * 64 + bit - self.shift) as LevelId)
    }

    pub(super) fn levels(self, line: &[u64]) -> impl Iterator<Item = LevelId> {
        (self.word..self.end).flat_map(move |word| self.levels_at(word, line[word]))
    }

    /// The lowest level. There must be one.
    #[inline]
    pub(super) fn first(&self, line: &[u64]) -> LevelId {
        let mut word = self.word;
        while line[word] & self.mask == 0 {
            word += 1;
        }
        let bit = (line[word] & self.mask).trailing_zeros() as usize;
        ((word - self.word) * 64 + bit - self.shift) as LevelId
    }

    pub(super) fn count(&self, line: &[u64]) -> usize {
        line[self.word..self.end].iter().map(|word| (word & self.mask).count_ones() as usize).sum()
    }

    /// Leaves `level` as the only one.
    #[inline]
    pub(super) fn set(&self, line: &mut [u64], level: LevelId) {
        let mut word = self.word;
        while word < self.end {
            line[word] &= !self.mask;
            word += 1;
        }
        let (word, bit) = self.place(level);
        line[word] |= bit;
    }
}

impl Trail {
    pub(super) fn mark(&self) -> usize {
        self.old_words.len()
    }

    pub(super) fn undo(&mut self, domain: &mut [u64], mark: usize) {
        while self.old_words.len() > mark
            && let Some((word, old)) = self.old_words.pop()
        {
            domain[word] = old;
        }
    }

    pub(super) fn commit(&mut self) {
        self.old_words.clear();
    }
}

impl Clauses {
    pub(super) fn add_var(&mut self, width: usize) -> VarId {
        let all = Levels::of(width, []).others().words;
        let taken = self.spans.last().map_or(64, |last| last.shift + last.width);
        let shift = if taken + width <= 64 { taken } else { 0 };
        match self.everything.last_mut() {
            Some(word) if shift > 0 => *word |= all[0] << shift,
            _ => self.everything.extend(&all),
        }
        let end = self.everything.len();
        self.spans.push(Span { word: end - all.len(), end, shift, mask: all[0] << shift, width });
        self.uses.push(Vec::new());
        self.spans.len() - 1
    }

    pub(super) fn width(&self, var: VarId) -> usize {
        self.spans[var].width
    }

    /// Adds the clause, unless it always holds.
    pub(super) fn add(&mut self, mut clause: Vec<(VarId, Levels)>) {
        clause.sort_by_key(|&(var, _)| var);
        let merged = clause
            .into_iter()
            .coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1.either(&b.1))) } else { Err((a, b)) });
        let mut literals = Vec::new();
        for (var, levels) in merged {
            if levels.count() == levels.width {
                return;
            }
            let span = self.spans[var];
            for (word, bits) in (span.word..).zip(levels.words).filter(|&(_, bits)| bits != 0) {
                literals.push(WordLiteral {
                    var: var as u32,
                    word: word as u32,
                    mask: bits << span.shift,
                });
            }
        }
        let clause = self.list.len() as u32;
        for &WordLiteral { var, word, mask } in &literals {
            self.uses[var as usize].push(LiteralUse { clause, word, mask });
        }
        self.list.push(literals.into());
    }

    /// Narrows `domain` to the cells and propagates. After `false` the caller must undo.
    pub(super) fn assign(&self, domain: &mut [u64], cells: &[Cell], trail: &mut Trail) -> bool {
        trail.narrowed.clear();
        for &(var, level) in cells {
            if !self.spans[var].has(domain, level) {
                return false;
            }
            let (word, mask) = self.spans[var].place(level);
            self.narrow(domain, &[WordLiteral { var: var as u32, word: word as u32, mask }], trail);
        }
        self.propagate(domain, trail)
    }

    /// Brings `domain` up to date with the clauses from number `first` on.
    pub(super) fn enforce_from(&self, first: usize, domain: &mut [u64], trail: &mut Trail) -> bool {
        trail.narrowed.clear();
        self.list[first..].iter().all(|clause| self.enforce(clause, domain, trail))
            && self.propagate(domain, trail)
    }

    fn propagate(&self, domain: &mut [u64], trail: &mut Trail) -> bool {
        let list = &self.list[..];
        while let Some(var) = trail.narrowed.pop() {
            let mut uses = &self.uses[var][..];
            trail.work += uses.len() as u64;
            while let [LiteralUse { clause, word, mask }, rest @ ..] = uses {
                if domain[*word as usize] & *mask == 0
                    && !self.enforce(&list[*clause as usize], domain, trail)
                {
                    return false;
                }
                uses = rest;
            }
        }
        true
    }

    /// If only one variable can still satisfy the clause, makes it. False if none can.
    #[inline]
    fn enforce(&self, mut clause: &[WordLiteral], domain: &mut [u64], trail: &mut Trail) -> bool {
        trail.work += 4;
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
    fn narrow(&self, domain: &mut [u64], mut literals: &[WordLiteral], trail: &mut Trail) {
        let var = literals[0].var;
        let span = &self.spans[var as usize];
        let mut is_narrowed = false;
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
                trail.old_words.push((word, domain[word]));
                domain[word] &= kept;
                is_narrowed = true;
            }
            word += 1;
        }
        if is_narrowed {
            trail.narrowed.push(var as usize);
        }
    }
}

/// Whether some literal of the clause is true in the line.
#[inline]
pub(super) fn holds(mut clause: &[WordLiteral], line: &[u64]) -> bool {
    while let [literal, rest @ ..] = clause {
        if line[literal.word as usize] & literal.mask != 0 {
            return true;
        }
        clause = rest;
    }
    false
}
