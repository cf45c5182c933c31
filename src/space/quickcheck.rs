//! quickcheck's `Arbitrary` as a space.

use std::fmt::Debug;

use ::quickcheck::{Arbitrary, Gen};
use proptest::prelude::Rng;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::boxed::BoxedSpace;
use super::generator::{Form, Strategies};
use crate::env::quickcheck_generator_size;

/// As in quickcheck.
const DEFAULT_GENERATOR_SIZE: u32 = 100;

pub(crate) fn generator(seed: u64) -> Gen {
    let size = quickcheck_generator_size().unwrap_or(DEFAULT_GENERATOR_SIZE);
    Gen::from_size_and_seed(size as usize, seed)
}

/// A quickcheck `Arbitrary` beside the covered factors. It stays random, and shrinks as under
/// quickcheck.
pub fn arbitrary<T: Arbitrary + Debug>() -> BoxedSpace<T> {
    let mut strategies = Strategies::new(Vec::new(), vec![Box::new(FromGen(T::arbitrary))], None);
    strategies.may_steer = false;
    BoxedSpace::of(Form::Strategies(strategies))
}

#[derive(Debug)]
struct FromGen<T>(fn(&mut Gen) -> T);

impl<T: Arbitrary + Debug> Strategy for FromGen<T> {
    type Tree = Shrinking<T>;
    type Value = T;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let failing = self.0(&mut generator(runner.rng().next_u64()));
        Ok(Shrinking { failing, candidate: None, others: ::quickcheck::empty_shrinker() })
    }
}

/// quickcheck's walk, in proptest's steps: go into the first smaller value that still fails.
struct Shrinking<T> {
    failing: T,
    candidate: Option<T>,
    others: Box<dyn Iterator<Item = T>>,
}

impl<T: Arbitrary + Debug> ValueTree for Shrinking<T> {
    type Value = T;

    fn current(&self) -> T {
        self.candidate.as_ref().unwrap_or(&self.failing).clone()
    }

    fn simplify(&mut self) -> bool {
        self.failing = self.current();
        self.others = self.failing.shrink();
        self.complicate()
    }

    fn complicate(&mut self) -> bool {
        self.candidate = self.others.next();
        self.candidate.is_some()
    }
}
