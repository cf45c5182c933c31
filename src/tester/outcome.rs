//! What one run of a test's body can come to.

use crate::fault::Fault;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Outcome {
    Pass,
    /// Neither a pass nor a failure: the body would not take this input. It holds the reason.
    Reject(String),
    Fail(Fault),
}

impl Outcome {
    pub(crate) fn fails_like(&self, fault: &Fault) -> bool {
        matches!(self, Self::Fail(other) if other.is_like(fault))
    }
}
