//! Checks a set of orders from the definitions alone. It shares no logic with what builds them.
//!
//! Cost at strength `t`: a look at a few orders for each of the `n^t` sequences.

use itertools::Itertools;

use super::precedence::{Order, Precedence, positions};

/// Whether `order` holds each item once, and keeps every rule.
pub(super) fn is_valid(precedence: &Precedence, order: &[usize]) -> bool {
    let keeps_rules = || {
        let at = positions(order);
        order.iter().all(|&item| precedence.earlier(item).all(|first| at[first] < at[item]))
    };
    order.iter().copied().sorted_unstable().eq(0..precedence.items()) && keeps_rules()
}

/// Whether each sequence of `strength` items that the rules allow is in some order.
pub(super) fn holds_sequences(precedence: &Precedence, orders: &[Order], strength: usize) -> bool {
    let places = orders.iter().map(|order| positions(order)).collect_vec();
    let holders = places.iter().map(Vec::as_slice).collect_vec();
    holds_all_after(precedence, &mut Vec::new(), &holders, strength)
}

/// `holders` are the orders that hold `prefix`, each as the places of its items.
fn holds_all_after(
    precedence: &Precedence,
    prefix: &mut Order,
    holders: &[&[usize]],
    more: usize,
) -> bool {
    (0..precedence.items()).all(|item| {
        if prefix.iter().any(|&before| before == item || precedence.requires(item, before)) {
            return true;
        }
        let last = prefix.last().copied();
        let mut holders = holders.iter().filter(|at| last.is_none_or(|last| at[last] < at[item]));
        if more == 1 {
            return holders.next().is_some();
        }
        prefix.push(item);
        let holds = holds_all_after(precedence, prefix, &holders.copied().collect_vec(), more - 1);
        prefix.pop();
        holds
    })
}

/// Whether each item directly follows each other in some order, where the rules allow it.
pub(super) fn holds_neighbours(precedence: &Precedence, orders: &[Order]) -> bool {
    let mut is_seen = vec![vec![false; precedence.items()]; precedence.items()];
    for pair in orders.iter().flat_map(|order| order.windows(2)) {
        is_seen[pair[0]][pair[1]] = true;
    }
    let items = 0..precedence.items();
    items.clone().cartesian_product(items).all(|(a, b)| {
        a == b
            || is_seen[a][b]
            || precedence.requires(b, a)
            || precedence.earlier(b).any(|between| precedence.requires(a, between))
    })
}
