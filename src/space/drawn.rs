//! Spaces whose values are drawn at random: classes and samples.

use std::any::{Any, TypeId};
use std::fmt::Debug;
use std::ops::{Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};
use std::rc::Rc;

use proptest::strategy::{BoxedStrategy, Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::{BoxedSpace, Build, Layout, Step, record};
use crate::error::{Error, ErrorKind};
use crate::model::{FactorId, Guard, LevelId};
use crate::panic;
use crate::random::Random;

/// A proptest `ValueTree` of any type.
pub(super) trait Tree {
    fn step(&mut self, step: Step) -> bool;
    fn value(&self) -> Box<dyn Any>;
    fn text(&self) -> String;
}

impl<T: ValueTree<Value: 'static>> Tree for T {
    fn step(&mut self, step: Step) -> bool {
        match step {
            Step::Simplify => self.simplify(),
            Step::Complicate => self.complicate(),
        }
    }

    fn value(&self) -> Box<dyn Any> {
        Box::new(self.current())
    }

    fn text(&self) -> String {
        format!("{:?}", self.current())
    }
}

/// Grows a tree from a seed.
type Source = Rc<dyn Fn(u64, &Config) -> Result<Box<dyn Tree>, String>>;

/// A place in a value that is drawn at random.
pub(crate) struct Site {
    pub(crate) name: String,
    /// The factor whose levels are the classes. A sample has none.
    pub(crate) factor: Option<FactorId>,
    pub(crate) guard: Option<Guard>,
    /// False if each class is one fixed value, and a strategy only so that it can shrink.
    pub(crate) is_random: bool,
    pub(super) type_id: TypeId,
    pub(super) sources: Vec<Source>,
}

impl Site {
    pub(crate) fn is_active(&self, row: &[LevelId]) -> bool {
        self.guard.as_ref().is_none_or(|guard| guard.holds(row))
    }

    /// Runs the site's strategy. It may panic on a value that only shrinking reaches, which must
    /// not cost the report of the failure in hand.
    pub(super) fn guarded<R>(&self, draw: impl FnOnce() -> Result<R, String>) -> Result<R, Error> {
        panic::catch(draw).unwrap_or_else(|fault| Err(fault.message)).map_err(|reason| {
            let message = format!("cannot draw a value for `{}`: {reason}", self.name);
            Error::new(ErrorKind::Model, message)
        })
    }
}

fn source(strategy: impl Strategy<Tree: 'static, Value: 'static> + 'static) -> Source {
    Rc::new(move |seed, config| {
        let mut random = Random::new(seed);
        let key = [(); 4].map(|()| random.bits().to_le_bytes());
        let rng = TestRng::from_seed(RngAlgorithm::ChaCha, key.as_flattened());
        match strategy.new_tree(&mut TestRunner::new_with_rng(config.clone(), rng)) {
            Ok(tree) => Ok(Box::new(tree)),
            Err(reason) => Err(reason.to_string()),
        }
    })
}

impl Layout {
    fn site<T: 'static>(&mut self, factor: Option<FactorId>, sources: Vec<Source>) -> Build<T> {
        let index = self.sites.len();
        let (name, guard) = (self.name().to_owned(), self.guard.clone());
        let type_id = TypeId::of::<T>();
        self.sites.push(Site { name, factor, guard, is_random: true, type_id, sources });
        Build::new(move |case| case.draws[index].value())
    }

    /// A factor whose levels are fixed values that shrink: each strategy always draws the same.
    pub(crate) fn shrinking_levels<S: Strategy + 'static>(
        &mut self,
        levels: impl Iterator<Item = (String, S)>,
    ) -> Result<Build<S::Value>, Error> {
        let (labels, sources) = levels.map(|(label, level)| (label, source(level))).unzip();
        let (factor, site) = (self.factor(labels)?, self.sites.len());
        let build = self.site(Some(factor), sources);
        self.sites[site].is_random = false;
        Ok(build)
    }
}

/// A proptest strategy beside the covered factors. It stays random: each run draws a new value,
/// and a failing one is shrunk.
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
    let source = source(strategy);
    record(move |layout| Ok(layout.site(None, vec![Rc::clone(&source)])))
}

/// What [`classes!`](crate::classes!) expands to.
pub fn classes<T: Debug + 'static>(classes: Vec<(&str, BoxedStrategy<T>)>) -> BoxedSpace<T> {
    let (labels, sources): (Vec<String>, Vec<Source>) =
        classes.into_iter().map(|(label, strategy)| (label.to_owned(), source(strategy))).unzip();
    record(move |layout| {
        let factor = layout.factor(labels.clone())?;
        Ok(layout.site(Some(factor), sources.clone()))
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
    ($($first:expr $(=> $strategy:expr)?),+ $(,)?) => {
        $crate::__private::classes(::std::vec![$($crate::__labelled!(
            __strategy; $first $(=> $strategy)?
        )),+])
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __labelled {
    ($convert:ident; $label:expr => $item:expr) => {
        ($label, $crate::$convert!($item))
    };
    ($convert:ident; $item:expr) => {
        (::core::stringify!($item), $crate::$convert!($item))
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __strategy {
    ($strategy:expr) => {{
        #[allow(unused_imports)]
        use $crate::__private::OtherClassStrategy as _;
        $crate::__private::ClassStrategy($strategy).erase()
    }};
}

/// Lets `1..4096` take its integer type from its use.
///
/// proptest implements `Strategy` once for each integer range, so the compiler cannot infer the
/// range from the value. These inherent methods, which win over the trait's, state the link.
#[derive(Debug)]
pub struct ClassStrategy<S>(pub S);

macro_rules! inferred_ranges {
    ($($range:ident)*) => {$(
        impl<T> ClassStrategy<$range<T>> {
            /// Boxes the range.
            pub fn erase(self) -> BoxedStrategy<T>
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
    /// Boxes the strategy.
    fn erase(self) -> BoxedStrategy<S::Value>
    where
        S: Strategy + 'static;
}

impl<S> OtherClassStrategy<S> for ClassStrategy<S> {
    fn erase(self) -> BoxedStrategy<S::Value>
    where
        S: Strategy + 'static,
    {
        self.0.boxed()
    }
}
