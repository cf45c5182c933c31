//! Where a plan's rows come from.

use std::collections::{HashSet, VecDeque};
use std::rc::Rc;

use covary_engine::{
    Error, ErrorKind, Exhaustive, Factor, Model, PartialRow, Row, RowCount, Solver, fixed_cells,
    why_infeasible,
};
use itertools::Itertools;

use super::options::SuiteFile;
use crate::text::grouped;

const MAX_EXHAUSTIVE_ROWS: usize = 1_000_000;

pub(super) enum RowSource {
    /// The engine covers the goal.
    Generated,
    /// A file holds rows that cover it. With `update` they are generated, and the file is written.
    Stored {
        file: Rc<SuiteFile>,
        update: bool,
    },
    Exhaustive,
    /// Rows from one of the others, with their indices among its `total`.
    #[cfg_attr(
        not(any(feature = "fixture", feature = "pict", feature = "row-per-test")),
        expect(dead_code, reason = "only those pick rows")
    )]
    Given {
        rows: Vec<(usize, Row)>,
        total: usize,
    },
}

/// The rows that one run owes, each with its index in the suite. The suite starts with its kept
/// rows, in order.
pub(crate) struct PlannedRows {
    /// The size of the whole suite.
    pub(crate) total: usize,
    rows: Box<dyn Iterator<Item = (usize, Row)>>,
}

impl PlannedRows {
    pub(crate) fn new(total: usize, rows: impl Iterator<Item = (usize, Row)> + 'static) -> Self {
        Self { total, rows: Box::new(rows) }
    }

    /// Every valid row of `model` in order, after one for each of `kept`. Of the rows that differ
    /// only in results or in factors that need no coverage, the first stands for all.
    pub(super) fn exhaustive(
        model: &Model,
        kept: &[PartialRow],
        max_rows: Option<usize>,
    ) -> Result<Self, Error> {
        let limit = max_rows.unwrap_or(MAX_EXHAUSTIVE_ROWS);
        let is_plain = model.factors.iter().all(Factor::is_covered_input);
        let count =
            count_within(model, if is_plain { limit } else { limit.max(MAX_EXHAUSTIVE_ROWS) })?;
        let mut solver = Solver::new(model)?;
        let complete = |kept: &PartialRow| {
            let cells = fixed_cells(kept);
            solver.complete(&cells, &[]).ok_or_else(|| {
                let (why, row) = (why_infeasible(model, &cells), model.describe(cells));
                Error::new(ErrorKind::Rows, format!("the kept row {row} {why}"))
            })
        };
        let first: Vec<Row> = kept.iter().map(complete).try_collect()?;
        if !is_plain {
            covary_engine::check_long_list(model, count)?;
            let mut done: HashSet<_> = first.iter().map(|row| model.covered_inputs(row)).collect();
            let mut rows = first;
            rows.extend(
                Exhaustive::new(model)?.filter(|row| done.insert(model.covered_inputs(row))),
            );
            if done.len() > limit {
                return Err(too_many_rows(grouped(done.len()), limit));
            }
            return Ok(Self::new(rows.len(), rows.into_iter().enumerate()));
        }
        let done: HashSet<Row> = first.iter().cloned().collect();
        let total = count + first.len() - done.len();
        let rest =
            Exhaustive::new(model)?.filter(move |row| done.is_empty() || !done.contains(row));
        Ok(Self::new(total, first.into_iter().chain(rest).enumerate()))
    }
}

impl Iterator for PlannedRows {
    type Item = (usize, Row);

    fn next(&mut self) -> Option<(usize, Row)> {
        self.rows.next()
    }
}

/// Those of a model's `own` rows that the `kept` ones lack, since those may be its last suite.
pub(super) fn not_among(rows: &[PartialRow], kept: &[PartialRow]) -> Vec<PartialRow> {
    let mut unmatched: VecDeque<_> = kept.iter().collect();
    let is_lacking = |row: &&PartialRow| {
        let cells = fixed_cells(row);
        let holds = |other: &&PartialRow| cells.iter().all(|&(id, level)| other[id] == Some(level));
        unmatched.iter().position(holds).and_then(|at| unmatched.remove(at)).is_none()
    };
    rows.iter().filter(is_lacking).cloned().collect()
}

fn count_within(model: &Model, limit: usize) -> Result<usize, Error> {
    match covary_engine::count_rows(model, limit as u128)? {
        RowCount::Exact(count) if count <= limit as u128 => Ok(count as usize),
        RowCount::Exact(count) => Err(too_many_rows(grouped(count), limit)),
        RowCount::AtLeast(count) => {
            Err(too_many_rows(format!("at least {}", grouped(count)), limit))
        }
    }
}

fn too_many_rows(count: String, limit: usize) -> Error {
    let message = format!(
        "the space has {count} valid rows, past the limit of {}; cover it at a strength instead, \
         or raise the limit with `max_rows`",
        grouped(limit)
    );
    Error::new(ErrorKind::Limit, message)
}
