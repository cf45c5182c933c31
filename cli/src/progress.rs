//! What a terminal shows during long work.

use std::io::{IsTerminal, stderr};
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use covary::Progress;
use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::signals::was_signalled;

/// Work that ends sooner shows nothing.
const DELAY: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);

/// A line on standard error that is cleared when this is dropped.
pub(crate) struct Spinner {
    bar: ProgressBar,
    /// What is done of the pass at hand. At 0 it is not shown.
    percent: Arc<AtomicU8>,
    /// Dropping the sender ends the thread.
    ticker: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Spinner {
    pub(crate) fn start(work: &'static str, is_wanted: bool) -> Self {
        let bar = ProgressBar::hidden().with_message(work);
        let percent = Arc::<AtomicU8>::default();
        let ticker = (is_wanted && stderr().is_terminal()).then(|| {
            let ((sender, ended), bar) = (mpsc::channel(), bar.clone());
            let percent = Arc::clone(&percent);
            let waits = move |time| ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            let tick = move || {
                if waits(DELAY) {
                    let style = ProgressStyle::with_template("{spinner} {elapsed} {msg}{prefix}");
                    bar.set_style(style.expect("the template is valid"));
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    while waits(TICK) {
                        if was_signalled() {
                            bar.set_message("finishing the suite; another Ctrl-C gives it up");
                        }
                        bar.set_prefix(match percent.load(Relaxed) {
                            0 => String::new(),
                            percent => format!(", about {percent}% done"),
                        });
                        bar.tick();
                    }
                    bar.finish_and_clear();
                }
            };
            (sender, thread::spawn(tick))
        });
        Self { bar, percent, ticker }
    }

    /// A callback that shows how much of a pass over all tuples is done.
    pub(crate) fn gauge(&self) -> impl Fn(f64) + Send + Sync + use<> {
        let percent = Arc::clone(&self.percent);
        move |share| percent.store((99.0 * share) as u8, Relaxed)
    }

    /// A callback that shows a search's best size so far, and then `hint`.
    pub(crate) fn follower(&self, hint: &'static str) -> impl Fn(Progress) + Send + Sync + use<> {
        let (bar, percent) = (self.bar.clone(), Arc::clone(&self.percent));
        move |Progress { rows, lower_bound, .. }| {
            percent.store(0, Relaxed);
            let [rows, bound] = [rows, lower_bound].map(|count| HumanCount(count as u64));
            bar.set_message(format!("{rows} rows so far, lower bound {bound}{hint}"));
        }
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.ticker.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}
