//! Looks twice where a constraint refuses levels while it is shown drawn values.
//!
//! A wrong yes is noticed later, since each value that runs is put to the constraint again. A wrong
//! no never is: no row draws there. So a no is also tried on the small values that shrinking
//! reaches, and on many more draws. That is still no proof, so the user is told if it costs a whole
//! level.

use std::collections::{BTreeMap, HashMap};

use covary_engine::{Cell, Error, LevelId, Random, Solver};
use itertools::Itertools;

use super::case::{Case, Draw};
use super::layout::{Layout, Rule};
use crate::panic;
use crate::text::listed;

/// The further draws for all that one rule refuses, if its values are small, and if it removes a level.
const MORE_DRAWS: usize = 2_048;
const MORE_DRAWS_FOR_A_LEVEL: usize = 8_192;
/// A value of this much text counts as one more draw.
const TEXT_PER_DRAW: usize = 16;

pub(super) struct Refusals {
    /// How many shrunk values a refusal is tried on.
    shrunk_count: usize,
    /// By site and class, the simplest first.
    shrunk: HashMap<(usize, LevelId), Vec<Draw>>,
    /// For each cell, a refused case that holds it.
    witnesses: BTreeMap<Cell, Case>,
}

impl Refusals {
    pub(super) fn new(shrunk_count: usize) -> Self {
        Self { shrunk_count, shrunk: HashMap::new(), witnesses: BTreeMap::new() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.witnesses.is_empty()
    }

    /// Fails if `rule` allows the row of `refused` with smaller values.
    pub(super) fn check(
        &mut self,
        layout: &Layout,
        rule: &Rule,
        refused: &Case,
    ) -> Result<(), Error> {
        let has_one_value = |site: usize| {
            let site = &layout.sites[site];
            site.domain().is_some_and(|domain| domain.has_one_value(site.class_in(&refused.row)))
        };
        if rule.drawn_sites(layout, &refused.row).all(has_one_value) {
            return Ok(());
        }
        for index in 0..self.shrunk_count {
            let mut smaller = refused.clone();
            for site in rule.drawn_sites(layout, &refused.row) {
                let key = (site, layout.sites[site].class_in(&refused.row));
                let new = || shrunk_draws(layout, refused, site, self.shrunk_count);
                if let Some(draw) = self.shrunk.entry(key).or_insert_with(new).get(index) {
                    smaller.draws[site] = draw.clone();
                }
            }
            confirm(layout, rule, refused, &smaller)?;
        }
        let chooser = rule.guard.as_ref().map(|guard| guard.factor);
        for factor in rule.read.factors.iter().copied().chain(chooser) {
            self.witnesses.entry((factor, refused.row[factor])).or_insert_with(|| refused.clone());
        }
        Ok(())
    }

    /// Tries more draws. Gives what to tell the user, if a level of a refused row is now in no valid row.
    pub(super) fn check_removed_levels(
        &self,
        layout: &Layout,
        rule: &Rule,
    ) -> Result<Option<String>, Error> {
        let mut solver = Solver::new(&layout.model)?;
        let is_removed = |&(&(factor, level), _): &(&Cell, &Case)| {
            layout.model.factors[factor].level(level).is_some()
                && !solver.is_feasible(&[(factor, level)])
        };
        let removed = self.witnesses.iter().filter(is_removed).collect_vec();
        let mut random = Random::new(1);
        let (draws, doubted) = match removed.is_empty() {
            true => (MORE_DRAWS, self.witnesses.values().collect_vec()),
            false => (MORE_DRAWS_FOR_A_LEVEL, removed.iter().map(|&(_, case)| case).collect()),
        };
        let doubted = doubted.into_iter().unique_by(|case| &case.row).collect_vec();
        for refused in &doubted {
            let cost = doubted.len() * (1 + layout.sites.size(refused) / TEXT_PER_DRAW);
            for _ in 0..draws / cost {
                let other = layout.sites.case(refused.row.clone(), &mut random);
                confirm(layout, rule, refused, &other)?;
            }
        }
        let levels =
            removed.iter().map(|&(&cell, _)| format!("`{}`", layout.model.describe([cell])));
        Ok((!removed.is_empty()).then(|| {
            format!(
                "no row has {}: the constraint {} refused it for each drawn value that it was \
                 shown, though not for all there are. To be sure, remove the level, or show the \
                 constraint only members that have levels",
                listed(levels),
                rule.name
            )
        }))
    }
}

/// Fails if `rule` allows `other`, which has the row of `refused`. A value that cannot be built,
/// or that makes the rule panic, says nothing.
fn confirm(layout: &Layout, rule: &Rule, refused: &Case, other: &Case) -> Result<(), Error> {
    let is_allowed = rule.realize(layout, other) == Ok(true)
        && panic::catch(|| rule.holds.get(other)) == Ok(true);
    if is_allowed { Err(rule.disagreement(layout, refused)) } else { Ok(()) }
}

/// The simplest value of a site, and then values at even distances on the way to it.
fn shrunk_draws(layout: &Layout, case: &Case, site: usize, count: usize) -> Vec<Draw> {
    let Ok(simplest) = layout.sites.with_simplest(case, site) else { return Vec::new() };
    let Draw { seed, path, datum: None, .. } = &simplest.draws[site] else {
        return vec![simplest.draws[site].clone()];
    };
    let part_way =
        |index| Draw::along(*seed, path.steps().take(path.len() * index / count).collect());
    (1..=count).rev().map(part_way).collect()
}
