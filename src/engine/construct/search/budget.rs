//! How long a search may go on.

use crate::random::Random;

/// The work between two looks at `should_stop`.
const WORK_PER_LOOK: u64 = 1 << 18;

/// A seed and an amount of work. One unit is about one table look-up.
///
/// Equal seeds and work give equal results on every platform, unless `should_stop` ends the search.
pub(crate) struct Budget<'a> {
    pub(super) random: Random,
    work: u64,
    spent: u64,
    next_look: u64,
    should_stop: &'a dyn Fn() -> bool,
}

impl<'a> Budget<'a> {
    /// Without work, only the constructions that need no search are used.
    pub(crate) fn new(seed: u64, work: u64) -> Self {
        Self { random: Random::new(seed), work, spent: 0, next_look: 0, should_stop: &|| false }
    }

    /// Also ends the search once `should_stop` says so.
    pub(crate) fn until(self, should_stop: &'a dyn Fn() -> bool) -> Self {
        Self { should_stop, ..self }
    }

    pub(super) fn spent(&self) -> u64 {
        self.spent
    }

    pub(super) fn left(&self) -> u64 {
        self.work.saturating_sub(self.spent)
    }

    /// Whether work may go on in a turn that ends when `until` is spent.
    pub(super) fn allows(&self, until: u64) -> bool {
        self.spent < until.min(self.work)
    }

    pub(super) fn spend(&mut self, work: usize) {
        self.spent += work as u64;
        if self.spent >= self.next_look {
            self.next_look = self.spent + WORK_PER_LOOK;
            if (self.should_stop)() {
                self.work = 0;
            }
        }
    }
}
