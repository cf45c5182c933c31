//! An optimiser of filters on one column, against evaluation.

use proptest::collection::vec;
use proptest::prelude::*;

use self::{Bug::*, Query::*};
use crate::property::{Properties, Trigger::*, property_of};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    NegationKeepsAny,
    EmptyAnyIsDropped,
    NegationLosesEquality,
    LeastLimitWraps,
    GreatestLimitSaturates,
    GapOfOneRowIsCovered,
}

#[derive(Debug, Clone, PartialEq)]
enum Query {
    Below(i64),
    Above(i64),
    Not(Box<Query>),
    All(Vec<Query>),
    Any(Vec<Query>),
}

fn query() -> BoxedStrategy<Query> {
    let leaf = prop_oneof![any::<i64>().prop_map(Below), any::<i64>().prop_map(Above)];
    let branch = |inner: BoxedStrategy<Query>| {
        prop_oneof![
            inner.clone().prop_map(|query| Not(query.into())),
            vec(inner.clone(), 0..4).prop_map(All),
            vec(inner, 0..4).prop_map(Any),
        ]
    };
    leaf.prop_recursive(3, 24, 3, branch).boxed()
}

fn matches(query: &Query, row: i64) -> bool {
    match query {
        Below(limit) => row < *limit,
        Above(limit) => row > *limit,
        Not(query) => !matches(query, row),
        All(parts) => parts.iter().all(|part| matches(part, row)),
        Any(parts) => parts.iter().any(|part| matches(part, row)),
    }
}

fn optimise(bug: Bug, query: Query) -> Query {
    let each =
        |parts: Vec<Query>| parts.into_iter().map(|part| optimise(bug, part)).collect::<Vec<_>>();
    match query {
        Not(inner) => match optimise(bug, *inner) {
            Below(limit) if bug == NegationLosesEquality => Above(limit),
            Below(limit) if limit > i64::MIN || bug == LeastLimitWraps => {
                Above(limit.wrapping_sub(1))
            }
            Above(limit) if limit < i64::MAX || bug == GreatestLimitSaturates => {
                Below(limit.saturating_add(1))
            }
            Any(parts) if bug == NegationKeepsAny && parts.len() > 1 => {
                Any(parts.into_iter().map(|part| Not(part.into())).collect())
            }
            inner => Not(inner.into()),
        },
        All(parts) => {
            let mut parts = each(parts);
            parts.retain(|part| bug != EmptyAnyIsDropped || *part != Any(vec![]));
            All(parts)
        }
        Any(parts) => match each(parts) {
            parts if covers_every_row(bug, &parts) => All(vec![]),
            parts => Any(parts),
        },
        leaf => leaf,
    }
}

fn covers_every_row(bug: Bug, parts: &[Query]) -> bool {
    match parts {
        [Below(high), Above(low)] | [Above(low), Below(high)] => {
            low < high || low == high && bug == GapOfOneRowIsCovered
        }
        _ => false,
    }
}

fn keeps_the_rows(bug: Bug, (query, row): (Query, i64)) {
    assert_eq!(matches(&query, row), matches(&optimise(bug, query), row));
}

pub(super) fn all() -> Properties {
    let not = |query: Query| Not(query.into());
    vec![property_of(
        (query, any::<i64>),
        keeps_the_rows,
        [
            (NegationKeepsAny, Chance, (not(Any(vec![Below(1), Below(9)])), 5)),
            (EmptyAnyIsDropped, Chance, (All(vec![Any(vec![])]), 5)),
            (NegationLosesEquality, Related, (not(Below(5)), 5)),
            (LeastLimitWraps, Options, (not(Below(i64::MIN)), 5)),
            (GreatestLimitSaturates, Twofold, (not(Above(i64::MAX)), i64::MAX)),
            (GapOfOneRowIsCovered, Twofold, (Any(vec![Below(5), Above(5)]), 5)),
        ],
    )]
}
