//! A *stage* covers some families from some kept rows. A plain model takes one stage. Negative
//! levels take two, and groups take more.

use std::time::Instant;

use super::bound::LowerBound;
use super::request::Request;
use crate::model::{Family, Model, PartialRow, Row};

/// Cover every tuple of `families` that the solver allows, beginning with the `kept` rows.
#[derive(Clone, Copy)]
pub(super) struct Stage<'a> {
    pub(super) model: &'a Model,
    pub(super) families: &'a [Family],
    /// Each is feasible, and as long as the model has factors.
    pub(super) kept: &'a [PartialRow],
    pub(super) max_rows: Option<usize>,
    pub(super) request: &'a Request,
    pub(super) deadline: Option<Instant>,
    /// Whether a lower bound for this stage is one for the whole suite.
    pub(super) bounds_suite: bool,
}

pub(super) struct StageRows {
    pub(super) rows: Vec<Row>,
    /// For each row after the kept ones, the tuples that it adds. Empty if they were not counted.
    pub(super) gains: Vec<u64>,
    pub(super) lower_bound: LowerBound,
}
