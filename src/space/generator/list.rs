//! What kind of collection a list of choices builds, and its classes.

use std::any::TypeId;

use super::{Form, Generator};
use crate::space::choice::{Choice, Erased, Members};

/// Gets each element of a set or a map, and tells whether it is new.
type Inserter = Box<dyn FnMut(Erased) -> bool>;

#[derive(Clone)]
pub(crate) struct Collection {
    pub(crate) shortest: usize,
    pub(crate) longest: usize,
    pub(crate) make: fn(Members) -> Erased,
    /// For a set or a map. Only the real one knows which values are equal.
    pub(crate) distinct: Option<fn() -> Inserter>,
    /// Whether a plan covers its length and each position, in place of its classes.
    pub(crate) is_sequence: bool,
    /// The user's own values, with their labels.
    pub(crate) special: Vec<(String, Choice)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ListKind {
    Lengths(usize, usize),
    Repeated,
    Sorted,
}

const KINDS: [(ListKind, &str); 8] = [
    (ListKind::Lengths(0, 0), "empty"),
    (ListKind::Lengths(1, 1), "one"),
    (ListKind::Lengths(2, 2), "two"),
    (ListKind::Lengths(3, 15), "a few"),
    (ListKind::Lengths(16, 63), "many"),
    (ListKind::Lengths(64, usize::MAX), "very many"),
    (ListKind::Sorted, "sorted"),
    (ListKind::Repeated, "repeated"),
];

impl Collection {
    pub(crate) fn new(make: fn(Members) -> Erased) -> Self {
        let (shortest, longest) = (0, usize::MAX);
        Self { shortest, longest, make, distinct: None, is_sequence: false, special: Vec::new() }
    }

    pub(crate) fn kinds(&self) -> Vec<(ListKind, &'static str)> {
        let mut kinds = KINDS.to_vec();
        kinds.retain(|&(kind, _)| match kind {
            ListKind::Lengths(least, most) => least <= self.longest && self.shortest <= most,
            ListKind::Sorted | ListKind::Repeated => self.has_patterns(),
        });
        if self.is_array() {
            kinds[0].1 = "any";
        }
        kinds
    }

    pub(crate) fn kind(&self, label: &str) -> Option<ListKind> {
        self.kinds().into_iter().find(|(_, kind_label)| *kind_label == label).map(|(kind, _)| kind)
    }

    pub(crate) fn is_array(&self) -> bool {
        self.shortest > 0
    }

    /// Whether `sorted` and `repeated` are among its classes.
    pub(crate) fn has_patterns(&self) -> bool {
        self.distinct.is_none() && self.longest >= 3
    }
}

impl Generator {
    /// Whether a list of it is bytes, perhaps of only some values.
    pub(crate) fn is_byte(&self) -> bool {
        matches!(*self.form, Form::Scalar(..)) && self.form_type == TypeId::of::<u8>()
    }
}

impl ListKind {
    pub(crate) fn shortest(self) -> usize {
        if let Self::Lengths(least, _) = self { least } else { 3 }
    }

    pub(crate) fn holds(self, list: &[Choice]) -> bool {
        let mut neighbours = list.windows(2);
        match self {
            Self::Lengths(least, most) => (least..=most).contains(&list.len()),
            Self::Sorted => {
                list.len() >= 3 && neighbours.all(|pair| pair[0].order(&pair[1]).is_le())
            }
            Self::Repeated => list.len() >= 3 && neighbours.any(|pair| pair[0] == pair[1]),
        }
    }
}
