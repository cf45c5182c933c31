//! A list of plain values.

use std::cell::OnceCell;

use covary_engine::{LevelId, LevelSpec, MAX_LEVELS};
use itertools::Itertools;

use crate::debug_text::comparable;
use crate::space::choice::{Erased, Whole};
use crate::text::suggestion;

/// The classes of a list whose length differs from case to case.
pub(crate) const POSITIONS: [&str; 3] = ["first", "last", "any"];

/// How a class starts that is one place in such a list, counted from 1.
pub(crate) const PLACE: &str = "place ";

pub(crate) struct Levels {
    /// The index of its last level, if it has any.
    pub(crate) last: Option<u128>,
    pub(crate) nth: Box<dyn Fn(u128) -> Erased>,
    /// Each value's `Debug` text, unless they were given.
    pub(crate) labels: OnceCell<Vec<String>>,
    pub(crate) origin: LevelOrigin,
    /// Whether they are consecutive integers, which may be too many to list.
    pub(crate) is_range: bool,
}

/// What another process can count on about the order of a factor's levels.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum LevelOrigin {
    /// They stand in the source or in a file, so each process has them in this order.
    Written,
    /// They were collected at run time, and only their labels tell them apart.
    Collected {
        /// Whether they came straight from a hash set.
        is_hashed: bool,
        /// Whether their type can hold no string that was made at run time.
        is_literal: bool,
    },
    /// They are numbered, and were worked out from `inputs`, which another process may have in
    /// another order. If `is_fixed`, they stand in an array or a range.
    #[cfg_attr(not(feature = "order"), expect(dead_code, reason = "only orders are numbered"))]
    Derived { inputs: Vec<String>, is_fixed: bool },
    /// A search by the clock chose them, so another process has others.
    Timed,
}

impl Levels {
    pub(crate) fn new(count: usize, nth: Box<dyn Fn(u128) -> Erased>, origin: LevelOrigin) -> Self {
        Self {
            last: (count as u128).checked_sub(1),
            nth,
            labels: OnceCell::new(),
            origin,
            is_range: false,
        }
    }

    /// Levels that are only ever picked and spelt.
    pub(crate) fn of_labels(labels: Vec<String>) -> Self {
        let unlabelled = Self::new(labels.len(), Box::new(Erased::new), LevelOrigin::Written);
        Self { labels: labels.into(), ..unlabelled }
    }

    /// No more than it takes to refuse an endless list.
    pub(crate) fn labels(&self) -> &[String] {
        self.labels.get_or_init(|| {
            let count = self.last.map_or(0, |last| last.saturating_add(1).min(MAX_LEVELS as u128));
            (0..count).map(|index| self.printed(index)).collect()
        })
    }

    pub(crate) fn label(&self, index: u128) -> String {
        if self.is_range { self.printed(index) } else { self.labels()[index as usize].clone() }
    }

    fn printed(&self, index: u128) -> String {
        format!("{:?}", (self.nth)(index))
    }

    /// For a class that is a label or a place.
    pub(crate) fn index_of_class(&self, class: &str) -> Option<u128> {
        let place = || class.strip_prefix(PLACE)?.parse::<usize>().ok()?.checked_sub(1);
        let index = self.labels().iter().position(|label| label == class).or_else(place)? as u128;
        (Some(index) <= self.last).then_some(index)
    }

    /// In a range, the index of the number that `label` spells.
    pub(crate) fn index_of_number(&self, label: &str) -> Option<u128> {
        let (last, first) = (self.last?, Whole::parse(&self.printed(0))?);
        let index = Whole::parse(label)?.minus(first);
        (!index.is_negative && index.magnitude <= last).then_some(index.magnitude)
    }
}

/// The level that `text`, the `Debug` text of a value or of a label, stands for.
pub(crate) fn find_level(levels: &[LevelSpec], text: &str) -> Result<LevelId, String> {
    let labels = levels.iter().map(|level| level.label.as_str());
    let as_value = labels.clone().position(|label| label == text);
    let as_label = || labels.clone().position(|label| format!("{label:?}") == text);
    let is_reordered = |label: &str| text.contains('{') && comparable(label) == comparable(text);
    let reordered = || labels.clone().positions(is_reordered).exactly_one().ok();
    match as_value.or_else(as_label).or_else(reordered) {
        Some(level) => Ok(level as LevelId),
        None => Err(format!("has no level {text}; {}", suggestion(text.trim_matches('"'), labels))),
    }
}
