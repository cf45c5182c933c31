//! Folds the causes that differ only by where in a sequence their elements stand.

use covary_engine::LevelId;
use itertools::Itertools;

use crate::run::explain::Culprit;
use crate::space::Layout;

/// What a culprit says of each factor. One in a sequence is known by the rank of its element among
/// those that are blamed, and a sequence's length is left out.
#[derive(PartialEq)]
struct Blame<'a> {
    levels: Vec<(usize, &'a [LevelId])>,
    values: Vec<&'a str>,
}

/// Each group's first is the one to show. With it come the positions of the others.
pub(super) fn folded<'a>(
    layout: &Layout,
    culprits: &'a [Culprit],
) -> Vec<(&'a Culprit, Vec<String>)> {
    let mut groups: Vec<(&Culprit, Blame<'_>, Vec<String>, String)> = Vec::new();
    for culprit in culprits {
        let (blame, places) = blame(layout, culprit);
        let is_alike =
            |(first, shared, _, first_places): &&mut (&Culprit, Blame<'_>, _, String)| {
                *shared == blame
                    && *first_places != places
                    && first.lead.fault.is_like(&culprit.lead.fault)
            };
        match groups.iter_mut().find(is_alike) {
            Some((_, _, others, _)) => others.push(places),
            None => groups.push((culprit, blame, Vec::new(), places)),
        }
    }
    groups
        .into_iter()
        .map(|(first, _, others, _)| (first, others.into_iter().sorted().dedup().collect()))
        .collect()
}

/// With the blamed positions, as `(0, 2)`.
fn blame<'a>(layout: &Layout, culprit: &'a Culprit) -> (Blame<'a>, String) {
    let mut levels =
        culprit.region.0.iter().map(|(&factor, allowed)| (factor, &allowed[..])).collect_vec();
    let mut places = Vec::new();
    for sequence in &layout.sequences {
        let position_of = |factor: usize| {
            sequence.elements.iter().position(|element| element.factors.contains(&factor))
        };
        let blamed =
            levels.iter().filter_map(|&(factor, _)| position_of(factor)).dedup().collect_vec();
        levels.retain(|&(factor, _)| blamed.is_empty() || factor != sequence.length);
        for (factor, _) in &mut levels {
            if let Some(position) = position_of(*factor) {
                let rank = blamed.partition_point(|&earlier| earlier < position);
                *factor -= sequence.elements[position].factors.start
                    - sequence.elements[rank].factors.start;
            }
        }
        places.extend(blamed);
    }
    let values = culprit.values.iter().map(|(_, text)| text.as_str()).collect();
    (Blame { levels, values }, format!("({})", places.iter().join(", ")))
}
