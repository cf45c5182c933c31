//! The one encoding of a record, for saved cases, replay tokens and child processes.
//!
//! It reads much as `Debug` prints: `[Put { key: 1, text: "a" }, Flush]`. Members are known by their
//! names and levels by their labels, so a text still fits after its types have changed around it.

mod cases;
mod draws;
mod format_2;
mod printed;
mod reader;
mod syntax;
mod writer;

pub(crate) use cases::{ReadCase, TIMEOUT};
#[cfg(any(covary_explore, test))]
pub(super) use draws::read_text;
pub(super) use printed::read_printed;
pub(crate) use reader::Misfit;
pub(super) use writer::spell_draft;
