//! How much work each effort may do, and how much memory a search may take.
//!
//! Work follows from the cost of a *pass*: one visit to every tuple of every row of the suite.

use super::layout::ColumnLayout;
use super::tuple_counts;

/// The costliest pass with which the fast effort orders its rows.
pub(super) const FAST_PASS: u64 = 100_000;
/// The same for the default effort, which past it does not search either.
pub(super) const DEFAULT_PASS: u64 = 2_000_000_000;
/// The same for a suite from a construction. A search rarely improves on one, and all its rows add
/// about as much.
pub(super) const CONSTRUCTED_PASS: u64 = 5_000_000;
/// The memory of all searches together.
const SEARCH_BYTES: usize = 1 << 30;

/// The work of the default effort.
#[derive(Clone, Copy)]
pub(super) struct DefaultWork {
    /// The search ends when it has lost no row for this long.
    pub(super) patience: u64,
    /// It ends here in any case.
    pub(super) most: u64,
    /// For the searches behind a construction.
    pub(super) construction: u64,
    /// For the lower bound, if one is wanted.
    pub(super) proof: u64,
}

impl DefaultWork {
    /// Tests build this crate unoptimised and plan at every run, so a small model gets only
    /// milliseconds. Yet that is many passes, and a large model could not afford as many: so the
    /// work grows with the root of the pass.
    pub(super) fn of_default(pass: u64) -> Self {
        let patience = 8_000 * pass.isqrt() + pass / 8;
        let construction = (3_000 * pass.isqrt() + pass / 3).min(100_000_000);
        Self { patience, most: 4 * patience, construction, proof: patience.min(200_000_000) }
    }

    /// The work of each search of the best effort, where no time is given.
    pub(super) fn of_best(self) -> u64 {
        self.patience.saturating_mul(100).min(5_000_000_000)
    }
}

pub(super) fn of_evening_out(pass: u64) -> u64 {
    500 * pass.isqrt()
}

pub(super) fn fits_search(layout: &ColumnLayout, rows: usize) -> bool {
    searches_that_fit(layout, rows) > 0
}

pub(super) fn searches_that_fit(layout: &ColumnLayout, rows: usize) -> usize {
    // On a 32-bit target the tuples may be too many to number.
    if [0, usize::MAX].contains(&layout.tuples) || rows > tuple_counts::MAX_ROWS {
        return 0;
    }
    // A cell is in three copies of the suite, and has a loss and a time to thaw.
    let cells = rows.saturating_mul(24 * layout.columns.len() + layout.atom_count() / 4);
    let per_tuple = if tuple_counts::has_few_tuples(layout) { 8 * layout.tuples } else { 0 };
    (SEARCH_BYTES / cells.saturating_add(per_tuple)).max(usize::from(cells <= SEARCH_BYTES))
}
