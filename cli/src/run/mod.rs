//! `covary run`: a command for each row of a model.

mod args;
mod journal;
mod pool;
mod reports;
mod results;
mod suspects;
mod template;

use std::path::Path;
use std::process::ExitCode;

use covary::__private::CommandLine;
use covary::Plan;
use covary::pict::Row;
use covary::pict::program::RowJob;

pub(crate) use args::RunArgs;
use journal::Journal;
use pool::Pool;
use reports::Reports;

use crate::error::CommandError;
use crate::model_args::is_stdin;
use crate::output::print;
use crate::process::exit_on_interrupt;

pub(crate) fn run(args: &RunArgs) -> Result<ExitCode, CommandError> {
    match &args.results {
        Some(table) => results::judge(args, table),
        None => run_rows(args),
    }
}

fn plan(args: &RunArgs) -> Result<Plan<Row>, CommandError> {
    let plan = args.search.apply(args.target.plan()?).effort(args.search.chosen_effort()?);
    let kept = args.keep.as_deref().map(|path| args.target.table(path)).transpose()?;
    Ok(kept.into_iter().fold(plan, Plan::keep_rows).keep_going(args.keep_going))
}

fn run_rows(args: &RunArgs) -> Result<ExitCode, CommandError> {
    let model = Some(&args.target.model).filter(|path| !is_stdin(path));
    let stem = model
        .and_then(|path| path.file_stem())
        .map_or("model".into(), |stem| stem.to_string_lossy());
    let name = args.name.clone().unwrap_or(stem.into_owned());
    let reports = Reports::start(args, &name)?;
    exit_on_interrupt("interrupted; run the same command with --resume to go on")?;
    let plan = plan(args)?;
    let beside_model =
        model.and_then(|path| path.parent()).unwrap_or(Path::new("")).join("covary-regressions");
    let job = RowJob {
        name: name.clone(),
        command_line: command_line(),
        regressions: (!args.no_save).then(|| args.regressions.clone().unwrap_or(beside_model)),
        replay: args.replay.clone(),
        shard: args.shard.clone(),
        lists_rows: !args.quiet,
        explain_runs: args.explain_runs,
        explain_time: args.explain_time,
    };
    let mut pool = Pool::new(args, Journal::open(args, &name)?);
    let result = job.run(plan, &mut pool);
    let (planned, mut journal) = pool.close();
    reports.write(&planned, &journal, &result)?;
    let report = match &result {
        Err(failure) if failure.error().is_some() => return Err(failure.clone().into()),
        Err(failure) => failure.to_string(),
        Ok(summary) => summary.to_string(),
    };
    journal.finish()?;
    print(|out| writeln!(out, "{report}"))?;
    Ok(ExitCode::from(u8::from(result.is_err())))
}

/// This command as it was typed, without the options that are about this one run of it.
fn command_line() -> CommandLine {
    const SWITCHES: [&str; 2] = ["--resume", "--keep-going"];
    const WITH_VALUES: [&str; 4] = ["--replay", "--shard", "--junit", "--json"];
    let mut words = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).peekable();
    let mut before = Vec::new();
    while let Some(word) = words.next_if(|word| word != "--") {
        match word.split_once('=') {
            None if WITH_VALUES.contains(&&*word) => drop(words.next()),
            None if SWITCHES.contains(&&*word) => {}
            Some((name, _)) if WITH_VALUES.contains(&name) => {}
            _ => before.push(word),
        }
    }
    CommandLine { before, after: words.collect() }
}
