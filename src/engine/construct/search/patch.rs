//! Completes an array that lacks a few tuples.

use super::budget::Budget;
use crate::engine::construct::array::{Array, Shape, cell, digits};

/// Adds rows for what `array` lacks in these sets of columns. Each tuple joins the new row that
/// already has most of it, which costs one pass over the new rows.
pub(super) fn patch(array: &mut Array, shape: Shape, sets: &[Vec<usize>], budget: &mut Budget) {
    let first_new = array.len();
    for columns in sets {
        let mut is_seen = vec![false; shape.least_rows()];
        for row in array.iter() {
            let append =
                |number, &column: &usize| Some(number * shape.levels + row[column]? as usize);
            if let Some(number) = columns.iter().rev().try_fold(0, append) {
                is_seen[number] = true;
            }
        }
        for number in (0..is_seen.len()).filter(|&number| !is_seen[number]) {
            let levels = digits(number, shape.levels, shape.strength);
            let cells =
                || columns.iter().zip(&levels).map(|(&column, &level)| (column, cell(level)));
            let open_cells = |row: usize| {
                cells().try_fold(0, |open, (column, level)| match array[row][column] {
                    None => Some(open + 1),
                    held => (held == level).then_some(open),
                })
            };
            let fitting = (first_new..array.len()).filter_map(|row| Some((open_cells(row)?, row)));
            let row = fitting.min().map_or(array.len(), |(_, row)| row);
            if row == array.len() {
                array.push(vec![None; shape.factors]);
            }
            cells().for_each(|(column, level)| array[row][column] = level);
            budget.spend(30 + 4 * (array.len() - first_new));
        }
        budget.spend(array.len() * shape.strength);
    }
}
