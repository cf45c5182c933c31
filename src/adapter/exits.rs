//! Knows by which line a test's body returned an error.
//!
//! An error has no place of its own, and two from different lines are different failures. So the
//! macros wrap each `?` and each returned `Err(..)` in [`leaving`]. They cannot reach a `?` inside
//! most calls of other macros, and put the whole call between [`may_leave`] and [`stayed`].

use std::cell::Cell;
use std::panic::Location;
use std::task::Poll;

use crate::fault::Fault;

thread_local! {
    /// With whether just one error can come from there.
    static EXIT: Cell<Option<(&'static Location<'static>, bool)>> = const { Cell::new(None) };
}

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
        EXIT.set(Some((Location::caller(), true)));
    }
    result
}

/// Notes the caller's line.
#[track_caller]
pub fn may_leave() {
    EXIT.set(Some((Location::caller(), false)));
}

/// Forgets it.
pub fn stayed() {
    EXIT.set(None);
}

/// The failure of a body that has just returned `error`. A report shows it as `message`.
pub(super) fn returned_error(error: &str, message: &str) -> Fault {
    let wording = Fault::unplaced(error).site;
    let Some((exit, is_exact)) = EXIT.take() else {
        return Fault { site: wording, message: message.to_owned() };
    };
    let place = format!("at {}:{}", exit.file(), exit.line());
    let which = if is_exact { format!("column {}", exit.column()) } else { wording };
    let site = format!("failed {place}, {which}");
    Fault { site, message: format!("{message} {place}") }
}
