//! The answers of one comparison for every combination of its parameters, and their clauses.
//!
//! The levels of the first factor that leave the same answers share one clause, and the last factor
//! is one set of levels. Where those answers only grow, a clause takes in the levels before it. So
//! `low <= high` on 1, 2, 3 is `low in {1, 2} or high in {3}` and `low in {1} or high in {2, 3}`,
//! and a bound on either side narrows the other at once.

use std::collections::HashMap;

use covary_engine::{FactorId, Formula, LevelId, LevelSet};
use itertools::Itertools;

use super::allowance::Allowance;

/// A term costs one more for this many of its levels.
const LEVELS_PER_TERM: usize = 32;

pub(super) struct TruthTable {
    /// Each factor with its number of levels.
    axes: Vec<(FactorId, usize)>,
    /// The last factor turns fastest.
    answers: Vec<bool>,
}

impl TruthTable {
    pub(super) fn constant(answer: bool) -> Self {
        Self { axes: Vec::new(), answers: vec![answer] }
    }

    /// `holds` gets a level for each of `axes`, in their order.
    pub(super) fn new<E>(
        mut axes: Vec<(FactorId, usize)>,
        mut holds: impl FnMut(&[usize]) -> Result<bool, E>,
    ) -> Result<Self, E> {
        let (mut levels, mut answers) = (vec![0; axes.len()], Vec::new());
        loop {
            answers.push(holds(&levels)?);
            let Some(turning) = (0..axes.len()).rfind(|&at| levels[at] + 1 < axes[at].1) else {
                break;
            };
            levels[turning] += 1;
            levels[turning + 1..].fill(0);
        }
        axes.retain(|&(_, width)| width > 1);
        Ok(Self { axes, answers })
    }

    pub(super) fn is_never_true(&self) -> bool {
        !self.answers.contains(&true)
    }

    /// Holds where the answer is `wanted`.
    pub(super) fn formula(&self, wanted: bool, allowance: &Allowance) -> Result<Formula, String> {
        clauses(&self.axes, &self.answers, wanted, allowance)
    }
}

fn clauses(
    axes: &[(FactorId, usize)],
    answers: &[bool],
    wanted: bool,
    allowance: &Allowance,
) -> Result<Formula, String> {
    let term = |factor, is_in: &[bool], wanted: bool| {
        let levels = is_in.iter().positions(|&holds| holds == wanted).map(|level| level as LevelId);
        let levels: LevelSet = levels.collect();
        allowance.spend_terms(1 + levels.levels().len() / LEVELS_PER_TERM)?;
        Ok::<_, String>(Formula::In(factor, levels))
    };
    let is_constant = answers.iter().all_equal();
    let Some((&(factor, width), later)) = axes.split_first().filter(|_| !is_constant) else {
        allowance.spend_terms(1)?;
        return Ok(if answers[0] == wanted { Formula::All(vec![]) } else { Formula::Any(vec![]) });
    };
    if later.is_empty() {
        return term(factor, answers, wanted);
    }
    let mut cases: HashMap<&[bool], Vec<usize>> = HashMap::new();
    for (level, rest) in answers.chunks(answers.len() / width).enumerate() {
        cases.entry(rest).or_default().push(level);
    }
    let allowed = |rest: &[bool]| rest.iter().filter(|&&holds| holds == wanted).count();
    let strictest_first =
        cases.into_iter().sorted_by_cached_key(|(rest, levels)| (allowed(rest), levels[0]));
    let (mut parts, mut is_bound, mut last): (_, _, &[bool]) =
        (Vec::new(), vec![false; width], &[]);
    for (rest, levels) in strictest_first.filter(|(rest, _)| rest.contains(&!wanted)) {
        if last.iter().zip(rest).any(|(&was, &is)| was == wanted && is != wanted) {
            is_bound.fill(false);
        }
        levels.into_iter().for_each(|level| is_bound[level] = true);
        let elsewhere = term(factor, &is_bound, false)?;
        parts.push(Formula::Any(vec![elsewhere, clauses(later, rest, wanted, allowance)?]));
        last = rest;
    }
    Ok(Formula::All(parts))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_order_takes_one_clause_of_two_sets_for_each_level() {
        let is_ordered = |levels: &[usize]| Ok::<_, ()>(levels[0] <= levels[1]);
        let table = TruthTable::new(vec![(0, 300), (1, 300)], is_ordered).unwrap();
        let Ok(Formula::All(clauses)) = table.formula(true, &Allowance::default()) else {
            panic!("a table of two factors is a list of clauses")
        };
        let clause = |bound: LevelId| {
            Formula::Any(vec![
                Formula::In(0, (0..bound).collect()),
                Formula::In(1, (bound..300).collect()),
            ])
        };
        assert_eq!(clauses, (1..300).rev().map(clause).collect_vec());
    }
}
