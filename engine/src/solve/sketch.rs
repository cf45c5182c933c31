//! Rows that only propagation has checked.
//!
//! A [`Partial`](super::Partial) proves at each cell that it can be completed, which in a model of
//! thousands of factors costs far more than the rare dead end. A sketch runs into those. The
//! solver then learns a clause, so that no later sketch does, and takes back the choice to blame.

use super::clauses::{Trail, WordLiteral};
use super::solver::Solver;
use crate::bits::BitWord;
use crate::lists::Lists;
use crate::model::{Cell, FactorId, LevelId, Row};

#[derive(Clone, Default)]
pub(crate) struct Sketch {
    pub(super) domain: Vec<BitWord>,
    pub(super) trail: Trail,
    /// The cells that were chosen and not just implied, each with the trail's length before it.
    decisions: Vec<(Cell, usize)>,
    /// The counted work that beginning it took.
    pub(super) first_work: u64,
}

/// Some choices were taken back.
pub(crate) struct DeadEnd;

impl Sketch {
    /// How many times levels were struck out. Marks a place for [`Solver::each_struck`].
    pub(crate) fn mark(&self) -> usize {
        self.trail.mark()
    }
}

impl Solver {
    /// Opens every cell of `sketch` but for `cells`. False if propagation refutes those.
    pub(crate) fn begin(&mut self, sketch: &mut Sketch, cells: &[Cell]) -> bool {
        let Some(root) = &self.root else { return false };
        sketch.domain.clear();
        sketch.domain.extend_from_slice(&root.domain);
        sketch.trail.commit();
        sketch.decisions.clear();
        sketch.decisions.extend(cells.iter().map(|&cell| (cell, 0)));
        let is_consistent = self.clauses.assign(&mut sketch.domain, cells, &mut sketch.trail);
        sketch.first_work = std::mem::take(&mut sketch.trail.work);
        self.trail.work += sketch.first_work;
        is_consistent
    }

    /// Fixes `cell` if propagation allows it, and else rules it out. Tells which. The cells that
    /// the sketch began with must be feasible.
    pub(crate) fn decide(&mut self, sketch: &mut Sketch, cell: Cell) -> Result<bool, DeadEnd> {
        let Sketch { domain, trail, decisions, .. } = sketch;
        let mark = trail.mark();
        let is_fixed = self.clauses.assign(domain, &[cell], trail);
        if !is_fixed {
            trail.undo(domain, mark);
        } else if trail.mark() > mark {
            decisions.push((cell, mark));
        }
        let is_consistent = is_fixed || self.clauses.strike(domain, cell, trail);
        self.trail.work += std::mem::take(&mut trail.work);
        if is_consistent { Ok(is_fixed) } else { Err(self.back_out(sketch)) }
    }

    /// Whether propagation shows that the sketch cannot hold `cells` too. It is left as it was.
    pub(crate) fn refutes(&mut self, sketch: &mut Sketch, cells: &[Cell]) -> bool {
        let Sketch { domain, trail, .. } = sketch;
        let mark = trail.mark();
        let is_consistent = self.clauses.assign(domain, cells, trail);
        trail.undo(domain, mark);
        self.trail.work += std::mem::take(&mut trail.work);
        !is_consistent
    }

    /// Confirms a sketch in which each factor has one level left, by choosing for the helpers.
    pub(crate) fn conclude(&mut self, sketch: &mut Sketch) -> Result<(), DeadEnd> {
        for helper in self.factors..self.clauses.spans.len() {
            while self.clauses.spans[helper].count(&sketch.domain) > 1 {
                self.decide(sketch, (helper, self.clauses.spans[helper].first(&sketch.domain)))?;
            }
        }
        Ok(())
    }

    /// The completion of a concluded sketch, for others to [`borrow`](Self::borrow) from.
    pub(crate) fn completion(&self, sketch: &Sketch) -> Box<[BitWord]> {
        sketch.domain.as_slice().into()
    }

    /// A valid row within the sketch, with the levels of a valid `completion` wherever that is easy.
    /// It costs only the clauses near those that change. `None` proves nothing.
    pub(crate) fn borrow(&mut self, sketch: &mut Sketch, completion: &[BitWord]) -> Option<Row> {
        let (Self { clauses, repair, trail, factors, .. }, domain) = (self, &mut sketch.domain);
        let witness = &mut completion.to_vec()[..];
        repair.changed.clear();
        repair.enter(clauses, &sketch.trail.struck, witness, domain);
        let is_repaired = repair.finish(clauses, witness, domain, trail);
        trail.undo(domain, 0);
        let spans = &clauses.spans[..*factors];
        is_repaired.then(|| spans.iter().map(|span| span.first(witness)).into_vec())
    }

    /// Whether the sketch has not ruled the cell out.
    #[inline]
    pub(crate) fn leaves(&self, sketch: &Sketch, (factor, level): Cell) -> bool {
        self.clauses.spans[factor].has(&sketch.domain, level)
    }

    /// The factor's level, if the sketch has ruled out all others.
    #[inline]
    pub(crate) fn forced(&self, sketch: &Sketch, factor: FactorId) -> Option<LevelId> {
        let span = &self.clauses.spans[factor];
        span.is_fixed(&sketch.domain).then(|| span.first(&sketch.domain))
    }

    /// Calls `visit` with each level of a factor that the sketch has ruled out since `mark`.
    #[inline]
    pub(crate) fn each_struck(&self, sketch: &Sketch, mark: usize, mut visit: impl FnMut(Cell)) {
        let mut struck = &sketch.trail.struck[mark..];
        while let [WordLiteral { var, word, mask }, rest @ ..] = struck {
            let (var, mut bits) = (*var as usize, *mask);
            while bits != 0 && var < self.factors {
                let bit = bits.trailing_zeros() as usize;
                visit((var, self.clauses.spans[var].level_at(*word as usize, bit)));
                bits &= bits - 1;
            }
            struck = rest;
        }
    }

    /// Forbids the decisions that the SAT solver's proof needs, and takes back the last of them
    /// with all that came later.
    fn back_out(&mut self, Sketch { domain, trail, decisions, .. }: &mut Sketch) -> DeadEnd {
        loop {
            let cells = decisions.iter().map(|&(cell, _)| cell);
            let is_found = self.ask_sat(cells.clone());
            assert!(!is_found, "propagation refutes only what no valid row holds");
            if self.has_given_up() {
                return DeadEnd;
            }
            let core = cells.filter(|&cell| self.sat.blames_cell(cell)).into_vec();
            let culprit = decisions.iter().rposition(|(cell, _)| Some(cell) == core.last());
            let culprit = culprit.expect("some row is valid, so a decision is to blame");
            trail.undo(domain, decisions[culprit].1);
            decisions.truncate(culprit);
            let known = self.clauses.len();
            self.forbid(&core);
            if self.has_given_up() || self.clauses.enforce_from(known, domain, trail) {
                return DeadEnd;
            }
        }
    }
}
