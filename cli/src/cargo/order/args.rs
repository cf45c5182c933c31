//! The options of `cargo covary order`. The comments here are its help text.

use std::num::NonZeroUsize;
use std::time::Duration;

use clap::Args;

use crate::cargo::packages::PackageArgs;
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

    /// Only the library's tests
    #[arg(long, help_heading = BUILD)]
    lib: bool,
    /// Only those of this program
    #[arg(long, value_name = "NAME", help_heading = BUILD)]
    bin: Vec<String>,
    /// Only those of this test target
    #[arg(long, value_name = "NAME", help_heading = BUILD)]
    test: Vec<String>,
    /// Only those of this example
    #[arg(long, value_name = "NAME", help_heading = BUILD)]
    example: Vec<String>,
    /// Only those of this benchmark
    #[arg(long, value_name = "NAME", help_heading = BUILD)]
    bench: Vec<String>,
    /// As for cargo
    #[arg(short = 'F', long, help_heading = BUILD)]
    features: Vec<String>,
    /// As for cargo
    #[arg(long, help_heading = BUILD)]
    all_features: bool,
    /// As for cargo
    #[arg(long, help_heading = BUILD)]
    no_default_features: bool,
    /// As for cargo
    #[arg(short, long, help_heading = BUILD)]
    release: bool,

    #[command(flatten)]
    pub(super) packages: PackageArgs,
}

const BUILD: &str = "What to build";

impl OrderArgs {
    /// For cargo.
    pub(super) fn target_options(&self) -> Vec<String> {
        let named = [
            ("bin", &self.bin),
            ("test", &self.test),
            ("example", &self.example),
            ("bench", &self.bench),
        ];
        let named = named
            .into_iter()
            .flat_map(|(kind, names)| names.iter().map(move |name| format!("--{kind}={name}")));
        let words = Vec::from_iter(named.chain(self.lib.then(|| "--lib".to_owned())));
        if words.is_empty() { vec!["--tests".to_owned()] } else { words }
    }

    /// For cargo, and for a replay.
    pub(super) fn build_options(&self) -> Vec<String> {
        let switches = [
            ("--all-features", self.all_features),
            ("--no-default-features", self.no_default_features),
            ("--release", self.release),
        ];
        let switches =
            switches.into_iter().filter(|&(_, is_on)| is_on).map(|(name, _)| name.to_owned());
        self.features.iter().map(|list| format!("--features={list}")).chain(switches).collect()
    }
}
