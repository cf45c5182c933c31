//! Finds the levels at which a part of a space has a given value.
//!
//! Spaces can map their values in any way, so there is no inverse to call: levels are tried until
//! the part prints as the value does. `Debug` may leave things out, so the levels must be the only
//! ones that do, and the values must be equal too where their type can tell.

use std::any::Any;
use std::ops::Range;

use covary_engine::{Cell, FactorId, LevelId, Row};
use itertools::Itertools;

use super::extent::{count_combinations, first_row, levels_in};
use super::finished::{Layout, Part};
use crate::debug_text::{comparable, is_redacted};
use crate::space::choice::Erased;

/// Past this many combinations only the guided search is tried.
const MAX_TRIED: u128 = 100_000;

/// Whether a value of the part is the wanted one.
pub(crate) type IsEqual = dyn Fn(&dyn Any) -> bool;

pub(crate) struct LevelSearch<'a> {
    layout: &'a Layout,
    part: &'a Part,
    text: &'a str,
    comparable_text: String,
    is_equal: Option<&'a IsEqual>,
    row: Row,
    /// The levels of the part's factors that fit. The search ends at the second.
    found: Vec<Vec<Cell>>,
}

impl<'a> LevelSearch<'a> {
    pub(crate) fn new(
        layout: &'a Layout,
        part: &'a Part,
        text: &'a str,
        is_equal: Option<&'a IsEqual>,
    ) -> Self {
        let (row, comparable_text) =
            (first_row(&layout.model, part.guard.as_ref()), comparable(text));
        Self { layout, part, text, comparable_text, is_equal, row, found: Vec::new() }
    }

    pub(crate) fn run(mut self) -> Result<Vec<Cell>, String> {
        let factors = self.part.place.footprint.factors.clone().collect_vec();
        let is_small = count_combinations(&self.layout.model, &factors) <= MAX_TRIED;
        if is_small {
            self.try_all(&factors);
        } else {
            self.follow_text(&factors);
        }
        let name = if self.part.name.is_empty() { "the space" } else { &self.part.name };
        let (text, model) = (self.text, &self.layout.model);
        let is_inside = |inner: &&Part| {
            inner.depth > self.part.depth
                && inner.path.starts_with(&self.part.path)
                && inner.name != self.part.name
        };
        let drawn_first = |inner: &&Part| (inner.place.footprint.sites.is_empty(), inner.depth);
        let inner = self.layout.parts.iter().filter(is_inside).min_by_key(drawn_first);
        let hint = inner.map_or(String::new(), |inner| format!(", as in `{} = ..`", inner.name));
        match &self.found[..] {
            [_] if self.is_equal.is_none() && is_redacted(text) => Err(format!(
                "{name} = {text} prints too little to show which level it is; derive `PartialEq`, \
                 or name the level, as in `NAME in \"label\"`"
            )),
            [only] => Ok(only.clone()),
            [] if self.part.place.footprint.sites.is_empty() && is_small => Err(format!(
                "no valid row gives {name} = {text}; add it to the levels, or pick one of them"
            )),
            [] if self.is_equal.is_none() && !self.part.place.footprint.sites.is_empty() => {
                Err(format!(
                    "{name} = {text} cannot be taken apart; derive `PartialEq`, or name its members one \
                 by one{hint}"
                ))
            }
            [] if inner.is_none() && self.part.place.site.is_some() => Err(format!(
                "{name} = {text} cannot be traced back through its map; give the value that the \
                 map takes"
            )),
            [] => Err(format!(
                "no valid row gives {name} = {text}; name its members one by one{hint}"
            )),
            [first, second, ..] => Err(format!(
                "{name} = {text} fits both ({}) and ({}); name the level that you mean, as in \
                 `NAME in \"label\"`",
                model.describe(first.clone()),
                model.describe(second.clone())
            )),
        }
    }

    fn levels(&self, factor: FactorId) -> Range<LevelId> {
        levels_in(&self.layout.model, factor, &self.row)
    }

    /// The part's value, unless it is drawn or its own constraints refuse it.
    fn part_value(&self) -> Option<Erased> {
        let (layout, place, row) = (self.layout, &self.part.place, &self.row);
        let mut rules = layout.rules.iter().zip(&layout.formulas);
        let is_valid = rules.all(|(rule, formula)| {
            !rule.read.factors.iter().all(|factor| place.footprint.factors.contains(factor))
                || formula.holds(row)
        });
        let draft = is_valid.then(|| layout.draft_of(place, row, &|_| None))?;
        (!draft.is_draft()).then(|| place.generator.value(&draft))
    }

    fn try_row(&mut self) {
        let fits = |value: Erased| {
            let text = format!("{value:?}");
            (text == self.text
                || text.len() == self.text.len() && comparable(&text) == self.comparable_text)
                && self.is_equal.is_none_or(|is_equal| is_equal(value.as_any()))
        };
        if self.part_value().is_some_and(fits) {
            let cell = |factor: FactorId| (factor, self.row[factor]);
            let cells = self.part.place.footprint.factors.clone().map(cell).collect();
            if !self.found.contains(&cells) {
                self.found.push(cells);
            }
        }
    }

    fn try_all(&mut self, factors: &[FactorId]) {
        let Some((&factor, rest)) = factors.split_first() else { return self.try_row() };
        for level in self.levels(factor) {
            if self.found.len() < 2 {
                self.row[factor] = level;
                self.try_all(rest);
            }
        }
    }

    /// Fields print in the order of their factors, so each factor in turn takes the level that
    /// makes the longest start of the text right. Then the rows that differ in one level are tried.
    fn follow_text(&mut self, factors: &[FactorId]) {
        for (index, &factor) in factors.iter().enumerate() {
            let set = |search: &mut Self, level| {
                search.row[factor] = level;
                for &later in &factors[index + 1..] {
                    search.row[later] = search.levels(later).start;
                }
                let text =
                    search.part_value().map(|value| format!("{value:?}")).unwrap_or_default();
                text.bytes().zip(search.text.bytes()).take_while(|(a, b)| a == b).count()
            };
            let best = self.levels(factor).rev().max_by_key(|&level| set(self, level));
            set(self, best.expect("a factor has levels"));
        }
        let best = self.row.clone();
        for (index, &factor) in factors.iter().enumerate() {
            for level in self.levels(factor) {
                self.row[factor] = level;
                for &later in &factors[index + 1..] {
                    let levels = self.levels(later);
                    self.row[later] = best[later].clamp(levels.start, levels.end - 1);
                }
                self.try_row();
            }
            self.row.clone_from(&best);
        }
    }
}
