//! What any value is kept as: a record of choices, the source that they come from, and their parts.

mod recipe;
mod record;
mod refusal;
mod source;
mod value;
mod whole;

pub(super) use recipe::{Recipe, ShrinkPath, ShrinkStep};
pub(super) use record::{Choice, Made};
pub(crate) use refusal::Refusal;
pub(super) use source::{Growth, Keys, MOST_STEPS_TO_SIMPLEST, Source, Style, TURNS, TreePlan};
pub(super) use value::GivenValue;
pub use value::{Erased, Members};
pub(super) use whole::Whole;
