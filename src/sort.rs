//! Sorting by a comparison that is not generic.
//!
//! The standard sort is compiled anew for each element type and each closure, and is large.

use std::cmp::Ordering;

/// The places from 0 to `length`, in a stable order.
pub(crate) fn places_by(length: usize, order: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places = Vec::from_iter(0..length);
    places.sort_by(|&a, &b| order(a, b));
    places
}

pub(crate) fn by<T: Clone>(items: &mut Vec<T>, order: &dyn Fn(&T, &T) -> Ordering) {
    let places = places_by(items.len(), &|a, b| order(&items[a], &items[b]));
    *items = places.into_iter().map(|place| items[place].clone()).collect();
}
