//! Decides in which process a run's cases are tested, also where this process is itself a child.
//!
//! A child must reach its run with the state that its parent had there. So it repeats the test's
//! earlier runs, but for the forked ones, which left nothing in the parent either.
//!
//! It knows its run by where that is called, by its name and by its levels. Runs that agree in all
//! three, as in a loop, are twins, and only their order tells them apart. A loop over a hash map has
//! another order in each process. So a child runs the twins before its own itself: whatever the
//! order, the child for the last twin has then run them all.

use std::cell::RefCell;
use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::child::{self, cannot_fork};
use super::forked::Forked;
use super::interface::{InProcess, Subject, Tester};
use crate::debug_text::fingerprint;
use crate::env::{ChildRole, ForkId};
use crate::error::Error;
use crate::harness::Invocation;
use crate::panic::or_panic;

/// A run's wish for a child process.
pub(crate) struct Forking {
    /// A hash of what the run's cases mean, which is the same in each process.
    pub(crate) signature: u32,
    pub(crate) timeout: Option<Duration>,
    /// Whether only a process of its own will do, even inside another run's child.
    pub(crate) is_essential: bool,
}

thread_local! {
    /// This test's forked runs so far, and whether each failed.
    static FORKS: RefCell<Vec<(ForkId, bool)>> = const { RefCell::new(Vec::new()) };
}

static IS_SERVING: AtomicBool = AtomicBool::new(false);

/// Gives `run` a tester for `subject`. The result is `None` in a child that has no need of the run.
pub(crate) fn with_tester<C, T, F: From<Error> + Display>(
    subject: &mut dyn Subject<C>,
    invocation: &Invocation,
    forking: Option<Forking>,
    run: impl FnOnce(&mut dyn Tester<C>) -> Result<T, F>,
) -> Result<Option<T>, F> {
    let Some(Forking { signature, timeout, is_essential }) = forking else {
        return run(&mut InProcess(subject)).map(Some);
    };
    if IS_SERVING.load(Ordering::Relaxed) {
        return match is_essential || timeout.is_some() {
            true => {
                Err(cannot_fork("it is inside a plan that forks; fork only one of them").into())
            }
            false => run(&mut InProcess(subject)).map(Some),
        };
    }
    let id = next_fork(invocation, signature);
    match &invocation.env.child {
        Some(role) if role.target == id => {
            IS_SERVING.store(true, Ordering::Relaxed);
            return Err(child::serve(subject, &role.address).into());
        }
        Some(role) if !role.failed.contains(&id) => {
            let is_twin = role.target.key == id.key && !is_essential;
            if is_twin {
                return Ok(Some(or_panic(run(&mut InProcess(subject)))));
            } else if !invocation.returns_result {
                return Ok(None);
            } else if !is_essential {
                return run(&mut InProcess(subject)).map(Some);
            }
        }
        _ => {}
    }
    if std::thread::current().name().is_none() && invocation.thread_name.is_none() {
        return Err(cannot_fork("call covary on the test's own thread").into());
    }

    let failed =
        FORKS.with_borrow(|forks| forks.iter().filter(|fork| fork.1).map(|fork| fork.0).collect());
    let role = ChildRole { target: id, failed, seed: invocation.test_seed, address: String::new() };
    let test = invocation.thread_name.as_deref();
    let result = run(&mut Forked { subject, test, role, timeout, child: None });
    FORKS.with_borrow_mut(|forks| forks.last_mut().map(|fork| fork.1 = result.is_err()));
    result.map(Some)
}

fn next_fork(invocation: &Invocation, signature: u32) -> ForkId {
    let Invocation { location, thread_name, given_name, .. } = invocation;
    let caller = fingerprint(&format!("{location} {thread_name:?} {given_name:?}"));
    let key = u64::from(caller) << 32 | u64::from(signature);
    FORKS.with_borrow_mut(|forks| {
        let id = ForkId { key, repeat: forks.iter().filter(|(id, _)| id.key == key).count() };
        forks.push((id, false));
        id
    })
}
