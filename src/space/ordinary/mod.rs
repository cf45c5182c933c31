//! Classes for the types that have too many values to list: numbers, text, collections and trees.

mod bounded;
mod bytes;
mod floats;
mod impls;
mod integers;
mod lengths;
mod list_draws;
mod lists;
mod nested;
mod operations;
mod scalars;
mod text;
mod text_draws;
mod tree_draws;
mod trees;

pub use bounded::{Bounded, bounded};
pub(super) use trees::place_named_type;
pub use trees::with_size;
