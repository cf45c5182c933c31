//! Systematic strategies for property tests.

mod engine;
mod error;
mod input;
mod model;
pub mod pict;
mod random;
mod text;

pub use error::{Error, ErrorKind};
