//! Counts valid rows without listing them.
//!
//! Splits the open variables into components that no undecided clause joins, multiplies their
//! counts, and branches inside each (Bayardo and Pehoushek's method). Only feasible branches are
//! entered, so each counts for at least one row and a count cut short is still a lower bound.

use super::clauses::{VarId, WordLiteral};
use super::solver::{Partial, Solver};
use crate::lists::{Lists, PushAll};

/// How many valid rows a model has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RowCount {
    /// All were counted.
    Exact(u128),
    /// The count overflows, or finding it takes too long.
    AtLeast(u128),
}

/// Keeps the recursion inside a test thread's stack.
const MAX_DEPTH: usize = 200;

struct RowCounter<'a> {
    solver: &'a mut Solver,
    work_limit: u64,
    is_exact: bool,
}

impl Solver {
    /// Counts exactly if that is quick, and tries harder while the count may be within `cap`.
    pub fn count_rows(&mut self, cap: u128) -> RowCount {
        const QUICK: u64 = 1_000_000;
        const THOROUGH: u64 = 30_000_000;
        match self.count_within(QUICK) {
            RowCount::AtLeast(rows) if rows <= cap => self.count_within(THOROUGH),
            count => count,
        }
    }

    fn count_within(&mut self, work: u64) -> RowCount {
        let Some(root) = self.root.clone() else { return RowCount::Exact(0) };
        let vars = (0..self.clauses.spans.len()).into_vec();
        let mut counter =
            RowCounter { work_limit: self.work() + work, solver: self, is_exact: true };
        match counter.product(&root, &vars, 0) {
            rows if counter.is_exact && rows < u128::MAX => RowCount::Exact(rows),
            rows => RowCount::AtLeast(rows),
        }
    }
}

impl RowCounter<'_> {
    fn product(&mut self, partial: &Partial, vars: &[VarId], depth: usize) -> u128 {
        let components = self.components(partial, vars);
        components.iter().fold(1, |rows, vars| rows.saturating_mul(self.sum(partial, vars, depth)))
    }

    fn sum(&mut self, partial: &Partial, component: &[VarId], depth: usize) -> u128 {
        let clauses = &self.solver.clauses;
        // Helpers tell no rows apart, so only factors are branched on.
        let factors = component.iter().copied().filter(|&var| var < self.solver.factors);
        let Some(factor) = factors.max_by_key(|&var| clauses.degree(var)) else { return 1 };
        let levels = clauses.spans[factor].levels(&partial.domain).into_vec();
        if component.len() == 1 {
            return levels.len() as u128;
        }
        let mut rows: u128 = 0;
        for level in levels {
            if depth == MAX_DEPTH || (rows > 0 && self.solver.work() > self.work_limit) {
                self.is_exact = false;
                break;
            }
            let mut branch = partial.clone();
            if self.solver.fix(&mut branch, &[(factor, level)]) {
                rows = rows.saturating_add(self.product(&branch, component, depth + 1));
            }
        }
        rows.max(1)
    }

    /// The open ones among `vars`, grouped by the undecided clauses that join them.
    fn components(&mut self, partial: &Partial, vars: &[VarId]) -> Vec<Vec<VarId>> {
        let Solver { clauses, trail, .. } = &mut *self.solver;
        let domain = &partial.domain;
        let mut is_waiting = vec![false; clauses.spans.len()];
        for &var in vars {
            is_waiting[var] = clauses.spans[var].count(domain) > 1;
        }
        let is_certain = |literals: &[WordLiteral]| {
            let possible = literals.iter().map(|l| (domain[l.word as usize] & l.mask).count_ones());
            possible.sum::<u32>() as usize == clauses.spans[literals[0].var as usize].count(domain)
        };
        let mut components = Vec::new();
        for &first in vars {
            if !std::mem::take(&mut is_waiting[first]) {
                continue;
            }
            let mut component = vec![first];
            let mut visited = 0;
            while let Some(&var) = component.get(visited) {
                visited += 1;
                trail.work += 20 + 10 * clauses.degree(var);
                for clause in clauses.uses[var].all.iter().map(|literal| clauses.of(literal)) {
                    let joins = |l: &WordLiteral| is_waiting[l.var as usize];
                    if clause.iter().any(joins)
                        && !clause.chunk_by(|a, b| a.var == b.var).any(is_certain)
                    {
                        let vars = clause.iter().map(|literal| literal.var as usize);
                        component
                            .push_all(vars.filter(|&var| std::mem::take(&mut is_waiting[var])));
                    }
                }
            }
            components.push(component);
        }
        components
    }
}
