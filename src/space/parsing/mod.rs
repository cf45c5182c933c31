//! From the text of a record back to a draft.

mod printed;
mod reader;

pub(super) use printed::{read_in_part, read_parts, read_printed};
pub(crate) use reader::Misfit;
pub(super) use reader::{DraftReader, is_same_value, level_in, position};
