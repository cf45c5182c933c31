//! What a search of one package found, in words.

use std::collections::HashMap;

use covary::__private::command::{FeatureCause, FeatureSearch, FeatureSet, Findings, counted};

use super::build::{BuildError, CargoLine};
use super::graph::FeatureGraph;

/// The most lines that are shown of an error.
const ERROR_LINES: usize = 45;

pub(super) struct FeatureReport<'a> {
    pub(super) name: &'a str,
    pub(super) graph: &'a FeatureGraph,
    pub(super) search: &'a FeatureSearch,
    pub(super) line: &'a CargoLine<'a>,
}

impl FeatureReport<'_> {
    pub(super) fn text(
        &self,
        findings: &Findings,
        errors: &HashMap<FeatureSet, BuildError>,
    ) -> String {
        let mut lines = vec![self.headline(findings)];
        for failure in &findings.failures {
            lines.push(String::new());
            lines.extend(
                errors[&failure.smallest]
                    .text
                    .trim_end()
                    .lines()
                    .take(ERROR_LINES)
                    .map(str::to_owned),
            );
            for cause in &failure.causes {
                lines.push(format!("cause: {}", self.condition(cause)));
                lines.push(format!("  {}", evidence(cause)));
                lines.push(format!("  replay: {}", self.replay(&cause.on)));
            }
            if failure.causes.is_empty() {
                lines.push(format!("no cause found\n  replay: {}", self.replay(&failure.smallest)));
            }
        }
        if findings.is_cut_short {
            lines.push("\nnote: explaining stopped, so a failure may still hide others; raise `--explain-builds`".to_owned());
        }
        lines.join("\n")
    }

    fn headline(&self, findings: &Findings) -> String {
        let (name, count) = (self.name, self.search.rules.implied.len());
        let (builds, failures) =
            (counted(findings.search_builds, "build"), counted(findings.failures.len(), "failure"));
        let features = counted(count, "feature");
        match (findings.failures.len(), findings.passed_builds, findings.explain_builds) {
            (0, ..) if count == 0 => format!("{name}: {builds} passed"),
            (0, ..) => format!(
                "{name}: {builds} passed, which cover its {features} at strength {}",
                self.search.strength.min(count)
            ),
            (_, 0, more) => format!(
                "{name}: every one of {} failed; mend that first, as it hides what the features do",
                counted(findings.search_builds + more, "build")
            ),
            (.., more) => format!(
                "{name}: {failures} in {builds} of {features}, and {more} more builds to explain"
            ),
        }
    }

    /// `` `client` and `http1` on, with `http2` off ``
    fn condition(&self, FeatureCause { on, unless, .. }: &FeatureCause) -> String {
        let names = |set: &FeatureSet| {
            Vec::from_iter(
                self.search
                    .rules
                    .generators(set)
                    .into_iter()
                    .map(|own| format!("`{}`", self.graph.name(own))),
            )
        };
        let (single, joint): (Vec<_>, Vec<_>) =
            unless.iter().map(names).partition(|names| names.len() == 1);
        let mut off = single.concat();
        off.sort_unstable();
        let mut parts =
            Vec::from_iter((!on.is_empty()).then(|| format!("{} on", listed(&names(on)))));
        parts.extend(
            (!off.is_empty()).then(|| {
                format!("{}{} off", if on.is_empty() { "" } else { "with " }, listed(&off))
            }),
        );
        parts.extend(joint.iter().map(|names| format!("unless {} are on together", listed(names))));
        if parts.is_empty() {
            "no feature was found to matter".to_owned()
        } else {
            parts.join(", ")
        }
    }

    fn replay(&self, set: &FeatureSet) -> String {
        self.line.text(&self.graph.list(&self.search.rules.generators(set)))
    }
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

/// `a, b and c`
fn listed(names: &[String]) -> String {
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}
