//! Cargo's options for which tests to build. The comments here are their help text.

use clap::Args;

use super::packages::PackageArgs;

#[derive(Args)]
pub(super) struct BuildArgs {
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

    #[command(flatten)]
    pub(super) packages: PackageArgs,
}

const BUILD: &str = "What to build";

impl BuildArgs {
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
    pub(super) fn feature_options(&self) -> Vec<String> {
        let switches = [
            ("--all-features", self.all_features),
            ("--no-default-features", self.no_default_features),
        ];
        let switches =
            switches.into_iter().filter(|&(_, is_on)| is_on).map(|(name, _)| name.to_owned());
        self.features.iter().map(|list| format!("--features={list}")).chain(switches).collect()
    }
}
