//! The thread that names slow cases, and reports crashes.

use std::process::{Command, Stdio};
use std::sync::{Mutex, Once, PoisonError};
use std::thread;
use std::time::Duration;

use super::question::{Witness, WitnessRequest};
use super::system::{self, Crash, WatchedCase};
use crate::env::{REPLAY, RERUN, RERUN_HAS_REPORTED};

const TICK: Duration = Duration::from_secs(1);

/// Those of the tests that have failed. libtest would print them only at its end.
static REPORTS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Runs `body`, and names its case if it takes longer than `patience` or ends the process.
pub(crate) fn during<R>(patience: Duration, witness: &Witness<'_>, body: impl FnOnce() -> R) -> R {
    start();
    system::during(patience, witness, body)
}

pub(crate) fn keep_report(report: String) {
    REPORTS.lock().unwrap_or_else(PoisonError::into_inner).push(report);
}

/// Whatever its tests come to, the process will end badly, with this as its last words.
pub(crate) fn fail_at_exit(message: String) {
    start();
    system::fail_at_exit(message);
}

fn start() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        if let Ok(watchdog) = thread::Builder::new().name("covary watchdog".to_owned()).spawn(watch)
        {
            system::install(watchdog.thread().clone());
        }
    });
}

fn watch() {
    // glibc keeps the small blocks that this thread was started with for its next allocations, and
    // to grow one takes the lock of the thread that made it. That one may crash with its lock held.
    let sizes = (24..=1_032).step_by(16).flat_map(|size| [size; 7]);
    let _kept_from_reuse = Vec::from_iter(sizes.map(Vec::<u8>::with_capacity));
    loop {
        thread::park_timeout(TICK);
        let mut running = system::running();
        if let Some(crash) = system::crash() {
            report(&crash, &running);
            system::release();
        }
        for case in running.iter_mut().filter(|case| case.start.elapsed() >= case.patience) {
            let seconds = case.start.elapsed().as_secs();
            name(case, &format!("has been running for {seconds} s, and goes on"));
            case.patience = Duration::MAX;
        }
    }
}

fn name(case: &WatchedCase, trouble: &str) {
    let ask = |may_build| case.ask(WitnessRequest::Case { trouble, may_build });
    system::print(&ask(true).or_else(|| ask(false)).unwrap_or_default());
}

/// A thread that runs no case may have been started by any, or by another test.
fn report(crash: &Crash, running: &[WatchedCase]) {
    let crashed = running.iter().rfind(|case| case.thread == crash.thread);
    let how = &crash.how;
    if let Some(case) = crashed {
        name(case, &format!("ended the process ({how})"));
    }
    if crashed.map_or_else(|| running.iter().any(rerun), rerun) {
        // That has said the rest.
    } else if let Some(case) = crashed.or(running.first().filter(|_| running.len() == 1)) {
        if crashed.is_none() {
            name(case, &format!("was running when another thread ended the process ({how})"));
        }
        system::print(&case.ask(WitnessRequest::Save).unwrap_or_default());
    } else {
        for case in running {
            name(
                case,
                &format!(
                    "is one of those that were running when another thread ended the process ({how})"
                ),
            );
        }
    }
    for report in REPORTS.try_lock().iter().flat_map(|reports| reports.iter()) {
        system::print(&format!("covary: before that, {report}\n"));
    }
}

/// Runs the case's test again, forked. Tells whether that found the failure, and reported it.
fn rerun(case: &WatchedCase) -> bool {
    // Each step of shrinking a slow case may take as long again.
    if case.patience == Duration::MAX {
        return false;
    }
    let (answer, program) =
        (case.ask(WitnessRequest::Rerun).unwrap_or_default(), std::env::current_exe());
    let (Some((test, token)), Ok(program)) = (answer.split_once('\n'), program) else {
        return false;
    };
    let mut command = Command::new(program);
    command
        .args(["--exact", "--include-ignored", "--", test])
        .envs([(REPLAY, token), (RERUN, "1")]);
    command.env_remove("RUST_TEST_NOCAPTURE").stdin(Stdio::null()).stdout(Stdio::null());
    let status = command.spawn().and_then(|mut child| system::patiently(|| child.wait()));
    status.is_ok_and(|status| status.code() == Some(RERUN_HAS_REPORTED))
}
