//! The complete search behind the quick ones: clauses handed to batsat.

use batsat::{Lit, SolverInterface, lbool};

use super::clauses::{Clauses, VarId, WordLiteral};
use crate::budget::Budget;
use crate::lists::{Lists, PushAll};
use crate::model::{Cell, LevelId};
use crate::search_limit::SearchLimit;

/// The conflicts before the first look at a budget. batsat forgets much at each, so they double.
const FIRST_CONFLICTS: u64 = 100;
/// They stop doubling at about this much work.
const WORK_PER_LOOK: u64 = 100_000_000;
/// The counted work of propagating one literal.
const PROPAGATION_WORK: u64 = 100;

/// Only variables that a loaded clause names are encoded, so the others cost nothing.
#[derive(Default)]
pub(super) struct Sat {
    solver: batsat::Solver<SearchLimit>,
    /// For each variable, a literal for each level.
    levels: Vec<Vec<Lit>>,
    loaded: usize,
    /// How often the conflicts between two looks at a budget have doubled.
    doublings: u32,
}

impl Sat {
    /// Loads the clauses added since the last call. With a `switch`, they hold only while it does.
    pub(super) fn load(&mut self, clauses: &Clauses, switch: Option<Lit>) {
        self.levels.resize(clauses.spans.len(), Vec::new());
        for clause in clauses.from(self.loaded) {
            let mut lits = Vec::from_iter(switch.map(|switch| !switch));
            for literals in clause.chunk_by(|a, b| a.var == b.var) {
                self.push_literals(clauses, literals, &mut lits);
            }
            self.solver.add_clause_reuse(&mut lits);
        }
        self.loaded = clauses.len();
    }

    pub(super) fn new_lit(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    /// Whether the loaded clauses can hold together with the cells and the switches. `None` if that
    /// takes more than so many `conflicts` to tell.
    pub(super) fn solve(
        &mut self,
        cells: &[Cell],
        switches: &[Lit],
        conflicts: Option<u64>,
    ) -> Option<bool> {
        let lit = |&(var, level): &Cell| self.levels[var].get(usize::from(level)).copied();
        let assumed = cells.iter().filter_map(lit).followed_by(switches.iter().copied());
        self.solver.cb_mut().conflicts_left = conflicts;
        let answer = self.solver.solve_limited(&assumed);
        self.solver.cb_mut().conflicts_left = None;
        (answer != lbool::UNDEF).then_some(answer == lbool::TRUE)
    }

    /// Whether the loaded clauses can hold, if `budget` is enough to tell.
    pub(super) fn solve_within(&mut self, budget: &mut Budget) -> Option<bool> {
        let mut answer = lbool::UNDEF;
        while answer == lbool::UNDEF && !budget.is_spent() {
            let before = self.solver.num_propagations();
            let conflicts_left = Some(FIRST_CONFLICTS << self.doublings);
            *self.solver.cb_mut() = SearchLimit { conflicts_left, deadline: budget.deadline() };
            answer = self.solver.solve_limited(&[]);
            *self.solver.cb_mut() = SearchLimit::default();
            let work = (self.solver.num_propagations() - before) * PROPAGATION_WORK;
            budget.spend_to(budget.spent() + work);
            let has_room = answer == lbool::UNDEF && work < WORK_PER_LOOK.min(budget.room());
            self.doublings += u32::from(has_room && self.doublings < 20);
        }
        (answer != lbool::UNDEF).then_some(answer == lbool::TRUE)
    }

    /// The encoded variables' levels, after a successful search.
    pub(super) fn solution(&self) -> impl Iterator<Item = Cell> {
        self.levels.iter().enumerate().filter_map(|(var, lits)| {
            let level = lits.iter().position(|&lit| self.solver.value_lit(lit) == lbool::TRUE)?;
            Some((var, level as LevelId))
        })
    }

    /// Whether a failed search depended on the switch.
    pub(super) fn blames(&self, switch: Lit) -> bool {
        self.solver.unsat_core_contains_var(switch.var())
    }

    /// Whether a failed search depended on the cell.
    pub(super) fn blames_cell(&self, (var, level): Cell) -> bool {
        self.levels[var].get(usize::from(level)).is_some_and(|&lit| self.blames(lit))
    }

    /// Adds the literals of one variable to `lits`.
    fn push_literals(&mut self, clauses: &Clauses, literals: &[WordLiteral], lits: &mut Vec<Lit>) {
        let var = literals[0].var as VarId;
        if self.levels[var].is_empty() {
            self.levels[var] = self.exactly_one(clauses.width(var));
        }
        let span = clauses.spans[var];
        let mut levels = Vec::new();
        for literal in literals {
            levels.push_all(span.levels_at(literal.word as usize, literal.mask).map(usize::from));
        }
        let encoded = &self.levels[var];
        if levels.len() + 1 == encoded.len() {
            let left_out = (0..levels.len()).find(|&level| levels[level] != level);
            lits.push(!encoded[left_out.unwrap_or(levels.len())]);
        } else {
            lits.push_all(levels.into_iter().map(|level| encoded[level]));
        }
    }

    /// Sinz's sequential encoding, which is linear in the width.
    fn exactly_one(&mut self, width: usize) -> Vec<Lit> {
        let first = self.new_lit();
        if width == 2 {
            return vec![first, !first];
        }
        let mut lits = vec![first];
        let mut seen = first;
        for _ in 1..width {
            let (lit, seen_now) = (self.new_lit(), self.new_lit());
            for clause in [[!seen, !lit], [!seen, seen_now], [!lit, seen_now]] {
                self.solver.add_clause_reuse(&mut clause.to_vec());
            }
            lits.push(lit);
            seen = seen_now;
        }
        self.solver.add_clause_reuse(&mut lits.clone());
        lits
    }
}

/// A copy starts empty, and loads the clauses when it is first asked.
impl Clone for Sat {
    fn clone(&self) -> Self {
        Self::default()
    }
}
