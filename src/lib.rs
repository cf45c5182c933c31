//! Systematic strategies for property tests.

mod coverage;
mod engine;
mod error;
mod input;
mod model;
pub mod pict;
mod random;
mod solve;
mod text;

pub use engine::{Effort, Progress};
pub use error::{Error, ErrorKind};
