//! The drafts that a plan owes of a list or an inner tree beyond its classes: each run of
//! operations, each constructor in each position, and each negative level. Also the texts of a pattern.

use std::any::TypeId;

use itertools::Itertools;

use crate::space::choice::{Choice, Keys, Source};
use crate::space::generator::{Form, Generator};
use crate::text::grouped;

/// The class of the lists and trees that hold a negative level. The others hold none.
pub(crate) const NEGATIVE_INSIDE: &str = "with a negative level";

/// For each way of sharing keys and each strength, the runs are spread over about this many lists.
const LISTS_PER_STRENGTH: usize = 8;
/// A list that would owe more runs is refused.
pub(crate) const MOST_RUNS: usize = 1_000_000;

/// What the routes through a generator lead to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    /// Each level and special value, at any depth.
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
    if target == Target::Levels {
        all.extend(generator.special().iter().map(|(_, value)| value.clone()));
    }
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

/// A draft for each level and special value that `generator` can hold.
pub(crate) fn routes_to_levels(generator: &Generator) -> Vec<Choice> {
    routes(generator, Target::Levels, &mut Vec::new())
}

pub(crate) fn has_negative_levels(generator: &Generator) -> bool {
    let is_marked = |generator: &Generator| !generator.marks.negative.is_empty();
    let body = generator.recursive().map(|node| node.body().clone());
    let inside = body.or_else(|| generator.parts().first().copied().cloned());
    inside.is_some_and(|inside| inside.reachable().iter().any(is_marked))
}

fn negative_routes(generator: &Generator) -> Vec<Choice> {
    let mut routes = routes_to_levels(generator);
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
/// generator allow a draft. The error follows its name.
pub(crate) fn owed_drafts(
    generator: &Generator,
    strength: usize,
    entered: &mut Vec<TypeId>,
    is_possible: &dyn Fn(&Generator, &Choice) -> bool,
) -> Result<Vec<(Choice, Option<Keys>)>, String> {
    let (mut owed, mut routed) = (Vec::new(), Vec::new());
    if let Form::List(element, collection) = &*generator.form {
        owed = runs(element, strength, collection.longest, is_possible)?;
    } else if let Form::Scalar(scalars, _) = &*generator.form {
        routed = scalars.scalar.planned();
    } else if generator.recursive().is_none() {
        return Ok(owed);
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
    Ok(owed)
}

/// Nothing, unless the elements are of an enum.
fn runs(
    element: &Generator,
    strength: usize,
    longest: usize,
    is_possible: &dyn Fn(&Generator, &Choice) -> bool,
) -> Result<Vec<(Choice, Option<Keys>)>, String> {
    let shaping = element.shaping();
    let levels =
        (0..shaping.levels().map_or(0, <[_]>::len)).filter(|&level| !shaping.is_negative(level));
    let mut variants = levels.map(|level| shaping.pick(level)).collect_vec();
    variants.retain(|variant| is_possible(element, variant));
    let (count, length) = (variants.len(), strength.min(longest));
    let runs = match count.checked_pow(length as u32) {
        _ if count == 0 || length == 0 => return Ok(Vec::new()),
        Some(runs) if runs <= MOST_RUNS => runs,
        _ => {
            return Err(format!(
                "has elements of {} levels, whose runs of {length} are past the limit of {}; lower the \
                 strength, or give the elements classes, as `bounded().range(..)` does",
                grouped(count),
                grouped(MOST_RUNS)
            ));
        }
    };
    let all =
        de_bruijn(count, length).into_iter().map(|variant| variants[variant].clone()).collect_vec();
    let per_list = runs.div_ceil(LISTS_PER_STRENGTH * length).min(longest.min(1_000) + 1 - length);
    let has_fields = shaping.parts().iter().any(|payload| payload.width() > 0);
    let mut owed = Vec::new();
    for &keys in &[Keys::FirstFields, Keys::None, Keys::All][..if has_fields { 3 } else { 1 }] {
        for first in (0..runs).step_by(per_list) {
            owed.push((
                Choice::Span(all[first..runs.min(first + per_list) + length - 1].into()),
                Some(keys),
            ));
        }
    }
    Ok(owed)
}

/// For each type of scalar inside `list` whose bounds keep some field from the usual key: a value that
/// the most fields admit.
pub(crate) fn common_keys(list: &Generator) -> Vec<(TypeId, Choice)> {
    let (parts, mut keys) = (list.reachable(), Vec::new());
    let fields = parts.iter().filter_map(|part| match &*part.form {
        Form::Scalar(scalars, _) => Some((part.form_type, scalars)),
        _ => None,
    });
    let fields = fields.collect_vec();
    for &(type_id, scalars) in &fields {
        let alike = || fields.iter().filter(|field| field.0 == type_id).map(|field| field.1);
        let usual = scalars.scalar.numbered(0);
        if keys.iter().all(|(known, _)| *known != type_id)
            && !alike().all(|other| other.admits(&usual))
        {
            let simplest = alike().map(|other| other.simplest(None));
            let best = simplest.max_by_key(|key| alike().filter(|other| other.admits(key)).count());
            keys.extend(best.map(|key| (type_id, key)));
        }
    }
    keys
}

/// The shortest sequence of `count` symbols that holds each run of `length`: the Lyndon words whose
/// lengths divide that, in order (Fredricksen and Maiorana, 1978).
fn de_bruijn(count: usize, length: usize) -> Vec<usize> {
    let (mut all, mut word) = (Vec::new(), vec![0]);
    while !word.is_empty() {
        if length.is_multiple_of(word.len()) {
            all.extend_from_slice(&word);
        }
        word = (0..length).map(|place| word[place % word.len()]).collect();
        while word.pop_if(|last| *last == count - 1).is_some() {}
        word.last_mut().into_iter().for_each(|last| *last += 1);
    }
    all.resize(all.len() + length - 1, 0);
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_run_comes_once() {
        for (count, length) in itertools::iproduct!(1..6_usize, 1..5) {
            let all = de_bruijn(count, length);
            assert!(all.windows(length).all_unique());
            assert_eq!(all.windows(length).count(), count.pow(length as u32));
        }
    }
}
