//! Puts what a run found in words, and in the types that users get.

mod cause;
mod failure;
mod positions;
mod summary;
mod wording;

pub use cause::{Cause, Evidence};
pub use failure::Failure;
pub(crate) use failure::or_report;
pub use summary::Summary;
pub(super) use wording::{error_line, of_failure, of_shortfall, saving_line};
