//! The values of an ordinary type, which covary draws itself and keeps as plain data.
//!
//! A strategy's value is opaque, and can only be walked. A [`Datum`] can be compared with another,
//! copied from one, and shrunk together with it.

use std::cmp::Ordering;
use std::fmt::{self, Debug};
use std::rc::Rc;

use covary_engine::{Cell, Error, LevelId};

use super::case::Datum;
use super::pool::Pool;

/// Sees a datum, and gives one to put in its place. If it gives none, it sees what lies inside.
pub(crate) type DatumVisitor<'a> = dyn FnMut(&Rc<dyn Domain>, &Datum) -> Option<Datum> + 'a;

/// One of a datum's numbered simplifications.
pub(crate) enum Simpler {
    Is(Datum),
    /// This number gives none, but a later one may.
    Skip,
    End,
}

pub(crate) trait Domain {
    /// The labels of its classes, the narrowest first. Classes may overlap.
    fn classes(&self) -> Vec<String>;

    fn fits(&self, class: LevelId, datum: &Datum) -> bool;

    fn has_one_value(&self, _class: LevelId) -> bool {
        false
    }

    /// The first class that fits.
    fn class_of(&self, datum: &Datum) -> Option<LevelId>;

    /// Whether `datum` is within its bounds. It may be of any kind.
    fn admits(&self, datum: &Datum) -> bool;

    /// In `class`, or else in the pool's style.
    fn draw(&self, class: Option<LevelId>, pool: &mut Pool) -> Datum;

    fn simplest(&self, class: Option<LevelId>) -> Datum;

    /// The boldest come first. It need not be admitted.
    fn simpler(&self, datum: &Datum, number: usize) -> Simpler;

    fn compare(&self, first: &Datum, second: &Datum) -> Ordering;

    /// Adds words of letters, digits and `-`.
    fn encode(&self, datum: &Datum, words: &mut Vec<String>);

    fn decode(&self, words: &mut dyn Iterator<Item = &str>) -> Option<Datum>;

    // The rest is for values that hold others.

    /// The same for two domains whose data can stand in for each other. 0 for a scalar.
    fn identity(&self) -> usize {
        0
    }

    /// `None` if nothing was replaced.
    fn map_inside(&self, _datum: &Datum, _visit: &mut DatumVisitor<'_>) -> Option<Datum> {
        None
    }

    /// Lays out what it holds, to find any mistake there.
    fn check(&self) -> Result<(), Error> {
        Ok(())
    }

    /// The fewest nodes of recursive types that a value has, or `None` if none is finite.
    fn least_nodes(&self) -> Option<usize> {
        Some(0)
    }

    /// Whether it can hold a node. `seen` are the identities on the way here.
    fn holds_nodes(&self, _seen: &mut Vec<usize>) -> bool {
        false
    }

    /// The ways down to each level of each factor inside it, the innermost cell first, each with a
    /// name. A recursive type that is in `seen` is not entered again.
    fn routes(&self, _seen: &mut Vec<usize>) -> Vec<(String, Vec<Cell>)> {
        Vec::new()
    }

    /// Each arrangement of exactly `nodes` nodes, with its scalars at their simplest.
    fn shapes(&self, nodes: usize) -> Vec<Datum> {
        Vec::from_iter((nodes == 0).then(|| self.simplest(None)))
    }

    /// A datum as text, with `_` for each scalar.
    fn shape_of(&self, _datum: &Datum) -> String {
        "_".to_owned()
    }

    /// What a plan of this strength owes beyond its classes.
    fn owed(&self, _strength: usize) -> Vec<OwedValue> {
        Vec::new()
    }
}

impl Debug for dyn Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.classes()).finish()
    }
}

/// A kind of value that must be run: some operations in a row, or a constructor in a position.
pub(crate) struct OwedValue {
    pub(crate) name: String,
    pub(super) draw: Box<dyn Fn(&mut Pool) -> Datum>,
}

impl OwedValue {
    /// A value of `domain` that has the cells of one of its [routes](Domain::routes).
    pub(super) fn along(domain: impl Domain + 'static, name: String, route: Vec<Cell>) -> Self {
        let draw = move |pool: &mut Pool| {
            pool.route.clone_from(&route);
            domain.draw(None, pool)
        };
        Self { name, draw: Box::new(draw) }
    }
}
