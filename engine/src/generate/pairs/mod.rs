//! Pairs under many constraints, as in the feature model of a product line.

mod open_pairs;
mod pair_set;
mod row_builder;

use super::layout::ColumnLayout;

pub(super) use pair_set::PairSet;
pub(super) use row_builder::build;

/// A matrix of pairs then takes 200 MB, and there are up to four at a time.
const MAX_ATOMS: usize = 40_000;

/// Whether the goal is the pairs of columns that are mostly constrained.
pub(super) fn suits(layout: &ColumnLayout) -> bool {
    let constrained = layout.columns.iter().filter(|column| column.is_constrained).count();
    matches!(&layout.families[..], [family] if family.strength == 2)
        && 2 * constrained >= layout.columns.len()
        // A row built for a wide column rules out all its other levels, one by one.
        && layout.wide_columns == 0
        && layout.atom_count() <= MAX_ATOMS
}
