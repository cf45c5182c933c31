//! `Cover` for the ordinary types of the standard library.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt::Debug;
use std::hash::{BuildHasher, Hash};
use std::num::NonZero;
use std::ops::{Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};
use std::time::Duration;

use super::bounded::{
    Collection, DatumOf, HasLength, HasLetters, Limits, LimitsOf, Number, Ordinary, OwnDatum,
    Single, bounded,
};
use super::floats::Floats;
use super::integers::Integers;
use super::lists::Keeps;
use super::nested::Nested;
use super::text::Texts;
use crate::space::case::Datum;
use crate::space::combinators::Space;
use crate::space::cover::{Cover, each};
use crate::space::whole::Whole;

macro_rules! scalar {
    ($type:ty: $($marker:ident),*; $limits:expr; |$datum:pat_param| $from:expr; |$own:ident| $to:expr) => {
        impl Ordinary for $type {
            fn limits() -> Limits {
                Limits($limits)
            }

            fn from_datum(DatumOf(datum, _): DatumOf<'_>) -> Self {
                let $datum = datum else { unreachable!("a site holds data of its own kind") };
                $from
            }
        }

        impl Single for $type {
            fn to_datum(&self) -> OwnDatum {
                let $own = self;
                OwnDatum($to)
            }
        }

        impl Cover for $type {
            fn space() -> impl Space<Value = Self> {
                bounded::<Self>()
            }
        }

        $(impl $marker for $type {})*
    };
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        integers!(@ $type, $type, true, |own| own, |own| own);
        integers!(@ NonZero<$type>, $type, false, |own| NonZero::new(own).expect("zero is not admitted"), |own: NonZero<$type>| own.get());
    )*};
    (@ $type:ty, $plain:ty, $has_zero:literal, $wrap:expr, $unwrap:expr) => {
        scalar!($type: Number;
            LimitsOf::Integers(Integers {
                least: Whole::signed(true, <$plain>::MIN.abs_diff(0) as u128),
                greatest: Whole::of(<$plain>::MAX as u128),
                has_zero: $has_zero,
            });
            |Datum::Whole(whole)| {
                let magnitude = whole.magnitude as $plain;
                $wrap(if whole.is_negative { magnitude.wrapping_neg() } else { magnitude })
            };
            |own| {
                let own: $plain = $unwrap(*own);
                Datum::Whole(Whole::signed(own.cmp(&0).is_lt(), own.abs_diff(0) as u128))
            }
        );
    };
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

scalar!(f32: Number; LimitsOf::Floats(Floats { is_single: true, bounds: None });
    |Datum::Float(float)| *float as f32; |own| Datum::Float((*own).into()));
scalar!(f64: Number; LimitsOf::Floats(Floats { is_single: false, bounds: None });
    |Datum::Float(float)| *float; |own| Datum::Float(*own));
scalar!(char: HasLetters; LimitsOf::Texts(Texts { is_char: true, longest: 1, alphabet: None });
    |Datum::Text(text)| text.chars().next().unwrap_or_default(); |own| Datum::Text(own.to_string().into()));
scalar!(String: HasLetters, HasLength; LimitsOf::Texts(Texts { is_char: false, longest: usize::MAX, alphabet: None });
    |Datum::Text(text)| text.to_string(); |own| Datum::Text(own.as_str().into()));

macro_rules! collections {
    ($($keeps:ident $type:ty [$($parameters:tt)*] of $element:ty;)*) => {$(
        impl<$($parameters)*> Ordinary for $type {
            fn limits() -> Limits {
                let elements = || Nested::shared::<Vec<$element>>(|| Nested::new(each::<$element>));
                let survey = each::<$element>().convert(drop);
                Limits(LimitsOf::Lists { keeps: Keeps::$keeps, longest: usize::MAX, elements, survey })
            }

            fn from_datum(datum: DatumOf<'_>) -> Self {
                let DatumOf(Datum::List(list), Some(nested)) = datum else {
                    unreachable!("a site holds data of its own kind")
                };
                list.iter().map(|element| nested.value::<$element>(element)).collect()
            }
        }

        impl<$($parameters)*> HasLength for $type {}

        impl<$($parameters)*> Collection for $type {
            type Element = $element;
        }

        impl<$($parameters)*> Cover for $type {
            fn space() -> impl Space<Value = Self> {
                bounded::<Self>()
            }
        }
    )*};
}

collections! {
    All Vec<T> [T: Cover] of T;
    All VecDeque<T> [T: Cover] of T;
    All LinkedList<T> [T: Cover] of T;
    All Box<[T]> [T: Cover] of T;
    All BinaryHeap<T> [T: Cover + Ord] of T;
    Distinct BTreeSet<T> [T: Cover + Ord] of T;
    Distinct HashSet<T, S> [T: Cover + Eq + Hash, S: BuildHasher + Default + 'static] of T;
    DistinctKeys BTreeMap<K, V> [K: Cover + Ord, V: Cover] of (K, V);
    DistinctKeys HashMap<K, V, S> [K: Cover + Eq + Hash, V: Cover, S: BuildHasher + Default + 'static] of (K, V);
}

impl Cover for Box<str> {
    fn space() -> impl Space<Value = Self> {
        each::<String>().convert(Box::from)
    }
}

impl Cover for Duration {
    fn space() -> impl Space<Value = Self> {
        let nanos = bounded::<u32>().range(..1_000_000_000).named("nanos");
        (each::<u64>().named("secs"), nanos)
            .into_space()
            .convert(|(secs, nanos)| Self::new(secs, nanos))
    }
}

/// The two ends of a range, with the lower one first.
fn ends<T: Cover + PartialOrd, R: Debug + 'static>(make: fn(T, T) -> R) -> impl Space<Value = R> {
    (each::<T>().named("one_end"), each::<T>().named("other_end"))
        .into_space()
        .convert(move |(one, other)| if other < one { make(other, one) } else { make(one, other) })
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
