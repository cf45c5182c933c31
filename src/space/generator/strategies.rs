//! Proptest strategies, and the values that they give for recipes.

use std::cell::Cell;

use covary_engine::Random;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

use super::levels::LevelOrigin;
use crate::panic::{self, or_panic};
use crate::space::choice::{Erased, Recipe, ShrinkStep};

/// A `ValueTree` of any type.
pub(crate) trait AnyTree {
    fn step(&mut self, step: ShrinkStep) -> bool;
    fn value(&self) -> Erased;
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

/// A `Strategy` of any type.
pub(crate) type Grower = Box<dyn Fn(&mut TestRunner) -> Result<Box<dyn AnyTree>, String>>;

pub(crate) fn grower(strategy: impl Strategy<Tree: 'static, Value: 'static> + 'static) -> Grower {
    Box::new(move |runner| match strategy.new_tree(runner) {
        Ok(tree) => Ok(Box::new(tree)),
        Err(reason) => Err(reason.to_string()),
    })
}

pub(crate) struct Strategies {
    /// One for each class. A sample has no label, and one grower.
    pub(crate) labels: Vec<String>,
    growers: Vec<Grower>,
    /// Set if each class is one fixed value, and a strategy only so that it can shrink.
    pub(crate) fixed: Option<LevelOrigin>,
    /// The tree last used. Shrinking mostly extends its path, which makes each step cost one step.
    last: Cell<Option<Box<GrownTree>>>,
}

struct GrownTree {
    recipe: Recipe,
    /// What the tree answered to the last step.
    has_moved: bool,
    tree: Box<dyn AnyTree>,
}

impl GrownTree {
    fn step(&mut self, step: ShrinkStep) -> bool {
        self.has_moved = self.tree.step(step);
        self.recipe.path.push(step);
        self.has_moved
    }
}

impl Strategies {
    pub(crate) fn new(
        labels: Vec<String>,
        growers: Vec<Grower>,
        fixed: Option<LevelOrigin>,
    ) -> Self {
        Self { labels, growers, fixed, last: Cell::new(None) }
    }

    pub(crate) fn classes(&self) -> usize {
        self.growers.len()
    }

    /// Tells whether the last step of its path changed anything. The error is the strategy's
    /// reason, or what it said as it panicked, which it may on a value that only shrinking reaches.
    pub(crate) fn check(&self, recipe: &Recipe) -> Result<bool, String> {
        self.simplify(&mut recipe.clone(), 0).map(|(_, has_moved)| has_moved)
    }

    /// Adds up to `steps` steps. Tells how many of them moved the value, and whether the last did.
    pub(crate) fn simplify(
        &self,
        recipe: &mut Recipe,
        steps: usize,
    ) -> Result<(usize, bool), String> {
        let simplify = || {
            let (mut grown, mut moves) = (self.grow(recipe)?, 0);
            while moves < steps && grown.step(ShrinkStep::Simplify) {
                moves += 1;
            }
            recipe.path.clone_from(&grown.recipe.path);
            let has_moved = grown.has_moved;
            self.last.set(Some(grown));
            Ok((moves, has_moved))
        };
        panic::catch(simplify).unwrap_or_else(|fault| Err(fault.message))
    }

    pub(crate) fn value(&self, recipe: &Recipe) -> Erased {
        let grown = or_panic(self.grow(recipe));
        let value = grown.tree.value();
        // An unshrunk value may report back to its tree, as proptest-state-machine's does, and that
        // tree no longer follows its recipe.
        self.last.set(Some(grown).filter(|_| !recipe.path.is_empty()));
        value
    }

    /// `None` if the strategy cannot make the value.
    pub(crate) fn text(&self, recipe: &Recipe) -> Option<String> {
        panic::catch(|| format!("{:?}", self.value(recipe))).ok()
    }

    /// Out of its cell, a tree that panics half way through a step is not used again.
    fn grow(&self, recipe: &Recipe) -> Result<Box<GrownTree>, String> {
        let mut grown = match self.last.take() {
            Some(grown) if grown.recipe.is_on_the_way_to(recipe) => grown,
            _ => {
                let tree = self.growers[recipe.class](&mut runner_for(recipe))?;
                Box::new(GrownTree { recipe: recipe.unshrunk(), has_moved: true, tree })
            }
        };
        for place in grown.recipe.path.len()..recipe.path.len() {
            grown.step(recipe.path.step(place));
        }
        Ok(grown)
    }
}

pub(crate) fn runner_for(recipe: &Recipe) -> TestRunner {
    let mut random = Random::new(recipe.seed);
    let key = [(); 4].map(|()| random.bits().to_le_bytes());
    let rng = TestRng::from_seed(RngAlgorithm::ChaCha, key.as_flattened());
    TestRunner::new_with_rng((*recipe.config).clone(), rng)
}
