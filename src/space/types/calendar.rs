//! The days, times and offsets at which calendars go wrong, for the crates of dates.

use std::ops::RangeInclusive;

use crate::space::{BoxedSpace, Space, bounded};

/// Counted from 1 January 1970.
#[inline]
pub(super) fn days(range: RangeInclusive<i32>) -> BoxedSpace<i32> {
    let classes = [
        ("2000-02-29", 11_016),
        ("2024-02-29", 19_782),
        ("1900-03-01", -25_508),
        ("2021-01-31", 18_658),
        ("2020-12-31", 18_627),
        ("2021-01-01", 18_628),
        ("2038-01-19", 24_855),
        ("0000-01-01", -719_528),
    ];
    bounded().range(range).classes(classes).named("days")
}

/// Of a day.
#[inline]
pub(super) fn seconds() -> BoxedSpace<u32> {
    bounded().range(..86_400).classes([("noon", 43_200), ("00:59:59", 3_599)]).named("secs")
}

/// In seconds east of UTC.
#[inline]
pub(super) fn offsets(most: i32) -> BoxedSpace<i32> {
    let classes = [("+01:00", 3_600), ("+05:45", 20_700), ("-00:30", -1_800), ("+14:00", 50_400)];
    bounded().range(-most..=most).classes(classes).named("offset")
}
