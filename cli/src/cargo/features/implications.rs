//! Which of a package's features cargo turns on for others.

use std::collections::{BTreeMap, BTreeSet};

use cargo_metadata::Package;

use super::line::CargoLine;
use crate::cargo::packages::key;

pub(super) struct Implications<'a> {
    features: &'a BTreeMap<String, Vec<String>>,
    /// The dependencies for which `name/feature` also turns on a feature `name`.
    optional: BTreeSet<&'a str>,
}

impl<'a> Implications<'a> {
    /// `line` is asked about the dependencies that only some platforms have.
    pub(super) fn new(package: &'a Package, line: &CargoLine<'_>) -> Result<Self, String> {
        let features = &package.features;
        let optional = || package.dependencies.iter().filter(|dependency| dependency.optional);
        let everywhere = optional().filter(|dependency| dependency.target.is_none());
        let mut on_this_platform = BTreeSet::from_iter(everywhere.map(key));
        for name in BTreeSet::from_iter(optional().map(key)) {
            if on_this_platform.contains(name) || !features.contains_key(name) {
                continue;
            }
            let start = format!("{name}/");
            let users = features
                .iter()
                .filter(|(_, all)| all.iter().any(|entry| entry.starts_with(&start)));
            // One of them may turn it on in another way too.
            let turns_on =
                |(user, _): (&String, _)| Ok(line.resolved_features(user)?.contains(name));
            if !users.map(turns_on).collect::<Result<Vec<_>, String>>()?.contains(&false) {
                on_this_platform.insert(name);
            }
        }
        Ok(Self { features, optional: on_this_platform })
    }

    /// `start`, and every feature of the package that cargo then turns on.
    pub(super) fn turned_on_by<'s>(
        &self,
        start: impl IntoIterator<Item = &'s str>,
    ) -> BTreeSet<&'a str>
    where
        'a: 's,
    {
        let (mut on, mut open) = (BTreeSet::new(), Vec::from_iter(start));
        while let Some(value) = open.pop() {
            // `serde?/std` and `dep:serde` match no name.
            let name = match value.split_once('/') {
                Some((dependency, _)) if self.optional.contains(dependency) => dependency,
                _ => value,
            };
            if let Some((name, values)) = self.features.get_key_value(name)
                && on.insert(name.as_str())
            {
                open.extend(values.iter().map(String::as_str));
            }
        }
        on
    }
}
