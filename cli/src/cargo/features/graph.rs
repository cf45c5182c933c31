//! A package's features as the numbered switches that the search varies.

use std::collections::{BTreeMap, BTreeSet};

use super::implications::Implications;
use super::line::FeatureNames;
use super::options::{FeatureOptions, NameList};
use crate::cargo::packages::WorkspaceMember;
use crate::feature_search::{FeatureRules, FeatureSet};

type Features = BTreeMap<String, Vec<String>>;

pub(super) struct FeatureGraph<'a> {
    implications: Implications<'a>,
    /// The features of each switch: one, or those of a group.
    switches: Vec<Vec<String>>,
    /// They are in every build, beside the switches.
    forced: Vec<String>,
    /// What the user should know is left out.
    pub(super) remarks: Vec<String>,
}

impl<'a> FeatureGraph<'a> {
    pub(super) fn new(
        member: &'a WorkspaceMember,
        options: &FeatureOptions,
        implications: Implications<'a>,
    ) -> (Self, FeatureRules) {
        let (features, forced) = (&member.package.features, options.forced_in(&member.package));
        let turned_on_by =
            |names: &[String]| implications.turned_on_by(names.iter().map(String::as_str));
        let always_on = turned_on_by(&forced);

        let wanted = options.wanted();
        let is_declared = |name: &str| {
            member.manifest.get("features").is_some_and(|table| table.get(name).is_some())
        };
        let is_varied = |name: &&String| {
            let is_chosen = options.include_features.is_empty()
                && (is_declared(name) || options.optional_deps.as_ref().is_none_or(Vec::is_empty));
            !always_on.contains(name.as_str())
                && !options.exclude_features.contains(name)
                && (is_chosen || wanted.contains(name))
        };
        let varied = Vec::from_iter(features.keys().filter(is_varied));
        let switches = grouped(&varied, &options.group_features);

        let mut remarks = Vec::new();
        if switches.is_empty() {
            let why = if features.is_empty() {
                "it has no features"
            } else {
                "no feature is left to vary"
            };
            remarks.push(format!("{why}, so there is one build"));
        }
        let on = Vec::from_iter(switches.iter().map(|switch| turned_on_by(switch)));
        let rules = rules(&switches, &on, &always_on, options, features);
        let clashes = |implied: &FeatureSet| {
            rules.conflicts.iter().any(|pair| pair.iter().all(|feature| implied.contains(feature)))
        };
        let unusable = switches.iter().zip(&rules.implied).filter(|(_, implied)| clashes(implied));
        let names = Vec::from_iter(unusable.map(|(switch, _)| switch.join(","))).join(", ");
        remarks.extend(
            (!names.is_empty()).then(|| format!("never on, as features would clash: {names}")),
        );
        (Self { implications, switches, forced, remarks }, rules)
    }

    /// `a,b`, with the forced features.
    pub(super) fn list(&self, set: &FeatureSet) -> String {
        let names = self.forced.iter().chain(set.iter().flat_map(|&switch| &self.switches[switch]));
        Vec::from_iter(names.map(String::as_str)).join(",")
    }

    pub(super) fn name(&self, switch: usize) -> String {
        self.switches[switch].join(",")
    }

    /// The varied features that are on in `turned_on` and should be off for `list`, or the reverse.
    pub(super) fn differences(&self, list: &str, turned_on: &FeatureNames) -> FeatureNames {
        let expected = self.implications.turned_on_by(list.split(','));
        let differs =
            |name: &&String| expected.contains(name.as_str()) != turned_on.contains(*name);
        self.switches.iter().flatten().filter(differs).cloned().collect()
    }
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
    let having = |name: &String| {
        FeatureSet::from_iter((0..on.len()).filter(|&other| {
            on[other].contains(name.as_str()) || always_on.contains(name.as_str())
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
