//! A space as an ordinary proptest strategy.

use std::cell::RefCell;
use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::rc::Rc;

use covary_engine::{Error, Random, Row, Solver};
use proptest::prelude::Rng;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::{Config, TestRunner};

use super::case::{Aim, Case};
use super::choice::TURNS;
use super::generator::Generator;
use super::layout::{Layout, Mode, lay_out};
use super::shrink::Shrinker;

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
pub struct RowStrategy<T>(Result<Rc<Cases>, Error>, PhantomData<fn() -> T>);

struct Cases {
    layout: Rc<Layout>,
    solver: RefCell<Solver>,
    /// Each row with its index. If there are none, any valid row may be drawn.
    suite: Vec<(usize, Row)>,
}

/// The `ValueTree` of a [`RowStrategy`].
pub struct RowTree<T> {
    cases: Rc<Cases>,
    best: Case,
    /// The simpler case on trial, if any.
    candidate: Option<Case>,
    /// It cannot be cloned, so a clone starts another from `start` and gives it the same `answers`.
    shrinker: Option<Shrinker<'static>>,
    start: Case,
    answers: Vec<bool>,
    value: PhantomData<fn() -> T>,
}

impl<T> RowStrategy<T> {
    pub(crate) fn new(generator: &Generator) -> Self {
        Self::of_suite(
            lay_out(generator, Config::default(), Mode::Covering { most_inferred: 0 })
                .map(|layout| (layout, Vec::new())),
        )
    }

    pub(crate) fn of_suite(parts: Result<(Layout, Vec<(usize, Row)>), Error>) -> Self {
        Self(parts.and_then(Cases::new), PhantomData)
    }

    pub(crate) fn tree_from(&self, seed: u64) -> Result<RowTree<T>, Error> {
        let cases = self.0.clone()?;
        Ok(RowTree::new(cases.draw(seed)?, cases))
    }
}

impl Cases {
    fn new((layout, suite): (Layout, Vec<(usize, Row)>)) -> Result<Rc<Self>, Error> {
        let solver = RefCell::new(Solver::new(&layout.model)?);
        Ok(Rc::new(Self { layout: Rc::new(layout), solver, suite }))
    }

    fn draw(&self, seed: u64) -> Result<Case, Error> {
        let (Self { layout, solver, suite }, random) = (self, &mut Random::new(seed));
        layout.case_with_a_value(&mut || {
            if suite.is_empty() {
                let row = solver.borrow_mut().complete(&[], &layout.model.random_levels(random));
                let aim = Aim::Style(random.below(TURNS));
                return layout.case(row.expect("a solver's model has a valid row"), aim, random);
            }
            let (index, row) = &suite[random.below(suite.len())];
            layout.case(row.clone(), Aim::Example(*index), random)
        })
    }

    fn shrinker(&self, start: &Case, answers: &[bool]) -> Shrinker<'static> {
        let (layout, solver) = (Box::new(Rc::clone(&self.layout)), self.solver.borrow().clone());
        let mut shrinker = Shrinker::new(layout, solver, start.clone());
        for &is_accepted in answers {
            if is_accepted {
                shrinker.accept();
            }
            shrinker.propose();
        }
        shrinker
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
    fn new(start: Case, cases: Rc<Cases>) -> Self {
        let (best, candidate, shrinker, answers) = (start.clone(), None, None, Vec::new());
        Self { cases, best, candidate, shrinker, start, answers, value: PhantomData }
    }

    /// A tree that starts from the value that this one has now.
    #[cfg(feature = "quickcheck")]
    pub(crate) fn restarted(&self) -> Self {
        Self::new(self.candidate.as_ref().unwrap_or(&self.best).clone(), Rc::clone(&self.cases))
    }

    /// Tells whether there is another case to try.
    pub(crate) fn propose(&mut self, keeps_candidate: bool) -> bool {
        let shrinker =
            self.shrinker.get_or_insert_with(|| self.cases.shrinker(&self.start, &self.answers));
        let kept = self.candidate.take().filter(|_| keeps_candidate);
        self.answers.push(kept.is_some());
        if let Some(case) = kept {
            self.best = case;
            shrinker.accept();
        }
        self.candidate = shrinker.propose();
        self.candidate.is_some()
    }
}

impl<T: Debug + 'static> ValueTree for RowTree<T> {
    type Value = T;

    fn current(&self) -> T {
        self.cases.layout.value(self.candidate.as_ref().unwrap_or(&self.best)).take()
    }

    fn simplify(&mut self) -> bool {
        self.propose(true)
    }

    fn complicate(&mut self) -> bool {
        let was_on_trial = self.candidate.is_some();
        if was_on_trial {
            // With nothing more to propose, this returns to the best case, which is a change too.
            self.propose(false);
        }
        was_on_trial
    }
}

impl<T> Clone for RowStrategy<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T> Clone for RowTree<T> {
    fn clone(&self) -> Self {
        let (best, candidate, answers) =
            (self.best.clone(), self.candidate.clone(), self.answers.clone());
        Self { best, candidate, answers, ..Self::new(self.start.clone(), Rc::clone(&self.cases)) }
    }
}

impl<T> Debug for RowStrategy<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RowStrategy").finish_non_exhaustive()
    }
}

impl<T> Debug for RowTree<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RowTree").finish_non_exhaustive()
    }
}
