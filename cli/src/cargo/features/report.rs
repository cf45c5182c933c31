//! What a search of one package found, in words.

use std::collections::{BTreeSet, HashMap};

use covary_engine::wording::{counted, listed_in_full};

use super::build::BuildFailure;
use super::graph::FeatureGraph;
use super::line::FeatureNames;
use crate::feature_search::{FeatureCause, FeatureFailure, FeatureSearch, FeatureSet, Findings};

/// The most lines that are shown of an error.
const ERROR_LINES: usize = 45;

pub(super) struct FeatureReport<'a> {
    pub(super) name: &'a str,
    pub(super) graph: &'a FeatureGraph<'a>,
    pub(super) search: &'a FeatureSearch,
    /// The features that cargo had on or off against what a build asked for.
    pub(super) not_as_asked: FeatureNames,
}

impl FeatureReport<'_> {
    pub(super) fn text(
        &self,
        findings: &Findings,
        failures: &HashMap<FeatureSet, BuildFailure>,
    ) -> String {
        let replay = |set: &FeatureSet| match &failures[set] {
            BuildFailure { line, is_through_dependent: true, .. } => {
                format!("  it shows in a crate that depends on the package\n  replay: {line}")
            }
            BuildFailure { line, .. } => format!("  replay: {line}"),
        };
        let mut lines = vec![self.headline(findings)];
        for failure in &findings.failures {
            lines.push(shown(&failures[&failure.smallest].errors.text));
            if let Some(rivals) = self.rivals(&failure.causes) {
                let names =
                    Vec::from_iter(rivals.into_iter().map(|feature| self.graph.name(feature)));
                lines.push(format!("cause: any two of {} on", listed_in_full(&quoted(&names))));
                lines.push(format!(
                    "  if that is meant, set `mutually-exclusive-features` to {}",
                    names.join(",")
                ));
                lines.push(replay(&failure.smallest));
                continue;
            }
            for cause in &failure.causes {
                lines.push(format!("cause: {}", self.condition(cause)));
                lines.push(format!("  {}", evidence(cause)));
                lines.push(replay(&cause.on));
            }
            if failure.causes.is_empty() {
                lines.push(format!("no cause found\n{}", replay(&failure.smallest)));
            }
        }
        if findings.is_cut_short {
            lines.push("\nnote: explaining stopped, so a failure may still hide others; raise `--explain-builds`".to_owned());
        }
        if !self.not_as_asked.is_empty() {
            let names = Vec::from_iter(self.not_as_asked.iter().cloned());
            lines.push(format!(
                "\nnot checked: cargo did not switch {} as the builds asked. A dev-dependency that \
                 leads back to the package does that: give it `default-features = false`, and \
                 `--skip` the features that it needs",
                listed_in_full(&quoted(&names))
            ));
        }
        lines.join("\n")
    }

    /// The sets that the text gives a line for.
    pub(super) fn replayed<'f>(&self, failure: &'f FeatureFailure) -> Vec<&'f FeatureSet> {
        match failure.causes.is_empty() || self.rivals(&failure.causes).is_some() {
            true => vec![&failure.smallest],
            false => failure.causes.iter().map(|cause| &cause.on).collect(),
        }
    }

    fn headline(&self, findings: &Findings) -> String {
        let (name, count) = (self.name, self.search.rules.implied.len());
        let found = findings.failures.len();
        let (builds, failures) =
            (counted(findings.search_builds, "build"), counted(found, "failure"));
        let features = counted(count, "feature");
        match (found, findings.passed_builds, findings.explain_builds) {
            (0, ..) if !self.not_as_asked.is_empty() => {
                format!("{name}: no failure in {builds}, which do not cover its features")
            }
            (0, ..) if count == 0 => format!("{name}: {builds} passed"),
            (0, ..) => format!(
                "{name}: {builds} passed, covering its {features} at strength {}",
                self.search.strength.min(count)
            ),
            (_, 0, more) => format!(
                "{name}: every one of {} failed; mend that first, as it hides what the features do",
                counted(findings.search_builds + more, "build")
            ),
            (.., more) => format!(
                "{name}: {failures} in {builds} of {features}, and {} to explain",
                counted(more, "more build")
            ),
        }
    }

    /// Three or more features, if the causes are just all the pairs of them.
    fn rivals(&self, causes: &[FeatureCause]) -> Option<FeatureSet> {
        let pair = |cause: &FeatureCause| {
            Some(self.search.rules.generators(&cause.on))
                .filter(|on| on.len() == 2 && cause.unless.is_empty())
        };
        let pairs: BTreeSet<_> = causes.iter().map(pair).collect::<Option<_>>()?;
        let rivals = FeatureSet::from_iter(pairs.iter().flatten().copied());
        (rivals.len() > 2 && pairs.len() == rivals.len() * (rivals.len() - 1) / 2).then_some(rivals)
    }

    /// `` `client` and `http1` on, with `http2` off ``
    fn condition(&self, FeatureCause { on, unless, .. }: &FeatureCause) -> String {
        let names = |set: &FeatureSet| {
            let generators = self.search.rules.generators(set);
            quoted(&Vec::from_iter(generators.into_iter().map(|feature| self.graph.name(feature))))
        };
        let (single, joint): (Vec<_>, Vec<_>) =
            unless.iter().map(names).partition(|names| names.len() == 1);
        let mut off = single.concat();
        off.sort_unstable();
        let mut parts =
            Vec::from_iter((!on.is_empty()).then(|| format!("{} on", listed_in_full(&names(on)))));
        parts.extend((!off.is_empty()).then(|| {
            format!("{}{} off", if on.is_empty() { "" } else { "with " }, listed_in_full(&off))
        }));
        parts.extend(
            joint.iter().map(|names| format!("unless {} are on together", listed_in_full(names))),
        );
        if parts.is_empty() {
            "no feature was found to matter".to_owned()
        } else {
            parts.join(", ")
        }
    }
}

/// After an empty line.
fn shown(error: &str) -> String {
    error.trim_end().lines().take(ERROR_LINES).flat_map(|line| ["\n", line]).collect()
}

fn evidence(FeatureCause { on, widest, .. }: &FeatureCause) -> String {
    match widest.as_ref().map(|widest| widest.len() - on.len()) {
        None => "not tried with the other features".to_owned(),
        Some(0) => "no other feature can be added without another cause".to_owned(),
        Some(more) => {
            format!("fails in the same way with {} added", counted(more, "other feature"))
        }
    }
}

fn quoted(names: &[String]) -> Vec<String> {
    names.iter().map(|name| format!("`{name}`")).collect()
}
