//! Child processes that take their own children with them when they end.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::output::say;
use crate::signals;

/// How long a group has to clean up, once it is asked to end.
#[cfg(unix)]
const GRACE: Duration = Duration::from_secs(1);
/// The most that is read of what a process printed. It is the end that counts.
const MOST_BYTES: u64 = 64 << 20;

type Groups = BTreeMap<u64, ProcessGroup>;

/// Every group that may be alive, where the answer to a signal can reach it.
static GROUPS: Mutex<Groups> = Mutex::new(Groups::new());

/// From now on, Ctrl-C and the like end all children and then this process, with `last_words`.
pub(crate) fn exit_on_interrupt(last_words: &'static str) -> io::Result<()> {
    signals::exit_after(move || {
        let mut groups = GROUPS.lock().unwrap_or_else(PoisonError::into_inner);
        let start = Instant::now();
        wait_while(|| {
            let lingering =
                groups.values_mut().map(ProcessGroup::lingers).filter(|&lingers| lingers);
            lingering.count() > 0 && start.elapsed() < signals::LAST_WORK
        });
        groups.values_mut().for_each(|group| _ = group.leader.start_kill());
        // Standard error may be a pipe that nobody reads.
        let (speaker, start) = (thread::spawn(move || say(last_words)), Instant::now());
        wait_while(|| !speaker.is_finished() && start.elapsed() < Duration::from_millis(150));
    })
}

/// After a signal it never returns, so a child that the signal ended is not taken for a failure.
fn groups() -> MutexGuard<'static, Groups> {
    let groups = GROUPS.lock().unwrap_or_else(PoisonError::into_inner);
    if !signals::was_signalled() {
        return groups;
    }
    drop(groups);
    loop {
        thread::park();
    }
}

/// A child and all that it started.
struct ProcessGroup {
    leader: Box<dyn ChildWrapper>,
    #[cfg_attr(not(unix), allow(dead_code))]
    asked_to_end: Option<Instant>,
}

impl ProcessGroup {
    /// Asks it to end, unless that was done. Tells whether any of it is left, and has time left.
    #[cfg(unix)]
    fn lingers(&mut self) -> bool {
        use signal_hook::consts::{SIGCONT, SIGTERM};

        let asked = *self.asked_to_end.get_or_insert_with(|| {
            _ = self.leader.signal(SIGTERM);
            Instant::now()
        });
        // Until it is waited for, a leader that has ended still counts as a member.
        _ = self.leader.inner_mut().try_wait();
        // This fails for an empty group, and lets a stopped process see that it should end.
        self.leader.signal(SIGCONT).is_ok() && asked.elapsed() < GRACE
    }

    /// A job object can only be killed.
    #[cfg(not(unix))]
    fn lingers(&mut self) -> bool {
        false
    }
}

/// For ends that nothing announces, such as that of a child's child.
fn wait_while(mut goes_on: impl FnMut() -> bool) {
    while goes_on() {
        thread::sleep(Duration::from_millis(2));
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum ProcessEnd {
    Exited(ExitStatus),
    TimedOut(Duration),
}

/// Dropping it ends the process and all that it started.
pub(crate) struct Process {
    /// Its key in [`GROUPS`].
    number: u64,
    pub(crate) started: Instant,
    timeout: Option<Duration>,
}

impl Process {
    /// Its standard input is empty, and it has no terminal: in a mere group of its own, it would be
    /// stopped for good as soon as it touched ours.
    pub(crate) fn start(mut command: Command, timeout: Option<Duration>) -> Result<Self, String> {
        static STARTED: AtomicU64 = AtomicU64::new(0);
        let program = command.get_program().to_string_lossy().into_owned();
        command.stdin(Stdio::null());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessSession);
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let (mut groups, number) = (groups(), STARTED.fetch_add(1, Ordering::Relaxed));
        let leader = command.spawn().map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => format!("cannot run `{program}`: there is no such program"),
            _ => format!("cannot run `{program}`: {cause}"),
        })?;
        groups.insert(number, ProcessGroup { leader, asked_to_end: None });
        Ok(Self { number, started: Instant::now(), timeout })
    }

    /// `None` while it runs.
    pub(crate) fn end(&self) -> Result<Option<ProcessEnd>, String> {
        let status = self.with_group(|group| group.leader.inner_mut().try_wait());
        let status = status.map_err(|cause| format!("lost a process: {cause}"))?;
        let overdue = self.timeout.filter(|&timeout| self.started.elapsed() >= timeout);
        Ok(status.map(ProcessEnd::Exited).or(overdue.map(ProcessEnd::TimedOut)))
    }

    /// Asks it to end, so that its time to clean up can pass beside that of others.
    pub(crate) fn ask_to_end(&self) {
        self.with_group(ProcessGroup::lingers);
    }

    fn with_group<T>(&self, act: impl FnOnce(&mut ProcessGroup) -> T) -> T {
        act(groups().get_mut(&self.number).expect("it is there until it is dropped"))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        wait_while(|| self.with_group(ProcessGroup::lingers));
        // Each of these fails only if no process is left.
        _ = self.with_group(|group| group.leader.start_kill());
        let group = groups().remove(&self.number);
        _ = group.map(|mut group| group.leader.inner_mut().wait());
    }
}

/// Sleeps until one of `processes` may have ended, or has run out of time.
pub(crate) fn wait_for_any<'a>(processes: impl IntoIterator<Item = &'a Process>) {
    let time_left =
        |process: &Process| Some(process.timeout?.saturating_sub(process.started.elapsed()));
    // Whoever started this command may have blocked the signal that tells of a child's end.
    let longest = Duration::from_secs(1);
    thread::park_timeout(processes.into_iter().filter_map(time_left).fold(longest, Duration::min));
}

impl ProcessEnd {
    pub(crate) fn code(self) -> Option<i32> {
        if let Self::Exited(status) = self { status.code() } else { None }
    }
}

impl fmt::Display for ProcessEnd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited(status) => status.fmt(f),
            Self::TimedOut(timeout) => write!(f, "timed out after {timeout:?}"),
        }
    }
}

pub(crate) struct Finished {
    pub(crate) end: ProcessEnd,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// Runs `command` to its end. It prints to files, as a pipe would stay open in its children.
pub(crate) fn run(mut command: Command, timeout: Option<Duration>) -> Result<Finished, String> {
    let trouble = |cause: io::Error| format!("cannot use a temporary file: {cause}");
    let (stdout, stderr) =
        (tempfile::tempfile().map_err(trouble)?, tempfile::tempfile().map_err(trouble)?);
    command
        .stdout(stdout.try_clone().map_err(trouble)?)
        .stderr(stderr.try_clone().map_err(trouble)?);
    let process = Process::start(command, timeout)?;
    let end = loop {
        match process.end()? {
            Some(end) => break end,
            None => wait_for_any([&process]),
        }
    };
    drop(process);
    Ok(Finished {
        end,
        stdout: read_end(stdout, MOST_BYTES).map_err(trouble)?,
        stderr: read_end(stderr, MOST_BYTES).map_err(trouble)?,
    })
}

/// The last `bytes` of `file`.
pub(crate) fn read_end(mut file: File, bytes: u64) -> io::Result<String> {
    let (start, mut text) = (file.metadata()?.len().saturating_sub(bytes), Vec::new());
    file.seek(SeekFrom::Start(start))?;
    file.take(bytes).read_to_end(&mut text)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}
