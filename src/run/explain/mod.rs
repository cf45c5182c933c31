//! Finds which combinations make a test fail.
//!
//! Each failing case that no cause accounts for is a lead. [`isolate`] turns a lead into a cause.
//! More leads come from the suite's remaining rows, and from covering arrays over the rows that
//! the known causes leave, since a row that fails for one reason hides any other. Finding and
//! checking causes in turns follows Niu, Nie and others, "An interleaving approach to
//! combinatorial testing and failure-inducing interaction identification" (2020).

mod cause;
mod isolate;
mod lab;
mod region;

use itertools::Itertools;

pub use cause::{Cause, Evidence};
use isolate::Finding;
use lab::{Halt, Lab};

use super::Session;
use super::sweep::{Found, Tally};
use crate::error::Error;
use crate::model::Row;
use crate::text::counted;

/// The strengths at which the rows outside the known causes are searched.
const SEARCH_STRENGTHS: [usize; 2] = [2, 3];
/// A failure that is only likely can get through shrinking, so it is repeated before it is blamed.
const REPEATS: usize = 8;

pub(super) struct Explanation {
    pub(super) causes: Vec<Cause>,
    /// In keep-going mode, the failed rows that no cause accounts for.
    pub(super) unexplained: Vec<Found>,
    pub(super) note: Option<String>,
}

impl Session<'_> {
    /// `None` if the failure turns out to be flaky.
    pub(super) fn explain(
        &mut self,
        minimal: &Found,
        tally: &mut Tally,
    ) -> Result<Option<Explanation>, Error> {
        let (mut findings, mut note) = (Vec::new(), None);
        if self.settings.explain {
            let before = self.subject.runs;
            let mut lab = Lab::new(self, &tally.passed);
            lab.leads.extend(std::iter::once(minimal).chain(&tally.failures).cloned());
            let mut search = Search { lab, findings: Vec::new() };
            let first = search.follow_leads();
            let confirmed = search.lab.confirm(minimal, REPEATS);
            if matches!(confirmed, Err(Halt::Flaky)) {
                return Ok(None);
            }
            let searched =
                first.and(confirmed).and_then(|()| search.look_further(&mut tally.planned.rows));
            findings = search.finish();
            note = match searched {
                Ok(()) => None,
                Err(Halt::Flaky) => {
                    Some("explaining stopped at another failure, which did not repeat".to_owned())
                }
                Err(Halt::Error(error)) => Some(format!("explaining stopped: {error}")),
                Err(Halt::Spent) => Some(format!(
                    "explaining stopped after {}, so causes may be missing or too narrow; raise \
                     `explain_runs` or `explain_time`",
                    counted(self.subject.runs - before, "run")
                )),
            };
        }
        let grouped = if self.settings.keep_going { &tally.failures[..] } else { &[] };
        let cause = |finding| Cause::new(&self.job.layout, finding, &minimal.fault, grouped);
        let is_unexplained = |found: &&Found| !findings.iter().any(|f| f.accounts_for(found));
        Ok(Some(Explanation {
            causes: findings.iter().map(cause).collect(),
            unexplained: grouped.iter().filter(is_unexplained).cloned().collect(),
            note,
        }))
    }
}

struct Search<'s, 'a> {
    lab: Lab<'s, 'a>,
    findings: Vec<Finding>,
}

impl Search<'_, '_> {
    fn look_further(&mut self, remaining: &mut dyn Iterator<Item = Row>) -> Result<(), Halt> {
        // An exhaustive suite could use up any budget, on rows that differ little.
        for row in remaining.take(self.lab.runs_left() / 2) {
            self.try_row(row)?;
        }
        let mut strengths = SEARCH_STRENGTHS.iter();
        while let Some(&strength) = strengths.next() {
            let known = self.findings.iter().map(|finding| &finding.region);
            for row in self.lab.regions.rows_outside(known, strength) {
                if self.try_row(row)? {
                    strengths = SEARCH_STRENGTHS.iter();
                    break;
                }
            }
        }
        Ok(())
    }

    /// Tells whether the row led to a new cause.
    fn try_row(&mut self, row: Row) -> Result<bool, Halt> {
        if !self.findings.iter().any(|finding| finding.region.contains(&row)) {
            self.lab.run_fresh(row)?;
        }
        self.follow_leads()
    }

    fn follow_leads(&mut self) -> Result<bool, Halt> {
        let mut is_new = false;
        while let Some(lead) = self.lab.next_lead(&self.findings) {
            let mut finding = None;
            let isolated = self.lab.isolate(lead, &mut finding);
            self.findings.extend(finding);
            isolated?;
            self.drop_refuted();
            is_new = true;
        }
        Ok(is_new)
    }

    /// A pass seen while checking one cause may lie inside another.
    fn drop_refuted(&mut self) {
        let count = self.findings.len();
        self.findings.retain(|finding| !self.lab.is_refuted(&finding.region));
        if self.findings.len() < count {
            self.lab.reopen_leads();
        }
    }

    /// Takes out of each cause what the others already say.
    fn finish(mut self) -> Vec<Finding> {
        self.drop_refuted();
        for index in (0..self.findings.len()).rev() {
            let mut finding = self.findings.remove(index);
            let others = (self.findings.iter())
                .filter(|other| other.fault.site == finding.fault.site && other.values.is_empty())
                .map(|other| &other.region)
                .collect_vec();
            if self.lab.regions.trim(&mut finding.region, &others) {
                self.lab.recheck(&mut finding);
                self.findings.insert(index, finding);
            }
        }
        self.findings
    }
}
