//! Finds the levels at which a part of a space has a given value.
//!
//! Spaces can map their values in any way, so there is no inverse to call: levels are tried until
//! the part prints as the value does. `Debug` may leave things out, so the levels must be the only
//! ones that do, and the values must be equal too where their type can tell.

use std::any::Any;
use std::ops::Range;

use covary_engine::{Cell, FactorId, LevelId, Random};
use itertools::Itertools;

use super::case::Case;
use super::layout::{Layout, Part};
use super::tabulate::{count_combinations, first_row};
use crate::debug_text::{comparable, is_redacted};

/// Past this many combinations only the guided search is tried.
const MAX_TRIED: u128 = 100_000;

/// Whether a value of the part is the wanted one.
pub(super) type IsEqual = dyn Fn(&dyn Any) -> bool;

pub(super) struct LevelSearch<'a> {
    layout: &'a Layout,
    part: &'a Part,
    text: &'a str,
    comparable_text: String,
    is_equal: Option<&'a IsEqual>,
    case: Case,
    /// The levels of the part's factors that fit. The search ends at the second.
    found: Vec<Vec<Cell>>,
}

impl<'a> LevelSearch<'a> {
    pub(super) fn new(
        layout: &'a Layout,
        part: &'a Part,
        text: &'a str,
        is_equal: Option<&'a IsEqual>,
    ) -> Self {
        let case = layout
            .sites
            .unsettled_case(first_row(&layout.model, part.guard.as_ref()), &mut Random::new(0));
        Self {
            layout,
            part,
            text,
            comparable_text: comparable(text),
            is_equal,
            case,
            found: Vec::new(),
        }
    }

    pub(super) fn run(mut self) -> Result<Vec<Cell>, String> {
        let factors = self.part.footprint.factors.clone().collect_vec();
        let is_small = count_combinations(&self.layout.model, &factors) <= MAX_TRIED;
        if is_small {
            self.try_all(&factors);
        } else {
            self.follow_text(&factors);
        }
        let name = if self.part.name.is_empty() { "the space" } else { &self.part.name };
        let (text, model) = (self.text, &self.layout.model);
        match &self.found[..] {
            [_] if self.is_equal.is_none() && is_redacted(text) => Err(format!(
                "{name} = {text} prints too little to show which level it is; derive `PartialEq`, \
                 or name the level, as in `NAME in \"label\"`"
            )),
            [only] => Ok(only.clone()),
            [] if self.part.footprint.sites.is_empty() && is_small => Err(format!(
                "no valid row gives {name} = {text}; add it to the levels, or pick one of them"
            )),
            [] => Err(format!("no valid row gives {name} = {text}; name its members one by one")),
            [first, second, ..] => Err(format!(
                "{name} = {text} fits both ({}) and ({}); name the level that you mean, as in \
                 `NAME in \"label\"`",
                model.describe(first.clone()),
                model.describe(second.clone())
            )),
        }
    }

    fn levels(&self, id: FactorId) -> Range<LevelId> {
        let factor = &self.layout.model.factors[id];
        let count = factor.levels.len() as LevelId;
        let exists = factor.guard.as_ref().is_none_or(|guard| guard.holds(&self.case.row));
        if exists { 0..count } else { count..count + 1 }
    }

    /// The part's text, unless it is drawn or its own constraints refuse it.
    fn part_text(&self) -> Option<String> {
        let (layout, footprint, row) = (self.layout, &self.part.footprint, &self.case.row);
        let is_drawn = footprint.sites.clone().any(|site| layout.sites[site].is_active(row));
        let is_valid = (layout.rules.iter())
            .filter(|(rule, _)| {
                rule.read.factors.iter().all(|factor| footprint.factors.contains(factor))
            })
            .all(|(_, formula)| formula.holds(row));
        (is_valid && !is_drawn).then(|| self.part.text.get(&self.case))
    }

    fn try_row(&mut self) {
        let prints_alike = |text: String| {
            text == self.text
                || (text.len() == self.text.len() && comparable(&text) == self.comparable_text)
        };
        let is_equal = |is_equal: &IsEqual| is_equal(&*self.part.value.get(&self.case));
        if self.part_text().is_some_and(prints_alike) && self.is_equal.is_none_or(is_equal) {
            let cell = |factor: FactorId| (factor, self.case.row[factor]);
            let cells = self.part.footprint.factors.clone().map(cell).collect();
            if !self.found.contains(&cells) {
                self.found.push(cells);
            }
        }
    }

    fn try_all(&mut self, factors: &[FactorId]) {
        let Some((&factor, rest)) = factors.split_first() else { return self.try_row() };
        for level in self.levels(factor) {
            if self.found.len() < 2 {
                self.case.row[factor] = level;
                self.try_all(rest);
            }
        }
    }

    /// Fields print in the order of their factors, so each factor in turn takes the level that
    /// makes the longest start of the text right. Then the rows that differ in one level are tried.
    fn follow_text(&mut self, factors: &[FactorId]) {
        for (index, &factor) in factors.iter().enumerate() {
            let set = |search: &mut Self, level| {
                search.case.row[factor] = level;
                for &later in &factors[index + 1..] {
                    search.case.row[later] = search.levels(later).start;
                }
                let text = search.part_text().unwrap_or_default();
                text.bytes().zip(search.text.bytes()).take_while(|(a, b)| a == b).count()
            };
            let best = self.levels(factor).rev().max_by_key(|&level| set(self, level));
            set(self, best.expect("a factor has levels"));
        }
        let best = self.case.row.clone();
        for (index, &factor) in factors.iter().enumerate() {
            for level in self.levels(factor) {
                self.case.row[factor] = level;
                for &later in &factors[index + 1..] {
                    let levels = self.levels(later);
                    self.case.row[later] = best[later].clamp(levels.start, levels.end - 1);
                }
                self.try_row();
            }
            self.case.row.clone_from(&best);
        }
    }
}
