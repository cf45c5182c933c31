//! Orders in which each item directly follows each other.
//!
//! Without rules this is the zigzag square of Williams (1949), a Tuscan square: `n` orders that
//! hold each ordered pair exactly once, for even `n`. An odd `n` takes the next square, less one
//! item. With rules, each order is built around one open pair and picks up others greedily, in
//! `O(n^2)` steps.

use std::cmp::Reverse;

use covary_engine::Random;
use itertools::Itertools;

use super::precedence::{Order, Precedence, positions};

pub(super) fn zigzag(items: usize) -> Vec<Order> {
    let size = items.next_multiple_of(2);
    let offset = |at: usize| if at % 2 == 1 { at.div_ceil(2) } else { (size - at / 2) % size };
    // Renamed, so that the first order is the declared one.
    let names = positions(&(0..size).map(offset).collect_vec());
    let order = |start: usize| {
        (0..size)
            .map(|at| names[(start + offset(at)) % size])
            .filter(|&item| item < items)
            .collect()
    };
    (0..size).map(order).unique().collect()
}

/// Adds to `orders`, which are valid.
pub(super) fn greedy(
    precedence: &Precedence,
    mut orders: Vec<Order>,
    random: &mut Random,
) -> Vec<Order> {
    let items = precedence.items();
    let can_touch = |a: usize, b: usize| {
        a != b
            && !precedence.requires(b, a)
            && !(precedence.requires(a, b)
                && (a..b).any(|between| {
                    precedence.requires(a, between) && precedence.requires(between, b)
                }))
    };
    let is_open =
        (0..items).map(|a| (0..items).map(|b| can_touch(a, b)).collect_vec()).collect_vec();
    let left = is_open.iter().map(|row| row.iter().filter(|&&is_open| is_open).count()).collect();
    let mut pairs = Pairs { is_open, left };
    orders.iter().for_each(|order| pairs.close(order));
    while let Some(pair) = pairs.neediest() {
        let order = pairs.order_around(pair, precedence, random);
        pairs.close(&order);
        orders.push(order);
    }
    orders
}

struct Pairs {
    is_open: Vec<Vec<bool>>,
    /// How many items have yet to follow each.
    left: Vec<usize>,
}

impl Pairs {
    fn close(&mut self, order: &[usize]) {
        for (&a, &b) in order.iter().tuple_windows() {
            self.left[a] -= usize::from(std::mem::take(&mut self.is_open[a][b]));
        }
    }

    fn neediest(&self) -> Option<(usize, usize)> {
        let a = self.left.iter().position_max()?;
        Some((a, self.is_open[a].iter().position(|&is_open| is_open)?))
    }

    /// `a` waits until nothing else holds `b` back, and `b` comes only straight after it.
    fn order_around(
        &self,
        (a, b): (usize, usize),
        precedence: &Precedence,
        random: &mut Random,
    ) -> Order {
        let needs = |item: usize, other: usize| {
            precedence.requires(other, item)
                || (item == a && other != a && precedence.requires(other, b))
        };
        let mut waiting = (0..self.left.len()).collect_vec();
        let count = |&item: &usize| waiting.iter().filter(|&&other| needs(item, other)).count();
        let mut blockers = waiting.iter().map(count).collect_vec();
        random.shuffle(&mut waiting);
        let mut order = Order::new();
        while !waiting.is_empty() {
            let last = order.last().copied();
            let is_ready = |&item: &usize| blockers[item] == 0 && (item == b) == (last == Some(a));
            let merit = |&item: &usize| {
                Reverse((last.is_some_and(|last| self.is_open[last][item]), self.left[item]))
            };
            let next = waiting.iter().copied().filter(is_ready).min_by_key(merit);
            let next = next.expect("a pair that can touch has an order");
            waiting.retain(|&item| item != next);
            waiting.iter().for_each(|&item| blockers[item] -= usize::from(needs(item, next)));
            order.push(next);
        }
        order
    }
}
