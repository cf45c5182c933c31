//! Turns a closure into a formula, by asking it about every combination of its factors.
//!
//! The answers form a decision tree, in which the levels that lead to equal subtrees are merged.
//! A rule that ignores a factor under some branch therefore does not mention it there.

use covary_engine::{
    Error, ErrorKind, FactorId, Formula, Guard, LevelId, Model, NamedFormula, Random, Row, Solver,
};
use itertools::Itertools;

use super::case::Case;
use super::layout::{Layout, Rule};
use super::refusals::Refusals;
use crate::text::{brief, grouped};

/// The most combinations that one closure is asked about.
const MAX_COMBINATIONS: u128 = 1_000_000;

const TRUE: Formula = Formula::All(Vec::new());
const FALSE: Formula = Formula::Any(Vec::new());

/// `layout`, with each of `rules` as a constraint of its model.
pub(super) fn with_rules(mut layout: Layout, rules: Vec<Rule>) -> Result<Layout, Error> {
    let mut all_refusals = Vec::new();
    for rule in rules {
        let (formula, refusals) = tabulate(&layout, &rule)?;
        layout
            .model
            .constraints
            .push(NamedFormula { name: rule.name.clone(), formula: formula.clone() });
        layout.rules.push((rule, formula));
        all_refusals.push(refusals);
    }
    for (index, refusals) in all_refusals.iter().enumerate() {
        let caution = check_tie(&layout, index)?;
        layout.cautions.extend(caution);
        if !refusals.is_empty() {
            let (rule, _) = &layout.rules[index];
            let caution = refusals.check_removed_levels(&layout, rule)?;
            layout.judged_by_draws.push(rule.name.clone());
            layout.cautions.extend(caution);
        }
    }
    Ok(layout)
}

/// Of the levels that the other constraints allow: fails if a dependent space could not be made for
/// some, and tells of those that it takes out of every row.
fn check_tie(layout: &Layout, rule: usize) -> Result<Option<String>, Error> {
    let tie = layout.rules[rule].0.tie.as_ref();
    let Some(tie) = tie.filter(|tie| !(tie.failures.is_empty() && tie.lost.is_empty())) else {
        return Ok(None);
    };
    let mut others = layout.model.clone();
    others.constraints.remove(rule);
    let mut solver = Solver::new(&others)?;
    if let Some((_, error)) = tie.failures.iter().find(|(cells, _)| solver.is_feasible(cells)) {
        return Err(error.clone());
    }
    let lost = tie.lost.iter().filter(|&&cell| solver.is_feasible(&[cell]));
    let lost = lost.map(|&cell| layout.model.describe(vec![cell])).join(" or ");
    Ok((!lost.is_empty()).then(|| {
        format!(
            "no row has {}, since `{}` is empty then; if that is meant, say so in a constraint",
            brief(&lost),
            tie.dependent
        )
    }))
}

fn tabulate(layout: &Layout, rule: &Rule) -> Result<(Formula, Refusals), Error> {
    let (tree, refusals) = match &rule.tie {
        Some(tie) => (tie.formula.clone(), Refusals::new(0)),
        None => ask_all(layout, rule)?,
    };
    let formula = match &rule.guard {
        Some(guard) => Formula::Any(vec![!Formula::In(guard.factor, guard.levels.clone()), tree]),
        None => tree,
    };
    Ok((formula, refusals))
}

fn ask_all(layout: &Layout, rule: &Rule) -> Result<(Formula, Refusals), Error> {
    let combinations = count_combinations(&layout.model, &rule.read.factors);
    if combinations > MAX_COMBINATIONS {
        let message = format!(
            "the constraint {} ranges over {}{} combinations, past the limit of {}; split it \
             into rules that each name fewer factors, or read single fields, as in `net.tls`",
            rule.name,
            if combinations == u128::MAX { "more than " } else { "" },
            grouped(combinations),
            grouped(MAX_COMBINATIONS)
        );
        return Err(Error::new(ErrorKind::Limit, message));
    }

    // One draw stands for a class. Several that must agree show most rules that cut through one,
    // also where the rule refuses the class and no run would ever draw from it.
    let draws = if rule.read.sites.is_empty() { 1 } else { (16_384 / combinations).clamp(2, 32) };
    let (mut random, row) = (Random::new(0), first_row(&layout.model, rule.guard.as_ref()));
    let cases = (0..draws).map(|_| layout.sites.unsettled_case(row.clone(), &mut random)).collect();
    let earlier = (layout.rules.iter())
        .filter(|(earlier, _)| is_decided_within(&layout.model, earlier, rule))
        .map(|(_, formula)| formula)
        .collect_vec();
    let has_choice = !earlier.is_empty() && rule.built.factors != rule.read.factors;
    let solver = has_choice.then(|| Solver::new(&layout.model)).transpose()?;

    let refusals = Refusals::new(draws as usize / 2);
    let mut tabulator = Tabulator { layout, rule, earlier, solver, cases, refusals };
    Ok((tabulator.decide(&rule.read.factors)?, tabulator.refusals))
}

/// Whether the factors and guards of `rule` settle the answer of `earlier`. The other cells of the
/// row in hand are arbitrary, and must not excuse `rule` from being asked.
fn is_decided_within(model: &Model, earlier: &Rule, rule: &Rule) -> bool {
    let is_known = |guard: &Guard| {
        let implies = |own: &Guard| {
            own.factor == guard.factor
                && own.levels.levels().iter().all(|&level| guard.levels.contains(level))
        };
        rule.built.factors.contains(&guard.factor)
            || guards(model, rule.guard.as_ref()).any(implies)
    };
    earlier.read.factors.iter().all(|factor| rule.built.factors.contains(factor))
        && earlier.guard.as_ref().is_none_or(is_known)
}

/// `guard`, and those above it.
pub(super) fn guards<'a>(
    model: &'a Model,
    guard: Option<&'a Guard>,
) -> impl Iterator<Item = &'a Guard> {
    std::iter::successors(guard, |guard| model.factors[guard.factor].guard.as_ref())
}

/// How many ways there are to fill `factors`, where a payload counts only under its variant.
pub(super) fn count_combinations(model: &Model, factors: &[FactorId]) -> u128 {
    let mut ways =
        factors.iter().map(|&f| vec![1_u128; model.factors[f].levels.len()]).collect_vec();
    let mut total = 1_u128;
    for (index, &factor) in factors.iter().enumerate().rev() {
        let own = ways[index].iter().fold(0_u128, |sum, &ways| sum.saturating_add(ways));
        let guard = model.factors[factor].guard.as_ref();
        match guard.and_then(|guard| Some((guard, factors.binary_search(&guard.factor).ok()?))) {
            Some((guard, chooser)) => {
                for &level in guard.levels.levels() {
                    let ways = &mut ways[chooser][usize::from(level)];
                    *ways = ways.saturating_mul(own);
                }
            }
            None => total = total.saturating_mul(own),
        }
    }
    total
}

/// The first levels everywhere, except those that make `guard` and the guards above it hold.
pub(super) fn first_row(model: &Model, guard: Option<&Guard>) -> Row {
    let mut row = vec![0; model.factors.len()];
    for guard in guards(model, guard) {
        row[guard.factor] = guard.levels.levels()[0];
    }
    row
}

struct Tabulator<'a> {
    layout: &'a Layout,
    rule: &'a Rule,
    /// Earlier constraints on the same factors. A value that they refuse is never built, since
    /// the code that builds it may rely on them.
    earlier: Vec<&'a Formula>,
    /// To find levels that those allow for the fields that are built but not read.
    solver: Option<Solver>,
    cases: Vec<Case>,
    refusals: Refusals,
}

impl Tabulator<'_> {
    fn decide(&mut self, factors: &[FactorId]) -> Result<Formula, Error> {
        let Some((&id, rest)) = factors.split_first() else {
            return Ok(if self.ask()? { TRUE } else { FALSE });
        };
        let factor = &self.layout.model.factors[id];
        if factor.guard.as_ref().is_some_and(|guard| !guard.holds(&self.cases[0].row)) {
            self.set(id, factor.levels.len() as LevelId);
            return self.decide(rest);
        }
        let mut branches = Vec::new();
        for level in 0..factor.levels.len() as LevelId {
            self.set(id, level);
            branches.push((self.decide(rest)?, level));
        }
        let mut merged = branches.into_iter().into_group_map().into_iter().collect_vec();
        if merged.len() == 1 {
            return Ok(merged.swap_remove(0).0);
        }
        merged.retain(|(subtree, _)| *subtree != TRUE);
        merged.sort_unstable_by_key(|(_, levels)| levels[0]);
        let implication = |(subtree, levels): (Formula, Vec<LevelId>)| {
            Formula::Any(vec![!Formula::In(id, levels.into_iter().collect()), subtree])
        };
        Ok(Formula::All(merged.into_iter().map(implication).collect()))
    }

    fn set(&mut self, factor: FactorId, level: LevelId) {
        for case in &mut self.cases {
            case.row[factor] = level;
        }
    }

    /// Tells whether the levels that the rule reads lie in a row that the earlier constraints allow,
    /// and moves the others there.
    fn make_valid(&mut self) -> bool {
        let (rule, row) = (self.rule, &self.cases[0].row);
        if self.earlier.iter().all(|formula| formula.holds(row)) {
            return true;
        }
        let choosers = guards(&self.layout.model, rule.guard.as_ref()).map(|guard| guard.factor);
        let fixed = rule.read.factors.iter().copied().chain(choosers);
        let fixed = fixed.map(|factor| (factor, row[factor])).sorted().dedup().collect_vec();
        let valid = self.solver.as_mut().and_then(|solver| solver.complete(&fixed, row));
        let Some(valid) = valid else { return false };
        rule.built.factors.iter().for_each(|&factor| self.set(factor, valid[factor]));
        true
    }

    fn ask(&mut self) -> Result<bool, Error> {
        if !self.make_valid() {
            return Ok(true);
        }
        let (layout, rule) = (self.layout, self.rule);
        if !rule.sees_draws(layout, &self.cases[0].row) {
            return Ok(!rule.realize(layout, &self.cases[0])? || rule.holds.get(&self.cases[0]));
        }
        let (mut refused, mut allowed) = (Vec::new(), 0);
        for case in &self.cases {
            if rule.realize(layout, case)? {
                if rule.holds.get(case) { allowed += 1 } else { refused.push(case) }
            }
        }
        match refused.first() {
            None => Ok(true),
            Some(case) if allowed > 0 => Err(rule.disagreement(layout, case)),
            Some(case) => self.refusals.check(layout, rule, case).map(|()| false),
        }
    }
}
