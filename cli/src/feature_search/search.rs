//! Builds the planned sets, finds the cause of each failure, and plans again around it.
//!
//! A build stops early at an error, so a set that fails says nothing about the rest of its
//! features. Its share of the coverage goes to other sets, outside every known cause.

use std::collections::BTreeMap;

use covary_engine::{Error, ErrorKind, Model};
use itertools::{Itertools, chain};

use super::cause::FeatureCause;
use super::narrow::narrow;
use super::rows::Round;
use super::rules::{FeatureRules, FeatureSet, ValidSets};

/// Builds a set, and gives what tells each of its errors from others. Only the first is a finding,
/// as the rest may follow from it. They show that an error is still there behind another.
type Build<'a> = dyn FnMut(&FeatureSet) -> Result<Vec<String>, String> + 'a;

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
    errors: BTreeMap<FeatureSet, Vec<String>>,
    causes: Vec<FeatureCause>,
    explain_builds_left: usize,
    is_cut_short: bool,
}

impl FeatureSearch {
    /// The sets that [`run`](Self::run) builds if none fails.
    pub(crate) fn plan(&self) -> Result<Vec<FeatureSet>, Error> {
        let (model, mut sets) = (self.checked_model()?, Vec::new());
        for round in Round::all(self.strength) {
            sets.extend(round.sets(&self.rules, &model, &sets)?);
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
        for round in Round::all(self.strength) {
            while state.run_round(round)? {}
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
    fn run_round(&mut self, round: Round) -> Result<bool, Error> {
        let failure = |message| Error::new(ErrorKind::Io, message);
        let model = self.rules.model(self.causes.iter().map(|cause| !cause.formula()));
        let mut has_failed = false;
        for set in round.sets(self.rules, &model, &self.passed())? {
            has_failed |= !self.errors_of(&set).map_err(failure)?.is_empty();
            // Each feature alone is built in any case, and makes the causes cheap to find.
            if has_failed && round != Round::Alone && !self.is_cut_short {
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

    fn errors_of(&mut self, set: &FeatureSet) -> Result<&[String], String> {
        if !self.errors.contains_key(set) {
            let errors = (self.build)(set)?;
            self.errors.insert(set.clone(), errors);
        }
        Ok(&self.errors[set])
    }

    /// [`errors_of`](Self::errors_of), within the budget.
    fn probe(&mut self, set: &FeatureSet) -> Result<&[String], Stop> {
        if !self.errors.contains_key(set) {
            self.explain_builds_left =
                self.explain_builds_left.checked_sub(1).ok_or(Stop::BudgetIsSpent)?;
        }
        self.errors_of(set).map_err(Stop::Error)
    }

    fn passed(&self) -> Vec<FeatureSet> {
        self.errors
            .iter()
            .filter(|(_, errors)| errors.is_empty())
            .map(|(set, _)| set.clone())
            .collect()
    }

    fn failed(&self) -> impl Iterator<Item = (&FeatureSet, &String)> {
        let failed = self.errors.iter().filter_map(|(set, error)| Some((set, error.first()?)));
        failed.sorted_by_key(|(set, _)| set.len())
    }

    fn is_explained(&self, set: &FeatureSet, error: &str) -> bool {
        self.causes.iter().any(|cause| cause.error == error && cause.holds(set))
    }

    /// Whether `set`, which has been built, is known to be without `error`. It may have others, if
    /// each has been seen beside that one and so does not hide it.
    fn lacks(&self, set: &FeatureSet, error: &String) -> bool {
        let with_it = self.errors.values().filter(|errors| errors.contains(error));
        let is_seen_beside =
            |other| other != error && with_it.clone().any(|errors| errors.contains(other));
        self.errors[set].iter().all(is_seen_beside)
    }

    /// Goes on until each failed set has a cause, no set that lacks an error lies in a cause of it,
    /// and each cause has been tried at its edges.
    fn explain(&mut self) -> Result<(), Stop> {
        loop {
            let refuted = self.causes.iter().enumerate().find_map(|(at, cause)| {
                let refutes = |set: &&FeatureSet| cause.holds(set) && self.lacks(set, &cause.error);
                Some((at, self.errors.keys().filter(refutes).min_by_key(|set| set.len())?.clone()))
            });
            let lead = self.failed().find(|(set, error)| !self.is_explained(set, error));
            let lead = lead.map(|(set, error)| (set.clone(), error.clone()));
            match (refuted, lead, self.causes.iter().position(|cause| cause.widest.is_none())) {
                (Some((at, set)), ..) => self.add_cure(at, &set)?,
                (_, Some((set, error)), _) => self.add_cause(&set, error)?,
                (.., Some(at)) => self.widen(at)?,
                _ => return Ok(()),
            }
        }
    }

    fn add_cause(&mut self, failed: &FeatureSet, error: String) -> Result<(), Stop> {
        let on = narrow(self.rules, &FeatureSet::new(), failed, |set| {
            Ok(self.probe(set)?.contains(&error) && !self.is_explained(set, &error))
        })?;
        // What seemed to bear out another cause of this error may have been this one.
        let alike = self.causes.iter_mut().filter(|other| other.error == error);
        alike.for_each(|other| other.widest = None);
        self.causes.push(FeatureCause {
            on,
            unless: Vec::new(),
            widest: None,
            error,
            hides_others: false,
        });
        Ok(())
    }

    fn add_cure(&mut self, at: usize, lacking: &FeatureSet) -> Result<(), Stop> {
        let FeatureCause { on, error, hides_others, .. } = self.causes[at].clone();
        let cured = narrow(self.rules, &on, lacking, |set| {
            self.probe(set)?;
            Ok(self.lacks(set, &error))
        })?;
        // A feature without which only another error shows is the cure of that one.
        let mut own_cure = on.clone();
        for fewer in self.rules.one_fewer(&on, &cured) {
            if self.probe(&fewer)?.contains(&error) {
                own_cure.extend(
                    (&cured - &fewer).iter().flat_map(|&feature| &self.rules.implied[feature]),
                );
            }
        }
        let cured = if self.probe(&own_cure)?.contains(&error) { cured } else { own_cure };
        self.causes[at].unless.push(&cured - &on);
        // The causes that kept clear of this one have more room now.
        let kept_clear =
            self.causes.iter_mut().filter(|cause| hides_others || cause.error == error);
        kept_clear.for_each(|other| other.widest = None);
        Ok(())
    }

    /// Builds the sets at the upper edges of a cause, and then others inside it, until one is
    /// without its error. They keep clear of the causes that would hide it or stand in for it.
    fn widen(&mut self, at: usize) -> Result<(), Stop> {
        let cause = self.causes[at].clone();
        let others = self.causes.iter().enumerate().filter(|&(other, _)| other != at);
        let (alike, unlike): (Vec<_>, Vec<_>) =
            others.map(|(_, other)| other).partition(|other| other.error == cause.error);
        // A lone cause may be two that overlap, with a gap where one feature is on and another off.
        let strength = if alike.is_empty() { 2 } else { 1 };
        let avoided = chain(alike, unlike.into_iter().filter(|other| other.hides_others));
        let model =
            self.rules.model(avoided.map(|other| !other.formula()).chain([cause.formula()]));

        let mut valid = ValidSets::new(&model);
        let widest = valid.most(&cause.on).unwrap_or_else(|| cause.on.clone());
        let nearly_cured = cause
            .unless
            .iter()
            .flat_map(|cure| self.rules.one_fewer(&cause.on, &(cure | &cause.on)));
        let edges = chain([widest.clone()], nearly_cured.filter_map(|set| valid.most(&set)));
        if !self.all_show(edges.collect(), &cause.error)? {
            return Ok(());
        }
        let inside = self.untried(&model, strength, |errors| errors.contains(&cause.error))?;
        if !self.all_show(inside, &cause.error)? {
            return Ok(());
        }
        // The others keep clear of this one, so only it can try the sets that it shares with them.
        if self.causes[at].hides_others {
            let whole = self.rules.model([cause.formula()]);
            for set in self.untried(&whole, 2, |errors| !errors.is_empty())? {
                if self.probe(&set)?.is_empty() {
                    return Ok(());
                }
            }
        }
        self.causes[at].widest = Some(widest);
        Ok(())
    }

    /// The sets that cover `model`, together with the built ones whose errors `count`.
    fn untried(
        &self,
        model: &Model,
        strength: usize,
        count: impl Fn(&[String]) -> bool,
    ) -> Result<Vec<FeatureSet>, Stop> {
        let tried = self.errors.iter().filter(|(_, errors)| count(errors));
        let tried = tried.map(|(set, _)| set.clone()).collect_vec();
        let sets = Round::Covering(strength).sets(self.rules, model, &tried);
        sets.map_err(|error| Stop::Error(error.to_string()))
    }

    /// It stops at a set that lacks `error`, or whose own error hides it.
    fn all_show(&mut self, sets: Vec<FeatureSet>, error: &String) -> Result<bool, Stop> {
        for set in sets {
            let errors = self.probe(&set)?;
            if !errors.contains(error) {
                if let Some(other) = errors.first().cloned().filter(|_| !self.lacks(&set, error)) {
                    self.mark_as_hiding(&set, other)?;
                }
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn mark_as_hiding(&mut self, set: &FeatureSet, error: String) -> Result<(), Stop> {
        if !self.is_explained(set, &error) {
            self.add_cause(set, error.clone())?;
        }
        let hiding =
            self.causes.iter_mut().filter(|cause| cause.error == error && cause.holds(set));
        for cause in hiding.filter(|cause| !cause.hides_others) {
            (cause.hides_others, cause.widest) = (true, None);
        }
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
