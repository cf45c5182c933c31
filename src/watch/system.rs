//! Hooks for a dying process, and a copy of the process to ask questions in.
//!
//! A hook may run with little stack, and inside the allocator. So it only stores two numbers, wakes
//! the watchdog, and sleeps until that has reported.

#![expect(unsafe_code, reason = "the standard library has no signals, exit hooks or fork")]

use std::ffi::{c_int, c_void};
use std::io::{self, Read, Write};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};
use std::{mem, process, ptr};

use super::question::{Witness, WitnessRequest};
use crate::panic;

const SIGNALS: [(c_int, &str); 5] = [
    (libc::SIGABRT, "SIGABRT"),
    (libc::SIGSEGV, "SIGSEGV"),
    (libc::SIGBUS, "SIGBUS"),
    (libc::SIGILL, "SIGILL"),
    (libc::SIGFPE, "SIGFPE"),
];
/// In place of a signal.
const EXIT: c_int = -1;
/// What libtest exits with after a failure.
const FAILED: c_int = 101;
/// A copy may wait for ever on a lock that another thread held, and so may the watchdog.
const SECONDS_TO_ANSWER: u32 = 5;
const NAP: Duration = Duration::from_millis(10);
const NAPS_TO_REPORT: usize = 6_000;
/// A stack overflow raises one signal inside another, for which the standard library leaves too little.
const SIGNAL_STACK_BYTES: usize = 64 << 10;

static RUNNING: Mutex<Vec<WatchedCase>> = Mutex::new(Vec::new());
/// Their number, for a hook, which can take no lock.
static COUNT: AtomicUsize = AtomicUsize::new(0);
static HOOKS: OnceLock<Hooks> = OnceLock::new();
static SIGNAL: AtomicI32 = AtomicI32::new(0);
/// 0 until a thread has crashed.
static CRASHED_THREAD: AtomicUsize = AtomicUsize::new(0);
static IS_REPORTED: AtomicBool = AtomicBool::new(false);
static IS_PATIENT: AtomicBool = AtomicBool::new(false);
static LAST_WORDS: OnceLock<String> = OnceLock::new();

thread_local! {
    static SIGNAL_STACK: SignalStack = SignalStack::new();
    static OWN_CASES: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

struct Hooks {
    watchdog: Thread,
    /// A process that the body forks inherits the hooks, and not the watchdog.
    process: u32,
    earlier: [libc::sigaction; SIGNALS.len()],
}

pub(super) struct WatchedCase {
    pub(super) start: Instant,
    pub(super) patience: Duration,
    pub(super) thread: usize,
    witness: *const Witness<'static>,
}

// SAFETY: the witness is called only in a copy of the process, where its own thread does not run.
unsafe impl Send for WatchedCase {}

pub(super) struct Crash {
    pub(super) how: &'static str,
    pub(super) thread: usize,
}

pub(super) fn running() -> MutexGuard<'static, Vec<WatchedCase>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn during<R>(patience: Duration, witness: &Witness<'_>, body: impl FnOnce() -> R) -> R {
    struct Entry(*const Witness<'static>);
    impl Drop for Entry {
        fn drop(&mut self) {
            running().retain(|case| !ptr::addr_eq(case.witness, self.0));
            COUNT.fetch_sub(1, SeqCst);
            OWN_CASES.set(OWN_CASES.get() - 1);
        }
    }
    // SAFETY: this only erases a lifetime, and the entry is removed before that ends.
    let witness = unsafe { mem::transmute::<*const Witness<'_>, *const Witness<'static>>(witness) };
    let _ = SIGNAL_STACK.try_with(|_| ());
    running().push(WatchedCase { start: Instant::now(), patience, thread: this_thread(), witness });
    COUNT.fetch_add(1, SeqCst);
    OWN_CASES.set(OWN_CASES.get() + 1);
    let _entry = Entry(witness);
    body()
}

impl WatchedCase {
    /// `None` if the witness crashed, panicked or took too long.
    pub(super) fn ask(&self, question: WitnessRequest<'_>) -> Option<String> {
        let (mut reader, mut writer) = io::pipe().ok()?;
        let copy = fork();
        if copy == 0 {
            // SAFETY: an entry is reached only through the lock, so its witness was alive at the
            // fork. Nothing else runs here, and `_exit` runs no hook.
            unsafe {
                libc::alarm(SECONDS_TO_ANSWER);
                if let Ok(answer) = panic::catch(|| (*self.witness)(question)) {
                    let _ = writer.write_all(format!("{answer}\0").as_bytes());
                }
                libc::_exit(0);
            }
        }
        drop(writer);
        let mut answer = String::new();
        if copy > 0 {
            let _ = reader.read_to_string(&mut answer);
            // SAFETY: it takes a null pointer for the status.
            unsafe { libc::waitpid(copy, ptr::null_mut(), 0) };
        }
        answer.strip_suffix('\0').map(str::to_owned)
    }
}

/// The C library's own would wait for the allocator's lock, which an overflowed thread often holds.
#[cfg(all(target_os = "linux", not(target_arch = "s390x")))]
fn fork() -> libc::pid_t {
    // SAFETY: with no other flag and no new stack, `clone` copies the process as `fork` does.
    unsafe {
        libc::syscall(libc::SYS_clone, libc::SIGCHLD, 0_usize, 0_usize, 0_usize, 0_usize)
            as libc::pid_t
    }
}

#[cfg(not(all(target_os = "linux", not(target_arch = "s390x"))))]
fn fork() -> libc::pid_t {
    // SAFETY: it has no precondition, and a copy that is stuck on a lock ends by its alarm.
    unsafe { libc::fork() }
}

/// To standard error, without its lock, which a crashed thread may hold.
pub(super) fn print(text: &str) {
    use std::os::fd::AsFd;
    let stderr = io::stderr().as_fd().try_clone_to_owned().map(std::fs::File::from);
    let _ = stderr.and_then(|mut stderr| stderr.write_all(text.as_bytes()));
}

pub(super) fn crash() -> Option<Crash> {
    let signal =
        Some(SIGNAL.load(SeqCst)).filter(|&signal| signal != 0 && !IS_REPORTED.load(SeqCst))?;
    let how = SIGNALS.iter().find(|known| known.0 == signal).map_or("by `exit`", |known| known.1);
    Some(Crash { how, thread: CRASHED_THREAD.load(SeqCst) })
}

/// Lets the process die.
pub(super) fn release() {
    IS_REPORTED.store(true, SeqCst);
}

/// The crashed thread waits as long as `wait` takes.
pub(super) fn patiently<R>(wait: impl FnOnce() -> R) -> R {
    IS_PATIENT.store(true, SeqCst);
    let result = wait();
    IS_PATIENT.store(false, SeqCst);
    result
}

pub(super) fn fail_at_exit(message: String) {
    LAST_WORDS.get_or_init(|| message);
}

pub(super) fn install(watchdog: Thread) {
    let earlier = SIGNALS.map(|(signal, _)| action(signal));
    HOOKS.get_or_init(|| Hooks { watchdog, process: process::id(), earlier });
    for ((signal, _), mut handler) in SIGNALS.into_iter().zip(earlier) {
        handler.sa_sigaction = on_signal as Handler as usize;
        handler.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        // SAFETY: the handler has the type that its flags call for.
        unsafe { libc::sigaction(signal, &handler, ptr::null_mut()) };
    }
    // SAFETY: the hook does not unwind.
    unsafe { libc::atexit(on_exit) };
}

fn action(signal: c_int) -> libc::sigaction {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action this only fills it in.
    unsafe {
        let mut action = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action
    }
}

type Handler = extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

/// An earlier handler goes first. It may mend the fault, as a virtual machine's does. The standard
/// library's aborts after a stack overflow, and else restores the default.
extern "C" fn on_signal(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    let place = SIGNALS.iter().position(|known| known.0 == signal);
    let Some(earlier) = HOOKS.get().zip(place).map(|(hooks, place)| &hooks.earlier[place]) else {
        return;
    };
    if ![libc::SIG_DFL, libc::SIG_IGN].contains(&earlier.sa_sigaction) {
        // SAFETY: its flags tell its type.
        unsafe {
            match earlier.sa_flags & libc::SA_SIGINFO {
                0 => mem::transmute::<usize, extern "C" fn(c_int)>(earlier.sa_sigaction)(signal),
                _ => mem::transmute::<usize, Handler>(earlier.sa_sigaction)(signal, info, context),
            }
        }
        if signal != libc::SIGABRT && action(signal).sa_sigaction != libc::SIG_DFL {
            return;
        }
    }
    wait_for_the_report(signal);
    // SAFETY: both may be called in a handler. The signal comes again once this one returns.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

/// The main thread may end while a thread that was left behind runs a case, and that is no crash.
extern "C" fn on_exit() {
    let is_a_crash =
        OWN_CASES.get() > 0 || CRASHED_THREAD.load(SeqCst) != 0 || !may_be_the_main_thread();
    let last_words = LAST_WORDS.get().filter(|_| own_hooks().is_some());
    if is_a_crash && wait_for_the_report(EXIT) || last_words.inspect(|words| print(words)).is_some()
    {
        // SAFETY: it has no precondition.
        unsafe { libc::_exit(FAILED) };
    }
}

fn own_hooks() -> Option<&'static Hooks> {
    HOOKS.get().filter(|hooks| hooks.process == process::id())
}

/// Tells whether any case was running.
fn wait_for_the_report(signal: c_int) -> bool {
    let Some(hooks) = own_hooks().filter(|_| COUNT.load(SeqCst) > 0) else { return false };
    if CRASHED_THREAD.compare_exchange(0, this_thread(), SeqCst, SeqCst).is_ok() {
        SIGNAL.store(signal, SeqCst);
        hooks.watchdog.unpark();
    }
    let mut naps = 0;
    while naps < NAPS_TO_REPORT && !IS_REPORTED.load(SeqCst) {
        naps += usize::from(!IS_PATIENT.load(SeqCst));
        thread::sleep(NAP);
    }
    true
}

fn this_thread() -> usize {
    // SAFETY: it has no precondition.
    unsafe { libc::pthread_self() as usize }
}

fn may_be_the_main_thread() -> bool {
    // SAFETY: it has no precondition.
    #[cfg(target_os = "linux")]
    return unsafe { libc::syscall(libc::SYS_gettid) } as u32 == process::id();
    #[cfg(not(target_os = "linux"))]
    true
}

struct SignalStack(Vec<u8>);

impl SignalStack {
    fn new() -> Self {
        let mut stack = Self(vec![0; SIGNAL_STACK_BYTES]);
        stack.set(0);
        stack
    }

    fn set(&mut self, ss_flags: c_int) {
        let stack =
            libc::stack_t { ss_sp: self.0.as_mut_ptr().cast(), ss_flags, ss_size: self.0.len() };
        // SAFETY: the memory is given up only after it has been disabled.
        unsafe { libc::sigaltstack(&stack, ptr::null_mut()) };
    }
}

impl Drop for SignalStack {
    fn drop(&mut self) {
        self.set(libc::SS_DISABLE);
    }
}
