//! Proposes simpler data for a case.
//!
//! Each datum offers numbered simplifications of itself. Related values fail only while they stay
//! related, so a simplification is also tried with what must follow it: equal and neighbouring
//! values, and the numbers that were lengths or indices. After a success the same number is tried
//! again on the new value, which makes the walk through a number a binary search.

use std::rc::Rc;

use itertools::Itertools;

use super::case::{Case, Datum};
use super::data::{all_data, is_admitted, map_data};
use super::domain::{Domain, Simpler};
use super::layout::Layout;
use super::whole::Whole;

/// Numbers this close may be related.
const NEAR: u128 = 2;
/// Each part of a group of equal scalars is tried, for up to so many after its first, and for so
/// many simplifications.
const MOST_IN_GROUP: usize = 4;
const TRIES_PER_PART: usize = 10;
/// A step that keeps succeeding is too small: the larger ones only fell on numbers that pass, as
/// where just the multiples of 4 fail. They are then tried again.
const LONGEST_STREAK: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum DataPass {
    /// Lists and trees lose parts.
    Structure,
    /// Each number becomes its rank among them all, which keeps every comparison.
    Ranks,
    /// A scalar moves with those that are related to it.
    Together,
    Alone,
    /// A scalar moves with only some of its equals. The others are equal by chance, as a capacity
    /// of 2 is to a key of 2, and would hold it back.
    Parts,
}

const PASSES: [DataPass; 5] =
    [DataPass::Structure, DataPass::Ranks, DataPass::Together, DataPass::Alone, DataPass::Parts];

/// What else changes with a datum.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Company {
    None,
    /// Numbers that were about its length.
    Lengths,
    /// Numbers that could have been indices into it.
    Indices,
    Equals,
    /// Of the equal scalars after it, those that have a bit here.
    SomeEquals(usize),
    Neighbours,
}

#[derive(Debug, Clone, Default)]
pub(super) struct DataShrinker {
    /// Those of the best case, while they are known.
    data: Option<Vec<(Rc<dyn Domain>, Datum)>>,
    pass: usize,
    target: usize,
    /// Counts the target's simplifications, and within each the kinds of company.
    attempt: usize,
    /// The pass, target and attempt that last succeeded, and how often in a row.
    streak: ((usize, usize, usize), usize),
    has_progressed: bool,
    pub(super) has_ever_progressed: bool,
}

impl DataShrinker {
    /// The case last proposed still fails.
    pub(super) fn accept(&mut self) {
        let target = self.data.take().and_then(|data| data.into_iter().nth(self.target));
        let is_number = matches!(target, Some((_, Datum::Whole(_) | Datum::Float(_))));
        let place = (self.pass, self.target, self.attempt);
        self.streak = (place, if self.streak.0 == place { self.streak.1 + 1 } else { 1 });
        let is_creeping = is_number && self.streak.1.is_multiple_of(LONGEST_STREAK);
        self.attempt = if is_creeping { 0 } else { self.attempt.saturating_sub(1) };
        (self.has_progressed, self.has_ever_progressed) = (true, true);
    }

    /// `None` once a whole round has changed nothing.
    pub(super) fn propose(&mut self, layout: &Layout, best: &Case) -> Option<Case> {
        let data = self.data.take().unwrap_or_else(|| all_data(layout, best));
        let proposed = loop {
            if self.pass == PASSES.len() {
                if !std::mem::take(&mut self.has_progressed) {
                    return None;
                }
                self.pass = 0;
            }
            if self.target >= data.len() {
                (self.pass, self.target, self.attempt) = (self.pass + 1, 0, 0);
                continue;
            }
            self.attempt += 1;
            match self.attempt(layout, best, &data) {
                None => (self.target, self.attempt) = (self.target + 1, 0),
                Some(Some(case)) if is_admitted(layout, &case) => break case,
                Some(_) => {}
            }
        };
        self.data = Some(data);
        Some(proposed)
    }

    /// `None` if the target has no more to offer in this pass.
    fn attempt(
        &self,
        layout: &Layout,
        best: &Case,
        data: &[(Rc<dyn Domain>, Datum)],
    ) -> Option<Option<Case>> {
        let (domain, old) = &data[self.target];
        let parts;
        let companies: &[Company] = match (PASSES[self.pass], old) {
            (DataPass::Ranks, _) if (self.target, self.attempt) == (0, 1) => {
                return Some(ranked(layout, best, data));
            }
            (DataPass::Structure, Datum::List(_)) => {
                &[Company::None, Company::Lengths, Company::Indices, Company::Equals]
            }
            (DataPass::Structure, Datum::Tree(_)) => &[Company::None, Company::Equals],
            (DataPass::Together, Datum::Whole(_) | Datum::Float(_) | Datum::Text(_))
                if leads_others(data, self.target) =>
            {
                &[Company::Equals, Company::Neighbours]
            }
            (DataPass::Alone, Datum::Text(_)) => {
                &[Company::None, Company::Lengths, Company::Indices]
            }
            (DataPass::Alone, Datum::Whole(_) | Datum::Float(_)) => &[Company::None],
            // It takes many runs, so it waits until nothing else helps.
            (DataPass::Parts, _) if !self.has_progressed => {
                let later =
                    data[self.target + 1..].iter().filter(|(_, own)| old.is_same_scalar(own));
                let count =
                    Some(later.count()).filter(|count| (1..=MOST_IN_GROUP).contains(count))?;
                parts = (1..1 << count).rev().map(Company::SomeEquals).collect_vec();
                (self.attempt <= parts.len() * TRIES_PER_PART).then_some(&parts)?
            }
            _ => return None,
        };
        let (number, company) =
            ((self.attempt - 1) / companies.len(), companies[(self.attempt - 1) % companies.len()]);
        let new = match domain.simpler(old, number) {
            Simpler::Is(new) if new.is_composite() || domain.admits(&new) => new,
            Simpler::End => return None,
            _ => return Some(None),
        };
        // A replaced datum is not entered, so the places after it are no longer those of `data`.
        let (mut place, mut equals, mut has_company) = (0, 0, company == Company::None);
        let case = map_data(layout, best, &mut |own, datum| {
            place += 1;
            if place == self.target + 1 {
                return Some(new.clone());
            }
            let is_later = place > self.target;
            let is_twin = match company {
                Company::Equals if old.is_composite() => {
                    is_later
                        && own.identity() == domain.identity()
                        && domain.compare(datum, old).is_eq()
                }
                Company::SomeEquals(part) if is_later && datum.is_same_scalar(old) => {
                    equals += 1;
                    part >> (equals - 1) & 1 == 1
                }
                _ => false,
            };
            let follower =
                if is_twin { Some(new.clone()) } else { follow(company, datum, old, &new) };
            // If an earlier number could grow, `-1, 0` and `0, 1` would lead to each other for ever.
            let magnitude = |datum: &Datum| datum.whole().map(|own| own.magnitude);
            follower
                .filter(|new| own.admits(new) && (is_later || magnitude(new) <= magnitude(datum)))
                .inspect(|_| has_company = true)
        });
        Some(case.filter(|_| has_company))
    }
}

/// Whether the scalar at `place` is the first of its value, and others are related to it.
fn leads_others(data: &[(Rc<dyn Domain>, Datum)], place: usize) -> bool {
    let own = &data[place].1;
    let is_related = |other: &Datum| match (own, other) {
        (Datum::Whole(own), Datum::Whole(other)) => own.minus(*other).magnitude <= NEAR,
        (Datum::Text(own), Datum::Text(other)) => !own.is_empty() && other.contains(&**own),
        _ => own.is_same_scalar(other),
    };
    !data[..place].iter().any(|(_, other)| own.is_same_scalar(other))
        && data.iter().enumerate().any(|(at, (_, other))| at != place && is_related(other))
}

/// What `datum` becomes when `old` becomes `new`, if it is of that company.
fn follow(company: Company, datum: &Datum, old: &Datum, new: &Datum) -> Option<Datum> {
    match (company, datum, old, new) {
        (Company::Equals, _, _, _) if datum.is_same_scalar(old) => Some(new.clone()),
        (Company::Neighbours, &Datum::Whole(own), &Datum::Whole(old), &Datum::Whole(new)) => {
            (own.minus(old).magnitude <= NEAR).then(|| Datum::Whole(new.plus(own.minus(old))))
        }
        (Company::Neighbours, Datum::Text(own), Datum::Text(old), Datum::Text(new)) => {
            own.contains(&**old).then(|| Datum::Text(own.replacen(&**old, new, 1).into()))
        }
        (Company::Lengths | Company::Indices, &Datum::Whole(own), _, _) => {
            let (length, lost) = (old.length()?, old.length()?.checked_sub(new.length()?)?);
            let least =
                if company == Company::Lengths { lost.max(length.saturating_sub(1)) } else { lost };
            let is_within = (Whole::from(least)..=Whole::from(length + 1)).contains(&own);
            (lost > 0 && is_within).then(|| Datum::Whole(own.minus(lost.into())))
        }
        _ => None,
    }
}

fn ranked(layout: &Layout, best: &Case, data: &[(Rc<dyn Domain>, Datum)]) -> Option<Case> {
    let wholes =
        data.iter().filter_map(|(_, datum)| datum.whole()).sorted_unstable().dedup().collect_vec();
    let zero = Whole::from(wholes.partition_point(|own| own.is_negative));
    map_data(layout, best, &mut |domain, datum| {
        let rank = Whole::from(wholes.binary_search(&datum.whole()?).ok()?).minus(zero);
        Some(Datum::Whole(rank)).filter(|new| !new.is_same_scalar(datum) && domain.admits(new))
    })
}
