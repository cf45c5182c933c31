//! Which rules a drawing must check, and how it asks them.

use crate::space::choice::{Choice, Refusal, Source};
use crate::space::generator::Generator;

pub(crate) enum Ruling {
    Kept,
    /// By the rule of this name. With a draft of valid levels, if it was for its levels.
    Refused(String, Option<Choice>),
}

/// Asks a generator's rules about a record that came of a draft. It is passed in, since it takes
/// the generator's layout, and laying out takes drawing.
pub(crate) type Judge =
    fn(&Generator, [&Choice; 2], Checks, &mut Source) -> Result<Ruling, Refusal>;

/// Which rules are still to be checked on the way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Checks {
    All,
    /// A valid row has picked the levels, so only the rules that see drawn values.
    OfDrawn,
    /// None, since the rules are being asked which rows are valid.
    None,
}
