//! How far the cases of a run got: to which marks, and through which runs of operations.

use std::collections::{BTreeMap, BTreeSet};

use covary_engine::LevelId;
use itertools::Itertools;

use crate::space::{Case, Note};
use crate::text::{counted, grouped, listed, suggestion, without_paths};

#[derive(Default)]
pub(super) struct Reach {
    /// How many cases that passed got to each.
    pub(super) marks: BTreeMap<String, usize>,
    /// By the name of their type, with its path.
    operations: BTreeMap<String, RunsSeen>,
    /// States to come back to: a case, how many draws led there, and the last operations of a type.
    returns: Vec<(Case, usize, String, Vec<LevelId>)>,
}

#[derive(Default)]
struct RunsSeen {
    labels: Vec<String>,
    passed: BTreeSet<Vec<LevelId>>,
    rejected: BTreeSet<Vec<LevelId>>,
    /// The last new run of the last case that was rejected, which is most likely to blame.
    last_rejected: Option<Vec<LevelId>>,
}

impl Reach {
    pub(super) fn note(&mut self, case: &Case, has_passed: bool) {
        for note in case.trace.notes() {
            match note {
                Note::Reached(label) if has_passed => *self.marks.entry(label).or_default() += 1,
                Note::Operations(name, labels) => {
                    self.operations.entry(name).or_default().labels = labels
                }
                Note::NewRun(name, run, draws) => {
                    let seen = self.operations.entry(name.clone()).or_default();
                    if !has_passed {
                        seen.last_rejected = Some(run.clone());
                        seen.rejected.insert(run);
                    } else if seen.passed.insert(run.clone()) {
                        self.returns.push((
                            case.clone(),
                            draws,
                            name,
                            run[..run.len() - 1].to_vec(),
                        ));
                    }
                }
                Note::Reached(_) | Note::Misfit(_) | Note::NestedPlan => {}
            }
        }
    }

    pub(super) fn has_steps(&self) -> bool {
        !self.operations.is_empty()
    }

    /// A state that may have runs left: a case, and how many of its draws lead there.
    pub(super) fn next_return(&mut self) -> Option<(Case, usize)> {
        loop {
            let (case, draws, name, start) = self.returns.pop()?;
            if !self.operations[&name].has_all_after(&start) {
                return Some((case, draws));
            }
        }
    }

    /// What a test that passes must have done, and has not.
    pub(super) fn lacks(&self, must_reach: &[String]) -> Vec<String> {
        let mut lines = Vec::new();
        for label in must_reach.iter().filter(|label| !self.marks.contains_key(*label)) {
            let others = self.marks.keys().map(String::as_str);
            let hint = match self.marks.is_empty() {
                true => "if that takes valid input, give the test an example of it".to_owned(),
                false => suggestion(label, others),
            };
            lines.push(format!("never reached `{label}`; {hint}"));
        }
        for (name, seen) in &self.operations {
            let taken = seen.passed.iter().chain(&seen.rejected).flatten().collect::<BTreeSet<_>>();
            let never = (0..seen.labels.len() as LevelId).filter(|kind| !taken.contains(kind));
            let never = listed(never.map(|kind| format!("`{}`", seen.text(&[kind]))));
            lines.extend((!never.is_empty()).then(|| {
                let name = without_paths(name);
                format!("never took {never} of `{name}`: the precondition refused each try")
            }));
            lines.extend(seen.refusal());
        }
        lines
    }

    /// Runs that were only ever in cases that the body rejected.
    pub(super) fn refusals(&self) -> impl Iterator<Item = String> {
        self.operations.values().filter_map(RunsSeen::refusal)
    }

    /// For the summary.
    pub(super) fn remarks(&self) -> impl Iterator<Item = String> {
        self.operations.iter().filter_map(|(name, seen)| {
            let length = seen.passed.iter().map(Vec::len).max()?;
            let count = grouped(seen.passed.iter().filter(|run| run.len() == length).count());
            let all = (seen.labels.len() as u64).saturating_pow(length as u32);
            let name = without_paths(name);
            Some(format!(
                "steps of `{name}`: {count} of {} of {length} were found possible, and ran",
                counted(all, "run")
            ))
        })
    }
}

impl RunsSeen {
    fn text(&self, run: &[LevelId]) -> String {
        run.iter().filter_map(|&kind| self.labels.get(usize::from(kind))).join(", ")
    }

    fn refusal(&self) -> Option<String> {
        let mut runs = self.last_rejected.iter().chain(&self.rejected);
        let steps = self.text(runs.find(|run| !self.passed.contains(*run))?);
        Some(format!("rejected every case with the steps {steps}; say so in the precondition"))
    }

    fn has_all_after(&self, start: &[LevelId]) -> bool {
        (0..self.labels.len() as LevelId)
            .all(|kind| self.passed.contains(&[start, &[kind]].concat()))
    }
}
