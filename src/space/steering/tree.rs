//! Strategies and value trees of any type.

use std::any::type_name;
use std::fmt::Debug;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::space::choice::{Erased, ShrinkStep};

pub(crate) trait AnyStrategy: Debug {
    fn grow(&self, runner: &mut TestRunner) -> Result<Box<dyn AnyTree>, String>;
    fn type_name(&self) -> &'static str;
}

pub(crate) trait AnyTree {
    /// Tells whether it had more in that direction.
    fn step(&mut self, step: ShrinkStep) -> bool;
    fn value(&self) -> Erased;
}

impl<S: Strategy<Tree: 'static, Value: 'static>> AnyStrategy for S {
    fn grow(&self, runner: &mut TestRunner) -> Result<Box<dyn AnyTree>, String> {
        match self.new_tree(runner) {
            Ok(tree) => Ok(Box::new(tree)),
            Err(reason) => Err(reason.to_string()),
        }
    }

    fn type_name(&self) -> &'static str {
        type_name::<S>()
    }
}

impl<T: ValueTree<Value: 'static>> AnyTree for T {
    fn step(&mut self, step: ShrinkStep) -> bool {
        match step {
            ShrinkStep::Simplify => self.simplify(),
            ShrinkStep::Complicate => self.complicate(),
        }
    }

    fn value(&self) -> Erased {
        Erased::new(self.current())
    }
}
