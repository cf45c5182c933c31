//! The test that called covary: its name, its package, and how to speak to its user.

mod cargo;
mod invocation;
mod nesting;
mod notice;
mod package;
mod progress;

pub(crate) use invocation::{Invocation, ReplayToken, slug};
pub(crate) use nesting::inside_body;
pub(crate) use notice::notice;
pub(crate) use package::package_root;
pub(crate) use progress::ProgressTicker;
