//! Proptest strategies, and the values that they give for recipes.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use itertools::Itertools;
use proptest::prelude::Rng;
use proptest::test_runner::{Config, TestRunner};

use super::levels::LevelOrigin;
use crate::panic::{self, or_panic};
use crate::space::choice::{Erased, Recipe, Script, ShrinkStep, Start};
use crate::space::steering::{
    AnyStrategy, AnyTree, InferredClass, Numbers, Policy, Survey, inferred_classes, is_steerable,
    walk, words_read,
};

pub(crate) struct Strategies {
    /// One for each class. A sample has no label, and one strategy.
    pub(crate) labels: Vec<String>,
    all: Vec<(Box<dyn AnyStrategy>, OnceCell<Survey>)>,
    /// Whether its shrunk values are its own, as proptest promises and quickcheck does not.
    pub(crate) may_steer: bool,
    inferred: OnceCell<Vec<InferredClass>>,
    /// Set if each class is one fixed value, and a strategy only so that it can shrink.
    pub(crate) fixed: Option<LevelOrigin>,
    /// The tree last used. Shrinking mostly extends its path, which makes each step cost one step.
    last: Cell<Option<Box<GrownTree>>>,
    /// The value that was last built to see if it could be.
    built: Cell<Option<(Recipe, Erased)>>,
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
        all: Vec<Box<dyn AnyStrategy>>,
        fixed: Option<LevelOrigin>,
    ) -> Self {
        let all = all.into_iter().map(|strategy| (strategy, OnceCell::new())).collect();
        Self {
            labels,
            all,
            may_steer: fixed.is_none(),
            inferred: OnceCell::new(),
            fixed,
            last: Cell::new(None),
            built: Cell::new(None),
        }
    }

    pub(crate) fn classes(&self) -> usize {
        self.all.len()
    }

    pub(crate) fn survey(&self, class: usize, config: &Rc<Config>) -> &Survey {
        self.all[class].1.get_or_init(|| Survey::new(&*self.all[class].0, config))
    }

    /// For a strategy that is made for one case, and is not worth its pilots.
    pub(crate) fn brief_survey(&self, class: usize) -> &Survey {
        self.all[class].1.get_or_init(|| Survey::brief(&*self.all[class].0))
    }

    /// Where the stream of a sample stands after one value from `start`.
    pub(crate) fn start_after(&self, start: Start, config: &Config) -> Start {
        let mut runner = start.runner(config);
        let _ = panic::catch(|| self.all[0].0.grow(&mut runner).map(drop));
        match start {
            Start::Pinned(seed) => Start::Pinned(words_read(seed, &mut runner).1),
            Start::Persisted(key, skipped) => Start::Persisted(
                key,
                skipped + words_between(&mut start.runner(config), &mut runner),
            ),
            Start::Seed(_) | Start::Walked(_) => start,
        }
    }

    /// How many words it reads for `recipe`. The tree is kept, since that may be the one to use.
    pub(crate) fn words_read(&self, recipe: Recipe) -> usize {
        let Start::Pinned(seed) = recipe.start else { return 0 };
        let mut runner = recipe.start.runner(&recipe.config);
        if let Ok(Ok(tree)) = panic::catch(|| self.all[recipe.class].0.grow(&mut runner)) {
            self.last.set(Some(Box::new(GrownTree { recipe, has_moved: true, tree })));
        }
        words_read(seed, &mut runner).0
    }

    /// The levels of a sample that its outline shows.
    pub(crate) fn inferred(&self, config: &Rc<Config>) -> &[InferredClass] {
        self.inferred.get_or_init(|| {
            match self.labels.is_empty() && self.may_steer && is_steerable() {
                true => inferred_classes(self.survey(0, config)),
                false => Vec::new(),
            }
        })
    }

    /// The recipe that a walk makes from the start of `recipe`, with its value's numbers. `None`
    /// if the strategy panics on the way.
    pub(crate) fn walked(
        &self,
        recipe: &Recipe,
        mut script: Script,
        policy: Policy<'_>,
        budget: usize,
    ) -> Option<(Recipe, Numbers)> {
        let (Start::Pinned(state) | Start::Walked(state)) = recipe.start else { return None };
        let start = Start::Walked(state);
        // It is not kept: a tree that has been looked at may no longer follow its recipe.
        let grow = || self.all[recipe.class].0.grow(&mut start.runner(&recipe.config));
        let (path, numbers) =
            panic::catch(|| grow().map(|mut tree| walk(&mut *tree, &mut script, policy, budget)))
                .ok()?
                .ok()?;
        Some((Recipe { start, path, script: Some(Rc::new(script)), ..recipe.unshrunk() }, numbers))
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

    pub(crate) fn builds(&self, recipe: &Recipe) -> bool {
        panic::catch(|| self.built.set(Some((recipe.clone(), self.value(recipe))))).is_ok()
    }

    pub(crate) fn value(&self, recipe: &Recipe) -> Erased {
        if let Some((_, value)) = self.built.take().filter(|(built, _)| built == recipe) {
            return value;
        }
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
                let tree =
                    self.all[recipe.class].0.grow(&mut recipe.start.runner(&recipe.config))?;
                Box::new(GrownTree { recipe: recipe.unshrunk(), has_moved: true, tree })
            }
        };
        for place in grown.recipe.path.len()..recipe.path.len() {
            grown.step(recipe.path.step(place));
        }
        Ok(grown)
    }
}

/// How far the stream of `later` is ahead of that of `earlier`, by its next two words.
fn words_between(earlier: &mut TestRunner, later: &mut TestRunner) -> usize {
    const FARTHEST: usize = 1 << 24;
    let wanted = (later.rng().next_u32(), later.rng().next_u32());
    let words = std::iter::repeat_with(|| earlier.rng().next_u32()).take(FARTHEST);
    words.tuple_windows().position(|pair: (u32, u32)| pair == wanted).unwrap_or(0)
}
