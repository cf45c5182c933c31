//! Arrays of fewer levels from arrays of more (Colbourn, "Strength two covering arrays: existence
//! tables and projection", 2008). Each level given up costs one pass over the array.

use super::array::{Array, cell, fill_head};
use super::field::Field;
use super::linear::bush;
use crate::lists::Lists;

/// Fusion: gives up the last level, and saves two rows. Aligned columns stay aligned.
///
/// The last row of the head is renamed to hold that level alone, and goes. Its other places take
/// their cells from the array's last row, which then covers nothing of its own.
pub(super) fn fuse(array: &mut Array, levels: usize) {
    fill_head(array, levels);
    let last = cell(levels - 1);
    let lost = array.remove(levels - 1);
    let mut spare = array.pop().expect("an array has rows below its head");
    let rename = |level, lost| if level == last { lost } else { level };
    for (level, &lost) in spare.iter_mut().zip(&lost) {
        *level = if *level == lost { None } else { rename(*level, lost) };
    }
    for row in array {
        for (column, level) in row.iter_mut().enumerate() {
            *level =
                if *level == lost[column] { spare[column] } else { rename(*level, lost[column]) };
        }
    }
}

/// Projection: an orthogonal array of strength 2 gives up `lost` levels, and for each saves a row
/// and gains a column. All columns are aligned.
///
/// The rows that had a lost level in column `c` hold every level in each other column. So the new
/// column holds `c` there, and the vacated cells are filled to pair it with column `c` too.
pub(super) fn project(field: &Field, lost: usize) -> Array {
    let (order, levels) = (field.order, field.order - lost);
    let columns = order + 1 + lost;
    let mut array: Array = (0..levels).map(|level| vec![cell(level); columns]).into_vec();
    let mut filled = vec![0; levels * lost];
    for old in &bush(field, 2, order + 1)[order..] {
        let mut row = vec![None; columns];
        for (column, level) in old.iter().flatten().map(|&level| usize::from(level)).enumerate() {
            if column == order {
                // Slope 0 is the head's, which now holds every level here.
                row[column] = cell(level - 1).filter(|_| level <= levels);
            } else if level < levels {
                row[column] = cell(level);
            } else if column < levels {
                row[order + 1 + level - levels] = cell(column);
                let next = &mut filled[column * lost + level - levels];
                row[column] = cell(*next).filter(|_| *next < levels);
                *next += 1;
            }
        }
        array.push(row);
    }
    array
}
