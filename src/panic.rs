//! Catches panics without printing them.
//!
//! The panic hook belongs to the whole process, and tests run in parallel. So it is wrapped once,
//! for good, and the wrapper stays silent only on a thread that is inside [`catch`].

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::Once;

use crate::fault::Fault;

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static IS_LOUD: Cell<bool> = const { Cell::new(false) };
    static HAS_RAISED: Cell<bool> = const { Cell::new(false) };
    static LAST: RefCell<Option<Fault>> = const { RefCell::new(None) };
}

pub(crate) fn catch<R>(run: impl FnOnce() -> R) -> Result<R, Fault> {
    wrap_hook();
    let was_catching = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(run));
    IS_CATCHING.set(was_catching);
    let last = LAST.take();
    // The hook saw nothing if the panic came from another thread, or it has been replaced since.
    result.map_err(|payload| fault(last.map_or("panicked".to_owned(), |last| last.site), &*payload))
}

/// [`catch`], which also tells whether the panic was covary's own, from [`or_panic`].
pub(crate) fn catch_and_tell_whose<R>(run: impl FnOnce() -> R) -> Result<R, (Fault, bool)> {
    HAS_RAISED.set(false);
    catch(run).map_err(|fault| (fault, HAS_RAISED.get()))
}

/// [`catch_and_tell_whose`], around each poll of `future`.
#[cfg(any(feature = "async", feature = "fixture"))]
pub(crate) async fn catch_each_poll<R>(
    future: impl Future<Output = R>,
) -> Result<R, (Fault, bool)> {
    use std::future::poll_fn;
    use std::pin::pin;
    use std::task::Poll;

    let mut future = pin!(future);
    poll_fn(|context| match catch_and_tell_whose(|| future.as_mut().poll(context)) {
        Ok(poll) => poll.map(Ok),
        Err(panic) => Poll::Ready(Err(panic)),
    })
    .await
}

/// Whether a thread is inside [`catch`], and inside [`loudly`].
#[cfg(feature = "async")]
#[derive(Default)]
pub(crate) struct Catching(bool, bool);

#[cfg(feature = "async")]
impl Catching {
    /// Trades places with the thread's.
    pub(crate) fn swap(&mut self) {
        *self = Self(IS_CATCHING.replace(self.0), IS_LOUD.replace(self.1));
    }
}

/// Lets the panics that are caught inside `run` print too, with their backtraces.
pub(crate) fn loudly<R>(run: impl FnOnce() -> R) -> R {
    IS_LOUD.set(true);
    let result = run();
    IS_LOUD.set(false);
    result
}

/// The value, or else a panic whose message is the error's text alone.
#[track_caller]
pub(crate) fn or_panic<T>(result: Result<T, impl Display>) -> T {
    match result {
        Ok(value) => value,
        Err(report) => {
            HAS_RAISED.set(true);
            panic!("{report}")
        }
    }
}

fn wrap_hook() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let outer = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_CATCHING.get() || record(info) {
                outer(info);
            }
        }));
    });
}

/// Tells whether the panic should print.
fn record(info: &PanicHookInfo<'_>) -> bool {
    let site = info.location().map_or("panicked".to_owned(), |at| format!("panicked at {at}"));
    let this = fault(site, info.payload());
    // With these words the standard library aborts, and the message would be lost.
    let is_fatal =
        ["panic in a destructor during cleanup", "panic in a function that cannot unwind"]
            .iter()
            .any(|words| this.message.ends_with(words));
    let earlier = LAST.replace(Some(this.clone())).filter(|_| is_fatal);
    // Straight to standard error: what libtest has captured is lost with the process.
    if let Some(Fault { message, .. }) = earlier.or(cfg!(panic = "abort").then_some(this)) {
        let _ = writeln!(std::io::stderr(), "covary: {message}");
    }
    is_fatal || IS_LOUD.get()
}

fn fault(site: String, payload: &dyn Any) -> Fault {
    let text = (payload.downcast_ref::<&str>().copied())
        .or_else(|| payload.downcast_ref::<String>().map(String::as_str))
        .unwrap_or("a payload that is not text");
    Fault { message: format!("{site}: {text}"), site }
}
