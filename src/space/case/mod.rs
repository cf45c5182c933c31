//! One run's input, and all that the runner can do with one, whatever its values are.

mod describe;
mod embedding;
mod fresh;
mod making;
mod near_misses;
mod owed;
mod passed;
mod relation;
mod sites;
mod trace;

pub(crate) use describe::{DRAWN, argument_texts, describe, describe_in_full};
pub(crate) use fresh::FreshCases;
pub(crate) use making::{Aim, Case, Owed, Seeding};
pub(crate) use owed::Unseen;
pub(crate) use relation::Relation;
pub(super) use trace::Draw;
pub(crate) use trace::{Note, Trace};
