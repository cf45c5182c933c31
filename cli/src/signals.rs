//! Ctrl-C and the like. A thread of its own answers them, so no phase of the work has to look.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::thread::Thread;
use std::time::Duration;
use std::{io, thread};

use signal_hook::consts::{SIGINT, TERM_SIGNALS};
use signal_hook::flag;

/// The exit code after a signal, as a shell gives it for Ctrl-C.
const INTERRUPTED: c_int = 130;
/// The time for last work after a signal. With it, the command is gone within a second.
pub(crate) const LAST_WORK: Duration = Duration::from_millis(800);

static WAS_SIGNALLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static WAITERS: Mutex<Vec<Thread>> = Mutex::new(Vec::new());

pub(crate) fn was_signalled() -> bool {
    WAS_SIGNALLED.load(Ordering::Relaxed)
}

/// From now on, the calling thread is unparked whenever a child ends.
pub(crate) fn wake_for_children() {
    WAITERS.lock().unwrap_or_else(PoisonError::into_inner).push(thread::current());
}

fn wake_waiters() {
    WAITERS.lock().unwrap_or_else(PoisonError::into_inner).iter().for_each(Thread::unpark);
}

/// From now on, a signal that asks this process to end runs `clean_up` first. The calling thread is
/// unparked whenever a child ends.
pub(crate) fn exit_after(clean_up: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let mut signals = TERM_SIGNALS.to_vec();
    #[cfg(unix)]
    signals.extend((!ignores_hangups()).then_some(signal_hook::consts::SIGHUP));
    on_first(&signals, || {
        clean_up();
        std::process::exit(INTERRUPTED)
    })
}

/// A flag that Ctrl-C sets, to stop a search. If the search has no result soon after, or at a
/// second Ctrl-C, the process ends.
pub(crate) fn stop_flag(has_result: Arc<AtomicBool>) -> io::Result<Arc<AtomicBool>> {
    // Handlers run in this order, so the first sees only what an earlier signal has set.
    flag::register_conditional_shutdown(SIGINT, INTERRUPTED, Arc::clone(&WAS_SIGNALLED))?;
    on_first(&[SIGINT], move || {
        thread::sleep(LAST_WORK);
        if !has_result.load(Ordering::Relaxed) {
            std::process::exit(INTERRUPTED);
        }
    })?;
    Ok(Arc::clone(&WAS_SIGNALLED))
}

fn on_first(signals: &[c_int], answer: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let wait = waiter(signals)?;
    for &signal in signals {
        flag::register(signal, Arc::clone(&WAS_SIGNALLED))?;
    }
    thread::spawn(|| {
        wait();
        answer();
    });
    Ok(())
}

#[cfg(unix)]
fn waiter(signals: &[c_int]) -> io::Result<impl FnOnce() + Send + use<>> {
    use signal_hook::consts::SIGCHLD;

    let mut arrivals = signal_hook::iterator::Signals::new(signals.iter().chain(&[SIGCHLD]))?;
    wake_for_children();
    Ok(move || {
        arrivals.forever().take_while(|&signal| signal == SIGCHLD).for_each(|_| wake_waiters())
    })
}

/// No call here blocks until a signal comes, and none tells of a child's end.
#[cfg(not(unix))]
fn waiter(_: &[c_int]) -> io::Result<impl FnOnce() + Send + use<>> {
    wake_for_children();
    Ok(move || {
        while !was_signalled() {
            thread::sleep(Duration::from_millis(5));
            wake_waiters();
        }
    })
}

/// As under `nohup`, which a handler would undo. Safe Rust cannot read what a signal is set to, but
/// a child inherits that it is ignored.
#[cfg(unix)]
fn ignores_hangups() -> bool {
    let probe = std::process::Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).output();
    probe.is_ok_and(|probe| probe.status.success())
}
