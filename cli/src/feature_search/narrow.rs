//! Finds which features of a set make a difference, in about `log2(n)` builds for each.

use itertools::Itertools;

use super::rules::{FeatureRules, FeatureSet, ValidSets, all_on};

/// A set between `base` and `whole` that `is_enough`, as `whole` is, and has nothing to spare.
///
/// The features stand in a line, each after those that it implies, so every start of the line is a
/// set that cargo can build. Bisection finds the shortest start that is enough. Its last feature is
/// needed, and the search goes on among those before it. Another error may have misled that, so in
/// the end the set is tried without each of its features.
pub(super) fn narrow<E>(
    rules: &FeatureRules,
    base: &FeatureSet,
    whole: &FeatureSet,
    mut is_enough: impl FnMut(&FeatureSet) -> Result<bool, E>,
) -> Result<FeatureSet, E> {
    let outside = (0..rules.count()).filter(|feature| !whole.contains(feature));
    let mut valid = ValidSets::new(&rules.model(outside.map(|feature| !all_on([&feature]))));
    let mut line = whole
        .difference(base)
        .copied()
        .sorted_by_key(|&feature| rules.implied[feature].len())
        .collect_vec();
    let (mut needed, mut best) = (base.clone(), whole.clone());
    while !line.is_empty() {
        let mut try_start = |length: usize| {
            let set = valid.least(&needed.iter().chain(&line[..length]).copied().collect());
            let set = set.expect("the whole set is valid");
            is_enough(&set).map(|is_enough| is_enough.then(|| best = set).is_some())
        };
        if try_start(0)? {
            break;
        }
        let (mut too_few, mut enough) = (0, line.len());
        while enough - too_few > 1 {
            let middle = too_few.midpoint(enough);
            *if try_start(middle)? { &mut enough } else { &mut too_few } = middle;
        }
        needed.extend(&rules.implied[line[too_few]]);
        line.truncate(too_few);
        line.retain(|feature| !needed.contains(feature));
    }
    let mut untried = rules.one_fewer(base, &best);
    while let Some(fewer) = untried.pop() {
        if is_enough(&fewer)? {
            (untried, best) = (rules.one_fewer(base, &fewer), fewer);
        }
    }
    Ok(best)
}
