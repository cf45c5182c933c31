//! What a terminal shows during long work, and Ctrl-C.

use std::io::{IsTerminal, stderr};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use covary::Progress;
use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};
use signal_hook::consts::SIGINT;
use signal_hook::flag;

use crate::error::CommandError;
use crate::process;

/// Work that ends sooner shows nothing.
const DELAY: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// A line on standard error that is cleared when this is dropped.
pub(crate) struct Spinner {
    bar: ProgressBar,
    /// Dropping the sender ends the thread.
    ticker: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Spinner {
    pub(crate) fn start(work: &'static str, is_wanted: bool) -> Self {
        let bar = ProgressBar::hidden().with_message(work);
        let ticker = (is_wanted && stderr().is_terminal()).then(|| {
            let ((sender, ended), bar) = (mpsc::channel(), bar.clone());
            let waits = move |time| ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            let tick = move || {
                if waits(DELAY) {
                    let style = ProgressStyle::with_template("{spinner} {elapsed} {msg}");
                    bar.set_style(style.expect("the template is valid"));
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    while waits(TICK) {
                        if INTERRUPTED.load(Ordering::Relaxed) {
                            bar.set_message("finishing the suite; another Ctrl-C gives it up");
                        }
                        bar.tick();
                    }
                    bar.finish_and_clear();
                }
            };
            (sender, thread::spawn(tick))
        });
        Self { bar, ticker }
    }

    /// A callback that shows a search's best size so far, and then `hint`.
    pub(crate) fn follower(&self, hint: &'static str) -> impl Fn(Progress) + Send + Sync + use<> {
        let bar = self.bar.clone();
        move |Progress { rows, lower_bound, .. }| {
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

/// A flag that the first Ctrl-C sets. The second ends the process, since the first complete
/// suite of a large model may still be far off.
pub(crate) fn stop_on_interrupt() -> Result<Arc<AtomicBool>, CommandError> {
    // Handlers run in this order, so the first sees only what an earlier signal has set.
    let code = process::INTERRUPTED.into();
    flag::register_conditional_shutdown(SIGINT, code, Arc::clone(&INTERRUPTED))?;
    flag::register(SIGINT, Arc::clone(&INTERRUPTED))?;
    Ok(Arc::clone(&INTERRUPTED))
}
