//! How long a search may go on.
//!
//! Work is counted in steps of roughly a nanosecond of optimised code. The count is the same on
//! every platform and in every profile, so a search bounded by it always gives the same rows.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::layout::{Layout, binomial};
use super::request::Watch;

/// The work between two looks at the clock and the flags.
const WORK_PER_LOOK: u64 = 1 << 18;

#[derive(Clone, Copy)]
pub(super) struct Limit<'a> {
    pub(super) work: u64,
    pub(super) deadline: Option<Instant>,
    pub(super) watch: &'a Watch,
    /// Set when another thread has reached the lower bound.
    pub(super) is_settled: &'a AtomicBool,
}

/// A limit that is being used up.
pub(super) struct Meter<'a> {
    limit: Limit<'a>,
    end: u64,
    next_look: u64,
}

/// The work of the default effort.
///
/// Tests build this crate unoptimised and plan at every run, so a model of up to 20 factors with
/// 5 levels gets only milliseconds. Larger models gain far more rows from search, and their tests
/// take longer anyway: the work grows with the cube of the size, up to a cap.
pub(super) fn default_work(layout: &Layout) -> u64 {
    const SMALL_FACTORS: u64 = 20;
    let strength = layout.families.iter().map(|family| family.strength).max().unwrap_or(0);
    let (least, most): (u64, u64) = match strength {
        ..=2 => (300_000, 20_000_000),
        _ => (3_000_000, 250_000_000),
    };
    let small_strength = strength.clamp(2, 3);
    let small_tuples =
        binomial(SMALL_FACTORS as usize, small_strength) * 5_u64.pow(small_strength as u32);
    let factors = layout.columns.len() as u64 - 1;
    let percent = (100 * factors / SMALL_FACTORS).max(100 * layout.tuples as u64 / small_tuples);
    let work = (least / 1_000 * percent.clamp(100, 10_000).pow(3) / 1_000).min(most);
    // A suite with few tuples has been turned over many times by then.
    work.min(2_000 * layout.tuples as u64)
}

/// The moment by which `percent` of the time from now to `deadline` has passed.
pub(super) fn part_way(deadline: Option<Instant>, percent: u32) -> Option<Instant> {
    let deadline = deadline?;
    let now = Instant::now();
    Some(now + deadline.saturating_duration_since(now) / 100 * percent)
}

impl<'a> Limit<'a> {
    /// Splits off `percent` of what is left.
    pub(super) fn take(&mut self, percent: u32) -> Self {
        let work = self.work / 100 * u64::from(percent);
        self.work -= work;
        Self { work, deadline: part_way(self.deadline, percent), ..*self }
    }

    /// Ends early enough to leave room for `work` more. It keeps at least half of its own.
    pub(super) fn reserving(self, work: u64) -> Self {
        let earlier = |deadline: Instant| {
            deadline.checked_sub(Duration::from_nanos(work)).unwrap_or_else(Instant::now)
        };
        let left = self.work - work.min(self.work / 2);
        Self { work: left, deadline: self.deadline.map(earlier), ..self }
    }

    /// Whether the clock or a flag has ended the search.
    pub(super) fn is_over(&self) -> bool {
        self.watch.is_stopped()
            || self.is_settled.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Starts to count from `work`.
    pub(super) fn meter(self, work: u64) -> Meter<'a> {
        Meter { limit: self, end: work.saturating_add(self.work), next_look: work }
    }
}

impl Meter<'_> {
    pub(super) fn is_spent(&mut self, work: u64) -> bool {
        if work >= self.next_look {
            self.next_look = work + WORK_PER_LOOK;
            if self.limit.is_over() {
                self.end = 0;
            }
        }
        work >= self.end
    }
}
