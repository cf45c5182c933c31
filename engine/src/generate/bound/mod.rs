//! Sizes that no suite can go below, each with its proof.

mod counting;
mod exact;
mod exclusive;
mod prover;

use crate::coverage::{Exhibit, check_bound};
use crate::error::Error;
use crate::lists::{Lists, first_equals};
use crate::model::{FactorId, Family, Model, Row};

pub(super) use counting::{floor, on_set};
pub(super) use prover::Prover;

/// The most rows among which repeated tuples are looked for.
const MAX_SIFTED: usize = 50_000;

/// No complete suite has fewer rows, whichever rows it begins with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LowerBound {
    /// The bound itself.
    pub rows: usize,
    proof: Proof,
}

/// From the most to the least checked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Proof {
    /// The verifier has checked that as many required tuples need a row each.
    Certificate,
    /// Kleitman and Spencer's theorem on factors of two levels.
    Theorem,
    /// The SAT solver found that no smaller suite exists.
    Solver,
}

impl LowerBound {
    /// Every model has a valid row.
    pub const ONE: Self = Self::certified(1);

    /// A bound that needs no further check, such as a count of the rows themselves.
    pub const fn certified(rows: usize) -> Self {
        Self { rows, proof: Proof::Certificate }
    }

    /// What showed the bound, unless the verifier has checked it.
    pub fn source(self) -> Option<&'static str> {
        match self.proof {
            Proof::Certificate => None,
            Proof::Theorem => Some("by a theorem"),
            Proof::Solver => Some("by the SAT solver"),
        }
    }

    /// The higher of the two, or the better checked.
    pub(crate) fn or(self, other: Self) -> Self {
        std::cmp::max_by_key(self, other, |bound| (bound.rows, std::cmp::Reverse(bound.proof)))
    }

    /// Adds the rows that negative levels need to a bound on the clean rows.
    pub(super) fn plus_negatives(
        self,
        model: &Model,
        families: &[Family],
        rows: &[Row],
    ) -> Result<Self, Error> {
        let families = provable(model, families);
        let exhibits = counting::with_negatives(model, &families, rows);
        Ok(Self { rows: self.rows + check_bound(model, &families, rows, &exhibits)?, ..self })
    }

    /// The bound that the fullest of some `sets` gives: families as strong as they are large.
    pub(super) fn of_sets(model: &Model, sets: &[Family], rows: &[Row]) -> Result<Self, Error> {
        let sets = provable(model, sets);
        match sets.iter().max_by_key(|set| on_set(model, &set.factors, rows, &[])) {
            Some(set) => Self::of_set(model, &sets, set.factors.clone(), rows),
            None => Ok(Self::ONE),
        }
    }

    fn of_set(
        model: &Model,
        families: &[Family],
        factors: Vec<FactorId>,
        rows: &[Row],
    ) -> Result<Self, Error> {
        if factors.is_empty() {
            return Ok(Self::ONE);
        }
        // Each row that is shown is checked against the constraints, so a repeat is not worth it.
        let mut shown = (0..rows.len()).into_vec();
        if !model.constraints.is_empty() {
            let cells = |row: usize| factors.iter().map(move |&factor| rows[row][factor]);
            let firsts = first_equals(rows.len().min(MAX_SIFTED), &|one, other| {
                cells(one).cmp(cells(other))
            });
            shown.retain(|&row| firsts.get(row).is_none_or(|&first| first == row));
        }
        let exhibit = Exhibit { factors, rows: shown };
        check_bound(model, families, rows, &[exhibit]).map(Self::certified)
    }
}

/// The `families` without the factors of which the engine covers more than a suite must.
///
/// Two levels may print alike, a result in a longer tuple may print as `?`, and an absent level is
/// required only through the level of its guard.
fn provable(model: &Model, families: &[Family]) -> Vec<Family> {
    let narrow = |family: &Family| {
        let mut factors: Vec<FactorId> = Vec::new();
        for &id in &family.factors {
            let factor = &model.factors[id];
            let has_guard = |guard: FactorId| factors.binary_search(&guard).is_ok();
            if (!factor.is_result || family.strength == 1)
                && !factor.repeats_a_label()
                && factor.guard.as_ref().is_none_or(|guard| has_guard(guard.factor))
            {
                factors.push(id);
            }
        }
        Family::new(factors, family.strength)
    };
    families.iter().map(narrow).filter(|family| family.strength > 0).into_vec()
}
