//! Closed forms for two levels. Each costs one step a cell.

use itertools::Itertools;

use super::array::{Array, binomial, cell, digits};
use crate::lists::Lists;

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
        |shift: usize| (0..columns).map(|i| cell(is_square[(i + shift) % prime].into())).into_vec();
    std::iter::once(vec![cell(0); columns]).followed_by((0..prime).map(shifted))
}

/// The words of Nordstrom and Robinson's code, which have strength 7 on 16 columns. For each
/// strength less, only the half with a 0 in the last column is kept, without that column.
///
/// They are the octacode's words over Z4, with each digit as two bits (Hammons and others, 1994).
pub(super) fn nordstrom_robinson(strength: usize, columns: usize) -> Array {
    const GENERATOR: [usize; 4] = [3, 1, 2, 1];
    let word = |message: usize| {
        let mut word = [0; 8];
        for (shift, factor) in digits(message, 4, 4).into_iter().enumerate() {
            word[shift..].iter_mut().zip(GENERATOR).for_each(|(sum, term)| *sum += factor * term);
        }
        word[7] = 3 * word.iter().sum::<usize>();
        word.iter().map(|digit| [digit / 2 % 2, (digit / 2 + digit) % 2]).concatenated()
    };
    let words = (0..256).map(word).filter(|word| !word[strength + 9..].contains(&1));
    words.map(|word| word.into_iter().take(columns).map(cell).into_vec()).into_vec()
}
