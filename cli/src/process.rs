//! Child processes that take their own children with them when they end.

use std::fmt;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread::sleep;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};
use signal_hook::consts::TERM_SIGNALS;

/// The exit code of a command that a signal has ended, as a shell gives it for Ctrl-C.
pub(crate) const INTERRUPTED: u8 = 130;
/// How long a process has to clean up, once it is asked to end.
const GRACE: Duration = Duration::from_secs(1);
/// The most that is read of what a process printed. It is the end that counts.
const MOST_BYTES: u64 = 64 << 20;

static WAS_SIGNALLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on Ctrl-C and the like set a flag, so that there is time to end the children.
pub(crate) fn catch_interrupts() -> io::Result<()> {
    let register =
        |&signal| signal_hook::flag::register(signal, Arc::clone(&WAS_SIGNALLED)).map(drop);
    #[cfg(unix)]
    register(&signal_hook::consts::SIGHUP)?;
    TERM_SIGNALS.iter().try_for_each(register)
}

pub(crate) fn is_interrupted() -> bool {
    WAS_SIGNALLED.load(Ordering::Relaxed)
}

/// Waits a little before processes are polled again, the longer the older the youngest is.
pub(crate) fn pause(age: Duration) -> Result<(), String> {
    sleep((age / 20).clamp(Duration::from_micros(200), Duration::from_millis(20)));
    if is_interrupted() { Err("interrupted".to_owned()) } else { Ok(()) }
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum ProcessEnd {
    Exited(ExitStatus),
    TimedOut(Duration),
}

/// Dropping it ends the process and all that it started.
pub(crate) struct Process {
    child: Box<dyn ChildWrapper>,
    pub(crate) started: Instant,
    timeout: Option<Duration>,
}

impl Process {
    /// Its standard input is empty.
    pub(crate) fn start(mut command: Command, timeout: Option<Duration>) -> Result<Self, String> {
        let program = command.get_program().to_string_lossy().into_owned();
        command.stdin(Stdio::null());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let child = command.spawn().map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => format!("cannot run `{program}`: there is no such program"),
            _ => format!("cannot run `{program}`: {cause}"),
        })?;
        Ok(Self { child, started: Instant::now(), timeout })
    }

    pub(crate) fn poll(&mut self) -> Result<Option<ProcessEnd>, String> {
        let status = self
            .child
            .inner_mut()
            .try_wait()
            .map_err(|cause| format!("lost a process: {cause}"))?;
        let overdue = self.timeout.filter(|&timeout| self.started.elapsed() >= timeout);
        Ok(status.map(ProcessEnd::Exited).or(overdue.map(ProcessEnd::TimedOut)))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Each of these fails only if no process is left.
        #[cfg(unix)]
        let _ = self.child.signal(signal_hook::consts::SIGTERM);
        let asked = Instant::now();
        while cfg!(unix)
            && matches!(self.child.inner_mut().try_wait(), Ok(None))
            && asked.elapsed() < GRACE
        {
            sleep(Duration::from_millis(2));
        }
        let _ = self.child.start_kill();
        let _ = self.child.inner_mut().wait();
    }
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
    let mut process = Process::start(command, timeout)?;
    let end = loop {
        pause(process.started.elapsed())?;
        if let Some(end) = process.poll()? {
            break end;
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
