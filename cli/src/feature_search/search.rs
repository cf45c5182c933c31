//! Builds the planned sets, finds the cause of each failure, and plans again around it.
//!
//! A build stops at its first error, so a set that fails says nothing about the rest of its
//! features. Its share of the coverage goes to other sets, outside every known cause.

use std::collections::BTreeMap;

use covary_engine::{Error, ErrorKind, Model};
use itertools::Itertools;

use super::cause::FeatureCause;
use super::narrow::narrow;
use super::rows::Stage;
use super::rules::{FeatureRules, FeatureSet, ValidSets};

/// Builds a set, and gives what tells its error from others, if it has one.
type Build<'a> = dyn FnMut(&FeatureSet) -> Result<Option<String>, String> + 'a;

/// What to search, and how far.
#[derive(Debug)]
pub(crate) struct FeatureSearch {
    /// The features.
    pub(crate) rules: FeatureRules,
    /// Any so many are built in each valid combination of on and off.
    pub(crate) strength: usize,
    /// The most builds to spend on causes.
    pub(crate) explain_builds: usize,
}

/// What a search found.
#[derive(Debug)]
pub(crate) struct Findings {
    /// The simplest first.
    pub(crate) failures: Vec<FeatureFailure>,
    /// How many builds looked for failures.
    pub(crate) search_builds: usize,
    /// How many more looked for their causes.
    pub(crate) explain_builds: usize,
    /// How many of them all passed.
    pub(crate) passed_builds: usize,
    /// Whether the budget ended, so that a failure may still hide others.
    pub(crate) is_cut_short: bool,
}

/// One error, and where it shows.
#[derive(Debug)]
pub(crate) struct FeatureFailure {
    /// The smallest set that was seen to fail so.
    pub(crate) smallest: FeatureSet,
    /// It may have none if the budget ended.
    pub(crate) causes: Vec<FeatureCause>,
}

enum Stop {
    BudgetIsSpent,
    Error(String),
}

struct SearchState<'a> {
    rules: &'a FeatureRules,
    build: &'a mut Build<'a>,
    errors: BTreeMap<FeatureSet, Option<String>>,
    causes: Vec<FeatureCause>,
    explain_builds_left: usize,
    is_cut_short: bool,
}

impl FeatureSearch {
    /// The sets that [`run`](Self::run) builds if none fails.
    pub(crate) fn plan(&self) -> Result<Vec<FeatureSet>, Error> {
        let (model, mut sets) = (self.checked_model()?, Vec::new());
        for stage in Stage::all(self.strength) {
            sets.extend(stage.sets(&self.rules, &model, &sets)?);
        }
        Ok(sets)
    }

    /// An error of `build` ends it.
    pub(crate) fn run<'a>(&'a self, build: &'a mut Build<'a>) -> Result<Findings, Error> {
        self.checked_model()?;
        let (errors, causes, is_cut_short) = Default::default();
        let mut state = SearchState {
            rules: &self.rules,
            build,
            errors,
            causes,
            explain_builds_left: self.explain_builds,
            is_cut_short,
        };
        for stage in Stage::all(self.strength) {
            while state.run_stage(stage)? {}
        }
        let explain_builds = self.explain_builds - state.explain_builds_left;
        Ok(Findings {
            failures: state.failures(),
            search_builds: state.errors.len() - explain_builds,
            explain_builds,
            passed_builds: state.passed().len(),
            is_cut_short: state.is_cut_short,
        })
    }

    fn checked_model(&self) -> Result<Model, Error> {
        let model = self.rules.model([]);
        let message = "no set of features is valid: the options that force, exclude or ask for features clash";
        let any_set = ValidSets::new(&model).least(&FeatureSet::new());
        any_set.map(|_| model).ok_or_else(|| Error::new(ErrorKind::Constraint, message))
    }
}

impl SearchState<'_> {
    /// Tells whether a failure calls for a new plan.
    fn run_stage(&mut self, stage: Stage) -> Result<bool, Error> {
        let failure = |message| Error::new(ErrorKind::Io, message);
        let model = self.rules.model(self.causes.iter().map(|cause| !cause.formula()));
        let mut has_failed = false;
        for set in stage.sets(self.rules, &model, &self.passed())? {
            has_failed |= self.error_of(&set).map_err(failure)?.is_some();
            // Each feature alone is built in any case, and makes the causes cheap to find.
            if has_failed && stage != Stage::Alone && !self.is_cut_short {
                break;
            }
        }
        match self.explain() {
            Ok(()) => {}
            Err(Stop::BudgetIsSpent) if self.is_cut_short => return Ok(false),
            Err(Stop::BudgetIsSpent) => self.is_cut_short = true,
            Err(Stop::Error(message)) => return Err(failure(message)),
        }
        Ok(has_failed)
    }

    fn error_of(&mut self, set: &FeatureSet) -> Result<Option<String>, String> {
        if !self.errors.contains_key(set) {
            let error = (self.build)(set)?;
            self.errors.insert(set.clone(), error);
        }
        Ok(self.errors[set].clone())
    }

    /// [`error_of`](Self::error_of), within the budget.
    fn probe(&mut self, set: &FeatureSet) -> Result<Option<String>, Stop> {
        if !self.errors.contains_key(set) {
            self.explain_builds_left =
                self.explain_builds_left.checked_sub(1).ok_or(Stop::BudgetIsSpent)?;
        }
        self.error_of(set).map_err(Stop::Error)
    }

    fn passed(&self) -> Vec<FeatureSet> {
        self.errors
            .iter()
            .filter(|(_, error)| error.is_none())
            .map(|(set, _)| set.clone())
            .collect()
    }

    fn failed(&self) -> impl Iterator<Item = (&FeatureSet, &String)> {
        let failed = self.errors.iter().filter_map(|(set, error)| Some((set, error.as_ref()?)));
        failed.sorted_by_key(|(set, _)| set.len())
    }

    fn is_explained(&self, set: &FeatureSet, error: &str) -> bool {
        self.causes.iter().any(|cause| cause.error == error && cause.holds(set))
    }

    /// Goes on until each failed set has a cause, no set that passed lies in one, and each cause has
    /// been tried among as many other features as it can be.
    fn explain(&mut self) -> Result<(), Stop> {
        loop {
            let passed = self.passed();
            let refuted = (0..self.causes.len()).find_map(|at| {
                let inside = passed.iter().filter(|set| self.causes[at].holds(set));
                Some((at, inside.min_by_key(|set| set.len())?))
            });
            let lead = self.failed().find(|(set, error)| !self.is_explained(set, error));
            let lead = lead.map(|(set, error)| (set.clone(), error.clone()));
            match (refuted, lead, self.causes.iter().position(|cause| cause.widest.is_none())) {
                (Some((at, passed)), ..) => self.add_cure(at, passed)?,
                (_, Some((set, error)), _) => self.add_cause(&set, error)?,
                (.., Some(at)) => self.widen(at)?,
                _ => return Ok(()),
            }
        }
    }

    fn add_cause(&mut self, failed: &FeatureSet, error: String) -> Result<(), Stop> {
        let on = narrow(self.rules, &FeatureSet::new(), failed, |set| {
            Ok(self.probe(set)?.is_some_and(|own| own == error) && !self.is_explained(set, &error))
        })?;
        self.causes.push(FeatureCause {
            on,
            unless: Vec::new(),
            widest: None,
            error,
            is_stubborn: false,
        });
        Ok(())
    }

    fn add_cure(&mut self, at: usize, passed: &FeatureSet) -> Result<(), Stop> {
        self.causes[at].widest = None;
        let on = self.causes[at].on.clone();
        let cured = narrow(self.rules, &on, passed, |set| Ok(self.probe(set)?.is_none()))?;
        self.causes[at].unless.push(&cured - &on);
        Ok(())
    }

    /// Builds the cause with all the other features that would not hide it.
    fn widen(&mut self, at: usize) -> Result<(), Stop> {
        let cause = self.causes[at].clone();
        let hiding =
            self.causes.iter().filter(|other| other.is_stubborn && other.error != cause.error);
        let model = self.rules.model(hiding.map(|other| !other.formula()).chain([cause.formula()]));
        let mut valid = ValidSets::new(&model);
        let mut sets = vec![valid.most(&cause.on).unwrap_or_else(|| cause.on.clone())];
        // No one set holds features that exclude each other, and any of them may be a cure.
        for &feature in self.rules.conflicts.as_flattened() {
            if sets.iter().all(|set| !set.contains(&feature)) {
                sets.extend(valid.most(&(&cause.on | &[feature].into())));
            }
        }
        for set in &sets {
            match self.probe(set)? {
                Some(error) if error == cause.error => {}
                Some(error) => return self.mark_as_stubborn(set, error),
                None => return Ok(()),
            }
        }
        (self.causes[at].widest, self.causes[at].is_stubborn) = (Some(sets.swap_remove(0)), true);
        Ok(())
    }

    /// `error` has hidden another in the wide `set`, so later ones are to keep clear of it.
    fn mark_as_stubborn(&mut self, set: &FeatureSet, error: String) -> Result<(), Stop> {
        if !self.is_explained(set, &error) {
            self.add_cause(set, error.clone())?;
        }
        let hiding =
            self.causes.iter_mut().filter(|cause| cause.error == error && cause.holds(set));
        hiding.for_each(|cause| cause.is_stubborn = true);
        Ok(())
    }

    fn failures(&self) -> Vec<FeatureFailure> {
        let passed = self.passed();
        let stands = |cause: &&FeatureCause| !passed.iter().any(|set| cause.holds(set));
        let failure = |(set, error): (&FeatureSet, &String)| FeatureFailure {
            smallest: set.clone(),
            causes: self
                .causes
                .iter()
                .filter(|cause| cause.error == *error)
                .filter(stands)
                .cloned()
                .collect(),
        };
        self.failed().unique_by(|(_, error)| *error).map(failure).collect()
    }
}
