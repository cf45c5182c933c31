//! Runs some tests of a libtest program, and reads from its output how each ended.

use std::collections::HashSet;
use std::process::Command;
use std::time::Duration;

use tempfile::NamedTempFile;

use super::stand_in::Launch;
use crate::output::tail;
use crate::process::{self, Finished};

/// The runner that is linked into the program reads it.
const ORDER_FILE: &str = "CARGO_COVARY_ORDER_FILE";

pub(super) struct TestProgram {
    launch: Launch,
    timeout: Option<Duration>,
    order_file: NamedTempFile,
    /// Whether it has our runner. If not, it sorts the tests that it is given.
    pub(super) takes_an_order: bool,
}

impl TestProgram {
    pub(super) fn new(launch: Launch, timeout: Option<Duration>) -> Result<Self, String> {
        let order_file = NamedTempFile::new()
            .map_err(|cause| format!("cannot make a temporary file: {cause}"))?;
        let mut program = Self { launch, timeout, order_file, takes_an_order: false };
        // The file is empty, so only a program that ignores it has any test.
        let mut command = program.command();
        command.env(ORDER_FILE, program.order_file.path());
        program.takes_an_order = listed(command)?.is_empty();
        Ok(program)
    }

    /// The tests that `cargo test` would run with these arguments, in its order.
    pub(super) fn list(&self, filters: &[String]) -> Result<Vec<String>, String> {
        let list = |more: Option<&str>| {
            let mut command = self.command();
            command.args(filters).args(more);
            listed(command)
        };
        let asks_for_ignored = filters.iter().any(|word| word.ends_with("-ignored"));
        let ignored: HashSet<_> = HashSet::from_iter(if asks_for_ignored {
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
            std::fs::write(self.order_file.path(), tests.join("\n"))
                .map_err(|cause| format!("cannot write the order: {cause}"))?;
            command.env(ORDER_FILE, self.order_file.path());
        } else {
            command.arg("--exact").args(tests);
        }
        errors(tests, &process::run(command, self.timeout)?)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.launch.program);
        command.current_dir(&self.launch.folder).envs(&self.launch.variables);
        // These would change the order, or mix a test's output with libtest's.
        for name in ["RUST_TEST_SHUFFLE", "RUST_TEST_SHUFFLE_SEED", "RUST_TEST_NOCAPTURE"] {
            command.env_remove(name);
        }
        command
    }
}

fn listed(mut command: Command) -> Result<Vec<String>, String> {
    command.args(["--list", "--format=terse"]);
    let Finished { end, stdout, stderr } = process::run(command, None)?;
    match end.code() {
        Some(0) => Ok(stdout
            .lines()
            .filter_map(|line| line.strip_suffix(": test"))
            .map(str::to_owned)
            .collect()),
        _ => Err(format!("cannot list the tests ({end}): {}", tail(&stderr))),
    }
}

/// With one thread, libtest prints `test NAME ... ` as a test starts, and `ok` or `FAILED` as it ends.
/// The test's own children may print between the two.
fn errors(
    tests: &[&str],
    Finished { end, stdout, stderr }: &Finished,
) -> Result<Vec<Option<String>>, String> {
    let (mut starts, mut seen) = (Vec::new(), 0);
    for name in tests {
        let Some(at) = stdout[seen..].find(&format!("\ntest {name} ")) else { break };
        starts.push(seen + at);
        seen += at + 1;
    }
    let has_finished =
        stdout.trim_end().lines().next_back().is_some_and(|line| line.starts_with("test result: "));
    if starts.is_empty() || (has_finished && starts.len() < tests.len()) {
        return Err(format!(
            "the test program did not run its tests in the order asked for ({end}):\n{}",
            tail(&format!("{stdout}{stderr}"))
        ));
    }
    let failed = stdout[seen..]
        .rsplit_once("\nfailures:\n")
        .filter(|_| has_finished)
        .map_or("", |(_, list)| list);
    let failed: HashSet<&str> = failed.lines().map(str::trim).collect();
    if has_finished && failed.is_empty() && end.code() != Some(0) {
        let mut errors = vec![None; tests.len() - 1];
        errors.push(Some(format!("after it, the process failed as it ended ({end})")));
        return Ok(errors);
    }
    let error = |(index, name): (usize, &&str)| match starts.get(index + 1) {
        _ if has_finished => failed.contains(name).then(|| printed_by(name, &stdout[seen..])),
        Some(&next) => stdout[..next].ends_with("FAILED").then(|| "it failed".to_owned()),
        None => Some(format!("the process ended ({end})\n{}", tail(stderr))),
    };
    Ok(tests[..starts.len()].iter().enumerate().map(error).collect())
}

/// A failed test's part of libtest's report: from its panic on, if it has one.
fn printed_by(name: &str, report: &str) -> String {
    let own = report
        .split_once(&format!("---- {name} stdout ----\n"))
        .map_or("it failed", |(_, rest)| rest);
    let own = &own[..first_of(own, &["\n---- ", "\nfailures:\n"]).unwrap_or(own.len())];
    let own = &own[own.rfind(&format!("\nthread '{name}'")).unwrap_or(0)..];
    let end = first_of(own, &["\nnote: run with `RUST_BACKTRACE", "\nstack backtrace:"]);
    tail(own[..end.unwrap_or(own.len())].trim())
}

fn first_of(text: &str, marks: &[&str]) -> Option<usize> {
    marks.iter().filter_map(|mark| text.find(mark)).min()
}
