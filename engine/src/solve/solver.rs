//! The questions that can be put to the solver, and the order in which its methods try them.

use super::clauses::{Clauses, Trail, holds};
use super::levels::LevelBits;
use super::repair::Repair;
use super::sat::Sat;
use super::{conflict, to_clauses};
use crate::bits::BitWord;
use crate::error::Error;
use crate::lists::Lists;
use crate::model::{Cell, FactorId, LevelId, Model, Row};
use crate::search_limit::too_hard;

/// A model's constraints, its guards, and the rule of at most one negative level.
#[derive(Clone)]
pub struct Solver {
    pub(super) factors: usize,
    pub(super) clauses: Clauses,
    /// The row with no cell fixed. `None` once [`Self::forbid`] has left no valid row.
    pub(super) root: Option<Partial>,
    pub(super) trail: Trail,
    pub(super) repair: Repair,
    pub(super) sat: Sat,
    /// How often the SAT solver was asked.
    searches: u64,
    max_conflicts: u64,
    /// Whether that limit applies, and whether a search has reached it.
    is_limited: bool,
    has_given_up: bool,
}

/// A row under construction that can always be completed.
#[derive(Debug, Clone)]
pub struct Partial {
    /// The levels that propagation has not ruled out.
    pub(super) domain: Box<[BitWord]>,
    /// One completion.
    pub(super) witness: Box<[BitWord]>,
}

impl Solver {
    /// Fails if no row is valid, if every valid row has a negative level, or if that is too hard to
    /// tell.
    pub fn new(model: &Model) -> Result<Self, Error> {
        model.check_levels()?;
        let mut clauses = to_clauses::structure(model);
        for constraint in &model.constraints {
            to_clauses::add_formula(&mut clauses, &constraint.formula);
        }
        let domain: Box<[BitWord]> = clauses.everything.as_slice().into();
        let mut witness = domain.clone();
        for span in &clauses.spans {
            span.set(&mut witness, 0);
        }
        let mut solver = Self {
            factors: model.factors.len(),
            clauses,
            root: Some(Partial { domain, witness }),
            trail: Trail::default(),
            repair: Repair::default(),
            sat: Sat::default(),
            searches: 0,
            max_conflicts: model.conflict_limit(),
            is_limited: true,
            has_given_up: false,
        };
        solver.update_root(0);
        solver.check_limit()?;
        if solver.root.is_none() {
            return Err(conflict::no_row(model, &[]));
        }
        let negatives = model.negative_levels().into_vec();
        let clean = (!negatives.is_empty()).then(|| solver.without(&negatives));
        if let Some(clean) = clean.filter(|clean| clean.root.is_none()) {
            clean.check_limit()?;
            return Err(conflict::no_row(model, &negatives));
        }
        solver.lift_limit().map(|()| solver)
    }

    /// From now on a search may give up, which reads as "no". So no answer can be trusted before
    /// [`Self::check_limit`] or [`Self::lift_limit`] has passed.
    pub(crate) fn limit_conflicts(&mut self) {
        self.is_limited = true;
    }

    /// Makes every answer exact again.
    pub(crate) fn lift_limit(&mut self) -> Result<(), Error> {
        self.is_limited = false;
        self.check_limit()
    }

    pub(crate) fn check_limit(&self) -> Result<(), Error> {
        if self.has_given_up { Err(too_hard(self.max_conflicts)) } else { Ok(()) }
    }

    pub(crate) fn has_given_up(&self) -> bool {
        self.has_given_up
    }

    /// A copy in which no row has any of these levels.
    pub fn without(&self, levels: &[Cell]) -> Self {
        let mut solver = self.clone();
        for &cell in levels {
            solver.add_nogood(&[cell]);
        }
        solver.update_root(self.clauses.len());
        solver
    }

    /// From now on, no valid row holds all of `cells`. It outdates any row that was started.
    pub fn forbid(&mut self, cells: &[Cell]) {
        let known = self.clauses.len();
        self.add_nogood(cells);
        self.update_root(known);
    }

    /// Whether some valid row holds `cells`.
    pub fn is_feasible(&mut self, cells: &[Cell]) -> bool {
        let Some(mut root) = self.root.take() else { return false };
        let is_feasible = self.admit(&mut root, cells);
        self.trail.undo(&mut root.domain, 0);
        self.root = Some(root);
        is_feasible
    }

    /// As [`Self::is_feasible`]. If propagation cannot refute the cells, it can from now on.
    pub(crate) fn is_feasible_or_learn(&mut self, cells: &[Cell]) -> bool {
        let searches = self.searches;
        let is_feasible = self.is_feasible(cells);
        if !is_feasible && self.searches > searches && !self.has_given_up {
            self.forbid(cells);
        }
        is_feasible
    }

    /// A valid row that holds `fixed`. It keeps the levels of `near`, earlier factors first,
    /// wherever it can, and has the earliest possible levels elsewhere.
    pub fn complete(&mut self, fixed: &[Cell], near: &[LevelId]) -> Option<Row> {
        let mut partial = self.start(fixed)?;
        let mut row = near.to_vec();
        row.resize(self.factors, 0);
        for &(factor, level) in fixed {
            row[factor] = level;
        }
        if !self.has_rules() {
            return Some(row);
        }
        let mut displaced = Vec::new();
        for (factor, &level) in row.iter().enumerate() {
            if self.is_constrained(factor) && !self.fix(&mut partial, &[(factor, level)]) {
                displaced.push(factor);
            }
        }
        for factor in displaced {
            row[factor] = self.fix_from(&mut partial, factor, 0)?;
        }
        Some(row)
    }

    /// The levels that are in no valid row, absent ones included.
    pub(crate) fn dead_levels(&mut self) -> Vec<Cell> {
        let mut seen = vec![0; self.clauses.everything.len()];
        let mut dead = Vec::new();
        for factor in 0..self.factors {
            if self.root.is_some() && !self.is_constrained(factor) {
                continue;
            }
            for level in 0..self.clauses.width(factor) as LevelId {
                if self.clauses.spans[factor].has(&seen, level) {
                    continue;
                }
                if !self.is_feasible(&[(factor, level)]) {
                    dead.push((factor, level));
                } else if let Some(root) = &self.root {
                    seen.iter_mut().zip(&root.witness).for_each(|(seen, found)| *seen |= found);
                }
            }
        }
        // Propagation alone does not know them all.
        if let Some(root) = &mut self.root {
            for &cell in &dead {
                self.clauses.strike(&mut root.domain, cell, &mut self.trail);
            }
            self.trail.commit();
        }
        dead
    }

    /// False if every row is valid.
    pub(crate) fn has_rules(&self) -> bool {
        self.clauses.len() > 0
    }

    /// Whether any rule names the factor.
    #[inline]
    pub(crate) fn is_constrained(&self, factor: FactorId) -> bool {
        self.clauses.degree(factor) > 0
    }

    /// The steps taken so far, which are the same on every platform.
    pub(crate) fn work(&self) -> u64 {
        self.trail.work
    }

    /// A row with only `cells` fixed, if they are feasible.
    #[doc(hidden)]
    pub fn start(&mut self, cells: &[Cell]) -> Option<Partial> {
        let mut partial = self.root.clone()?;
        self.fix(&mut partial, cells).then_some(partial)
    }

    /// Fixes `cells` too if the row can then still be completed, and else changes nothing.
    #[doc(hidden)]
    pub fn fix(&mut self, partial: &mut Partial, cells: &[Cell]) -> bool {
        let is_feasible = self.admit(partial, cells);
        if is_feasible {
            self.trail.commit();
        } else {
            self.trail.undo(&mut partial.domain, 0);
        }
        is_feasible
    }

    /// Fixes the factor at its first possible level from `least` on.
    #[doc(hidden)]
    pub fn fix_from(
        &mut self,
        partial: &mut Partial,
        factor: FactorId,
        least: LevelId,
    ) -> Option<LevelId> {
        let width = self.clauses.width(factor) as LevelId;
        (least..width).find(|&level| {
            self.may_hold(partial, (factor, level)) && self.fix(partial, &[(factor, level)])
        })
    }

    /// False if propagation has ruled the cell out. True promises nothing.
    #[inline]
    pub(crate) fn may_hold(&self, partial: &Partial, (factor, level): Cell) -> bool {
        self.clauses.spans[factor].has(&partial.domain, level)
    }

    /// Narrows the domain to `cells` and moves the witness there. The caller commits or undoes.
    fn admit(&mut self, partial: &mut Partial, cells: &[Cell]) -> bool {
        let Self { clauses, trail, repair, .. } = self;
        let Partial { domain, witness } = partial;
        if !clauses.assign(domain, cells, trail) {
            return false;
        }
        let mark = trail.mark();
        if repair.start(clauses, witness, cells, trail) {
            return true;
        }
        let is_repaired = repair.finish(clauses, witness, domain, trail);
        trail.undo(domain, mark);
        if !is_repaired {
            repair.undo(clauses, witness);
        }
        is_repaired || self.search(partial)
    }

    /// Asks the SAT solver for a witness inside the domain.
    fn search(&mut self, Partial { domain, witness }: &mut Partial) -> bool {
        let fixed = self.clauses.spans.iter().enumerate().filter(|(_, span)| span.is_fixed(domain));
        let fixed = fixed.map(|(var, span)| (var, span.first(domain))).into_vec();
        let is_found = self.ask_sat(fixed.iter().copied());
        if is_found {
            let cells = fixed.into_iter().chain(self.sat.solution());
            for (var, level) in cells {
                self.clauses.spans[var].set(witness, level);
            }
        }
        is_found
    }

    pub(super) fn ask_sat(&mut self, cells: impl Iterator<Item = Cell>) -> bool {
        self.trail.work += 20 * (self.clauses.spans.len() + self.clauses.len()) as u64;
        self.searches += 1;
        self.sat.load(&self.clauses, None);
        let limit = self.is_limited.then_some(self.max_conflicts);
        let answer =
            if self.has_given_up { None } else { self.sat.solve(&cells.into_vec(), &[], limit) };
        self.has_given_up = answer.is_none();
        answer == Some(true)
    }

    fn add_nogood(&mut self, cells: &[Cell]) {
        let differs =
            |&(var, level): &Cell| (var, LevelBits::of(self.clauses.width(var), [level]).others());
        self.clauses.add(cells.iter().map(differs).into_vec());
    }

    /// Makes the root respect the clauses from number `first` on.
    fn update_root(&mut self, first: usize) {
        let Some(mut root) = self.root.take() else { return };
        let is_consistent = self.clauses.enforce_from(first, &mut root.domain, &mut self.trail);
        self.trail.commit();
        let is_witness = self.clauses.from(first).all(|clause| holds(clause, &root.witness));
        if is_consistent && (is_witness || self.search(&mut root)) {
            self.root = Some(root);
        }
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver").field("clauses", &self.clauses.len()).finish_non_exhaustive()
    }
}
