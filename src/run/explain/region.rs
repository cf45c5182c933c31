//! Sets of rows that a cause can name, and rows inside and outside them.

use std::collections::BTreeMap;

use covary_engine::{
    Effort, Exhaustive, Factor, FactorId, Formula, Goal, LevelId, Model, NamedFormula, Request,
    Row, RowCount, Solver,
};
use itertools::Itertools;

/// Up to this many rows are all run, unless they would take over this share of the budget. More are
/// covered by an array.
const FEW: usize = 256;
const BUDGET_SHARES: usize = 16;
/// Planning is not counted in runs, so it is bounded by this.
const MAX_TUPLES: u64 = 500_000;

/// The rows in which each of these factors has one of these levels.
#[derive(Debug, Clone, Default, PartialEq)]
pub(in crate::run) struct Region(pub(in crate::run) BTreeMap<FactorId, Vec<LevelId>>);

impl Region {
    pub(super) fn contains(&self, row: &[LevelId]) -> bool {
        self.0.iter().all(|(&factor, levels)| levels.contains(&row[factor]))
    }

    pub(super) fn with(&self, factor: FactorId, level: LevelId) -> Self {
        let mut region = self.clone();
        region.0.insert(factor, vec![level]);
        region
    }

    fn formula(&self) -> Formula {
        let term =
            |(&factor, levels): (_, &Vec<_>)| Formula::In(factor, levels.iter().copied().collect());
        Formula::All(self.0.iter().map(term).collect())
    }
}

/// Some valid rows, and what they cover.
pub(super) struct Spread {
    pub(super) rows: Vec<Row>,
    /// `None` if they are all that there are.
    pub(super) strength: Option<usize>,
}

/// The valid rows of a model, with no level or factor preferred.
pub(super) struct Regions {
    model: Model,
    few: u128,
}

impl Regions {
    pub(super) fn new(model: &Model, budget: usize) -> Self {
        let mut plain = Model { constraints: model.constraints.clone(), ..Model::default() };
        let mut negatives = Vec::new();
        for (id, factor) in model.factors.iter().enumerate() {
            let mut levels = factor.levels.clone();
            let marked =
                levels.iter_mut().positions(|level| std::mem::take(&mut level.is_negative));
            let marked = marked.map(|level| level as LevelId).collect_vec();
            if !marked.is_empty() {
                negatives.push(Formula::In(id, marked.into_iter().collect()));
            }
            plain.factors.push(Factor { guard: factor.guard.clone(), ..Factor::new("", levels) });
        }
        let not_both = |[a, b]: [Formula; 2]| unnamed(Formula::Any(vec![!a, !b]));
        plain.constraints.extend(negatives.into_iter().array_combinations().map(not_both));
        Self { model: plain, few: FEW.min(budget / BUDGET_SHARES).max(1) as u128 }
    }

    fn narrowed(&self, formulas: impl IntoIterator<Item = Formula>) -> Model {
        let mut model = self.model.clone();
        model.constraints.extend(formulas.into_iter().map(unnamed));
        model
    }

    pub(super) fn rows_inside(&self, region: &Region) -> Spread {
        let model = self.narrowed([region.formula()]);
        let covered = || spread(&model, 2, self.few).or_else(|| spread(&model, 1, self.few));
        // With no valid row inside, there is nothing to run.
        covered().unwrap_or(Spread { rows: Vec::new(), strength: None })
    }

    pub(super) fn rows_outside<'r>(
        &self,
        regions: impl Iterator<Item = &'r Region>,
        strength: usize,
    ) -> Vec<Row> {
        let model = self.narrowed(regions.map(|region| !region.formula()));
        spread(&model, strength, self.few).map_or(Vec::new(), |spread| spread.rows)
    }

    /// Drops the levels of `region` whose rows all lie in `others`. Tells whether a row is left.
    pub(super) fn trim(&self, region: &mut Region, others: &[&Region]) -> bool {
        let adds_a_row = |part: &Region| {
            let outside = others.iter().map(|other| !other.formula());
            Solver::new(&self.narrowed(outside.chain([part.formula()]))).is_ok()
        };
        if !adds_a_row(region) {
            return false;
        }
        for (factor, mut levels) in region.0.clone().into_iter().filter(|(_, set)| set.len() > 1) {
            levels.retain(|&level| adds_a_row(&region.with(factor, level)));
            region.0.insert(factor, levels);
        }
        true
    }
}

fn unnamed(formula: Formula) -> NamedFormula {
    NamedFormula { name: String::new(), formula }
}

/// `None` if the model has no valid row, or too many tuples.
fn spread(model: &Model, strength: usize, few: u128) -> Option<Spread> {
    if matches!(covary_engine::count_rows(model, few).ok()?, RowCount::Exact(count) if count <= few)
    {
        return Some(Spread { rows: Exhaustive::new(model).ok()?.collect(), strength: None });
    }
    let goal = Goal::new(model, Some(strength.min(Goal::max_strength(model)))).ok()?;
    let mut request = Request::default();
    (request.effort, request.max_tuples) = (Effort::Fast, Some(MAX_TUPLES));
    let rows = covary_engine::generate(model, &goal, &request).ok()?.rows;
    Some(Spread { rows, strength: Some(goal.strength) })
}
