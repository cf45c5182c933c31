//! Regular expressions, as the texts that match one and the texts that nearly do.

mod outline;
mod syntax;
mod texts;

pub(crate) use texts::Pattern;
