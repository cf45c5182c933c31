//! Tells a user at a terminal that a long run is moving.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use super::invocation::Invocation;

const FIRST_AFTER: Duration = Duration::from_secs(2);
const THEN_EVERY: Duration = Duration::from_secs(5);

/// It writes whole lines, since tests that run in parallel share the terminal.
pub(crate) struct ProgressTicker<'a> {
    invocation: &'a Invocation,
    next: Option<Instant>,
}

impl<'a> ProgressTicker<'a> {
    pub(crate) fn new(invocation: &'a Invocation) -> Self {
        let next = std::io::stderr().is_terminal().then(|| Instant::now() + FIRST_AFTER);
        Self { invocation, next }
    }

    pub(crate) fn tick(&mut self, status: impl FnOnce() -> String) {
        if self.next.is_some_and(|next| Instant::now() >= next) {
            self.invocation.tell(status());
            self.next = Some(Instant::now() + THEN_EVERY);
        }
    }
}
