//! Systematic strategies for property tests.

mod error;
mod model;
mod random;
mod text;

pub use error::{Error, ErrorKind};
