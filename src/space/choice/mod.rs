//! What any value is kept as: a record of choices, the source that they come from, and their parts.

mod recipe;
mod record;
mod refusal;
mod script;
mod source;
mod start;
mod value;
mod whole;

pub(super) use recipe::{Recipe, ShrinkPath, ShrinkStep};
pub(super) use record::{Choice, Made};
pub(crate) use refusal::Refusal;
pub(super) use script::Script;
pub(super) use source::{
    Growth, Keys, MOST_STEPS_TO_SIMPLEST, PLAIN_TURN, Source, Style, TURNS, Theme, TreePlan,
};
pub(super) use start::Start;
pub(super) use value::GivenValue;
pub use value::{Erased, Members};
pub(super) use whole::Whole;
