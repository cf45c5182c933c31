//! What a test may ask for while it runs: a value, the next step of a model, a count of its cases.

use std::any::TypeId;

use covary_engine::{Error, ErrorKind};

use super::report::or_report;
use super::running::Bodies;
use crate::space::{Cover, Drawer, Erased, Generator, Note, Space, each};

/// A value of `space`, for a body that knows only now what it needs. It is shrunk, shown and saved
/// as an argument is. It is steered and not covered: no level of it is certain to come.
///
/// For a proptest strategy, write `draw(sample(strategy))`.
///
/// ```
/// use covary::prelude::*;
///
/// pairwise(each::<Vec<u8>>()).run(|mut list| {
///     while !list.is_empty() {
///         let at = draw(0..list.len());
///         let element = list[at];
///         assert_eq!(list.swap_remove(at), element);
///     }
/// });
/// ```
///
/// # Panics
///
/// If `space` has no value, or this thread is not running a test's body.
#[track_caller]
pub fn draw<S: Space>(space: S) -> S::Value {
    or_report(erased_draw(&space.into_space().generator)).take()
}

fn erased_draw(generator: &Generator) -> Result<Erased, Error> {
    with_drawer("draw", &mut |drawer| drawer.draw(generator).map(Some)).map(Option::unwrap)
}

/// The next operation for a model, or `None` where this case's steps end. It is one that
/// `precondition` allows, so no case is rejected.
///
/// Each pair of variants that was possible in a row is run in a row, and longer runs at a higher
/// strength. A variant that was never possible fails the test. One that only wraps another enum
/// counts as each variant of that.
///
/// ```
/// use covary::prelude::*;
///
/// #[derive(Debug, Cover)]
/// enum Op {
///     Push(u8),
///     Pop,
/// }
///
/// pairwise(()).run(|()| {
///     let (mut stack, mut depth) = (Vec::new(), 0);
///     while let Some(op) = step(|op| depth > 0 || matches!(op, Op::Push(_))) {
///         match op {
///             Op::Push(byte) => (_, depth) = (stack.push(byte), depth + 1),
///             Op::Pop => (_, depth) = (stack.pop().unwrap(), depth - 1),
///         }
///         assert_eq!(stack.len(), depth);
///     }
/// });
/// ```
///
/// # Panics
///
/// If this thread is not running a test's body.
#[track_caller]
pub fn step<T: Cover>(mut precondition: impl FnMut(&T) -> bool) -> Option<T> {
    let mut is_possible =
        |value: &Erased| value.as_any().downcast_ref().is_some_and(&mut precondition);
    let operations: (_, fn() -> _) = (TypeId::of::<T>(), || each::<T>().generator);
    or_report(with_drawer("step", &mut |drawer| drawer.step(operations, &mut is_possible)))
        .map(Erased::take)
}

type DrawResult = Result<Option<Erased>, Error>;

fn with_drawer(function: &str, ask: &mut dyn FnMut(&mut Drawer) -> DrawResult) -> DrawResult {
    let error = |place| Error::new(ErrorKind::Behaviour, format!("`{function}` {place}"));
    let running = Bodies::of_thread().0.pop();
    let running =
        running.ok_or_else(|| error("is for the body of a covary test, on its own thread"))?;
    let drawer = running.drawer.try_borrow_mut();
    ask(&mut *drawer.map_err(|_| error("cannot be called from a precondition or a space"))?)
}

/// Counts the running case as one that got here. It takes a label as `format!` does, or else is
/// called by its file and line.
///
/// The [`Summary`](crate::Summary) has the counts, and [`must_reach`](crate::Plan::must_reach) fails
/// a test that no case brought here. On a thread that runs no body, it does nothing.
///
/// ```
/// use covary::prelude::*;
///
/// let summary = pairwise(each::<String>()).must_reach(["a number"]).try_run(|text| {
///     if text.parse::<u8>().is_ok() {
///         reached!("a number");
///     }
/// })?;
/// assert!(summary.reached().all(|(label, cases)| label == "a number" && cases > 0));
/// # Ok::<(), covary::Failure>(())
/// ```
#[macro_export]
macro_rules! reached {
    () => { $crate::reached!("{}:{}", ::core::file!(), ::core::line!()) };
    ($($label:tt)+) => { $crate::__private::reached($crate::__private::std::format!($($label)+)) };
}

/// What [`reached!`](crate::reached!) expands to.
pub fn reached(label: String) {
    Bodies::of_thread().note(&Note::Reached(label));
}
