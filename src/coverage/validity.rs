//! Judges many rows by the formulas themselves, a word of rows at a time.

use std::collections::HashMap;

use crate::bits::{WORD, Word};
use crate::model::{FactorId, Formula, LevelSet, Model, Row};

/// As many rows as stay in the cache while their cells are read factor by factor.
const WORDS: usize = 16;

/// A bit for each row of a block. Those past the last row mean nothing.
type Verdicts = [Word; WORDS];

pub(super) fn are_valid(model: &Model, rows: &[&Row]) -> bool {
    !rows.chunks(WORDS * WORD).flat_map(|block| verdicts(model, block)).any(|is_valid| !is_valid)
}

/// For each row, what [`Model::allows`] would say.
fn verdicts(model: &Model, rows: &[&Row]) -> impl Iterator<Item = bool> {
    let mut block = Block { rows, known: HashMap::new() };
    let kept = block.all(model.constraints.iter().map(|constraint| &constraint.formula), true);
    let is_kept = move |index: usize| kept[index / WORD] >> (index % WORD) & 1 == 1;
    rows.iter().enumerate().map(move |(index, row)| is_kept(index) && model.is_well_formed(row))
}

struct Block<'a> {
    rows: &'a [&'a Row],
    known: HashMap<(FactorId, &'a LevelSet), Verdicts>,
}

impl<'a> Block<'a> {
    /// The rows in which each of the `formulas` has the `value`.
    fn all(&mut self, formulas: impl Iterator<Item = &'a Formula>, value: bool) -> Verdicts {
        let mut all = [Word::MAX; WORDS];
        for formula in formulas {
            let holds = self.holds(formula);
            for word in 0..self.rows.len().div_ceil(WORD) {
                all[word] &= if value { holds[word] } else { !holds[word] };
            }
        }
        all
    }

    fn holds(&mut self, formula: &'a Formula) -> Verdicts {
        match formula {
            Formula::In(factor, levels) => {
                *self.known.entry((*factor, levels)).or_insert_with(|| {
                    let mut holds = [0; WORDS];
                    for (index, row) in self.rows.iter().enumerate() {
                        holds[index / WORD] |=
                            Word::from(levels.contains(row[*factor])) << (index % WORD);
                    }
                    holds
                })
            }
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
            assert!(verdicts(&model, &rows.iter().collect_vec()).eq(one_by_one), "seed {seed}");
        }
    }
}
