//! Knows whether a plan was started from inside the body of another, and how that plan ended.

use std::cell::{Cell, RefCell};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};

use covary_engine::Random;

/// Why a plan did not pass.
#[derive(Debug, Clone)]
pub(crate) enum NestedFailure {
    /// A case failed, at this site.
    OfACase(String),
    /// covary itself objected.
    OfThePlan,
}

thread_local! {
    /// Inside a body: the seed of the next plan that it starts.
    static NEXT_SEED: Cell<Option<u64>> = const { Cell::new(None) };
    /// Inside a body: that of the last plan that it started.
    static LAST_FAILURE: RefCell<Option<NestedFailure>> = const { RefCell::new(None) };
}

/// The threads that are inside a body.
static INSIDE: Mutex<Vec<Thread>> = Mutex::new(Vec::new());

/// Runs `body`, which must not unwind. The plans inside it draw from `seed`, so that a case of the
/// outer plan fails again when it is repeated.
pub(crate) fn inside_body<R>(seed: u64, body: impl FnOnce() -> R) -> R {
    let (outer, this_thread) = (NEXT_SEED.replace(Some(seed)), thread::current().id());
    LAST_FAILURE.set(None);
    if outer.is_none() {
        inside().push(thread::current());
    }
    let result = body();
    if outer.is_none() {
        inside().retain(|other| other.id() != this_thread);
    }
    NEXT_SEED.set(outer);
    result
}

/// Trades the seed of the thread's next nested plan for `seed`.
#[cfg(feature = "async")]
pub(crate) fn swap_nested_seed(seed: &mut Option<u64>) {
    *seed = NEXT_SEED.replace(*seed);
}

/// For each plan to call as it ends.
pub(crate) fn note_end(failure: Option<NestedFailure>) {
    LAST_FAILURE.set(failure);
}

/// How the last plan inside the latest body failed, if it did.
pub(crate) fn nested_failure() -> Option<NestedFailure> {
    LAST_FAILURE.with_borrow(Option::clone)
}

/// A seed for a plan that starts now, if this thread is inside a body.
pub(super) fn take_nested_seed() -> Option<u64> {
    let mut random = Random::new(NEXT_SEED.get()?);
    NEXT_SEED.set(Some(random.bits()));
    Some(random.bits())
}

pub(super) fn is_inside_a_body() -> bool {
    NEXT_SEED.get().is_some()
}

/// Any of them may have started this thread.
pub(super) fn threads_inside_a_body() -> Vec<Thread> {
    inside().clone()
}

fn inside() -> MutexGuard<'static, Vec<Thread>> {
    INSIDE.lock().unwrap_or_else(PoisonError::into_inner)
}
