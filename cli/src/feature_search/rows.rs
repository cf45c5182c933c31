//! The sets of features to build, in three rounds.
//!
//! A covering array's rows are dense, so they hide a feature that builds only while one of many
//! others is on. So none, each alone and all come first. Then each pair is built in a sparse set, which
//! does the same for two features. The array comes last, and adds only what those leave uncovered.

use std::collections::BTreeMap;

use covary_engine::{Error, Goal, Model, Request};
use itertools::{Itertools, chain};

use super::rules::{FeatureRules, FeatureSet, ValidSets, set_of};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Round {
    Alone,
    SparsePairs,
    Covering(usize),
}

impl Round {
    pub(super) fn all(strength: usize) -> impl Iterator<Item = Self> {
        chain!(
            [Self::Alone],
            (strength >= 2).then_some(Self::SparsePairs),
            [Self::Covering(strength)]
        )
    }

    /// The valid sets of `model` that the round adds to those that have `passed`.
    pub(super) fn sets(
        self,
        rules: &FeatureRules,
        model: &Model,
        passed: &[FeatureSet],
    ) -> Result<Vec<FeatureSet>, Error> {
        let (mut valid, none) = (ValidSets::new(model), FeatureSet::new());
        let Some(all) = valid.most(&none) else { return Ok(Vec::new()) };
        let passed = passed.iter().filter(|set| model.allows(&rules.row(set))).collect_vec();
        let sets = match self {
            Self::Alone => {
                let seeds =
                    chain!([none], (0..rules.count()).map(|feature| FeatureSet::from([feature])));
                seeds.filter_map(|seed| valid.least(&seed)).chain([all]).collect()
            }
            Self::SparsePairs => {
                UnheldPairs::new(rules, &mut valid, &passed).into_sets(rules, &mut valid)
            }
            Self::Covering(strength) => covering(rules, model, &passed, strength)?,
        };
        Ok(by_nearness(sets.into_iter().filter(|set| !passed.contains(&set)).unique().collect()))
    }
}

fn covering(
    rules: &FeatureRules,
    model: &Model,
    passed: &[&FeatureSet],
    strength: usize,
) -> Result<Vec<FeatureSet>, Error> {
    if rules.count() == 0 {
        return Ok(Vec::new());
    }
    let goal = Goal::new(model, Some(strength.min(rules.count())))?;
    let mut request = Request::default();
    request.keep.extend(passed.iter().map(|set| rules.row(set).into_iter().map(Some).collect()));
    let rows = covary_engine::generate(model, &goal, &request)?.rows;
    let measured = covary_engine::measure(model, &goal, &rows, 0)?;
    assert_eq!(measured.covered, measured.feasible, "covary missed tuples; please report it");
    Ok(rows.iter().map(|row| set_of(row)).collect())
}

/// The pairs that no sparse set holds yet, each with the largest size that is sparse for it.
struct UnheldPairs(BTreeMap<[usize; 2], usize>);

impl UnheldPairs {
    fn new(rules: &FeatureRules, valid: &mut ValidSets, passed: &[&FeatureSet]) -> Self {
        // Sets of about the root of 2n features take about n builds, as many as each alone does.
        let bystanders = (2 * rules.count()).isqrt().saturating_sub(1);
        let limit = |pair: [usize; 2]| Some((pair, valid.least(&pair.into())?.len() + bystanders));
        let mut open = Self((0..rules.count()).array_combinations().filter_map(limit).collect());
        passed.iter().for_each(|set| open.close(set));
        open
    }

    fn held_by(&self, set: &FeatureSet) -> impl Iterator<Item = [usize; 2]> {
        let is_held = |pair: &[usize; 2]| self.0.get(pair).is_some_and(|&limit| set.len() <= limit);
        set.iter().copied().array_combinations().filter(is_held)
    }

    fn close(&mut self, set: &FeatureSet) {
        for pair in self.held_by(set).collect_vec() {
            self.0.remove(&pair);
        }
    }

    /// Each starts from an open pair, and takes in whichever feature closes the most others.
    fn into_sets(mut self, rules: &FeatureRules, valid: &mut ValidSets) -> Vec<FeatureSet> {
        let mut sets = Vec::new();
        while let Some((&pair, &limit)) = self.0.iter().min_by_key(|&(_, limit)| limit) {
            let mut set = valid.least(&pair.into()).expect("an open pair is valid");
            loop {
                let closed = self.held_by(&set).count();
                let gains =
                    |set: &FeatureSet| set.len() <= limit && self.held_by(set).count() > closed;
                let larger = rules.implied.iter().map(|implied| &set | implied).filter(gains);
                let best_first = larger.sorted_by_cached_key(|set| self.held_by(set).count()).rev();
                let Some(next) = best_first.filter_map(|set| valid.least(&set)).find(gains) else {
                    break;
                };
                set = next;
            }
            self.close(&set);
            sets.push(set);
        }
        sets
    }
}

/// Each after the one that is most like it, so that a build finds its dependencies made.
fn by_nearness(mut left: Vec<FeatureSet>) -> Vec<FeatureSet> {
    let (mut ordered, none) = (Vec::new(), FeatureSet::new());
    loop {
        let last = ordered.last().unwrap_or(&none);
        let Some(next) =
            left.iter().position_min_by_key(|set| set.symmetric_difference(last).count())
        else {
            return ordered;
        };
        ordered.push(left.remove(next));
    }
}
