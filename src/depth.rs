//! How much of a model a user asks to cover.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// `None` is 2, or 1 for one factor.
    Strength(Option<usize>),
    Exhaustive,
}
