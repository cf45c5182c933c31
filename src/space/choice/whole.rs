//! A whole number of any primitive type, so that values of two types can be related.

use std::cmp::Ordering;
use std::fmt;

/// Zero is never negative.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Whole {
    pub(crate) is_negative: bool,
    pub(crate) magnitude: u128,
}

impl Whole {
    pub(crate) const ZERO: Self = Self::of(0);

    pub(crate) const fn of(magnitude: u128) -> Self {
        Self { is_negative: false, magnitude }
    }

    #[inline(always)]
    pub(crate) fn signed(is_negative: bool, magnitude: u128) -> Self {
        Self { is_negative: is_negative && magnitude > 0, magnitude }
    }

    /// `<=`, which in a debug build takes five calls.
    pub(crate) fn is_at_most(&self, other: &Self) -> bool {
        match (self.is_negative, other.is_negative) {
            (false, false) => self.magnitude <= other.magnitude,
            (true, true) => self.magnitude >= other.magnitude,
            (is_negative, _) => is_negative,
        }
    }

    #[inline(always)]
    pub(crate) fn negated(self) -> Self {
        Self::signed(!self.is_negative, self.magnitude)
    }

    /// It saturates.
    pub(crate) fn plus(self, other: Self) -> Self {
        if self.is_negative == other.is_negative {
            return Self::signed(self.is_negative, self.magnitude.saturating_add(other.magnitude));
        }
        let larger = if self.magnitude > other.magnitude { self } else { other };
        Self::signed(larger.is_negative, self.magnitude.abs_diff(other.magnitude))
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        self.plus(other.negated())
    }

    pub(crate) fn offset(self, by: i8) -> Self {
        self.plus(Self::signed(by < 0, by.unsigned_abs().into()))
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        Some(Self::signed(text.starts_with('-'), text.trim_start_matches('-').parse().ok()?))
    }
}

impl From<usize> for Whole {
    fn from(count: usize) -> Self {
        Self::of(count as u128)
    }
}

impl From<i128> for Whole {
    fn from(number: i128) -> Self {
        Self::signed(number < 0, number.unsigned_abs())
    }
}

impl Ord for Whole {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.is_negative, other.is_negative) {
            (false, false) => self.magnitude.cmp(&other.magnitude),
            (true, true) => other.magnitude.cmp(&self.magnitude),
            (mine, others) => others.cmp(&mine),
        }
    }
}

impl PartialOrd for Whole {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Whole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_negative { "-" } else { "" }, self.magnitude)
    }
}
