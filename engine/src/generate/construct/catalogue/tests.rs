//! Checks the entries, and searches for better ones:
//!
//! ```sh
//! cargo test --release -p covary-engine catalogue -- --ignored --test-threads 1
//! ```

use std::fmt::Write;

use itertools::Itertools;

use super::*;
use crate::budget::Budget;
use crate::generate::construct::array::{Array, binomial};
use crate::generate::construct::planner::Planner;
use crate::generate::construct::recipe::ArrayRecipe;
use crate::generate::construct::search::improve;
use crate::model::{Goal, Model};
use crate::random::Random;
use crate::{Effort, MeasureRequest, Request, generate, measure_partial};

/// The most levels at each strength from 2 on.
const LEVELS: [usize; 5] = [12, 8, 7, 5, 4];
/// The numbers of factors above 16. Pairs stop at 30, since products do better from there on.
const MANY_FACTORS: [usize; 10] = [18, 20, 23, 26, 30, 35, 40, 45, 50, 60];
const MAX_TUPLES: usize = 200_000_000;
/// The work for each shape, which is about two seconds.
const WORK: u64 = 2_000_000_000;
/// The most levels in the words of one entry.
const MAX_DIGITS: usize = 3_000;

fn tuples(shape: Shape) -> usize {
    binomial(shape.factors, shape.strength).saturating_mul(shape.least_rows())
}

fn model_and_goal(shape: Shape) -> (Model, Goal) {
    let model = Model::of_widths(&vec![shape.levels; shape.factors]);
    let goal = Goal::new(&model, Some(shape.strength)).unwrap();
    (model, goal)
}

fn assert_complete(array: &Array, shape: Shape) {
    let (model, goal) = model_and_goal(shape);
    let measured = measure_partial(&model, &goal, array, &MeasureRequest::default()).unwrap();
    assert_eq!(measured.covered, tuples(shape) as u64, "{shape:?}");
}

fn check_entries(max_tuples: usize) {
    let mut planner = Planner::default();
    for entry in ENTRIES.iter().filter(|entry| tuples(entry.shape()) <= max_tuples) {
        let recipe =
            ArrayRecipe::listed(entry, entry.ingredient().and_then(|part| planner.best(part)));
        let array = recipe.build(entry.shape().factors);
        assert_eq!(array.len(), recipe.rows, "{entry:?}");
        assert_complete(&array, entry.shape());
    }
}

#[test]
fn entries_are_in_order_and_the_small_ones_complete() {
    assert!(ENTRIES.is_sorted_by(|a, b| (a.0, a.1, a.2) < (b.0, b.1, b.2)));
    check_entries(1_000_000);
}

#[test]
#[ignore = "takes a minute, and far longer unoptimised"]
fn all_entries_are_complete() {
    check_entries(usize::MAX);
}

/// Its rows with the ingredient, and its line of `entries.in`.
type EntryLine = (Shape, usize, String);

fn line(blueprint: &Blueprint, planner: &mut Planner) -> EntryLine {
    let Blueprint { shape, kind, settings, words } = blueprint;
    let part = kind.ingredient(*shape).and_then(|part| planner.best(part));
    let part = part.map_or_else(Vec::new, |part| part.build(shape.factors));
    let (part_rows, array) = (part.len(), blueprint.build(part));
    assert_complete(&array, *shape);
    let digit = |&level: &usize| char::from_digit(level as u32, 36).unwrap();
    let words = words.iter().map(|word| word.iter().map(digit).collect::<String>()).join(" ");
    let (Shape { strength, levels, factors }, rows) = (shape, array.len() - part_rows);
    let fields = format!("{strength}, {levels}, {factors}, {rows}, {kind:?}, &{settings:?}");
    (*shape, array.len(), format!("Entry({fields}, {words:?}),"))
}

/// The smallest that a search finds below `to_beat`, and below what the fast effort gives.
fn search(shape: Shape, to_beat: usize, random: &mut Random) -> Option<EntryLine> {
    let (model, goal) = model_and_goal(shape);
    let request = Request { effort: Effort::Fast, ..Request::default() };
    let max_rows = to_beat.min(generate(&model, &goal, &request).unwrap().rows.len()) - 1;
    let planner = &mut Planner::default();
    let found = improve(shape, max_rows, planner, &mut Budget::new(WORK), random);
    let is_wanted = |found: &&Blueprint| {
        Shape { factors: shape.factors, ..found.shape } == shape
            && found.shape.factors >= shape.factors
            && found.words.iter().map(Vec::len).sum::<usize>() <= MAX_DIGITS
    };
    found.iter().rfind(is_wanted).map(|found| line(found, planner))
}

/// Each run goes on from the entries that there are, and so can only improve them.
#[test]
#[ignore = "rewrites entries.in, in about a quarter of an hour"]
fn search_for_better_entries() {
    let seed = ENTRIES.iter().map(|entry| u64::from(entry.3)).sum::<u64>();
    let (planner, random) = (&mut Planner::default(), &mut Random::new(seed));
    let mut lines = ENTRIES.iter().map(|entry| line(&entry.blueprint(), planner)).collect_vec();
    for (strength, most_levels) in (2..).zip(LEVELS) {
        for levels in 2..=most_levels {
            // The widest first, since what it gives does for the others too.
            let mut to_beat = usize::MAX;
            for factors in (strength + 2..=16).chain(MANY_FACTORS).rev() {
                let shape = Shape { levels, factors, strength };
                if tuples(shape) <= MAX_TUPLES && (strength > 2 || factors <= 30) {
                    let found = search(shape, to_beat, random);
                    to_beat = found.as_ref().map_or(to_beat, |&(_, rows, _)| rows);
                    lines.extend(found);
                }
            }
        }
    }
    lines.sort_by_key(|&(shape, rows, _)| (shape.strength, shape.levels, rows, !shape.factors));
    // A line is of no use after one with as many factors.
    lines.dedup_by(|(later, ..), (kept, ..)| {
        Shape { factors: kept.factors, ..*later } == *kept && later.factors <= kept.factors
    });
    let mut text = "// Written by `search_for_better_entries` in tests.rs.\n[\n".to_owned();
    for (.., line) in lines {
        writeln!(text, "{line}").unwrap();
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/generate/construct/catalogue/entries.in");
    std::fs::write(path, text + "]\n").unwrap();
}
