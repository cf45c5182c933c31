//! Runs a test on a thread of its own, as libtest does, so that its thread-local values start clean.
//!
//! `Checker::test` takes closures that are not `Send`, and must go on doing so. Generic code cannot
//! ask whether a type is `Send` and then rely on it without `unsafe`, so this file has the crate's
//! only use of that. A test that is not `Send` runs on the calling thread.

use std::cell::Cell;
use std::iter::FusedIterator;
use std::marker::PhantomData;

/// `work` must not unwind.
pub(super) fn run<F: FnOnce() -> R, R: Send>(name: &str, work: F) -> std::io::Result<R> {
    match ProvedSend::new(work) {
        Ok(work) => std::thread::scope(|scope| {
            let builder = std::thread::Builder::new().name(name.replace('\0', ""));
            let thread = builder.spawn_scoped(scope, move || work.into_inner()())?;
            // Unlike the end of the scope, this waits for the thread-local destructors too.
            Ok(thread.join().unwrap_or_else(|payload| std::panic::resume_unwind(payload)))
        }),
        Err(work) => Ok(work()),
    }
}

struct ProvedSend<T>(T);

// SAFETY: `new` makes one only after it has seen that `T` is `Send`.
#[expect(unsafe_code, reason = "see the top of this file")]
unsafe impl<T> Send for ProvedSend<T> {}

impl<T> ProvedSend<T> {
    /// `Fuse` promises never to ask its iterator again after `None`, unless that is a
    /// `FusedIterator`, and a `SendProbe` is one only if `T` is `Send`. So a second call is proof. A
    /// library that never makes it would leave each test on the calling thread, which is safe.
    fn new(value: T) -> Result<Self, T> {
        let calls = Cell::new(0);
        let mut probe = SendProbe::<T>(&calls, PhantomData).fuse();
        let _ = (probe.next(), probe.next());
        if calls.get() == 2 { Ok(Self(value)) } else { Err(value) }
    }

    fn into_inner(self) -> T {
        self.0
    }
}

struct SendProbe<'a, T>(&'a Cell<u8>, PhantomData<T>);

impl<T> Iterator for SendProbe<'_, T> {
    type Item = ();

    fn next(&mut self) -> Option<()> {
        self.0.set(self.0.get() + 1);
        None
    }
}

impl<T: Send> FusedIterator for SendProbe<'_, T> {}

#[cfg(test)]
mod tests {
    use std::rc::Rc;
    use std::thread::current;

    use super::*;

    #[test]
    fn only_what_is_send_leaves_its_thread() {
        let (here, mut number, shared) = (current().id(), 1, Rc::new(1));
        let with_a_number = run("a", || (number += 1, current().id()).1).unwrap();
        let with_an_rc = run("b", || (Rc::clone(&shared), current().id()).1).unwrap();
        assert_eq!((with_a_number == here, with_an_rc == here, number), (false, true, 2));
    }
}
