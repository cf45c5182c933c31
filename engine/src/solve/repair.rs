//! Moves a valid row to a nearby one that holds given cells.
//!
//! Sets the cells and what they force, then mends each broken clause by changing one more variable. A changed variable
//! is fixed in the domain and propagated, so none changes twice and the walk ends. It does not
//! backtrack: a failure proves nothing. The cost is that of the clauses near the change.

use super::clauses::{Clauses, Trail, VarId, WordLiteral, holds};
use crate::bits::BitWord;
use crate::lists::{PushAll, sort_by_key};
use crate::model::{Cell, LevelId};

/// The most ways to mend one clause that are compared.
const MAX_OPTIONS: usize = 12;

#[derive(Debug, Clone, Default)]
pub(super) struct Repair {
    /// The variables changed, each with the level it had.
    pub(super) changed: Vec<Cell>,
    options: Vec<(usize, Cell)>,
    /// Varies the choice between equal options.
    turn: usize,
}

impl Repair {
    /// Writes the cells into the witness. True if no clause breaks.
    pub(super) fn start(
        &mut self,
        clauses: &Clauses,
        witness: &mut [BitWord],
        cells: &[Cell],
        trail: &mut Trail,
    ) -> bool {
        self.changed.clear();
        for &cell in cells {
            self.change(clauses, witness, cell);
            trail.work += clauses.degree(cell.0);
        }
        self.changed.iter().all(|&(var, _)| broken(clauses, witness, var, 1) == 0)
    }

    /// Mends what [`Self::start`] broke, inside a domain that has the cells propagated.
    pub(super) fn finish(
        &mut self,
        clauses: &Clauses,
        witness: &mut [BitWord],
        domain: &mut [BitWord],
        trail: &mut Trail,
    ) -> bool {
        self.obey(clauses, &trail.struck, witness, domain);
        let mut checked = 0;
        while let Some(&(var, _)) = self.changed.get(checked) {
            checked += 1;
            trail.work += 2 * clauses.degree(var);
            for literal in clauses.threatened(var, witness) {
                if !literal.is_in_doubt(witness) {
                    continue;
                }
                let clause = clauses.of(literal);
                if !holds(clause, witness) && !self.mend(clauses, clause, witness, domain, trail) {
                    return false;
                }
            }
        }
        true
    }

    /// Changes each variable whose level is among the `struck` ones, if it has only one left.
    pub(super) fn obey(
        &mut self,
        clauses: &Clauses,
        mut struck: &[WordLiteral],
        witness: &mut [BitWord],
        domain: &[BitWord],
    ) {
        while let [WordLiteral { var, word, mask }, rest @ ..] = struck {
            let span = &clauses.spans[*var as usize];
            if witness[*word as usize] & *mask != 0 && span.is_fixed(domain) {
                self.change(clauses, witness, (*var as usize, span.first(domain)));
            }
            struck = rest;
        }
    }

    /// As [`Self::obey`], but a variable with several levels left takes the first.
    pub(super) fn enter(
        &mut self,
        clauses: &Clauses,
        struck: &[WordLiteral],
        witness: &mut [BitWord],
        domain: &[BitWord],
    ) {
        for &WordLiteral { var, word, mask } in struck {
            if witness[word as usize] & mask != 0 {
                let var = var as usize;
                self.change(clauses, witness, (var, clauses.spans[var].first(domain)));
            }
        }
    }

    pub(super) fn undo(&self, clauses: &Clauses, witness: &mut [BitWord]) {
        for &(var, level) in self.changed.iter().rev() {
            clauses.spans[var].set(witness, level);
        }
    }

    fn change(&mut self, clauses: &Clauses, witness: &mut [BitWord], (var, level): Cell) {
        let span = &clauses.spans[var];
        let old = span.first(witness);
        if old != level {
            self.changed.push((var, old));
            span.set(witness, level);
        }
    }

    /// Takes the option that breaks the fewest other clauses and does not propagate to a conflict.
    fn mend(
        &mut self,
        clauses: &Clauses,
        clause: &[WordLiteral],
        witness: &mut [BitWord],
        domain: &mut [BitWord],
        trail: &mut Trail,
    ) -> bool {
        self.options.clear();
        for literal in clause {
            let (var, word) = (literal.var as usize, literal.word as usize);
            let levels = clauses.spans[var].levels_at(word, domain[word] & literal.mask);
            self.options.push_all(levels.map(|level| (0, (var, level))));
        }
        if self.options.len() > 1 {
            self.turn = self.turn.wrapping_add(1) % (1 << 16);
            let first = ((self.turn * 40_503) >> 4) % self.options.len();
            self.options.rotate_left(first);
            self.options.truncate(MAX_OPTIONS);
            for (cost, (var, level)) in &mut self.options {
                *cost = cost_of(clauses, witness, domain, *var, *level);
                trail.work += 2 * clauses.degree(*var);
            }
            sort_by_key(&mut self.options, |&(cost, _)| cost);
        }
        for index in 0..self.options.len() {
            let (_, cell) = self.options[index];
            let mark = trail.mark();
            if clauses.assign(domain, &[cell], trail) {
                self.change(clauses, witness, cell);
                self.obey(clauses, &trail.struck[mark..], witness, domain);
                return true;
            }
            trail.undo(domain, mark);
        }
        false
    }
}

/// The clauses that `level` would leave broken, and one more if the variable need not change.
fn cost_of(
    clauses: &Clauses,
    witness: &mut [BitWord],
    domain: &[BitWord],
    var: VarId,
    level: LevelId,
) -> usize {
    const ENOUGH: usize = 8;
    let span = &clauses.spans[var];
    let old = span.first(witness);
    span.set(witness, level);
    let cost = broken(clauses, witness, var, ENOUGH);
    span.set(witness, old);
    cost + usize::from(span.has(domain, old))
}

/// How many of the variable's clauses are false, counted up to `enough`.
fn broken(clauses: &Clauses, witness: &[BitWord], var: VarId, enough: usize) -> usize {
    let mut uses = clauses.threatened(var, witness);
    let mut count = 0;
    while let [literal, rest @ ..] = uses
        && count < enough
    {
        if literal.is_in_doubt(witness) && !holds(clauses.of(literal), witness) {
            count += 1;
        }
        uses = rest;
    }
    count
}
