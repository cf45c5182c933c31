//! Shrinks an order toward the declared one, as a proptest `ValueTree`.
//!
//! First, as many items as possible go back to their own places, and the rest share the places
//! that are left in the order they had. Then runs of neighbours are sorted, from long to short,
//! until no two can be swapped back.
//!
//! Invariant: every order keeps the rules. Sorting a run cannot break one, since `0, 1, 2, ..`
//! keeps them all.

use std::fmt::Debug;
use std::rc::Rc;

use itertools::Itertools;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::narrow::Narrowing;
use super::precedence::{Order, Precedence};
use super::verify;

/// Always draws this one order of `items`.
#[derive(Debug, Clone)]
pub(super) struct FixedOrder<T> {
    pub(super) items: Rc<[T]>,
    pub(super) precedence: Rc<Precedence>,
    pub(super) order: Order,
}

pub(super) struct OrderTree<T> {
    /// The simplest order known to fail.
    best: FixedOrder<T>,
    on_trial: Option<Order>,
    phase: ShrinkPhase,
}

enum ShrinkPhase {
    /// With the items that stay out of place in the order on trial.
    Restoring(Narrowing, Order),
    Sorting {
        width: usize,
        start: usize,
        has_changed: bool,
    },
}

impl<T: Clone + Debug> Strategy for FixedOrder<T> {
    type Tree = OrderTree<T>;
    type Value = Vec<T>;

    fn new_tree(&self, _: &mut TestRunner) -> NewTree<Self> {
        let phase = ShrinkPhase::Restoring(Narrowing::new(self.order.clone()), Order::new());
        Ok(OrderTree { best: self.clone(), on_trial: None, phase })
    }
}

impl<T> OrderTree<T> {
    fn propose(&mut self) -> Option<Order> {
        let FixedOrder { order: best, precedence, .. } = &self.best;
        loop {
            match &mut self.phase {
                ShrinkPhase::Restoring(narrowing, displaced) => {
                    let Some(fewer) = narrowing.propose() else {
                        let width = best.len();
                        self.phase = ShrinkPhase::Sorting { width, start: 0, has_changed: false };
                        continue;
                    };
                    let mut order = (0..best.len()).collect_vec();
                    fewer
                        .iter()
                        .copied()
                        .sorted_unstable()
                        .zip(&fewer)
                        .for_each(|(place, &item)| order[place] = item);
                    if order == *best {
                        narrowing.accept(fewer);
                    } else if verify::is_valid(precedence, &order) {
                        *displaced = fewer;
                        return Some(order);
                    }
                }
                ShrinkPhase::Sorting { width, start, has_changed } if *start + 1 >= best.len() => {
                    if !std::mem::take(has_changed) {
                        *width = Some(width.div_ceil(2)).filter(|&half| half >= 2)?;
                    }
                    *start = 0;
                }
                ShrinkPhase::Sorting { width, start, .. } => {
                    let run = *start..best.len().min(*start + *width);
                    *start += *width / 2;
                    if !best[run.clone()].is_sorted() {
                        let mut order = best.clone();
                        order[run].sort_unstable();
                        return Some(order);
                    }
                }
            }
        }
    }
}

impl<T: Clone + Debug> ValueTree for OrderTree<T> {
    type Value = Vec<T>;

    fn current(&self) -> Vec<T> {
        let order = self.on_trial.as_ref().unwrap_or(&self.best.order);
        order.iter().map(|&item| self.best.items[item].clone()).collect()
    }

    fn simplify(&mut self) -> bool {
        if let Some(order) = self.on_trial.take() {
            self.best.order = order;
            match &mut self.phase {
                ShrinkPhase::Restoring(narrowing, displaced) => {
                    narrowing.accept(std::mem::take(displaced))
                }
                ShrinkPhase::Sorting { has_changed, .. } => *has_changed = true,
            }
        }
        self.on_trial = self.propose();
        self.on_trial.is_some()
    }

    fn complicate(&mut self) -> bool {
        let was_on_trial = self.on_trial.is_some();
        if was_on_trial {
            self.on_trial = self.propose();
        }
        was_on_trial
    }
}
