//! What a plan's strength comes to, for its rows and for its runs of operations.

use covary_engine::{Error, Goal, Model};
use itertools::Itertools;

use super::options::RowOptions;
use crate::depth::Depth;
use crate::env;
use crate::space::Layout;

/// A test may ask for more than its factors have, for the sake of its operations. Only a run shows
/// whether its body takes steps, so this also gives the error for where it does not.
pub(super) fn within_the_factors(
    layout: &Layout,
    options: &RowOptions,
) -> Result<(Depth, Option<Error>), Error> {
    let (model, most) = (&layout.model, Goal::max_strength(&layout.model));
    let may_have_runs = options.is_for_a_test && !layout.is_from_file && !model.factors.is_empty();
    match options.depth {
        Depth::Strength(Some(strength)) if strength > most && may_have_runs => {
            let has_runs = layout.owed(2)?.iter().any(|owed| owed.is_a_run());
            let error = Goal::new(model, Some(strength)).err().filter(|_| !has_runs);
            Ok((Depth::Strength(Some(most)), error))
        }
        depth => Ok((depth, None)),
    }
}

pub(super) fn run_length(planned: Depth, asked: Option<Depth>, notices: &mut Vec<String>) -> usize {
    let length = |depth| match depth {
        Depth::Strength(Some(strength)) => Some(2.max(strength)),
        Depth::Strength(None) | Depth::Exhaustive => None,
    };
    let was = length(planned).unwrap_or(2);
    let now = asked.and_then(length).unwrap_or(was);
    if now < was && !notices.iter().any(|notice| notice.starts_with("COVARY_STRENGTH lowers")) {
        notices.push(env::lowered(was, now));
    }
    now
}

/// The goal at the depth that the environment `asks` for, or else at the `planned` one.
pub(super) fn goal(
    model: &Model,
    planned: Depth,
    asked: Option<Depth>,
    notices: &mut Vec<String>,
) -> Result<Option<Goal>, Error> {
    let (Depth::Strength(planned), [_, ..]) = (planned, &model.factors[..]) else {
        return Ok(None);
    };
    let planned = Goal::new(model, planned)?;
    let strength = match asked {
        Some(Depth::Exhaustive) => return Ok(None),
        Some(Depth::Strength(Some(strength))) => strength,
        Some(Depth::Strength(None)) | None => return Ok(Some(planned)),
    };
    // One value serves a whole test suite, whose spaces differ in size. A group counts as one unit,
    // but one with no strength of its own follows the variable as far as its size allows.
    let mut following = model.clone();
    for group in &mut following.groups {
        group.strength.get_or_insert(strength.min(group.factors.iter().unique().count()));
    }
    let goal = Goal::new(&following, Some(strength.min(Goal::max_strength(model))))?;
    let strengths = |goal: &Goal| {
        std::iter::once(goal.strength)
            .chain(goal.groups.iter().map(|group| group.strength))
            .collect_vec()
    };
    let fall = strengths(&planned).into_iter().zip(strengths(&goal)).find(|(was, now)| now < was);
    notices.extend(fall.map(|(was, now)| env::lowered(was, now)));
    Ok(Some(goal))
}
