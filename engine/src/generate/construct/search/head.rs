//! Finds rows of an array that a product can overlap.

use std::cmp::Reverse;

use crate::budget::Budget;
use crate::generate::construct::array::{Array, Head};
use crate::lists::{Lists, sort_by_key};
use crate::model::PartialRow;
use crate::random::Random;

/// Reorders rows and columns for a head with many aligned columns, and describes it.
///
/// From each of a few first rows, a greedy choice adds the row that repeats the fewest levels. Each
/// try costs one pass over the array for each level.
pub(super) fn arrange(
    array: &mut Array,
    levels: usize,
    budget: &mut Budget,
    random: &mut Random,
) -> Head {
    const TRIES: usize = 8;
    let columns = array[0].len();
    let heads = (0..TRIES).map(|_| greedy_head(array, levels, random.below(array.len())));
    let (rows, repeats, disjoint) = heads
        .max_by_key(|(_, repeats, disjoint)| {
            (repeats.iter().filter(|&&n| n == 0).count(), *disjoint)
        })
        .expect("there is a try");
    budget.spend(2 * TRIES * levels * array.len() * columns);

    let is_flat = |column: usize| repeats[column] == levels - 1;
    let mut order = (0..columns).into_vec();
    sort_by_key(&mut order, |&column| Reverse((repeats[column] == 0, is_flat(column))));
    let rest = (0..array.len()).filter(|row| !rows.contains(row));
    let reorder = |row: usize| order.iter().map(|&column| array[row][column]).into_vec();
    *array = rows.iter().copied().followed_by(rest).into_iter().map(reorder).into_vec();
    let aligned = repeats.iter().filter(|&&n| n == 0).count();
    Head { disjoint, aligned, flat: (0..columns).filter(|&column| is_flat(column)).count() }
}

/// The rows, how often each column repeats a level in them, and how many come before any does.
fn greedy_head(array: &Array, levels: usize, first: usize) -> (Vec<usize>, Vec<usize>, usize) {
    let mut is_held = vec![vec![false; levels]; array[0].len()];
    let mut repeats = vec![0; array[0].len()];
    let (mut rows, mut disjoint) = (Vec::new(), 0);
    while rows.len() < levels {
        let clashes = |row: &PartialRow| {
            let cells = row.iter().zip(&is_held);
            cells
                .filter(|(cell, is_held)| cell.is_some_and(|level| is_held[level as usize]))
                .count()
        };
        let unused = (0..array.len())
            .map(|step| (first + step) % array.len())
            .filter(|row| !rows.contains(row));
        let row = unused.min_by_key(|&row| clashes(&array[row])).expect("rows outnumber levels");
        for (column, level) in array[row].iter().enumerate() {
            if let Some(level) = level {
                repeats[column] +=
                    usize::from(std::mem::replace(&mut is_held[column][*level as usize], true));
            }
        }
        rows.push(row);
        disjoint += usize::from(repeats.iter().all(|&n| n == 0));
    }
    (rows, repeats, disjoint)
}
