//! The numbers that stand for factors, levels and rows.

use crate::lists::Lists;

/// A factor's position in its model.
pub type FactorId = usize;
/// A level's position in its factor. Earlier levels are simpler.
pub type LevelId = u16;
/// One factor at one level.
pub type Cell = (FactorId, LevelId);
/// One level for each factor.
pub type Row = Vec<LevelId>;
/// A row with open cells.
pub type PartialRow = Vec<Option<LevelId>>;

/// The cells of `row` that are not open.
pub fn fixed_cells(row: &[Option<LevelId>]) -> Vec<Cell> {
    row.iter().enumerate().filter_map(|(factor, level)| Some((factor, (*level)?))).into_vec()
}

/// `row`, with no cell open.
pub(crate) fn all_fixed(row: &Row) -> PartialRow {
    row.iter().copied().map(Some).into_vec()
}

/// The most levels that one factor may have, its absent level included.
pub const MAX_LEVELS: usize = LevelId::MAX as usize;
