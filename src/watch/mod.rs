//! Speaks for a case that cannot: one that ends its process, or that runs on and on.
//!
//! A passing case pays only for an entry in a list. A thread looks at that list each second, and
//! when the process is about to die. To learn of a case, it asks the case's *witness* in a copy of
//! the process, since that holds values which must stay on their thread.

mod question;
#[cfg(all(unix, not(miri)))]
mod system;
#[cfg(all(unix, not(miri)))]
mod watchdog;

pub(crate) use question::WitnessRequest;
#[cfg(not(all(unix, not(miri))))]
pub(crate) use unwatched::{during, fail_at_exit, keep_report};
#[cfg(all(unix, not(miri)))]
pub(crate) use watchdog::{during, fail_at_exit, keep_report};

#[cfg(not(all(unix, not(miri))))]
mod unwatched {
    pub(crate) fn during<R>(
        _: std::time::Duration,
        _: &super::question::Witness<'_>,
        body: impl FnOnce() -> R,
    ) -> R {
        body()
    }

    pub(crate) fn fail_at_exit(_: String) {}

    pub(crate) fn keep_report(_: String) {}
}
