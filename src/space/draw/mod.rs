//! Completes a draft: each generator as a function of one source of choices.
//!
//! What the draft says is kept wherever it fits the generator, and the source gives the rest.

mod drawing;
mod judge;
mod lists;
mod members;
mod near_misses;
mod nearby;
mod owed;
mod recipes;
mod refusing;
mod related;
mod shapes;
mod trees;

pub(super) use drawing::Drawing;
pub(super) use judge::{Checks, Ruling};
pub(super) use lists::most_distinct;
pub(super) use members::made_from;
pub(super) use near_misses::{Seed, size};
pub(super) use owed::MOST_RUNS;
pub(super) use owed::{
    NEGATIVE_INSIDE, common_keys, has_negative_levels, owed_drafts, routes_to_levels,
};
pub(super) use shapes::shapes;
