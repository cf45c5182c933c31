//! Catches panics without printing them.
//!
//! The panic hook belongs to the whole process, and tests run in parallel. So it is wrapped once,
//! for good, and the wrapper stays silent only on a thread that is inside [`catch`].

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::outcome::Fault;

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static LAST_SITE: RefCell<Option<String>> = const { RefCell::new(None) };
}

pub(crate) fn catch<R>(run: impl FnOnce() -> R) -> Result<R, Fault> {
    static WRAP_HOOK: Once = Once::new();
    WRAP_HOOK.call_once(|| {
        let outer = panic::take_hook();
        panic::set_hook(Box::new(move |info| match IS_CATCHING.try_with(Cell::get) {
            Ok(true) => LAST_SITE.set(info.location().map(ToString::to_string)),
            _ => outer(info),
        }));
    });

    let was_catching = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(run));
    IS_CATCHING.set(was_catching);
    let site = LAST_SITE.take();
    result.map_err(|payload| {
        let text = (payload.downcast_ref::<&str>().copied())
            .or_else(|| payload.downcast_ref::<String>().map(String::as_str))
            .unwrap_or("a payload that is not text");
        // There is no site if the panic was resumed, or the hook has been replaced since.
        let site = site.map_or("panicked".to_owned(), |site| format!("panicked at {site}"));
        Fault { message: format!("{site}: {text}"), site }
    })
}
