//! Turns one failing case into a cause.
//!
//! 1. Keep the drawn values that matter: those whose other values do not all fail.
//! 2. Narrow: between the failing row and one that passes, find by binary search the cells that
//!    make the difference, as in FIC_BS (Zhang and Zhang, 2011). That takes about `log2(k)` runs
//!    for each cell of `k`, but misses what the two rows share and is misled by a second cause.
//! 3. Challenge: run other rows that hold the candidate. One that passes is the next contrast.
//! 4. Widen: give each factor every other level with which the challenge still holds.
//!
//! A rejected row, or one that fails at another site, is evidence for neither side.

use itertools::Itertools;

use super::lab::{Halt, Lab};
use super::region::Region;
use crate::model::{FactorId, LevelId, Row};
use crate::panic::Fault;
use crate::run::outcome::Outcome;
use crate::run::sweep::Found;
use crate::space::{Case, Draw};

/// How many other values of a class must fail before the whole class is blamed.
const OTHER_VALUES: usize = 16;

pub(super) struct Finding {
    pub(super) region: Region,
    /// The drawn values that matter, by site.
    pub(super) values: Vec<(usize, String)>,
    /// The sites whose values do not, and how many others failed there.
    pub(super) free_sites: Vec<(usize, usize)>,
    /// Factors of fixed values that shrink. One shrunk value speaks for all their failing levels.
    shrunk: Vec<FactorId>,
    pub(super) fault: Fault,
    pub(super) check: Check,
    pub(super) case: Case,
}

/// The rows of a challenge that none passed.
#[derive(Default)]
pub(super) struct Check {
    pub(super) failed: Vec<Row>,
    /// Rejected, or failed at another site.
    pub(super) undecided: usize,
    /// `None` if the rows are all that there are.
    pub(super) strength: Option<usize>,
    pub(super) is_finished: bool,
}

enum Verdict {
    Refuted(Row),
    Holds(Check),
}

impl Finding {
    pub(super) fn accounts_for(&self, found: &Found) -> bool {
        let holds = |(factor, levels): (&FactorId, &Vec<LevelId>)| {
            levels.contains(&found.case.row[*factor]) || self.shrunk.contains(factor)
        };
        self.fault.site == found.fault.site && self.region.0.iter().all(holds)
    }
}

impl Lab<'_, '_> {
    /// Leaves the best finding so far in `best`, also when the budget ends.
    pub(super) fn isolate(&mut self, lead: Found, best: &mut Option<Finding>) -> Result<(), Halt> {
        let (lead, _) = self.session.shrink_within(lead, &self.budget, false, &mut Vec::new())?;
        self.confirm(&lead, 1)?;
        let mut finding = self.weigh_draws(&lead)?;
        let mut core = finding.region.clone();
        let mut contrast = self.first_contrast(&lead, &core)?;
        let result = loop {
            if let Some(passing) = &contrast {
                self.narrow(&lead, &mut core, passing)?;
            }
            finding.region = core.clone();
            match self.settle(&lead, &mut finding) {
                Ok(Some(passing)) if core.contains(&passing) => contrast = Some(passing),
                // Only the widening went too far, and now the pass is known.
                Ok(Some(_)) => contrast = None,
                Ok(None) => break Ok(()),
                Err(halt) => break Err(halt),
            }
        };
        if result.is_err() {
            finding.check = self.tried_inside(&finding);
        }
        *best = Some(finding);
        result
    }

    /// Challenges and widens a finding. Gives a row inside it that passes, if there is one.
    fn settle(&mut self, lead: &Found, finding: &mut Finding) -> Result<Option<Row>, Halt> {
        if let Verdict::Refuted(row) = self.challenge(lead, &finding.region)? {
            return Ok(Some(row));
        }
        // Payloads go before the factor that chooses them, which is free only once they are.
        let sites = &self.session.job.layout.sites;
        let pinned =
            finding.values.iter().filter_map(|&(site, _)| sites[site].factor).collect_vec();
        for factor in finding.region.0.keys().rev().copied().collect_vec() {
            if !pinned.contains(&factor) {
                self.widen(lead, &mut finding.region, factor)?;
            }
        }
        Ok(match self.challenge(lead, &finding.region)? {
            Verdict::Refuted(row) => Some(row),
            Verdict::Holds(check) => {
                finding.check = check;
                None
            }
        })
    }

    /// A finding that holds only the drawn values that matter.
    fn weigh_draws(&mut self, lead: &Found) -> Result<Finding, Halt> {
        let Found { case, fault, .. } = lead.clone();
        let (region, values, free_sites, shrunk, check) = Default::default();
        let mut finding = Finding { region, values, free_sites, shrunk, fault, check, case };
        for site in self.session.job.layout.active_sites(&lead.case.row).collect_vec() {
            if let Some(count) = self.other_values_fail(&lead.fault, &lead.case, site)? {
                finding.free_sites.push((site, count));
                continue;
            }
            let layout = &self.session.job.layout;
            finding.values.push((site, layout.drawn_text(&lead.case, site)?));
            finding
                .shrunk
                .extend(layout.sites[site].factor.filter(|_| !layout.sites[site].is_random));
            let guard = layout.sites[site].guard.as_ref().map(|guard| guard.factor);
            for factor in layout.sites[site].factor.into_iter().chain(guard) {
                self.fix(&mut finding.region, lead, factor);
            }
        }
        Ok(finding)
    }

    /// How many other values of a site failed too, if none passed. The simplest goes first, since
    /// it is the likeliest to pass and a random draw seldom finds it.
    /// If the strategy panics on it, the value stays blamed.
    fn other_values_fail(
        &mut self,
        fault: &Fault,
        case: &Case,
        site: usize,
    ) -> Result<Option<usize>, Halt> {
        let Ok(mut other) = self.session.job.layout.with_simplest(case, site) else {
            return Ok(None);
        };
        let mut failed = 0;
        let others = if self.session.job.layout.sites[site].is_random { OTHER_VALUES } else { 2 };
        for _ in 0..others {
            match self.run(&other)? {
                Outcome::Pass => return Ok(None),
                outcome => failed += usize::from(outcome.fails_like(fault)),
            }
            other.draws[site] = Draw::new(self.session.random.bits());
        }
        Ok((failed > 0).then_some(failed))
    }

    /// Adds the lead's cell of `factor` to `region`, with the cells that make it exist.
    fn fix(&self, region: &mut Region, lead: &Found, factor: FactorId) {
        let factors = &self.session.job.layout.model.factors;
        for factor in
            std::iter::successors(Some(factor), |&f| Some(factors[f].guard.as_ref()?.factor))
        {
            region.0.insert(factor, vec![lead.case.row[factor]]);
        }
    }

    /// The valid row that takes `factors` from the lead, and all that it can from `rest`.
    fn blend(&mut self, lead: &Found, factors: impl Iterator<Item = FactorId>, rest: &Row) -> Row {
        let cells = factors.map(|factor| (factor, lead.case.row[factor])).collect_vec();
        self.session.job.solver.complete(&cells, rest).expect("the lead's own row holds them")
    }

    /// The row least like the lead's, if it passes. It leaves nothing for narrowing to miss.
    fn first_contrast(&mut self, lead: &Found, core: &Region) -> Result<Option<Row>, Halt> {
        let factors = self.session.job.layout.model.factors.iter().zip(&lead.case.row);
        let next =
            factors.map(|(factor, &level)| (level + 1) % factor.levels.len() as LevelId).collect();
        let row = self.blend(lead, core.0.keys().copied(), &next);
        Ok((self.outcome(lead, &row)? == Outcome::Pass).then_some(row))
    }

    /// Adds cells of the lead to `core` until it makes `passing`, which holds it, fail.
    fn narrow(&mut self, lead: &Found, core: &mut Region, passing: &Row) -> Result<(), Halt> {
        let (model, row) = (&self.session.job.layout.model, &lead.case.row);
        let differs =
            |&f: &FactorId| row[f] != passing[f] && model.factors[f].level(row[f]).is_some();
        let mut suspects = (0..row.len()).filter(differs).collect_vec();
        if suspects.is_empty() {
            return Err(Halt::Flaky);
        }
        let fails = |lab: &mut Self, core: &Region, more: &[FactorId]| {
            let row = lab.blend(lead, core.0.keys().chain(more).copied(), passing);
            Ok::<_, Halt>(lab.outcome(lead, &row)?.fails_like(&lead.fault))
        };
        loop {
            // With none of the suspects the row does not fail, and with all of them it does.
            let (mut too_few, mut enough) = (0, suspects.len());
            while enough - too_few > 1 {
                let middle = too_few.midpoint(enough);
                *if fails(self, core, &suspects[..middle])? { &mut enough } else { &mut too_few } =
                    middle;
            }
            self.fix(core, lead, suspects[too_few]);
            suspects.truncate(too_few);
            if suspects.is_empty() || fails(self, core, &[])? {
                return Ok(());
            }
        }
    }

    fn challenge(&mut self, lead: &Found, region: &Region) -> Result<Verdict, Halt> {
        if let Some(row) = self.pass_inside(region) {
            return Ok(Verdict::Refuted(row.clone()));
        }
        let spread = self.regions.rows_inside(region);
        let mut check = Check { strength: spread.strength, is_finished: true, ..Check::default() };
        for row in spread.rows {
            match self.outcome(lead, &row)? {
                Outcome::Pass => return Ok(Verdict::Refuted(row)),
                outcome if outcome.fails_like(&lead.fault) => check.failed.push(row),
                _ => check.undecided += 1,
            }
        }
        Ok(Verdict::Holds(check))
    }

    /// A level that no valid row can try is neither added nor a reason to keep the factor.
    fn widen(&mut self, lead: &Found, region: &mut Region, factor: FactorId) -> Result<(), Halt> {
        let layout = &self.session.job.layout;
        let site = layout.sites.iter().position(|site| site.factor == Some(factor));
        let width = layout.model.factors[factor].width() as LevelId;
        let (mut levels, mut matters) = (vec![lead.case.row[factor]], false);
        for level in (0..width).filter(|&level| level != lead.case.row[factor]) {
            let Verdict::Holds(check) = self.challenge(lead, &region.with(factor, level))? else {
                matters = true;
                continue;
            };
            let Some(row) = check.failed.first() else { continue };
            let layout = &self.session.job.layout;
            let case = layout.moved(&lead.case, row.clone());
            match site.filter(|&site| layout.sites[site].is_active(row)) {
                Some(site) if self.other_values_fail(&lead.fault, &case, site)?.is_none() => {
                    matters = true
                }
                _ => levels.push(level),
            }
        }
        levels.sort_unstable();
        if matters {
            region.0.insert(factor, levels);
        } else {
            region.0.remove(&factor);
        }
        Ok(())
    }

    /// Checks a finding again if its region has lost levels since.
    pub(super) fn recheck(&mut self, finding: &mut Finding) {
        if finding.check.failed.iter().all(|row| finding.region.contains(row)) {
            return;
        }
        let lead = self.take_up(&finding.case, &finding.fault);
        finding.check = match self.challenge(&lead, &finding.region) {
            Ok(Verdict::Holds(check)) => check,
            _ => self.tried_inside(finding),
        };
    }

    /// The failures seen inside a finding whose challenge was cut short.
    fn tried_inside(&self, finding: &Finding) -> Check {
        let inside = self.leads.iter().filter(|lead| finding.accounts_for(lead));
        Check {
            failed: inside.map(|lead| lead.case.row.clone()).unique().collect(),
            ..Check::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::subject::Subject;
    use crate::run::sweep::Origin;
    use crate::run::{Identity, Session};

    #[test]
    fn a_pair_among_100_factors_is_found_in_17_runs() {
        let plan = crate::pairwise(vec![0..3; 100]);
        let (identity, fault) = (Identity::of_caller(None), Fault::plain("planted"));
        for pair in (0..100).step_by(7).chain([99]).array_combinations::<2>() {
            let mut body = |case: &Case| match pair.map(|factor| case.row[factor]) {
                [1, 1] => Ok(Outcome::Fail(fault.clone())),
                _ => Ok(Outcome::Pass),
            };
            let (job, subject) =
                (plan.resolve().unwrap().0, Subject::new(&mut body, &identity, &plan.settings));
            let mut session = Session::new(job, plan.settings.clone(), &identity, subject);
            let row = (0..100).map(|factor| pair.contains(&factor).into()).collect();
            let case = Case { row, draws: Vec::new() };
            let lead = Found { origin: Origin::Row(1), case, fault: fault.clone() };

            let (mut lab, mut core) = (Lab::new(&mut session, &[]), Region::default());
            let contrast = lab.first_contrast(&lead, &core).ok().flatten().unwrap();
            assert!(lab.narrow(&lead, &mut core, &contrast).is_ok());
            assert!(core.0.into_keys().eq(pair));
            assert!(session.subject.runs <= 17, "{} runs", session.subject.runs);
        }
    }
}
