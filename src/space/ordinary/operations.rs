//! The lists that hold each run of variants: every ordered pair, or triple, of operations.

use std::rc::Rc;

use covary_engine::{Factor, LevelId};
use itertools::Itertools;

use super::nested::Nested;
use crate::space::case::Datum;
use crate::space::domain::OwedValue;
use crate::space::pool::{Keys, Pool, Style};

/// For each way of sharing keys and each strength, the runs are spread over about this many lists.
const LISTS_PER_STRENGTH: usize = 8;
/// A higher strength gives way to the highest that has no more runs than this.
const MOST_RUNS: usize = 20_000;

/// Nothing, unless the elements are of an enum.
pub(super) fn owed_runs(elements: &Rc<Nested>, strength: usize, longest: usize) -> Vec<OwedValue> {
    let layout = elements.layout();
    let is_choice = |factor: &&Factor| {
        factor.name == "value" && (elements.data_of(0).is_none() || elements.branches()[0])
    };
    let Some(factor) = layout.model.factors.first().filter(is_choice) else { return Vec::new() };
    let variants = (0..factor.levels.len() as LevelId)
        .filter(|&level| elements.is_feasible((0, level)))
        .collect_vec();
    let is_few = |&length: &usize| {
        variants.len().checked_pow(length as u32).is_some_and(|runs| runs <= MOST_RUNS)
    };
    let Some(length) = (1..=strength.max(2).min(longest)).rev().find(is_few) else {
        return Vec::new();
    };
    let runs = std::iter::repeat_n(variants, length).multi_cartesian_product().collect_vec();
    let per_list =
        runs.len().div_ceil(LISTS_PER_STRENGTH * length).min(longest.min(1_000) / length);

    let ways = [
        (Keys::FirstFields, "one key"),
        (Keys::None, "different keys"),
        (Keys::All, "all fields equal"),
    ];
    let has_fields = layout.model.factors.len() > 1;
    let owed = |(&(keys, how), runs): (&(Keys, &str), &[Vec<LevelId>])| {
        let (elements, levels) = (Rc::clone(elements), runs.concat());
        let names = levels.iter().map(|&level| &factor.levels[usize::from(level)].label).join(", ");
        let draw = move |pool: &mut Pool| {
            let style = std::mem::replace(&mut pool.style, Style::Keys(keys));
            let list = levels
                .iter()
                .map(|&level| Rc::new(elements.draw(Some((0, level)), pool)))
                .collect();
            pool.lengths.push(levels.len());
            pool.style = style;
            Datum::List(list)
        };
        OwedValue { name: format!("[{names}] with {how}"), draw: Box::new(draw) }
    };
    ways[..if has_fields { 3 } else { 1 }]
        .iter()
        .cartesian_product(runs.chunks(per_list))
        .map(owed)
        .collect()
}
