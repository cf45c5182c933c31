//! What the command asks of this process.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

/// Its lines are the version of this protocol, and then the fields of a [`Job`].
const VARIABLE: &str = "CARGO_COVARY_EXPLORE";
const VERSION: &str = "1";

pub(in crate::run) struct Job {
    pub(super) stage: String,
    /// Of one case.
    pub(super) timeout: Duration,
    /// Where the test leaves its answers, in a folder for each of its plans.
    pub(super) folder: PathBuf,
    /// The name of the plan's folder. Empty for all plans.
    pub(super) plan: String,
    pub(super) arguments: Vec<String>,
}

impl Job {
    pub(in crate::run) fn of_this_process() -> Option<&'static Self> {
        static JOB: OnceLock<Option<Job>> = OnceLock::new();
        let read = || {
            let text = std::env::var(VARIABLE).ok()?;
            let mut lines = text.split('\n').map(str::to_owned);
            assert!(
                lines.next()? == VERSION,
                "this `cargo covary` is of another release than the covary that the test uses"
            );
            Some(Self {
                stage: lines.next()?,
                timeout: Duration::from_millis(lines.next()?.parse().ok()?),
                folder: lines.next()?.into(),
                plan: lines.next()?,
                arguments: lines.collect(),
            })
        };
        JOB.get_or_init(read).as_ref()
    }
}
