//! What one run of a test's body can come to.

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Outcome {
    Pass,
    /// Neither a pass nor a failure: the body would not take this input. It holds the reason.
    Reject(String),
    Fail(Fault),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Fault {
    /// Two runs fail in the same way when this is equal. It never holds a value of the run.
    pub(crate) site: String,
    pub(crate) message: String,
}

impl Fault {
    /// A fault that has nothing to say but what it is.
    pub(crate) fn plain(site: impl Into<String>) -> Self {
        let site = site.into();
        Self { message: site.clone(), site }
    }
}

impl Outcome {
    pub(crate) fn fails_like(&self, fault: &Fault) -> bool {
        matches!(self, Self::Fail(own) if own.site == fault.site)
    }
}
