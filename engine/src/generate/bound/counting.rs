//! Bounds that take no search.
//!
//! A row holds one tuple of each set of factors, so a suite needs as many rows as any required
//! set has feasible tuples. A complete suite shows that number, without a question to the solver.

use itertools::Itertools;

use crate::coverage::Exhibit;
use crate::generate::layout::{ColumnLayout, binomial};
use crate::lists::{Lists, count_distinct};
use crate::model::{Cell, FactorId, Family, Model, PartialRow, Row};

/// The most cells to read while looking for the set with the most tuples.
const MAX_CELLS: usize = 200_000;

/// A size that no suite goes below if it begins with the `kept` rows, as the complete `rows` do.
pub(in crate::generate) fn floor(
    model: &Model,
    layout: &ColumnLayout,
    rows: &[Row],
    kept: &[PartialRow],
) -> usize {
    fullest_set(model, layout, rows, kept).0.max(for_free_columns(layout))
}

/// The required set of factors that needs the most rows, and their number.
pub(super) fn fullest_set(
    model: &Model,
    layout: &ColumnLayout,
    rows: &[Row],
    kept: &[PartialRow],
) -> (usize, Vec<FactorId>) {
    let mut fullest = (kept.len().max(1), Vec::new());
    let mut sets_left = (MAX_CELLS / rows.len()).max(layout.families.len());
    for family in &layout.families {
        for set in widest_first(&family.columns, family.strength).take(sets_left) {
            let most =
                set.iter().fold(1, |tuples: usize, &c| tuples.saturating_mul(layout.width(c)));
            if most.saturating_add(kept.len()) > fullest.0 {
                let factors = set.iter().map(|&column| layout.columns[column].factor).into_vec();
                fullest = fullest.max((on_set(model, &factors, rows, kept), factors));
            } else if set[..] == family.columns[..family.strength] {
                break;
            }
            sets_left = sets_left.saturating_sub(1).max(1);
        }
    }
    fullest
}

/// For each negative level, the most tuples of one set that hold it. No row has two such levels.
pub(super) fn with_negatives(model: &Model, families: &[Family], rows: &[Row]) -> Vec<Exhibit> {
    let exhibit = |(factor, level): Cell| {
        let family = families.iter().find(|family| family.contains(factor))?;
        let holders = rows.iter().positions(|row| row[factor] == level).into_vec();
        let spread = |other: FactorId| {
            count_distinct(holders.iter().map(|&row| u64::from(rows[row][other])).into_vec())
        };
        let others = family.factors.iter().filter(|&&other| other != factor);
        let widest = others.map(|&other| (spread(other), other)).into_largest(family.strength - 1);
        let mut factors = vec![factor];
        for (_, other) in widest {
            factors.push(other);
        }
        Some(Exhibit { factors, rows: holders })
    };
    model.negative_levels().filter_map(exhibit).into_vec()
}

/// The rows that one required set of factors needs.
pub(in crate::generate) fn on_set(
    model: &Model,
    factors: &[FactorId],
    rows: &[Row],
    kept: &[PartialRow],
) -> usize {
    // No goal has more tuples than a `u64` can number.
    let width = |&factor: &FactorId| (factor, model.factors[factor].width() as u64);
    let widths = factors.iter().map(width).into_vec();
    let tuple =
        |row: &Row| widths.iter().fold(0, |tuple, &(f, width)| tuple * width + u64::from(row[f]));
    let feasible = count_distinct(rows.iter().map(tuple).into_vec());
    let is_fixed = |row: &PartialRow| factors.iter().all(|&factor| row[factor].is_some());
    let fixed = kept
        .iter()
        .zip(rows)
        .filter(|(kept, _)| is_fixed(kept))
        .map(|(_, row)| tuple(row))
        .into_vec();
    let repeats = fixed.len() - count_distinct(fixed);
    feasible + repeats
}

/// The rows that the columns without a constraint need, by [`for_switches`].
pub(super) fn for_free_columns(layout: &ColumnLayout) -> usize {
    let families = layout.families.iter().filter(|family| family.strength >= 2);
    let bounds = families.map(|family| {
        let free = family.columns.iter().filter(|&&column| !layout.columns[column].is_constrained);
        for_switches(free.count(), family.strength)
    });
    bounds.max().unwrap_or(0)
}

/// The sets of `size` columns, all those among the first `n` before any with a later one.
fn widest_first(columns: &[usize], size: usize) -> impl Iterator<Item = Vec<usize>> {
    (size - 1..columns.len()).flat_map(move |last| {
        columns[..last]
            .iter()
            .copied()
            .combinations(size - 1)
            .update(move |set| set.push(columns[last]))
    })
}

/// The rows that `count` unconstrained factors need even if each has two levels: the theorem of
/// Kleitman and Spencer, and of Katona, for pairs. Each step up in strength at least doubles it.
fn for_switches(count: usize, strength: usize) -> usize {
    if count < strength {
        return 0;
    }
    let columns = (count + 2 - strength) as u64;
    let rows = (4..).find(|&rows: &usize| binomial(rows - 1, rows.div_ceil(2)) >= columns);
    rows.unwrap_or(0) << (strength - 2)
}
