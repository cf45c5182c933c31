//! Some cases that a strict precondition took, as a guide to more.
//!
//! What passes easily would soon crowd out the rest. So they are kept by their *traits*, each of
//! which gets the same share: a variant in some place of another, or a rough length.

use covary_engine::{Random, Row};

use crate::space::choice::Choice;
use crate::space::draw::size;

/// The smallest so many are kept for each trait.
const PER_TRAIT: usize = 3;
const MOST_TRAITS: usize = 256;

/// The variant above and the place in it, and a variant or the digits of a length.
type Trait = [usize; 3];

/// A size, and the case that has it.
type WithSize = (usize, Row, Choice);

#[derive(Default)]
pub(super) struct PassedCases(Vec<(Trait, Vec<WithSize>)>);

impl PassedCases {
    pub(super) fn add(&mut self, row: &Row, record: &Choice) {
        let (mut traits, size) = (vec![Trait::default()], size(record));
        add_traits(record, [0, 0], &mut traits);
        for new in traits {
            if self.0.len() < MOST_TRAITS && self.0.iter().all(|(known, _)| *known != new) {
                self.0.push((new, Vec::new()));
            }
            if let Some((_, cases)) = self.0.iter_mut().find(|(known, _)| *known == new) {
                let place = cases.partition_point(|(smaller, ..)| *smaller < size);
                cases.insert(place, (size, row.clone(), record.clone()));
                cases.truncate(PER_TRAIT);
            }
        }
    }

    pub(super) fn pick(&self, random: &mut Random) -> Option<(Row, Choice)> {
        let (_, cases) = self.0.get(random.below(self.0.len().max(1)))?;
        let (_, row, record) = cases[random.below(cases.len())].clone();
        Some((row, record))
    }
}

fn add_traits(choice: &Choice, [parent, place]: [usize; 2], traits: &mut Vec<Trait>) {
    let digits = |length: usize| (usize::BITS - length.leading_zeros()) as usize;
    let (kind, parent_of_inner) = match choice {
        Choice::Variant(index, _) => (*index, index + 1),
        Choice::Text(text) => (digits(text.len()), parent),
        Choice::Span(inner) if inner.len() > 2 => (digits(inner.len()), parent),
        _ => (usize::MAX, parent),
    };
    if kind < usize::MAX && !traits.contains(&[parent, place, kind]) {
        traits.push([parent, place, kind]);
    }
    for (place, inner) in choice.inner().iter().enumerate() {
        add_traits(inner, [parent_of_inner, place.min(3)], traits);
    }
}
