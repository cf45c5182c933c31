//! Constraints, as formulas over sets of levels.

use super::cell::{FactorId, LevelId};
use crate::lists::{Lists, sort};

/// Some of one factor's levels.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct LevelSet(Vec<LevelId>);

impl LevelSet {
    /// Whether `level` is one of them.
    pub fn contains(&self, level: LevelId) -> bool {
        self.0.binary_search(&level).is_ok()
    }

    /// In rising order.
    pub fn levels(&self) -> &[LevelId] {
        &self.0
    }
}

impl FromIterator<LevelId> for LevelSet {
    fn from_iter<I: IntoIterator<Item = LevelId>>(levels: I) -> Self {
        let mut levels = levels.into_iter().into_vec();
        if !levels.is_sorted() {
            sort(&mut levels);
        }
        levels.dedup();
        Self(levels)
    }
}

/// A condition on a row's levels.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Formula {
    /// The factor has one of these levels.
    In(FactorId, LevelSet),
    /// The opposite, which `!` also gives.
    Not(Box<Formula>),
    /// True when empty.
    All(Vec<Formula>),
    /// False when empty.
    Any(Vec<Formula>),
}

impl Formula {
    /// Whether it is true of `row`.
    pub fn holds(&self, row: &[LevelId]) -> bool {
        match self {
            Self::In(factor, levels) => levels.contains(row[*factor]),
            Self::Not(inner) => !inner.holds(row),
            Self::All(parts) => parts.iter().all(|part| part.holds(row)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(row)),
        }
    }
}

impl std::ops::Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }
}
