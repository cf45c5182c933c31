//! The tuples that a suite once held and holds no more, and the weight of every tuple.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::layout::{ANCHOR, ColumnLayout};

/// Marks an infeasible tuple, which a row holds only half way through a change of several cells.
const IN_PASSING: u32 = u32::MAX;

pub(super) struct LostTuples {
    pub(super) weights: Vec<u32>,
    /// `stride` atoms for each, padded with the anchor.
    pub(super) atoms: Vec<u32>,
    pub(super) stride: usize,
    numbers: Vec<usize>,
    /// By number: a held tuple's weight above 1, or a lost one's place in the list, counted from 1.
    extras: Vec<u32>,
    /// The same for the numbers past that table, where it is not 0.
    few_extras: HashMap<usize, u32, BuildHasherDefault<NumberHasher>>,
}

impl LostTuples {
    /// Tuples with numbers under `tabled` are the quickest.
    pub(super) fn new(layout: &ColumnLayout, tabled: usize) -> Self {
        Self {
            weights: Vec::new(),
            atoms: Vec::new(),
            stride: layout.stride(),
            numbers: Vec::new(),
            extras: vec![0; tabled],
            few_extras: HashMap::default(),
        }
    }

    /// Makes room in the table for more tuples. None may have a number past it yet.
    pub(super) fn grow_table(&mut self, tabled: usize) {
        self.extras.resize(tabled, 0);
    }

    #[inline(always)]
    pub(super) fn tuple(&self, place: usize) -> &[u32] {
        &self.atoms[place * self.stride..(place + 1) * self.stride]
    }

    /// The weight of a tuple that some row holds.
    #[inline(always)]
    pub(super) fn weight_of_held(&self, number: usize) -> i64 {
        self.extra(number) as i64 + 1
    }

    /// Lists a tuple whose last row has left it, unless it is infeasible.
    #[inline]
    pub(super) fn lose(&mut self, number: usize, atoms: impl Iterator<Item = usize>) {
        let extra = self.extra(number);
        if extra == IN_PASSING {
            return self.set_extra(number, 0);
        }
        self.weights.push(extra + 1);
        self.numbers.push(number);
        for atom in atoms {
            self.atoms.push(atom as u32);
        }
        self.atoms.resize(self.numbers.len() * self.stride, ANCHOR as u32);
        self.set_extra(number, self.numbers.len() as u32);
    }

    /// Notes that a row has entered a tuple that none held.
    #[inline]
    pub(super) fn win(&mut self, number: usize) {
        let Some(place) = (self.extra(number) as usize).checked_sub(1) else {
            return self.set_extra(number, IN_PASSING);
        };
        let last = self.numbers.len() - 1;
        self.set_extra(self.numbers[last], place as u32 + 1);
        self.numbers.swap_remove(place);
        self.atoms.copy_within(last * self.stride.., place * self.stride);
        self.atoms.truncate(last * self.stride);
        let weight = self.weights.swap_remove(place);
        self.set_extra(number, weight - 1);
    }

    pub(super) fn grow_heavier(&mut self, place: usize) {
        self.weights[place] = self.weights[place].saturating_add(1);
    }

    #[inline(always)]
    fn extra(&self, number: usize) -> u32 {
        if number < self.extras.len() {
            return self.extras[number];
        }
        self.few_extras.get(&number).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn set_extra(&mut self, number: usize, extra: u32) {
        if number < self.extras.len() {
            self.extras[number] = extra;
        } else if extra == 0 {
            self.few_extras.remove(&number);
        } else {
            self.few_extras.insert(number, extra);
        }
    }
}

/// One multiplication. The keys are the engine's own, so none is chosen to collide.
#[derive(Default)]
pub(super) struct NumberHasher(u64);

impl NumberHasher {
    pub(super) fn with(mut self, number: usize) -> Self {
        self.write_usize(number);
        self
    }
}

impl Hasher for NumberHasher {
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.write_usize(byte.into());
        }
    }

    fn write_usize(&mut self, number: usize) {
        self.0 = (self.0 ^ number as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
