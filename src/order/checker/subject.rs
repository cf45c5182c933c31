//! A checker's tests as a subject for a tester. An order is a batch of steps.

use std::cell::RefCell;
use std::{io, thread};

use covary_engine::{Error, ErrorKind};

use crate::adapter::{self, Verdict};
use crate::harness::inside_body;
use crate::panic;
use crate::tester::{Outcome, Subject};

type TestBody<'a, S> = dyn Fn(&mut S, &str, u64) -> io::Result<Outcome> + 'a;

#[derive(Debug, Clone, Copy)]
pub(crate) enum OrderStep {
    MakeState,
    /// By its place among the declared ones.
    Test(usize),
    DropState,
}

/// The user's code.
pub(super) struct Tests<'a, S> {
    start: Box<dyn Fn() -> S + 'a>,
    bodies: Vec<Box<TestBody<'a, S>>>,
}

impl<'a, S> Tests<'a, S> {
    pub(super) fn new(start: impl Fn() -> S + 'a) -> Self {
        Self { start: Box::new(start), bodies: Vec::new() }
    }

    pub(super) fn add<V: Verdict>(&mut self, test: impl Fn(&mut S) -> V + Send + 'a)
    where
        S: Send,
    {
        // Borrowed mutably, a closure need only be `Send` to leave its thread, and not `Sync`.
        let test = RefCell::new(test);
        self.bodies.push(Box::new(move |state, name, seed| {
            let test = &mut *test.borrow_mut();
            on_fresh_thread(name, move || caught(seed, || adapter::outcome(test(state))))
        }));
    }
}

pub(super) struct OrderSubject<'s, 'a, S> {
    pub(super) tests: &'s Tests<'a, S>,
    /// In the declared order.
    pub(super) names: &'s [String],
    /// For the plans that the tests start.
    pub(super) seed: u64,
    pub(super) state: Option<S>,
}

impl<S> Subject<OrderStep> for OrderSubject<'_, '_, S> {
    fn run(&mut self, step: &OrderStep) -> Result<Outcome, Error> {
        let &OrderStep::Test(test) = step else {
            return Ok(caught(self.seed, || {
                self.state = matches!(step, OrderStep::MakeState).then(&self.tests.start);
                Outcome::Pass
            }));
        };
        let (name, state) =
            (&self.names[test], self.state.as_mut().expect("each order makes its state"));
        self.tests.bodies[test](state, name, self.seed).map_err(|cause| {
            Error::new(ErrorKind::Io, format!("cannot start a thread for `{name}`: {cause}"))
        })
    }

    /// By name, since another process may have declared the tests in another order.
    fn encode(&self, step: &OrderStep) -> Result<String, Error> {
        Ok(match *step {
            OrderStep::MakeState => "make".to_owned(),
            OrderStep::Test(test) => format!("{:?}", self.names[test]),
            OrderStep::DropState => "drop".to_owned(),
        })
    }

    fn decode(&mut self, line: &str) -> Option<OrderStep> {
        let plain = || self.names.iter().position(|name| line.get(1..line.len() - 1) == Some(name));
        let escaped = || self.names.iter().position(|name| format!("{name:?}") == line);
        match line {
            "make" => Some(OrderStep::MakeState),
            "drop" => Some(OrderStep::DropState),
            _ if line.contains('\\') => escaped().map(OrderStep::Test),
            _ => plain().map(OrderStep::Test),
        }
    }
}

/// As under libtest, so that thread-local values start clean. `test` must not unwind.
fn on_fresh_thread(name: &str, test: impl FnOnce() -> Outcome + Send) -> io::Result<Outcome> {
    thread::scope(|scope| {
        let thread =
            thread::Builder::new().name(name.replace('\0', "")).spawn_scoped(scope, test)?;
        // Unlike the end of the scope, this waits for the thread-local destructors too.
        Ok(thread.join().unwrap_or_else(|payload| std::panic::resume_unwind(payload)))
    })
}

fn caught(seed: u64, step: impl FnOnce() -> Outcome) -> Outcome {
    inside_body(seed, || panic::catch(step).unwrap_or_else(Outcome::Fail))
}
