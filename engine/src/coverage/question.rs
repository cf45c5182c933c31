//! What the verifier is asked, and what it answers.

use crate::model::Cell;
use crate::watch::Watch;

/// What [`measure_partial`](crate::measure_partial) is to find out besides the counts.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct MeasureRequest {
    /// At most this many of the missing tuples are listed.
    pub max_listed: usize,
    /// Whether to count what each row adds, which takes several times as long.
    pub wants_curve: bool,
    /// Who is told how much is done. It cannot stop the count.
    pub watch: Watch,
}

impl MeasureRequest {
    /// Asks for so many of the missing tuples.
    pub fn listing(max_listed: usize) -> Self {
        Self { max_listed, ..Self::default() }
    }

    /// Asks what each row adds.
    pub fn curve() -> Self {
        Self { wants_curve: true, ..Self::default() }
    }
}

/// Tuples are counted as users see them: none holds an absent level, one inside a longer required
/// tuple is not counted again, and a short one counts if no longer one holds it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Measured {
    /// The required tuples that some valid row holds.
    pub feasible: u64,
    /// Those that the measured rows hold.
    pub covered: u64,
    /// The first of the feasible tuples that are not covered.
    pub missing: Vec<Vec<Cell>>,
    /// The positions of the rows that are not valid. They cover nothing.
    pub invalid: Vec<usize>,
    /// The tuples covered after each row, if the [`MeasureRequest`] wants them.
    pub curve: Vec<u64>,
}
