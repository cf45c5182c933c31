//! `generate`, `coverage` and `sizes`.

use std::process::ExitCode;

use covary::{Effort, Plan};

use crate::args::{CoverageArgs, GenerateArgs, SizesArgs};
use crate::error::CommandError;
use crate::model_args::SearchArgs;
use crate::output::{print, say, warn};
use crate::progress::{Spinner, stop_on_interrupt};

pub(crate) fn generate(args: &GenerateArgs) -> Result<ExitCode, CommandError> {
    let SearchArgs { effort, time, .. } = args.search;
    let effort = match (effort, time) {
        (Some(Effort::Fast | Effort::Default), Some(_)) => {
            return Err("--time is how long `--effort best` searches; leave one of them out".into());
        }
        (None, Some(_)) => Effort::Best,
        _ => effort.unwrap_or_default(),
    };
    let stop = (effort == Effort::Best).then(stop_on_interrupt).transpose()?;
    let hint = if stop.is_some() { "; Ctrl-C prints them" } else { "" };
    let kept = args.keep.as_deref().map(|path| args.target.table(path)).transpose()?;
    let mut plan = args.search.apply(args.target.plan()?).effort(effort);
    plan = kept.into_iter().fold(plan, Plan::keep_rows);
    plan = args.max_rows.into_iter().fold(plan, Plan::max_rows);
    plan = stop.into_iter().fold(plan, Plan::stop_when);

    let spinner = Spinner::start("generating", !args.quiet);
    let suite = plan.on_progress(spinner.follower(hint)).suite()?;
    drop(spinner);

    warn(if args.all { suite.warnings_in_full() } else { suite.warnings().to_vec() });
    args.format.check(&suite)?;
    let is_read = print(|out| args.format.write(&suite, out))?;
    if suite.shortfall().is_some() || (is_read && !args.quiet) {
        say(suite.summary());
    }
    Ok(ExitCode::SUCCESS)
}

pub(crate) fn coverage(args: &CoverageArgs) -> Result<ExitCode, CommandError> {
    let rows = args.target.table(&args.rows)?;
    let plan = args.target.plan()?;
    let spinner = Spinner::start("measuring", true);
    let coverage = plan.coverage(&rows)?;
    drop(spinner);

    warn(coverage.warnings());
    print(|out| if args.all { write!(out, "{coverage:#}") } else { write!(out, "{coverage}") })?;
    Ok(ExitCode::from(u8::from(!coverage.is_complete())))
}

pub(crate) fn sizes(args: &SizesArgs) -> Result<ExitCode, CommandError> {
    let plan =
        args.search.apply(args.target.plan()?).effort(args.search.effort.unwrap_or_default());
    let spinner = Spinner::start("sizing suites", true);
    let sizes = plan.sizes(args.seeds)?;
    drop(spinner);

    print(|out| write!(out, "{sizes}"))?;
    if let Some(path) = &args.plot {
        let unwritable = |cause| format!("cannot write {}: {cause}", path.display());
        std::fs::write(path, sizes.plot()).map_err(unwritable)?;
    }
    Ok(ExitCode::SUCCESS)
}
