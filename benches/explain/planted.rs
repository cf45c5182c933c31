//! Seeded models with planted causes, and a judge of what covary reports for them.
//!
//! The judge is brute force: it compares causes as sets of valid rows.

use std::collections::BTreeSet;

use covary::prelude::*;
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};

type Tuple = Vec<(usize, u8)>;

/// How one model came out.
#[derive(Default)]
pub(crate) struct Score {
    pub(crate) planted: usize,
    pub(crate) reported: usize,
    pub(crate) right: usize,
    pub(crate) runs: usize,
}

impl Score {
    pub(crate) fn is_exact(&self) -> bool {
        self.right == self.planted && self.right == self.reported
    }
}

fn holds(row: &[u8], tuple: &Tuple) -> bool {
    tuple.iter().all(|&(factor, level)| row[factor] == level)
}

struct Planted {
    widths: Vec<u8>,
    forbidden: Vec<Tuple>,
    causes: Vec<Tuple>,
    valid: Vec<Vec<u8>>,
}

impl Planted {
    /// 6 to 9 factors of 2 to 4 levels, 1 to 3 forbidden pairs, and 1 to 3 causes of 1 to 3 factors.
    fn draw(rng: &mut TestRng) -> Self {
        let widths = (0..rng.random_range(6..=9)).map(|_| rng.random_range(2..=4)).collect_vec();
        let mut tuples = |sizes: std::ops::RangeInclusive<usize>| {
            let count = rng.random_range(1..=3);
            let mut tuple = || {
                let size = rng.random_range(sizes.clone());
                let factors = std::iter::repeat_with(|| rng.random_range(0..widths.len()));
                let factors = factors.unique().take(size).collect_vec();
                factors.into_iter().map(|f| (f, rng.random_range(0..widths[f]))).collect()
            };
            (0..count).map(|_| tuple()).collect_vec()
        };
        let (forbidden, causes) = (tuples(2..=2), tuples(1..=3));
        let rows = widths.iter().map(|&width| 0..width).multi_cartesian_product();
        let valid = rows.filter(|row| !forbidden.iter().any(|pair| holds(row, pair))).collect();
        Self { widths, forbidden, causes, valid }
    }

    fn fails(&self, row: &[u8]) -> bool {
        self.causes.iter().any(|cause| holds(row, cause))
    }

    fn rows_of(&self, tuple: &Tuple) -> BTreeSet<usize> {
        self.valid.iter().positions(|row| holds(row, tuple)).collect()
    }

    /// Whether outcomes could tell the planted causes at all: each makes some row fail alone, and
    /// none can lose a factor and still hold only in failing rows.
    fn is_well_posed(&self) -> bool {
        self.causes.iter().enumerate().all(|(index, cause)| {
            let own = self.rows_of(cause);
            let is_alone = |&row: &usize| {
                self.causes.iter().positions(|other| holds(&self.valid[row], other)).eq([index])
            };
            let is_needed = |shorter: Tuple| {
                let rows = self.rows_of(&shorter);
                rows == own || !rows.iter().all(|&row| self.fails(&self.valid[row]))
            };
            own.iter().any(is_alone)
                && cause.iter().copied().combinations(cause.len() - 1).all(is_needed)
        })
    }
}

/// Runs a pairwise test on the model of `seed`. `None` if its causes are ill posed, or the suite
/// happens to pass.
pub(crate) fn score(seed: u64) -> Option<Score> {
    let key = [seed.to_le_bytes(); 4];
    let model = Planted::draw(&mut TestRng::from_seed(RngAlgorithm::ChaCha, key.as_flattened()));
    if !model.is_well_posed() {
        return None;
    }
    let forbidden = model.forbidden.clone();
    let space = model.widths.iter().map(|&width| 0..width).collect_vec();
    let space =
        space.cover_filter("pairs", move |row| !forbidden.iter().any(|pair| holds(row, pair)));
    let config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    let mut runs = 0;
    let outcome = pairwise(space).seed(seed).config(config).try_run(|row| {
        runs += 1;
        prop_assert!(!model.fails(&row));
        Ok(())
    });

    // A cause with a set of levels counts as one for each of them.
    let failure = outcome.err()?;
    let reported = failure.causes().iter().flat_map(|cause| {
        let cells = |(name, labels): (&str, &[String])| {
            labels.iter().map(|label| (name.parse().unwrap(), label.parse().unwrap())).collect_vec()
        };
        cause.levels().map(cells).multi_cartesian_product()
    });
    let reported: BTreeSet<_> =
        reported.map(|tuple| model.rows_of(&tuple)).filter(|rows| !rows.is_empty()).collect();
    let right =
        model.causes.iter().filter(|cause| reported.contains(&model.rows_of(cause))).count();
    Some(Score { planted: model.causes.len(), reported: reported.len(), right, runs })
}
