//! Pagination, by number and by cursor, and moving a row.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;
use proptest::collection::{btree_map, hash_set};
use proptest::option;
use proptest::prelude::*;
use proptest::sample::Index;

use self::Bug::*;
use crate::arguments::index_at;
use crate::property::{Properties, Trigger::*, property_of};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    FullLastPageAddsAnother,
    NoItemsGiveNoPage,
    LastPageHasNext,
    NoCursorActsAsZero,
    CursorRowRepeats,
    GreatestCursorWraps,
    FullPagePromisesMore,
    MoveToOwnPlaceLosesRow,
    MoveFromFirstToLastFallsShort,
}

fn numbers_pages(bug: Bug, (total, size, page): (usize, usize, usize)) {
    let pages = match bug {
        FullLastPageAddsAnother => total / size + 1,
        NoItemsGiveNoPage => total.div_ceil(size),
        _ => total.div_ceil(size).max(1),
    };
    assert!(pages > 0 && (pages - 1) * size < total.max(1) && total <= pages * size);
    let has_next = if bug == LastPageHasNext { page <= pages } else { page < pages };
    assert_eq!(has_next, page * size < total);
}

#[derive(Debug, Clone)]
struct Request {
    rows: BTreeMap<u32, bool>,
    after: Option<u32>,
    limit: usize,
}

fn request() -> BoxedStrategy<Request> {
    (btree_map(any::<u32>(), any::<bool>(), 0..30), option::of(any::<u32>()), 1..=50usize)
        .prop_map(|(rows, after, limit)| Request { rows, after, limit })
        .boxed()
}

fn follows_cursor(bug: Bug, (Request { rows, after, limit },): (Request,)) {
    let first = match after {
        None => Some(u32::from(bug == NoCursorActsAsZero)),
        Some(id) if bug == CursorRowRepeats => Some(id),
        Some(id) if bug == GreatestCursorWraps => Some(id.wrapping_add(1)),
        Some(id) => id.checked_add(1),
    };
    let rest = first.into_iter().flat_map(|first| rows.range(first..));
    let mut page: Vec<_> = rest.take(limit + 1).collect();
    let has_more = page.len() > limit || bug == FullPagePromisesMore && page.len() == limit;
    page.truncate(limit);
    let mut expected = rows.iter().filter(|&(&id, _)| Some(id) > after);
    assert!(expected.by_ref().take(limit).eq(page));
    assert_eq!(has_more, expected.next().is_some());
}

fn moves_a_row(bug: Bug, (ids, from, to): (HashSet<u16>, Index, Index)) {
    let before = ids.into_iter().sorted().collect_vec();
    let (from, to, last) = (from.index(before.len()), to.index(before.len()), before.len() - 1);
    let mut after = before.clone();
    let id = after.remove(from);
    match bug {
        MoveToOwnPlaceLosesRow if from == to => {}
        MoveFromFirstToLastFallsShort if (from, to) == (0, last) => {
            after.insert(to.saturating_sub(1), id)
        }
        _ => after.insert(to, id),
    }
    assert_eq!((after.len(), after[to]), (before.len(), before[from]));
}

pub(super) fn all() -> Properties {
    let one_row = |id, after, limit| (Request { rows: [(id, true)].into(), after, limit },);
    vec![
        property_of(
            (|| 0..5_000usize, || 1..=100usize, || 1..=200usize),
            numbers_pages,
            [
                (FullLastPageAddsAnother, Chance, (20, 10, 1)),
                (NoItemsGiveNoPage, Boundary, (0, 10, 1)),
                (LastPageHasNext, Related, (25, 10, 3)),
            ],
        ),
        property_of(
            (request,),
            follows_cursor,
            [
                (NoCursorActsAsZero, Options, one_row(0, None, 5)),
                (CursorRowRepeats, Related, one_row(7, Some(7), 5)),
                (GreatestCursorWraps, Boundary, one_row(7, Some(u32::MAX), 5)),
                (FullPagePromisesMore, Related, one_row(7, None, 1)),
            ],
        ),
        property_of(
            (|| hash_set(any::<u16>(), 1..60), any::<Index>, any::<Index>),
            moves_a_row,
            [
                (MoveToOwnPlaceLosesRow, Related, ([1, 2].into(), index_at(0, 2), index_at(0, 2))),
                (
                    MoveFromFirstToLastFallsShort,
                    Twofold,
                    ([1, 2].into(), index_at(0, 2), index_at(1, 2)),
                ),
            ],
        ),
    ]
}
