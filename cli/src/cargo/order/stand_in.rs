//! This program as cargo calls it back while it builds the tests: in place of rustc.
//!
//! libtest runs tests in the order of their names, and stable Rust has no way round that. So each
//! test target is compiled with a runner of ours, through the unstable `custom_test_frameworks`. Only
//! those calls of rustc get `RUSTC_BOOTSTRAP`, so dependencies and build scripts see a stable compiler.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::process::{Command, ExitCode, Output};

use crate::error::CommandError;

/// It is set where this program is cargo's `RUSTC_WORKSPACE_WRAPPER`.
pub(super) const WRAPS_RUSTC: &str = "CARGO_COVARY_WRAPS_RUSTC";
pub(super) const WRAPPER: &str = "RUSTC_WORKSPACE_WRAPPER";

const RUNNER: &str = "covary_order_runner";
const RUNNER_SOURCE: &str = include_str!("runner.rs.txt");

/// `None` if the user has called this program, and not cargo.
pub(in crate::cargo) fn stand_in(words: &[OsString]) -> Option<Result<ExitCode, CommandError>> {
    let (rustc, arguments) =
        words.split_first().filter(|_| std::env::var_os(WRAPS_RUSTC).is_some())?;
    Some(compile(rustc, arguments))
}

/// If a test target does not build with the runner, it is built as it is. That tells a mistake in
/// it from a crate that cannot take the runner.
fn compile(rustc: &OsStr, arguments: &[OsString]) -> Result<ExitCode, CommandError> {
    if arguments.iter().any(|word| word == "--test")
        && let Ok(output) = compile_with_runner(rustc, arguments)
        && output.status.success()
    {
        io::stdout().write_all(&output.stdout)?;
        io::stderr().write_all(&output.stderr)?;
        return Ok(ExitCode::SUCCESS);
    }
    let status = Command::new(rustc).args(arguments).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn compile_with_runner(rustc: &OsStr, arguments: &[OsString]) -> io::Result<Output> {
    let folder = tempfile::tempdir()?;
    let (source, library) = (
        folder.path().join(format!("{RUNNER}.rs")),
        folder.path().join(format!("lib{RUNNER}.rlib")),
    );
    std::fs::write(&source, RUNNER_SOURCE)?;
    let unstable = || {
        let mut command = Command::new(rustc);
        command.env("RUSTC_BOOTSTRAP", "1");
        command
    };
    let target = arguments.windows(2).find(|pair| pair[0] == "--target").unwrap_or_default();
    unstable()
        .args(["--edition=2021", "--crate-type=rlib", "-o"])
        .args([&library, &source])
        .args(target)
        .output()?;

    let mut link = OsString::from(format!("--extern={RUNNER}="));
    link.push(library);
    // From 2018 on, this path holds whatever the crate calls its modules or does to its prelude.
    let root = if arguments.iter().any(|word| is_recent_edition(word)) { "::" } else { "" };
    let attributes = [
        "-Zcrate-attr=feature(custom_test_frameworks)".to_owned(),
        format!("-Zcrate-attr=test_runner({root}{RUNNER}::run)"),
    ];
    unstable().args(arguments).args(["--cap-lints", "allow"]).args(attributes).arg(link).output()
}

fn is_recent_edition(argument: &OsStr) -> bool {
    let edition = argument.to_str().and_then(|word| word.strip_prefix("--edition="));
    edition.is_some_and(|year| year != "2015")
}
