//! Ranges, against the points that they hold.

use std::ops::{Range, RangeInclusive};

use itertools::Itertools;

use self::Bug::*;
use super::Properties;
use crate::property::{Trigger::*, property};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    TouchingRangesOverlap,
    EmptyRangeOverlaps,
    FullRangeCountWraps,
    SinglePointCountsAsNone,
    TouchingRangesStayApart,
    NestedRangeCutsOuter,
}

fn knows_overlap(bug: Bug, (a, b): (Range<u32>, Range<u32>)) {
    let have_points = !a.is_empty() && !b.is_empty() || bug == EmptyRangeOverlaps;
    let cross = match bug {
        TouchingRangesOverlap => a.start <= b.end && b.start <= a.end,
        _ => a.start < b.end && b.start < a.end,
    };
    let point = a.start.max(b.start);
    assert_eq!(have_points && cross, a.contains(&point) && b.contains(&point));
}

fn counts_points(bug: Bug, range: RangeInclusive<i32>) {
    let (start, end) = range.clone().into_inner();
    let count = match bug {
        _ if start > end => 0,
        SinglePointCountsAsNone if start == end => 0,
        FullRangeCountWraps => u64::from(end.abs_diff(start).wrapping_add(1)),
        _ => u64::from(end.abs_diff(start)) + 1,
    };
    assert_eq!(count, range.size_hint().0 as u64);
}

fn merge(bug: Bug, ranges: &[Range<u32>]) -> Vec<Range<u32>> {
    let ranges = ranges.iter().filter(|range| !range.is_empty()).cloned();
    let join = |last: Range<u32>, next: Range<u32>| {
        if last.end < next.start || bug == TouchingRangesStayApart && last.end == next.start {
            return Err((last, next));
        }
        Ok(last.start..if bug == NestedRangeCutsOuter { next.end } else { next.end.max(last.end) })
    };
    ranges.sorted_by_key(|range| range.start).coalesce(join).collect()
}

fn merges(bug: Bug, ranges: Vec<Range<u32>>) {
    let merged = merge(bug, &ranges);
    assert!(merged.is_sorted_by(|a, b| a.end < b.start));
    for point in ranges.iter().flat_map(|range| [range.start, range.end]) {
        let holds = |ranges: &[Range<u32>]| ranges.iter().any(|range| range.contains(&point));
        assert_eq!(holds(&merged), holds(&ranges));
    }
}

pub(super) fn all() -> Properties {
    vec![
        property(
            knows_overlap,
            [
                (TouchingRangesOverlap, Related, (0..1, 1..2)),
                (EmptyRangeOverlaps, Boundary, (0..2, 1..1)),
            ],
        ),
        property(
            counts_points,
            [
                (FullRangeCountWraps, Boundary, i32::MIN..=i32::MAX),
                (SinglePointCountsAsNone, Boundary, 1..=1),
            ],
        ),
        property(
            merges,
            [
                (TouchingRangesStayApart, Related, vec![0..1, 1..2]),
                (NestedRangeCutsOuter, Common, vec![0..3, 1..2]),
            ],
        ),
    ]
}
