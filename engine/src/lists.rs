//! Collecting and sorting, in forms that are cheap to compile.
//!
//! Every user builds this crate unoptimised, where the standard library makes a dozen functions for
//! each `collect` and some fifty for each sort. These make one or two, and share one sort. Hot loops
//! keep the standard ones, which optimise better. covary uses these too, but they are no API.

use std::cmp::Ordering;

/// So many items are sorted by insertion, which allocates nothing.
const FEW: usize = 12;

pub trait Lists: Iterator + Sized {
    fn into_vec(self) -> Vec<Self::Item> {
        let mut items = Vec::with_capacity(self.size_hint().0);
        items.push_all(self);
        items
    }

    /// These items, and then `more`.
    fn followed_by(self, more: impl IntoIterator<Item = Self::Item>) -> Vec<Self::Item> {
        let mut items = self.into_vec();
        items.push_all(more);
        items
    }

    /// The items of each item.
    fn concatenated<T>(self) -> Vec<T>
    where
        Self::Item: IntoIterator<Item = T>,
    {
        let mut items = Vec::new();
        for part in self {
            items.push_all(part);
        }
        items
    }

    /// In rising order.
    fn into_sorted(self) -> Vec<Self::Item>
    where
        Self::Item: Ord,
    {
        let mut items = self.into_vec();
        sort(&mut items);
        items
    }

    /// In rising order, and each once.
    fn into_set(self) -> Vec<Self::Item>
    where
        Self::Item: Ord,
    {
        let mut items = self.into_sorted();
        items.dedup();
        items
    }

    /// The `count` largest, the largest first.
    fn into_largest(self, count: usize) -> Vec<Self::Item>
    where
        Self::Item: Ord,
    {
        let mut items = self.into_vec();
        sort_by(&mut items, &|one, other| other.cmp(one));
        items.truncate(count);
        items
    }

    /// The first of each value, in their order.
    fn into_distinct(self) -> Vec<Self::Item>
    where
        Self::Item: Ord,
    {
        let mut items = self.into_vec();
        let firsts = first_equals(items.len(), &|one, other| items[one].cmp(&items[other]));
        let mut kept = 0;
        for (place, first) in firsts.into_iter().enumerate() {
            if first == place {
                items.swap(kept, place);
                kept += 1;
            }
        }
        items.truncate(kept);
        items
    }
}

impl<I: Iterator> Lists for I {}

pub trait PushAll<T> {
    fn push_all(&mut self, items: impl IntoIterator<Item = T>);
}

impl<T> PushAll<T> for Vec<T> {
    fn push_all(&mut self, items: impl IntoIterator<Item = T>) {
        for item in items {
            self.push(item);
        }
    }
}

pub fn sort<T: Ord>(items: &mut [T]) {
    sort_by(items, &T::cmp);
}

/// Equals keep their order.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, &|one, other| key(one).cmp(&key(other)));
}

/// Equals keep their order.
pub fn sort_by<T>(items: &mut [T], compare: &dyn Fn(&T, &T) -> Ordering) {
    if items.len() <= FEW {
        for mut place in 1..items.len() {
            while place > 0 && compare(&items[place - 1], &items[place]).is_gt() {
                items.swap(place - 1, place);
                place -= 1;
            }
        }
        return;
    }
    let places = sorted_places(items.len(), &|one, other| compare(&items[one], &items[other]));
    rearrange(places, &mut |one, other| items.swap(one, other));
}

pub fn count_distinct(mut numbers: Vec<u64>) -> usize {
    numbers.sort_unstable();
    numbers.dedup();
    numbers.len()
}

/// For each of `count` places, the first one that is equal to it.
pub fn first_equals(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let (places, mut firsts) = (sorted_places(count, compare), vec![0; count]);
    for equals in places.chunk_by(|&one, &other| compare(one, other).is_eq()) {
        for &place in equals {
            firsts[place] = equals[0];
        }
    }
    firsts
}

/// The places from 0 to `count`, in a stable order.
pub fn sorted_places(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<usize> = (0..count).collect();
    places.sort_by(|&one, &other| compare(one, other));
    places
}

/// Brings the item at `sources[place]` to each place, one cycle at a time.
fn rearrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        while sources[place] != start {
            let source = std::mem::replace(&mut sources[place], place);
            swap(place, source);
            place = source;
        }
        sources[place] = place;
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::random::Random;

    #[test]
    fn each_agrees_with_its_usual_form() {
        let mut random = Random::new(0);
        for length in 0..60 {
            let items = (0..length).map(|_| (random.below(5), random.below(4))).collect_vec();
            let each = || items.iter().copied();
            assert_eq!(each().into_set(), each().sorted().dedup().collect_vec());
            assert_eq!(each().into_largest(3), each().k_largest(3).collect_vec());
            assert_eq!(each().into_distinct(), each().unique().collect_vec());
            assert_eq!(each().followed_by(each()), [&items, &items].map(Vec::clone).concat());
            assert_eq!(items.chunks(7).concatenated(), items.iter().collect_vec());
            let mut by_first = items.clone();
            sort_by_key(&mut by_first, |item| item.0);
            assert_eq!(by_first, each().sorted_by_key(|item| item.0).collect_vec());
        }
    }
}
