//! Finds the few items of a list that matter, by leaving out ever shorter runs of it.
//!
//! This is the complement half of delta debugging (Zeller and Hildebrandt, 2002). At its end no
//! single item can be left out. For `k` items that matter among `n` it takes about `2k log2(n)`
//! trials.

use super::precedence::Order;

#[derive(Debug, Clone)]
pub(super) struct Narrowing {
    pub(super) kept: Order,
    /// The run on trial is the `width` items before `end`.
    width: usize,
    end: usize,
    has_changed: bool,
}

impl Narrowing {
    pub(super) fn new(kept: Order) -> Self {
        Self { width: kept.len(), end: kept.len(), kept, has_changed: false }
    }

    /// The list to try next. If it will do, [`accept`](Self::accept) it.
    pub(super) fn propose(&mut self) -> Option<Order> {
        if self.end == 0 {
            if self.kept.is_empty() || (self.width == 1 && !self.has_changed) {
                return None;
            }
            self.width = self.width.min(self.kept.len()).div_ceil(2);
            (self.end, self.has_changed) = (self.kept.len(), false);
        }
        let start = self.end.saturating_sub(self.width);
        let rest = [&self.kept[..start], &self.kept[self.end..]].concat();
        self.end = start;
        Some(rest)
    }

    pub(super) fn accept(&mut self, proposed: Order) {
        (self.kept, self.has_changed) = (proposed, true);
    }
}
