//! The runner: the row loop, shrinking, explaining, saved failures and reports.
//!
//! It knows no value types and no test framework. An adapter hands it a resolved plan and a body.
//! Each search returns data, from which `report` makes a summary or a failure.

#[cfg(feature = "async")]
pub(crate) mod awaited;
mod case_runner;
mod case_subject;
mod diagnose;
mod explain;
#[cfg(covary_explore)]
mod explore;
mod in_body;
mod kept_case;
mod near_misses;
mod observations;
mod owed;
mod random_cases;
mod reach;
mod record;
mod report;
mod row_label;
mod row_loop;
mod row_terms;
mod running;
mod saved;
mod session;
mod shared_cells;
mod shrink;
mod stand_ins;
mod token;
mod unreached;
mod witness;

#[cfg(any(feature = "fixture", feature = "pict"))]
pub(crate) use case_subject::Body;
pub use in_body::{draw, reached, step};
pub(crate) use report::or_report;
pub use report::{Cause, Evidence, Failure, Summary};
pub use row_label::row_label;
pub(crate) use row_loop::Duty;
#[cfg(feature = "row-per-test")]
pub(crate) use saved::has_saved_cases;
pub(crate) use session::run;
