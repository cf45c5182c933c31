//! Spaces that are made from the values of earlier ones, their parents.
//!
//! Where the parents have only levels, `by_levels` makes the space of each combination beforehand
//! and covers them all. Where they have drawn values, `by_case` makes it for each case.

mod by_case;
mod by_levels;
mod parents;
mod space;

pub(super) use space::flat_map;
pub use space::{Intent, dependent};
