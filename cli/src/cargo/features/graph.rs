//! A package's features as the numbered switches that the search varies.

use std::collections::{BTreeMap, BTreeSet};

use super::options::{FeatureOptions, NameList};
use crate::cargo::packages::Member;
use crate::feature_search::{FeatureRules, FeatureSet};

type Features = BTreeMap<String, Vec<String>>;

pub(super) struct FeatureGraph {
    /// The features of each switch: one, or those of a group.
    switches: Vec<Vec<String>>,
    /// They are in every build, beside the switches.
    forced: Vec<String>,
    /// Every feature, as a list, where that adds optional dependencies that are no switch.
    pub(super) with_optional_deps: Option<String>,
    /// What the user should know is left out.
    pub(super) remarks: Vec<String>,
}

impl FeatureGraph {
    pub(super) fn new(member: &Member, options: &FeatureOptions) -> (Self, FeatureRules) {
        let features = &member.package.features;
        let is_known =
            |name: &&String| features.contains_key(*name) || member.has_dependency_of(name);
        let forced = Vec::from_iter(options.features.iter().filter(is_known).cloned());
        let always_on = turned_on_by(features, &forced);

        let wanted = options.wanted();
        let is_varied = |name: &&String| {
            !always_on.contains(name.as_str())
                && !options.exclude_features.contains(name)
                && (options.include_features.is_empty() || wanted.contains(name))
        };
        let is_asked_for = |name: &&String| {
            let is_declared = member
                .manifest
                .get("features")
                .is_some_and(|table| table.get(name.as_str()).is_some());
            is_declared
                || wanted.contains(name)
                || options.optional_deps.as_ref().is_some_and(Vec::is_empty)
        };
        let (varied, implicit): (Vec<_>, Vec<_>) =
            features.keys().filter(is_varied).partition(is_asked_for);
        let switches = grouped(&varied, &options.group_features);

        let mut remarks = Vec::new();
        if !implicit.is_empty() {
            let names = Vec::from_iter(implicit.iter().map(|name| name.as_str())).join(", ");
            remarks.push(format!("not varied without --optional-deps: {names}"));
        }
        if switches.is_empty() {
            let why = if features.is_empty() {
                "it has no features"
            } else {
                "no feature is left to vary"
            };
            let builds = if implicit.is_empty() { "is one build" } else { "are two builds" };
            remarks.push(format!("{why}, so there {builds}"));
        }
        let on = Vec::from_iter(switches.iter().map(|switch| turned_on_by(features, switch)));
        let rules = rules(&switches, &on, &always_on, options, features);
        let clashes = |implied: &FeatureSet| {
            rules.conflicts.iter().any(|pair| pair.iter().all(|own| implied.contains(own)))
        };
        let unusable = switches.iter().zip(&rules.implied).filter(|(_, implied)| clashes(implied));
        let names = Vec::from_iter(unusable.map(|(switch, _)| switch.join(","))).join(", ");
        remarks.extend(
            (!names.is_empty()).then(|| format!("never on, as features would clash: {names}")),
        );
        let everything = forced.iter().chain(varied).chain(implicit.iter().copied());
        let with_optional_deps = (!implicit.is_empty() && rules.conflicts.is_empty())
            .then(|| Vec::from_iter(everything.map(String::as_str)).join(","));
        (Self { switches, forced, with_optional_deps, remarks }, rules)
    }

    /// `a,b`, with the forced features.
    pub(super) fn list(&self, set: &FeatureSet) -> String {
        let names = self.forced.iter().chain(set.iter().flat_map(|&switch| &self.switches[switch]));
        Vec::from_iter(names.map(String::as_str)).join(",")
    }

    pub(super) fn name(&self, switch: usize) -> String {
        self.switches[switch].join(",")
    }
}

impl Member {
    /// Whether `name` is `dependency/feature` for one of its dependencies.
    fn has_dependency_of(&self, name: &str) -> bool {
        let mut names =
            self.package.dependencies.iter().map(|own| own.rename.as_ref().unwrap_or(&own.name));
        name.split_once('/').is_some_and(|(dependency, _)| names.any(|own| own == dependency))
    }
}

/// `start`, and every feature of the package that cargo then turns on.
fn turned_on_by<'a>(features: &'a Features, start: &[String]) -> BTreeSet<&'a str> {
    let (mut on, mut open) = (BTreeSet::new(), Vec::from_iter(start));
    while let Some(value) = open.pop() {
        // `serde/std` turns a feature `serde` on too. `serde?/std` and `dep:serde` name none.
        let name = value.split('/').next().unwrap_or_default();
        if let Some((name, values)) = features.get_key_value(name)
            && on.insert(name.as_str())
        {
            open.extend(values);
        }
    }
    on
}

/// Groups that share a feature become one.
fn grouped(features: &[&String], groups: &[NameList]) -> Vec<Vec<String>> {
    let mut switches = Vec::from_iter(features.iter().map(|&name| vec![name.clone()]));
    for NameList(group) in groups {
        let joined: Vec<_> = switches
            .extract_if(.., |switch| switch.iter().any(|name| group.contains(name)))
            .flatten()
            .collect();
        switches.extend((!joined.is_empty()).then_some(joined));
    }
    switches
}

/// `on` has what each switch turns on. A rule holds also for a feature that is on by way of another.
fn rules(
    switches: &[Vec<String>],
    on: &[BTreeSet<&str>],
    always_on: &BTreeSet<&str>,
    options: &FeatureOptions,
    features: &Features,
) -> FeatureRules {
    let having =
        |name: &String| {
            FeatureSet::from_iter((0..on.len()).filter(|&own| {
                on[own].contains(name.as_str()) || always_on.contains(name.as_str())
            }))
        };
    let implied = |on: &BTreeSet<&str>| {
        (0..switches.len())
            .filter(|&other| switches[other].iter().all(|name| on.contains(name.as_str())))
            .collect()
    };
    let mut rules =
        FeatureRules { implied: on.iter().map(implied).collect(), ..FeatureRules::default() };
    for NameList(names) in &options.mutually_exclusive_features {
        for (first, second) in
            names.iter().flat_map(|a| names.iter().filter(move |b| a < *b).map(move |b| (a, b)))
        {
            // No set is valid then.
            if [first, second].iter().all(|name| always_on.contains(name.as_str())) {
                rules.choices.push(FeatureSet::new());
            }
            let others = having(second);
            rules.conflicts.extend(
                having(first).into_iter().flat_map(|a| others.iter().map(move |&b| [a, b])),
            );
        }
    }
    for NameList(names) in &options.at_least_one_of {
        // In a workspace, the list may be meant for another package.
        if names.iter().any(|name| features.contains_key(name))
            && !names.iter().any(|name| always_on.contains(name.as_str()))
        {
            rules.choices.push(names.iter().flat_map(having).collect());
        }
    }
    rules
}
