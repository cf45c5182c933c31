//! How long a search may go on: an amount of counted work, and perhaps a deadline.
//!
//! Each search has its own unit of work: about a nanosecond of optimised code in the engine, one
//! run of the user's code elsewhere. The count is the same on every platform and in every profile,
//! so a search that only the count ends always gives the same result.
//!
//! Where a unit is slow, ask `is_spent` before each, which reads the clock every time. A hot loop
//! asks `left` or `allows`, which do not: they notice the deadline within `WORK_PER_LOOK` units.

use std::fmt;
use std::time::{Duration, Instant};

/// The work between two looks that `spend` takes at the clock and at `should_stop`.
const WORK_PER_LOOK: u64 = 1 << 18;

/// The work and the time that a search has left. A copy counts for itself, and ends
/// at the same deadline.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    work: u64,
    spent: u64,
    next_look: u64,
    deadline: Option<Instant>,
    should_stop: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Budget<'a> {
    /// That many units, and no deadline.
    pub fn new(work: u64) -> Self {
        Self { work, spent: 0, next_look: 0, deadline: None, should_stop: &|| false }
    }

    /// Also ends at `deadline`.
    pub fn until(self, deadline: Option<Instant>) -> Self {
        Self { deadline, ..self }
    }

    /// Also ends once `should_stop` says so.
    pub(crate) fn stopped_by(self, should_stop: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { should_stop, ..self }
    }

    /// A fresh count of `work`, with the same deadline.
    pub fn with_work(self, work: u64) -> Self {
        Self { work, spent: 0, next_look: 0, ..self }
    }

    /// Splits off `percent` of the work and of the time that are left.
    pub(crate) fn take(&mut self, percent: u32) -> Self {
        let work = self.left() / 100 * u64::from(percent);
        self.work -= work;
        self.with_work(work).until(part_way(self.deadline, percent))
    }

    /// Splits off `work`, or what is left of it, with the same deadline.
    pub(crate) fn turn(&mut self, work: u64) -> Self {
        let work = work.min(self.left());
        self.work -= work;
        self.with_work(work)
    }

    /// Ends early enough to leave room for `work` more, at a nanosecond each. It keeps at least
    /// half of its own count.
    pub(crate) fn reserving(self, work: u64) -> Self {
        let earlier = |deadline: Instant| {
            deadline.checked_sub(Duration::from_nanos(work)).unwrap_or_else(Instant::now)
        };
        self.with_work(self.left() - work.min(self.left() / 2)).until(self.deadline.map(earlier))
    }

    /// Counts `work` as done.
    #[inline]
    pub fn spend(&mut self, work: usize) {
        self.spend_to(self.spent + work as u64);
    }

    /// For a search that keeps its own total.
    #[inline]
    pub fn spend_to(&mut self, total: u64) {
        self.spent = total;
        if total >= self.next_look {
            self.next_look = total + WORK_PER_LOOK;
            if self.is_cut_short() {
                self.work = 0;
            }
        }
    }

    /// Leaves no work.
    pub(crate) fn give_up(&mut self) {
        self.work = 0;
    }

    /// The work counted so far.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// The work that remains. It does not read the clock.
    #[inline]
    pub fn left(&self) -> u64 {
        self.work.saturating_sub(self.spent)
    }

    /// Whether work may go on in a turn that ends when `until` is spent.
    pub(crate) fn allows(&self, until: u64) -> bool {
        self.spent < until && self.spent < self.work
    }

    /// The work that is left, or that the time left has room for at a nanosecond each.
    pub(crate) fn room(&self) -> u64 {
        self.left().min(self.nanoseconds_left().unwrap_or(u64::MAX))
    }

    pub(crate) fn nanoseconds_left(&self) -> Option<u64> {
        let left = self.deadline?.saturating_duration_since(Instant::now());
        Some(left.as_nanos().try_into().unwrap_or(u64::MAX))
    }

    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    /// Whether the clock or `should_stop` has ended the search, whatever work is left.
    pub fn is_cut_short(&self) -> bool {
        (self.should_stop)() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Whether the work or the time has run out.
    pub fn is_spent(&self) -> bool {
        self.left() == 0 || self.is_cut_short()
    }
}

impl fmt::Debug for Budget<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget").field("left", &self.left()).finish_non_exhaustive()
    }
}

/// The moment that is `time` from now. A time too long for the clock is no deadline.
pub fn deadline_in(time: Option<Duration>) -> Option<Instant> {
    Instant::now().checked_add(time?)
}

/// The moment by which `percent` of the time from now to `deadline` has passed.
pub(crate) fn part_way(deadline: Option<Instant>, percent: u32) -> Option<Instant> {
    let deadline = deadline?;
    let now = Instant::now();
    Some(now + deadline.saturating_duration_since(now) / 100 * percent)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;

    #[test]
    fn parts_add_up_to_the_work_that_was_left() {
        let mut budget = Budget::new(1_200);
        budget.spend(200);
        let part = budget.take(30);
        assert_eq!((part.left(), part.spent(), budget.left()), (300, 0, 700));
        assert_eq!((part.reserving(100).left(), part.reserving(999).left()), (200, 150));
        budget.spend(699);
        assert!(!budget.is_spent());
        budget.spend(1);
        assert!(budget.is_spent() && !budget.is_cut_short());
    }

    #[test]
    fn a_slow_loop_stops_at_once_and_a_hot_one_at_the_next_look() {
        let flag = AtomicBool::new(false);
        let should_stop = || flag.load(Ordering::Relaxed);
        let mut budget = Budget::new(u64::MAX).stopped_by(&should_stop);
        budget.spend(1);
        flag.store(true, Ordering::Relaxed);
        budget.spend(1);
        assert!(budget.is_spent() && budget.left() > 0);
        budget.spend(WORK_PER_LOOK as usize);
        assert_eq!(budget.left(), 0);
    }

    #[test]
    fn a_deadline_that_has_passed_ends_it() {
        assert!(Budget::new(5).until(deadline_in(Some(Duration::ZERO))).is_spent());
        assert!(!Budget::new(5).until(deadline_in(Some(Duration::MAX))).is_spent());
    }
}
