//! Turns one failing case into a cause.
//!
//! 1. Keep the drawn values that matter: those whose other values do not all fail.
//! 2. Narrow: between the failing row and one that passes, find by binary search the cells that
//!    make the difference, as in FIC_BS (Zhang and Zhang, 2011). That takes about `log2(k)` runs
//!    for each cell of `k`, but misses what the two rows share and is misled by a second cause.
//! 3. Challenge: run other rows that hold the candidate. One that passes is the next contrast.
//! 4. Drop each factor at all of whose levels the challenge still holds.
//! 5. Widen: give each other factor every level with which it does. This comes last, since a
//!    level that only a second cause makes fail would tie that cause's factors in.
//!
//! A rejected row is evidence for neither side, and as a rule nor is one with another error.

use std::collections::HashSet;

use covary_engine::{FactorId, LevelId, Row};
use itertools::Itertools;

use super::culprit::{Check, Culprit};
use super::experiments::{Experiments, ExplainEnd};
use super::region::Region;
use crate::fault::Fault;
use crate::run::case_runner::FailedCase;
use crate::space::Case;
use crate::tester::Outcome;

/// How many other values of a class must fail before the whole class is blamed.
const OTHER_VALUES: usize = 16;

enum Challenge {
    RefutedBy(Row),
    Holds(Check),
}

/// What a region does with one factor at another level.
#[derive(Clone, Copy, PartialEq, Eq)]
enum AtLevel {
    Fails,
    Passes,
    /// No valid row has it there, or none was decided.
    Unknown,
}

impl Experiments<'_, '_> {
    /// Leaves the best finding so far in `best`, also when the budget ends.
    pub(super) fn isolate(
        &mut self,
        lead: FailedCase,
        best: &mut Option<Culprit>,
    ) -> Result<(), ExplainEnd> {
        self.forget_drawn_rows();
        self.confirm(&lead, 1)?;
        let mut culprit = self.weigh_draws(&lead)?;
        let mut core = culprit.region.clone();
        let mut contrast = self.first_contrast(&lead, &core)?;
        let result = loop {
            if let Some(passing) = &contrast {
                self.narrow(&lead, &mut core, passing)?;
            }
            culprit.region = core.clone();
            match self.settle(&lead, &mut culprit) {
                Ok(Some(passing)) if core.contains(&passing) => contrast = Some(passing),
                // Only the widening went too far, and now the pass is known.
                Ok(Some(_)) => contrast = None,
                Ok(None) => match self.passing_relation(&culprit) {
                    Ok(Some(sites)) => {
                        sites.into_iter().for_each(|site| self.pin(&mut culprit, &mut core, site));
                        contrast = None;
                    }
                    Ok(None) => {
                        break self.relate(&mut culprit).and_then(|()| self.embed(&mut culprit));
                    }
                    Err(end) => break Err(end),
                },
                Err(end) => break Err(end),
            }
        };
        if result.is_err() {
            culprit.check = self.tried_inside(&culprit);
        }
        *best = Some(culprit);
        result
    }

    /// Challenges and widens a culprit. Gives a row inside it that passes, if there is one.
    fn settle(
        &mut self,
        lead: &FailedCase,
        culprit: &mut Culprit,
    ) -> Result<Option<Row>, ExplainEnd> {
        if let Challenge::RefutedBy(row) = self.challenge(lead, &culprit.region)? {
            return Ok(Some(row));
        }
        let sites = &self.runner.layout.sites;
        let needed = |&(site, _): &(usize, _)| {
            let parents = sites[site].parents.iter().flat_map(|parent| parent.factors.clone());
            parents.chain(sites[site].factors.clone())
        };
        let pinned = culprit.values.iter().flat_map(needed).collect_vec();
        // Payloads go before the factor that chooses them, which is free only once they are.
        let loose = |region: &Region| {
            region.0.keys().rev().copied().filter(|factor| !pinned.contains(factor)).collect_vec()
        };
        for factor in loose(&culprit.region) {
            if !self.matters(lead, &culprit.region, factor)? {
                culprit.region.0.remove(&factor);
            }
        }
        for factor in loose(&culprit.region) {
            self.widen(lead, &mut culprit.region, factor)?;
        }
        Ok(match self.challenge(lead, &culprit.region)? {
            Challenge::RefutedBy(row) => Some(row),
            Challenge::Holds(check) => {
                culprit.check = check;
                None
            }
        })
    }

    /// A culprit that holds only the drawn values that matter.
    fn weigh_draws(&mut self, lead: &FailedCase) -> Result<Culprit, ExplainEnd> {
        let (mut culprit, mut region) = (Culprit::new(lead.clone()), Region::default());
        for site in self.runner.layout.active_sites(&lead.case.row) {
            match self.other_values_fail(&lead.fault, &lead.case, site)? {
                Some(count) => culprit.free_sites.push((site, count)),
                None => self.pin(&mut culprit, &mut region, site),
            }
        }
        Ok(Culprit { region, ..culprit })
    }

    /// Blames the lead's value at `site`, and adds the cells that it needs to `region`.
    fn pin(&self, culprit: &mut Culprit, region: &mut Region, index: usize) {
        let (layout, row) = (self.runner.layout, culprit.lead.case.row.clone());
        let site = &layout.sites[index];
        if culprit.values.iter().all(|(pinned, _)| *pinned != index) {
            culprit.values.push((index, layout.text(&culprit.lead.case, index)));
        }
        culprit.free_sites.retain(|(pinned, _)| *pinned != index);
        culprit
            .shrunk
            .extend(site.factors.clone().filter(|_| site.leads_its_levels || !site.is_random));
        // With other parents, the same choices would give another value.
        let parents = site.parents.clone().unwrap_or_default();
        let guard = site.guard.as_ref().map(|guard| guard.factor);
        for factor in site.factors.clone().chain(guard).chain(parents.factors) {
            if layout.model.factors[factor].level(row[factor]).is_some() {
                self.fix(region, &culprit.lead, factor);
            }
        }
        for parent in
            parents.sites.into_iter().filter(|&parent| layout.sites[parent].is_active(&row))
        {
            self.pin(culprit, region, parent);
        }
    }

    /// How many different values of a site failed too, if none passed. The simplest goes first,
    /// since it is the likeliest to pass and a random draw seldom finds it.
    /// If the strategy panics on it, the value stays blamed.
    fn other_values_fail(
        &mut self,
        fault: &Fault,
        case: &Case,
        index: usize,
    ) -> Result<Option<usize>, ExplainEnd> {
        let (layout, mut failed) = (self.runner.layout, HashSet::new());
        let (site, Some(mut other)) = (&layout.sites[index], layout.with_simplest(case, index))
        else {
            return Ok(None);
        };
        for _ in 0..if site.is_random { OTHER_VALUES } else { 2 } {
            // A class may have only one value. But a strategy's values may print alike and differ.
            let text = layout.text(&other, index);
            if !(site.leads_its_levels && failed.contains(&text)) {
                let outcome = self.run(&other)?;
                if self.refutes(&outcome, fault) {
                    return Ok(None);
                }
                failed.extend(outcome.fails_like(fault).then_some(text));
            }
            other = layout.redrawn(case, case.row.clone(), Some(index), self.runner.random.bits());
        }
        Ok(Some(failed.len()).filter(|&count| count > 0))
    }

    /// Adds the lead's cell of `factor` to `region`, with the cells that make it exist.
    fn fix(&self, region: &mut Region, lead: &FailedCase, factor: FactorId) {
        let factors = &self.runner.layout.model.factors;
        for factor in
            std::iter::successors(Some(factor), |&f| Some(factors[f].guard.as_ref()?.factor))
        {
            region.0.insert(factor, vec![lead.case.row[factor]]);
        }
    }

    /// The valid row that takes `factors` from the lead, and all that it can from `rest`.
    fn blend(
        &mut self,
        lead: &FailedCase,
        factors: impl Iterator<Item = FactorId>,
        rest: &Row,
    ) -> Row {
        let cells = factors.map(|factor| (factor, lead.case.row[factor])).collect_vec();
        self.runner.solver.complete(&cells, rest).expect("the lead's own row holds them")
    }

    /// The row least like the lead's, if it passes. It leaves nothing for narrowing to miss.
    fn first_contrast(
        &mut self,
        lead: &FailedCase,
        core: &Region,
    ) -> Result<Option<Row>, ExplainEnd> {
        let factors = self.runner.layout.model.factors.iter().zip(&lead.case.row);
        let next =
            factors.map(|(factor, &level)| (level + 1) % factor.levels.len() as LevelId).collect();
        let row = self.blend(lead, core.0.keys().copied(), &next);
        let outcome = self.outcome(lead, &row)?;
        Ok(self.refutes(&outcome, &lead.fault).then_some(row))
    }

    /// Adds cells of the lead to `core` until it makes `passing`, which holds it, fail.
    fn narrow(
        &mut self,
        lead: &FailedCase,
        core: &mut Region,
        passing: &Row,
    ) -> Result<(), ExplainEnd> {
        let (model, row) = (&self.runner.layout.model, &lead.case.row);
        let differs =
            |&f: &FactorId| row[f] != passing[f] && model.factors[f].level(row[f]).is_some();
        let mut suspects = (0..row.len()).filter(differs).collect_vec();
        if suspects.is_empty() {
            return Err(ExplainEnd::Unsteady(None));
        }
        let fails = |this: &mut Self, core: &Region, more: &[FactorId]| {
            let row = this.blend(lead, core.0.keys().chain(more).copied(), passing);
            Ok::<_, ExplainEnd>(this.outcome(lead, &row)?.fails_like(&lead.fault))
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

    fn challenge(&mut self, lead: &FailedCase, region: &Region) -> Result<Challenge, ExplainEnd> {
        if let Some(row) = self.pass_inside(region) {
            return Ok(Challenge::RefutedBy(row.clone()));
        }
        let spread = self.regions.rows_inside(region);
        let mut check = Check { strength: spread.strength, is_finished: true, ..Check::default() };
        for (row, outcome) in self.outcomes(lead, spread.rows)? {
            if self.refutes(&outcome, &lead.fault) {
                return Ok(Challenge::RefutedBy(row));
            } else if outcome.fails_like(&lead.fault) {
                check.has_other_wording |=
                    matches!(outcome, Outcome::Fail(other) if other.site != lead.fault.site);
                check.failed.push(row);
            } else {
                check.undecided += 1;
            }
        }
        Ok(Challenge::Holds(check))
    }

    fn other_levels(
        &self,
        lead: &FailedCase,
        factor: FactorId,
    ) -> impl Iterator<Item = LevelId> + use<> {
        let (width, present) =
            (self.runner.layout.model.factors[factor].width(), lead.case.row[factor]);
        (0..width as LevelId).filter(move |&level| level != present)
    }

    fn try_level(
        &mut self,
        lead: &FailedCase,
        region: &Region,
        factor: FactorId,
        level: LevelId,
    ) -> Result<AtLevel, ExplainEnd> {
        let Challenge::Holds(check) = self.challenge(lead, &region.with(factor, level))? else {
            return Ok(AtLevel::Passes);
        };
        let Some(row) = check.failed.first() else { return Ok(AtLevel::Unknown) };
        let layout = self.runner.layout;
        let Some(site) = layout.site_of(factor).filter(|&site| layout.sites[site].is_active(row))
        else {
            return Ok(AtLevel::Fails);
        };
        let others =
            self.other_values_fail(&lead.fault, &layout.moved(&lead.case, row.clone()), site)?;
        Ok(if others.is_some() { AtLevel::Fails } else { AtLevel::Passes })
    }

    fn matters(
        &mut self,
        lead: &FailedCase,
        region: &Region,
        factor: FactorId,
    ) -> Result<bool, ExplainEnd> {
        for level in self.other_levels(lead, factor) {
            if self.try_level(lead, region, factor, level)? == AtLevel::Passes {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A level that no valid row can try is neither added nor a reason to keep the factor.
    fn widen(
        &mut self,
        lead: &FailedCase,
        region: &mut Region,
        factor: FactorId,
    ) -> Result<(), ExplainEnd> {
        let (mut levels, mut matters) = (vec![lead.case.row[factor]], false);
        for level in self.other_levels(lead, factor) {
            match self.try_level(lead, region, factor, level)? {
                AtLevel::Fails => levels.push(level),
                AtLevel::Passes => matters = true,
                AtLevel::Unknown => {}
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

    /// Checks a culprit again if its region has lost levels since.
    pub(super) fn recheck(&mut self, culprit: &mut Culprit) {
        if culprit.check.failed.iter().all(|row| culprit.region.contains(row)) {
            return;
        }
        self.forget_drawn_rows();
        culprit.check = match self.challenge(&culprit.lead, &culprit.region) {
            Ok(Challenge::Holds(check)) => check,
            _ => self.tried_inside(culprit),
        };
    }

    /// The failures seen inside a culprit whose challenge was cut short.
    fn tried_inside(&self, culprit: &Culprit) -> Check {
        let inside = self.leads.iter().filter(|lead| culprit.accounts_for(lead));
        Check {
            failed: inside.map(|lead| lead.case.row.clone()).unique().collect(),
            ..Check::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use covary_engine::{Error, Random};

    use super::*;
    use crate::harness::Invocation;
    use crate::run::case_runner::CaseRunner;
    use crate::run::case_subject::CaseSubject;
    use crate::space::Aim;
    use crate::tester::with_tester;

    #[test]
    fn a_pair_among_100_factors_is_found_in_17_runs() {
        let (invocation, fault) = (Invocation::begin(None).unwrap(), Fault::plain("planted"));
        let plan = crate::pairwise(vec![0..3; 100]).resolve(&invocation.env).unwrap();
        for pair in (0..100).step_by(7).chain([99]).array_combinations::<2>() {
            let mut body = |case: &Case| match pair.map(|factor| case.row[factor]) {
                [1, 1] => Outcome::Fail(fault.clone()),
                _ => Outcome::Pass,
            };
            let row = (0..100).map(|factor| pair.contains(&factor).into()).collect();
            let lead = FailedCase {
                case: plan.layout.case(row, Aim::Row, &mut Random::new(0)),
                fault: fault.clone(),
            };
            let found = with_tester(
                &mut CaseSubject::new(&plan, &invocation, &mut body),
                &invocation,
                None,
                |tester| {
                    let mut runner = CaseRunner::new(&plan, tester, 0, &invocation);
                    let (mut experiments, mut core) =
                        (Experiments::new(&mut runner, &[]), Region::default());
                    let contrast = experiments.first_contrast(&lead, &core).ok().flatten().unwrap();
                    assert!(experiments.narrow(&lead, &mut core, &contrast).is_ok());
                    Ok::<_, Error>((core, experiments.budget.spent()))
                },
            );
            let (core, runs) = found.unwrap().unwrap();
            assert!(core.0.into_keys().eq(pair));
            assert!(runs <= 17, "{runs} runs");
        }
    }
}
