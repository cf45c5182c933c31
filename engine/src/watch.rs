//! How a caller follows long work, and ends it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// How far a search has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The size of the smallest complete suite so far. A model with groups or negative levels is
    /// covered in stages, and this is for the current one.
    pub rows: usize,
    /// The search ends early if it reaches this size.
    pub lower_bound: usize,
}

/// Lets a caller follow a search and end it.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Watch {
    /// Called, from any thread, whenever the suite gets smaller.
    pub on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    /// Called, from any thread, with the share of a pass over all tuples that is done, from 0 to 1.
    /// Making a first suite is such a pass, and so is measuring one.
    pub on_share_done: Option<Arc<dyn Fn(f64) + Send + Sync>>,
    /// Once set, the smallest complete suite so far is returned. The first one is always finished.
    pub stop: Option<Arc<AtomicBool>>,
}

impl Watch {
    pub(crate) fn report(&self, progress: Progress) {
        if let Some(on_progress) = &self.on_progress {
            on_progress(progress);
        }
    }

    pub(crate) fn report_share(&self, share: f64) {
        if let Some(on_share_done) = &self.on_share_done {
            on_share_done(share.min(1.0));
        }
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed))
    }
}

impl fmt::Debug for Watch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watch").field("stop", &self.stop).finish_non_exhaustive()
    }
}
