//! One run's input: a row, and a recipe for each drawn value.
//!
//! A recipe is a seed and the shrinking steps taken since. That is plain data, so a case can be
//! saved, put in a replay token or sent to a child process.

use std::any::Any;
use std::cell::RefCell;
use std::fmt::{self, Debug};
use std::rc::Rc;

use super::drawn::Tree;
use crate::model::{LevelId, Row};

/// A row with its drawn values.
#[derive(Debug, Clone)]
pub struct Case {
    pub(crate) row: Row,
    /// One for each site of the layout, whether or not this row uses it.
    pub(crate) draws: Vec<Draw>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
    Simplify,
    Complicate,
}

#[derive(Clone)]
pub(crate) struct Draw {
    pub(crate) seed: u64,
    pub(crate) path: Vec<Step>,
    /// An example's value, which replaces the drawn one.
    pub(crate) given: Option<Rc<Given>>,
    /// Value trees cannot be cloned, so clones of a draw share one. Shrinking only extends the
    /// path, which makes each step cost one step.
    live: Rc<RefCell<Option<Live>>>,
}

struct Live {
    level: LevelId,
    path: Vec<Step>,
    /// What the tree answered to the last step.
    moved: bool,
    tree: Box<dyn Tree>,
}

/// A value that the user wrote out.
pub(crate) struct Given {
    pub(crate) text: String,
    pub(super) make: Box<dyn Fn() -> Box<dyn Any>>,
}

impl Draw {
    pub(crate) fn new(seed: u64) -> Self {
        Self { seed, path: Vec::new(), given: None, live: Rc::default() }
    }

    pub(crate) fn along(seed: u64, path: Vec<Step>) -> Self {
        Self { path, ..Self::new(seed) }
    }

    pub(crate) fn given(value: &Rc<Given>) -> Self {
        Self { given: Some(Rc::clone(value)), ..Self::new(0) }
    }

    /// Brings the shared tree to this recipe, and tells whether its last step changed anything.
    pub(super) fn realize<E>(
        &self,
        level: LevelId,
        new_tree: impl FnOnce(u64) -> Result<Box<dyn Tree>, E>,
    ) -> Result<bool, E> {
        if self.given.is_some() {
            return Ok(false);
        }
        let mut slot = self.live.borrow_mut();
        let mut live = match slot.take() {
            Some(live) if live.level == level && self.path.starts_with(&live.path) => live,
            _ => Live { level, path: Vec::new(), moved: true, tree: new_tree(self.seed)? },
        };
        for &step in &self.path[live.path.len()..] {
            live.moved = live.tree.step(step);
            live.path.push(step);
        }
        Ok(slot.insert(live).moved)
    }

    /// Takes this realized draw to the value that its tree shrinks to when nothing stops it.
    pub(super) fn simplify_fully(&mut self) {
        const MAX_STEPS: usize = 100_000;
        let mut live = self.live.borrow_mut();
        let live = live.as_mut().expect("a draw is realized before it is simplified");
        while live.moved && live.path.len() < MAX_STEPS {
            live.moved = live.tree.step(Step::Simplify);
            live.path.push(Step::Simplify);
        }
        self.path.clone_from(&live.path);
    }

    pub(super) fn value<T: 'static>(&self) -> T {
        let value = match &self.given {
            Some(given) => (given.make)(),
            None => self.with_tree(|tree| tree.value()),
        };
        *value.downcast().expect("a site's strategies and examples have the site's type")
    }

    pub(super) fn text(&self) -> String {
        match &self.given {
            Some(given) => given.text.clone(),
            None => self.with_tree(|tree| tree.text()),
        }
    }

    fn with_tree<R>(&self, read: impl FnOnce(&dyn Tree) -> R) -> R {
        read(&*self.live.borrow().as_ref().expect("a draw is realized before it is read").tree)
    }
}

impl Debug for Draw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Draw").field("seed", &self.seed).field("path", &self.path).finish()
    }
}
