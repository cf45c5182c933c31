//! The bodies that this thread is running, for the functions that a body may call.

use std::cell::RefCell;
use std::rc::Rc;

use super::row_terms::RowTerms;
use crate::space::{Drawer, Note};

pub(super) struct Running {
    pub(super) row: RowTerms,
    pub(super) drawer: RefCell<Drawer>,
}

/// The outermost first.
#[derive(Clone, Default)]
pub(super) struct Bodies(pub(super) Vec<Rc<Running>>);

thread_local!(static BODIES: RefCell<Bodies> = RefCell::default());

impl Bodies {
    pub(super) fn of_thread() -> Self {
        BODIES.try_with(|bodies| bodies.borrow().clone()).unwrap_or_default()
    }

    /// Tells each of them, since the cases of an inner plan are a part of the outer one's.
    pub(super) fn note(&self, note: &Note) {
        for drawer in self.0.iter().filter_map(|running| running.drawer.try_borrow().ok()) {
            drawer.note(note.clone());
        }
    }

    /// Runs `body`, which must not unwind.
    pub(super) fn with(running: &Rc<Running>, body: &mut dyn FnMut()) {
        BODIES.with_borrow_mut(|bodies| bodies.0.push(Rc::clone(running)));
        body();
        BODIES.with_borrow_mut(|bodies| bodies.0.pop());
    }

    /// Trades places with the thread's.
    #[cfg(feature = "async")]
    pub(super) fn swap(&mut self) {
        BODIES.with_borrow_mut(|bodies| std::mem::swap(bodies, self));
    }
}
