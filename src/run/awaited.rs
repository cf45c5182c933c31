//! The one runner, for a body that must be awaited.
//!
//! The runner is ordinary blocking code, and cannot move to a thread since plans are not `Send`. So
//! it runs as a coroutine, on a stack of its own. It suspends with each request for the body, which
//! the caller's task then awaits. So the body may borrow, and uses the caller's runtime.

use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use covary_engine::{Error, ErrorKind, LevelId, Row};

use super::case_subject::Body;
use super::report::{Failure, Summary};
use super::row_loop::Duty;
use super::running::Bodies;
use super::session;
use crate::harness::{Invocation, swap_nested_seed};
use crate::panic::{Catching, catch_each_poll, or_panic};
use crate::plan::ResolvedPlan;
use crate::space::Case;
use crate::tester::Outcome;

/// As much as a main thread has. Only the pages that are used take memory.
const STACK_BYTES: usize = 8 << 20;

/// [`Body`], with steps that are awaited.
pub(crate) trait AsyncBody {
    async fn run(&mut self, case: &Case) -> Result<Outcome, Error>;

    fn cost_key(&self, _row: &[LevelId]) -> Vec<usize> {
        Vec::new()
    }

    fn can_reset(&self) -> bool {
        false
    }

    async fn reset(&mut self) -> Result<(), Error> {
        Ok(())
    }
}

impl<F: AsyncFnMut(&Case) -> Outcome> AsyncBody for F {
    async fn run(&mut self, case: &Case) -> Result<Outcome, Error> {
        Ok(self(case).await)
    }
}

pub(crate) async fn run(
    plan: Rc<ResolvedPlan>,
    invocation: Invocation,
    body: &mut impl AsyncBody,
) -> Result<Summary, Failure> {
    let mut runner = SuspendedRunner::new(plan, invocation, body.can_reset())?;
    let mut reply = BodyReply::Ended(Ok(Outcome::Pass));
    loop {
        if let BodyReply::Ended(Ok(Outcome::Fail(fault))) = &reply {
            runner.first_error.get_or_insert_with(|| fault.message.clone());
        }
        reply = match runner.resume(reply) {
            CoroutineResult::Return(result) => return result,
            CoroutineResult::Yield(BodyRequest::CostKey(row)) => {
                BodyReply::CostKey(body.cost_key(&row))
            }
            CoroutineResult::Yield(BodyRequest::Reset) => {
                BodyReply::Ended(runner.state.around(body.reset()).await.map(|()| Outcome::Pass))
            }
            CoroutineResult::Yield(BodyRequest::Run(case)) => {
                let result = runner.state.around(catch_each_poll(body.run(&case))).await;
                BodyReply::Ended(result.unwrap_or_else(|(fault, _)| Ok(Outcome::Fail(fault))))
            }
        };
    }
}

enum BodyRequest {
    Run(Case),
    CostKey(Row),
    Reset,
}

enum BodyReply {
    Ended(Result<Outcome, Error>),
    CostKey(Vec<usize>),
    /// The future was dropped.
    Cancelled,
}

struct SuspendedRunner {
    coroutine: Coroutine<BodyReply, BodyRequest, Result<Summary, Failure>>,
    state: TaskState,
    invocation: Invocation,
    first_error: Option<String>,
}

impl SuspendedRunner {
    fn new(plan: Rc<ResolvedPlan>, invocation: Invocation, can_reset: bool) -> Result<Self, Error> {
        let stack = DefaultStack::new(STACK_BYTES).map_err(|cause| {
            Error::new(ErrorKind::Io, format!("cannot allocate a stack: {cause}"))
        })?;
        // A coroutine's closure may hold at most a kilobyte.
        let job = Box::new((plan, invocation.clone()));
        let coroutine = Coroutine::with_stack(stack, move |yielder, _| {
            let (plan, invocation) = *{ job };
            session::run(&plan, &invocation, Duty::All, &mut RemoteBody { yielder, can_reset })
        });
        let state = TaskState { bodies: Bodies::of_thread(), ..TaskState::default() };
        Ok(Self { coroutine, state, invocation, first_error: None })
    }

    fn resume(
        &mut self,
        reply: BodyReply,
    ) -> CoroutineResult<BodyRequest, Result<Summary, Failure>> {
        self.state.during(|| self.coroutine.resume(reply))
    }
}

/// Left to itself, the coroutine would be unwound, which the runner would take for a failing case.
impl Drop for SuspendedRunner {
    fn drop(&mut self) {
        let is_half_way = self.coroutine.started() && !self.coroutine.done();
        while is_half_way && !self.coroutine.done() {
            self.resume(BodyReply::Cancelled);
        }
        // A timeout around the plan must not hide what it did not run, or what it had found.
        match &self.first_error {
            _ if !is_half_way || std::thread::panicking() => {}
            None => or_panic(Err(format!(
                "the future of {} was dropped before all its cases had run",
                self.invocation.name
            ))),
            Some(error) => or_panic(Err(format!(
                "{} failed, and its future was dropped before the report was ready\nerror: {error}",
                self.invocation.name
            ))),
        }
    }
}

/// The body, as the coroutine sees it.
struct RemoteBody<'a> {
    yielder: &'a Yielder<BodyReply, BodyRequest>,
    can_reset: bool,
}

impl RemoteBody<'_> {
    fn ask(&self, request: BodyRequest) -> Result<Outcome, Error> {
        match self.yielder.suspend(request) {
            BodyReply::Ended(result) => result,
            _ => Err(Error::new(ErrorKind::Setting, "the test was cancelled")),
        }
    }
}

impl Body for RemoteBody<'_> {
    fn run(&mut self, case: &Case) -> Result<Outcome, Error> {
        self.ask(BodyRequest::Run(case.clone()))
    }

    fn cost_key(&self, row: &[LevelId]) -> Vec<usize> {
        match self.yielder.suspend(BodyRequest::CostKey(row.to_vec())) {
            BodyReply::CostKey(key) => key,
            _ => Vec::new(),
        }
    }

    fn can_reset(&self) -> bool {
        self.can_reset
    }

    fn reset(&mut self) -> Result<(), Error> {
        self.ask(BodyRequest::Reset).map(drop)
    }
}

/// What the runner keeps in thread-local values around a body. The thread's other tasks must not
/// see it: their panics would go unprinted, and their plans would count as nested.
#[derive(Default)]
struct TaskState {
    catching: Catching,
    nested_seed: Option<u64>,
    bodies: Bodies,
}

impl TaskState {
    fn swap(&mut self) {
        self.catching.swap();
        swap_nested_seed(&mut self.nested_seed);
        self.bodies.swap();
    }

    fn during<R>(&mut self, run: impl FnOnce() -> R) -> R {
        struct SwapBack<'a>(&'a mut TaskState);
        impl Drop for SwapBack<'_> {
            fn drop(&mut self) {
                self.0.swap();
            }
        }
        self.swap();
        let _even_if_it_panics = SwapBack(self);
        run()
    }

    async fn around<R>(&mut self, future: impl Future<Output = R>) -> R {
        let mut future = pin!(future);
        poll_fn(|context| self.during(|| future.as_mut().poll(context))).await
    }
}
