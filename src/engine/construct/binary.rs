//! Closed forms for two levels. Each costs one step a cell.

use itertools::Itertools;

use super::array::{Array, binomial, cell};

/// How many columns [`sperner`] has in `rows` rows.
pub(super) fn sperner_columns(rows: usize) -> usize {
    binomial(rows - 1, rows.div_ceil(2))
}

/// The smallest array of strength 2 (Kleitman and Spencer, 1973; Katona, 1973). Below a row of
/// zeros, each column is a different set of just over half the rows, so any two of them meet and
/// neither holds the other.
pub(super) fn sperner(rows: usize, columns: usize) -> Array {
    let mut array = vec![vec![cell(0); columns]; rows];
    for (column, ones) in (1..rows).combinations(rows.div_ceil(2)).take(columns).enumerate() {
        for row in ones {
            array[row][column] = cell(1);
        }
    }
    array
}

/// Paley's Hadamard matrix without its constant column. It has strength 3 for every prime from 11
/// that is 3 modulo 4.
pub(super) fn paley(prime: usize, columns: usize) -> Array {
    let mut is_square = vec![false; prime];
    for root in 0..prime {
        is_square[root * root % prime] = true;
    }
    let shifted =
        |shift: usize| (0..columns).map(|i| cell(is_square[(i + shift) % prime].into())).collect();
    std::iter::once(vec![cell(0); columns]).chain((0..prime).map(shifted)).collect()
}
