//! The clauses as far as they bear on some factors.
//!
//! A clause is dropped if it always holds, or if it is *blocked* (Kullmann): some other variable can
//! be set to satisfy it without breaking another. A feature that only says "one of these is on"
//! then no longer ties them together.

use super::clauses::{VarId, WordLiteral};
use super::levels::LevelBits;
use super::solver::Solver;
use crate::lists::{Lists, PushAll};
use crate::model::FactorId;

pub(super) type Clause = Vec<(VarId, LevelBits)>;

/// A variable with more pairs of opposed clauses is left as it is.
const MAX_RESOLVENTS: usize = 1_000;

impl Solver {
    /// Clauses that allow the same levels of the sorted `factors` together as the valid rows do.
    pub(super) fn project(&self, factors: &[FactorId]) -> Vec<Clause> {
        let (spans, Some(root)) = (&self.clauses.spans, &self.root) else { return vec![vec![]] };
        let possible =
            |var: VarId| LevelBits::of(spans[var].width, spans[var].levels(&root.domain));
        let literal = |parts: &[WordLiteral]| {
            let var = parts[0].var as VarId;
            let levels =
                parts.iter().map(|l| spans[var].levels_at(l.word as usize, l.mask)).concatenated();
            (var, LevelBits::of(spans[var].width, levels).both(&possible(var)))
        };
        let open = |clause: &[WordLiteral]| {
            let literals = clause.chunk_by(|a, b| a.var == b.var).map(literal);
            let clause: Clause = literals.filter(|(_, levels)| levels.count() > 0).into_vec();
            clause.iter().all(|(var, levels)| *levels != possible(*var)).then_some(clause)
        };
        let mut clauses = self.clauses.from(0).map(open).into_vec();
        drop_blocked(&mut clauses, spans.len(), |var| {
            spans[var].width == 2 && factors.binary_search(&var).is_err()
        });
        let narrowed = (0..spans.len()).filter(|&var| possible(var).count() < spans[var].width);
        let mut clauses = clauses.into_iter().concatenated();
        clauses.push_all(narrowed.map(|var| vec![(var, possible(var))]));
        clauses
    }
}

/// Drops the clauses that are blocked on one of the `vars` variables that `is_spare`.
fn drop_blocked(clauses: &mut [Option<Clause>], vars: usize, is_spare: impl Fn(VarId) -> bool) {
    // For each level of each spare variable, the clauses that it satisfies.
    let mut sides = vec![[Vec::new(), Vec::new()]; vars];
    for (index, clause) in clauses.iter().enumerate() {
        for (var, levels) in clause.as_deref().unwrap_or_default() {
            if is_spare(*var) {
                sides[*var][usize::from(levels.contains(1))].push(index);
            }
        }
    }
    let mut waiting = (0..vars).filter(|&var| is_spare(var)).into_vec();
    while let Some(var) = waiting.pop() {
        for side in &mut sides[var] {
            side.retain(|&index| clauses[index].is_some());
        }
        let [off, on] = &sides[var];
        if off.len().saturating_mul(on.len()) > MAX_RESOLVENTS {
            continue;
        }
        for (side, opposed) in [(off, on), (on, off)] {
            for &index in side {
                let mut others = opposed.iter().filter_map(|&other| clauses[other].as_ref());
                let Some(clause) = &clauses[index] else { continue };
                if others.all(|other| one_holds_without(var, clause, other)) {
                    for (freed, _) in clauses[index].take().unwrap_or_default() {
                        if is_spare(freed) {
                            waiting.push(freed);
                        }
                    }
                }
            }
        }
    }
}

/// Whether some variable but `var` satisfies one of the two clauses, whatever its level.
fn one_holds_without(var: VarId, one: &Clause, other: &Clause) -> bool {
    one.iter().filter(|(shared, _)| *shared != var).any(|(shared, levels)| {
        let place = other.binary_search_by_key(shared, |&(var, _)| var);
        place.is_ok_and(|place| levels.clone().either(&other[place].1).count() == levels.width())
    })
}
