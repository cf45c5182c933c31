//! Runs the experiments of an explanation, within its budget, and remembers what they showed.

use std::collections::HashMap;

use covary_engine::{Budget, Error, Row, deadline_in};
use itertools::Itertools;

use super::region::{Region, Regions};
use crate::fault::Fault;
use crate::run::case_runner::{CaseRunner, FailedCase};
use crate::space::{Aim, Case};
use crate::tester::Outcome;

/// Why explaining ended early.
pub(in crate::run) enum ExplainEnd {
    BudgetIsSpent,
    /// A lead did not fail in the same way again, but passed, or else failed like this.
    Unsteady(Option<Fault>),
    MinimalIsUnsteady(Option<Fault>),
    Error(Error),
}

impl From<Error> for ExplainEnd {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// Outcomes by row. The passes are listed too, so that searching them is deterministic.
#[derive(Default)]
struct Memory {
    outcomes: HashMap<Row, Outcome>,
    passes: Vec<Row>,
}

pub(super) struct Experiments<'r, 'a> {
    pub(super) runner: &'r mut CaseRunner<'a>,
    pub(super) regions: Regions,
    /// In runs.
    pub(super) budget: Budget<'static>,
    /// Every case that failed.
    pub(super) leads: Vec<FailedCase>,
    /// The failures against which another error counts as a pass does.
    pub(super) told_apart: Vec<Fault>,
    /// Rows with no drawn value, whose outcome is theirs alone.
    plain: Memory,
    /// Rows with the drawn values of the lead in hand.
    drawn: Memory,
}

impl Memory {
    fn record(&mut self, row: &Row, outcome: Outcome) {
        if outcome == Outcome::Pass {
            self.passes.push(row.clone());
        }
        self.outcomes.insert(row.clone(), outcome);
    }
}

impl<'r, 'a> Experiments<'r, 'a> {
    pub(super) fn new(runner: &'r mut CaseRunner<'a>, passed: &[Row]) -> Self {
        let settings = &runner.plan.settings;
        let regions = Regions::new(&runner.layout.model, settings.explain_runs);
        let budget = Budget::new(settings.explain_runs as u64)
            .until(deadline_in(Some(settings.explain_time)));
        let (leads, told_apart, plain, drawn) = Default::default();
        let mut experiments = Self { runner, regions, budget, leads, told_apart, plain, drawn };
        for row in passed {
            if experiments.is_plain(row) {
                experiments.plain.record(row, Outcome::Pass);
            }
        }
        experiments
    }

    fn is_plain(&self, row: &Row) -> bool {
        !self.runner.has_drawn && self.runner.layout.active_sites(row).is_empty()
    }

    fn memory(&mut self, row: &Row) -> &mut Memory {
        if self.is_plain(row) { &mut self.plain } else { &mut self.drawn }
    }

    /// For before another lead, with other drawn values, is taken in hand.
    pub(super) fn forget_drawn_rows(&mut self) {
        self.drawn = Memory::default();
    }

    /// Whether `outcome` shows that its case is outside the cause of `fault`.
    pub(super) fn refutes(&self, outcome: &Outcome, fault: &Fault) -> bool {
        refutes(outcome, fault, self.is_told_apart(fault))
    }

    pub(super) fn is_told_apart(&self, fault: &Fault) -> bool {
        self.told_apart.iter().any(|known| known.is_like(fault))
    }

    /// Runs `cases` in any order, whatever is known of their rows, until one `is_enough`. Gives
    /// the outcomes with the index of each case.
    fn run_batch(
        &mut self,
        cases: &[Case],
        is_enough: impl Fn(&Outcome) -> bool,
    ) -> Result<Vec<(usize, Outcome)>, ExplainEnd> {
        let (mut outcomes, budget) = (Vec::new(), &mut self.budget);
        if !budget.is_spent() {
            self.runner.progress.tick(|| "a case failed; looking for its cause".to_owned());
            self.runner.test_batch(cases, &mut |index, outcome| {
                budget.spend(1);
                let goes_on = !is_enough(&outcome) && !budget.is_spent();
                outcomes.push((index, outcome));
                goes_on
            })?;
        }
        for (index, outcome) in &outcomes {
            if let Outcome::Fail(fault) = outcome {
                self.leads.push(FailedCase { case: cases[*index].clone(), fault: fault.clone() });
            }
        }
        let is_complete =
            outcomes.len() == cases.len() || outcomes.iter().any(|(_, result)| is_enough(result));
        if is_complete { Ok(outcomes) } else { Err(ExplainEnd::BudgetIsSpent) }
    }

    pub(super) fn run(&mut self, case: &Case) -> Result<Outcome, ExplainEnd> {
        Ok(self.run_batch(std::slice::from_ref(case), |_| true)?.swap_remove(0).1)
    }

    pub(super) fn confirm(&mut self, failed: &FailedCase, times: usize) -> Result<(), ExplainEnd> {
        for _ in 0..times {
            match self.run(&failed.case)? {
                Outcome::Fail(fault) if fault.may_be_like(&failed.fault) => {}
                Outcome::Fail(fault) => return Err(ExplainEnd::Unsteady(Some(fault))),
                Outcome::Pass | Outcome::Reject(_) => return Err(ExplainEnd::Unsteady(None)),
            }
        }
        self.memory(&failed.case.row).record(&failed.case.row, Outcome::Fail(failed.fault.clone()));
        Ok(())
    }

    /// The outcome of `row` with the drawn values of `lead`.
    pub(super) fn outcome(&mut self, lead: &FailedCase, row: &Row) -> Result<Outcome, ExplainEnd> {
        Ok(self.outcomes(lead, vec![row.clone()])?.swap_remove(0).1)
    }

    /// The outcomes of `rows` with the drawn values of `lead`. Once one refutes it, the others may
    /// be left out.
    pub(super) fn outcomes(
        &mut self,
        lead: &FailedCase,
        rows: Vec<Row>,
    ) -> Result<Vec<(Row, Outcome)>, ExplainEnd> {
        let (mut known, mut cases) = (Vec::new(), Vec::new());
        for row in rows {
            match self.memory(&row).outcomes.get(&row).cloned() {
                Some(outcome) if self.refutes(&outcome, &lead.fault) => {
                    return Ok(vec![(row, outcome)]);
                }
                Some(outcome) => known.push((row, outcome)),
                None => cases.push(self.runner.layout.moved(&lead.case, row)),
            }
        }
        let is_told_apart = self.is_told_apart(&lead.fault);
        for (index, outcome) in
            self.run_batch(&cases, |result| refutes(result, &lead.fault, is_told_apart))?
        {
            let row = &cases[index].row;
            self.memory(row).record(row, outcome.clone());
            known.push((row.clone(), outcome));
        }
        Ok(known)
    }

    /// Runs `rows` with fresh draws, but for those whose outcome is known, until one fails. Gives
    /// the rows that are left.
    pub(super) fn run_until_failure(&mut self, rows: Vec<Row>) -> Result<Vec<Row>, ExplainEnd> {
        let new = rows.into_iter().filter(|row| !self.plain.outcomes.contains_key(row));
        let cases = new
            .map(|row| self.runner.layout.case(row, Aim::Row, &mut self.runner.random))
            .collect_vec();
        let mut left = cases.iter().map(|case| Some(case.row.clone())).collect_vec();
        for (index, outcome) in
            self.run_batch(&cases, |result| matches!(result, Outcome::Fail(_)))?
        {
            if let Some(row) = left[index].take().filter(|row| self.is_plain(row)) {
                self.plain.record(&row, outcome);
            }
        }
        Ok(left.into_iter().flatten().collect())
    }

    pub(super) fn pass_inside(&self, region: &Region) -> Option<&Row> {
        self.plain.passes.iter().chain(&self.drawn.passes).find(|row| region.contains(row))
    }

    pub(super) fn is_refuted(&self, region: &Region) -> bool {
        self.plain.passes.iter().any(|row| region.contains(row))
    }
}

fn refutes(outcome: &Outcome, fault: &Fault, is_told_apart: bool) -> bool {
    match outcome {
        Outcome::Pass => true,
        Outcome::Reject(_) => false,
        Outcome::Fail(other) => is_told_apart && !other.is_like(fault),
    }
}
