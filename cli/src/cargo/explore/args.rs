//! The options of `cargo covary explore`. The comments here are its help text.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::cargo::build_args::BuildArgs;
use crate::model_args::seconds;

#[derive(Args)]
pub(in crate::cargo) struct ExploreArgs {
    /// Only the tests whose names hold these; after `--`, also libtest's `--exact` and `--skip`
    pub(super) filters: Vec<String>,
    /// How long to search each test
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "60")]
    pub(super) time: Duration,
    /// A case that takes longer has hung
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "2")]
    pub(super) timeout: Duration,
    /// How many searches run at once; where there are fewer tests, several share one [default: the
    /// number of processors]
    #[arg(short, long, value_name = "N")]
    pub(super) jobs: Option<NonZeroUsize>,
    /// Where to keep what is learnt [default: target/covary-explore/corpus]
    #[arg(long, value_name = "FOLDER")]
    pub(super) corpus: Option<PathBuf>,
    /// First take in the corpus of another machine; may be repeated
    #[arg(long, value_name = "FOLDER")]
    pub(super) merge: Vec<PathBuf>,
    /// Then save a few cases that reach all the code that the corpus does, for `cargo test` to run
    #[arg(long)]
    pub(super) distill: bool,

    #[command(flatten)]
    pub(super) build: BuildArgs,
}
