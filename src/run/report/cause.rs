//! A cause as users see it: as data, and as lines of a report.

use std::fmt;

use itertools::Itertools;

use crate::fault::Fault;
use crate::run::case_runner::FailedCase;
use crate::run::explain::{Check, Culprit};
use crate::run::record::Origin;
use crate::space::{DRAWN, Layout};
use crate::text::{brief, counted, grouped, indented, listed};

/// A combination that makes a test fail, from [`Failure::causes`](crate::Failure::causes).
///
/// It displays as its lines of the report.
///
/// ```
/// # use covary::prelude::*;
/// let plan = pairwise(((0..3).named("retries"), each::<bool>().named("tls"), (0..4).named("port")));
/// # let saved = tempfile::tempdir().unwrap();
/// # let plan = plan.regressions(saved.path());
/// let failure = plan.try_run(|(retries, tls, _)| assert!(retries < 2 || !tls)).unwrap_err();
/// let cause = &failure.causes()[0];
/// assert!(cause.levels().map(|(factor, _)| factor).eq(["retries", "tls"]));
/// assert_eq!(cause.evidence(), covary::Evidence::AllCombinations);
/// ```
#[derive(Debug, Clone)]
pub struct Cause {
    levels: Vec<(String, Vec<String>)>,
    values: Vec<(String, String)>,
    evidence: Evidence,
    message: String,
    /// Whether it says more than that one case fails.
    pub(super) is_telling: bool,
    text: String,
}

/// How a [`Cause`] was checked. No row that holds it was seen to pass.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Evidence {
    /// Every valid row that holds it was run.
    AllCombinations,
    /// The other factors were covered to this strength.
    Strength(usize),
    /// Only some rows were tried, because the budget ended or the body rejected some.
    Samples,
}

impl Cause {
    pub(super) fn new(
        layout: &Layout,
        culprit: &Culprit,
        other_positions: Vec<String>,
        shown: &Fault,
        failures: &[(Origin, FailedCase)],
    ) -> Self {
        let lead = &culprit.lead.case;
        let labelled = |(&id, levels): (&usize, &Vec<_>)| {
            let factor = &layout.model.factors[id];
            let label = |&level| {
                let label = || factor.level(level).map_or("(absent)", |l| &l.label).to_owned();
                layout.only_value(lead, id, level).unwrap_or_else(label)
            };
            (factor.name.clone(), levels.iter().map(label).collect_vec())
        };
        // A value that is named says all that the factors inside it do.
        let is_said = |factor: usize| {
            layout.site_of(factor).is_some_and(|site| {
                let is_inside = layout.sites[site].name != layout.model.factors[factor].name
                    || layout.inferred.contains(&factor);
                culprit.is_related(site)
                    || is_inside && culprit.values.iter().any(|(pinned, _)| *pinned == site)
            })
        };
        let region = culprit.region.0.iter().filter(|(id, _)| !is_said(**id));
        let (factors, levels) =
            (region.clone().map(|(&id, _)| id).collect_vec(), region.map(labelled).collect_vec());
        let named =
            |(site, text): &(usize, String)| (layout.sites[*site].name.clone(), text.clone());
        let related = culprit
            .relations
            .iter()
            .map(|(relation, _)| named(&(relation.target, relation.right_side(layout))));
        let unrelated = culprit.values.iter().filter(|(site, _)| !culprit.is_related(*site));
        let drawn = lead.trace.text().map(|text| (DRAWN.to_owned(), text));
        let values = unrelated.map(named).chain(related).chain(drawn).collect_vec();
        let evidence = match culprit.check {
            Check { is_finished: false, .. } => Evidence::Samples,
            Check { strength: None, .. } => Evidence::AllCombinations,
            Check { strength: Some(strength), undecided: 0, .. } => Evidence::Strength(strength),
            Check { .. } => Evidence::Samples,
        };

        let is_proved = evidence == Evidence::AllCombinations
            && culprit.check.undecided == 0
            && !culprit.check.has_other_wording
            && layout.sites.is_empty();
        let is_class = |&factor: &usize| {
            let level = culprit.region.0[&factor][0];
            layout.has_classes(factor) && layout.only_value(lead, factor, level).is_none()
        };
        let condition = match condition(layout, &factors, &levels, &values, is_class) {
            nothing if nothing.is_empty() && is_proved => "no input matters".to_owned(),
            nothing if nothing.is_empty() => "no input was found to matter".to_owned(),
            condition => condition,
        };
        let mut lines = vec![format!("cause: {condition}")];
        lines.push(checked(layout, &culprit.check, evidence));
        let is_free = |&(site, count): &(usize, usize)| {
            let mut factors = layout.sites[site].factors.clone();
            count > 1
                && !culprit.is_related(site)
                && factors.all(|factor| layout.only_value(lead, factor, lead.row[factor]).is_none())
        };
        let sources = culprit.relations.iter().map(|&(relation, count)| (relation.source, count));
        for (site, count) in culprit.free_sites.iter().copied().filter(is_free).chain(sources) {
            let name = &layout.sites[site].name;
            lines.push(format!("fails for a sample of {} of {name}", counted(count, "value")));
        }
        for &(site, count) in &culprit.patterns {
            let name = &layout.sites[site].name;
            lines.push(format!(
                "fails at any position in {name}, for a sample of {count} larger values"
            ));
        }
        let is_telling = lines.len() > 2
            || !other_positions.is_empty()
            || !failures.is_empty()
            || !culprit.is_one_case(layout);
        if !other_positions.is_empty() {
            lines.push(format!(
                "fails in the same way at the positions {}",
                listed(other_positions)
            ));
        }
        let rows = rows_text(failures.iter().filter(|(_, failed)| culprit.accounts_for(failed)));
        lines.extend(rows.map(|rows| format!("failed {rows}")));
        let message = culprit.lead.fault.message.clone();
        if !culprit.lead.fault.is_like(shown) {
            lines.push(format!("with another error: {}", indented(&message, "    ")));
        }
        Self { levels, values, evidence, message, is_telling, text: lines.join("\n  ") }
    }

    /// Each factor that matters, with the labels of the levels at which the test fails.
    pub fn levels(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.levels.iter().map(|(name, labels)| (name.as_str(), labels.as_slice()))
    }

    /// Each drawn value that matters, by name, as its `Debug` text after shrinking. One that matters
    /// by its relation to another has that instead, such as `ops.len()`.
    pub fn values(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.iter().map(|(name, text)| (name.as_str(), text.as_str()))
    }

    /// How the cause was checked.
    pub fn evidence(&self) -> Evidence {
        self.evidence
    }

    /// What the test says when it fails for this cause.
    pub fn message(&self) -> &str {
        &self.message
    }
}

fn condition(
    layout: &Layout,
    factors: &[usize],
    levels: &[(String, Vec<String>)],
    values: &[(String, String)],
    is_class: impl Fn(&usize) -> bool,
) -> String {
    let of_levels = factors.iter().zip(levels).map(|(&factor, (name, labels))| {
        match (values.iter().find(|(pinned, _)| pinned == name), &labels[..]) {
            (Some((_, value)), _) if layout.follows_a_value(factor) => {
                format!("{name} = {}", brief(value))
            }
            (Some((_, value)), _) => {
                format!("{name} = {} (in {})", brief(value), brief(&labels[0]))
            }
            (None, [label]) if is_class(&factor) => format!("{name} in {}", brief(label)),
            (None, [label]) => format!("{name} = {}", brief(label)),
            (None, _) => {
                format!("{name} in {{{}}}", labels.iter().map(|label| brief(label)).join(", "))
            }
        }
    });
    let sampled = values.iter().filter(|(name, _)| levels.iter().all(|(named, _)| named != name));
    let of_samples = sampled.map(|(name, value)| format!("{name} = {}", brief(value)));
    of_levels.chain(of_samples).join(", ").replace('\n', r"\n")
}

/// `rows 3, 7 and 12`
pub(super) fn rows_text<'a>(
    failures: impl Iterator<Item = &'a (Origin, FailedCase)>,
) -> Option<String> {
    let number = |(origin, _): &(Origin, _)| match origin {
        Origin::Row(number) => Some(*number),
        _ => None,
    };
    let numbers = failures.filter_map(number).dedup().collect_vec();
    let noun = if numbers.len() == 1 { "row" } else { "rows" };
    (!numbers.is_empty()).then(|| format!("{noun} {}", listed(numbers)))
}

fn checked(layout: &Layout, check: &Check, evidence: Evidence) -> String {
    let varies = |factor: usize| !check.failed.iter().map(|row| row[factor]).all_equal();
    let others = layout.model.factors.iter().enumerate().filter(|(id, factor)| {
        varies(*id) && !factor.guard.as_ref().is_some_and(|guard| varies(guard.factor))
    });
    let others = listed(others.map(|(_, factor)| &factor.name));
    let (failed, undecided) = (grouped(check.failed.len()), grouped(check.undecided));
    let rest = match check.undecided {
        0 => String::new(),
        _ => format!("; {undecided} more were rejected or failed elsewhere"),
    };
    match evidence {
        Evidence::AllCombinations if others.is_empty() => {
            format!("fails for the one combination that holds it{rest}")
        }
        Evidence::AllCombinations if rest.is_empty() => {
            format!("fails for all {failed} combinations of {others}")
        }
        Evidence::AllCombinations => format!("fails for {failed} combinations of {others}{rest}"),
        Evidence::Strength(strength) => {
            format!("fails in {failed} rows that cover {others} to strength {strength}")
        }
        Evidence::Samples => {
            format!("fails in a sample of {}{rest}", counted(check.failed.len(), "row"))
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
