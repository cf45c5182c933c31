//! A dependent space whose parents have only levels, so that each of its forms is known beforehand.
//!
//! If all forms have the same plain factors, as `0..len` does, those become factors with the levels
//! of all the forms, and a constraint ties them to the parents. Otherwise each form is placed under
//! its parents' levels, as a payload is under its variant.

use std::collections::HashMap;
use std::rc::Rc;

use covary_engine::lists::sort_by;
use covary_engine::{Cell, Error, FactorId, Formula, LevelId, Model, Row};
use itertools::Itertools;

use super::builder::{LayoutBuilder, Mode, joined, only};
use super::extent::{Extent, count_combinations, first_row, guards, keep_guards, levels_in};
use super::finished::{Layout, Rule, Tie};
use super::parents::Parents;
use super::place::{Forms, PlaceKind};
use super::placing::place_whole;
use crate::space::choice::Refusal;
use crate::space::generator::LevelOrigin;
use crate::text::grouped;

/// The most combinations of the parents' levels, and the most levels in all their forms.
const MOST_FORMS: u128 = 10_000;
const MOST_LEVELS: usize = 1_000_000;
/// The most forms that do not share their factors.
const MOST_SEPARATE_FORMS: usize = 256;

/// The dependent space for one combination of its parents' levels, laid out alone.
struct LaidOutForm {
    cells: Vec<Cell>,
    layout: Layout,
}

/// The parts of a [`Tie`].
#[derive(Default)]
struct Ties {
    clauses: Vec<Formula>,
    /// The dependent's own factors that they name.
    factors: Vec<FactorId>,
    failures: Vec<(Vec<Cell>, Error)>,
    /// The parents' levels in the combinations that have no value.
    empty: Vec<Cell>,
}

impl Ties {
    /// In the rows that hold `cells`, `then` must hold.
    fn add(&mut self, cells: &[Cell], then: Option<Formula>) {
        let differs = |&(factor, level): &Cell| !Formula::In(factor, [level].into_iter().collect());
        self.clauses.push(Formula::Any(cells.iter().map(differs).chain(then).collect()));
    }
}

impl LayoutBuilder {
    pub(super) fn by_levels(&mut self, parents: &Parents<'_>) -> Result<PlaceKind, Refusal> {
        let (all, mut ties) = self.forms(parents)?;
        let Some(first) = all.first() else {
            let failure = ties.failures.pop().map(|(_, error)| error.into());
            return Err(
                failure.unwrap_or_else(|| self.emptiness("is empty for every earlier value"))
            );
        };
        let names = |form: &LaidOutForm| {
            form.layout.model.factors.iter().map(|factor| factor.name.clone()).collect_vec()
        };
        let levels = |form: &LaidOutForm| form.cells.iter().map(|&(_, level)| level).collect();
        let (parents_factors, by_levels) =
            (parents.read.factors.clone(), all.iter().map(levels).zip(0..).collect());
        let mut forms = Forms {
            parents: parents_factors,
            by_levels,
            chooser: None,
            places: Vec::new(),
            shared: Vec::new(),
        };
        match all.iter().all(|form| is_plain(&form.layout) && names(form) == names(first)) {
            true => self.merge(&all, &mut forms, &mut ties)?,
            false => self.separate(&all, &mut forms, &mut ties)?,
        }
        if !ties.clauses.is_empty() {
            let Ties { clauses, factors, failures, empty: mut lost } = ties;
            lost.retain(|cell| !all.iter().any(|form| form.cells.contains(cell)));
            let (mut read, dependent) = (parents.read.clone(), self.name().to_owned());
            read.merge(&Extent { factors, sites: Vec::new() });
            self.layout.rules.push(Rule {
                name: format!("the levels that `{dependent}` has"),
                guard: self.guard.clone(),
                path: self.path.clone(),
                built: read.clone(),
                read,
                arguments: Vec::new(),
                holds: Rc::new(|_| true),
                is_an_order: false,
                tie: Some(Tie { dependent, formula: Formula::All(clauses), failures, lost }),
            });
        }
        Ok(PlaceKind::Forms(forms))
    }

    fn too_many(&self, what: String) -> Refusal {
        self.error(&format!("{what}; depend on fewer levels, or keep it random with `sample`"))
            .into()
    }

    /// The forms that have a value. The ties rule out the levels of the others.
    fn forms(&self, parents: &Parents<'_>) -> Result<(Vec<LaidOutForm>, Ties), Refusal> {
        let (model, factors) = (&self.layout.model, &parents.read.factors);
        if count_combinations(model, factors) > MOST_FORMS {
            return Err(
                self.too_many(format!("depends on over {} combinations", grouped(MOST_FORMS)))
            );
        }
        let (mut forms, mut ties, mut levels) = (Vec::new(), Ties::default(), 0);
        for row in rows(model, factors, first_row(model, self.guard.as_ref())) {
            let mut cells = factors.iter().map(|&factor| (factor, row[factor])).collect_vec();
            let lay_out =
                |space| place_whole(&space, &self.layout.config, Mode::Nested, self.dependents + 1);
            let why = match parents.space_in(&self.layout, &row, 0).map(lay_out) {
                Ok(Ok(layout)) => {
                    levels += layout
                        .model
                        .factors
                        .iter()
                        .map(|factor| factor.levels.len())
                        .sum::<usize>();
                    if levels > MOST_LEVELS {
                        return Err(self
                            .too_many(format!("has over {} levels in all", grouped(MOST_LEVELS))));
                    }
                    forms.push(LaidOutForm { cells, layout });
                    continue;
                }
                Ok(Err(Refusal::Empty(_))) => None,
                Ok(Err(mistake)) if self.dependents > 0 => return Err(mistake),
                Ok(Err(Refusal::Mistake(error))) => Some(error.to_string()),
                Err(panic) => Some(panic),
            };
            ties.add(&cells, None);
            for cell in &cells {
                ties.empty.extend((!ties.empty.contains(cell)).then_some(*cell));
            }
            let failure = why.map(|why| {
                self.error(&format!("cannot be made for {}: {why}", model.describe(cells.clone())))
            });
            cells.extend(
                guards(model, self.guard.as_ref()).map(|guard| (guard.factor, row[guard.factor])),
            );
            ties.failures.extend(failure.map(|failure| (cells, failure)));
        }
        Ok((forms, ties))
    }

    fn merge(
        &mut self,
        all: &[LaidOutForm],
        forms: &mut Forms,
        ties: &mut Ties,
    ) -> Result<(), Refusal> {
        forms.places = all
            .iter()
            .map(|form| Rc::clone(&form.layout.parts[form.layout.parts.len() - 1].place))
            .collect();
        forms.shared = vec![Vec::new(); all.len()];
        let factors = &all[0].layout.model.factors;
        for (place, factor) in factors.iter().enumerate() {
            let labels_of = |form: &'_ LaidOutForm| {
                form.layout.model.factors[place]
                    .levels
                    .iter()
                    .map(|level| level.label.clone())
                    .collect_vec()
            };
            let mut labels = all.iter().flat_map(labels_of).unique().collect_vec();
            // `low..10` must not get its simplest levels last because a high `low` came first.
            let number = |label: &String| label.parse::<i128>().ok();
            let rises = |labels: Vec<String>| {
                labels.iter().all(|label| number(label).is_some())
                    && labels.is_sorted_by_key(number)
            };
            if all.iter().map(labels_of).all(rises) {
                sort_by(&mut labels, &|a, b| number(a).cmp(&number(b)));
            }
            let levels: HashMap<String, usize> = labels.iter().cloned().zip(0..).collect();
            let name = if factors.len() > 1 {
                joined(&self.name, &factor.name)
            } else {
                self.name.clone()
            };
            let outer = std::mem::replace(&mut self.name, name);
            let id = self.factor(labels, merged_origin(all, place), 0)?;
            self.name = outer;
            ties.factors.push(id);
            for (form, shared) in all.iter().zip(&mut forms.shared) {
                let offered =
                    labels_of(form).iter().map(|label| levels[label] as LevelId).collect_vec();
                if offered.len() < levels.len() {
                    ties.add(&form.cells, Some(Formula::In(id, offered.iter().copied().collect())));
                }
                shared.push(offered.into_iter().zip(0..).collect());
            }
        }
        Ok(())
    }

    fn separate(
        &mut self,
        all: &[LaidOutForm],
        forms: &mut Forms,
        ties: &mut Ties,
    ) -> Result<(), Refusal> {
        if all.len() > MOST_SEPARATE_FORMS {
            return Err(self.too_many(format!(
                "has factors of its own for each of {} earlier values, past the limit of {MOST_SEPARATE_FORMS}",
                grouped(all.len())
            )));
        }
        let label =
            |&(factor, level): &Cell| Some(&self.layout.model.factors[factor].level(level)?.label);
        let labels =
            all.iter().map(|form| form.cells.iter().filter_map(label).join(", ")).collect_vec();
        // A guard names one factor, so several parents need one that stands for them all.
        if forms.parents.len() != 1 {
            let origin = LevelOrigin::Collected { is_hashed: false, is_literal: false };
            let chooser = *forms.chooser.insert(self.factor(labels.clone(), origin, 0)?);
            ties.factors.push(chooser);
            for (form, level) in all.iter().zip(0..) {
                ties.add(&form.cells, Some(Formula::In(chooser, [level].into_iter().collect())));
            }
        }
        self.dependents += 1;
        for (number, form) in all.iter().enumerate() {
            let guard = match forms.chooser {
                Some(chooser) => only(chooser, number),
                None => only(form.cells[0].0, form.cells[0].1.into()),
            };
            forms.places.push(self.member(
                &labels[number],
                0,
                guard,
                &form.layout.root().generator,
            )?);
        }
        self.dependents -= 1;
        Ok(())
    }
}

/// `start` with each combination of the levels of `factors`.
fn rows(model: &Model, factors: &[FactorId], start: Row) -> Vec<Row> {
    let mut rows = vec![start];
    for &factor in factors {
        for mut row in std::mem::take(&mut rows) {
            for level in levels_in(model, factor, &row) {
                row[factor] = level;
                keep_guards(model, &mut row);
                rows.push(row.clone());
            }
        }
    }
    rows
}

/// Whether its factors are just lists of labels.
fn is_plain(layout: &Layout) -> bool {
    let mut levels = layout.model.factors.iter().flat_map(|factor| &factor.levels);
    layout.sites.is_empty()
        && layout.rules.is_empty()
        && layout.dependencies.is_empty()
        && layout.model.factors.iter().all(|factor| factor.guard.is_none())
        && levels.all(|level| level.weight == 1 && !level.is_negative)
}

/// The forms come in the order of their parents' levels, which another process need not share.
fn merged_origin(forms: &[LaidOutForm], factor: FactorId) -> LevelOrigin {
    let (mut is_any_hashed, mut are_all_literal) = (false, true);
    for form in forms {
        if let LevelOrigin::Collected { is_hashed, is_literal } = form.layout.origins[factor] {
            is_any_hashed |= is_hashed;
            are_all_literal &= is_literal;
        }
    }
    LevelOrigin::Collected { is_hashed: is_any_hashed, is_literal: are_all_literal }
}
