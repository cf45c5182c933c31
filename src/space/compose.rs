//! Spaces made of other spaces: tuples, arrays, alternatives, subsets and sequences.

use std::fmt::Debug;
use std::rc::Rc;

use covary_engine::{Guard, LevelId, MAX_LEVELS};
use itertools::Itertools;

use super::builder::{BoxedSpace, record};
use super::combinators::Space;
use super::layout::{Build, LevelOrigin, Sequence};
use super::levels::{is_hashed, values};
use crate::debug_text::natural_order;

macro_rules! tuples {
    ($(($($member:ident $index:tt)+))*) => {$(
        impl<$($member: Space),+> Space for ($($member,)+) {
            type Value = ($($member::Value,)+);

            fn into_space(self) -> BoxedSpace<Self::Value> {
                let members = ($(self.$index.into_space(),)+);
                let is_uninhabited = $(members.$index.is_uninhabited)||+;
                let space = record(move |builder| {
                    let builds = ($(builder.member(stringify!($index), members.$index.clone())?,)+);
                    let fields = vec![$(builds.$index.field(concat!(".", $index))),+];
                    Ok(Build::new(move |case| ($(builds.$index.get(case),)+)).with_fields(fields))
                });
                BoxedSpace { is_uninhabited, ..space }
            }
        }
    )*};
}

tuples! {
    (A 0)
    (A 0 B 1)
    (A 0 B 1 C 2)
    (A 0 B 1 C 2 D 3)
    (A 0 B 1 C 2 D 3 E 4)
    (A 0 B 1 C 2 D 3 E 4 F 5)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11)
}

/// Each member is covered on its own, as in a tuple. To choose one of several values, use
/// [`values`](crate::values).
impl<S: Space> Space for Vec<S> {
    type Value = Vec<S::Value>;

    fn into_space(self) -> BoxedSpace<Self::Value> {
        let members = self.into_iter().map(Space::into_space).collect_vec();
        let are_distinct =
            !members.iter().map(|member| Rc::as_ptr(&member.place).cast::<()>()).all_equal();
        let are_unnamed = members.iter().any(|member| member.name.is_none());
        let count = members.len();
        side_by_side(members).wrap(move |builder, inner| {
            let maps = builder.maps;
            let (build, footprint) = builder.measure(|builder| inner.place(builder))?;
            // A vector may have been filled from a hash map. Its members are then known by
            // positions that differ in each process, which matters unless they are all alike.
            let factors = &builder.model.factors[footprint.factors];
            let labels =
                factors.chunks(factors.len().div_ceil(count.max(1)).max(1)).map(|member| {
                    member
                        .iter()
                        .flat_map(|factor| &factor.levels)
                        .map(|level| &level.label)
                        .join("\n")
                });
            let is_unsure =
                builder.maps > maps || !labels.is_sorted_by(|a, b| natural_order(a, b).is_le());
            if are_distinct && are_unnamed && is_unsure {
                builder.unsure_members = Some(builder.name().to_owned());
            }
            Ok(build)
        })
    }
}

fn side_by_side<T: Debug + 'static>(members: Vec<BoxedSpace<T>>) -> BoxedSpace<Vec<T>> {
    record(move |builder| {
        let place = |(index, member): (usize, &BoxedSpace<_>)| {
            builder.member(&index.to_string(), member.clone())
        };
        let builds: Vec<_> = members.iter().enumerate().map(place).try_collect()?;
        let field = |(index, build): (usize, &Build<T>)| build.field(&format!("[{index}]"));
        let fields = builds.iter().enumerate().map(field).collect();
        let all = Build::new(move |case| builds.iter().map(|build| build.get(case)).collect());
        Ok(all.with_fields(fields))
    })
}

/// Each member is covered on its own, as in a tuple.
impl<S: Space, const N: usize> Space for [S; N] {
    type Value = [S::Value; N];

    fn into_space(self) -> BoxedSpace<Self::Value> {
        side_by_side(self.map(Space::into_space).into())
            .convert_with(|members| members.try_into().expect("N members"), |own| own.fields)
    }
}

/// What [`one_of!`](crate::one_of!) expands to. An alternative of a type with no values is left out.
pub fn alternatives<T: Debug + 'static>(options: Vec<(&str, BoxedSpace<T>)>) -> BoxedSpace<T> {
    let (labels, spaces): (Vec<String>, Vec<_>) = options
        .into_iter()
        .filter(|(_, space)| !space.is_uninhabited)
        .map(|(label, space)| (space.name.as_deref().unwrap_or(label).to_owned(), space))
        .unzip();
    let is_uninhabited = labels.is_empty();
    let space = record(move |builder| {
        if labels.is_empty() {
            return Err(builder.emptiness("has no values, so no row can hold it"));
        }
        let factor = builder.factor(labels.clone(), LevelOrigin::Written)?;
        let place = |(level, (label, space)): (LevelId, (&String, &BoxedSpace<T>))| {
            let guard = Guard { factor, levels: [level].into_iter().collect() };
            builder.under(guard, |builder| builder.member(label, space.clone()))
        };
        let builds: Vec<_> = (0..).zip(labels.iter().zip(&spaces)).map(place).try_collect()?;
        Ok(Build::new(move |case| builds[usize::from(case.row[factor])].get(case)))
    });
    BoxedSpace { is_uninhabited, ..space }
}

/// A choice between spaces of one type. The choice is a factor, and the factors of an alternative
/// count only in the rows that choose it.
///
/// An alternative is called by its label, or else by its source text.
///
/// ```
/// use covary::prelude::*;
///
/// let limits = one_of![
///     "none" => values([None]),
///     "bytes" => (values([1, 1024]), 1..=2).cover_map(|(unit, count)| Some(unit * count)),
/// ];
/// assert!(exhaustive(limits).rows().eq([None, Some(1), Some(2), Some(1024), Some(2048)]));
/// ```
#[macro_export]
macro_rules! one_of {
    ($($entries:tt)+) => {
        $crate::__entries!(__one_of; $($entries)+)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __one_of {
    ($([$($attribute:tt)*] $label:expr => $space:expr;)*) => {
        $crate::__private::alternatives(::std::vec![$(
            $($attribute)* ($label, $crate::Space::into_space($space))
        ),*])
    };
}

/// Any subset of `items`, in their order: flags, say, or cargo features. Each item is a factor,
/// in or out.
///
/// ```
/// use covary::prelude::*;
///
/// let features = subsets(["std", "serde", "simd", "log", "async"]);
/// assert_eq!(exhaustive(features.clone()).rows().count(), 32);
/// assert!(pairwise(features).rows().count() < 10);
/// ```
pub fn subsets<T: Clone + Debug + 'static>(
    items: impl IntoIterator<Item = T>,
) -> BoxedSpace<Vec<T>> {
    let (has_no_order, mut items) = (is_hashed(&items), items.into_iter().collect_vec());
    if has_no_order {
        items.sort_by(|a, b| natural_order(&format!("{a:?}"), &format!("{b:?}")));
    }
    let switch = |item: &T| values([false, true]).named(format!("{item:?}").trim_matches('"'));
    items.iter().map(switch).collect_vec().into_space().convert(move |chosen| {
        items.iter().zip(chosen).filter(|(_, is_in)| *is_in).map(|(item, _)| item.clone()).collect()
    })
}

/// Sequences of up to `max_length` elements, the empty one included.
///
/// The length is a factor, and so is each position while it exists. A failing sequence shrinks by
/// losing elements anywhere.
///
/// ```
/// use covary::prelude::*;
///
/// assert_eq!(exhaustive(sequences(values(['a', 'b']), 3)).rows().count(), 1 + 2 + 4 + 8);
/// ```
pub fn sequences<S: Space>(element: S, max_length: usize) -> BoxedSpace<Vec<S::Value>> {
    /// Each position's guard lists the longer lengths, so the model grows with the square.
    const LONGEST: usize = 1000;
    const _: () = assert!(LONGEST < MAX_LEVELS);

    let element = BoxedSpace { name: None, ..element.into_space() };
    record(move |builder| {
        if max_length > LONGEST {
            return Err(builder.error(format!(
                "has up to {max_length} elements, past the limit of {LONGEST}; keep long \
                 sequences random with `sample`"
            )));
        }
        let labels = (0..=max_length).map(|n| format!("length {n}")).collect();
        let length = builder.factor(labels, LevelOrigin::Written)?;
        let place = |position: usize| {
            let levels = (position + 1..=max_length).map(|n| n as LevelId).collect();
            builder.under(Guard { factor: length, levels }, |builder| {
                builder.measure(|builder| builder.member(&position.to_string(), element.clone()))
            })
        };
        let (builds, elements): (Vec<_>, _) = (0..max_length).map(place).try_collect()?;
        builder.sequences.push(Sequence { length, elements });
        Ok(Build::new(move |case| {
            builds[..usize::from(case.row[length])].iter().map(|build| build.get(case)).collect()
        }))
    })
}
