//! Builds the tests with coverage, and with libFuzzer linked in.
//!
//! This program stands in for rustc, so it can choose the flags for each crate. The user's own flags,
//! manifest and lock file have no part in that.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use cargo_metadata::Message;

use crate::cargo::build_args::BuildArgs;
use crate::cargo::packages::{WorkspaceMember, cargo};
use crate::cargo::targets::{self, TestTarget};
use crate::error::CommandError;
use crate::output::{say, tail};
use crate::process::{self, Finished};

/// The folder of libFuzzer's objects. It is set where this program is cargo's `RUSTC_WRAPPER`.
const LIBFUZZER: &str = "CARGO_COVARY_LIBFUZZER";
/// Its flags and its files are read here, so it is one known release.
const MANIFEST: &str = "[package]\nname = 'covary-libfuzzer'\nedition = '2021'\n[workspace]\n\
                        [lib]\npath = 'empty.rs'\n[dependencies]\nlibfuzzer-sys = '=0.4.13'\n";
/// What only makes the cases. To follow that would slow the search, and mislead it.
#[rustfmt::skip]
const UNWATCHED: [&str; 17] = [
    "batsat", "bitvec", "covary", "covary_engine", "fastrand", "itertools", "proptest", "quickcheck", "rand",
    "rand_chacha", "rand_core", "rand_xorshift", "regex_syntax", "rustix", "shlex", "strsim", "tempfile",
];
const COVERAGE: [&str; 9] = [
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=3",
    "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
    "-Cllvm-args=-sanitizer-coverage-pc-table",
    "-Cllvm-args=-sanitizer-coverage-trace-compares",
    // Else short texts are compared by loads that come too late to be traced.
    "-Cllvm-args=-max-loads-per-memcmp=0",
    // Else branches are merged or become a table, and no step along them shows.
    "-Cllvm-args=-sink-common-insts=false",
    "-Cllvm-args=-switch-to-lookup=false",
    "-Cllvm-args=-simplifycfg-branch-fold-threshold=0",
];

pub(super) fn build<'a>(
    members: &'a [WorkspaceMember],
    args: &BuildArgs,
    folder: &Path,
) -> Result<Vec<TestTarget<'a>>, CommandError> {
    let config = cargo_config2::Config::load()?;
    let host = config.host_triple()?;
    if !host.contains("-linux-gnu")
        || !["x86_64", "aarch64"].iter().any(|processor| host.starts_with(processor))
    {
        return Err(format!("explore needs Linux with glibc on x86-64 or ARM64, and this is {host}; for a longer random run, set COVARY_CASES_FOR_MS").into());
    }
    let (objects, this_program) = (libfuzzer(&folder.join("libfuzzer"))?, std::env::current_exe()?);
    // With a platform named, rustc is given none for build scripts and macros.
    targets::build(members, args, folder, Some(host), |cargo| {
        cargo.env("RUSTC_WRAPPER", this_program).env(LIBFUZZER, objects);
        for (name, value) in [("OPT_LEVEL", "3"), ("DEBUG", "0"), ("INCREMENTAL", "false")] {
            let name = format!("CARGO_PROFILE_TEST_{name}");
            cargo.env(&name, std::env::var_os(&name).unwrap_or(value.into()));
        }
    })
}

fn libfuzzer(folder: &Path) -> Result<PathBuf, CommandError> {
    let manifest = folder.join("Cargo.toml");
    if fs::read_to_string(&manifest).ok().as_deref() != Some(MANIFEST) {
        say("building libFuzzer, once for this workspace");
        fs::create_dir_all(folder)?;
        fs::write(folder.join("empty.rs"), "")?;
        fs::write(&manifest, MANIFEST)?;
    }
    let mut command = cargo();
    command.args([
        "check",
        "--release",
        "--message-format=json-render-diagnostics",
        "--manifest-path",
    ]);
    command.arg(manifest).arg("--target-dir").arg(folder);
    let Finished { end, stdout, stderr } = process::run(command, None)?;
    let objects =
        Message::parse_stream(stdout.as_bytes()).flatten().find_map(|message| match message {
            Message::BuildScriptExecuted(script)
                if script.package_id.repr.contains("libfuzzer-sys") =>
            {
                Some(script.out_dir.into())
            }
            _ => None,
        });
    let failed = || format!("{}\nlibFuzzer does not build; it needs a C++ compiler", tail(&stderr));
    Ok(objects.filter(|_| end.code() == Some(0)).ok_or_else(failed)?)
}

/// `None` unless cargo has called this program in place of rustc.
pub(in crate::cargo) fn stand_in(words: &[OsString]) -> Option<Result<ExitCode, CommandError>> {
    let ((rustc, arguments), objects) = words.split_first().zip(std::env::var_os(LIBFUZZER))?;
    Some(compile(rustc, arguments, objects.as_ref()))
}

fn compile(
    rustc: &OsStr,
    arguments: &[OsString],
    objects: &Path,
) -> Result<ExitCode, CommandError> {
    let value_of = |option: &str| arguments.windows(2).find(|pair| pair[0] == option)?[1].to_str();
    let (mut command, name) = (Command::new(rustc), value_of("--crate-name").unwrap_or("___"));
    command.args(arguments);
    // cargo asks rustc about the platform under the name `___`.
    if value_of("--target").is_some() && name != "___" {
        if name == "covary" {
            command.args(["--cfg=covary_explore", "-Cdebug-assertions=off"]);
        }
        if !UNWATCHED.contains(&name) || std::env::var_os("CARGO_PRIMARY_PACKAGE").is_some() {
            command.args(COVERAGE);
        }
        if value_of("--crate-type").is_none_or(|kind| kind == "bin") {
            // As objects, since from an archive the C library's `memcmp` would win over the one that traces.
            for path in fs::read_dir(objects)?.flatten().map(|entry| entry.path()) {
                let text = path.to_string_lossy();
                command.args(
                    (text.ends_with(".o") && !text.ends_with("FuzzerMain.o"))
                        .then(|| format!("-Clink-arg={text}")),
                );
            }
            command.args(
                ["stdc++", "gcc", "m", "dl", "pthread", "c"]
                    .map(|library| format!("-Clink-arg=-l{library}")),
            );
        }
    }
    Ok(if command.status()?.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
