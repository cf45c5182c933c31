//! Picks levels for the cells that cover nothing new, in proportion to the levels' weights.
//!
//! By Sainte-Laguë's method, the next is the level with the least `(2 * uses + 1) / weight`. With
//! `a` of weight 2 and `b` of weight 1, that gives `a b a`, again and again.

use std::cmp::Ordering;

use crate::lists::{Lists, sort_by};
use crate::model::{Factor, LevelId};

/// The levels, the furthest below its share first.
pub(super) struct LevelBalance(Box<[LevelShare]>);

#[derive(Clone, Copy)]
struct LevelShare {
    level: LevelId,
    weight: u32,
    dealt: u32,
}

impl LevelBalance {
    /// Starts from the levels that are `dealt` already. A negative level has no share.
    pub(super) fn new(factor: &Factor, dealt: impl Iterator<Item = LevelId>) -> Self {
        let share = |level| {
            let weight =
                factor.level(level).map_or(1, |l| if l.is_negative { 0 } else { l.weight });
            LevelShare { level, weight, dealt: 0 }
        };
        let mut shares: Box<[LevelShare]> =
            (0..factor.width() as LevelId).map(share).into_vec().into();
        for level in dealt {
            shares[level as usize].dealt += 1;
        }
        sort_by(&mut shares, &LevelShare::compare);
        Self(shares)
    }

    /// Deals the neediest level that `fits`. It goes behind its equals, so that ties go round.
    pub(super) fn take(&mut self, mut fits: impl FnMut(LevelId) -> bool) -> Option<LevelId> {
        let shares = &mut *self.0;
        let mut place = shares.iter().position(|share| fits(share.level))?;
        let share = LevelShare { dealt: shares[place].dealt + 1, ..shares[place] };
        while place + 1 < shares.len() && shares[place + 1].compare(&share).is_le() {
            shares[place] = shares[place + 1];
            place += 1;
        }
        shares[place] = share;
        Some(share.level)
    }

    /// Takes a dealt level back. It goes before its equals, so that only a needier one replaces it.
    pub(super) fn put_back(&mut self, level: LevelId) {
        let shares = &mut *self.0;
        let Some(mut place) = shares.iter().position(|share| share.level == level) else { return };
        let share = LevelShare { dealt: shares[place].dealt - 1, ..shares[place] };
        while place > 0 && shares[place - 1].compare(&share).is_ge() {
            shares[place] = shares[place - 1];
            place -= 1;
        }
        shares[place] = share;
    }
}

impl LevelShare {
    /// By `(2 dealt + 1) / weight`.
    #[inline]
    fn compare(&self, other: &Self) -> Ordering {
        let due = (2 * self.dealt as u64 + 1) * other.weight as u64;
        due.cmp(&((2 * other.dealt as u64 + 1) * self.weight as u64))
    }
}
