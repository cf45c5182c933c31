//! The one encoding of a record, for saved cases, replay tokens and child processes.
//!
//! It reads much as `Debug` prints: `[Put { key: 1, text: "a" }, Flush]`. Members are known by their
//! names and levels by their labels, so a text still fits after its types have changed around it.

mod syntax;
mod writer;

pub(super) use syntax::{Spelt, atom};
pub(super) use writer::{Audience, Writer, hash_of, is_bare_record, spell_draft};
