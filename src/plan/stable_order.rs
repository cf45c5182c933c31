//! Numbers factors and levels so that each process gives the same one the same number.
//!
//! Levels from a hash set come in another order each time, so their positions mean nothing to a
//! shard, a child or a replay. Here they are sorted by label, and factors by name. Suites are
//! generated in that order, and cases are written in it. The signature then shows whether two
//! processes have the same labels.
//!
//! Shards never meet, so they cannot compare signatures. Where sorting might give another order in
//! another process, there is a doubt, and a shard runs every row.

use covary_engine::lists::sort_by;
use covary_engine::{
    Factor, FactorId, Family, Formula, Goal, Group, Guard, LevelId, LevelSet, Model, NamedFormula,
    PartialRow, Row,
};
use itertools::Itertools;

use super::sorted_texts::SortedTexts;
use crate::debug_text::{fingerprint, may_vary, may_vary_as_built, natural_order};
use crate::space::{Layout, LevelOrigin};

#[derive(Debug, Clone)]
pub(crate) struct StableOrder {
    factors: SortedTexts,
    /// For each factor in the declared order. `None` leaves its levels as they are.
    levels: Vec<Option<SortedTexts>>,
    examples: SortedTexts,
    /// What another process might number differently.
    pub(super) doubt: Option<String>,
    /// Whether a label that is just a number might stand for another value there.
    #[cfg_attr(
        not(feature = "row-per-test"),
        expect(dead_code, reason = "only its names hold numbers")
    )]
    pub(crate) has_unsure_numbers: bool,
}

impl StableOrder {
    pub(super) fn new(layout: &Layout, examples: &[PartialRow]) -> Self {
        let factors = &layout.model.factors;
        let levels = factors.iter().zip(&layout.origins).map(sorted_levels).collect_vec();
        let is_unsure = |origin: &LevelOrigin| matches!(origin, LevelOrigin::Derived { inputs, .. } if !inputs.is_sorted_by(|a, b| natural_order(a, b).is_le()));
        let numbered = layout.origins.iter().position(is_unsure);
        let labelled = levels
            .iter()
            .position(|order| order.as_ref().is_some_and(|order| order.doubt.is_some()));
        let sorted = sorted_factors(layout);
        let doubt = numbered
            .or(labelled)
            .or(sorted.doubt)
            .map(|id| format!("levels of `{}`", factors[id].name));
        let doubt =
            doubt.or(layout.unsure_members.as_ref().map(|name| format!("members of `{name}`")));
        let none = SortedTexts::as_declared(Vec::new());
        let order = Self {
            factors: sorted,
            levels,
            examples: none,
            doubt,
            has_unsure_numbers: numbered.is_some(),
        };

        let texts =
            layout.given.iter().map(|given| given.iter().map(|(_, value)| &value.text).join(", "));
        let (texts, cells) =
            (texts.collect_vec(), |at: usize| order.stable_partial_row(&examples[at]));
        let examples =
            SortedTexts::new(texts.iter().map(String::as_str), cells, may_vary_as_built, false);
        let doubt = order.doubt.clone().or(examples.doubt.map(|_| "examples".to_owned()));
        Self { examples, doubt, ..order }
    }

    /// Where a row stands in the plan's own order, if it has this `place` in the stable one. Only
    /// examples move.
    pub(crate) fn declared_index(&self, place: usize) -> usize {
        self.examples.declared.get(place).copied().unwrap_or(place)
    }

    pub(crate) fn stable_index(&self, index: usize) -> usize {
        self.examples.stable.get(index).copied().unwrap_or(index)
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
        let mut sites = layout.sites.iter().map(|site| &*site.name).collect_vec();
        sort_by(&mut sites, &Ord::cmp);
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
        let label = &model.factors[factor].level(level)?.label;
        Some(self.levels[factor].as_ref().map_or(label, |levels| &levels.keys[usize::from(level)]))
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

    pub(crate) fn stable_model(&self, model: &Model) -> Model {
        let factor = |&id: &FactorId| {
            let declared = &model.factors[id];
            let level =
                |place| declared.levels[usize::from(self.declared_level(id, place))].clone();
            let guard = declared.guard.as_ref().map(|Guard { factor, levels }| Guard {
                factor: self.factors.stable[*factor],
                levels: self.stable_set(*factor, levels),
            });
            let levels = (0..declared.levels.len() as LevelId).map(level).collect();
            Factor { name: declared.name.clone(), levels, guard, ..*declared }
        };
        let constraint = |named: &NamedFormula| NamedFormula {
            name: named.name.clone(),
            formula: self.stable_formula(&named.formula),
        };
        let group =
            |grouped: &Group| Group { factors: self.stable_factors(&grouped.factors), ..*grouped };
        Model {
            factors: self.factors.declared.iter().map(factor).collect(),
            constraints: model.constraints.iter().map(constraint).collect(),
            stronger: self.stable_families(&model.stronger),
            groups: model.groups.iter().map(group).collect(),
            max_conflicts: model.max_conflicts,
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
        let family =
            |covered: &Family| Family::new(self.stable_factors(&covered.factors), covered.strength);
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
        let place =
            self.levels[factor].as_ref().and_then(|order| order.stable.get(usize::from(level)));
        place.map_or(level, |&place| place as LevelId)
    }

    fn declared_level(&self, factor: FactorId, level: LevelId) -> LevelId {
        let place =
            self.levels[factor].as_ref().and_then(|order| order.declared.get(usize::from(level)));
        place.map_or(level, |&place| place as LevelId)
    }
}

fn sorted_factors(layout: &Layout) -> SortedTexts {
    let factors = &layout.model.factors;
    if layout.is_from_file {
        return SortedTexts::as_declared(
            factors.iter().map(|factor| factor.name.clone()).collect(),
        );
    }
    // A guard's factor must stay before those that it guards.
    let mut depths = Vec::new();
    for factor in factors {
        depths.push(factor.guard.as_ref().map_or(0, |guard| depths[guard.factor] + 1));
    }
    let may_vary = |name: &str| may_vary(name) || name.contains(['/', '\\']);
    SortedTexts::new(factors.iter().map(|factor| &*factor.name), |id| depths[id], may_vary, false)
}

fn sorted_levels((factor, origin): (&Factor, &LevelOrigin)) -> Option<SortedTexts> {
    let &LevelOrigin::Collected { is_hashed, is_literal } = origin else { return None };
    let may_vary = if is_literal { may_vary } else { may_vary_as_built };
    Some(SortedTexts::new(
        factor.levels.iter().map(|level| &*level.label),
        |_| (),
        may_vary,
        is_hashed,
    ))
}
