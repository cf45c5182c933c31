//! Without the feature `accelerated`, a job is one part on the calling thread.

pub(crate) fn parts_for(_work: u64) -> usize {
    1
}

pub(crate) fn on_workers(_parts: usize, job: &mut (dyn FnMut() + Send)) {
    job();
}

pub(crate) fn each<T>(parts: &mut [T], work: &(dyn Fn(&mut T) + Sync)) {
    for part in parts {
        work(part);
    }
}
