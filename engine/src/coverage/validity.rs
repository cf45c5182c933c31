//! Judges many rows by the formulas themselves, a word of rows at a time.

use std::collections::HashMap;

use crate::bits::{BitWord, WORD, insert_all, remove_all};
use crate::lists::Lists;
use crate::model::{FactorId, Formula, LevelId, Model};

/// As many rows as stay in the cache while their cells are read factor by factor.
const WORDS: usize = 16;
pub(super) const BLOCK_ROWS: usize = WORDS * WORD;

/// A bit for each row of a block. Those past the last row mean nothing.
type Verdicts = [BitWord; WORDS];

pub(super) fn are_valid(model: &Model, rows: &[&[LevelId]]) -> bool {
    rows.chunks(BLOCK_ROWS).all(|block| verdicts(model, block).all(|is_valid| is_valid))
}

/// What [`Model::allows`] would say of each of at most [`BLOCK_ROWS`] rows.
pub(super) fn verdicts(model: &Model, rows: &[&[LevelId]]) -> impl Iterator<Item = bool> {
    let mut block = RowBlock { rows, up_to: HashMap::new() };
    let kept = block.all(model.constraints.iter().map(|constraint| &constraint.formula), true);
    let is_kept = move |index: usize| kept[index / WORD] >> (index % WORD) & 1 == 1;
    let is_plain = model.negative_levels().next().is_none()
        && model.factors.iter().all(|factor| factor.guard.is_none());
    let judge = move |(index, row): (usize, &&[LevelId])| {
        let has_levels =
            || row.iter().zip(&model.factors).all(|(&level, factor)| factor.level(level).is_some());
        is_kept(index) && if is_plain { has_levels() } else { model.is_well_formed(row) }
    };
    rows.iter().enumerate().map(judge)
}

struct RowBlock<'a> {
    rows: &'a [&'a [LevelId]],
    /// For a factor: each level that some row has, with the rows that have it or a lower one.
    up_to: HashMap<FactorId, Vec<(LevelId, Verdicts)>>,
}

impl<'a> RowBlock<'a> {
    /// The rows in which each of the `formulas` has the `value`.
    fn all(&mut self, formulas: impl Iterator<Item = &'a Formula>, value: bool) -> Verdicts {
        let mut all = [BitWord::MAX; WORDS];
        for formula in formulas {
            let holds = self.holds(formula);
            for word in 0..self.rows.len().div_ceil(WORD) {
                all[word] &= if value { holds[word] } else { !holds[word] };
            }
        }
        all
    }

    /// Takes the rising `levels` a run of neighbours at a time.
    fn is_in(&mut self, factor: FactorId, mut levels: &[LevelId]) -> Verdicts {
        let up_to = self.up_to.entry(factor).or_insert_with(|| {
            let (mut up_to, mut rows) = (Vec::new(), [0; WORDS]);
            let number =
                |(place, row): (usize, &&[LevelId])| usize::from(row[factor]) * BLOCK_ROWS + place;
            let mut numbers = self.rows.iter().enumerate().map(number).into_vec();
            numbers.sort_unstable();
            for number in numbers {
                let (level, row) = ((number / BLOCK_ROWS) as LevelId, number % BLOCK_ROWS);
                rows[row / WORD] |= 1 << (row % WORD);
                up_to.pop_if(|&mut (last, _)| last == level);
                up_to.push((level, rows));
            }
            up_to
        });
        let below = |end: usize| match up_to.partition_point(|&(level, _)| usize::from(level) < end)
        {
            0 => [0; WORDS],
            count => up_to[count - 1].1,
        };
        let mut holds = [0; WORDS];
        while let [first, ..] = *levels {
            let (first, mut run, mut stride) = (usize::from(first), 1, levels.len());
            while stride > 0 {
                match levels.get(run + stride - 1) {
                    Some(&last) if usize::from(last) == first + run + stride - 1 => run += stride,
                    _ => stride /= 2,
                }
            }
            let mut in_run = below(first + run);
            remove_all(&mut in_run, &below(first));
            insert_all(&mut holds, &in_run);
            levels = &levels[run..];
        }
        holds
    }

    fn holds(&mut self, formula: &'a Formula) -> Verdicts {
        match formula {
            Formula::In(factor, levels) => self.is_in(*factor, levels.levels()),
            Formula::Not(inner) => self.holds(inner).map(|word| !word),
            Formula::All(parts) => self.all(parts.iter(), true),
            Formula::Any(parts) => self.all(parts.iter(), false).map(|word| !word),
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::random::Random;

    #[test]
    fn a_block_is_judged_as_its_rows_are() {
        for seed in 0..200 {
            let random = &mut Random::new(seed);
            let model = Model::sample(random);
            let rows = (0..150).map(|_| model.random_levels(random)).collect_vec();
            let one_by_one = rows.iter().map(|row| model.allows(row));
            assert!(
                verdicts(&model, &rows.iter().map(|row| &row[..]).collect_vec()).eq(one_by_one),
                "seed {seed}"
            );
        }
    }
}
