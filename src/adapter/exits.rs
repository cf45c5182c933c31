//! Knows by which line a test's body returned an error.
//!
//! An error has no place of its own, and two from different lines are different failures. So the
//! macros wrap each `?` and `return Err(..)` in [`leaving`]. They cannot reach a `?` inside another
//! macro's call, and put the whole call between [`may_leave`] and [`stayed`].

use std::cell::Cell;
use std::panic::Location;
use std::task::Poll;

use crate::fault::Fault;

thread_local!(static EXIT: Cell<Option<&'static Location<'static>>> = const { Cell::new(None) });

/// What `?` applies to.
#[diagnostic::on_unimplemented(message = "the `?` operator cannot be applied to `{Self}`")]
pub trait Fallible {
    /// Whether it makes the body return an error.
    fn is_error(&self) -> bool {
        false
    }
}

impl<T, E> Fallible for Result<T, E> {
    fn is_error(&self) -> bool {
        self.is_err()
    }
}

impl<T> Fallible for Option<T> {}
impl<T> Fallible for Poll<T> {}

/// `result`, after noting the caller's line if it is an error.
#[track_caller]
pub fn leaving<R: Fallible>(result: R) -> R {
    if result.is_error() {
        may_leave();
    }
    result
}

/// Notes the caller's line.
#[track_caller]
pub fn may_leave() {
    EXIT.set(Some(Location::caller()));
}

/// Forgets it.
pub fn stayed() {
    EXIT.set(None);
}

/// `marked(may_leave(), call!(..))` does both around an expression.
pub fn marked<T>((): (), value: T) -> T {
    stayed();
    value
}

/// The failure of a body that has just returned `error`.
pub(super) fn returned_error(error: &str) -> Fault {
    match EXIT.take() {
        Some(exit) => {
            let place = format!("{}:{}", exit.file(), exit.line());
            Fault { site: format!("failed at {place}"), message: format!("{error} at {place}") }
        }
        None => Fault::unplaced(error),
    }
}
