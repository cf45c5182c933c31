//! Plans that are awaited, so that all their cases share the caller's runtime.

use std::fmt::Debug;
use std::rc::Rc;

use covary_engine::Error;

use super::entry::judge_panic;
use super::exits;
use super::proptest::{Verdict, outcome};
use crate::harness::Invocation;
use crate::panic::catch_each_poll;
use crate::plan::Plan;
use crate::run::{Failure, Summary, awaited, or_report};
use crate::space::Case;

impl<T: Debug + 'static> Plan<T> {
    /// [`run`](Self::run) for an async body. Every case is awaited in the caller's task, under any
    /// runtime, so what was started before lives on. The future is not `Send`.
    ///
    /// ```
    /// use covary::prelude::*;
    /// use tokio::sync::{mpsc, oneshot};
    ///
    /// # tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
    /// let (server, mut requests) = mpsc::channel::<(u8, oneshot::Sender<u8>)>(1);
    /// tokio::spawn(async move {
    ///     while let Some((number, reply)) = requests.recv().await {
    ///         reply.send(number).unwrap();
    ///     }
    /// });
    /// let echoes = async |number| {
    ///     let (reply, answer) = oneshot::channel();
    ///     server.send((number, reply)).await.unwrap();
    ///     assert_eq!(answer.await, Ok(number));
    /// };
    /// exhaustive(0..4).run_async(echoes).await;
    /// # });
    /// ```
    ///
    /// # Panics
    ///
    /// With the report, where [`try_run_async`](Self::try_run_async) gives a [`Failure`].
    #[track_caller]
    pub fn run_async<V: Verdict>(&self, test: impl AsyncFnMut(T) -> V) -> impl Future<Output = ()> {
        let invocation = Invocation::begin(self.settings.name.as_deref());
        let run = self.await_as(invocation.map(Invocation::without_result), test);
        async { drop(or_report(run.await)) }
    }

    /// [`run_async`](Self::run_async), with the result as data.
    ///
    /// # Errors
    ///
    /// As [`try_run`](Self::try_run).
    #[track_caller]
    pub fn try_run_async<V: Verdict>(
        &self,
        test: impl AsyncFnMut(T) -> V,
    ) -> impl Future<Output = Result<Summary, Failure>> {
        self.await_as(Invocation::begin(self.settings.name.as_deref()), test)
    }

    async fn await_as<V: Verdict>(
        &self,
        invocation: Result<Invocation, Error>,
        mut test: impl AsyncFnMut(T) -> V,
    ) -> Result<Summary, Failure> {
        let invocation = invocation?;
        let plan = Rc::new(self.resolve_for(&invocation)?);
        let expected_panic = plan.settings.expected_panic;
        let mut body = async |case: &Case| {
            // A panic while the value is built is never the expected one.
            let value = plan.layout.value(case).take();
            exits::stayed();
            let run = async { outcome(test(value).await) };
            match expected_panic {
                Some(expected) => judge_panic(expected, catch_each_poll(run).await),
                None => run.await,
            }
        };
        awaited::run(Rc::clone(&plan), invocation, &mut body).await
    }
}

/// What the option `one_runtime` expands to. A path, unlike a method, makes the compiler name the
/// feature that is missing.
#[track_caller]
pub fn run<T: Debug + 'static, V: Verdict>(
    plan: &Plan<T>,
    test: impl AsyncFnMut(T) -> V,
) -> impl Future<Output = ()> {
    plan.run_async(test)
}
