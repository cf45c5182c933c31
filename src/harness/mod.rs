//! The test that called covary: its name, its package, and how to speak to its user.

mod cargo;
mod invocation;
mod nesting;
mod notice;
mod package;
mod progress;
mod should_panic;
mod thread_stack;

pub use invocation::CommandLine;
pub(crate) use invocation::{Invocation, ReplayToken, slug};
#[cfg(feature = "async")]
pub(crate) use nesting::swap_nested_seed;
pub(crate) use nesting::{NestedFailure, inside_body, nested_failure, note_end};
#[cfg(feature = "learn")]
pub(crate) use notice::notice;
pub(crate) use notice::print_past_capture;
pub(crate) use package::package_root;
pub(crate) use progress::ProgressTicker;
pub(crate) use should_panic::or_fail;
