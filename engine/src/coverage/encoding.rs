//! A model as clauses for batsat, translated node by node. It uses nothing of `solve`, on purpose.
//!
//! Each level is a variable, and exactly one of a factor's is true. A compound part of a
//! disjunction gets a variable that implies it (Plaisted and Greenbaum), so
//! `a = 0 or (b = 1 and c = 2)` becomes `a0 or x`, `not x or b1` and `not x or c2`.

use std::collections::HashMap;

use batsat::{Lit, SolverInterface, lbool};

use crate::error::Error;
use crate::lists::{Lists, PushAll};
use crate::model::{Cell, FactorId, Formula, LevelId, LevelSet, Model};
use crate::search_limit::{SearchLimit, too_hard};

/// A set of up to this many levels is encoded by listing them.
const FEW_LEVELS: usize = 4;
/// A question here may stand for many to the engine's solver, and so has this many times its limit.
const MORE_CONFLICTS: u64 = 10;

pub(super) struct Encoding<'a> {
    model: &'a Model,
    sat: batsat::Solver<SearchLimit>,
    /// By factor, then level. Empty until something names the factor.
    levels: Vec<Vec<Lit>>,
    sets: HashMap<(FactorId, &'a LevelSet), Lit>,
    /// Implies that the row has no negative level.
    pub(super) clean: Lit,
}

impl<'a> Encoding<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        let mut sat = batsat::Solver::default();
        let clean = Lit::new(sat.new_var_default(), true);
        let levels = vec![Vec::new(); model.factors.len()];
        let mut encoding = Self { model, sat, levels, sets: HashMap::new(), clean };
        for (id, factor) in model.factors.iter().enumerate() {
            if let (Some(guard), Some(absent)) = (&factor.guard, factor.absent()) {
                let exists = encoding.is_in(guard.factor, &guard.levels);
                let absent = encoding.has((id, absent));
                encoding.add([exists, absent]);
                encoding.add([!exists, !absent]);
            }
        }
        let negatives = model.negative_levels().map(|cell| encoding.has(cell)).into_vec();
        encoding.at_most_one(&negatives);
        for &negative in &negatives {
            encoding.add([!clean, !negative]);
        }
        for constraint in &model.constraints {
            encoding.require(&constraint.formula, true, None);
        }
        encoding
    }

    /// True when the row holds the cell.
    pub(super) fn has(&mut self, (factor, level): Cell) -> Lit {
        if self.levels[factor].is_empty() {
            let levels =
                (0..self.model.factors[factor].width()).map(|_| self.variable()).into_vec();
            self.at_most_one(&levels);
            self.add(levels.iter().copied());
            self.levels[factor] = levels;
        }
        self.levels[factor][usize::from(level)]
    }

    /// As [`Self::has`], but `None` for a factor that nothing has named, where any level will do.
    pub(super) fn has_if_named(&self, (factor, level): Cell) -> Option<Lit> {
        self.levels[factor].get(usize::from(level)).copied()
    }

    pub(super) fn variable(&mut self) -> Lit {
        Lit::new(self.sat.new_var_default(), true)
    }

    pub(super) fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        self.sat.add_clause_reuse(&mut clause.into_iter().into_vec());
    }

    pub(super) fn clauses(&self) -> u64 {
        self.sat.num_clauses()
    }

    /// Whether batsat proves that no valid row makes all of `assumed` true.
    pub(super) fn refutes(&mut self, assumed: &[Lit]) -> Result<bool, Error> {
        let conflicts = self.model.conflict_limit();
        self.sat.cb_mut().conflicts_left = Some(conflicts.saturating_mul(MORE_CONFLICTS));
        match self.sat.solve_limited(assumed) {
            answer if answer == lbool::UNDEF => Err(too_hard(conflicts)),
            answer => Ok(answer == lbool::FALSE),
        }
    }

    /// After a proof, whether it relied on this assumption.
    pub(super) fn proof_used(&self, assumed: Lit) -> bool {
        self.sat.unsat_core().iter().any(|used| used.var() == assumed.var())
    }

    /// After no proof, whether this is true in the row that was found.
    pub(super) fn found(&self, lit: Lit) -> bool {
        self.sat.value_lit(lit) == lbool::TRUE
    }

    /// Makes `formula` have the `value`, always or only `when` a literal is true.
    fn require(&mut self, formula: &'a Formula, value: bool, when: Option<Lit>) {
        let mut clause = Vec::from_iter(when.map(|when| !when));
        match (formula, value) {
            (Formula::Not(inner), _) => return self.require(inner, !value, when),
            (Formula::All(parts), true) | (Formula::Any(parts), false) => {
                return parts.iter().for_each(|part| self.require(part, value, when));
            }
            (Formula::All(parts), false) | (Formula::Any(parts), true) => {
                clause.push_all(parts.iter().map(|part| self.implying(part, value)));
            }
            (Formula::In(..), _) => clause.push(self.implying(formula, value)),
        }
        self.add(clause);
    }

    /// A literal that can be true only where `formula` has the `value`.
    fn implying(&mut self, formula: &'a Formula, value: bool) -> Lit {
        match formula {
            Formula::In(factor, levels) if value => self.is_in(*factor, levels),
            Formula::In(factor, levels) => !self.is_in(*factor, levels),
            Formula::Not(inner) => self.implying(inner, !value),
            Formula::All(_) | Formula::Any(_) => {
                let lit = self.variable();
                self.require(formula, value, Some(lit));
                lit
            }
        }
    }

    /// True exactly when the factor has one of the levels.
    fn is_in(&mut self, factor: FactorId, set: &'a LevelSet) -> Lit {
        let width = self.model.factors[factor].width() as LevelId;
        let inside = &set.levels()[..set.levels().partition_point(|&level| level < width)];
        if inside.len() <= FEW_LEVELS {
            return self.has_any(factor, inside);
        }
        if let Some(&known) = self.sets.get(&(factor, set)) {
            return known;
        }
        let outside = (0..width).filter(|&level| !set.contains(level)).into_vec();
        let lit = if outside.len() <= FEW_LEVELS {
            !self.has_any(factor, &outside)
        } else {
            // A clause for each level lets either value of the literal strike out levels at once.
            let lit = self.variable();
            for (levels, implied) in [(inside, lit), (&outside, !lit)] {
                for &level in levels {
                    let has = self.has((factor, level));
                    self.add([!has, implied]);
                }
            }
            lit
        };
        self.sets.insert((factor, set), lit);
        lit
    }

    fn has_any(&mut self, factor: FactorId, levels: &[LevelId]) -> Lit {
        let levels = levels.iter().map(|&level| self.has((factor, level))).into_vec();
        if let [only] = levels[..] {
            return only;
        }
        let any = self.variable();
        for &level in &levels {
            self.add([!level, any]);
        }
        self.add(levels.into_iter().chain([!any]));
        any
    }

    /// A tree of pairs: each excludes its two members, and stands for either in the next round.
    fn at_most_one(&mut self, lits: &[Lit]) {
        let mut parts = lits.to_vec();
        while parts.len() > 1 {
            let join = |pair: &[Lit]| {
                let &[left, right] = pair else { return pair[0] };
                let either = self.variable();
                self.add([!left, !right]);
                self.add([!left, either]);
                self.add([!right, either]);
                either
            };
            parts = parts.chunks(2).map(join).into_vec();
        }
    }
}
