//! From a model's formulas, guards and negative levels to clauses.
//!
//! A clause says that one of its variables has one of the levels listed for it. A disjunction of
//! conjunctions is distributed while that stays small, else tabulated by Shannon expansion, and
//! only past a budget given a helper variable that selects the part which holds (as in Plaisted
//! and Greenbaum's encoding). Helpers come last because they hide conflicts from propagation.

use std::collections::HashMap;

use super::clauses::{Clauses, VarId};
use super::levels::LevelBits;
use super::projection::Clause;
use crate::lists::{Lists, PushAll, sort_by_key};
use crate::model::{Formula, LevelId, MAX_LEVELS, Model};

/// The most clauses that distributing one disjunction may give.
const MAX_DISTRIBUTED: usize = 32;
/// Tabulating a disjunction may visit this many times its own size, after the first split.
const TABLE_WORK_PER_NODE: usize = 200;
/// That split visits it once for each level, of up to this many.
const MAX_TABULATED_WIDTH: usize = 2_000;

/// A formula without negations. A part never has the same kind as its parent.
#[derive(Clone, PartialEq, Eq, Hash)]
enum FlatFormula {
    In(VarId, LevelBits),
    All(Vec<FlatFormula>),
    Any(Vec<FlatFormula>),
}

/// The rules that hold in any model: guards, and at most one negative level.
pub(super) fn structure(model: &Model) -> Clauses {
    let mut clauses = Clauses::default();
    for factor in &model.factors {
        clauses.add_var(factor.width());
    }
    for (id, factor) in model.factors.iter().enumerate() {
        let (Some(guard), Some(absent)) = (&factor.guard, factor.absent()) else { continue };
        let chosen =
            LevelBits::of(clauses.width(guard.factor), guard.levels.levels().iter().copied());
        let absent = LevelBits::of(factor.width(), [absent]);
        clauses.add(vec![(guard.factor, chosen.others()), (id, absent.others())]);
        clauses.add(vec![(guard.factor, chosen), (id, absent)]);
    }
    // A helper names the one factor that may be negative, among as many as it has levels for.
    let mut negatives = Vec::new();
    for cells in model.negative_levels().into_vec().chunk_by(|one, other| one.0 == other.0) {
        let (factor, levels) = (cells[0].0, cells.iter().map(|&(_, level)| level));
        negatives.push((factor, LevelBits::of(model.factors[factor].width(), levels)));
    }
    while negatives.len() > 1 {
        let batch = negatives.split_off(negatives.len().saturating_sub(MAX_LEVELS - 1));
        let width = batch.len() + 1;
        let helper = clauses.add_var(width);
        for (index, (var, levels)) in batch.into_iter().enumerate() {
            clauses.add(vec![
                (var, levels.others()),
                (helper, LevelBits::of(width, [index as LevelId])),
            ]);
        }
        negatives.push((helper, LevelBits::of(width, [width as LevelId - 1]).others()));
    }
    clauses
}

pub(super) fn add_formula(clauses: &mut Clauses, formula: &Formula) {
    let node = FlatFormula::new(formula, true, clauses);
    for clause in lower(node, clauses) {
        clauses.add(clause);
    }
}

fn lower(node: FlatFormula, clauses: &mut Clauses) -> Vec<Clause> {
    if node.distributed_size() <= MAX_DISTRIBUTED {
        return node.distribute();
    }
    let width = node.first_var().map_or(0, |(_, width)| width.min(MAX_TABULATED_WIDTH));
    let mut work = node.size() * (TABLE_WORK_PER_NODE + width);
    match node {
        FlatFormula::All(parts) => {
            let mut lowered = Vec::new();
            for part in parts {
                lowered.append(&mut lower(part, clauses));
            }
            lowered
        }
        FlatFormula::Any(parts) => {
            let (mut literals, mut compound): (Vec<_>, Vec<_>) =
                parts.into_iter().partition(|part| matches!(part, FlatFormula::In(..)));
            let lowered = if compound.len() == 1 {
                lower(compound.remove(0), clauses)
            } else {
                let node = FlatFormula::Any(compound.clone());
                tabulate(node, &mut work).unwrap_or_else(|| select(&compound, clauses))
            };
            let shared = FlatFormula::Any(std::mem::take(&mut literals)).distribute().concat();
            lowered.into_iter().map(|clause| [clause.as_slice(), &shared].concat()).into_vec()
        }
        literal => literal.distribute(),
    }
}

/// Splits on the first variable, keeping together the levels that leave the same formula.
fn tabulate(node: FlatFormula, work: &mut usize) -> Option<Vec<Clause>> {
    if node.distributed_size() <= 1 {
        return Some(node.distribute());
    }
    let (var, width) = node.first_var()?;
    *work = work.checked_sub(node.size().saturating_mul(width))?;
    let mut cases: HashMap<FlatFormula, Vec<LevelId>> = HashMap::new();
    for level in 0..width as LevelId {
        cases.entry(node.given(var, level)).or_default().push(level);
    }
    let mut table = Vec::new();
    let mut cases = cases.into_iter().into_vec();
    sort_by_key(&mut cases, |(_, levels)| levels[0]);
    for (rest, levels) in cases {
        let elsewhere = LevelBits::of(width, levels).others();
        for mut clause in tabulate(rest, work)? {
            clause.push((var, elsewhere.clone()));
            table.push(clause);
        }
    }
    Some(table)
}

/// Clauses for "one of `parts` holds", with a helper for each batch that a variable can number.
fn select(parts: &[FlatFormula], clauses: &mut Clauses) -> Vec<Clause> {
    // One word of levels, with the last left for "none of this batch".
    const BATCH: usize = 63;
    let mut lowered = Vec::new();
    let mut some_batch = Vec::new();
    for batch in parts.chunks(BATCH) {
        let width = batch.len() + 1;
        let helper = clauses.add_var(width);
        let unless = |index: usize| (helper, LevelBits::of(width, [index as LevelId]).others());
        some_batch.push(unless(batch.len()));
        for (index, part) in batch.iter().enumerate() {
            for mut clause in lower(part.clone(), clauses) {
                clause.push(unless(index));
                lowered.push(clause);
            }
        }
    }
    lowered.push(some_batch);
    lowered
}

impl FlatFormula {
    const TRUE: Self = Self::All(Vec::new());
    const FALSE: Self = Self::Any(Vec::new());

    fn new(formula: &Formula, holds: bool, clauses: &Clauses) -> Self {
        match formula {
            Formula::In(factor, levels) => {
                let levels = LevelBits::of(clauses.width(*factor), levels.levels().iter().copied());
                Self::literal(*factor, if holds { levels } else { levels.others() })
            }
            Formula::Not(inner) => Self::new(inner, !holds, clauses),
            Formula::All(parts) | Formula::Any(parts) => {
                let is_all = matches!(formula, Formula::All(_)) == holds;
                Self::join(is_all, parts.iter().map(|part| Self::new(part, holds, clauses)))
            }
        }
    }

    fn literal(var: VarId, levels: LevelBits) -> Self {
        match levels.count() {
            0 => Self::FALSE,
            count if count == levels.width() => Self::TRUE,
            _ => Self::In(var, levels),
        }
    }

    /// Flattens, drops constants, and merges neighbouring literals of one variable.
    fn join(is_all: bool, parts: impl Iterator<Item = Self>) -> Self {
        let mut joined: Vec<Self> = Vec::new();
        for mut part in parts {
            if let (Self::In(var, levels), Some(Self::In(last, earlier))) = (&part, joined.last())
                && var == last
            {
                let levels = levels.clone();
                let merged = if is_all { levels.both(earlier) } else { levels.either(earlier) };
                part = Self::literal(*var, merged);
                joined.pop();
            }
            match part {
                Self::All(inner) if is_all => joined.push_all(inner),
                Self::Any(inner) if !is_all => joined.push_all(inner),
                Self::All(ref inner) | Self::Any(ref inner) if inner.is_empty() => return part,
                part => joined.push(part),
            }
        }
        match joined.len() {
            1 => joined.remove(0),
            _ if is_all => Self::All(joined),
            _ => Self::Any(joined),
        }
    }

    fn given(&self, var: VarId, level: LevelId) -> Self {
        match self {
            Self::In(other, _) if *other != var => self.clone(),
            Self::In(_, levels) if levels.contains(level) => Self::TRUE,
            Self::In(..) => Self::FALSE,
            Self::All(parts) | Self::Any(parts) => {
                let parts = parts.iter().map(|part| part.given(var, level));
                Self::join(matches!(self, Self::All(_)), parts)
            }
        }
    }

    /// The first variable, and its width.
    fn first_var(&self) -> Option<(VarId, usize)> {
        match self {
            Self::In(var, levels) => Some((*var, levels.width())),
            Self::All(parts) | Self::Any(parts) => parts.first()?.first_var(),
        }
    }

    fn size(&self) -> usize {
        match self {
            Self::In(..) => 1,
            Self::All(parts) | Self::Any(parts) => 1 + parts.iter().map(Self::size).sum::<usize>(),
        }
    }

    fn distributed_size(&self) -> usize {
        match self {
            Self::In(..) => 1,
            Self::All(parts) => {
                parts.iter().map(Self::distributed_size).fold(0, usize::saturating_add)
            }
            Self::Any(parts) => {
                parts.iter().map(Self::distributed_size).fold(1, usize::saturating_mul)
            }
        }
    }

    fn distribute(self) -> Vec<Clause> {
        match self {
            Self::In(var, levels) => vec![vec![(var, levels)]],
            Self::All(parts) => {
                let mut clauses = Vec::new();
                for part in parts {
                    clauses.append(&mut part.distribute());
                }
                clauses
            }
            Self::Any(parts) => parts.into_iter().fold(vec![Vec::new()], |mut clauses, part| {
                if let Self::In(var, levels) = part {
                    for clause in &mut clauses {
                        clause.push((var, levels.clone()));
                    }
                    return clauses;
                }
                let mut joined = Vec::new();
                for right in part.distribute() {
                    for left in &clauses {
                        joined.push([left.as_slice(), &right].concat());
                    }
                }
                joined
            }),
        }
    }
}
