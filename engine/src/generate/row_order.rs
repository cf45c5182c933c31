//! Puts rows in order of what they add.
//!
//! Takes away the row that alone holds the fewest tuples, again and again, and reads the result
//! backwards. Losing a row only raises what the others hold alone, so no row adds more than the
//! one before it. The cost is one visit to each tuple of each row.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::contributions::Contributions;
use crate::budget::Budget;

/// The rows after the `kept` ones, each with the tuples it adds. Those that add none are left out.
/// `None` if `budget` is cut short.
pub(super) fn by_gain(
    mut contributions: Contributions,
    kept: usize,
    mut budget: Budget,
) -> Option<Vec<(usize, u64)>> {
    let rows = kept..contributions.alone.len();
    let mut waiting = BinaryHeap::new();
    for row in rows {
        waiting.push((Reverse(contributions.alone[row]), row));
    }
    let mut order = Vec::new();
    while let Some((Reverse(gain), row)) = waiting.pop() {
        if gain < contributions.alone[row] {
            waiting.push((Reverse(contributions.alone[row]), row));
            continue;
        }
        contributions.retire(row);
        budget.spend_to(contributions.work());
        if budget.left() == 0 {
            return None;
        }
        if gain > 0 {
            order.push((row, gain as u64));
        }
    }
    order.reverse();
    Some(order)
}
