//! Knows whether a plan was started from inside the body of another.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::random::Random;

thread_local! {
    /// Inside a body: the seed of the next plan that it starts.
    static NEXT_SEED: Cell<Option<u64>> = const { Cell::new(None) };
}

/// On all threads together.
static RUNNING_BODIES: AtomicUsize = AtomicUsize::new(0);

/// Runs `body`, which must not unwind. The plans inside it draw from `seed`, so that a case of the
/// outer plan fails again when it is repeated.
pub(crate) fn inside_body<R>(seed: u64, body: impl FnOnce() -> R) -> R {
    let outer = NEXT_SEED.replace(Some(seed));
    RUNNING_BODIES.fetch_add(1, Ordering::SeqCst);
    let result = body();
    RUNNING_BODIES.fetch_sub(1, Ordering::SeqCst);
    NEXT_SEED.set(outer);
    result
}

/// A seed for a plan that starts now, if this thread is inside a body.
pub(super) fn take_nested_seed() -> Option<u64> {
    let mut random = Random::new(NEXT_SEED.get()?);
    NEXT_SEED.set(Some(random.bits()));
    Some(random.bits())
}

/// If so, that body may have started this thread.
pub(super) fn is_any_body_running() -> bool {
    RUNNING_BODIES.load(Ordering::SeqCst) > 0
}
