//! Decides in which process a run's cases are tested, also where this process is itself a child.
//!
//! A child must reach its run with the state that its parent had there. So it repeats the test's
//! earlier runs, but skips the forked ones, which left nothing in the parent either. If the test
//! looks at the result of such a run, the child forks for it in turn.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use covary_engine::Error;

use super::child::{self, cannot_fork};
use super::forked::Forked;
use super::interface::{InProcess, Subject, Tester};
use super::twins::TwinCheck;
use crate::debug_text::fingerprint;
use crate::env::{ChildRole, ForkId};
use crate::harness::Invocation;

/// A run's wish for a child process.
pub(crate) struct Forking {
    /// A hash of what the run's cases mean, which is the same in each process.
    pub(crate) signature: u32,
    pub(crate) timeout: Option<Duration>,
    /// Whether only a process of its own will do, even inside another run's child.
    pub(crate) is_essential: bool,
}

thread_local! {
    /// This test's forked runs so far, and whether each passed.
    static FORKS: RefCell<Vec<(ForkId, bool)>> = const { RefCell::new(Vec::new()) };
}

static IS_SERVING: AtomicBool = AtomicBool::new(false);

/// Gives `run` a tester for `subject`. The result is `None` in a child that has no need of the run.
pub(crate) fn with_tester<C, T, F: From<Error>>(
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
    let (mut earlier, parent) = (FORKS.with_borrow(Vec::clone), &invocation.env.child);
    let id = fork_id(invocation, signature, &earlier);
    FORKS.with_borrow_mut(|forks| forks.push((id, false)));
    if let Some(role) = parent {
        if role.target == id || (role.serves_twins && role.target.key == id.key) {
            IS_SERVING.store(true, Ordering::Relaxed);
            child::serve(subject, &role.address)?;
            IS_SERVING.store(false, Ordering::Relaxed);
        }
        if !invocation.returns_result {
            return Ok(None);
        }
        // The runs have another order here. If each child forked for the others, none would end.
        if !role.earlier.contains(&id) {
            return run(&mut InProcess(subject)).map(Some);
        }
        earlier.retain(|(fork, _)| role.earlier.contains(fork));
    }
    if std::thread::current().name().is_none() && invocation.thread_name.is_none() {
        return Err(cannot_fork("call covary on the test's own thread").into());
    }

    let (test, seed) = (invocation.thread_name.as_deref(), invocation.test_seed);
    // If a twin has failed, the test knows already.
    let have_twins_passed =
        earlier.iter().all(|&(fork, has_passed)| has_passed || fork.key != id.key);
    let checks_twins = id.repeat > 0 && have_twins_passed && parent.is_none();
    let earlier = earlier.into_iter().map(|(fork, _)| fork).collect();
    let role = ChildRole { target: id, serves_twins: false, earlier, seed, address: String::new() };
    let sittings = checks_twins.then(Vec::new);
    let mut forked = Forked { subject, test, role, timeout, child: None, sittings };
    let result = run(&mut forked)?;
    TwinCheck { test, role: &forked.role, timeout }
        .run(forked.sittings.as_deref().unwrap_or_default())?;
    FORKS.with_borrow_mut(|forks| forks.last_mut().map(|fork| fork.1 = true));
    Ok(Some(result))
}

fn fork_id(invocation: &Invocation, signature: u32, earlier: &[(ForkId, bool)]) -> ForkId {
    let Invocation { location, thread_name, given_name, .. } = invocation;
    let caller = fingerprint(&format!("{location} {thread_name:?} {given_name:?}"));
    let key = u64::from(caller) << 32 | u64::from(signature);
    ForkId { key, repeat: earlier.iter().filter(|(id, _)| id.key == key).count() }
}
