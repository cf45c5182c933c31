//! Which features to vary. The names are cargo-hack's, as flags and in `[package.metadata.covary]`.

use std::convert::Infallible;
use std::num::NonZeroUsize;

use cargo_metadata::Package;
use clap::Args;
use covary::__private::suggestion;
use serde::Deserialize;

use crate::cargo::packages::key;

/// The names of one flag or one inner array.
#[derive(Clone, Deserialize)]
#[serde(transparent)]
pub(super) struct NameList(pub(super) Vec<String>);

#[derive(Clone, Default, Args, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[command(next_help_heading = "Features (also in [package.metadata.covary])")]
pub(super) struct FeatureOptions {
    /// Turn these on in every build
    #[arg(short = 'F', long, value_name = "FEATURES", value_delimiter = ',')]
    pub(super) features: Vec<String>,
    /// Never ask for these
    #[arg(long, visible_alias = "skip", value_name = "FEATURES", value_delimiter = ',')]
    #[serde(alias = "skip")]
    pub(super) exclude_features: Vec<String>,
    /// Vary only these
    #[arg(long, value_name = "FEATURES", value_delimiter = ',')]
    pub(super) include_features: Vec<String>,
    /// Take these as one feature; may be repeated
    #[arg(long, value_name = "FEATURES", value_parser = name_list)]
    pub(super) group_features: Vec<NameList>,
    /// Never have two of these on; may be repeated
    #[arg(long, value_name = "FEATURES", value_parser = name_list)]
    pub(super) mutually_exclusive_features: Vec<NameList>,
    /// Always have one of these on; may be repeated
    #[arg(long, value_name = "FEATURES", value_parser = name_list)]
    pub(super) at_least_one_of: Vec<NameList>,
    /// Of the features that optional dependencies make, vary only these [default: all]
    #[arg(long, value_name = "DEPS", value_delimiter = ',', num_args = 0..=1)]
    pub(super) optional_deps: Option<Vec<String>>,
    /// Build every valid combination of any N features, on and off [default: 3]
    #[arg(short, long, value_name = "N")]
    pub(super) strength: Option<NonZeroUsize>,
}

fn name_list(text: &str) -> Result<NameList, Infallible> {
    Ok(NameList(words([text])))
}

/// cargo parts features by spaces too.
fn words(lists: impl IntoIterator<Item: AsRef<str>>) -> Vec<String> {
    let words = |list: &str| {
        Vec::from_iter(list.split([',', ' ']).filter(|word| !word.is_empty()).map(str::to_owned))
    };
    lists.into_iter().flat_map(|list| words(list.as_ref())).collect()
}

impl FeatureOptions {
    /// These, added to those in the package's manifest.
    pub(super) fn with_those_of(&self, package: &Package) -> Result<Self, String> {
        let place = |what: String| {
            format!("{}: in [package.metadata.covary]: {what}", package.manifest_path)
        };
        let table = package.metadata.get("covary").map(Self::deserialize).transpose();
        let declared = table.map_err(|cause| place(cause.to_string()))?.unwrap_or_default();
        declared.check_names(&[package]).map_err(place)?;
        let flags = self.clone();
        Ok(Self {
            features: words([flags.features, declared.features].concat()),
            exclude_features: words([flags.exclude_features, declared.exclude_features].concat()),
            include_features: words([flags.include_features, declared.include_features].concat()),
            group_features: [flags.group_features, declared.group_features].concat(),
            mutually_exclusive_features: [
                flags.mutually_exclusive_features,
                declared.mutually_exclusive_features,
            ]
            .concat(),
            at_least_one_of: [flags.at_least_one_of, declared.at_least_one_of].concat(),
            optional_deps: flags.optional_deps.or(declared.optional_deps).map(words),
            strength: flags.strength.or(declared.strength),
        })
    }

    /// Those that an option asks to vary or to turn on.
    pub(super) fn wanted(&self) -> Vec<String> {
        let lists = [&self.group_features, &self.at_least_one_of]
            .into_iter()
            .flatten()
            .flat_map(|list| &list.0);
        words(
            lists
                .chain(&self.features)
                .chain(&self.include_features)
                .chain(self.optional_deps.iter().flatten()),
        )
    }

    /// Those of `--features` that are for `package`, as its own manifest would spell them.
    pub(super) fn forced_in(&self, package: &Package) -> Vec<String> {
        words(&self.features).iter().filter_map(|name| local_name(name, package)).collect()
    }

    /// A slip in a name would quietly change what is built.
    pub(super) fn check_names(&self, packages: &[&Package]) -> Result<(), String> {
        let known = Vec::from_iter(
            packages.iter().flat_map(|package| package.features.keys()).map(String::as_str),
        );
        let others = self
            .mutually_exclusive_features
            .iter()
            .flat_map(|list| &list.0)
            .chain(&self.exclude_features);
        let is_forced = |name: &String| {
            words(&self.features).contains(name)
                && packages.iter().any(|package| local_name(name, package).is_some())
        };
        match [self.wanted(), words(others)]
            .concat()
            .into_iter()
            .find(|name| !known.contains(&&**name) && !is_forced(name))
        {
            Some(name) => Err(format!(
                "there is no feature `{name}`; {}",
                suggestion(&name, known.iter().copied())
            )),
            None => Ok(()),
        }
    }
}

/// As in cargo, `owner/feature` is that of a dependency, which cargo checks, or else of a package.
fn local_name(name: &str, package: &Package) -> Option<String> {
    let feature = match name.split_once('/') {
        Some((owner, _))
            if package
                .dependencies
                .iter()
                .any(|dependency| key(dependency) == owner.trim_end_matches('?')) =>
        {
            return Some(name.to_owned());
        }
        Some((owner, feature)) if *package.name == owner => feature,
        _ => name,
    };
    package.features.contains_key(feature).then(|| feature.to_owned())
}
