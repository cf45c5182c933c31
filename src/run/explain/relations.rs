//! Finds where a cause's values matter only by how they are related, as an index to a length.

use std::collections::HashSet;

use itertools::{Itertools, iproduct};

use super::culprit::Culprit;
use super::experiments::{Experiments, ExplainEnd};
use crate::run::case_runner::FailedCase;
use crate::space::{Draw, Relation};

/// How many values of each of the source's classes are tried.
const VALUES_PER_CLASS: usize = 3;
/// With fewer different values than this, the relation says no more than they do.
const FEWEST_VALUES: usize = 4;

impl Experiments<'_, '_> {
    /// A site takes part in one relation at most, so that each is tested with the others fixed.
    pub(super) fn relate(&mut self, culprit: &mut Culprit) -> Result<(), ExplainEnd> {
        let layout = self.runner.layout;
        let blamed = culprit
            .region
            .0
            .keys()
            .filter_map(|&factor| layout.sites.of_data_factor(factor))
            .collect_vec();
        for (&target, &source) in iproduct!(blamed.iter().rev(), &blamed) {
            if target == source || culprit.is_related(target) || culprit.is_related(source) {
                continue;
            }
            for relation in Relation::between(layout, &culprit.lead.case, target, source) {
                if let Some(count) = self.fails_throughout(&culprit.lead, relation)? {
                    culprit.relations.push((relation, count));
                    culprit.shrunk.extend(
                        [target, source].iter().flat_map(|&site| layout.sites[site].factor),
                    );
                    break;
                }
            }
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
        let Some(factor) = layout.sites[relation.source].factor else { return Ok(None) };
        let mut failed = HashSet::new();
        for (_, class) in
            iproduct!(0..VALUES_PER_CLASS, 0..layout.model.factors[factor].levels.len())
        {
            let mut other = lead.case.clone();
            (other.row[factor], other.draws[relation.source]) =
                (class as _, Draw::new(self.runner.random.bits()));
            let Some(other) = relation.imposed(layout, &other) else { continue };
            let outcome = self.run(&other)?;
            if self.refutes(&outcome, &lead.fault) {
                return Ok(None);
            } else if outcome.fails_like(&lead.fault) {
                failed.insert(layout.sites.text(&other, relation.source)?);
            }
        }
        Ok(Some(failed.len()).filter(|&count| count >= FEWEST_VALUES))
    }
}
