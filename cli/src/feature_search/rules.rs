//! Which sets of features are valid.

use std::collections::BTreeSet;

use covary_engine::{Factor, Formula, LevelId, LevelSpec, Model, NamedFormula, Row, Solver};
use itertools::{Itertools, chain};

/// The features that are on, by their numbers.
pub(crate) type FeatureSet = BTreeSet<usize>;

const OFF: LevelId = 0;
const ON: LevelId = 1;

/// What a crate's features imply, and what its user rules out.
#[derive(Debug, Clone, Default)]
pub(crate) struct FeatureRules {
    /// For each feature, itself and all that it turns on, also by way of others.
    pub(crate) implied: Vec<FeatureSet>,
    /// The two of each pair are never on together.
    pub(crate) conflicts: Vec<[usize; 2]>,
    /// At least one of each set is on.
    pub(crate) choices: Vec<FeatureSet>,
}

impl FeatureRules {
    /// The fewest of `set` that turn all of it on.
    pub(crate) fn generators(&self, set: &FeatureSet) -> FeatureSet {
        let mut kept = set.clone();
        for &feature in set {
            if kept.iter().any(|&other| other != feature && self.implied[other].contains(&feature))
            {
                kept.remove(&feature);
            }
        }
        kept
    }

    /// The valid sets that lack just one of the generators of `set`, and still hold `base`.
    pub(super) fn one_fewer(&self, base: &FeatureSet, set: &FeatureSet) -> Vec<FeatureSet> {
        // Features that imply each other go together.
        let without = |feature: usize| -> FeatureSet {
            set.iter().copied().filter(|&other| !self.implied[other].contains(&feature)).collect()
        };
        let is_valid = |set: &FeatureSet| {
            base.is_subset(set) && self.choices.iter().all(|choice| !choice.is_disjoint(set))
        };
        self.generators(set).into_iter().map(without).filter(is_valid).collect()
    }

    pub(super) fn count(&self) -> usize {
        self.implied.len()
    }

    /// A model of the valid sets for which all of `more` hold.
    pub(super) fn model(&self, more: impl IntoIterator<Item = Formula>) -> Model {
        let implications = self.implied.iter().enumerate().filter(|(_, implied)| implied.len() > 1);
        let formulas = chain!(
            implications
                .map(|(feature, implied)| Formula::Any(vec![!all_on([&feature]), all_on(implied)])),
            self.conflicts.iter().map(|pair| !all_on(pair)),
            self.choices
                .iter()
                .map(|set| Formula::Any(set.iter().map(|feature| all_on([feature])).collect())),
            more,
        );
        let levels = ["off", "on"].map(|label| LevelSpec::new(label.to_owned()));
        Model {
            factors: (0..self.count())
                .map(|feature| Factor::new(feature.to_string(), levels.to_vec()))
                .collect(),
            constraints: formulas
                .map(|formula| NamedFormula { name: String::new(), formula })
                .collect(),
            ..Model::default()
        }
    }

    pub(super) fn row(&self, set: &FeatureSet) -> Row {
        (0..self.count()).map(|feature| if set.contains(&feature) { ON } else { OFF }).collect()
    }
}

pub(super) fn set_of(row: &[LevelId]) -> FeatureSet {
    row.iter().positions(|&level| level == ON).collect()
}

pub(super) fn all_on<'a>(features: impl IntoIterator<Item = &'a usize>) -> Formula {
    Formula::All(
        features
            .into_iter()
            .map(|&feature| Formula::In(feature, [ON].into_iter().collect()))
            .collect(),
    )
}

/// Finds the valid sets of a model.
pub(super) struct ValidSets {
    /// `None` if there are none.
    solver: Option<Solver>,
    count: usize,
}

impl ValidSets {
    pub(super) fn new(model: &Model) -> Self {
        Self { solver: Solver::new(model).ok(), count: model.factors.len() }
    }

    /// One that holds `set`, and from which nothing else can be left out.
    pub(super) fn least(&mut self, set: &FeatureSet) -> Option<FeatureSet> {
        self.around(set, OFF)
    }

    /// One that holds `set`, and to which nothing can be added.
    pub(super) fn most(&mut self, set: &FeatureSet) -> Option<FeatureSet> {
        self.around(set, ON)
    }

    fn around(&mut self, set: &FeatureSet, others: LevelId) -> Option<FeatureSet> {
        let cells = set.iter().map(|&feature| (feature, ON)).collect_vec();
        self.solver.as_mut()?.complete(&cells, &vec![others; self.count]).map(|row| set_of(&row))
    }
}
