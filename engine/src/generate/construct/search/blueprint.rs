//! What a search has found, in the few numbers from which its array is built.

use super::{cyclotomy, hash_family, symmetric};
use crate::generate::construct::array::{Array, Shape};

#[derive(Debug, Clone)]
pub(in crate::generate::construct) struct Blueprint {
    pub(in crate::generate::construct) shape: Shape,
    pub(in crate::generate::construct) kind: BlueprintKind,
    /// The method that found them says what these two mean.
    pub(in crate::generate::construct) settings: Vec<usize>,
    /// Lists of levels, such as starters.
    pub(in crate::generate::construct) words: Vec<Vec<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::generate::construct) enum BlueprintKind {
    Cyclotomy,
    HashFamily,
    /// Its group leaves so many levels alone.
    Symmetric(usize),
}

impl BlueprintKind {
    /// The array that one of this kind and `shape` needs besides its own rows.
    pub(in crate::generate::construct) fn ingredient(self, shape: Shape) -> Option<Shape> {
        match self {
            Self::Symmetric(levels @ 2..) => Some(Shape { levels, ..shape }),
            _ => None,
        }
    }
}

impl Blueprint {
    /// `ingredient` is empty if it needs none.
    pub(in crate::generate::construct) fn build(&self, ingredient: Array) -> Array {
        match self.kind {
            BlueprintKind::Cyclotomy => cyclotomy::build(self),
            BlueprintKind::HashFamily => hash_family::build(self),
            BlueprintKind::Symmetric(fixed) => symmetric::build(self, fixed, ingredient),
        }
    }
}
