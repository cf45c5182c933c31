//! `Cover` for the ordinary types of the standard library.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt::Debug;
use std::hash::{BuildHasher, Hash};
use std::num::NonZero;
use std::ops::{Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};

use crate::space::bounded::{
    HasElements, HasLength, HasLetters, Limits, LimitsOf, Number, Ordinary, OwnChoice, bounded,
};
use crate::space::boxed::BoxedSpace;
use crate::space::choice::{Choice, Erased, Members, Whole};
use crate::space::combinators::Space;
use crate::space::cover::{Cover, each};
use crate::space::generator::{Collection, Floats, Integers, Texts};

macro_rules! scalar {
    ($type:ty: $($marker:ident),*; $kind:ident($limits:expr); |$choice:pat_param| $from:expr; |$value:ident| $to:expr) => {
        impl Ordinary for $type {
            #[inline]
            fn limits() -> Limits {
                Limits::of(LimitsOf::$kind($limits, |choice| {
                    let $choice = choice else { unreachable!("a record fits its generator") };
                    Erased::new::<Self>($from)
                }))
            }

            #[inline]
            fn to_choice(&self) -> OwnChoice {
                let $value = self;
                OwnChoice($to)
            }
        }

        impl Cover for $type {
            #[inline]
            fn space() -> impl Space<Value = Self> {
                bounded::<Self>()
            }
        }

        $(impl $marker for $type {})*
    };
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        integers!(@ $type, $type, true, |value| value, |value| value);
        integers!(@ NonZero<$type>, $type, false, |value| NonZero::new(value).expect("zero is not admitted"), |value: NonZero<$type>| value.get());
    )*};
    (@ $type:ty, $plain:ty, $has_zero:literal, $wrap:expr, $unwrap:expr) => {
        scalar!($type: Number;
            Integers(Integers {
                least: Whole::signed(true, <$plain>::MIN.abs_diff(0) as u128),
                greatest: Whole::of(<$plain>::MAX as u128),
                has_zero: $has_zero,
            });
            |Choice::Whole(whole)| {
                let magnitude = whole.magnitude as $plain;
                $wrap(if whole.is_negative { magnitude.wrapping_neg() } else { magnitude })
            };
            |value| {
                let value: $plain = $unwrap(*value);
                Choice::Whole(Whole::signed(value.cmp(&0).is_lt(), value.abs_diff(0) as u128))
            }
        );
    };
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

scalar!(f32: Number; Floats(Floats { is_single: true, bounds: None });
    |Choice::Float(float)| *float as f32; |value| Choice::Float((*value).into()));
scalar!(f64: Number; Floats(Floats { is_single: false, bounds: None });
    |Choice::Float(float)| *float; |value| Choice::Float(*value));
scalar!(char: HasLetters; Texts(Texts { is_char: true, longest: 1, alphabet: None });
    |Choice::Text(text)| text.chars().next().unwrap_or_default(); |value| Choice::Text(value.to_string().into()));
scalar!(String: HasLetters, HasLength; Texts(Texts { is_char: false, longest: usize::MAX, alphabet: None });
    |Choice::Text(text)| String::from(&**text); |value| Choice::Text(value.as_str().into()));

macro_rules! collections {
    (@ all $element:ty) => { None };
    (@ distinct $element:ty) => {
        Some(|| {
            let mut known = Self::default();
            Box::new(move |element: Erased| {
                let length = known.len();
                known.extend([element.take::<$element>()]);
                known.len() > length
            })
        })
    };
    ($($type:ty [$($parameters:tt)*] of $element:ty, $keeps:ident [$($covered:ident)*];)*) => {$(
        impl<$($parameters)*> Ordinary for $type where $($covered: Debug + 'static),* {
            fn limits() -> Limits {
                let make = |elements: Members| Erased::new(Self::from_iter(elements.into_vec::<$element>()));
                Limits::of(LimitsOf::Lists(Collection { distinct: collections!(@ $keeps $element), ..Collection::new(make) }))
            }
        }

        impl<$($parameters)*> HasLength for $type where $($covered: Debug + 'static),* {}

        impl<$($parameters)*> HasElements for $type where $($covered: Debug + 'static),* {
            type Element = $element;
        }

        impl<$($parameters)*> Cover for $type where $($covered: Cover),* {
            fn space() -> impl Space<Value = Self> {
                bounded::<Self>().of(each())
            }
        }
    )*};
}

collections! {
    Vec<T> [T] of T, all [T];
    VecDeque<T> [T] of T, all [T];
    LinkedList<T> [T] of T, all [T];
    Box<[T]> [T] of T, all [T];
    BinaryHeap<T> [T: Ord] of T, all [T];
    BTreeSet<T> [T: Ord] of T, distinct [T];
    HashSet<T, S> [T: Eq + Hash, S: BuildHasher + Default + 'static] of T, distinct [T];
    BTreeMap<K, V> [K: Ord, V] of (K, V), distinct [K V];
    HashMap<K, V, S> [K: Eq + Hash, V, S: BuildHasher + Default + 'static] of (K, V), distinct [K V];
}

/// The two ends of a range, with the lower one first.
fn ends<T: Cover + PartialOrd, R: Debug + 'static>(make: fn(T, T) -> R) -> impl Space<Value = R> {
    let is_in_order = |(start, end): &(T, T)| start.partial_cmp(end) != Some(Ordering::Greater);
    let ends = (each::<T>().named("start"), each::<T>().named("end"))
        .cover_filter("start <= end", is_in_order);
    BoxedSpace::new(ends.generator.ordered_by_its_filter())
        .convert(move |(start, end)| make(start, end))
}

impl<T: Cover + PartialOrd> Cover for Range<T> {
    fn space() -> impl Space<Value = Self> {
        ends(|start, end| start..end)
    }
}

impl<T: Cover + PartialOrd> Cover for RangeInclusive<T> {
    fn space() -> impl Space<Value = Self> {
        ends(|start, end| start..=end)
    }
}

impl<T: Cover> Cover for RangeFrom<T> {
    fn space() -> impl Space<Value = Self> {
        each().convert(|start| start..)
    }
}

impl<T: Cover> Cover for RangeTo<T> {
    fn space() -> impl Space<Value = Self> {
        each().convert(|end| ..end)
    }
}

impl<T: Cover> Cover for RangeToInclusive<T> {
    fn space() -> impl Space<Value = Self> {
        each().convert(|end| ..=end)
    }
}
