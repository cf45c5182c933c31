//! Numbers and texts: their classes, how each is drawn, and what is simpler.

mod classes;
mod flaws;
mod floats;
mod integers;
#[cfg(feature = "regex")]
mod pattern;
mod text;
mod text_draws;

pub(crate) use classes::{Scalar, Scalars, Simpler, special_class};
pub(crate) use flaws::{FLAWS, Flaw, spliced, tokens};
pub(crate) use floats::Floats;
pub(crate) use integers::Integers;
#[cfg(feature = "regex")]
pub(crate) use pattern::Pattern;
pub(crate) use text::Texts;
