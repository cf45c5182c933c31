//! Turns a closure into a formula, by asking it about every combination of its factors.
//!
//! The answers form a decision tree, in which the levels that lead to equal subtrees are merged.
//! A rule that ignores a factor under some branch therefore does not mention it there.
//!
//! Where it sees drawn values, a combination is valid if the rule allows some of those. A wrong yes
//! cannot be, since each value that runs is put to the rule again. A wrong no would never be
//! noticed, so a no is tried on many more values, and on the small ones that shrinking reaches.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use covary_engine::{
    Cell, Error, ErrorKind, FactorId, Formula, Guard, LevelId, Model, NamedFormula, Random, Row,
    Solver,
};
use itertools::Itertools;

use super::extent::{count_combinations, first_row, guards, keep_guards, levels_in};
use super::finished::{Layout, Rule, Site, Tie};
use super::nested::unchecked;
use crate::panic;
use crate::space::choice::{Choice, Refusal, Source, Style};
use crate::space::generator::Form;
use crate::text::{brief, grouped, listed};

/// The most combinations that one closure is asked about.
const MAX_COMBINATIONS: u128 = 1_000_000;
/// The values that a rule is shown in all, and as many more as it may take to confirm each no.
const DRAWS: u128 = 16_384;
const DRAWS_FOR_AN_ORDER: usize = 6;
/// A value with this many elements counts as one more draw.
const ELEMENTS_PER_DRAW: usize = 4;

const TRUE: Formula = Formula::All(Vec::new());
const FALSE: Formula = Formula::Any(Vec::new());

/// `layout`, with each of its rules as a constraint of its model.
pub(super) fn with_constraints(mut layout: Layout) -> Result<Layout, Error> {
    let (mut model, first) = (layout.model.clone(), layout.model.constraints.len());
    let mut doubts = Vec::new();
    for index in 0..layout.rules.len() {
        doubts.push(add_constraint(&layout, index, &mut model)?);
    }
    layout.formulas =
        model.constraints[first..].iter().map(|constraint| constraint.formula.clone()).collect();
    for (index, (rule, doubted)) in layout.rules.iter().zip(doubts).enumerate() {
        if let Some(tie) = &rule.tie {
            check_tie(&model, first + index, tie)?;
        } else if !doubted.is_empty() {
            layout.judged_by_draws.push(rule.name.clone());
            check_no_level_is_lost(&model, rule, &doubted)?;
        }
    }
    Ok(Layout { model, ..layout })
}

/// The model of `layout` under those of its rules that see only levels.
pub(super) fn model_of_levels(layout: &Layout) -> Result<Model, Error> {
    let mut model = layout.model.clone();
    for (index, rule) in layout.rules.iter().enumerate() {
        // To draw a node may take this very model.
        let holds_nodes = |&site: &usize| layout.sites[site].generator.holds_nodes();
        match rule.read.sites.is_empty() && !rule.built.sites.iter().any(holds_nodes) {
            true => drop(add_constraint(layout, index, &mut model)?),
            false => model.constraints.push(NamedFormula { name: String::new(), formula: TRUE }),
        }
    }
    Ok(model)
}

/// Gives the user's levels in the combinations that were refused on a sample of values.
fn add_constraint(
    layout: &Layout,
    index: usize,
    model: &mut Model,
) -> Result<Vec<Vec<Cell>>, Error> {
    let rule = &layout.rules[index];
    let (mut formula, doubted) = match &rule.tie {
        Some(tie) => (tie.formula.clone(), Vec::new()),
        None => ask_all(layout, index, model)?,
    };
    if let Some(guard) = &rule.guard {
        formula = Formula::Any(vec![!Formula::In(guard.factor, guard.levels.clone()), formula]);
    }
    model.constraints.push(NamedFormula { name: rule.name.clone(), formula });
    Ok(doubted)
}

/// Of the levels that the other constraints allow: fails if a dependent space could not be made for
/// some, or takes one out of every row.
fn check_tie(model: &Model, constraint: usize, tie: &Tie) -> Result<(), Error> {
    if tie.failures.is_empty() && tie.lost.is_empty() {
        return Ok(());
    }
    let mut others = model.clone();
    others.constraints.remove(constraint);
    let mut solver = Solver::new(&others)?;
    if let Some((_, error)) = tie.failures.iter().find(|(cells, _)| solver.is_feasible(cells)) {
        return Err(error.clone());
    }
    let lost = tie.lost.iter().filter(|&&cell| solver.is_feasible(&[cell]));
    let lost = lost.map(|&cell| model.describe(vec![cell])).join(" or ");
    if lost.is_empty() {
        return Ok(());
    }
    let (lost, dependent) = (brief(&lost), &tie.dependent);
    let message = format!(
        "no row can have {lost}, since `{dependent}` is empty then; remove that level, or rule it out \
         in a constraint"
    );
    Err(Error::new(ErrorKind::Model, message))
}

/// Fails if one of the `doubted` levels is now in no valid row.
fn check_no_level_is_lost(model: &Model, rule: &Rule, doubted: &[Vec<Cell>]) -> Result<(), Error> {
    let (mut solver, mut lost) = (Solver::new(model)?, Vec::new());
    for cell in doubted.iter().flatten() {
        lost.extend((!lost.contains(cell) && !solver.is_feasible(&[*cell])).then_some(*cell));
    }
    if lost.is_empty() {
        return Ok(());
    }
    let message = format!(
        "no row has {}: the constraint {} refused it for each value that was drawn. Name a value that \
         it allows, as in `bounded().also([..])`, or rule the level out in a constraint of its own \
         before this one",
        listed(lost.iter().map(|&cell| format!("`{}`", model.describe(vec![cell])))),
        rule.name
    );
    Err(Error::new(ErrorKind::Constraint, message))
}

fn ask_all(
    layout: &Layout,
    index: usize,
    model: &Model,
) -> Result<(Formula, Vec<Vec<Cell>>), Error> {
    let rule = &layout.rules[index];
    let combinations = count_combinations(model, &rule.read.factors);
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
    let earlier = layout.rules.iter().zip(&model.constraints[model.constraints.len() - index..]);
    let earlier = earlier.filter(|(earlier, _)| is_decided_within(model, earlier, rule));
    let earlier = earlier.map(|(rule, constraint)| (rule, &constraint.formula)).collect_vec();
    let has_choice = !earlier.is_empty() && rule.built.factors != rule.read.factors;
    let mut tabulator = Tabulator {
        layout,
        rule,
        earlier,
        solver: has_choice.then(|| Solver::new(model)).transpose()?,
        row: first_row(model, rule.guard.as_ref()),
        draws: if rule.is_an_order { DRAWS_FOR_AN_ORDER } else { (DRAWS / combinations) as usize },
        random: Random::new(0),
        has_cut: false,
        allowed: HashSet::new(),
        doubted: Vec::new(),
    };
    let formula = tabulator.decide(&rule.read.factors)?;
    let Tabulator { has_cut, allowed, mut doubted, .. } = tabulator;
    doubted.retain(|cells| !allowed.contains(cells));
    match doubted.first().filter(|_| has_cut) {
        None => Ok((formula, doubted)),
        Some(cells) => {
            let message = format!(
                "the constraint {} refused each value that was drawn with {}. Its answer depends on \
                 drawn values, so one that it allows may have been missed. Rule those levels out in \
                 a constraint of their own before it, or narrow what is drawn",
                rule.name,
                model.describe(cells.clone())
            );
            Err(Error::new(ErrorKind::Constraint, message))
        }
    }
}

/// Whether the factors and guards of `rule` settle the answer of `earlier`. The other cells of the
/// row in hand are arbitrary, and must not excuse `rule` from being asked.
fn is_decided_within(model: &Model, earlier: &Rule, rule: &Rule) -> bool {
    let is_known = |guard: &Guard| {
        let implies = |stricter: &Guard| {
            stricter.factor == guard.factor
                && stricter.levels.levels().iter().all(|&level| guard.levels.contains(level))
        };
        rule.built.factors.contains(&guard.factor)
            || guards(model, rule.guard.as_ref()).any(implies)
    };
    rule.built.holds(&earlier.read) && earlier.guard.as_ref().is_none_or(is_known)
}

struct Tabulator<'a> {
    layout: &'a Layout,
    rule: &'a Rule,
    /// Earlier rules on the same factors. A value that they refuse is never built, since the code
    /// that builds it may rely on them.
    earlier: Vec<(&'a Rule, &'a Formula)>,
    /// To find levels that those allow for the fields that are built but not read.
    solver: Option<Solver>,
    row: Row,
    /// Each combination's share.
    draws: usize,
    random: Random,
    /// Whether the rule has given two answers for one combination.
    has_cut: bool,
    /// The user's levels in the combinations with drawn values that were allowed, and refused.
    allowed: HashSet<Vec<Cell>>,
    doubted: Vec<Vec<Cell>>,
}

impl Tabulator<'_> {
    fn decide(&mut self, factors: &[FactorId]) -> Result<Formula, Error> {
        let Some((&factor, rest)) = factors.split_first() else {
            return Ok(if self.ask()? { TRUE } else { FALSE });
        };
        let (mut subtrees, mut places) = (Vec::<(Formula, Vec<LevelId>)>::new(), HashMap::new());
        for level in levels_in(&self.layout.model, factor, &self.row) {
            self.row[factor] = level;
            let subtree = self.decide(rest)?;
            let place = *places.entry(subtree.clone()).or_insert(subtrees.len());
            subtrees.extend((place == subtrees.len()).then(|| (subtree, Vec::new())));
            subtrees[place].1.push(level);
        }
        if subtrees.len() == 1 {
            return Ok(subtrees.swap_remove(0).0);
        }
        let mut implications = Vec::new();
        for (subtree, levels) in subtrees.into_iter().filter(|(subtree, _)| *subtree != TRUE) {
            implications.push(Formula::Any(vec![
                !Formula::In(factor, levels.into_iter().collect()),
                subtree,
            ]));
        }
        Ok(Formula::All(implications))
    }

    /// A row with the levels in hand of what the rule reads, which the earlier constraints allow.
    fn valid_row(&mut self) -> Option<Row> {
        let (model, mut row) = (&self.layout.model, self.row.clone());
        if self.rule.built.factors != self.rule.read.factors {
            keep_guards(model, &mut row);
        }
        if self.earlier.iter().all(|(_, formula)| formula.holds(&row)) {
            return Some(row);
        }
        let mut fixed =
            self.rule.read.factors.iter().map(|&factor| (factor, row[factor])).collect_vec();
        fixed.extend(
            guards(model, self.rule.guard.as_ref()).map(|guard| (guard.factor, row[guard.factor])),
        );
        self.solver.as_mut()?.complete(&fixed, &row)
    }

    fn ask(&mut self) -> Result<bool, Error> {
        let (layout, rule) = (self.layout, self.rule);
        let Some(row) = self.valid_row() else { return Ok(true) };
        let drawn = |sites: &[usize]| {
            let sites = sites.iter().map(|&site| &layout.sites[site]);
            sites.filter(|site| !site.is_root && site.is_active(&row)).collect_vec()
        };
        let has_one_value =
            drawn(&rule.read.sites).iter().all(|site| self.has_one_value(site, &row));
        let answer = match drawn(&rule.built.sites).is_empty() {
            true => rule.holds(layout, &row, None),
            false => self.ask_about_values(&row, has_one_value)?,
        };
        if !rule.read.sites.is_empty() && !rule.is_an_order && (answer || !has_one_value) {
            let mut cells =
                rule.read.factors.iter().map(|&factor| (factor, row[factor])).collect_vec();
            cells.extend(rule.guard.iter().map(|guard| (guard.factor, row[guard.factor])));
            cells.retain(|&cell| {
                !layout.is_own_class(cell) && layout.model.factors[cell.0].level(cell.1).is_some()
            });
            if answer { _ = self.allowed.insert(cells) } else { self.doubted.push(cells) }
        }
        Ok(answer)
    }

    fn has_one_value(&self, site: &Site, row: &[LevelId]) -> bool {
        let class =
            |factor: FactorId| Some(&*self.layout.model.factors[factor].level(row[factor])?.label);
        match (&*site.generator.form, site.factors.clone().next().and_then(class)) {
            (Form::Scalar(scalars, _), Some(class)) => {
                scalars.class(class).is_none_or(|class| scalars.has_one_value(class))
            }
            (Form::List(..), Some(class)) => {
                class == "empty" || site.generator.special_of(class).is_some()
            }
            _ => !site.is_random,
        }
    }

    /// Whether the rule allows some value of `row`, or else it was shown none.
    fn ask_about_values(&mut self, row: &[LevelId], has_one_value: bool) -> Result<bool, Error> {
        let (least, mut spent, mut seen) = (self.draws.clamp(2, 32), 0, [false; 2]);
        for draw in 0.. {
            let is_settled = match seen {
                [false, false] => draw >= least,
                _ if has_one_value => true,
                [_, true] if self.rule.is_an_order => true,
                [false, true] => self.has_cut || draw >= least,
                [true, false] => draw >= least && spent >= self.draws,
                [true, true] => true,
            };
            if is_settled {
                break;
            }
            let style = match draw {
                1 => Style::SIMPLEST,
                32..256 if draw % 2 == 0 => Style::Simplest((draw - 30) / 2),
                _ => Style::Plain,
            };
            let mut source = Source::new(self.random.bits(), style, Rc::clone(&self.layout.config));
            if style == Style::Plain {
                source.take_turn(Some(draw));
            }
            if let Some(answer) = self.answer(row, &mut source)? {
                seen[usize::from(answer)] = true;
            }
            spent += 1 + source.elements() / ELEMENTS_PER_DRAW;
        }
        self.has_cut |= seen == [true, true];
        Ok(seen != [true, false])
    }

    /// `None` if no value was drawn that the earlier rules allow.
    fn answer(&self, row: &[LevelId], source: &mut Source) -> Result<Option<bool>, Error> {
        let (layout, rule) = (self.layout, self.rule);
        let unread = |site: usize| {
            (!layout.sites[site].is_root && !rule.built.sites.contains(&site))
                .then_some(Choice::Absent)
        };
        let draft = layout.draft_of(layout.root(), row, &unread);
        let record = match unchecked(source, layout).complete(&layout.root().generator, &draft) {
            Ok(record) => record,
            Err(Refusal::Empty(_)) => return Ok(None),
            Err(Refusal::Mistake(error)) => return Err(error),
        };
        let is_broken = |(earlier, _): &(&Rule, _)| {
            let applies = earlier.guard.as_ref().is_none_or(|guard| guard.holds(row));
            !earlier.read.sites.is_empty()
                && applies
                && rule.built.holds(&earlier.built)
                && !earlier.holds(layout, row, Some(&record))
        };
        let answer = || {
            (!self.earlier.iter().any(is_broken)).then(|| rule.holds(layout, row, Some(&record)))
        };
        // A strategy may panic on its simplest value, which says nothing.
        Ok(if source.wants_simplest() { panic::catch(answer).ok().flatten() } else { answer() })
    }
}
