//! Both ends of the protocol between a test and its child process.
//!
//! The child is this test, run again. When it reaches the run that it was started for, it connects
//! to its parent's socket, and tests one case for each line that comes. Its replies are marked lines
//! among all that it prints, so what a case printed stays before its outcome. When the socket
//! closes, it exits. The parent keeps all the state, so a child that dies is simply replaced.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Write};
use std::net::Shutdown;
use std::process::{self, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use covary_engine::{Error, ErrorKind};
use itertools::Itertools;

use super::channel::{Listener, Stream};
use super::interface::Subject;
use super::outcome::Outcome;
use crate::env::{CHILD, ChildRole};
use crate::fault::Fault;

/// Sets a reply apart from what the test prints.
const MARK: &str = "\u{1}covary\u{1}";
/// Stands for a line break inside a reply.
const BREAK: &str = "\u{2}";
/// Starts a marked line that is no reply, but comes while a case runs.
const ASIDE: char = '+';
/// The one request that is no case.
const GO_ON: &str = "go on";
/// How often to see whether the child is dead. A process that it started may keep its pipe open.
const POLL: Duration = Duration::from_millis(100);

pub(super) struct Child {
    process: process::Child,
    requests: Option<Stream>,
    lines: Receiver<String>,
}

/// Why a child gave no reply.
enum Silence {
    Exited(io::Result<ExitStatus>),
    TimedOut(Duration),
}

impl Child {
    /// Runs the test `test`, or else this program with its own arguments. `role` has no address yet.
    pub(super) fn start(test: Option<&str>, role: ChildRole) -> Result<Self, Error> {
        let failed = |cause: io::Error| cannot_fork(&cause.to_string());
        let listener = Listener::new().map_err(failed)?;
        let role = ChildRole { address: listener.address().map_err(failed)?, ..role };
        let (mut child, mut printed) = (Self::spawn(test, &role).map_err(failed)?, String::new());
        match child.wait(None, |text| printed += text) {
            Ok(_) => child.requests = Some(listener.accept().map_err(failed)?),
            Err(Silence::Exited(Ok(status))) if status.success() => {
                return Err(cannot_fork(
                    "it made no plan with the same name and levels. Call covary on the test's own \
                     thread, and make the same levels each time: label those that print an \
                     address, a port or a temporary path, as in `classes![\"label\" => Just(level)]`",
                ));
            }
            Err(silence) => {
                let how = silence.fault().message;
                return Err(cannot_fork(&format!(
                    "before it reached this plan, {how}:\n{printed}"
                )));
            }
        }
        Ok(child)
    }

    fn spawn(test: Option<&str>, role: &ChildRole) -> io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        match test {
            Some(test) => command.args(["--exact", "--nocapture", "--include-ignored", "--", test]),
            None => command.args(std::env::args_os().skip(1)),
        };
        let role = role.encode(std::iter::once(command.get_program()).chain(command.get_args()));
        let (reader, writer) = io::pipe()?;
        command.env(CHILD, role).stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let process = command.spawn()?;
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
        });
        Ok(Self { process, requests: None, lines })
    }

    /// Tests the case that `request` encodes. The inner error is how the child died. What it prints
    /// meanwhile goes to the test's own output.
    pub(super) fn ask(
        &mut self,
        request: &str,
        timeout: Option<Duration>,
        hear: &dyn Fn(&str),
    ) -> Result<Result<Outcome, Fault>, Error> {
        self.send(request);
        let start = Instant::now();
        loop {
            match self.wait_from(start, timeout, |text| print!("{text}")) {
                Ok(line) => match line.strip_prefix(ASIDE) {
                    Some(message) => hear(message),
                    None => return decode_reply(&line).map(Ok),
                },
                Err(silence) => return Ok(Err(silence.fault())),
            }
            if let Some(timeout) = timeout.filter(|&timeout| start.elapsed() >= timeout) {
                return Ok(Err(Fault::timed_out(timeout)));
            }
        }
    }

    /// Lets the child go on with its test, and tells whether it came to another run to serve.
    pub(super) fn go_to_next_twin(&mut self) -> bool {
        self.send(GO_ON);
        self.wait(None, |_| ()).is_ok()
    }

    fn send(&mut self, request: &str) {
        if let Some(requests) = &mut self.requests {
            // If this fails the child is dead, which the wait finds out.
            let _ = requests.write_all(format!("{request}\n").as_bytes());
        }
    }

    /// Lets the child exit, and tells if it did so badly. Destructors of thread-local values run
    /// then, and so do the checks of sanitizers.
    pub(super) fn finish(mut self, timeout: Option<Duration>) -> Option<Fault> {
        self.hang_up();
        match self.wait(timeout, |text| print!("{text}")).err()? {
            Silence::Exited(Ok(status)) if status.success() => None,
            silence => {
                Some(Fault::plain(format!("after the body returned, {}", silence.fault().site)))
            }
        }
    }

    fn hang_up(&mut self) {
        // This fails only if the child is gone already.
        let _ = self.requests.take().map(|requests| requests.shutdown(Shutdown::Both));
    }

    fn wait(
        &mut self,
        timeout: Option<Duration>,
        forward: impl FnMut(&str),
    ) -> Result<String, Silence> {
        self.wait_from(Instant::now(), timeout, forward)
    }

    fn wait_from(
        &mut self,
        start: Instant,
        timeout: Option<Duration>,
        mut forward: impl FnMut(&str),
    ) -> Result<String, Silence> {
        loop {
            let left = timeout.map_or(POLL, |timeout| timeout.saturating_sub(start.elapsed()));
            match self.lines.recv_timeout(left.min(POLL)) {
                Ok(line) => match line.split_once(MARK) {
                    Some((printed, reply)) => {
                        forward(printed);
                        return Ok(reply.replace(BREAK, "\n"));
                    }
                    None => forward(&format!("{line}\n")),
                },
                Err(cause) => match self.process.try_wait().transpose() {
                    Some(status) => return Err(Silence::Exited(status)),
                    None if cause == RecvTimeoutError::Disconnected => {
                        std::thread::sleep(Duration::from_micros(200));
                    }
                    None => {}
                },
            }
            if let Some(timeout) = timeout.filter(|_| left.is_zero()) {
                return Err(Silence::TimedOut(timeout));
            }
        }
    }
}

impl Drop for Child {
    /// An idle child gets a moment to end by itself, so that it can write its coverage profile.
    fn drop(&mut self) {
        self.hang_up();
        let start = Instant::now();
        while matches!(self.process.try_wait(), Ok(None)) && start.elapsed() < POLL {
            std::thread::sleep(Duration::from_millis(1));
        }
        // Both fail only if the child has already ended and been waited for.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Silence {
    fn fault(self) -> Fault {
        Fault::plain(match self {
            Self::Exited(Ok(status)) => format!("the process ended ({status})"),
            Self::Exited(Err(error)) => format!("the process was lost ({error})"),
            Self::TimedOut(timeout) => return Fault::timed_out(timeout),
        })
    }
}

pub(super) fn cannot_fork(why: &str) -> Error {
    Error::new(ErrorKind::Io, format!("cannot run the test in a child process: {why}"))
}

/// The child's side. It returns when it is told to go on, and else exits.
pub(super) fn serve<C>(subject: &mut dyn Subject<C>, address: &str) -> Result<(), Error> {
    thread_local!(static CONNECTION: Cell<Option<BufReader<Stream>>> = const { Cell::new(None) });
    let connect = || Stream::connect(address).map(BufReader::new);
    let mut requests = CONNECTION
        .take()
        .map_or_else(connect, Ok)
        .map_err(|cause| cannot_fork(&cause.to_string()))?;
    let mut reply = "ready".to_owned();
    // An error means that the parent is gone.
    while let Some(Ok(request)) = send(&reply).ok().and_then(|()| (&mut requests).lines().next()) {
        if request == GO_ON {
            CONNECTION.set(Some(requests));
            return Ok(());
        }
        reply = encode_reply(subject.decode(&request).map(|case| subject.run(&case)));
    }
    process::exit(0)
}

fn send(reply: &str) -> io::Result<()> {
    io::stdout().write_all(format!("{MARK}{}\n", reply.replace('\n', BREAK)).as_bytes())?;
    io::stdout().flush()
}

/// It arrives also if the case then ends this process.
pub(crate) fn tell_the_parent(message: &str) {
    // If the parent is gone, the reply finds that out.
    let _ = send(&format!("{ASIDE}{message}"));
}

/// `None` is for a request that means nothing here.
fn encode_reply(result: Option<Result<Outcome, Error>>) -> String {
    match result {
        Some(Ok(Outcome::Pass)) => "pass\n\n".to_owned(),
        Some(Ok(Outcome::Reject(reason))) => format!("reject\n\n{reason}"),
        Some(Ok(Outcome::Fail(Fault { site, message }))) => format!("fail\n{site}\n{message}"),
        Some(Err(error)) => format!("error\n\n{error}"),
        None => "error\n\nit has other constraints or examples than its parent".to_owned(),
    }
}

fn decode_reply(reply: &str) -> Result<Outcome, Error> {
    match reply.splitn(3, '\n').collect_tuple() {
        Some(("pass", _, _)) => Ok(Outcome::Pass),
        Some(("reject", _, reason)) => Ok(Outcome::Reject(reason.to_owned())),
        Some(("fail", site, message)) => {
            Ok(Outcome::Fail(Fault { site: site.to_owned(), message: message.to_owned() }))
        }
        other => Err(cannot_fork(other.map_or(reply, |(_, _, message)| message))),
    }
}
