//! Failures saved in the repository, which run first from then on.

mod folder;
mod labels;
mod persisted;

#[cfg(feature = "row-per-test")]
pub(crate) use folder::has_saved_cases;
pub(super) use folder::{SavedCase, SavedFolder, Saving, StaleFile, is_explored, shown};
pub(super) use persisted::persisted_seeds;
