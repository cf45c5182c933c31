//! Spaces whose values are drawn at random: classes and samples.

use std::fmt::Debug;
use std::ops::{Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};

use proptest::strategy::{BoxedStrategy, Strategy};

use super::boxed::BoxedSpace;
use super::generator::{Form, Mistake, Strategies};
use super::steering::AnyStrategy;

/// A proptest strategy as a space. It is *steered*: some of its values are plain draws, and others
/// lie at the ends of its ranges, or have equal numbers. Each is one that it could make by itself.
///
/// Where it is just a range, a `select`, an `Option` or a union, a test also covers its ends or its
/// arms. A failing value is shrunk.
///
/// ```
/// use covary::prelude::*;
/// use proptest::prelude::*;
///
/// pairwise((each::<bool>(), sample(any::<Vec<u8>>()))).run(|(reverse, mut data)| {
///     let length = data.len();
///     if reverse {
///         data.reverse();
///     }
///     assert_eq!(data.len(), length);
/// });
/// ```
pub fn sample<S: Strategy + 'static>(strategy: S) -> BoxedSpace<S::Value> {
    BoxedSpace::of(Form::Strategies(Strategies::new(Vec::new(), vec![Box::new(strategy)], None)))
}

/// A factor whose levels are fixed values that shrink: each strategy always draws the same.
#[cfg(feature = "order")]
pub(crate) fn shrinking_levels<S: Strategy + 'static>(
    levels: Result<Vec<(String, S)>, covary_engine::Error>,
    origin: super::LevelOrigin,
) -> BoxedSpace<S::Value> {
    BoxedSpace::of(match levels {
        Ok(levels) => {
            let (labels, all) = levels
                .into_iter()
                .map(|(label, strategy)| (label, Box::new(strategy) as Box<dyn AnyStrategy>))
                .unzip();
            Form::Strategies(Strategies::new(labels, all, Some(origin)))
        }
        Err(error) => Form::Mistake(Mistake::Whole(error)),
    })
}

/// What [`classes!`](crate::classes!) expands to.
pub fn classes<T: Debug + 'static>(classes: Vec<(&str, BoxedStrategy<T>)>) -> BoxedSpace<T> {
    let (mut labels, mut all) = (Vec::new(), Vec::new());
    for (label, strategy) in classes {
        labels.push(label.to_owned());
        all.push(Box::new(strategy) as Box<dyn AnyStrategy>);
    }
    BoxedSpace::of(match labels.is_empty() {
        true => Form::Mistake(Mistake::Empty("has no levels; give it at least one")),
        false => Form::Strategies(Strategies::new(labels, all, None)),
    })
}

/// A factor whose levels are proptest strategies.
///
/// Every class is covered like any level. Each run draws a new value from the row's class, and a
/// failing value is shrunk inside it. A class is called by its label, or else by its source text.
///
/// ```
/// use covary::prelude::*;
/// use proptest::prelude::*;
///
/// let sizes = classes![Just(0), "small" => 1..4096, "large" => 4096..1_000_000];
/// let drawn: Vec<usize> = exhaustive(sizes).rows().collect();
/// assert!(drawn[0] == 0 && drawn[1] < 4096 && drawn[2] >= 4096);
/// ```
#[macro_export]
macro_rules! classes {
    ($($entries:tt)+) => {
        $crate::__entries!(__classes; $($entries)+)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __classes {
    ($([$($attribute:tt)*] $label:expr => $strategy:expr;)*) => {
        $crate::__private::classes($crate::__private::std::vec![$(
            $($attribute)* ($label, $crate::__private::proptest::strategy::Strategy::boxed($crate::__strategy!($strategy)))
        ),*])
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __strategy {
    ($strategy:expr) => {{
        #[allow(unused_imports)]
        use $crate::__private::OtherClassStrategy as _;
        $crate::__private::ClassStrategy($strategy).typed()
    }};
}

/// Lets `1..4096` take its integer type from its use.
///
/// proptest implements `Strategy` once for each integer range, so the compiler cannot infer the
/// range from the value. These inherent methods, which win over the trait's, state the link.
#[derive(Debug)]
pub struct ClassStrategy<S>(pub S);

/// Nothing has it. It words the error for a space where a strategy belongs.
#[diagnostic::on_unimplemented(
    message = "this is a space of covary's, and no proptest strategy",
    note = "to cover its levels, write `#[cover(..)]` in place of `#[sample(..)]`"
)]
pub trait IsAStrategy {}

impl<T> ClassStrategy<BoxedSpace<T>> {
    /// Does not compile.
    pub fn typed(self) -> BoxedStrategy<T>
    where
        BoxedSpace<T>: IsAStrategy,
    {
        unreachable!("no space is a strategy")
    }
}

macro_rules! inferred_ranges {
    ($($range:ident)*) => {$(
        impl<T> ClassStrategy<$range<T>> {
            /// Boxes the range.
            pub fn typed(self) -> BoxedStrategy<T>
            where
                $range<T>: Strategy<Value = T> + 'static,
            {
                self.0.boxed()
            }
        }
    )*};
}
inferred_ranges!(Range RangeInclusive RangeFrom RangeTo RangeToInclusive);

/// The fallback of [`ClassStrategy`], for all that is not a range.
pub trait OtherClassStrategy<S>: Sized {
    /// The strategy as it is, since its type shows the widths of its numbers.
    fn typed(self) -> S;
}

impl<S> OtherClassStrategy<S> for ClassStrategy<S> {
    fn typed(self) -> S {
        self.0
    }
}
