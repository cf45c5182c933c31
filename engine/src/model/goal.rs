//! What a suite must cover.

use itertools::Itertools;

use super::cell::FactorId;
use super::definition::{Factor, Model};
use super::family::Family;
use crate::error::{Error, ErrorKind};
use crate::lists::{Lists, sort_by_key};
use crate::wording::counted;

/// Walks over tuples recurse once for each of their cells.
const MAX_STRENGTH: usize = 256;

/// A model's strengths and groups, resolved into the tuples that a suite must hold.
#[derive(Debug, Clone)]
pub struct Goal {
    /// The strength of the suite as a whole.
    pub strength: usize,
    /// What is required apart from the tuples that cross groups.
    pub families: Vec<Family>,
    /// The model's groups, each with its own strength.
    pub groups: Vec<Family>,
    /// The inputs that need coverage and are in no group.
    pub ungrouped: Vec<FactorId>,
}

impl Family {
    /// The number of tuples, feasible or not. Saturates.
    pub(crate) fn tuples(&self, model: &Model) -> u128 {
        choices(self.factors.iter().map(|&f| model.factors[f].width() as u128), self.strength)
    }
}

impl Goal {
    /// Without a `strength` it is 2, or the number of units if that is less.
    pub fn new(model: &Model, strength: Option<usize>) -> Result<Self, Error> {
        model.check_levels()?;
        let ungrouped = ungrouped(model);
        let units = Self::max_strength(model);
        // A lone group is one unit, and is still covered in pairs.
        let within_groups = strength.unwrap_or(2);
        let strength = strength.unwrap_or(units.min(2));
        let unit = if model.groups.is_empty() { "factor" } else { "unit" };
        check_strength(strength, units, unit, "the model")?;

        let mut families = Vec::new();
        if model.groups.is_empty() {
            let strength_of = |factor: FactorId| model.factors[factor].strength.unwrap_or(strength);
            for least in ungrouped.iter().map(|&factor| strength_of(factor)).into_set() {
                check_strength(least, usize::MAX, "factor", "a factor")?;
                let members =
                    ungrouped.iter().copied().filter(|&factor| strength_of(factor) >= least);
                families.push(Family::new(members, least));
            }
        } else if ungrouped.len() >= strength {
            families.push(Family::new(ungrouped.iter().copied(), strength));
        }
        for stronger in &model.stronger {
            families.push(chosen(model, &stronger.factors, stronger.strength)?);
        }
        families.push(Family::new(model.factors.iter().positions(|factor| factor.is_result), 1));

        let mut groups = Vec::new();
        for group in &model.groups {
            let size = Family::new(group.factors.iter().copied(), 1).factors.len();
            groups.push(chosen(
                model,
                &group.factors,
                group.strength.unwrap_or(within_groups.min(size)),
            )?);
        }
        let goal = Self { strength, families: without_implied(families), groups, ungrouped };
        if goal.tuples(model) > u128::from(u64::MAX) {
            let message = format!(
                "strength {strength} gives more tuples than can be counted (over 2^64); \
                 lower the strength, or use fewer factors or levels"
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(goal)
    }

    /// The number of units: groups, and covered inputs outside them. At least 1.
    pub fn max_strength(model: &Model) -> usize {
        (model.groups.len() + ungrouped(model).len()).max(1)
    }

    /// The sets of factors that groups require: for any `strength` units with a group among
    /// them, as many factors of each group as its own strength, and each of the other units.
    pub(crate) fn crossings(&self) -> Vec<Vec<FactorId>> {
        let mut parts = Vec::new();
        for Family { factors, strength } in &self.groups {
            parts.push(factors.iter().copied().combinations(*strength).into_vec());
        }
        for &factor in &self.ungrouped {
            parts.push(vec![vec![factor]]);
        }
        let mut sets = Vec::new();
        for units in (0..parts.len()).combinations(self.strength) {
            if units[0] >= self.groups.len() {
                break;
            }
            add_unions(&parts, &units, &[], &mut sets);
        }
        sets.into_iter().into_distinct()
    }

    /// The number of tuples before constraints remove any. Saturates.
    pub fn tuples(&self, model: &Model) -> u128 {
        let singles = || self.ungrouped.iter().map(|&factor| model.factors[factor].width() as u128);
        let units = self.groups.iter().map(|group| group.tuples(model)).chain(singles());
        let crossed = match choices(units, self.strength) {
            _ if self.groups.is_empty() => 0,
            u128::MAX => u128::MAX,
            all => all - choices(singles(), self.strength),
        };
        self.families.iter().fold(crossed, |sum, family| sum.saturating_add(family.tuples(model)))
    }
}

/// Adds to `sets` each union of `chosen` with one of the `parts` of each of the `units`.
fn add_unions(
    parts: &[Vec<Vec<FactorId>>],
    units: &[usize],
    chosen: &[FactorId],
    sets: &mut Vec<Vec<FactorId>>,
) {
    let Some((&unit, later)) = units.split_first() else {
        return sets.push(Family::new(chosen.iter().copied(), 1).factors);
    };
    for part in &parts[unit] {
        add_unions(parts, later, &[chosen, part].concat(), sets);
    }
}

/// The ways to choose `count` of the `sizes` and then one item of each. Saturates.
fn choices(sizes: impl Iterator<Item = u128>, count: usize) -> u128 {
    let mut ways = vec![0_u128; count + 1];
    ways[0] = 1;
    for size in sizes {
        for chosen in (1..=count).rev() {
            ways[chosen] = ways[chosen].saturating_add(ways[chosen - 1].saturating_mul(size));
        }
    }
    ways[count]
}

fn ungrouped(model: &Model) -> Vec<FactorId> {
    let mut is_unit = model.factors.iter().map(Factor::is_covered_input).into_vec();
    for &member in model.groups.iter().flat_map(|group| &group.factors) {
        is_unit[member] = false;
    }
    is_unit.into_iter().positions(|is_unit| is_unit).into_vec()
}

/// Factors that the user chose, with the strength asked for them.
fn chosen(model: &Model, factors: &[FactorId], strength: usize) -> Result<Family, Error> {
    let family = Family::new(factors.iter().copied(), strength);
    let names = family.factors.iter().map(|&factor| model.factors[factor].name.clone());
    let names = names.into_vec().join(", ");
    let mut members = family.factors.iter().map(|&factor| &model.factors[factor]);
    if let Some(Factor { name, .. }) = members.find(|factor| !factor.needs_coverage) {
        let message = format!("`{name}` needs no coverage; take it out of the set {{{names}}}");
        return Err(Error::new(ErrorKind::Model, message));
    }
    check_strength(strength, family.factors.len(), "factor", &format!("the set {{{names}}}"))?;
    Ok(family)
}

fn check_strength(strength: usize, most: usize, unit: &str, owner: &str) -> Result<(), Error> {
    let message = if strength == 0 {
        format!("strength 0 covers nothing of {owner}; use 1 for every level or 2 for every pair")
    } else if strength > most {
        let note = if unit == "unit" { " (a group counts as one)" } else { "" };
        let has = counted(most, unit);
        format!("strength {strength} is too high: {owner} has {has}{note}; use {most} or less")
    } else if strength > MAX_STRENGTH {
        let message = format!("strength {strength} is past the limit of {MAX_STRENGTH}; lower it");
        return Err(Error::new(ErrorKind::Limit, message));
    } else {
        return Ok(());
    };
    Err(Error::new(ErrorKind::Model, message))
}

/// The strongest first.
fn without_implied(mut families: Vec<Family>) -> Vec<Family> {
    sort_by_key(&mut families, |family| std::cmp::Reverse((family.strength, family.factors.len())));
    let mut needed: Vec<Family> = Vec::new();
    for family in families {
        if family.strength > 0 && !needed.iter().any(|earlier| earlier.implies(&family)) {
            needed.push(family);
        }
    }
    needed
}
