//! Lays a generator out as a model, and goes between its rows and its records.
//!
//! Each pick near the top becomes a factor. What lies below is a *site*: a value that is drawn for
//! each case. A site's own factors, if it has any, say what kind of value that must be.

mod builder;
mod by_case;
mod by_levels;
mod class;
mod extent;
mod finished;
mod level_search;
mod named_values;
mod nested;
mod parents;
mod place;
mod placing;
mod reading;
mod rules;
mod tabulate;

pub(crate) use builder::Mode;
pub use class::Class;
pub(super) use extent::first_row;
pub(crate) use finished::Layout;
pub(super) use finished::{Part, Site};
pub(super) use level_search::{IsEqual, LevelSearch};
pub(super) use nested::{drawing, simplest};
pub(crate) use placing::lay_out;
pub(super) use placing::place_whole;
pub(super) use reading::Reading;
