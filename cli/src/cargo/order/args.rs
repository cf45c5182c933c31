//! The options of `cargo covary order`. The comments here are its help text.

use std::num::NonZeroUsize;
use std::time::Duration;

use clap::Args;

use crate::cargo::build_args::BuildArgs;
use crate::model_args::seconds;

#[derive(Args)]
pub(in crate::cargo) struct OrderArgs {
    /// Only the tests whose names hold these; after `--`, also libtest's `--exact`, `--skip`,
    /// `--ignored` and `--include-ignored`
    pub(super) filters: Vec<String>,
    /// Any N tests run in each relative order; from 3 on, each also runs directly after each other
    /// [default: 3]
    #[arg(short, long, value_name = "N")]
    pub(super) strength: Option<NonZeroUsize>,
    /// Another seed gives other orders of the same coverage
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(super) seed: u64,
    /// Declare that the second test needs the first; may be repeated
    #[arg(long, num_args = 2, value_names = ["FIRST", "THEN"])]
    pub(super) before: Vec<String>,
    /// Fail the test that is running when one order has taken this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(super) timeout: Option<Duration>,
    /// Only say how much there is to run
    #[arg(long)]
    pub(super) plan: bool,
    /// Run only the order of a report's `replay:` line
    #[arg(long, value_name = "TOKEN", conflicts_with = "plan")]
    pub(super) replay: Option<String>,
    /// Use nothing unstable; tests can then be left out, but not moved
    #[arg(long)]
    pub(super) stable: bool,

    /// As for cargo
    #[arg(short, long)]
    pub(super) release: bool,

    #[command(flatten)]
    pub(super) build: BuildArgs,
}

impl OrderArgs {
    /// For cargo, and for a replay.
    pub(super) fn build_options(&self) -> Vec<String> {
        self.build
            .feature_options()
            .into_iter()
            .chain(self.release.then(|| "--release".to_owned()))
            .collect()
    }
}
