//! The threads of the feature `accelerated`. They start with the first job that is worth them.

use std::sync::LazyLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::threads;

/// The counted work that pays for waking a thread. Tests split every job.
const WORK_PER_PART: u64 = if cfg!(test) { 1 } else { 1_000_000 };

/// `None` where the system has no threads to give.
static POOL: LazyLock<Option<ThreadPool>> =
    LazyLock::new(|| ThreadPoolBuilder::new().num_threads(threads()).build().ok());

fn is_on_worker() -> bool {
    rayon::current_thread_index().is_some()
}

/// Into how many parts a job of this much counted work is best split.
pub(crate) fn parts_for(work: u64) -> usize {
    match usize::try_from(work / WORK_PER_PART).unwrap_or(usize::MAX) {
        ..2 => 1,
        most if is_on_worker() => most.min(rayon::current_num_threads()),
        _ if cfg!(test) => 1,
        most => most.min(threads()),
    }
}

/// Runs a `job` of so many `parts` where [`each`] can share them out.
pub(crate) fn on_workers(parts: usize, job: &mut (dyn FnMut() + Send)) {
    match (parts > 1 && !is_on_worker()).then(|| POOL.as_ref()).flatten() {
        Some(pool) => pool.install(job),
        None => job(),
    }
}

pub(crate) fn each<T: Send>(parts: &mut [T], work: &(dyn Fn(&mut T) + Sync)) {
    if parts.len() > 1 && is_on_worker() {
        parts.par_iter_mut().for_each(work);
    } else {
        parts.iter_mut().for_each(work);
    }
}

/// Runs `job` as a machine with this many cores would, if the job were large.
#[cfg(test)]
pub(crate) fn with_threads<R: Send>(threads: usize, job: impl FnOnce() -> R + Send) -> R {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}
