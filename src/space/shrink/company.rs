//! What must change with a value. Related values fail only while they stay related.

use std::ops::RangeInclusive;

use super::spots::{Edit, Spots};
use crate::space::choice::{Choice, Whole};

/// With the indices of its spots.
pub(super) enum Company {
    None,
    /// They get the same choice.
    Equals(Vec<usize>),
    /// Numbers keep their distance from it, and texts that hold it go on doing so.
    Neighbours(Vec<usize>),
    /// A number gains what it loses.
    Counterweight(usize),
    /// Numbers about as large as a text's length fall with that.
    Lengths,
    /// So do all that could be places in it.
    Indices,
}

impl Company {
    /// The edits that give `new` to the spot at `index`. `None` if nothing would follow it.
    pub(super) fn edits(&self, spots: &Spots, index: usize, new: Choice) -> Option<Vec<Edit>> {
        let old = spots.0.get(index)?;
        let change =
            || Some(new.whole().or_else(|| Some(Whole::of(level(&new)?)))?.minus(old.number()?));
        let follow = |other: usize| {
            let spot = spots.0.get(other)?;
            let choice = match (self, &spot.choice, &old.choice, &new) {
                (Self::Equals(_), ..) => new.clone(),
                (_, Choice::Text(text), Choice::Text(old), Choice::Text(new)) => {
                    Choice::Text(text.replacen(&**old, new, 1).into())
                }
                (Self::Counterweight(_), ..) => spot.with_number(spot.number()?.minus(change()?)),
                _ => spot.with_number(spot.number()?.plus(change()?)),
            };
            Some((other, choice))
        };
        let mut edits = match (self, &old.choice, &new) {
            (Self::None, ..) => return Some(vec![(index, new)]),
            (Self::Equals(others) | Self::Neighbours(others), ..) => {
                others.iter().filter_map(|&other| follow(other)).collect()
            }
            (Self::Counterweight(other), ..) => Vec::from_iter(follow(*other)),
            (_, Choice::Text(old), Choice::Text(new)) if new.len() < old.len() => {
                let lost = old.len() - new.len();
                let least = if let Self::Lengths = self { lost.max(old.len() - 1) } else { lost };
                lowered_numbers(spots, least..=old.len() + 1, lost)
            }
            _ => return None,
        };
        edits.push((index, new));
        Some(edits).filter(|edits| edits.len() > 1)
    }
}

fn level(choice: &Choice) -> Option<u128> {
    if let Choice::Level(index) = choice { Some(*index) } else { None }
}

/// Each number that lies `within` a range, less `amount`.
pub(super) fn lowered_numbers(
    spots: &Spots,
    within: RangeInclusive<usize>,
    amount: usize,
) -> Vec<Edit> {
    let (within, mut edits) =
        (Whole::from(*within.start())..=Whole::from(*within.end()), Vec::new());
    for (index, spot) in spots.0.iter().enumerate() {
        if let Some(number) = spot.number().filter(|number| within.contains(number)) {
            edits.push((index, spot.with_number(number.minus(amount.into()))));
        }
    }
    edits
}

/// The other spots that have the same value as the one at `index`. Numbers of any type are alike.
pub(super) fn equals(spots: &Spots, index: usize) -> Vec<usize> {
    let spot = &spots.0[index];
    spots.find(&|at, other| {
        at != index
            && other.choice == spot.choice
            && (spot.choice.is_scalar() || other.is_like(spot))
    })
}
