//! `cargo covary order`

mod args;
mod libtest;
mod stand_in;

pub(super) use args::OrderArgs;
use covary::__private::{CommandLine, suggestion};
use covary::order::program::OrderJob;
use libtest::TestProgram;
pub(super) use stand_in::stand_in;
use stand_in::{WRAPPER, WRAPS_RUSTC};

use super::targets::{self, TestTarget, asks_for_ignored};
use crate::error::CommandError;
use crate::output::{print, say};

const NOT_MOVED: &str = "its tests cannot be put in another order, so only parts of the sorted one \
    run. Not checked: whether a test breaks one whose name sorts before its own";
const NO_RUNNER: &str = "covary's runner does not link into it, so its tests cannot be put in \
    another order. Select other targets, or ask for the weaker check with --stable";

/// Tells whether a test failed.
pub(super) fn run(args: &OrderArgs) -> Result<bool, CommandError> {
    let (members, this_program) = (args.build.packages.members()?, std::env::current_exe()?);
    let folder = members[0].workspace.target_folder.join("covary-order");
    let targets = targets::build(&members, &args.build, &folder, None, |cargo| {
        cargo.args(args.release.then_some("--release"));
        if !args.stable {
            cargo.env(WRAPPER, this_program).env(WRAPS_RUSTC, "1");
        }
    })?;
    let scratch = tempfile::tempdir_in(folder)?;
    let mut checks = Vec::new();
    for target in &targets {
        let program = TestProgram::new(target, args.timeout, scratch.path())?;
        let job = job(target, &program, args)?;
        if job.is_fixed && job.tests.len() > 1 && !args.stable {
            return Err(format!("{}: {NO_RUNNER}", job.name).into());
        }
        checks.extend((!job.tests.is_empty()).then_some((job, program)));
    }
    let names = Vec::from_iter(checks.iter().flat_map(|(job, _)| &job.tests).map(String::as_str));
    if names.is_empty() {
        let filter = if args.filters.is_empty() { "" } else { " that the filters select" };
        return Err(
            format!("there are no tests{filter}; doctests and ignored tests do not count").into()
        );
    }
    if let Some(name) = args.before.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!(
            "--before: no test is named `{name}`; {}",
            suggestion(name, names.iter().copied())
        )
        .into());
    }
    if args.replay.is_some() {
        checks.retain(|(job, _)| job.is_replayed());
        if checks.is_empty() {
            return Err("--replay: the token is of none of these test targets".into());
        }
    } else {
        for (job, _) in &checks {
            let estimate = job.estimate().map_err(|error| format!("{}: {error}", job.name))?;
            print(|out| writeln!(out, "{}: {estimate}", job.name))?;
            if job.is_fixed {
                say(format_args!("{}: {NOT_MOVED}", job.name));
            }
        }
    }
    let mut has_failed = false;
    for (job, program) in checks.iter().filter(|_| !args.plan) {
        let report = match job.run(&mut |tests| program.run(tests)) {
            Ok(summary) => format!("{} {summary}, and all passed", job.name),
            Err(failure) if failure.error().is_some() => return Err(failure.into()),
            Err(failure) => {
                has_failed = true;
                failure.to_string()
            }
        };
        print(|out| writeln!(out, "{report}"))?;
    }
    Ok(has_failed)
}

fn job(
    target: &TestTarget<'_>,
    program: &TestProgram<'_>,
    args: &OrderArgs,
) -> Result<OrderJob, CommandError> {
    let tests = program.list(&args.filters)?;
    // A rule is for the target that has its dependent test.
    let rules = args.before.chunks(2).filter(|pair| tests.contains(&pair[1]));
    let start = ["cargo", "covary", "order"].map(str::to_owned).into();
    let timeout = args.timeout.iter().map(|limit| format!("--timeout={}", limit.as_secs_f64()));
    let options = args.stable.then(|| "--stable".to_owned()).into_iter().chain(timeout).collect();
    let runs_ignored = asks_for_ignored(&args.filters);
    Ok(OrderJob {
        name: target.name(),
        command_line: CommandLine {
            before: [
                start,
                args.build.packages.as_typed(),
                target.selection.clone(),
                args.build_options(),
                options,
            ]
            .concat(),
            after: if runs_ignored {
                ["--", "--include-ignored"].map(str::to_owned).into()
            } else {
                Vec::new()
            },
        },
        rules: rules.map(|pair| (pair[0].clone(), pair[1].clone())).collect(),
        tests,
        is_fixed: !program.takes_an_order,
        strength: args.strength.map(usize::from),
        seed: args.seed,
        replay: args.replay.clone(),
    })
}
