//! A child process that answers requests, for code that may crash, hang or leave state behind.
//!
//! The child is this test, run again. It reaches the same run of covary, sees there that it is a
//! child, and serves one request a line from standard input until that closes. The parent keeps
//! all the state, so a child that dies is simply replaced.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{self, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::env::{CHILD, child_value};
use super::identity::Identity;
use crate::error::{Error, ErrorKind};

/// Sets a reply apart from what the test prints.
const MARK: &str = "\u{1}covary\u{1}";
/// Stands for a line break inside a reply.
const BREAK: &str = "\u{2}";
/// How often to see whether the child is dead. A process that it started may keep its pipe open.
const POLL: Duration = Duration::from_millis(100);

pub(crate) struct Child {
    process: process::Child,
    lines: Receiver<String>,
}

pub(crate) enum Reply {
    Answer(String),
    /// The child is gone, and this says how.
    Died(String),
}

impl Child {
    pub(crate) fn start(identity: &Identity) -> Result<Self, Error> {
        let error = |what: String| {
            Error::new(ErrorKind::Io, format!("cannot run the test in a child process: {what}"))
        };
        if identity.harness_name.is_none() && std::thread::current().name().is_none() {
            return Err(error("call covary on the test's own thread".to_owned()));
        }
        let mut child = Self::spawn(identity).map_err(|cause| error(cause.to_string()))?;
        let mut printed = String::new();
        match child.wait(None, |text| printed += text) {
            Reply::Answer(_) => Ok(child),
            Reply::Died(how) => Err(error(format!("before it reached covary, {how}:\n{printed}"))),
        }
    }

    fn spawn(identity: &Identity) -> io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        match &identity.harness_name {
            Some(test) => command.args(["--exact", "--nocapture", "--include-ignored", "--", test]),
            None => command.args(std::env::args_os().skip(1)),
        };
        let (reader, writer) = io::pipe()?;
        let command_line = std::iter::once(command.get_program()).chain(command.get_args());
        let role = child_value(identity.ordinal, command_line);
        command.env(CHILD, role);
        let process =
            command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
        });
        Ok(Self { process, lines })
    }

    /// `request` is one line. What the child prints meanwhile goes to the test's own output.
    pub(crate) fn ask(&mut self, request: &str, timeout: Option<Duration>) -> Reply {
        if let Some(input) = &mut self.process.stdin {
            // If this fails the child is dead, which the wait finds out.
            let _ = input.write_all(format!("{request}\n").as_bytes());
        }
        self.wait(timeout, |text| print!("{text}"))
    }

    fn wait(&mut self, timeout: Option<Duration>, mut forward: impl FnMut(&str)) -> Reply {
        let start = Instant::now();
        loop {
            let left = timeout.map_or(POLL, |timeout| timeout.saturating_sub(start.elapsed()));
            match self.lines.recv_timeout(left.min(POLL)) {
                Ok(line) => match line.split_once(MARK) {
                    Some((printed, answer)) => {
                        forward(printed);
                        return Reply::Answer(answer.replace(BREAK, "\n"));
                    }
                    None => forward(&format!("{line}\n")),
                },
                Err(silence) => match self.process.try_wait() {
                    Ok(Some(status)) => {
                        return Reply::Died(format!("the process ended ({status})"));
                    }
                    Err(error) => return Reply::Died(format!("the process was lost ({error})")),
                    Ok(None) if silence == RecvTimeoutError::Disconnected => {
                        std::thread::sleep(Duration::from_millis(1));
                    }
                    Ok(None) => {}
                },
            }
            if let Some(timeout) = timeout.filter(|_| left.is_zero()) {
                return Reply::Died(format!("timed out after {} ms", timeout.as_millis()));
            }
        }
    }
}

impl Drop for Child {
    /// An idle child gets a moment to end by itself, so that it can write its coverage profile.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let start = Instant::now();
        while matches!(self.process.try_wait(), Ok(None)) && start.elapsed() < POLL {
            std::thread::sleep(Duration::from_millis(1));
        }
        // Both fail only if the child has already ended and been waited for.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The child's side.
pub(crate) fn serve(mut answer: impl FnMut(&str) -> String) -> ! {
    let reply = |text: &str| {
        let line = format!("{MARK}{}\n", text.replace('\n', BREAK));
        io::stdout().write_all(line.as_bytes()).and_then(|()| io::stdout().flush()).is_ok()
    };
    let mut is_heard = reply("ready");
    let mut request = String::new();
    while is_heard && io::stdin().read_line(&mut request).is_ok_and(|read| read > 0) {
        is_heard = reply(&answer(request.trim_end()));
        request.clear();
    }
    process::exit(0)
}
