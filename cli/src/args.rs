//! The command line. The comments here are its help text.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser};

use crate::formats::OutputFormat;
use crate::model_args::{JobsArg, ModelArgs, SearchArgs};
use crate::run::RunArgs;

/// Small test suites that hold every pair, or every triple, of a model's values.
#[derive(Parser)]
#[command(name = "covary", version, after_help = EXAMPLE)]
pub(crate) enum Command {
    /// Print a suite that covers a model
    ///
    /// Ctrl-C ends `--effort best` with its smallest suite so far.
    Generate(GenerateArgs),
    /// Run a command for each row; shrink a failure, and name its cause
    Run(Box<RunArgs>),
    /// Report what an existing suite covers and misses; exit with 1 if it is incomplete
    Coverage(CoverageArgs),
    /// Compare suite sizes by strength, effort and seed, and with random testing
    Sizes(SizesArgs),
    /// Take PICT's flags, and give its output and exit codes
    Pict {
        /// The model file, and then flags such as /o:3; `covary pict` alone lists them
        words: Vec<OsString>,
    },
}

const EXAMPLE: &str = "\
A model is a file of ACTS, CTWedge or DIMACS, or one in PICT's language:

  Os:      linux, macos, windows
  Fs:      ext4, apfs, ntfs
  Threads: 1, 2, 8

  IF [Fs] = \"apfs\" THEN [Os] = \"macos\";

Exit codes: 0 for success, 1 for a failed row or rows that leave tuples out,
unless --max-rows asked for that, and 2 for an error.";

#[derive(Args)]
pub(crate) struct GenerateArgs {
    #[command(flatten)]
    pub(crate) search: SearchArgs,
    /// Start with these rows (TSV or CSV), and add only what they miss
    #[arg(long, visible_alias = "keep-rows", value_name = "ROWS")]
    pub(crate) keep: Option<PathBuf>,
    /// Stop at N rows, and say how much they cover
    #[arg(long, value_name = "N")]
    pub(crate) max_rows: Option<usize>,
    /// How to print the suite
    #[arg(short, long, value_enum, default_value_t, ignore_case = true)]
    pub(crate) format: OutputFormat,
    /// Name all the values that no valid row can hold, not the first 8
    #[arg(long)]
    pub(crate) all: bool,
    /// Leave out the progress and the closing line; warnings still show
    #[arg(short, long)]
    pub(crate) quiet: bool,
    #[command(flatten)]
    pub(crate) jobs: JobsArg,
    #[command(flatten)]
    pub(crate) target: ModelArgs,
}

#[derive(Args)]
pub(crate) struct CoverageArgs {
    /// The suite, as TSV or CSV with a header; `-` is standard input
    #[arg(index = 2)]
    pub(crate) rows: PathBuf,
    /// List up to 100,000 missing tuples and 1,000 invalid rows, not 100 of each
    #[arg(long)]
    pub(crate) all: bool,
    #[command(flatten)]
    pub(crate) jobs: JobsArg,
    #[command(flatten)]
    pub(crate) target: ModelArgs,
}

#[derive(Args)]
pub(crate) struct SizesArgs {
    #[command(flatten)]
    pub(crate) search: SearchArgs,
    /// How many seeds the histogram of sizes takes
    #[arg(long, value_name = "N", default_value_t = 20)]
    pub(crate) seeds: usize,
    /// Draw coverage against rows, for the covering suite and for random rows
    #[arg(long, value_name = "FILE.svg")]
    pub(crate) plot: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) jobs: JobsArg,
    #[command(flatten)]
    pub(crate) target: ModelArgs,
}
