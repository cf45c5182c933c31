//! `cargo covary explore`

mod args;
mod distill;
mod explored_plan;
mod instrument;
mod search;

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;

pub(super) use args::ExploreArgs;
use explored_plan::{Answer, ExploredPlan, ExploredTest, JOB, entries, silence, trouble};
use indicatif::HumanCount;
pub(super) use instrument::stand_in;
use itertools::Itertools;
use search::Figures;

use super::targets::{TestTarget, asks_for_ignored};
use crate::error::CommandError;
use crate::output::{print, say};
use crate::{process, signals};

/// The folder of a corpus that has inputs in the format of the library's `space/tape`.
const FORMAT: &str = "format-1";

/// One line of the last table.
struct Explored {
    name: String,
    figures: Figures,
    end: End,
}

enum End {
    /// With what was distilled, if anything.
    Passed(Option<String>),
    Failed(String),
    Error(String),
}

/// Tells whether a case failed.
pub(super) fn run(args: &ExploreArgs) -> Result<bool, CommandError> {
    if let Some(other) = args.merge.iter().find(|folder| !folder.join(FORMAT).is_dir()) {
        return Err(format!(
            "--merge: {} is no corpus, as it has no folder {FORMAT}",
            other.display()
        )
        .into());
    }
    let members = args.build.packages.members()?;
    let folder = members[0].workspace.target_folder.join("covary-explore");
    let corpus =
        std::path::absolute(args.corpus.clone().unwrap_or(folder.join("corpus")))?.join(FORMAT);
    for other in &args.merge {
        take_in(&other.join(FORMAT), &corpus)?;
    }
    // cargo does not know of the flags that this release adds.
    let targets =
        instrument::build(&members, &args.build, &folder.join(env!("CARGO_PKG_VERSION")))?;
    let (scratch, mut tests) = (tempfile::tempdir_in(&folder)?, Vec::new());
    for target in &targets {
        for name in listed(target, &args.filters)? {
            let scratch = scratch.path().join(tests.len().to_string());
            tests.push(ExploredTest {
                names: [target.name(), name],
                launch: &target.launch,
                may_be_ignored: asks_for_ignored(&args.filters),
                timeout: args.timeout,
                scratch,
            });
        }
    }
    let jobs = args.jobs.or(thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let (plans, mut all): (Vec<_>, Vec<_>) =
        in_parallel(&tests, jobs, |test| survey(test, &corpus))
            .into_iter()
            .flatten()
            .partition_result();
    if plans.is_empty() && all.is_empty() {
        let filter = if args.filters.is_empty() { "" } else { " that the filters select" };
        return Err(format!("there are no covary tests{filter}; doctests, ignored tests, fixtures and plans with `try_run` or `rows_only` do not count").into());
    }
    let workers = (jobs / plans.len().max(1)).max(1);
    all.extend(in_parallel(&plans, jobs, |plan| explore(plan, args, workers)));
    all.sort_by(|first, second| first.name.cmp(&second.name));
    print(|out| writeln!(out, "{}", table(&all)))?;
    let has_failed = all.iter().any(|result| matches!(result.end, End::Failed(_)));
    match all.iter().find(|result| matches!(result.end, End::Error(_))) {
        Some(failed) if !has_failed => Err(format!("{} could not be explored", failed.name).into()),
        _ => Ok(has_failed),
    }
}

/// The tests that may be covary's.
fn listed(target: &TestTarget<'_>, filters: &[String]) -> Result<Vec<String>, CommandError> {
    let program = fs::read(&target.launch.program)?;
    if !regex::bytes::Regex::new(JOB)?.is_match(&program) {
        return Ok(Vec::new());
    }
    let list = |more: Option<&str>| {
        let mut command = target.launch.command();
        // A plan that is meant to fail has nothing to find. Only this list needs an unstable option.
        command
            .env("RUSTC_BOOTSTRAP", "1")
            .args(["--list", "-Zunstable-options", "--exclude-should-panic"])
            .args(more)
            .args(filters);
        let finished = process::run(command, None)?;
        let names = finished.stdout.lines().filter_map(|line| line.strip_suffix(": test"));
        (finished.end.code() == Some(0))
            .then(|| names.map(str::to_owned).collect_vec())
            .ok_or_else(|| silence(&finished))
    };
    let ignored = if asks_for_ignored(filters) { Vec::new() } else { list(Some("--ignored"))? };
    Ok(list(None)?.into_iter().filter(|name| !ignored.contains(name)).collect())
}

/// Runs the test as usual, which shows its plans. One that does not pass is not searched.
fn survey<'a>(
    test: &'a ExploredTest<'a>,
    corpus: &Path,
) -> Vec<Result<ExploredPlan<'a>, Explored>> {
    let ended = |name, end| Explored::shown(name, Figures::default(), end);
    let finished = match process::run(test.command("survey", "", &[]), None) {
        Ok(finished) => finished,
        Err(error) => return vec![Err(ended(test.names.join(" "), End::Error(error)))],
    };
    let mut all = Vec::new();
    for name in entries(&test.scratch).iter().filter_map(|path| path.file_name()?.to_str()) {
        let corpus = corpus
            .join(test.names.iter().map(|name| name.replace("::", ".")).collect::<PathBuf>())
            .join(name);
        let plan = ExploredPlan { test, name_in_test: name.to_owned(), corpus };
        all.push(match plan.answer() {
            Some(Answer::Passed(_)) => Ok(plan),
            Some(Answer::Failed(report)) => Err(ended(plan.name(), End::Failed(report))),
            Some(Answer::Short(report)) => Err(ended(plan.name(), End::Error(report))),
            None => Err(ended(plan.name(), End::Error(silence(&finished)))),
        });
    }
    // A plan with a mistake leaves no answer, and neither does a panic between two plans.
    if all.iter().all(Result::is_ok) && finished.end.code() != Some(0) {
        return vec![Err(ended(test.names.join(" "), End::Error(silence(&finished))))];
    }
    all
}

fn explore(plan: &ExploredPlan<'_>, args: &ExploreArgs, workers: usize) -> Explored {
    let (figures, end) = match search::search(plan, args.time, workers) {
        Ok((figures, Some(report))) => (figures, End::Failed(report)),
        Ok((figures, None)) => (
            figures,
            args.distill
                .then(|| distill::distill(plan))
                .transpose()
                .map_or_else(End::Error, End::Passed),
        ),
        Err(error) => (Figures::default(), End::Error(error)),
    };
    Explored::shown(plan.name(), figures, end)
}

impl Explored {
    /// Its report does not wait for the other tests.
    fn shown(name: String, figures: Figures, end: End) -> Self {
        match &end {
            End::Failed(report) => _ = print(|out| writeln!(out, "---- {name} ----\n{report}\n")),
            End::Error(error) => say(format_args!("---- {name} ----\n{error}\n")),
            End::Passed(_) => {}
        }
        Self { name, figures, end }
    }
}

fn table(all: &[Explored]) -> String {
    let row = |Explored { name, figures, end }: &Explored| {
        let result = match end {
            End::Passed(None) => "passed".to_owned(),
            End::Passed(Some(saved)) => format!("passed; saved {saved}"),
            End::Failed(_) => "FAILED".to_owned(),
            End::Error(_) => "ERROR".to_owned(),
        };
        let [cases, edges, new] = [figures.cases, figures.edges, figures.new_edges]
            .map(|count| HumanCount(count).to_string());
        [
            name.clone(),
            format!("{:.1}", figures.time.as_secs_f64()),
            cases,
            figures.speed().to_string(),
            edges,
            new,
            result,
        ]
    };
    let header =
        ["test", "seconds", "cases", "a second", "edges", "new", "result"].map(str::to_owned);
    let rows = std::iter::once(header).chain(all.iter().map(row)).collect_vec();
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &[String; 7]| {
        let numbers = (1..6).map(|column| format!("{:>1$}", row[column], width(column))).join("  ");
        format!("{:2$}  {numbers}  {}", row[0], row[6], width(0))
    };
    rows.iter().map(line).join("\n")
}

/// Inputs are named by their content, so to merge two corpora is to copy one into the other.
fn take_in(other: &Path, corpus: &Path) -> Result<(), String> {
    fs::create_dir_all(corpus).map_err(trouble(corpus))?;
    for path in entries(other) {
        let kept = corpus.join(path.file_name().unwrap_or_default());
        if path.is_dir() {
            take_in(&path, &kept)?;
        } else if !kept.exists() {
            fs::copy(&path, kept).map_err(trouble(&path))?;
        }
    }
    Ok(())
}

/// The results are in any order.
fn in_parallel<'a, T: Sync, R: Send>(
    items: &'a [T],
    jobs: usize,
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    let left = Mutex::new(items.iter());
    let next = || left.lock().ok()?.next();
    thread::scope(|scope| {
        let workers = (0..jobs)
            .map(|_| {
                scope.spawn(|| {
                    signals::wake_for_children();
                    std::iter::from_fn(next).map(&work).collect_vec()
                })
            })
            .collect_vec();
        workers.into_iter().flat_map(|worker| worker.join().expect("no search panics")).collect()
    })
}
