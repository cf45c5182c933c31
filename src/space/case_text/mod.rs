//! Whole cases as text, with what their bodies drew, in today's format and the earlier ones.

mod cases;
mod draws;
mod format_2;

pub(crate) use cases::{ReadCase, TIMEOUT, is_format_1};
#[cfg(any(covary_explore, test))]
pub(super) use draws::draft_of_debug_text;
