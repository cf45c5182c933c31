//! What a space is, once its type is erased: a form, and what maps, marks and rules were put on it.
//!
//! A generator builds the value of a record. `draw/` makes records for it.

mod definition;
mod lengths;
mod levels;
mod list;
mod parts;
mod picks;
mod properties;
mod recursion;
mod scalar;
mod special;
mod strategies;
mod value;

pub(crate) use definition::WholeModel;
pub(super) use definition::{Dependent, Form, Inverse, Member, Mistake, Record, Requirement};
pub use definition::{Generator, Intent, RuleParameter};
pub(super) use lengths::{past_a_threshold, run_to_remove};
pub(crate) use levels::LevelOrigin;
pub(super) use levels::{Levels, PLACE, POSITIONS, find_level};
pub(super) use list::{Collection, ListKind};
pub(super) use recursion::of_named_type;
#[cfg(feature = "regex")]
pub(super) use scalar::Pattern;
pub(super) use scalar::{
    FLAWS, Flaw, Floats, Integers, Scalar, Scalars, Simpler, Texts, special_class, spliced, tokens,
};
pub(super) use strategies::Strategies;
