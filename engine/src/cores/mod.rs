//! How many threads a job may use, and how it hands them its parts.
//!
//! No result may depend on the number of parts, or on which of them ends first.

#[cfg_attr(feature = "accelerated", path = "pool.rs")]
#[cfg_attr(not(feature = "accelerated"), path = "one_thread.rs")]
mod workers;

use std::num::NonZero;
use std::sync::OnceLock;
use std::thread;

#[cfg(all(test, feature = "accelerated"))]
pub(crate) use workers::with_threads;
pub(crate) use workers::{each, on_workers, parts_for};

static THREADS: OnceLock<NonZero<usize>> = OnceLock::new();

/// From now on, a job of this process keeps at most this many threads busy. The default is one for
/// each core. Only the first call counts, and only before the first large job.
pub fn limit_threads(threads: NonZero<usize>) {
    _ = THREADS.set(threads.min(cores()));
}

pub(crate) fn threads() -> usize {
    THREADS.get_or_init(cores).get()
}

fn cores() -> NonZero<usize> {
    thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN)
}
