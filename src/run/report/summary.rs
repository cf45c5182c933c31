//! What a test that passed has done.

use std::fmt;

use itertools::Itertools;

use crate::plan::ResolvedPlan;
use crate::run::record::RunRecord;
use crate::text::{counted, listed};

/// What a test that passed has done. `COVARY_SUMMARY=1` prints it for every test.
///
/// ```
/// # use covary::prelude::*;
/// let summary = pairwise((0..3, 0..3, 0..3)).try_run(|_| ())?;
/// assert_eq!((summary.rows(), summary.tuples()), (9, Some(27)));
/// # Ok::<(), covary::Failure>(())
/// ```
#[derive(Debug, Clone)]
pub struct Summary {
    rows: usize,
    cases: usize,
    tuples: Option<u64>,
    depth: String,
    covered: Vec<String>,
    sampled: Vec<String>,
    unsteered: Vec<String>,
    reached: Vec<(String, usize)>,
    remarks: Vec<String>,
}

impl Summary {
    pub(in crate::run) fn new(plan: &ResolvedPlan, record: &RunRecord) -> Self {
        let layout = &plan.layout;
        let covered = match layout.arguments() {
            none if none.is_empty() => {
                let factors = layout.model.factors.iter().filter(|factor| factor.needs_coverage);
                factors.map(|factor| factor.name.clone()).collect()
            }
            arguments => (arguments.into_iter())
                .filter(|argument| !argument.place.footprint.factors.is_empty())
                .map(|argument| argument.name.clone())
                .collect(),
        };
        let judged = Some(&layout.judged_by_draws).filter(|rules| !rules.is_empty());
        let judged = judged
            .map(|rules| format!("rows left out on a sample of values: by {}", listed(rules)));
        Self {
            rows: record.rows_run,
            cases: record.cases_passed,
            tuples: record.tuples,
            depth: plan.depth_text(),
            covered,
            sampled: layout.sampled.clone(),
            unsteered: layout.unsteered(),
            reached: record.reach.marks.clone().into_iter().collect(),
            remarks: (judged.into_iter().chain(record.left_out.clone()))
                .chain(record.near_misses.clone())
                .chain(record.reach.remarks())
                .chain(plan.arrangement.clone())
                .collect(),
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
    /// exhaustive test, a shard or a replay, and where the body rejected some classes of a type.
    pub fn tuples(&self) -> Option<u64> {
        self.tuples
    }

    /// The names of the arguments whose levels were covered.
    pub fn covered(&self) -> impl Iterator<Item = &str> {
        self.covered.iter().map(String::as_str)
    }

    /// The names of what was drawn from a strategy, with no promise. Of a union, the arms may be
    /// covered too.
    pub fn sampled(&self) -> impl Iterator<Item = &str> {
        self.sampled.iter().map(String::as_str)
    }

    /// Each label of [`reached!`](crate::reached!), with how many of the cases that passed got there.
    pub fn reached(&self) -> impl Iterator<Item = (&str, usize)> {
        self.reached.iter().map(|(label, cases)| (label.as_str(), *cases))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", counted(self.rows, "row"))?;
        if let Some(tuples) = self.tuples {
            write!(f, " covered all {}", counted(tuples, "tuple"))?;
        }
        write!(f, " ({}); {} passed", self.depth, counted(self.cases, "case"))?;
        let (steered, plain): (Vec<_>, Vec<_>) =
            self.sampled.iter().partition(|name| !self.unsteered.contains(name));
        for (heading, names) in [
            ("covered", self.covered.iter().collect()),
            ("steered", steered),
            ("only sampled", plain),
        ] {
            if !names.is_empty() {
                // A bare position would read as a count.
                let shown = |name: &&String| match name.parse::<usize>() {
                    Ok(_) => format!("member {name}"),
                    Err(_) => name.to_string(),
                };
                write!(f, "\n  {heading}: {}", names.iter().map(shown).format(", "))?;
            }
        }
        for (label, cases) in self.reached() {
            let share = 100.0 * cases as f64 / self.cases as f64;
            write!(f, "\n  reached {label}: {} ({share:.1}%)", counted(cases, "case"))?;
        }
        self.remarks.iter().try_for_each(|remark| write!(f, "\n  {remark}"))
    }
}
