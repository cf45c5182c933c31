//! Finds few orders that hold every sequence: greedily, and then by local search.
//!
//! The greedy pass starts each order from an open sequence and moves items while that covers more.
//! The search then drops an order and mends the rest: it takes an open sequence, makes the best
//! single move that covers it, and raises the weight of what stays open when no move gains. The
//! weights follow Morris's breakout method (1993).
//!
//! Invariant: every order keeps the rules. The result is the last complete set.

use covary_engine::{Budget, Random};
use itertools::Itertools;

use super::precedence::{Order, Precedence, positions};
use super::sequence_counts::SequenceCounts;

/// How often the greedy pass goes over the items of one order.
const SWEEPS: usize = 2;
/// The weights are halved after this many rises.
const STRESS_PERIOD: usize = 1_000;

pub(super) struct OrderSearch<'a> {
    precedence: &'a Precedence,
    counts: SequenceCounts<'a>,
    orders: Vec<Order>,
    random: Random,
}

#[derive(Clone, Copy)]
struct ItemMove {
    order: usize,
    from: usize,
    to: usize,
}

impl<'a> OrderSearch<'a> {
    /// Completes `orders` greedily.
    pub(super) fn new(
        precedence: &'a Precedence,
        strength: usize,
        orders: Vec<Order>,
        seed: u64,
    ) -> Self {
        let mut counts = SequenceCounts::new(precedence, strength);
        orders.iter().for_each(|order| counts.add(order));
        let mut search = Self { precedence, counts, orders, random: Random::new(seed) };
        while let Some(sequence) = search.counts.pick_open(&mut search.random) {
            search.add_order(sequence);
        }
        search
    }

    fn add_order(&mut self, sequence: Order) {
        let mut items = (0..self.precedence.items()).collect_vec();
        self.random.shuffle(&mut items);
        let mut order = self.precedence.completed(sequence.into_iter().chain(items.clone()));
        self.counts.add(&order);
        for &item in items.iter().cycle().take(SWEEPS * items.len()) {
            let from = positions(&order)[item];
            let worth = self.counts.worth(&order, from);
            let best = self.counts.reach(&order, from).max_by_key(|&to| (worth[to], to == from));
            if let Some(to) = best.filter(|&to| to != from) {
                self.counts.shift(&mut order, from, to);
            }
        }
        self.orders.push(order);
    }

    /// The fewest complete orders that `budget` reaches. None can have fewer than `least`.
    pub(super) fn reduce(mut self, least: usize, mut budget: Budget) -> Vec<Order> {
        self.counts.work = 0;
        let mut best = self.orders.clone();
        while best.len() > least && !self.has_spent(&mut budget) {
            let alone = self.orders.iter().map(|order| self.counts.held_only_by(order));
            let dropped = self.orders.remove(alone.position_min().expect("there is an order"));
            self.counts.remove(&dropped);
            if !self.mend(&mut budget) {
                break;
            }
            best.clone_from(&self.orders);
        }
        best
    }

    fn has_spent(&self, budget: &mut Budget) -> bool {
        budget.spend_to(self.counts.work);
        budget.is_spent()
    }

    /// Tells whether every sequence was covered within the budget.
    fn mend(&mut self, budget: &mut Budget) -> bool {
        let (mut last, mut rises) = (None, 0_usize);
        while let Some(sequence) = self.counts.pick_open(&mut self.random) {
            if self.has_spent(budget) {
                return false;
            }
            let best = self.best_move(&sequence, last.take());
            if best.is_none_or(|(gain, _)| gain <= 0) {
                self.counts.stress_open();
                rises += 1;
                if rises % STRESS_PERIOD == 0 {
                    self.counts.relax();
                }
            }
            if let Some((_, ItemMove { order, from, to })) = best {
                last = Some((order, self.orders[order][from]));
                self.counts.shift(&mut self.orders[order], from, to);
            }
        }
        true
    }

    /// The move that covers `sequence` and gains the most, with ties broken at random. It
    /// leaves alone the item that moved `last`, in the order where it did.
    fn best_move(
        &mut self,
        sequence: &[usize],
        last: Option<(usize, usize)>,
    ) -> Option<(i64, ItemMove)> {
        let mut best: Option<((i64, u64), ItemMove)> = None;
        for (index, order) in self.orders.iter().enumerate() {
            self.counts.work += (order.len() + sequence.len() * sequence.len()) as u64;
            let place = |item: &usize| order.iter().position(|other| other == item);
            let places = sequence.iter().filter_map(place).collect_vec();
            for (moved, &from) in places.iter().enumerate() {
                let (before, after) = (&places[..moved], &places[moved + 1..]);
                if !before.iter().chain(after).is_sorted() || last == Some((index, order[from])) {
                    continue;
                }
                // Places among the other items, which close up once the moved one is lifted.
                let closed = |&place: &usize| place - usize::from(place > from);
                let reach = self.counts.reach(order, from);
                let first = before.last().map_or(0, |place| closed(place) + 1).max(*reach.start());
                let last = after.first().map_or(usize::MAX, closed).min(*reach.end());
                if first > last {
                    continue;
                }
                let worth = self.counts.worth(order, from);
                for to in first..=last {
                    let score = (worth[to] - worth[from], self.random.bits());
                    if best.is_none_or(|(most, _)| score > most) {
                        best = Some((score, ItemMove { order: index, from, to }));
                    }
                }
            }
        }
        best.map(|((gain, _), best)| (gain, best))
    }
}
