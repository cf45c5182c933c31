//! Runs some tests of a libtest program, and learns how each ended.
//!
//! A test, its children and its exit hooks can all print what libtest would. So names and outcomes
//! come from libtest's log file, and the output serves only to show an error.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fs, io};

use crate::cargo::targets::{TestTarget, asks_for_ignored};
use crate::output::tail;
use crate::process::{self, Finished};

/// The runner that is linked into the program reads it.
const ORDER_FILE: &str = "CARGO_COVARY_ORDER_FILE";
/// libtest's exit code if a test failed.
const TESTS_FAILED: i32 = 101;

pub(super) struct TestProgram<'a> {
    target: &'a TestTarget<'a>,
    timeout: Option<Duration>,
    order_file: PathBuf,
    log_file: PathBuf,
    /// Whether it has our runner. If not, it sorts the tests that it is given.
    pub(super) takes_an_order: bool,
}

impl<'a> TestProgram<'a> {
    /// Its files go in `folder`.
    pub(super) fn new(
        target: &'a TestTarget<'a>,
        timeout: Option<Duration>,
        folder: &Path,
    ) -> Result<Self, String> {
        let (order_file, log_file) = (folder.join("order"), folder.join("log"));
        let mut program = Self { target, timeout, order_file, log_file, takes_an_order: false };
        // Only a program that ignores the empty order has any test.
        let mut command = program.command();
        program.give_order(&mut command, &[])?;
        program.takes_an_order = program.listed(command)?.is_empty();
        Ok(program)
    }

    /// The tests that `cargo test` would run with these arguments, in its order.
    pub(super) fn list(&self, filters: &[String]) -> Result<Vec<String>, String> {
        let list = |more: Option<&str>| {
            let mut command = self.command();
            command.args(filters).args(more);
            self.listed(command)
        };
        let ignored: HashSet<_> = HashSet::from_iter(if asks_for_ignored(filters) {
            Vec::new()
        } else {
            list(Some("--ignored"))?
        });
        Ok(list(None)?.into_iter().filter(|name| !ignored.contains(name)).collect())
    }

    /// The error of each of `tests` that started.
    pub(super) fn run(&self, tests: &[&str]) -> Result<Vec<Option<String>>, String> {
        let mut command = self.command();
        command.args(["--test-threads=1", "--include-ignored", "--color=never"]);
        if self.takes_an_order {
            self.give_order(&mut command, tests)?;
        } else {
            command.arg("--exact").args(tests);
        }
        let (finished, log) = self.logged(command, self.timeout)?;
        errors(tests, &log, &finished)
    }

    fn command(&self) -> Command {
        let mut command = self.target.launch.command();
        command.arg("--logfile").arg(&self.log_file);
        command
    }

    fn give_order(&self, command: &mut Command, tests: &[&str]) -> Result<(), String> {
        command.env(ORDER_FILE, &self.order_file);
        fs::write(&self.order_file, tests.join("\n"))
            .map_err(|cause| format!("cannot write the order: {cause}"))
    }

    fn listed(&self, mut command: Command) -> Result<Vec<String>, String> {
        command.arg("--list");
        let (Finished { end, stderr, .. }, log) = self.logged(command, None)?;
        match end.code() {
            Some(0) => Ok(log
                .lines()
                .filter_map(|line| line.strip_prefix("test "))
                .map(str::to_owned)
                .collect()),
            _ => Err(format!("cannot list the tests ({end}): {}", last_words(&stderr))),
        }
    }

    /// libtest makes its log before any test starts.
    fn logged(
        &self,
        command: Command,
        timeout: Option<Duration>,
    ) -> Result<(Finished, String), String> {
        match fs::remove_file(&self.log_file) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                return Err(format!("cannot remove {}: {cause}", self.log_file.display()));
            }
            _ => {}
        }
        let finished = process::run(command, timeout)?;
        match fs::read(&self.log_file) {
            Ok(log) => Ok((finished, String::from_utf8_lossy(&log).into_owned())),
            Err(_) => Err(format!(
                "{} did not start libtest ({}), or it runs where it cannot write {}\n{}",
                self.target.launch.program.display(),
                finished.end,
                self.log_file.display(),
                last_words(&finished.stderr)
            )),
        }
    }
}

/// As each test ends, the log gets `ok NAME`, `failed NAME` or `failed: REASON NAME`. The reason
/// may have several lines.
fn errors(
    tests: &[&str],
    mut log: &str,
    Finished { end, stdout, stderr }: &Finished,
) -> Result<Vec<Option<String>>, String> {
    let mut errors = Vec::new();
    for name in tests {
        let Some((outcome, rest)) = log.split_once(&format!(" {name}\n")) else { break };
        errors.push(match outcome {
            "ok" => None,
            _ if outcome == "failed" || outcome.starts_with("failed: ") => {
                Some(printed_by(name, stdout))
            }
            _ => break,
        });
        log = rest;
    }
    // Without its line end, a record was cut short by the end of the process.
    if log.contains('\n') {
        return Err(format!(
            "the test program did not run its tests as it was asked to:\n{}",
            tail(log)
        ));
    }
    let has_failed = errors.iter().any(Option::is_some);
    let ended_well = end.code() == Some(0) || (has_failed && end.code() == Some(TESTS_FAILED));
    if errors.len() < tests.len() {
        errors.push(Some(format!("the process ended ({end})\n{}", last_words(stderr))));
    } else if let Some(last @ None) = errors.last_mut().filter(|_| !ended_well) {
        *last = Some(format!("after it, the process failed as it ended ({end})"));
    }
    Ok(errors)
}

/// libtest has no other stable way to report apart from the tests, but it warns of this one.
fn last_words(stderr: &str) -> String {
    tail(stderr.replacen("warning: `--logfile` is deprecated", "", 1).trim_start())
}

/// A failed test's part of libtest's report: from its panic on, if it has one.
fn printed_by(name: &str, report: &str) -> String {
    let section = report
        .split_once(&format!("---- {name} stdout ----\n"))
        .map_or("it failed", |(_, rest)| rest);
    let section =
        &section[..first_of(section, &["\n---- ", "\nfailures:\n"]).unwrap_or(section.len())];
    let section = &section[section.rfind(&format!("\nthread '{name}'")).unwrap_or(0)..];
    let end = first_of(section, &["\nnote: run with `RUST_BACKTRACE", "\nstack backtrace:"]);
    tail(section[..end.unwrap_or(section.len())].trim())
}

fn first_of(text: &str, marks: &[&str]) -> Option<usize> {
    marks.iter().filter_map(|mark| text.find(mark)).min()
}
