//! Shares work among search methods of one kind, in favour of those that come close.
//!
//! Nothing tells in advance which of hundreds of groups holds a small array, so all take turns.
//! A turn ends with a *doubt*, which is larger the further the method stayed from a success. Each
//! turn of a method is as long as its turns before, and goes to the one whose work times its doubt
//! is least: a method of doubt 2 gets about five times the work of one of doubt 10. Every success
//! lowers the size that all must beat.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::blueprint::Blueprint;
use super::method::{Method, SHORTEST_TURN};
use crate::budget::Budget;
use crate::generate::construct::array::{Array, Shape};
use crate::generate::construct::planner::Planner;
use crate::random::Random;

pub(super) struct Race {
    pub(super) shape: Shape,
    /// The race gets work in inverse proportion to this.
    odds: u64,
    spent: u64,
    entrants: Vec<Entrant>,
    /// Each entrant that still has a chance, by its claim to the next turn.
    queue: BinaryHeap<Reverse<(u64, usize)>>,
}

struct Entrant {
    method: Box<dyn Method>,
    spent: u64,
    /// What its last turn left.
    doubt: Option<usize>,
}

impl Entrant {
    fn next_turn(&self) -> u64 {
        self.spent.max(self.method.setup()).max(SHORTEST_TURN)
    }

    /// Only grows as `max_rows` falls, so a claim in the queue is at worst too good.
    fn claim(&self, max_rows: usize, planner: &mut Planner) -> Option<u64> {
        let doubt = self.method.doubt(max_rows, planner)?;
        let work = self.spent + self.method.setup() + self.next_turn();
        Some(work.saturating_mul(self.doubt.unwrap_or(doubt) as u64))
    }
}

impl Race {
    pub(super) fn new(shape: Shape, odds: u64, methods: Vec<impl Method + 'static>) -> Self {
        let (mut entrants, mut queue) = (Vec::new(), BinaryHeap::new());
        for method in methods {
            queue.push(Reverse((0, entrants.len())));
            entrants.push(Entrant { method: Box::new(method), spent: 0, doubt: None });
        }
        Self { shape, odds, spent: 0, entrants, queue }
    }

    pub(super) fn is_open(&self) -> bool {
        !self.queue.is_empty()
    }

    /// The race with the least claim is next.
    pub(super) fn claim(&self) -> u64 {
        self.spent * self.odds
    }

    /// Gives one entrant a turn. Returns an array of at most `max_rows` rows, if it found one.
    pub(super) fn take_turn(
        &mut self,
        max_rows: usize,
        planner: &mut Planner,
        budget: &mut Budget,
        random: &mut Random,
    ) -> Option<(Blueprint, Array)> {
        let index = self.next_entrant(max_rows, planner, budget)?;
        let before = budget.spent();
        let entrant = &mut self.entrants[index];
        let outcome = entrant.method.run(max_rows, planner, budget, random, entrant.next_turn());
        let spent = budget.spent() - before;
        self.spent += spent;
        entrant.spent += spent;
        entrant.doubt = outcome.doubt;
        if outcome.doubt.is_some() {
            self.queue.push(Reverse((0, index)));
        }
        outcome.array.filter(|(_, array)| array.len() <= max_rows)
    }

    /// Brings claims up to date until the least is, and drops the entrants without a chance.
    fn next_entrant(
        &mut self,
        max_rows: usize,
        planner: &mut Planner,
        budget: &mut Budget,
    ) -> Option<usize> {
        loop {
            let Reverse((queued, index)) = self.queue.pop()?;
            let entrant = &self.entrants[index];
            budget.spend(100);
            match entrant.claim(max_rows, planner) {
                Some(claim) if claim > queued => self.queue.push(Reverse((claim, index))),
                Some(_) if entrant.method.setup() < budget.room() => return Some(index),
                _ => {}
            }
        }
    }
}
