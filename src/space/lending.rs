//! Lets the closure form of `covertest!` use strategies and lists that borrow its locals.
//!
//! A space and its values must be `'static`. So what borrows stays on the stack, in a lender, and
//! the space deals in handles. While [`lend`] runs, those reach their lender through the thread.
//!
//! For `covertest!(|(n in &strategy)| ..)`, the macro:
//!
//! 1. puts the strategy in a [`LentStrategy`], which keeps each value tree that it grows;
//! 2. plans over `Lent`, a `'static` strategy whose trees and values are mere [`Handle`]s;
//! 3. has the body trade each handle for its value, by `take`.
//!
//! Lists and plain spaces have the same `space` and `take`, so the macro need not know which it has.

use std::cell::RefCell;
use std::fmt::{self, Debug};
use std::rc::{Rc, Weak};

use covary_engine::MAX_LEVELS;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::{Reason, TestRunner};
use scoped_tls_hkt::scoped_thread_local;

use super::boxed::BoxedSpace;
use super::drawn::sample;
use super::generator::LevelOrigin;
use super::labelled::Labelled;
use super::levels::{collected_origin, one_factor};

scoped_thread_local!(static LENDERS: for<'a> &'a [&'a (dyn Lender + 'a)]);

/// Runs `run`, in which the spaces of `lenders` may be used. Each was made with its place here.
pub fn lend(lenders: &[&dyn Lender], run: impl FnOnce()) {
    LENDERS.set(lenders, run);
}

/// Gives `run` a way to call a function with this thread's lenders, on any thread.
pub(crate) fn with_what_is_lent(run: &mut dyn FnMut(&Lend<'_>)) {
    match LENDERS.is_set() {
        true => LENDERS.with(|lenders| run(&|call| LENDERS.set(lenders, call))),
        false => run(&|call| call()),
    }
}

type Lend<'a> = dyn Fn(&dyn Fn() -> String) -> String + 'a;

/// The source of one argument.
pub trait Lender {
    /// The value trees that it keeps, if it is a strategy.
    fn trees(&self) -> Option<&dyn Trees> {
        None
    }
}

/// A strategy's value trees, each known by a handle.
pub trait Trees {
    /// What they come from.
    fn strategy(&self) -> &dyn Debug;
    /// Adds one.
    fn grow(&self, handle: &Handle, runner: &mut TestRunner) -> Result<(), Reason>;
    /// Simplifies or complicates one.
    fn step(&self, handle: &Handle, simplifies: bool) -> bool;
    /// Makes the value of one and drops it, so that a panic comes where any strategy's would.
    fn build(&self, handle: &Handle);
    /// Writes the value of one.
    fn print(&self, handle: &Handle, f: &mut fmt::Formatter<'_>) -> fmt::Result;
}

/// Stands for a value tree, and for its value. It holds the place of its lender.
#[derive(Clone)]
pub struct Handle(Rc<usize>);

/// A strategy, with the trees that still have a handle.
#[expect(missing_debug_implementations, reason = "only the macros name it")]
pub struct LentStrategy<S: Strategy> {
    strategy: S,
    trees: RefCell<Vec<(Weak<usize>, S::Tree)>>,
}

impl<S: Strategy> LentStrategy<S> {
    pub(crate) fn new(strategy: S) -> Self {
        Self { strategy, trees: RefCell::default() }
    }

    /// Its space, as the lender at `place`.
    pub fn space(&self, place: usize) -> BoxedSpace<Handle> {
        sample(Lent(place))
    }

    /// The value that `handle` stands for.
    pub fn take(&self, handle: Handle) -> S::Value {
        self.with_tree(&handle, |tree| tree.current())
    }

    fn with_tree<R>(&self, handle: &Handle, act: impl FnOnce(&mut S::Tree) -> R) -> R {
        let mut trees = self.trees.borrow_mut();
        let found = trees.iter_mut().rfind(|(kept, _)| kept.as_ptr() == Rc::as_ptr(&handle.0));
        act(&mut found.expect("a tree lasts as long as its handle").1)
    }
}

impl<S: Strategy> Lender for LentStrategy<S> {
    fn trees(&self) -> Option<&dyn Trees> {
        Some(self)
    }
}

impl<S: Strategy> Trees for LentStrategy<S> {
    fn strategy(&self) -> &dyn Debug {
        &self.strategy
    }

    fn grow(&self, handle: &Handle, runner: &mut TestRunner) -> Result<(), Reason> {
        let (tree, mut trees) = (self.strategy.new_tree(runner)?, self.trees.borrow_mut());
        trees.retain(|(kept, _)| kept.strong_count() > 0);
        trees.push((Rc::downgrade(&handle.0), tree));
        Ok(())
    }

    fn step(&self, handle: &Handle, simplifies: bool) -> bool {
        self.with_tree(handle, |tree| if simplifies { tree.simplify() } else { tree.complicate() })
    }

    fn build(&self, handle: &Handle) {
        self.take(handle.clone());
    }

    fn print(&self, handle: &Handle, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.take(handle.clone()).fmt(f)
    }
}

/// Stands for the strategy of the lender at this place, and prints as that does.
struct Lent(usize);

impl Debug for Lent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Handle(Rc::new(self.0)).with_trees(|trees| trees.strategy().fmt(f))
    }
}

impl Strategy for Lent {
    type Tree = Handle;
    type Value = Handle;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let handle = Handle(Rc::new(self.0));
        handle.with_trees(|trees| trees.grow(&handle, runner)).map(|()| handle)
    }
}

impl Handle {
    fn with_trees<R>(&self, act: impl FnOnce(&dyn Trees) -> R) -> R {
        LENDERS.with(|lenders| act(lenders[*self.0].trees().expect("a strategy made the handle")))
    }
}

impl ValueTree for Handle {
    type Value = Self;

    fn current(&self) -> Self {
        self.with_trees(|trees| trees.build(self));
        self.clone()
    }

    fn simplify(&mut self) -> bool {
        self.with_trees(|trees| trees.step(self, true))
    }

    fn complicate(&mut self) -> bool {
        self.with_trees(|trees| trees.step(self, false))
    }
}

impl Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with_trees(|trees| trees.print(self, f))
    }
}

/// [`values`](crate::values), for levels that borrow.
#[derive(Debug)]
pub struct LentLevels<T>(Vec<T>, LevelOrigin);

impl<T: Clone + Debug> LentLevels<T> {
    /// Collects them.
    pub fn new(levels: impl IntoIterator<Item = T>) -> Self {
        let origin = collected_origin(&levels);
        Self(levels.into_iter().take(MAX_LEVELS).collect(), origin)
    }

    /// Their positions, each under its level's label.
    pub fn space(&self, _: usize) -> BoxedSpace<Labelled<usize>> {
        let position = |(at, level): (usize, &T)| Labelled::new(format_args!("{level:?}"), at);
        one_factor(self.0.iter().enumerate().map(position), self.1.clone())
    }

    /// The level at `position`.
    pub fn take(&self, position: Labelled<usize>) -> T {
        self.0[*position].clone()
    }
}

impl<T> Lender for LentLevels<T> {}

/// A space, which has nothing to lend.
#[derive(Debug)]
pub struct OwnSpace<T>(pub(crate) BoxedSpace<T>);

impl<T> OwnSpace<T> {
    /// That space.
    pub fn space(&self, _: usize) -> BoxedSpace<T> {
        self.0.clone()
    }

    /// `value` itself.
    pub fn take(&self, value: T) -> T {
        value
    }
}

impl<T> Lender for OwnSpace<T> {}
