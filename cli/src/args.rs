//! The command line. The comments here are its help text.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser};
use covary::Effort;

use crate::formats::Format;

/// Small test suites that hold every pair, or every triple, of a model's values.
#[derive(Parser)]
#[command(name = "covary", version, after_help = EXAMPLE)]
pub(crate) enum Command {
    /// Print a suite that covers a model
    Generate(GenerateArgs),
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
A model is a file in PICT's language:

  Os:      linux, macos, windows
  Fs:      ext4, apfs, ntfs
  Threads: 1, 2, 8

  IF [Fs] = \"apfs\" THEN [Os] = \"macos\";

Exit codes: 0 for success, 1 for an incomplete suite in `coverage`, 2 for an error.";

#[derive(Args)]
pub(crate) struct GenerateArgs {
    #[command(flatten)]
    pub(crate) search: SearchArgs,
    /// Start with these rows (TSV or CSV), and add only what they miss
    #[arg(long, value_name = "ROWS")]
    pub(crate) keep: Option<PathBuf>,
    /// Stop at the N rows that cover most, and say how much that is
    #[arg(long, value_name = "N")]
    pub(crate) max_rows: Option<usize>,
    /// How to print the suite
    #[arg(short, long, value_enum, default_value_t, ignore_case = true)]
    pub(crate) format: Format,
    /// Leave out the progress and the closing line; warnings still show
    #[arg(short, long)]
    pub(crate) quiet: bool,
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
    pub(crate) target: ModelArgs,
}

/// What to cover.
#[derive(Args)]
pub(crate) struct ModelArgs {
    /// The model file; `-` is standard input
    #[arg(index = 1)]
    pub(crate) model: PathBuf,
    /// Cover every combination of any N parameters, or of all with `max` [default: 2]
    #[arg(short, long, value_name = "N", value_parser = strength)]
    pub(crate) strength: Option<Strength>,
    /// Refuse a model with more tuples than this [default: 200000000]
    #[arg(long, value_name = "N")]
    pub(crate) max_tuples: Option<u64>,
    /// The mark between values: one character, `space` or `tab`
    #[arg(long, value_name = "MARK", default_value = ",", value_parser = mark, help_heading = SYNTAX)]
    pub(crate) separator: char,
    /// The mark between the names of one value
    #[arg(long, value_name = "MARK", default_value = "|", value_parser = mark, help_heading = SYNTAX)]
    pub(crate) alias: char,
    /// The mark before a negative value
    #[arg(long, value_name = "MARK", default_value = "~", value_parser = mark, help_heading = SYNTAX)]
    pub(crate) negative: char,
    /// Tell names and values apart by their letter case
    #[arg(long, help_heading = SYNTAX)]
    pub(crate) case_sensitive: bool,
}

const SYNTAX: &str = "Model syntax";

/// How to look for a suite.
#[derive(Args)]
pub(crate) struct SearchArgs {
    /// How hard to look for few rows; Ctrl-C ends `best` with its smallest suite so far
    #[arg(short, long, value_parser = effort())]
    pub(crate) effort: Option<Effort>,
    /// How long `best` searches
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(crate) time: Option<Duration>,
    /// Another seed gives another suite of the same coverage
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) seed: u64,
}

#[derive(Clone, Copy)]
pub(crate) enum Strength {
    Of(usize),
    Max,
}

fn strength(text: &str) -> Result<Strength, &'static str> {
    match text {
        "max" => Ok(Strength::Max),
        _ => text.parse().map(Strength::Of).or(Err("expected a whole number or `max`")),
    }
}

fn effort() -> impl TypedValueParser<Value = Effort> {
    PossibleValuesParser::new(["fast", "default", "best"]).map(|name| match name.as_str() {
        "fast" => Effort::Fast,
        "best" => Effort::Best,
        _ => Effort::Default,
    })
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok();
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("expected a number of seconds, such as 5 or 0.5")
}

fn mark(text: &str) -> Result<char, &'static str> {
    crate::pict::mark(text).ok_or("expected one character, `space` or `tab`")
}
