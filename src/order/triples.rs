//! Orders that hold every three items in each relative order, by formula.
//!
//! Source: Tarui, "On the minimum number of completely 3-scrambling permutations" (2008).
//!
//! Give each item its own half of `r` marks. For each mark, put the items that have it before
//! those that do not, once rising and then falling, and once falling and then rising. For any
//! `x, y, z`, some mark belongs to `x` and not to `z`. So `y` shares a side with one of them, and
//! one of the mark's two orders runs that side in the right direction.
//!
//! Cost: `2r` orders for up to `C(r, r/2)` items, in time linear in the result.

use itertools::Itertools;

use super::precedence::Order;

pub(super) fn orders(items: usize) -> Vec<Order> {
    let halves = |marks: usize| (0..marks).combinations(marks / 2).take(items).collect_vec();
    let enough = (2..).map(|marks| (marks, halves(marks))).find(|(_, all)| all.len() == items);
    let (marks, all) = enough.expect("the number of halves grows without bound");
    let pair = |mark: usize| {
        let (with, without): (Order, Order) = (0..items).partition(|&i| all[i].contains(&mark));
        [
            with.iter().chain(without.iter().rev()).copied().collect(),
            with.iter().rev().chain(&without).copied().collect(),
        ]
    };
    (0..marks).flat_map(pair).collect()
}
