//! `generate`, `coverage` and `sizes`.

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use covary::{Effort, Plan};

use crate::args::{CoverageArgs, GenerateArgs, SizesArgs};
use crate::error::CommandError;
use crate::output::{print, say, warn};
use crate::output_file::OutputFile;
use crate::progress::Spinner;
use crate::signals::stop_flag;

pub(crate) fn generate(args: &GenerateArgs) -> Result<ExitCode, CommandError> {
    args.jobs.apply();
    let effort = args.search.chosen_effort()?;
    let has_suite = Arc::new(AtomicBool::new(false));
    let stop = (effort == Effort::Best).then(|| stop_flag(Arc::clone(&has_suite))).transpose()?;
    let hint = if stop.is_some() { "; Ctrl-C prints them" } else { "" };
    let kept = args.keep.as_deref().map(|path| args.target.table(path)).transpose()?;
    let mut plan = args.search.apply(args.target.plan()?).effort(effort);
    plan = kept.into_iter().fold(plan, Plan::keep_rows);
    plan = args.max_rows.into_iter().fold(plan, Plan::max_rows);
    plan = stop.into_iter().fold(plan, Plan::stop_when);

    let spinner = Spinner::start("generating", !args.quiet);
    let (show, on_suite) = (spinner.follower(hint), Arc::clone(&has_suite));
    let plan = plan.__on_share_done(spinner.gauge()).on_progress(move |progress| {
        on_suite.store(true, Ordering::Relaxed);
        show(progress);
    });
    let suite = plan.suite()?;
    has_suite.store(true, Ordering::Relaxed);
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
    args.jobs.apply();
    let rows = args.target.table(&args.rows)?;
    let plan = args.target.plan()?;
    let spinner = Spinner::start("measuring", true);
    let coverage = plan.__on_share_done(spinner.gauge()).coverage(&rows)?;
    drop(spinner);

    warn(coverage.warnings());
    print(|out| if args.all { write!(out, "{coverage:#}") } else { write!(out, "{coverage}") })?;
    Ok(ExitCode::from(u8::from(!coverage.is_complete())))
}

pub(crate) fn sizes(args: &SizesArgs) -> Result<ExitCode, CommandError> {
    args.jobs.apply();
    let plan =
        args.search.apply(args.target.plan()?).effort(args.search.effort.unwrap_or_default());
    let plot =
        args.plot.as_deref().map(|path| OutputFile::new("--plot", path, [&*args.target.model]));
    let plot = plot.transpose()?;
    let spinner = Spinner::start("sizing suites", true);
    let sizes = plan.sizes(args.seeds)?;
    drop(spinner);

    print(|out| write!(out, "{sizes}"))?;
    if let Some(plot) = plot {
        plot.write(&sizes.plot())?;
    }
    Ok(ExitCode::SUCCESS)
}
