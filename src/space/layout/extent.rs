//! Sets of factors and sites.

use std::ops::Range;

use covary_engine::{FactorId, Guard, LevelId, Model, Row};

/// The factors and sites that one generator added. They are always contiguous.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Footprint {
    pub(crate) factors: Range<FactorId>,
    pub(crate) sites: Range<usize>,
}

/// The factors and sites of several footprints, each in rising order.
#[derive(Debug, Clone, Default)]
pub(crate) struct Extent {
    pub(crate) factors: Vec<FactorId>,
    pub(crate) sites: Vec<usize>,
}

impl Extent {
    pub(super) fn merge(&mut self, other: &Self) {
        for (known, more) in [(&mut self.factors, &other.factors), (&mut self.sites, &other.sites)]
        {
            for new in more {
                if let Err(place) = known.binary_search(new) {
                    known.insert(place, *new);
                }
            }
        }
    }

    pub(super) fn meets(&self, footprint: &Footprint) -> bool {
        self.factors.iter().any(|factor| footprint.factors.contains(factor))
            || self.sites.iter().any(|site| footprint.sites.contains(site))
    }

    pub(super) fn holds(&self, other: &Self) -> bool {
        other.factors.iter().all(|factor| self.factors.contains(factor))
            && other.sites.iter().all(|site| self.sites.contains(site))
    }
}

impl From<&Footprint> for Extent {
    fn from(footprint: &Footprint) -> Self {
        let Footprint { factors, sites } = footprint.clone();
        Self { factors: factors.collect(), sites: sites.collect() }
    }
}

/// `guard`, and those above it.
pub(super) fn guards<'a>(
    model: &'a Model,
    guard: Option<&'a Guard>,
) -> impl Iterator<Item = &'a Guard> {
    std::iter::successors(guard, |guard| model.factors[guard.factor].guard.as_ref())
}

/// The levels that `factor` can have in `row`: its own, or else the absent one.
pub(super) fn levels_in(model: &Model, factor: FactorId, row: &[LevelId]) -> Range<LevelId> {
    let (count, guard) =
        (model.factors[factor].levels.len() as LevelId, &model.factors[factor].guard);
    if guard.as_ref().is_none_or(|guard| guard.holds(row)) { 0..count } else { count..count + 1 }
}

/// Makes each factor of `row` absent just where its guard says so.
pub(super) fn keep_guards(model: &Model, row: &mut [LevelId]) {
    for factor in 0..row.len() {
        let levels = levels_in(model, factor, row);
        if !levels.contains(&row[factor]) {
            row[factor] = levels.start;
        }
    }
}

/// The first levels everywhere, except those that make `guard` and the guards above it hold.
pub(in crate::space) fn first_row(model: &Model, guard: Option<&Guard>) -> Row {
    let mut row = vec![0; model.factors.len()];
    for guard in guards(model, guard) {
        row[guard.factor] = guard.levels.levels()[0];
    }
    keep_guards(model, &mut row);
    row
}

/// How many ways there are to fill `factors`, where a payload counts only under its variant.
pub(super) fn count_combinations(model: &Model, factors: &[FactorId]) -> u128 {
    let mut ways: Vec<_> =
        factors.iter().map(|&id| vec![1_u128; model.factors[id].levels.len()]).collect();
    let mut total = 1_u128;
    for (index, &factor) in factors.iter().enumerate().rev() {
        let sum = ways[index].iter().fold(0_u128, |sum, &ways| sum.saturating_add(ways));
        let guard = model.factors[factor].guard.as_ref();
        match guard.and_then(|guard| Some((guard, factors.binary_search(&guard.factor).ok()?))) {
            Some((guard, chooser)) => {
                for &level in guard.levels.levels() {
                    let ways = &mut ways[chooser][usize::from(level)];
                    *ways = ways.saturating_mul(sum);
                }
            }
            None => total = total.saturating_mul(sum),
        }
    }
    total
}
