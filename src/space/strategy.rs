//! A space as an ordinary proptest strategy.

use std::cell::RefCell;
use std::fmt::{self, Debug};
use std::rc::Rc;

use covary_engine::{Error, Lack, Random, Row, Solver};
use proptest::prelude::Rng;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::{Config, TestRunner};

use super::builder::BoxedSpace;
use super::case::{Case, Draw};
use super::data::styled_case;
use super::example::GivenValues;
use super::layout::{Build, Layout};
use super::shrink::Shrinker;

/// How often a case is drawn anew while a dependent value has none for the earlier ones.
const TRIES: usize = 1024;

/// Random valid rows of a space, for plain `proptest!` and its combinators.
///
/// **It promises no coverage.** A strategy cannot know how many of its values will run, so this
/// one keeps no place in a suite: each row is drawn afresh. It keeps the space's constraints, also
/// while shrinking, and replays from proptest's saved seeds.
///
/// A mistake in the space aborts the test that draws from it, with the error's text.
///
/// ```
/// use covary::prelude::*;
/// use proptest::prelude::*;
///
/// let spans = (0..5, 0..5).cover_filter("ordered", |(low, high)| low < high).into_strategy();
/// proptest!(|(spans in prop::collection::vec(spans, 0..4))| {
///     prop_assert!(spans.iter().all(|(low, high)| low < high));
/// });
/// ```
#[must_use = "strategies do nothing unless used"]
pub struct RowStrategy<T>(Result<Rc<LaidOut<T>>, Error>);

/// The rows to draw from, each with its example's values.
type SuiteRows = Vec<(Row, GivenValues)>;

struct LaidOut<T> {
    layout: Layout,
    build: Build<T>,
    solver: RefCell<Solver>,
    /// If it is empty, any valid row may be drawn.
    suite: SuiteRows,
}

/// The `ValueTree` of a [`RowStrategy`].
pub struct RowTree<T> {
    shared: Rc<LaidOut<T>>,
    shrinker: Shrinker,
    /// The simpler case on trial, if any.
    candidate: Option<Case>,
}

impl<T: Debug + 'static> RowStrategy<T> {
    pub(crate) fn new(space: &BoxedSpace<T>) -> Self {
        let laid_out = space.lay_out(Config::default(), false);
        Self::of_suite(laid_out.map(|(layout, build)| (layout, build, Vec::new())))
    }

    pub(crate) fn of_suite(parts: Result<(Layout, Build<T>, SuiteRows), Error>) -> Self {
        Self(parts.and_then(|(layout, build, suite)| {
            let solver = RefCell::new(Solver::new(&layout.model)?);
            Ok(Rc::new(LaidOut { layout, build, solver, suite }))
        }))
    }

    pub(crate) fn tree_from(&self, seed: u64) -> Result<RowTree<T>, Error> {
        let shared = self.0.clone()?;
        let (layout, mut random) = (&shared.layout, Random::new(seed));
        let mut tries = 0..TRIES;
        let case = loop {
            let case = shared.draw(&mut random);
            match layout.realize(&case) {
                Err(error) if error.lacks(Lack::Draw) && tries.next().is_some() => {}
                result => break result.map(|()| case)?,
            }
        };
        Ok(RowTree { shrinker: Shrinker::new(layout, case), shared, candidate: None })
    }
}

impl<T> LaidOut<T> {
    fn draw(&self, random: &mut Random) -> Case {
        let Self { layout, solver, suite, .. } = self;
        if suite.is_empty() {
            let row = solver.borrow_mut().complete(&[], &layout.model.random_levels(random));
            return styled_case(layout, row.expect("a solver's model has a valid row"), random);
        }
        let (row, given) = &suite[random.below(suite.len())];
        let mut case = layout.sites.case(row.clone(), random);
        given.iter().for_each(|(site, value)| case.draws[*site] = Draw::given(value));
        case
    }
}

impl<T: Debug + 'static> Strategy for RowStrategy<T> {
    type Tree = RowTree<T>;
    type Value = T;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        self.tree_from(runner.rng().next_u64()).map_err(|error| error.to_string().into())
    }
}

impl<T> RowTree<T> {
    /// Gives up the case on trial, and tells whether there is another.
    pub(crate) fn propose(&mut self) -> bool {
        let (layout, mut solver) = (&self.shared.layout, self.shared.solver.borrow_mut());
        let mut proposed = std::iter::from_fn(|| self.shrinker.propose(layout, &mut solver));
        self.candidate = proposed.find(|case| layout.realize(case).is_ok());
        self.candidate.is_some()
    }
}

impl<T: Debug> ValueTree for RowTree<T> {
    type Value = T;

    fn current(&self) -> T {
        let case = self.candidate.as_ref().unwrap_or(self.shrinker.best());
        self.shared.layout.realize(case).expect("this case was realized before");
        let value = self.shared.build.get(case);
        case.discard_unshrunk_trees();
        value
    }

    fn simplify(&mut self) -> bool {
        if let Some(case) = self.candidate.take() {
            self.shrinker.accept(&self.shared.layout, case);
        }
        self.propose()
    }

    fn complicate(&mut self) -> bool {
        let was_on_trial = self.candidate.is_some();
        if was_on_trial {
            // With nothing more to propose, this returns to the best case, which is a change too.
            self.propose();
        }
        was_on_trial
    }
}

impl<T> Clone for RowStrategy<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Clone for RowTree<T> {
    fn clone(&self) -> Self {
        let (shrinker, candidate) = (self.shrinker.clone(), self.candidate.clone());
        Self { shared: Rc::clone(&self.shared), shrinker, candidate }
    }
}

impl<T> Debug for RowStrategy<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RowStrategy").finish_non_exhaustive()
    }
}

impl<T> Debug for RowTree<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (best, candidate) = (self.shrinker.best(), &self.candidate);
        f.debug_struct("RowTree").field("best", best).field("candidate", candidate).finish()
    }
}
