//! Spaces of one factor whose levels are plain values.

use std::any::{type_name, type_name_of_val};
use std::fmt::Debug;
use std::ops::{Bound, Range, RangeBounds, RangeInclusive};
use std::rc::Rc;

use covary_engine::MAX_LEVELS;
use itertools::Itertools;

use super::builder::{BoxedSpace, Shortcut, record};
use super::combinators::Space;
use super::layout::{Build, LevelOrigin};

/// One factor with these levels, simplest first. Each is labelled by its `Debug` text.
///
/// ```
/// use covary::prelude::*;
///
/// assert_eq!(exhaustive(values([1, 2, 8])).rows().sum::<u8>(), 11);
/// ```
///
/// A space owns its levels, so take those of a local list with `values(list.iter().cloned())`, or
/// take [its places](crate::Labelled). The closure form of `covertest!` can borrow: `values(&list)`.
pub fn values<T: Clone + Debug + 'static>(levels: impl IntoIterator<Item = T>) -> BoxedSpace<T> {
    let origin = collected_origin(&levels);
    one_factor(levels, origin)
}

pub(super) fn collected_origin<T>(levels: &impl IntoIterator<Item = T>) -> LevelOrigin {
    let is_literal = !type_name::<T>().replace("core::option::", "").contains("::");
    LevelOrigin::Collected { is_hashed: is_hashed(levels), is_literal }
}

pub(super) fn one_factor<T: Clone + Debug + 'static>(
    levels: impl IntoIterator<Item = T>,
    origin: LevelOrigin,
) -> BoxedSpace<T> {
    // Enough to refuse an endless list.
    let levels: Vec<T> = levels.into_iter().take(MAX_LEVELS).collect();
    let last = levels.len().checked_sub(1).map(|last| last as u128);
    printed_levels(last, move |at| levels[at as usize].clone(), origin)
}

fn printed_levels<T: Debug + 'static>(
    last: Option<u128>,
    nth: impl Fn(u128) -> T + 'static,
    origin: LevelOrigin,
) -> BoxedSpace<T> {
    let nth = Rc::new(nth);
    let same = Rc::clone(&nth);
    listed_levels(last, move |at| format!("{:?}", same(at)), move |at| nth(at), origin)
}

/// One factor, whose levels are numbered from 0 to `last`.
pub(super) fn listed_levels<T: 'static>(
    last: Option<u128>,
    label: impl Fn(u128) -> String + 'static,
    nth: impl Fn(u128) -> T + 'static,
    origin: LevelOrigin,
) -> BoxedSpace<T> {
    let nth: Rc<dyn Fn(u128) -> T> = Rc::new(nth);
    let shortcut = Some(Shortcut::Listed { last, nth: Rc::clone(&nth) });
    let space = record(move |builder| {
        let count = last.map_or(0, |last| last.saturating_add(1).min(MAX_LEVELS as u128));
        let mut levels = (0..count).map(|at| (at, label(at))).collect_vec();
        // Only a literal's label shows that two values are the same.
        if builder.is_dependent && matches!(origin, LevelOrigin::Collected { is_literal: true, .. })
        {
            levels = levels.into_iter().unique_by(|(_, label)| label.clone()).collect();
        }
        let (places, labels): (Vec<_>, _) = levels.into_iter().unzip();
        let (factor, nth) = (builder.factor(labels, origin.clone())?, Rc::clone(&nth));
        Ok(Build::new(move |case| nth(places[usize::from(case.row[factor])])))
    });
    BoxedSpace { shortcut, ..space }
}

/// Whether `items` come straight from a hash set or a hash map, so that their order means nothing.
pub(crate) fn is_hashed(items: &impl IntoIterator) -> bool {
    let name = type_name_of_val(items);
    name.contains("collections::hash::")
        && !name.contains(['[', '('])
        && !name.trim_start_matches('&').starts_with("alloc::")
}

/// Whether `items` are an array or a range, which the source spells out.
pub(crate) fn has_fixed_order(items: &impl IntoIterator) -> bool {
    ["[", "&[", "core::ops::range::"].iter().any(|start| type_name_of_val(items).starts_with(start))
}

/// The values where an integer range tends to break: both ends and their inner neighbours, and
/// any of 0, 1 and -1 that it holds. Those nearest to zero come first.
///
/// ```
/// use covary::prelude::*;
///
/// assert!(exhaustive(boundaries(10..100)).rows().eq([10, 11, 98, 99]));
/// assert!(exhaustive(boundaries::<i8>(..)).rows().eq([0, 1, -1, 126, 127, -127, -128]));
/// ```
pub fn boundaries<T: Integer>(range: impl RangeBounds<T>) -> BoxedSpace<T> {
    let end = |bound: Bound<&T>, inward: fn(T) -> Option<T>, extreme| match bound {
        Bound::Included(&value) => Some(value),
        Bound::Excluded(&value) => inward(value),
        Bound::Unbounded => Some(extreme),
    };
    let low = end(range.start_bound(), T::after, T::MIN);
    let high = end(range.end_bound(), T::before, T::MAX);
    let ends = [low, low.and_then(T::after), high.and_then(T::before), high];
    let near_zero = [Some(T::ZERO), T::ZERO.after(), T::ZERO.before()];
    let inside = ends.into_iter().chain(near_zero).flatten().filter(|value| range.contains(value));
    let levels = inside.sorted_by_key(|&value| (value.distance(T::ZERO), value < T::ZERO)).dedup();
    one_factor(levels, LevelOrigin::Written)
}

/// The primitive integers. Users cannot name this trait.
#[diagnostic::on_unimplemented(
    message = "only a range of integers can be listed, and this is one of `{Self}`",
    label = "needs levels",
    note = "for floats, write `bounded().range(..)`; else list some with `values([..])`, or keep it random with `sample(..)`"
)]
pub trait Integer: Copy + Ord + Debug + 'static {
    const MIN: Self;
    const MAX: Self;
    const ZERO: Self;
    fn after(self) -> Option<Self>;
    fn before(self) -> Option<Self>;
    fn distance(self, other: Self) -> u128;
    /// The sum must fit.
    fn plus(self, distance: u128) -> Self;
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Integer for $integer {
            const MIN: Self = <$integer>::MIN;
            const MAX: Self = <$integer>::MAX;
            const ZERO: Self = 0;

            fn after(self) -> Option<Self> {
                self.checked_add(1)
            }

            fn before(self) -> Option<Self> {
                self.checked_sub(1)
            }

            fn distance(self, other: Self) -> u128 {
                self.abs_diff(other) as u128
            }

            fn plus(self, distance: u128) -> Self {
                self.wrapping_add(distance as Self)
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

fn each_integer<T: Integer>(first: T, last: Option<T>) -> BoxedSpace<T> {
    let last = last.filter(|last| first <= *last).map(|last| last.distance(first));
    printed_levels(last, move |at| first.plus(at), LevelOrigin::Written)
}

/// Every integer in the range is a level.
impl<T: Integer> Space for Range<T> {
    type Value = T;

    fn into_space(self) -> BoxedSpace<T> {
        each_integer(self.start, self.end.before())
    }
}

/// Every integer in the range is a level.
impl<T: Integer> Space for RangeInclusive<T> {
    type Value = T;

    fn into_space(self) -> BoxedSpace<T> {
        each_integer(*self.start(), (!self.is_empty()).then(|| *self.end()))
    }
}
