//! Failures saved in the repository, which run first from then on.

mod folder;
mod labels;

pub(super) use folder::{SavedCase, SavedFolder, Saving, shown};
