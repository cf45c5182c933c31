//! Tells a user at a terminal that a long run is moving.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use super::identity::Identity;

const FIRST_AFTER: Duration = Duration::from_secs(2);
const THEN_EVERY: Duration = Duration::from_secs(5);

/// It writes whole lines, since tests that run in parallel share the terminal.
pub(crate) struct Progress<'a> {
    identity: &'a Identity,
    next: Option<Instant>,
}

impl<'a> Progress<'a> {
    pub(crate) fn new(identity: &'a Identity) -> Self {
        let next = std::io::stderr().is_terminal().then(|| Instant::now() + FIRST_AFTER);
        Self { identity, next }
    }

    pub(crate) fn tick(&mut self, status: impl FnOnce() -> String) {
        if self.next.is_some_and(|next| Instant::now() >= next) {
            self.identity.tell(status());
            self.next = Some(Instant::now() + THEN_EVERY);
        }
    }
}
