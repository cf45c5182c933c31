//! The options of `covary run`. The comments here are its help text.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use regex::Regex;

use crate::model_args::{ModelArgs, SearchArgs, seconds};

#[derive(Args)]
pub(crate) struct RunArgs {
    /// The program and its arguments, in which `{Name}` is that parameter's value. Each parameter
    /// is an environment variable too. Exit 0 passes, and 125 rejects the row
    #[arg(last = true, index = 2, required_unless_present = "results")]
    pub(super) command: Vec<OsString>,
    /// How many rows run at once
    #[arg(short, long, value_name = "N", default_value = "1")]
    pub(super) jobs: NonZeroUsize,
    /// Fail a row that takes longer, and end all that it started
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(super) timeout: Option<Duration>,
    /// Run every row, also after one has failed
    #[arg(short, long)]
    pub(super) keep_going: bool,
    /// Run only this part of the rows, as in 2/4
    #[arg(long, value_name = "I/N")]
    pub(super) shard: Option<String>,
    /// Tell failures apart by the first match of this in their output, or by its first group
    #[arg(long, value_name = "REGEX")]
    pub(super) failure_pattern: Option<Regex>,
    /// The most runs for shrinking a failure, and again for finding its causes
    #[arg(long, value_name = "N", default_value_t = 200)]
    pub(super) explain_runs: u32,
    /// The same in time
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "600")]
    pub(super) explain_time: Duration,
    /// Go on where the same command was interrupted
    #[arg(long)]
    pub(super) resume: bool,
    /// Run only the row of a report's `replay:` line
    #[arg(long, value_name = "TOKEN", conflicts_with_all = ["resume", "shard"])]
    pub(super) replay: Option<String>,
    /// Start with these rows (TSV or CSV)
    #[arg(long, visible_alias = "keep-rows", value_name = "ROWS")]
    pub(super) keep: Option<PathBuf>,
    /// Do not list each row as it ends
    #[arg(short, long)]
    pub(super) quiet: bool,

    /// What reports and folders call this run [default: the model's name]
    #[arg(long, help_heading = FILES)]
    pub(super) name: Option<String>,
    /// Keep each row's output under this folder
    #[arg(long, value_name = "FOLDER", default_value = "covary-runs", help_heading = FILES)]
    pub(super) output: PathBuf,
    /// Save failures under this folder [default: covary-regressions, beside the model]
    #[arg(long, value_name = "FOLDER", help_heading = FILES)]
    pub(super) regressions: Option<PathBuf>,
    /// Neither save a failure nor run the saved ones
    #[arg(long, conflicts_with = "regressions", help_heading = FILES)]
    pub(super) no_save: bool,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE", help_heading = FILES)]
    pub(super) junit: Option<PathBuf>,
    /// Write the results as JSON
    #[arg(long, value_name = "FILE", help_heading = FILES)]
    pub(super) json: Option<PathBuf>,

    /// Run nothing: name the suspects in this table of rows and results, and the rows that decide
    #[arg(long, value_name = "TABLE", conflicts_with_all = ["command", "junit", "json", "keep", "replay", "resume", "shard", "timeout"], help_heading = ELSEWHERE)]
    pub(super) results: Option<PathBuf>,
    /// Its column of results, unless that is `result`, `outcome`, `status` or `conclusion`
    #[arg(long, value_name = "NAME", requires = "results", help_heading = ELSEWHERE)]
    pub(super) result_column: Option<String>,

    #[command(flatten)]
    pub(super) search: SearchArgs,
    #[command(flatten)]
    pub(super) target: ModelArgs,
}

const FILES: &str = "Files";
const ELSEWHERE: &str = "Results from elsewhere";
