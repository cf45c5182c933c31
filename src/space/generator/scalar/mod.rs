//! Numbers and texts: their classes, how each is drawn, and what is simpler.

mod classes;
mod floats;
mod integers;
mod text;
mod text_draws;

pub(crate) use classes::{Scalar, Scalars, Simpler, special_class};
pub(crate) use floats::Floats;
pub(crate) use integers::Integers;
pub(crate) use text::Texts;
