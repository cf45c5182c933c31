//! Deals a factor's levels out in proportion to their weights, by Sainte-Laguë's method.

use crate::model::{Factor, LevelId};

pub(super) struct Shares {
    weights: Vec<u64>,
    counts: Vec<u64>,
    /// The levels, the furthest below its share first.
    queue: Vec<LevelId>,
}

impl Shares {
    /// Starts from the levels that are `dealt` already. A negative level has no share.
    pub(super) fn new(factor: &Factor, dealt: impl Iterator<Item = LevelId>) -> Self {
        let weight = |level| match factor.level(level) {
            Some(level) if level.is_negative => 0,
            Some(level) => u64::from(level.weight),
            None => 1,
        };
        let mut queue: Vec<LevelId> = (0..factor.width() as LevelId).collect();
        let weights = queue.iter().copied().map(weight).collect();
        let mut shares = Self { weights, counts: vec![0; queue.len()], queue: Vec::new() };
        dealt.for_each(|level| shares.counts[level as usize] += 1);
        queue.sort_by(|&a, &b| shares.price(a, b).cmp(&shares.price(b, a)));
        Self { queue, ..shares }
    }

    /// Deals the neediest level that `fits`.
    pub(super) fn take(&mut self, mut fits: impl FnMut(LevelId) -> bool) -> Option<LevelId> {
        let place = self.queue.iter().position(|&level| fits(level))?;
        let level = self.queue.remove(place);
        self.counts[level as usize] += 1;
        // Behind its equals, so that ties go round.
        let place = self
            .queue
            .partition_point(|&other| self.price(other, level) <= self.price(level, other));
        self.queue.insert(place, level);
        Some(level)
    }

    /// Takes a dealt level back. It goes before its equals, so that only a needier one replaces it.
    pub(super) fn put_back(&mut self, level: LevelId) {
        self.queue.retain(|&other| other != level);
        self.counts[level as usize] -= 1;
        let place = self
            .queue
            .partition_point(|&other| self.price(other, level) < self.price(level, other));
        self.queue.insert(place, level);
    }

    /// `(2 count + 1) / weight` for `level`, multiplied out for comparison with `other`.
    fn price(&self, level: LevelId, other: LevelId) -> u128 {
        u128::from(2 * self.counts[level as usize] + 1) * u128::from(self.weights[other as usize])
    }
}
