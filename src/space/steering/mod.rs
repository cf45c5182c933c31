//! Steers a proptest strategy from outside, so that each value is still one of its own.
//!
//! There are two handles. Its random stream can be *pinned*: that reaches the ends of ranges, the
//! extremes, arms and lengths. And its value tree can be *walked* part of the way to its simplest
//! value: that reaches zero, and small, equal or adjacent numbers at any depth.

mod aims;
mod classes;
mod following;
mod numbers;
mod outline;
mod pilot;
mod pins;
mod shares;
mod specials;
mod survey;
mod tree;
mod walk;
mod widths;

pub(super) use aims::{to_extremes, to_repeats, to_something_short};
pub(super) use classes::{InferredClass, inferred_classes, is_one_value};
pub(super) use numbers::Numbers;
pub(super) use outline::Outline;
#[cfg(any(covary_explore, test))]
pub(super) use pins::state_before;
pub(super) use pins::{Pins, is_steerable, words_read};
pub(super) use survey::Survey;
pub(super) use tree::{AnyStrategy, AnyTree};
pub(super) use walk::{Policy, walk};
