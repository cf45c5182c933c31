//! Numbers every set of `t - 1` columns, and lists for each column the sets that hold it.
//!
//! A cell's tuples of strength `t` are the cell with each such set that does not hold its column.

use itertools::Itertools;

use crate::lists::Lists;

/// All sets of one size, in colexicographic order: the rank of a rising set is the sum of
/// `binomial(set[i], i + 1)`.
pub(super) struct Subsets {
    size: usize,
    columns: Vec<usize>,
    /// For each column, the rank of each set that holds it, and its position there.
    pub(super) holding: Vec<Vec<(usize, usize)>>,
}

impl Subsets {
    pub(super) fn new(factors: usize, size: usize) -> Self {
        let mut columns = (0..factors).rev().combinations(size).concatenated();
        columns.reverse();
        let mut holding = vec![Vec::new(); factors];
        for (index, &column) in columns.iter().enumerate() {
            holding[column].push((index / size, index % size));
        }
        Self { size, columns, holding }
    }

    pub(super) fn len(&self) -> usize {
        self.columns.len() / self.size
    }

    pub(super) fn get(&self, rank: usize) -> &[usize] {
        &self.columns[rank * self.size..][..self.size]
    }
}
