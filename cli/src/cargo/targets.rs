//! Builds the packages' test programs, and learns how cargo would start each.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::{Message, Target, TargetKind};
use covary_engine::wording::listed;
use itertools::{Itertools, chain};
use serde_json::json;

use super::build_args::BuildArgs;
use super::launch::{DESCRIBE, Launch};
use super::packages::{WorkspaceMember, cargo};
use crate::error::CommandError;
use crate::output::{say, tail};
use crate::process::{self, Finished};

pub(super) struct TestTarget<'a> {
    pub(super) member: &'a WorkspaceMember,
    /// The options that select it, such as `--test cli`.
    pub(super) selection: Vec<String>,
    pub(super) launch: Launch,
}

/// Builds into `folder`, apart from the user's own builds. One call of cargo builds them all, so options and features mean what they do for `cargo test`.
pub(super) fn build<'a>(
    members: &'a [WorkspaceMember],
    args: &BuildArgs,
    folder: &Path,
    platform: Option<&str>,
    adjust: impl FnOnce(&mut Command),
) -> Result<Vec<TestTarget<'a>>, CommandError> {
    let names = listed(members.iter().map(|member| &member.package.name));
    let their = if members.len() == 1 { "its" } else { "their" };
    say(format_args!("{names}: building {their} tests"));
    let mut command = cargo();
    command.arg("test").args(args.packages.selection(members));
    command.args(args.target_options()).args(args.feature_options());
    command.args(platform.map(|triple| format!("--target={triple}")));
    adjust(&mut command);
    let runners = stand_in_as_runner(&mut command, platform)?;
    command.args(["--message-format=json-render-diagnostics", "--target-dir"]);
    command.arg(folder).args(["--", "--list"]);
    let added =
        command.get_envs().map(|(name, _)| name.to_string_lossy().into_owned()).collect_vec();
    let Finished { end, stdout, stderr } = process::run(command, None)?;

    let (mut targets, mut launches, mut was_built) = (Vec::new(), HashMap::new(), None);
    for message in Message::parse_stream(stdout.as_bytes()).flatten() {
        match message {
            Message::CompilerArtifact(artifact) if artifact.profile.test => {
                let program = artifact.executable.map(PathBuf::from);
                targets.extend(program.map(|path| (artifact.package_id, artifact.target, path)));
            }
            Message::BuildFinished(finished) => was_built = Some(finished.success),
            Message::TextLine(line) => launches.extend(
                serde_json::from_str(&line).map(|launch: Launch| (launch.program.clone(), launch)),
            ),
            _ => {}
        }
    }
    if end.code() != Some(0) {
        let what = match was_built {
            Some(false) => format!("{their} tests do not build"),
            _ => "cargo refuses the command".to_owned(),
        };
        return Err(format!("{}\n{names}: {what}", tail(&stderr)).into());
    }
    let mut tests = Vec::new();
    for (id, target, program) in targets {
        let Some(member) = members.iter().find(|member| member.package.id == id) else { continue };
        let (name, (kind, selection)) = (&member.package.name, selection(&target));
        if !has_libtest(member, kind, &target.name) {
            say(format_args!(
                "{name}: not checked, as it has a harness of its own: {}",
                selection.join(" ")
            ));
            continue;
        }
        let mut launch = launches
            .remove(&program)
            .ok_or_else(|| format!("cargo did not say how it starts {}", program.display()))?;
        launch.variables.retain(|name, _| !added.contains(name));
        launch.runner.clone_from(&runners[launch.platform]);
        tests.push(TestTarget { member, selection, launch });
    }
    tests.sort_by_key(|test| (test.member.package.name.clone(), test.selection.clone()));
    Ok(tests)
}

/// cargo hands each test program to its runner, with the folder and the variables that it needs.
/// So this program takes the runner's place for each platform, and the user's own are given back.
fn stand_in_as_runner(
    command: &mut Command,
    platform: Option<&str>,
) -> Result<Vec<Vec<OsString>>, CommandError> {
    let (config, this_program) = (cargo_config2::Config::load()?, std::env::current_exe()?);
    let (this_program, mut runners) = (this_program.to_string_lossy(), Vec::new());
    for (index, platform) in config.build_target_for_config(platform)?.iter().enumerate() {
        let (triple, words) = (platform.triple(), [&this_program, DESCRIBE, &index.to_string()]);
        // A variable overrides a runner however that is written, but it is split at each space.
        if this_program.contains(char::is_whitespace) {
            command.arg("--config").arg(format!(
                "target.{}.runner={}",
                json!(triple),
                json!(words)
            ));
        } else {
            let triple = triple.to_uppercase().replace(['-', '.'], "_");
            command.env(format!("CARGO_TARGET_{triple}_RUNNER"), words.join(" "));
        }
        let runner = config
            .runner(platform)?
            .map(|runner| chain([runner.path.into()], runner.args).collect());
        runners.push(runner.unwrap_or_default());
    }
    Ok(runners)
}

impl TestTarget<'_> {
    /// As nextest names a test program.
    pub(super) fn name(&self) -> String {
        let package = &self.member.package.name;
        match &self.selection[..] {
            [kind, name] if kind == "--test" => format!("{package}::{name}"),
            [kind, name] => format!("{package}::{}/{name}", kind.trim_start_matches('-')),
            _ => package.to_string(),
        }
    }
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

fn has_libtest(member: &WorkspaceMember, kind: &str, name: &str) -> bool {
    let is_named =
        |table: &&toml::Value| table.get("name").and_then(toml::Value::as_str) == Some(name);
    let table = member
        .manifest
        .get(kind)
        .and_then(|entry| entry.as_array().map_or(Some(entry), |all| all.iter().find(is_named)));
    table.and_then(|table| table.get("harness")?.as_bool()).unwrap_or(true)
}

/// Whether libtest's `filters` run ignored tests.
pub(super) fn asks_for_ignored(filters: &[String]) -> bool {
    filters.iter().any(|word| word.ends_with("-ignored"))
}
