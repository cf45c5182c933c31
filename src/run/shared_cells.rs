//! What the failed rows have in common, from the rows alone. It runs nothing, so it proves nothing.

use covary_engine::{Cell, Model};
use itertools::Itertools;

use super::record::RunRecord;

/// The most cells of a suspect, and the most combinations of each size that are looked at.
const LARGEST_SUSPECT: usize = 3;
const MOST_COMBINATIONS: usize = 10_000;

pub(super) struct SharedCells {
    /// The cells that every failed row holds.
    pub(super) by_all: Vec<Cell>,
    /// The smallest combinations of those that no row holds that passed, if any did.
    pub(super) suspects: Vec<Vec<Cell>>,
}

impl SharedCells {
    pub(super) fn new(model: &Model, record: &RunRecord) -> Self {
        let rows = || record.failures.iter().map(|(_, failed)| &failed.case.row);
        let shared = |factor: usize| {
            let level = rows().map(|row| row[factor]).all_equal_value().ok()?;
            model.factors[factor].level(level).map(|_| (factor, level))
        };
        let by_all = (0..model.factors.len()).filter_map(shared).collect_vec();
        let never_passed = |cells: &Vec<Cell>| {
            let holds = |row: &Vec<_>| cells.iter().all(|&(factor, level)| row[factor] == level);
            !record.passed.is_empty() && !record.passed.iter().any(holds)
        };
        let of_size = |size| {
            let combinations = by_all.iter().copied().combinations(size).take(MOST_COMBINATIONS);
            combinations.filter(never_passed).collect_vec()
        };
        let suspects = (1..=LARGEST_SUSPECT).map(of_size).find(|suspects| !suspects.is_empty());
        Self { suspects: suspects.unwrap_or_default(), by_all }
    }
}
