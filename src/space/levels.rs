//! Spaces of one factor whose levels are plain values, and the marks that levels can carry.

use std::fmt::Debug;
use std::ops::{Bound, Range, RangeBounds, RangeInclusive};
use std::rc::Rc;

use itertools::Itertools;

use super::{BoxedSpace, Build, Layout, Space, record};
use crate::error::Error;
use crate::model::{Level, LevelId, MAX_LEVELS};
use crate::text::{counted, suggestion};

/// One factor with these levels, simplest first. Each is labelled by its `Debug` text.
///
/// ```
/// use covary::prelude::*;
///
/// assert_eq!(exhaustive(values([1, 2, 8])).rows().sum::<u8>(), 11);
/// ```
pub fn values<T: Clone + Debug + 'static>(levels: impl IntoIterator<Item = T>) -> BoxedSpace<T> {
    // Enough to refuse an endless list.
    let levels: Rc<[T]> = levels.into_iter().take(MAX_LEVELS).collect();
    record(move |layout| {
        let factor = layout.factor(levels.iter().map(|level| format!("{level:?}")).collect())?;
        let levels = Rc::clone(&levels);
        Ok(Build::new(move |case| levels[usize::from(case.row[factor])].clone()))
    })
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
    values(inside.sorted_by_key(|&value| (value.magnitude(), value < T::ZERO)).dedup())
}

/// The primitive integers. Users cannot name this trait.
pub trait Integer: Copy + Ord + Debug + 'static {
    const MIN: Self;
    const MAX: Self;
    const ZERO: Self;
    fn after(self) -> Option<Self>;
    fn before(self) -> Option<Self>;
    fn magnitude(self) -> u128;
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

            fn magnitude(self) -> u128 {
                self.abs_diff(0) as u128
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

fn each_integer<T: Integer>(first: T, range: impl RangeBounds<T>) -> BoxedSpace<T> {
    let integers = std::iter::successors(Some(first), |value| value.after());
    values(integers.take_while(|value| range.contains(value)))
}

/// Every integer in the range is a level.
impl<T: Integer> Space for Range<T> {
    type Value = T;

    fn into_space(self) -> BoxedSpace<T> {
        each_integer(self.start, self)
    }
}

/// Every integer in the range is a level.
impl<T: Integer> Space for RangeInclusive<T> {
    type Value = T;

    fn into_space(self) -> BoxedSpace<T> {
        each_integer(*self.start(), self)
    }
}

/// Whether the row holds a level marked [`negative`](Space::negative). It adds no factor.
///
/// ```
/// use covary::prelude::*;
///
/// let ports = values(["80", "8080", "http"]).negative(["http"]);
/// pairwise((ports, row_is_negative())).run(|(port, is_negative)| {
///     assert_eq!(port.parse::<u16>().is_err(), is_negative);
/// });
/// ```
pub fn row_is_negative() -> BoxedSpace<bool> {
    record(|layout| {
        let cells = Rc::clone(&layout.negative_cells);
        Ok(Build::new(move |case| {
            cells.borrow().iter().any(|&(factor, level)| case.row[factor] == level)
        }))
    })
}

pub(super) fn weigh<T: 'static>(space: BoxedSpace<T>, weights: Vec<u32>) -> BoxedSpace<T> {
    space.wrap(move |layout, inner| {
        let (build, factor) = place_one_choice(layout, inner, "weights")?;
        let levels = layout.model.factors[factor].levels.len();
        if weights.len() != levels || weights.contains(&0) {
            return Err(layout.error(format!(
                "has {} and the weights {weights:?}; give each level one weight of at least 1",
                counted(levels, "level")
            )));
        }
        for (level, &weight) in layout.model.factors[factor].levels.iter_mut().zip(&weights) {
            level.weight = weight;
        }
        Ok(build)
    })
}

pub(super) fn mark_negative<T: 'static>(space: BoxedSpace<T>, texts: Vec<String>) -> BoxedSpace<T> {
    space.wrap(move |layout, inner| {
        let (build, factor) = place_one_choice(layout, inner, "negative")?;
        for text in &texts {
            let level = find_level(&layout.model.factors[factor].levels, text)
                .map_err(|what| layout.error(what))?;
            layout.model.factors[factor].levels[usize::from(level)].is_negative = true;
            layout.negative_cells.borrow_mut().push((factor, level));
        }
        Ok(build)
    })
}

/// The level that `text`, the `Debug` text of a value or of a label, stands for.
pub(super) fn find_level(levels: &[Level], text: &str) -> Result<LevelId, String> {
    let labels = levels.iter().map(|level| level.label.as_str());
    let as_value = labels.clone().position(|label| label == text);
    let as_label = || labels.clone().position(|label| format!("{label:?}") == text);
    match as_value.or_else(as_label) {
        Some(level) => Ok(level as LevelId),
        None => Err(format!("has no level {text}; {}", suggestion(text.trim_matches('"'), labels))),
    }
}

/// Places a space that is one choice, perhaps with payloads, and finds the factor that chooses.
fn place_one_choice<T: 'static>(
    layout: &mut Layout,
    space: &BoxedSpace<T>,
    method: &str,
) -> Result<(Build<T>, usize), Error> {
    let (build, extent) = layout.measure(|layout| space.place(layout))?;
    let first = extent.factors.start;
    let is_free = |factor: &usize| {
        layout.model.factors[*factor].guard.as_ref().is_none_or(|guard| guard.factor < first)
    };
    match extent.factors.filter(is_free).count() {
        1 => Ok((build, first)),
        count => Err(layout.error(format!(
            "has {}, but `{method}` applies to the levels of exactly one",
            counted(count, "factor")
        ))),
    }
}
