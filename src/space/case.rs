//! One run's input: a row, and a recipe for each drawn value.
//!
//! A recipe is a seed and the shrinking steps taken since, or the value itself as a [`Datum`]. Both
//! are plain data, so a case can be saved, put in a replay token or sent to a child process.

use std::any::Any;
use std::cell::RefCell;
use std::fmt::{self, Debug};
use std::rc::Rc;

use covary_engine::Row;
use proptest::strategy::ValueTree;

use super::whole::Whole;

/// A row with its drawn values.
#[derive(Debug, Clone)]
pub struct Case {
    pub(crate) row: Row,
    /// One for each site of the layout, whether or not this row uses it.
    pub(crate) draws: Vec<Draw>,
    /// From which any plans inside the body draw.
    pub(crate) nested_seed: u64,
}

/// The value of an ordinary type. Each element of a list, and each node, is a case of its own layout.
#[derive(Debug, Clone)]
pub(crate) enum Datum {
    Whole(Whole),
    Float(f64),
    Text(Rc<str>),
    List(Elements),
    Tree(Rc<Case>),
}

pub(super) type Elements = Rc<[Rc<Case>]>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ShrinkStep {
    Simplify,
    Complicate,
}

/// Shrinking steps, as a letter each. A large value takes many thousands, which are copied,
/// compared and sent to a child for each run: as text, that is fast in a debug build too.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct ShrinkPath(String);

/// A proptest `ValueTree` of any type.
pub(super) trait AnyTree {
    fn step(&mut self, step: ShrinkStep) -> bool;
    fn value(&self) -> Box<dyn Any>;
    fn text(&self) -> String;
}

#[derive(Clone)]
pub(crate) struct Draw {
    pub(crate) seed: u64,
    pub(crate) path: ShrinkPath,
    /// An example's value, which replaces the drawn one.
    pub(crate) given: Option<Rc<GivenValue>>,
    /// At a site of data. Without one, the seed gives a value of the row's class.
    pub(crate) datum: Option<Datum>,
    /// Value trees cannot be cloned, so clones of a draw share one. Shrinking mostly extends the
    /// path, which makes each step cost one step.
    grown: Rc<RefCell<Option<GrownTree>>>,
}

struct GrownTree {
    /// Tells the strategy that it grew from from the others of its site.
    strategy: u64,
    path: ShrinkPath,
    /// What the tree answered to the last step.
    moved: bool,
    tree: Box<dyn AnyTree>,
}

/// A value that the user wrote out.
pub(crate) struct GivenValue {
    pub(crate) text: String,
    pub(super) make: Box<dyn Fn() -> Box<dyn Any>>,
}

impl Case {
    /// For after the user's code has had the case's values. An unshrunk value may report back to
    /// its tree, as proptest-state-machine's does, and that tree no longer follows its recipe.
    pub(crate) fn discard_unshrunk_trees(&self) {
        for draw in &self.draws {
            draw.grown.borrow_mut().take_if(|grown| grown.path.is_empty());
        }
    }
}

impl Datum {
    pub(super) fn whole(&self) -> Option<Whole> {
        if let Self::Whole(whole) = self { Some(*whole) } else { None }
    }

    /// What `len()` gives.
    pub(super) fn length(&self) -> Option<usize> {
        match self {
            Self::List(elements) => Some(elements.len()),
            Self::Text(text) => Some(text.len()),
            _ => None,
        }
    }

    pub(super) fn is_composite(&self) -> bool {
        matches!(self, Self::List(_) | Self::Tree(_))
    }

    pub(super) fn is_same_scalar(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Whole(own), Self::Whole(other)) => own == other,
            (Self::Float(own), Self::Float(other)) => own.to_bits() == other.to_bits(),
            (Self::Text(own), Self::Text(other)) => own == other,
            _ => false,
        }
    }
}

impl ShrinkPath {
    pub(crate) fn parse(letters: &str) -> Self {
        Self(letters.to_owned())
    }

    pub(crate) fn letters(&self) -> &str {
        &self.0
    }

    pub(crate) fn steps(&self) -> impl Iterator<Item = ShrinkStep> {
        self.steps_after(0)
    }

    fn steps_after(&self, count: usize) -> impl Iterator<Item = ShrinkStep> {
        let step =
            |letter| if letter == b's' { ShrinkStep::Simplify } else { ShrinkStep::Complicate };
        self.0[count..].bytes().map(step)
    }

    pub(super) fn push(&mut self, step: ShrinkStep) {
        self.0.push(if step == ShrinkStep::Simplify { 's' } else { 'c' });
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn starts_with(&self, start: &Self) -> bool {
        self.0.starts_with(&start.0)
    }
}

impl FromIterator<ShrinkStep> for ShrinkPath {
    fn from_iter<I: IntoIterator<Item = ShrinkStep>>(steps: I) -> Self {
        let mut path = Self::default();
        steps.into_iter().for_each(|step| path.push(step));
        path
    }
}

impl<T: ValueTree<Value: 'static>> AnyTree for T {
    fn step(&mut self, step: ShrinkStep) -> bool {
        match step {
            ShrinkStep::Simplify => self.simplify(),
            ShrinkStep::Complicate => self.complicate(),
        }
    }

    fn value(&self) -> Box<dyn Any> {
        Box::new(self.current())
    }

    fn text(&self) -> String {
        format!("{:?}", self.current())
    }
}

impl Draw {
    pub(crate) fn new(seed: u64) -> Self {
        Self { seed, path: ShrinkPath::default(), given: None, datum: None, grown: Rc::default() }
    }

    pub(crate) fn of_datum(seed: u64, datum: Datum) -> Self {
        Self { datum: Some(datum), ..Self::new(seed) }
    }

    pub(crate) fn along(seed: u64, path: ShrinkPath) -> Self {
        Self { path, ..Self::new(seed) }
    }

    pub(crate) fn given(value: &Rc<GivenValue>) -> Self {
        Self { given: Some(Rc::clone(value)), ..Self::new(0) }
    }

    /// Takes over the tree of an earlier draw of the same site, if it grew from the same seed.
    pub(crate) fn continue_from(&mut self, earlier: &Self) {
        if self.seed == earlier.seed {
            self.grown = Rc::clone(&earlier.grown);
        }
    }

    /// Brings the shared tree to this recipe, and tells whether its last step changed anything.
    pub(super) fn realize<E>(
        &self,
        strategy: u64,
        new_tree: impl FnOnce(u64) -> Result<Box<dyn AnyTree>, E>,
    ) -> Result<bool, E> {
        if self.given.is_some() {
            return Ok(false);
        }
        let mut slot = self.grown.borrow_mut();
        let mut grown = match slot.take() {
            Some(grown) if grown.strategy == strategy && self.path.starts_with(&grown.path) => {
                grown
            }
            _ => GrownTree {
                strategy,
                path: ShrinkPath::default(),
                moved: true,
                tree: new_tree(self.seed)?,
            },
        };
        for step in self.path.steps_after(grown.path.len()) {
            grown.moved = grown.tree.step(step);
            grown.path.push(step);
        }
        Ok(slot.insert(grown).moved)
    }

    /// Simplifies this realized draw by up to `steps` steps, and tells how many of them moved it.
    pub(super) fn simplify(&mut self, steps: usize) -> usize {
        let mut slot = self.grown.borrow_mut();
        // Out of its slot, a tree that panics half way through a step is not used again.
        let mut grown = slot.take().expect("a draw is realized before it is simplified");
        let mut moves = 0;
        while moves < steps {
            grown.moved = grown.tree.step(ShrinkStep::Simplify);
            grown.path.push(ShrinkStep::Simplify);
            if !grown.moved {
                break;
            }
            moves += 1;
        }
        self.path.clone_from(&slot.insert(grown).path);
        moves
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

    fn with_tree<R>(&self, read: impl FnOnce(&dyn AnyTree) -> R) -> R {
        read(&*self.grown.borrow().as_ref().expect("a draw is realized before it is read").tree)
    }
}

impl Debug for Draw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Draw").field("seed", &self.seed).field("path", &self.path).finish()
    }
}
