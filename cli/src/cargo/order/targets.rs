//! Builds a package's test programs, in a folder apart from the user's own builds.

use std::collections::HashMap;
use std::path::PathBuf;

use cargo_metadata::{Message, Target, TargetKind};
use serde_json::json;

use super::args::OrderArgs;
use super::stand_in::{DESCRIBE, Launch, WRAPPER, WRAPS_RUSTC};
use crate::cargo::packages::{Member, cargo};
use crate::error::CommandError;
use crate::output::{say, tail};
use crate::process;

pub(super) struct TestTarget {
    /// The options that select it, such as `--test cli`.
    pub(super) selection: Vec<String>,
    pub(super) launch: Launch,
}

pub(super) fn build(member: &Member, args: &OrderArgs) -> Result<Vec<TestTarget>, CommandError> {
    let (name, this_program) = (&member.package.name, std::env::current_exe()?);
    say(format_args!("{name}: building its tests"));
    // cargo hands each test program to its runner, with the folder and the variables that it needs.
    let runner =
        format!("target.'cfg(all())'.runner={}", json!([this_program.to_string_lossy(), DESCRIBE]));
    let mut command = cargo();
    command
        .arg("test")
        .args([member.selection(), args.target_options(), args.build_options()].concat());
    command.args(["--message-format=json-render-diagnostics", "--config", &runner, "--target-dir"]);
    command.arg(member.target_folder.join("covary-order")).args(["--", "--list"]);
    if !args.stable {
        command.env(WRAPPER, &this_program).env(WRAPS_RUSTC, "1");
    }
    let built = process::run(command, None)?;
    if built.end.code() != Some(0) {
        return Err(format!("{}\n{name}: its tests do not build", tail(&built.stderr)).into());
    }

    let (mut targets, mut launches) = (Vec::new(), HashMap::new());
    for message in Message::parse_stream(built.stdout.as_bytes()).flatten() {
        match message {
            Message::CompilerArtifact(own) if own.profile.test => {
                targets.extend(own.executable.map(|path| (own.target, PathBuf::from(path))))
            }
            Message::TextLine(line) => launches
                .extend(serde_json::from_str(&line).map(|own: Launch| (own.program.clone(), own))),
            _ => {}
        }
    }
    let mut tests = Vec::new();
    for (target, program) in targets {
        let (kind, selection) = selection(&target);
        if !has_libtest(member, kind, &target.name) {
            say(format_args!(
                "{name}: not checked, as it has a harness of its own: {}",
                selection.join(" ")
            ));
            continue;
        }
        let mut launch = launches.remove(&program).ok_or(
            "cargo is set to start tests by a runner of its own, so covary cannot start them",
        )?;
        if !args.stable {
            launch.variables.retain(|name, _| name != WRAPPER && name != WRAPS_RUSTC);
        }
        tests.push(TestTarget { selection, launch });
    }
    tests.sort_by(|a, b| a.selection.cmp(&b.selection));
    Ok(tests)
}

/// What the manifest calls its kind, and the options that select it.
fn selection(target: &Target) -> (&'static str, Vec<String>) {
    let kind = match target.kind.first() {
        Some(TargetKind::Bin) => "bin",
        Some(TargetKind::Test) => "test",
        Some(TargetKind::Example) => "example",
        Some(TargetKind::Bench) => "bench",
        _ => return ("lib", vec!["--lib".to_owned()]),
    };
    (kind, vec![format!("--{kind}"), target.name.clone()])
}

fn has_libtest(member: &Member, kind: &str, name: &str) -> bool {
    let is_named =
        |table: &&toml::Value| table.get("name").and_then(toml::Value::as_str) == Some(name);
    let table = member
        .manifest
        .get(kind)
        .and_then(|own| own.as_array().map_or(Some(own), |all| all.iter().find(is_named)));
    table.and_then(|table| table.get("harness")?.as_bool()).unwrap_or(true)
}
