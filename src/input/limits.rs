//! How large a model file may be.

use crate::text::grouped;

/// The largest model file, in MiB.
pub(crate) const MAX_FILE_MIB: usize = 32;
pub(crate) const MAX_FILE_BYTES: usize = MAX_FILE_MIB << 20;

pub(crate) const MAX_PARAMETERS: usize = 65_535;
/// Values and aliases in a whole model. A range or a `<X>` makes many from little text.
pub(crate) const MAX_NAMES: usize = 1_000_000;

/// What to say of a model that has more `of` something than `limit`.
pub(crate) fn past(limit: usize, of: &str) -> String {
    format!("the model is past the limit of {} {of}", grouped(limit))
}
