//! The drafts that a plan owes of a list or an inner tree beyond its classes: each run of
//! operations, each constructor in each position, and each negative level.

use std::any::TypeId;

use itertools::Itertools;

use crate::space::choice::{Choice, Keys, Source};
use crate::space::generator::{Form, Generator};

/// The class of the lists and trees that hold a negative level. The others hold none.
pub(crate) const NEGATIVE_INSIDE: &str = "with a negative level";

/// For each way of sharing keys and each strength, the runs are spread over about this many lists.
const LISTS_PER_STRENGTH: usize = 8;
/// A higher strength gives way to the highest that has no more runs than this.
const MOST_RUNS: usize = 20_000;

/// What the routes through a generator lead to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    /// Each level, at any depth.
    Levels,
    /// Each level and class of a node, and each constructor in each place for a child.
    Positions,
}

/// A draft for each target. A recursive type that is in `entered` is not entered again.
pub(super) fn routes(
    generator: &Generator,
    target: Target,
    entered: &mut Vec<TypeId>,
) -> Vec<Choice> {
    let picks = |generator: &Generator| {
        (0..generator.levels().map_or(0, <[_]>::len))
            .map(|level| generator.pick(level))
            .collect_vec()
    };
    let mut all = picks(generator);
    match (&*generator.form, generator.recursive()) {
        (_, Some(node)) if entered.contains(&node.type_id) => {
            if target == Target::Positions {
                all = picks(&generator.shaping());
                all.extend(all.is_empty().then_some(Choice::OPEN));
            }
        }
        (_, Some(node)) => {
            entered.push(node.type_id);
            all = routes(node.body(), target, entered);
        }
        (Form::Scalar(scalars, _), _) if target == Target::Positions => {
            all.extend(scalars.labels().into_iter().map(|class| Choice::Open(Some(class))));
        }
        (Form::List(_, collection), _) if collection.longest == 0 => {}
        (Form::List(element, collection), _)
            if target == Target::Positions && !element.holds_nodes() =>
        {
            all.extend(
                collection.kinds().into_iter().map(|(_, class)| Choice::Open(Some(class.into()))),
            );
        }
        (form, _) => {
            let parts = generator.parts();
            for (place, part) in parts.iter().enumerate() {
                for route in routes(part, target, entered) {
                    let mut drafts = vec![Choice::OPEN; parts.len()];
                    drafts[place] = route;
                    all.push(match form {
                        Form::Variants(_) => Choice::variant(place, drafts.swap_remove(place)),
                        _ => Choice::span(drafts),
                    });
                }
            }
        }
    }
    all
}

pub(crate) fn has_negative_levels(generator: &Generator) -> bool {
    let is_marked = |generator: &Generator| !generator.marks.negative.is_empty();
    let inside = generator
        .recursive()
        .map_or_else(|| generator.parts()[0].clone(), |node| node.body().clone());
    inside.reachable().iter().any(is_marked)
}

fn negative_routes(generator: &Generator) -> Vec<Choice> {
    let mut routes = routes(generator, Target::Levels, &mut Vec::new());
    routes.retain(|route| generator.negatives_in(route) == 1);
    routes
}

/// A draft with one negative level. In a list it has a few neighbours.
pub(super) fn negative_draft(generator: &Generator, source: &mut Source) -> Choice {
    let (routes, is_simplest) = (negative_routes(generator), source.wants_simplest());
    let place = if is_simplest { 0 } else { source.below(routes.len()) };
    match (&*generator.form, routes.get(place)) {
        (Form::List(_, collection), Some(route)) if !is_simplest => {
            let mut drafts = vec![Choice::OPEN; 1 + source.below(collection.longest.min(6))];
            let place = source.below(drafts.len());
            drafts[place] = route.inner()[0].clone();
            Choice::span(drafts)
        }
        (_, route) => route.cloned().unwrap_or(Choice::OPEN),
    }
}

/// Each with how its fields are to share keys. `is_possible` tells whether the constraints of a
/// generator allow a draft.
pub(crate) fn owed_drafts(
    generator: &Generator,
    strength: usize,
    entered: &mut Vec<TypeId>,
    is_possible: &dyn Fn(&Generator, &Choice) -> bool,
) -> Vec<(Choice, Option<Keys>)> {
    let (mut owed, mut routed) = (Vec::new(), Vec::new());
    if let Form::List(element, collection) = &*generator.form {
        owed = runs(element, strength.max(2), collection.longest, is_possible);
    } else if generator.recursive().is_none() {
        return owed;
    }
    if generator.holds_nodes() {
        routed = routes(generator, Target::Positions, entered);
    }
    if has_negative_levels(generator) {
        routed.extend(negative_routes(generator));
    }
    owed.extend(
        routed.into_iter().filter(|route| is_possible(generator, route)).map(|route| (route, None)),
    );
    owed
}

/// Nothing, unless the elements are of an enum.
fn runs(
    element: &Generator,
    strength: usize,
    longest: usize,
    is_possible: &dyn Fn(&Generator, &Choice) -> bool,
) -> Vec<(Choice, Option<Keys>)> {
    let shaping = element.shaping();
    let levels =
        (0..shaping.levels().map_or(0, <[_]>::len)).filter(|&level| !shaping.is_negative(level));
    let mut variants = levels.map(|level| shaping.pick(level)).collect_vec();
    variants.retain(|variant| is_possible(element, variant));
    let count = |length: usize| variants.len().checked_pow(length as u32);
    let is_few =
        |&length: &usize| count(length).is_some_and(|runs| (1..=MOST_RUNS).contains(&runs));
    let Some(length) = (1..=strength.min(longest)).rev().find(is_few) else { return Vec::new() };
    let (runs, mut all) = (variants.len().pow(length as u32), Vec::new());
    for run in 0..runs {
        let variant = |place| variants[run / variants.len().pow(place) % variants.len()].clone();
        all.extend((0..length as u32).rev().map(variant));
    }
    let per_list = runs.div_ceil(LISTS_PER_STRENGTH * length).min(longest.min(1_000) / length);
    let has_fields = shaping.parts().iter().any(|payload| payload.width() > 0);
    let mut owed = Vec::new();
    for &keys in &[Keys::FirstFields, Keys::None, Keys::All][..if has_fields { 3 } else { 1 }] {
        owed.extend(
            all.chunks(per_list * length).map(|list| (Choice::Span(list.into()), Some(keys))),
        );
    }
    owed
}
