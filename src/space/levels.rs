//! Spaces of one factor whose levels are plain values.

use std::any::{type_name, type_name_of_val};
use std::fmt::Debug;
use std::ops::{Bound, Range, RangeBounds, RangeInclusive};

use covary_engine::MAX_LEVELS;

use super::boxed::BoxedSpace;
use super::choice::Erased;
use super::combinators::Space;
use super::generator::{Form, LevelOrigin, Levels};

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
    fn of_types(level: &str, is_hashed: bool) -> LevelOrigin {
        LevelOrigin::Collected {
            is_hashed,
            is_literal: !level.replace("core::option::", "").contains("::"),
        }
    }
    of_types(type_name::<T>(), is_hashed(levels))
}

pub(super) fn one_factor<T: Clone + Debug + 'static>(
    levels: impl IntoIterator<Item = T>,
    origin: LevelOrigin,
) -> BoxedSpace<T> {
    let mut all = Vec::new();
    for level in levels {
        all.push(level);
        // Enough to refuse an endless list.
        if all.len() == MAX_LEVELS {
            break;
        }
    }
    let count = all.len();
    let nth = Box::new(move |at| Erased::new(all[at as usize].clone()));
    BoxedSpace::of(Form::Levels(Levels::new(count, nth, origin)))
}

/// A whole space from a finished model, with the test set that came with it. It gives its rows.
#[cfg(feature = "pict")]
pub(crate) fn of_model(file: super::generator::WholeModel) -> BoxedSpace<covary_engine::Row> {
    use covary_engine::LevelId;

    let mut members = Vec::new();
    for factor in &file.model.factors {
        let labels = Vec::from_iter(factor.levels.iter().map(|level| level.label.clone()));
        let levels = Levels::new(
            labels.len(),
            Box::new(|at| Erased::new(at as LevelId)),
            LevelOrigin::Written,
        );
        let levels =
            BoxedSpace::<LevelId>::of(Form::Levels(Levels { labels: labels.into(), ..levels }));
        members.push(levels.named(&factor.name).generator);
    }
    let mut form =
        super::compose::side_by_side(members, |row| Erased::new(row.into_vec::<LevelId>()));
    if let Form::Record(record) = &mut form {
        record.file = Some(file);
    }
    BoxedSpace::of(form)
}

/// Whether `items` come straight from a hash set or a hash map, so that their order means nothing.
pub(crate) fn is_hashed(items: &impl IntoIterator) -> bool {
    fn of_type(name: &str) -> bool {
        name.contains("collections::hash::")
            && !name.contains(['[', '('])
            && !name.trim_start_matches('&').starts_with("alloc::")
    }
    of_type(type_name_of_val(items))
}

/// Whether `items` are an array or a range, which the source spells out.
#[cfg(feature = "order")]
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
    let (mut levels, rank) =
        (Vec::<T>::new(), |value: T| (value.distance(T::ZERO), value < T::ZERO));
    for value in ends.into_iter().chain(near_zero).flatten() {
        if range.contains(&value) && !levels.contains(&value) {
            levels.insert(levels.partition_point(|&other| rank(other) < rank(value)), value);
        }
    }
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
    let levels =
        Levels::new(0, Box::new(move |at| Erased::new(first.plus(at))), LevelOrigin::Written);
    BoxedSpace::of(Form::Levels(Levels { last, is_range: true, ..levels }))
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
