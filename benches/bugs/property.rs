//! A property with its planted bugs, and the count of cases until a tool finds each.
//!
//! A property panics to fail, and returns early to skip an input. A skipped input counts as a case.

use std::cell::{Cell, OnceCell};
use std::fmt::Debug;
use std::marker::PhantomData;
use std::panic::{self, AssertUnwindSafe};

use itertools::Itertools;
use proptest::test_runner::TestCaseError;

use crate::arguments::{Arguments, Input, Typed};
use crate::tool::Tool;

/// A bug that survives this many cases is missed.
pub(crate) const CAP: u32 = 2_000;
pub(crate) const SEEDS: u64 = 7;
/// For each seed, a property must pass this many cases with no bug.
const SOUND_CASES: u32 = 256;

/// What an input needs, to expose a bug.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Trigger {
    /// A boundary number, or emptiness.
    Boundary,
    /// Related values, or an order of calls.
    Related,
    /// Nearly any input.
    Common,
    /// A special string.
    Text,
    /// A size past a threshold.
    Size,
    /// One particular byte, a hash collision or a mid-range value.
    Chance,
    /// A combination of options.
    Options,
    /// Two boundaries or relations at once.
    Twofold,
}

/// The median of the cases until the first failure. `None` is a miss.
pub(crate) type Median = Option<u32>;

/// How one bug came out.
pub(crate) struct Score {
    pub(crate) family: &'static str,
    pub(crate) bug: String,
    pub(crate) trigger: Trigger,
    pub(crate) proptest: Median,
    pub(crate) covary: Median,
}

/// A property of any input type.
pub(crate) trait Property {
    /// Panics unless the property passes with no bug, and each bug fails on its own witness.
    fn scores(&self, family: &'static str) -> Vec<Score>;
}

pub(crate) type Properties = Vec<Box<dyn Property>>;
/// Properties under the name of their row in the tables.
pub(crate) type Family = (&'static str, Properties);

/// `check` takes the bug to switch on, where the default is none. Each of `bugs` has its trigger
/// and a witness: an input that exposes it.
pub(crate) fn property<B: Copy + Debug + Default + 'static, T: Input>(
    check: fn(B, T),
    bugs: impl Into<Vec<(B, Trigger, T)>>,
) -> Box<dyn Property> {
    property_of(Typed(PhantomData), check, bugs)
}

/// A [`property`] of these `arguments`, which must be able to produce each witness.
pub(crate) fn property_of<B: Copy + Debug + Default + 'static, A: Arguments>(
    arguments: A,
    check: fn(B, A::Value),
    bugs: impl Into<Vec<(B, Trigger, A::Value)>>,
) -> Box<dyn Property> {
    Box::new(Planted { arguments, check, bugs: bugs.into() })
}

struct Planted<B, A: Arguments> {
    arguments: A,
    check: fn(B, A::Value),
    bugs: Vec<(B, Trigger, A::Value)>,
}

impl<B: Copy + Debug + Default, A: Arguments> Property for Planted<B, A> {
    fn scores(&self, family: &'static str) -> Vec<Score> {
        for (tool, seed) in [Tool::Proptest, Tool::Covary].into_iter().cartesian_product(0..SEEDS) {
            let outcome = tool
                .run(&self.arguments, seed, SOUND_CASES, |input| self.verdict(B::default(), input));
            if let Err(report) = outcome {
                panic!("the property of {:?} fails with no bug: {tool:?}: {report}", self.bugs[0].0)
            }
        }
        let score = |&(bug, trigger, ref witness): &(B, Trigger, A::Value)| {
            let passes = |bug| self.verdict(bug, witness.clone()).is_ok();
            assert!(passes(B::default()) && !passes(bug), "{witness:?} does not expose {bug:?}");
            let (proptest, covary) =
                (self.median(Tool::Proptest, bug), self.median(Tool::Covary, bug));
            Score { family, bug: format!("{bug:?}"), trigger, proptest, covary }
        };
        self.bugs.iter().map(score).collect()
    }
}

impl<B: Copy + Debug + Default, A: Arguments> Planted<B, A> {
    fn median(&self, tool: Tool, bug: B) -> Median {
        let (middle, mut counts, mut misses) = (SEEDS as usize / 2, Vec::new(), 0);
        for seed in 0..SEEDS {
            match self.first_failure(tool, seed, bug) {
                Some(count) => counts.push(count),
                // Misses are slow, and this one settles the median.
                None if misses == middle => return None,
                None => misses += 1,
            }
        }
        counts.into_iter().sorted().nth(middle)
    }

    fn first_failure(&self, tool: Tool, seed: u64, bug: B) -> Option<u32> {
        let (calls, first) = (Cell::new(0), OnceCell::new());
        let outcome = tool.run(&self.arguments, seed, CAP, |input: A::Value| {
            calls.set(calls.get() + 1);
            self.verdict(bug, input.clone()).inspect_err(|_| {
                first.get_or_init(|| (calls.get(), input));
            })
        });
        assert_eq!(outcome.is_err(), first.get().is_some(), "{tool:?} on {bug:?}: {outcome:?}");
        let (count, input) = first.into_inner()?;
        assert!(self.verdict(B::default(), input.clone()).is_ok(), "{input:?} fails with no bug");
        (count <= CAP).then_some(count)
    }

    fn verdict(&self, bug: B, input: A::Value) -> Result<(), TestCaseError> {
        IS_CHECKING.set(true);
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| (self.check)(bug, input)));
        IS_CHECKING.set(false);
        outcome.map_err(|_| TestCaseError::fail("the property panicked"))
    }
}

thread_local! {
    static IS_CHECKING: Cell<bool> = const { Cell::new(false) };
}

/// Keeps the panics of properties off the terminal. All others still show.
pub(crate) fn silence_expected_panics() {
    let show = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !IS_CHECKING.get() {
            show(info);
        }
    }));
}
