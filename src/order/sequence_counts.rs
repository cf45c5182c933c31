//! Counts how many orders hold each sequence of `strength` items, and prices moves.
//!
//! There is one move: lift an item out of an order and put it back elsewhere. It changes only the
//! sequences that hold the item, and one pass over those prices every place at once. That pass
//! costs `t * C(n - 1, t - 1)` look-ups for `n` items at strength `t`.

use std::ops::RangeInclusive;

use covary_engine::Random;

use super::precedence::{Order, Precedence};

/// A sequence's items, as the digits of a number in base `n`.
type Slot = usize;

#[derive(Clone, Copy)]
struct SlotNumbering {
    items: usize,
    strength: usize,
}

pub(super) struct SequenceCounts<'a> {
    precedence: &'a Precedence,
    numbering: SlotNumbering,
    counts: Vec<u32>,
    /// What it is worth to cover a slot. It grows while the slot stays open.
    weights: Vec<u32>,
    /// The feasible slots that no order holds, and perhaps some that have been covered since.
    open: Vec<u32>,
    /// The look-ups so far.
    pub(super) work: u64,
}

impl<'a> SequenceCounts<'a> {
    pub(super) fn new(precedence: &'a Precedence, strength: usize) -> Self {
        let items = precedence.items();
        let numbering = SlotNumbering { items, strength };
        let slots = items.pow(strength as u32);
        let (counts, weights) = (vec![0; slots], vec![1; slots]);
        let mut all = Self { precedence, numbering, counts, weights, open: Vec::new(), work: 0 };
        all.open_all_after(&mut Vec::new(), 0);
        all
    }

    fn open_all_after(&mut self, prefix: &mut Order, slot: Slot) {
        if prefix.len() == self.numbering.strength {
            return self.open.push(slot as u32);
        }
        let (precedence, items) = (self.precedence, self.precedence.items());
        for item in 0..items {
            if prefix.iter().all(|&before| before != item && !precedence.requires(item, before)) {
                prefix.push(item);
                self.open_all_after(prefix, slot * items + item);
                prefix.pop();
            }
        }
    }

    /// A random sequence that no order holds, if there is one.
    pub(super) fn pick_open(&mut self, random: &mut Random) -> Option<Order> {
        while !self.open.is_empty() {
            let index = random.below(self.open.len());
            let slot = self.open[index] as Slot;
            if self.counts[slot] == 0 {
                let SlotNumbering { items, strength } = self.numbering;
                let digit = |place: usize| slot / items.pow(place as u32) % items;
                return Some((0..strength).rev().map(digit).collect());
            }
            self.open.swap_remove(index);
        }
        None
    }

    /// Makes the open slots worth more, which is how the search leaves a local optimum.
    pub(super) fn stress_open(&mut self) {
        self.work += self.open.len() as u64;
        self.open.retain(|&slot| self.counts[slot as Slot] == 0);
        self.open.sort_unstable();
        self.open.dedup();
        for &slot in &self.open {
            self.weights[slot as Slot] += 1;
        }
    }

    /// Lets old stress fade.
    pub(super) fn relax(&mut self) {
        self.work += self.weights.len() as u64;
        self.weights.iter_mut().for_each(|weight| *weight = weight.div_ceil(2));
    }

    pub(super) fn add(&mut self, order: &[usize]) {
        let counts = &mut self.counts;
        self.numbering.each_slot(order, self.numbering.strength, 0, &mut |slot| counts[slot] += 1);
    }

    pub(super) fn remove(&mut self, order: &[usize]) {
        let (counts, open) = (&mut self.counts, &mut self.open);
        self.numbering
            .each_slot(order, self.numbering.strength, 0, &mut |slot| release(counts, open, slot));
    }

    /// How many sequences no other order holds.
    pub(super) fn held_only_by(&self, order: &[usize]) -> usize {
        let mut alone = 0;
        self.numbering.each_slot(order, self.numbering.strength, 0, &mut |slot| {
            alone += usize::from(self.counts[slot] == 1)
        });
        alone
    }

    /// The places to which the rules let the item at `from` move.
    pub(super) fn reach(&self, order: &[usize], from: usize) -> RangeInclusive<usize> {
        let (item, precedence) = (order[from], self.precedence);
        let low = order[..from].iter().rposition(|&other| precedence.requires(other, item));
        let high = order[from..].iter().position(|&other| precedence.requires(item, other));
        low.map_or(0, |at| at + 1)..=high.map_or(order.len(), |at| from + at) - 1
    }

    /// For each place that the item at `from` could have, the weight that only it would cover
    /// there. `order` has been added.
    pub(super) fn worth(&mut self, order: &[usize], from: usize) -> Vec<i64> {
        let mut steps = vec![0; order.len() + 1];
        let (counts, weights, changes, mut work) =
            (&self.counts[..], &self.weights[..], &mut steps[..], 0);
        self.numbering.each_slot_of(order, from, &mut |slot, first, last| {
            work += 1;
            if counts[slot] == (first <= from && from <= last) as u32 {
                changes[first] += weights[slot] as i64;
                changes[last + 1] -= weights[slot] as i64;
            }
        });
        self.work += work;
        for place in 1..steps.len() {
            steps[place] += steps[place - 1];
        }
        steps
    }

    pub(super) fn shift(&mut self, order: &mut Order, from: usize, to: usize) {
        let (counts, open) = (&mut self.counts, &mut self.open);
        self.numbering.each_slot_of(order, from, &mut |slot, first, last| match (
            first <= from && from <= last,
            first <= to && to <= last,
        ) {
            (true, false) => release(counts, open, slot),
            (false, true) => counts[slot] += 1,
            _ => {}
        });
        let item = order.remove(from);
        order.insert(to, item);
    }
}

fn release(counts: &mut [u32], open: &mut Vec<u32>, slot: Slot) {
    counts[slot] -= 1;
    if counts[slot] == 0 {
        open.push(slot as u32);
    }
}

impl SlotNumbering {
    /// Visits `prefix` followed by each choice of `more` items from `order`.
    fn each_slot(self, order: &[usize], more: usize, prefix: Slot, visit: &mut impl FnMut(Slot)) {
        match more {
            0 => visit(prefix),
            1 => order.iter().for_each(|item| visit(prefix * self.items + item)),
            _ => {
                for (at, item) in order.iter().enumerate() {
                    self.each_slot(&order[at + 1..], more - 1, prefix * self.items + item, visit);
                }
            }
        }
    }

    /// Visits each slot that the item at `from` holds from some place, with the first and the
    /// last such place.
    fn each_slot_of(
        self,
        order: &[usize],
        from: usize,
        visit: &mut impl FnMut(Slot, usize, usize),
    ) {
        let others = [&order[..from], &order[from + 1..]].concat();
        self.each_gap(&others, order[from], 0, self.strength - 1, 0, visit);
    }

    /// `prefix` ends before `start`. `item` and `more` of the `others` are still to come.
    fn each_gap(
        self,
        others: &[usize],
        item: usize,
        start: usize,
        more: usize,
        prefix: Slot,
        visit: &mut impl FnMut(Slot, usize, usize),
    ) {
        let with_item = prefix * self.items + item;
        if more == 0 {
            return visit(with_item, start, others.len());
        }
        for next in start..others.len() + 1 - more {
            let (rest, slot) = (&others[next + 1..], with_item * self.items + others[next]);
            self.each_slot(rest, more - 1, slot, &mut |slot| visit(slot, start, next));
            let slot = prefix * self.items + others[next];
            self.each_gap(others, item, next + 1, more - 1, slot, visit);
        }
    }
}
