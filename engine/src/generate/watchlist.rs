//! The few tuples that a search watches, where visiting all of a cell's would take too long.
//!
//! At a high strength nearly every tuple has many holders, and some thousand moves will not lose it.
//! So only those with few are counted. A suite that holds all of these is *not* yet known to be
//! complete: only a review of all tuples shows that, and adds those that have become scarce.

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};

use super::grid::Grid;
use super::layout::{ANCHOR, ColumnLayout};
use super::lost_tuples::NumberHasher;
use super::scarce::ScarceTuples;
use crate::budget::Budget;
use crate::lists::PushAll;

/// The most rows that hold a tuple when it is added.
const MOST_HOLDERS: usize = 3;
/// Each takes about 100 bytes at strength 4.
const MAX_WATCHED: usize = 4_000_000;

pub(super) struct Watchlist {
    /// The length of each tuple, padded with the anchor.
    stride: usize,
    /// Tuple after tuple, as atoms.
    tuples: Vec<u32>,
    /// Should two collide, the second is not watched. No review is misled by that.
    hashes: HashSet<u64, BuildHasherDefault<NumberHasher>>,
    /// For each tuple: 16 bits for the number of its holders, and 16 for the sum of their numbers.
    counters: Vec<u32>,
    /// For each atom, its tuples: the number, and then the other atoms.
    by_atom: Vec<Vec<u32>>,
    /// For each atom, 1 if the row being visited holds it.
    is_held: Vec<u8>,
    /// The tuples of the last visit that at most one other row holds, with that row.
    pub(super) rare: Vec<(usize, Option<usize>)>,
    pub(super) work: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ReviewEnd {
    /// The suite holds every feasible tuple.
    Complete,
    Lacking,
    /// The budget is spent, or too many tuples are scarce.
    Unfinished,
}

impl Watchlist {
    pub(super) fn new(layout: &ColumnLayout) -> Self {
        Self {
            stride: layout.stride(),
            tuples: Vec::new(),
            hashes: HashSet::default(),
            counters: Vec::new(),
            by_atom: vec![Vec::new(); layout.atom_count()],
            is_held: vec![0; layout.atom_count()],
            rare: Vec::new(),
            work: 0,
        }
    }

    /// Adds the tuples that are scarce among the rows that `grid` has in use. Its other rows must
    /// hold every feasible tuple.
    pub(super) fn review(
        &mut self,
        layout: &ColumnLayout,
        grid: &Grid,
        budget: &mut Budget,
    ) -> ReviewEnd {
        let (most, mut verdict) = (MAX_WATCHED.min(layout.tuples / 4), ReviewEnd::Complete);
        let mut share = *budget;
        ScarceTuples::<MOST_HOLDERS>::new(layout, grid, None).each(
            &mut share,
            |atoms, holders, share| {
                if holders.is_empty() {
                    verdict = ReviewEnd::Lacking;
                }
                share.spend(60);
                let hash =
                    atoms.iter().fold(NumberHasher::default(), |hash, &atom| hash.with(atom));
                if self.hashes.insert(hash.finish()) {
                    share.spend(20 * self.stride);
                    self.add(atoms, holders);
                }
                if self.len() > most {
                    share.give_up();
                }
            },
        );
        budget.spend_to(share.spent());
        if share.left() == 0 { ReviewEnd::Unfinished } else { verdict }
    }

    fn add(&mut self, atoms: &[usize], holders: &[usize]) {
        let (number, start) = (self.len() as u32, self.tuples.len());
        self.counters.push(holders.iter().fold(0, |sum: u32, &row| sum.wrapping_add(stamp(row))));
        self.tuples.push_all(atoms.iter().map(|&atom| atom as u32));
        self.tuples.resize(start + self.stride, ANCHOR as u32);
        let tuple = &self.tuples[start..];
        for (place, &atom) in atoms.iter().enumerate() {
            self.by_atom[atom].push(number);
            self.by_atom[atom].extend_from_slice(&tuple[..place]);
            self.by_atom[atom].extend_from_slice(&tuple[place + 1..]);
        }
    }

    pub(super) fn len(&self) -> usize {
        self.counters.len()
    }

    #[inline]
    pub(super) fn tuple(&self, number: usize) -> &[u32] {
        &self.tuples[number * self.stride..][..self.stride]
    }

    /// How many rows hold the tuple, and the row if it is one.
    pub(super) fn holders(&self, number: usize) -> (u32, usize) {
        (self.counters[number] & 0xffff, (self.counters[number] >> 16) as usize)
    }

    /// Notes that `row` enters or leaves its tuples: those in `column`, or else all.
    pub(super) fn visit(&mut self, grid: &Grid, row: usize, column: Option<usize>, enters: bool) {
        let Self { stride, tuples, counters, by_atom, is_held, rare, work, .. } = self;
        is_held.fill(0);
        for column in 0..grid.columns() {
            is_held[grid.atom(row, column)] = 1;
        }
        rare.clear();
        let mut note = |number: usize| {
            let others = counters[number].wrapping_sub(if enters { 0 } else { stamp(row) });
            counters[number] = others.wrapping_add(if enters { stamp(row) } else { 0 });
            if others & 0xffff <= 1 {
                rare.push((number, (others != 0).then_some((others >> 16) as usize)));
            }
        };
        let are_held =
            |atoms: &[u32]| atoms.iter().fold(1, |all, &atom| all & is_held[atom as usize]) == 1;
        let entries = column.map(|column| &by_atom[grid.atom(row, column)]);
        *work += (2 * grid.columns() + entries.unwrap_or(tuples).len()) as u64;
        match (entries, *stride) {
            (None, _) => {
                let held = tuples.chunks(*stride).enumerate().filter(|(_, tuple)| are_held(tuple));
                for (number, _) in held {
                    note(number);
                }
            }
            // The loop is so short that knowing its length halves its time.
            (Some(entries), 3) => each_held(entries, 3, are_held, note),
            (Some(entries), 4) => each_held(entries, 4, are_held, note),
            (Some(entries), stride) => each_held(entries, stride, are_held, note),
        }
    }
}

#[inline(always)]
fn each_held(
    entries: &[u32],
    stride: usize,
    are_held: impl Fn(&[u32]) -> bool,
    mut visit: impl FnMut(usize),
) {
    for entry in entries.chunks_exact(stride) {
        if are_held(&entry[1..]) {
            visit(entry[0] as usize);
        }
    }
}

/// What a row adds to the counter of each tuple that it holds.
#[inline(always)]
fn stamp(row: usize) -> u32 {
    (row as u32) << 16 | 1
}
