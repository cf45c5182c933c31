//! Numbers factors and levels so that each process gives the same one the same number.
//!
//! Levels from a hash set come in another order each time, so their positions mean nothing to a
//! shard, a child or a replay. Here they are sorted by label, and factors by name. Suites are
//! generated in that order, and cases are written in it. The signature then shows whether two
//! processes have the same labels.
//!
//! Shards never meet, so they cannot compare signatures. A label that holds a port or a temporary
//! path may differ in each, and then only its position is right. Such labels count only where both
//! ways agree: if they were listed in sorted order. Otherwise there is a doubt, and no split.

use std::cmp::Ordering;

use itertools::Itertools;

use crate::debug_text::{comparable, fingerprint, may_vary, natural_order, within_one_build};
use crate::model::{
    Factor, FactorId, Family, Formula, Goal, Group, Guard, LevelId, LevelSet, Model, NamedFormula,
    PartialRow, Row,
};
use crate::space::{Layout, LevelOrigin};

#[derive(Debug, Clone)]
pub(crate) struct StableOrder {
    factors: SortedTexts,
    /// For each factor in the declared order. `None` leaves its levels as they are.
    levels: Vec<Option<SortedTexts>>,
    /// The name of a factor that another process might number differently.
    pub(super) doubt: Option<String>,
    /// Whether a label that is just a number might stand for another value there.
    pub(crate) has_unsure_numbers: bool,
}

/// Some texts, sorted.
#[derive(Debug, Clone)]
struct SortedTexts {
    /// The texts in their declared order, in a form that each process has.
    keys: Vec<String>,
    /// The declared position of each, in the stable order.
    declared: Vec<usize>,
    /// The reverse of that.
    stable: Vec<usize>,
}

impl StableOrder {
    pub(super) fn new(layout: &Layout) -> Self {
        let factors = &layout.model.factors;
        let mut order = Self::as_declared(layout);
        if layout.is_from_file {
            return order;
        }
        // A guard's factor must stay before those that it guards.
        let mut depths = Vec::new();
        for factor in factors {
            depths.push(factor.guard.as_ref().map_or(0, |guard| depths[guard.factor] + 1));
        }
        order.factors =
            SortedTexts::sorting(factors.iter().map(|factor| &*factor.name), |id| depths[id]);
        let mut doubted = order.factors.first_doubt(|id| depths[id]);
        for (id, (factor, origin)) in factors.iter().zip(&layout.origins).enumerate() {
            let is_in_doubt = match origin {
                LevelOrigin::Collected => {
                    let labels = factor.levels.iter().map(|level| &*level.label);
                    order.levels[id]
                        .insert(SortedTexts::sorting(labels, |_| 0))
                        .first_doubt(|_| 0)
                        .is_some()
                }
                LevelOrigin::Derived { inputs, is_fixed } => {
                    let is_unsure =
                        !is_fixed && !inputs.is_sorted_by(|a, b| natural_order(a, b).is_le());
                    order.has_unsure_numbers |= is_unsure;
                    is_unsure
                }
                LevelOrigin::Written | LevelOrigin::Timed => false,
            };
            doubted = doubted.or(is_in_doubt.then_some(id));
        }
        Self { doubt: doubted.map(|id| factors[id].name.clone()), ..order }
    }

    fn as_declared(layout: &Layout) -> Self {
        let names = layout.model.factors.iter().map(|factor| factor.name.clone()).collect_vec();
        let (levels, declared) = (vec![None; names.len()], (0..names.len()).collect());
        Self {
            factors: SortedTexts::new(names, declared),
            levels,
            doubt: None,
            has_unsure_numbers: false,
        }
    }

    /// A hash of every name and label.
    pub(crate) fn signature(&self, layout: &Layout) -> u32 {
        let mut words = Vec::new();
        for &id in &self.factors.declared {
            let levels = 0..layout.model.factors[id].levels.len() as LevelId;
            let label = |level| self.label(&layout.model, id, self.declared_level(id, level));
            words.extend(levels.filter_map(label).chain([self.name(id)]));
            if let LevelOrigin::Derived { inputs, is_fixed } = &layout.origins[id] {
                words.extend(
                    inputs.iter().map(String::as_str).filter(|text| !is_fixed || !may_vary(text)),
                );
            }
        }
        let sites = layout.sites.iter().map(|site| &*site.name).sorted_unstable();
        fingerprint(&words.into_iter().chain(sites).join("\n"))
    }

    /// A factor's name, as each process has it.
    pub(crate) fn name(&self, factor: FactorId) -> &str {
        &self.factors.keys[factor]
    }

    /// A level's label, as each process has it. `None` for the absent level.
    pub(crate) fn label<'a>(
        &'a self,
        model: &'a Model,
        factor: FactorId,
        level: LevelId,
    ) -> Option<&'a str> {
        let own = &model.factors[factor].level(level)?.label;
        Some(self.levels[factor].as_ref().map_or(own, |levels| &levels.keys[usize::from(level)]))
    }

    pub(crate) fn stable_row(&self, row: &[LevelId]) -> Row {
        self.factors.declared.iter().map(|&id| self.stable_level(id, row[id])).collect()
    }

    pub(crate) fn declared_row(&self, row: &[LevelId]) -> Row {
        let level = |(id, &place): (FactorId, &usize)| self.declared_level(id, row[place]);
        self.factors.stable.iter().enumerate().map(level).collect()
    }

    /// Cells past the end of `row` are open.
    pub(super) fn stable_partial_row(&self, row: &PartialRow) -> PartialRow {
        let level = |&id: &FactorId| Some(self.stable_level(id, (*row.get(id)?)?));
        self.factors.declared.iter().map(level).collect()
    }

    pub(super) fn stable_model(&self, model: &Model) -> Model {
        let factor = |&id: &FactorId| {
            let own = &model.factors[id];
            let level = |place| own.levels[usize::from(self.declared_level(id, place))].clone();
            let guard = own.guard.as_ref().map(|Guard { factor, levels }| Guard {
                factor: self.factors.stable[*factor],
                levels: self.stable_set(*factor, levels),
            });
            let levels = (0..own.levels.len() as LevelId).map(level).collect();
            Factor { name: own.name.clone(), levels, guard, ..*own }
        };
        let constraint = |own: &NamedFormula| NamedFormula {
            name: own.name.clone(),
            formula: self.stable_formula(&own.formula),
        };
        let group = |own: &Group| Group { factors: self.stable_factors(&own.factors), ..*own };
        Model {
            factors: self.factors.declared.iter().map(factor).collect(),
            constraints: model.constraints.iter().map(constraint).collect(),
            stronger: self.stable_families(&model.stronger),
            groups: model.groups.iter().map(group).collect(),
        }
    }

    pub(super) fn stable_goal(&self, goal: &Goal) -> Goal {
        Goal {
            strength: goal.strength,
            families: self.stable_families(&goal.families),
            groups: self.stable_families(&goal.groups),
            ungrouped: self.stable_factors(&goal.ungrouped),
        }
    }

    fn stable_families(&self, families: &[Family]) -> Vec<Family> {
        let family = |own: &Family| Family::new(self.stable_factors(&own.factors), own.strength);
        families.iter().map(family).collect()
    }

    fn stable_factors(&self, factors: &[FactorId]) -> Vec<FactorId> {
        factors.iter().map(|&id| self.factors.stable[id]).sorted_unstable().collect()
    }

    fn stable_formula(&self, formula: &Formula) -> Formula {
        let all = |parts: &[Formula]| parts.iter().map(|part| self.stable_formula(part)).collect();
        match formula {
            Formula::In(id, levels) => {
                Formula::In(self.factors.stable[*id], self.stable_set(*id, levels))
            }
            Formula::Not(inner) => !self.stable_formula(inner),
            Formula::All(parts) => Formula::All(all(parts)),
            Formula::Any(parts) => Formula::Any(all(parts)),
        }
    }

    fn stable_set(&self, factor: FactorId, levels: &LevelSet) -> LevelSet {
        levels.levels().iter().map(|&level| self.stable_level(factor, level)).collect()
    }

    // The absent level comes after the others in both orders.

    fn stable_level(&self, factor: FactorId, level: LevelId) -> LevelId {
        let place = self.levels[factor].as_ref().and_then(|own| own.stable.get(usize::from(level)));
        place.map_or(level, |&place| place as LevelId)
    }

    fn declared_level(&self, factor: FactorId, level: LevelId) -> LevelId {
        let place =
            self.levels[factor].as_ref().and_then(|own| own.declared.get(usize::from(level)));
        place.map_or(level, |&place| place as LevelId)
    }
}

impl SortedTexts {
    fn new(keys: Vec<String>, declared: Vec<usize>) -> Self {
        let stable = (0..declared.len()).sorted_unstable_by_key(|&place| declared[place]).collect();
        Self { keys, declared, stable }
    }

    /// By `rank`, and then by text. Texts that may vary go last, as their place among the others
    /// might.
    fn sorting<'a>(
        texts: impl Iterator<Item = &'a str> + Clone,
        rank: impl Fn(usize) -> usize,
    ) -> Self {
        // The most lasting form that still tells them apart.
        let forms: [fn(&str) -> String; 3] = [comparable, within_one_build, str::to_owned];
        let keys = (forms.into_iter().map(|form| texts.clone().map(form).collect_vec()))
            .find_or_last(|keys| keys.iter().all_unique())
            .unwrap_or_default();
        let classes =
            keys.iter().enumerate().map(|(at, key)| (rank(at), may_vary(key))).collect_vec();
        let compare = |&a: &usize, &b: &usize| -> Ordering {
            classes[a].cmp(&classes[b]).then_with(|| natural_order(&keys[a], &keys[b]))
        };
        let declared = (0..keys.len()).sorted_by(compare).collect();
        Self::new(keys, declared)
    }

    /// A text that may vary, and that sorting has moved past another such of its rank.
    fn first_doubt(&self, rank: impl Fn(usize) -> usize) -> Option<usize> {
        let varying = self.declared.iter().copied().filter(|&at| may_vary(&self.keys[at]));
        varying.tuple_windows().find(|&(a, b)| rank(a) == rank(b) && a > b).map(|(a, _)| a)
    }
}
