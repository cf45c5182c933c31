//! Cases that share one runtime, and those that do not.

use std::pin::pin;
use std::sync::OnceLock;
use std::task::{Context, Waker};

use covary::prelude::*;
use proptest::prelude::*;
use tokio::sync::{mpsc, oneshot};

use crate::{Io, causes, lines_with, run_ignored, unsaved};

type Server = mpsc::Sender<(u8, oneshot::Sender<u8>)>;

fn start_server() -> Server {
    let (server, mut requests): (Server, _) = mpsc::channel(1);
    tokio::spawn(async move {
        while let Some((number, reply)) = requests.recv().await {
            reply.send(number % 100).unwrap();
        }
    });
    server
}

async fn echo(server: &Server, number: u8) -> u8 {
    let (reply, answer) = oneshot::channel();
    server.send((number, reply)).await.expect("the server is up");
    answer.await.unwrap()
}

#[covary::test(one_runtime, config = unsaved())]
#[tokio::test]
#[should_panic(expected = "minimal case: io = Direct, number = 100")]
async fn a_server_outlives_the_case_that_started_it(io: Io, #[sample(any::<u8>())] number: u8) {
    static SERVER: OnceLock<Server> = OnceLock::new();
    let answer = echo(SERVER.get_or_init(start_server), number).await;
    prop_assert!(io != Io::Direct || answer == number);
}

#[covary::test(config = unsaved())]
#[tokio::test]
#[ignore = "another test runs it"]
async fn loses_its_server(_io: Io) {
    static SERVER: OnceLock<Server> = OnceLock::new();
    echo(SERVER.get_or_init(start_server), 0).await;
}

#[test]
fn an_innocent_case_is_not_blamed() {
    let ran = run_ignored("awaited::loses_its_server", &[], &[]);
    assert!(!ran.passed && lines_with(&ran.stdout, "cause: ").is_empty());
    let note = lines_with(&ran.stdout, "note: a case that had passed now fails too").concat();
    assert!(note.ends_with("`one_runtime` keeps them"), "{}", ran.stdout);
}

fn block_on<F: Future>(future: F) -> F::Output {
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(future)
}

#[covary::test(one_runtime, block_on = block_on, fork, config = unsaved())]
#[should_panic(expected = "minimal case: T = u16, io = Mmap\nerror: the process ended")]
async fn a_crash_is_found_in_a_child<#[cover(u8, u16)] T>(io: Io) {
    tokio::task::yield_now().await;
    if size_of::<T>() == 2 && io == Io::Mmap {
        std::process::abort();
    }
}

#[covary::test(one_runtime, config = unsaved())]
#[tokio::test]
#[should_panic(expected = "out of range")]
#[ignore = "another test runs it"]
async fn one_case_does_not_panic(io: Io) {
    tokio::task::yield_now().await;
    assert_eq!(io, Io::Direct, "out of range");
}

#[test]
fn every_case_must_panic_and_the_replay_line_names_the_test() {
    let ran = run_ignored("awaited::one_case_does_not_panic", &[], &[]);
    assert!(
        ran.stdout.contains("minimal case: io = Direct\nerror: the test should panic, and did not"),
        "{}",
        ran.stdout
    );
    assert!(
        lines_with(&ran.stdout, "replay: ")[0]
            .contains("cargo test awaited::one_case_does_not_panic "),
        "{}",
        ran.stdout
    );
}

#[tokio::test]
async fn the_builder_borrows_its_set_up() {
    let (server, mut runs) = (start_server(), 0);
    let plan =
        pairwise((each::<Io>().named("io"), values([1, 101]).named("number"))).config(unsaved());
    let test = async |(_, number)| {
        runs += 1;
        assert_eq!(echo(&server, number).await, number);
    };
    assert_eq!(causes(&plan.try_run_async(test).await.unwrap_err()), ["number = 101"]);
    assert!(runs > 3);
}

#[tokio::test]
async fn two_plans_in_one_task_are_kept_apart() {
    let [first, second] = ["a", "b"].map(|name| exhaustive((0..3).named(name)).config(unsaved()));
    let labelled = |name: &'static str| {
        async move |level| {
            tokio::task::yield_now().await;
            assert_eq!(covary::row_label(), format!("{name}={level}"));
            assert!(name == "a" || level < 2);
        }
    };
    let (first, second) =
        tokio::join!(first.try_run_async(labelled("a")), second.try_run_async(labelled("b")));
    assert_eq!(first.unwrap().rows(), 3);
    assert_eq!(causes(&second.unwrap_err()), ["b = 2"]);
}

#[test]
fn a_plan_that_is_dropped_half_way_fails_and_saves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let plan = exhaustive(0..3).regressions(folder.path());
    let dropped = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        let run = pin!(plan.run_async(async |_| std::future::pending::<()>().await));
        assert!(run.poll(&mut Context::from_waker(Waker::noop())).is_pending());
    }));
    assert!(dropped.unwrap_err().downcast::<String>().unwrap().contains("was dropped before"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    assert!(plan.try_run(|level| assert!(level < 2)).unwrap_err().to_string().contains("saved: "));
}

fn poll_once(future: impl Future) -> bool {
    pin!(future).poll(&mut Context::from_waker(Waker::noop())).is_ready()
}

#[test]
#[should_panic(expected = "failed, and its future was dropped before the report was ready")]
fn a_plan_that_is_dropped_after_a_failure_still_fails() {
    let mut has_failed = false;
    let fails_and_then_hangs = async |_| match std::mem::replace(&mut has_failed, true) {
        false => panic!("planted"),
        true => std::future::pending::<()>().await,
    };
    poll_once(exhaustive(0..3).config(unsaved()).run_async(fails_and_then_hangs));
}

#[covary::test(one_runtime, block_on = poll_once)]
#[ignore = "another test runs it"]
async fn is_given_up(_flag: bool) {
    std::future::pending::<()>().await;
}

#[test]
fn a_block_on_that_gives_up_does_not_pass() {
    let ran = run_ignored("awaited::is_given_up", &[], &[]);
    assert!(!ran.passed && ran.stdout.contains("was dropped before all its cases had run"));
}
