//! One covering job, and the one place that chooses the algorithms for it.

use std::time::Instant;

use itertools::Itertools;

use super::draft::Draft;
use super::layout::Layout;
use super::request::{Effort, Progress, Request};
use super::tally::{self, Tally};
use super::{arrange, bound, grow};
use crate::model::{Family, Model, PartialRow, Row};
use crate::random::Random;
use crate::solve::Solver;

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
}

pub(super) struct Outcome {
    pub(super) rows: Vec<Row>,
    /// For each row after the kept ones, the tuples that it adds. Empty if they were not counted.
    pub(super) gains: Vec<u64>,
    pub(super) lower_bound: usize,
}

impl Stage<'_> {
    /// The same, with one of `parts` equal parts of the time that is left.
    pub(super) fn with_time_share(self, parts: u32) -> Self {
        let now = Instant::now;
        Self {
            deadline: self.deadline.map(|end| now() + end.saturating_duration_since(now()) / parts),
            ..self
        }
    }

    pub(super) fn run(self, solver: &mut Solver) -> Outcome {
        let layout = Layout::new(self.model, self.families, solver);
        let mut random = Random::new(self.request.seed);
        let mut draft = Draft::new(&layout, solver);
        self.kept.iter().for_each(|row| draft.push_near(row));
        grow::grow(&layout, &mut draft, &mut random);
        let mut rows = draft.finish(self.model, self.kept);
        let lower_bound = bound::lower_bound(&layout, &rows, self.kept);
        self.request.watch.report(Progress { rows: rows.len(), lower_bound });
        let mut gains = Vec::new();
        if rows.len() <= tally::MAX_ROWS && layout.tuples > 0 && self.request.effort != Effort::Fast
        {
            let order = arrange::by_gain(Tally::new(&layout, &rows), self.kept.len());
            gains = order.iter().map(|&(_, gain)| gain).collect();
            let order = (0..self.kept.len()).chain(order.into_iter().map(|(row, _)| row));
            rows = order.map(|row| std::mem::take(&mut rows[row])).collect_vec();
        }
        Outcome { rows, gains, lower_bound }
    }
}
