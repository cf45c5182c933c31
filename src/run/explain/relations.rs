//! Finds where a cause's values matter only by how they are related: as an index to a length, or
//! as a part to any list or tree that holds it.

use std::collections::HashSet;

use itertools::{Itertools, iproduct};

use super::culprit::Culprit;
use super::experiments::{Experiments, ExplainEnd};
use crate::run::case_runner::{CaseRunner, FailedCase};
use crate::space::Relation;

/// How many values of each of the source's classes are tried.
const VALUES_PER_CLASS: usize = 3;
/// With fewer different values than this, the relation says no more than they do.
const FEWEST_VALUES: usize = 4;
/// Related values are tried in the lead's row and in this many more, up to so many cases in all.
const ROWS_PER_RELATION: usize = 3;
const MOST_RELATED_CASES: usize = 32;
/// How many larger lists or trees are tried around a value.
const SURROUNDINGS: usize = 16;

impl Experiments<'_, '_> {
    /// Two sites whose values pass inside the culprit once they are related. Samples of two classes
    /// never meet, so they would blame all lists for `a != b`.
    pub(super) fn passing_relation(
        &mut self,
        culprit: &Culprit,
    ) -> Result<Option<[usize; 2]>, ExplainEnd> {
        let (layout, lead) = (self.runner.layout, &culprit.lead);
        let mut sites = layout.active_sites(&lead.case.row);
        sites.retain(|&site| layout.sites[site].leads_its_levels);
        let is_pinned = |site: usize| culprit.values.iter().any(|(pinned, _)| *pinned == site);
        let pairs = iproduct!(sites.clone(), sites)
            .filter(|&(target, source)| target != source && !is_pinned(target));
        let relations =
            pairs.flat_map(|(target, source)| Relation::plainest(target, source)).collect_vec();
        let rows = std::iter::once(&lead.case.row)
            .chain(culprit.check.failed.iter().rev().take(ROWS_PER_RELATION));
        let imposed = iproduct!(rows, relations).filter_map(|(row, relation)| {
            let is_present = [relation.target, relation.source]
                .iter()
                .all(|&site| layout.sites[site].is_active(row));
            let case = is_present.then(|| {
                relation.imposed(
                    layout,
                    &layout.moved(&lead.case, row.clone()),
                    &mut self.runner.solver,
                )
            })??;
            culprit.region.contains(&case.row).then_some((relation, case))
        });
        for (relation, case) in imposed.take(MOST_RELATED_CASES).collect_vec() {
            let outcome = self.run(&case)?;
            if self.refutes(&outcome, &lead.fault) {
                return Ok(Some([relation.target, relation.source]));
            }
        }
        Ok(None)
    }

    /// A site takes part in one relation at most, so that each is tested with the others fixed.
    pub(super) fn relate(&mut self, culprit: &mut Culprit) -> Result<(), ExplainEnd> {
        let layout = self.runner.layout;
        let factors = culprit.region.0.keys().filter(|&&factor| layout.follows_a_value(factor));
        let blamed = factors.filter_map(|&factor| layout.site_of(factor)).dedup().collect_vec();
        for (&target, &source) in iproduct!(blamed.iter().rev(), &blamed) {
            if target == source || culprit.is_related(target) || culprit.is_related(source) {
                continue;
            }
            for relation in Relation::between(layout, &culprit.lead.case, target, source) {
                if let Some(count) = self.fails_throughout(&culprit.lead, relation)? {
                    culprit.relations.push((relation, count));
                    culprit.shrunk.extend(
                        [target, source]
                            .iter()
                            .flat_map(|&site| layout.sites[site].factors.clone()),
                    );
                    break;
                }
            }
        }
        Ok(())
    }

    pub(super) fn embed(&mut self, culprit: &mut Culprit) -> Result<(), ExplainEnd> {
        let (layout, lead) = (self.runner.layout, &culprit.lead);
        'sites: for &(site, _) in &culprit.values {
            let mut failed = 0;
            for _ in 0..SURROUNDINGS {
                let CaseRunner { solver, random, .. } = &mut self.runner;
                if let Some(case) = layout.embedded(&lead.case, site, solver, random.bits()) {
                    let outcome = self.run(&case)?;
                    if self.refutes(&outcome, &lead.fault) {
                        continue 'sites;
                    }
                    failed += usize::from(outcome.fails_like(&lead.fault));
                }
            }
            culprit.patterns.extend((failed >= FEWEST_VALUES).then_some((site, failed)));
        }
        Ok(())
    }

    /// For how many values of its source the lead fails while the relation holds, if none passes.
    fn fails_throughout(
        &mut self,
        lead: &FailedCase,
        relation: Relation,
    ) -> Result<Option<usize>, ExplainEnd> {
        let layout = self.runner.layout;
        let Some(factor) = layout.sites[relation.source].factors.clone().next() else {
            return Ok(None);
        };
        let mut failed = HashSet::new();
        for (_, class) in
            iproduct!(0..VALUES_PER_CLASS, 0..layout.model.factors[factor].levels.len())
        {
            let CaseRunner { solver, random, .. } = &mut self.runner;
            let Some(row) = solver.complete(&[(factor, class as _)], &lead.case.row) else {
                continue;
            };
            let other = layout.redrawn(&lead.case, row, Some(relation.source), random.bits());
            let Some(other) = relation.imposed(layout, &other, solver) else { continue };
            let outcome = self.run(&other)?;
            if self.refutes(&outcome, &lead.fault) {
                return Ok(None);
            } else if outcome.fails_like(&lead.fault) {
                failed.insert(layout.text(&other, relation.source));
            }
        }
        Ok(Some(failed.len()).filter(|&count| count >= FEWEST_VALUES))
    }
}
