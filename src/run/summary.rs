//! What a test that passed has done.

use std::fmt;

use itertools::Itertools;

use crate::plan::Job;
use crate::text::counted;

/// What a test that passed has done. `COVARY_SUMMARY=1` prints it for every test.
#[derive(Debug, Clone)]
pub struct Summary {
    pub(super) rows: usize,
    pub(super) cases: usize,
    pub(super) tuples: Option<u64>,
    depth: String,
    covered: Vec<String>,
    sampled: Vec<String>,
    arrangement: Option<String>,
}

impl Summary {
    pub(super) fn new(job: &Job) -> Self {
        let layout = &job.layout;
        let covered = match layout.arguments() {
            none if none.is_empty() => {
                layout.model.factors.iter().map(|f| f.name.clone()).collect()
            }
            arguments => (arguments.into_iter())
                .filter(|argument| !argument.extent.factors.is_empty())
                .map(|argument| argument.name.clone())
                .collect(),
        };
        let sampled = layout.sites.iter().filter(|site| site.factor.is_none());
        let sampled = sampled.map(|site| site.name.clone()).collect();
        let arrangement = job.arranged.as_ref().map(|(_, remark)| remark.clone());
        Self {
            rows: 0,
            cases: 0,
            tuples: None,
            depth: job.depth_text(),
            covered,
            sampled,
            arrangement,
        }
    }

    /// The rows that ran: the plan's, and any that stood in for rejected ones.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The cases that passed, saved failures and random cases included.
    pub fn cases(&self) -> usize {
        self.cases
    }

    /// The number of feasible tuples, each of which was found in a row that passed. `None` for an
    /// exhaustive test, a shard or a replay.
    pub fn tuples(&self) -> Option<u64> {
        self.tuples
    }

    /// The names of the arguments whose levels were covered.
    pub fn covered(&self) -> impl Iterator<Item = &str> {
        self.covered.iter().map(String::as_str)
    }

    /// The names of what was only sampled.
    pub fn sampled(&self) -> impl Iterator<Item = &str> {
        self.sampled.iter().map(String::as_str)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", counted(self.rows, "row"))?;
        if let Some(tuples) = self.tuples {
            write!(f, " covered all {}", counted(tuples, "tuple"))?;
        }
        write!(f, " ({}); {} passed", self.depth, counted(self.cases, "case"))?;
        write!(f, "\n  covered: {}", self.covered().format(", "))?;
        if !self.sampled.is_empty() {
            write!(f, "\n  only sampled: {}", self.sampled().format(", "))?;
        }
        self.arrangement.iter().try_for_each(|remark| write!(f, "\n  {remark}"))
    }
}
