//! Closed intervals of ports, against the points that they hold.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use self::Bug::*;
use crate::property::{Properties, Trigger::*, property_of};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    CutFromZeroWraps,
    LonePortIsDropped,
    SharedEndIsNoOverlap,
    NeighboursStayApart,
    ReachPastLastPortWraps,
    EqualStartsKeepTheShorter,
}

type Span = (u16, u16);

fn span() -> BoxedStrategy<Span> {
    any::<u16>().prop_flat_map(|first| (Just(first), first..=u16::MAX)).boxed()
}

fn holds(spans: &[Span], port: u16) -> bool {
    spans.iter().any(|&(first, last)| (first..=last).contains(&port))
}

/// The only places where an answer can change.
fn edges(spans: &[Span]) -> impl Iterator<Item = u16> {
    spans.iter().flat_map(|&(a, b)| [a.saturating_sub(1), a, b, b.saturating_add(1)])
}

fn subtracts(bug: Bug, (a, b): (Span, Span)) {
    let before =
        if bug == CutFromZeroWraps { Some(b.0.wrapping_sub(1)) } else { b.0.checked_sub(1) };
    let left = before.map(|last| (a.0, last.min(a.1)));
    let right = b.1.checked_add(1).map(|first| (first.max(a.0), a.1));
    let is_kept = |(first, last): &Span| first < last || first == last && bug != LonePortIsDropped;
    let rest = match bug {
        SharedEndIsNoOverlap if a.1 == b.0 || b.1 == a.0 => vec![a],
        _ => left.into_iter().chain(right).filter(is_kept).collect(),
    };
    assert!(edges(&[a, b]).all(|at| holds(&rest, at) == (holds(&[a], at) && !holds(&[b], at))));
}

fn merges(bug: Bug, (spans,): (Vec<Span>,)) {
    let join = |a: Span, b: Span| {
        let reach = match bug {
            NeighboursStayApart => a.1,
            ReachPastLastPortWraps => a.1.wrapping_add(1),
            _ => a.1.saturating_add(1),
        };
        if b.0 <= reach { Ok((a.0, a.1.max(b.1))) } else { Err((a, b)) }
    };
    let mut sorted = spans.iter().copied().sorted().collect_vec();
    if bug == EqualStartsKeepTheShorter {
        sorted.dedup_by_key(|span| span.0);
    }
    let merged = sorted.into_iter().coalesce(join).collect_vec();
    assert!(merged.is_sorted_by(|a, b| u32::from(a.1) + 1 < b.0.into()));
    assert!(edges(&spans).all(|at| holds(&merged, at) == holds(&spans, at)));
}

pub(super) fn all() -> Properties {
    vec![
        property_of(
            (span, span),
            subtracts,
            [
                (CutFromZeroWraps, Boundary, ((1, 9), (0, 5))),
                (LonePortIsDropped, Related, ((1, 9), (2, 20))),
                (SharedEndIsNoOverlap, Related, ((1, 5), (5, 9))),
            ],
        ),
        property_of(
            (|| vec(span(), 0..8),),
            merges,
            [
                (NeighboursStayApart, Related, (vec![(1, 2), (3, 4)],)),
                (ReachPastLastPortWraps, Boundary, (vec![(1, u16::MAX), (3, 4)],)),
                (EqualStartsKeepTheShorter, Related, (vec![(1, 2), (1, 4)],)),
            ],
        ),
    ]
}
