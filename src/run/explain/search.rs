//! Follows one lead after another, and looks for more.

use covary_engine::{FactorId, Row};
use itertools::Itertools;

use super::culprit::Culprit;
use super::experiments::{Experiments, ExplainEnd};
use crate::run::case_runner::{CaseRunner, FailedCase};
use crate::run::record::RunRecord;
use crate::run::shrink::{Leeway, shrink};

/// The strengths at which the rows outside the known causes are searched.
const SEARCH_STRENGTHS: [usize; 2] = [2, 3];
/// A failure that is only likely can get through shrinking, so it is repeated before it is blamed.
const REPEATS: usize = 8;
/// The suite's remaining rows are tried this many at a time.
const BATCH: usize = 256;
/// Rows of classes are drawn this many at a time, since those after a failure are drawn in vain.
const DRAWN_AHEAD: usize = 4;
/// Collections and trees are slow to draw, so a search that takes more of them than this is left out.
const MOST_COLLECTIONS: usize = 1_500;

#[derive(Default)]
pub(in crate::run) struct Explanation {
    /// The first is the minimal case's.
    pub(in crate::run) culprits: Vec<Culprit>,
    pub(in crate::run) runs: u64,
    /// Why it stopped before it had tried all that it would.
    pub(in crate::run) end: Option<ExplainEnd>,
}

pub(in crate::run) fn explain(
    runner: &mut CaseRunner<'_>,
    minimal: &FailedCase,
    record: &mut RunRecord,
) -> Explanation {
    if !runner.plan.settings.explain {
        return Explanation::default();
    }
    let mut experiments = Experiments::new(runner, &record.passed);
    let others = record.failures.iter().map(|(_, failed)| failed);
    experiments.leads.extend(std::iter::once(minimal).chain(others).cloned());
    let mut search = CauseSearch { experiments, culprits: Vec::new(), followed: 0 };
    let first = search.follow_leads();
    let end = match search.experiments.confirm(minimal, REPEATS) {
        Err(ExplainEnd::Unsteady(fault)) => Err(ExplainEnd::MinimalIsUnsteady(fault)),
        confirmed => first.and(confirmed).and_then(|()| search.look_further(record)),
    };
    search.trim();
    search.culprits.sort_by_key(|culprit| !culprit.accounts_for(minimal));
    Explanation {
        culprits: search.culprits,
        runs: search.experiments.budget.spent(),
        end: end.err(),
    }
}

struct CauseSearch<'r, 'a> {
    experiments: Experiments<'r, 'a>,
    culprits: Vec<Culprit>,
    /// How many of the leads have been looked at.
    followed: usize,
}

impl CauseSearch<'_, '_> {
    fn look_further(&mut self, record: &mut RunRecord) -> Result<(), ExplainEnd> {
        // An exhaustive suite could use up any budget, on rows that differ little.
        let remaining = record.planned.by_ref().take(self.experiments.budget.left() as usize / 2);
        for rows in &remaining.map(|(_, row)| row).chunks(BATCH) {
            let mut rows = rows.collect_vec();
            while self.find_new_cause(&mut rows)? {}
        }
        let collections = self.experiments.runner.layout.collections();
        let mut strengths = SEARCH_STRENGTHS.iter();
        while let Some(&strength) = strengths.next() {
            let known = self.culprits.iter().map(|culprit| &culprit.region);
            let mut rows = self.experiments.regions.rows_outside(known, strength);
            if rows.len() * collections <= MOST_COLLECTIONS && self.find_new_cause(&mut rows)? {
                strengths = SEARCH_STRENGTHS.iter();
            }
        }
        Ok(())
    }

    /// Uses up `rows` until one leads to a new cause, and tells whether one did.
    fn find_new_cause(&mut self, rows: &mut Vec<Row>) -> Result<bool, ExplainEnd> {
        let has_classes = self.experiments.runner.layout.has_own_classes();
        let at_once = if has_classes { DRAWN_AHEAD } else { usize::MAX };
        while !rows.is_empty() {
            rows.retain(|row| !self.culprits.iter().any(|culprit| culprit.region.contains(row)));
            let batch = rows.drain(..rows.len().min(at_once)).collect();
            rows.splice(..0, self.experiments.run_until_failure(batch)?);
            if self.follow_leads()? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Tells whether there was one that no cause accounted for.
    fn follow_leads(&mut self) -> Result<bool, ExplainEnd> {
        let mut is_new = false;
        while let Some(index) = self.next_lead() {
            let (experiments, mut culprit) = (&mut self.experiments, None);
            let mut lead = experiments.leads[index].clone();
            // The first is the minimal case.
            if index > 0 {
                let shrunk =
                    shrink(experiments.runner, lead.clone(), Leeway::SameRow, experiments.budget)?;
                experiments.budget.spend(shrunk.runs);
                let found = std::mem::replace(&mut lead, shrunk.minimal);
                // Values leave their classes as they shrink, and may end in a cause that is known.
                if let Some(known) =
                    self.culprits.iter_mut().find(|known| known.accounts_for(&lead))
                {
                    let rows = found.case.row.iter().zip(&lead.case.row);
                    known.shrunk.extend(rows.positions(|(before, after)| before != after));
                    continue;
                }
            }
            let isolated = experiments.isolate(lead, &mut culprit);
            let is_example = culprit.as_ref().is_some_and(|found| self.fold_example(found));
            self.culprits.extend(culprit.filter(|_| !is_example));
            isolated?;
            if is_example {
                continue;
            }
            self.drop_refuted();
            self.drop_confused();
            is_new = true;
        }
        Ok(is_new)
    }

    /// A sum overflows for countless pairs, and each shrinks to a pair of its own. So a culprit that
    /// has the levels of a known cause, and blames some of the same values, is an example of that.
    fn fold_example(&mut self, culprit: &Culprit) -> bool {
        let layout = self.experiments.runner.layout;
        let follows_a_value = |factor: &FactorId| layout.follows_a_value(*factor);
        let sites = |found: &Culprit| {
            found
                .region
                .0
                .keys()
                .filter(|factor| follows_a_value(factor))
                .map(|&factor| layout.site_of(factor))
                .collect_vec()
        };
        let blames_the_same = |known: &&mut Culprit| {
            let is_kept = |(factor, levels): (_, &Vec<_>)| {
                let allowed = culprit.region.0.get(factor);
                follows_a_value(factor)
                    || allowed
                        .is_some_and(|allowed| allowed.iter().all(|level| levels.contains(level)))
            };
            known.lead.fault.is_like(&culprit.lead.fault)
                && known.region.0.iter().all(is_kept)
                && sites(known).iter().any(|site| sites(culprit).contains(site))
        };
        let Some(known) = self.culprits.iter_mut().find(blames_the_same) else { return false };
        known.shrunk.extend(known.region.0.keys().copied().filter(follows_a_value));
        true
    }

    fn next_lead(&mut self) -> Option<usize> {
        let is_open =
            |lead: &FailedCase| !self.culprits.iter().any(|known| known.accounts_for(lead));
        let leads = &self.experiments.leads;
        let index = (self.followed..leads.len()).find(|&index| is_open(&leads[index]));
        self.followed = index.map_or(leads.len(), |index| index + 1);
        index
    }

    /// A pass seen while checking one cause may lie inside another.
    fn drop_refuted(&mut self) {
        let count = self.culprits.len();
        self.culprits.retain(|culprit| !self.experiments.is_refuted(&culprit.region));
        if self.culprits.len() < count {
            self.followed = 0;
        }
    }

    /// One failure may hide another, so a row with another error refutes no cause. But two causes
    /// with the same rows and different errors leave out what picks the error. Both are then found
    /// again, with each other's rows counting against them.
    fn drop_confused(&mut self) {
        let Some((newest, earlier)) = self.culprits.split_last() else { return };
        let is_rival = |other: &&Culprit| {
            (&other.region, &other.values) == (&newest.region, &newest.values)
                && !other.lead.fault.is_like(&newest.lead.fault)
        };
        let Some(rival) = earlier.iter().find(is_rival) else { return };
        for fault in [rival, newest].map(|culprit| culprit.lead.fault.clone()) {
            if !self.experiments.is_told_apart(&fault) {
                self.culprits.retain(|culprit| !culprit.lead.fault.is_like(&fault));
                self.experiments.told_apart.push(fault);
                self.followed = 0;
            }
        }
    }

    /// Takes out of each cause what the others already say.
    fn trim(&mut self) {
        self.drop_refuted();
        for index in (0..self.culprits.len()).rev() {
            let mut culprit = self.culprits.remove(index);
            let others = (self.culprits.iter())
                .filter(|other| {
                    other.lead.fault.is_like(&culprit.lead.fault) && other.values.is_empty()
                })
                .map(|other| &other.region)
                .collect_vec();
            if self.experiments.regions.trim(&mut culprit.region, &others) {
                self.experiments.recheck(&mut culprit);
                self.culprits.insert(index, culprit);
            }
        }
    }
}
