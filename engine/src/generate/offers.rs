//! The rows that might take a lost tuple, each with the weight that this would gain at best.
//!
//! One step of the search picks a tuple that no row holds, and asks which row should change to hold
//! it. A row's *offer* is the weight of the lost tuples that it would then hold, less that of the
//! tuples which only its old cells held. The cheap kinds of change are asked first: one cell, then
//! several, then all that the constraints drag along.
//!
//! A *line* has a bit for each row, and `holders` has one for each atom. So the rows that hold a
//! tuple are the AND of its atoms' lines. The loops index by hand, as a debug build runs them.

use super::contributions::Contributions;
use super::layout::{ANCHOR, ColumnLayout};
use crate::bits::{BitMatrix, BitWord, WORD, each_one, line_work};
use crate::random::Random;
use crate::solve::{Sketch, Solver};

/// The lines of [`Offers::effects`].
const RULED_OUT: usize = 0;
const FORCED: usize = 1;

pub(super) struct Offers<'a> {
    layout: &'a ColumnLayout,
    /// The tuple to win back, as atoms.
    pub(super) wanted: Vec<usize>,
    /// What each would gain, and its row.
    list: Vec<(i64, usize)>,
    /// For each row. All are zero between calls.
    gains: Box<[i64]>,
    /// One line: the rows in question.
    rows: BitMatrix,
    /// What the constraints make of the wanted tuple, as lines of atoms.
    effects: BitMatrix,
    ruled_out: Vec<usize>,
    /// For each column, how many of its atoms those are.
    ruled_out_counts: Box<[usize]>,
    pub(super) work: u64,
}

/// The cells that must not change yet.
#[derive(Clone, Copy)]
pub(super) struct Frozen<'a> {
    /// By row, then column: the first step at which the cell may change again.
    pub(super) thaws: &'a [u64],
    pub(super) step: u64,
}

impl<'a> Offers<'a> {
    pub(super) fn new(layout: &'a ColumnLayout, rows: usize) -> Self {
        Self {
            layout,
            wanted: Vec::new(),
            list: Vec::new(),
            gains: vec![0; rows].into(),
            rows: BitMatrix::new(1, rows),
            effects: BitMatrix::new(2, layout.atom_count()),
            ruled_out: Vec::new(),
            ruled_out_counts: vec![0; layout.columns.len()].into(),
            work: 0,
        }
    }

    /// Forgets all offers, and takes up the lost tuple at place `pick`.
    pub(super) fn want(&mut self, suite: &Contributions, pick: usize) {
        self.list.clear();
        self.wanted.clear();
        for &atom in suite.lost.tuple(pick) {
            if atom as usize != ANCHOR {
                self.wanted.push(atom as usize);
            }
        }
        while let Some(atom) = self.ruled_out.pop() {
            let column = self.layout.column_of[atom];
            self.effects.remove(RULED_OUT, atom);
            if std::mem::take(&mut self.ruled_out_counts[column]) > 0 {
                for atom in self.layout.atoms(column) {
                    self.effects.remove(FORCED, atom);
                }
            }
        }
    }

    /// Removes the best offer. Of equals, any may be first.
    pub(super) fn take_best(&mut self, random: &mut Random) -> Option<(i64, usize)> {
        let offers = &self.list[..];
        if offers.is_empty() {
            return None;
        }
        self.work += 4 + offers.len() as u64 / 2;
        let start = random.below(offers.len());
        let (mut top, mut index, mut seen) = (start, start, 1);
        while seen < offers.len() {
            index = if index + 1 == offers.len() { 0 } else { index + 1 };
            if offers[index].0 > offers[top].0 {
                top = index;
            }
            seen += 1;
        }
        Some(self.list.swap_remove(top))
    }

    /// Offers the rows that lack just one cell of the wanted tuple.
    pub(super) fn add_near_rows(&mut self, suite: &Contributions, frozen: Frozen) {
        let mut index = 0;
        while index < self.wanted.len() {
            self.add_rows_that_lack(self.wanted[index], suite, frozen);
            index += 1;
        }
    }

    fn add_rows_that_lack(&mut self, atom: usize, suite: &Contributions, frozen: Frozen) {
        let (holders, words) = (&*suite.grid.holders, self.rows.stride);
        let (near, gains) = (&mut *self.rows, &mut *self.gains);
        // The anchor's line, which comes first, has every row.
        near.copy_from_slice(&holders[..words]);
        for &other in self.wanted.iter().filter(|&&other| other != atom) {
            let mut word = 0;
            while word < words {
                near[word] &= holders[other * words + word];
                word += 1;
            }
        }

        // Each lost tuple with this atom is won by the near rows that hold the rest of it.
        let (atoms, weights) = (&suite.lost.atoms[..], &suite.lost.weights[..]);
        let (stride, line_work) = (suite.lost.stride, line_work(gains.len()));
        self.work += 10 + atoms.len() as u64 / 2 + 4 * line_work;
        let mut at = 0;
        while at < atoms.len() {
            if atoms[at] as usize == atom {
                let tuple = &atoms[at - at % stride..][..stride];
                self.work += 4 + 2 * line_work;
                let mut word = 0;
                while word < words {
                    let (mut rows, mut cell) = (near[word], 0);
                    while cell < stride {
                        if tuple[cell] as usize != atom {
                            rows &= holders[tuple[cell] as usize * words + word];
                        }
                        cell += 1;
                    }
                    add_to_each(gains, word, rows, weights[at / stride] as i64);
                    word += 1;
                }
            }
            at += 1;
        }

        let column = self.layout.column_of[atom];
        each_one(near, |row| {
            let at = suite.grid.at(row, column);
            if frozen.thaws[at] <= frozen.step {
                self.list.push((gains[row] - suite.losses[at], row));
            }
            gains[row] = 0;
            self.work += 3;
        });
    }

    /// Offers the rows that lack several cells of the wanted tuple, counting only its own weight.
    pub(super) fn add_far_rows(&mut self, weight: u32, suite: &Contributions, frozen: Frozen) {
        self.work += (suite.grid.rows * self.wanted.len() * 2) as u64;
        each_one(suite.grid.holders.line(ANCHOR), |row| {
            let (mut score, mut lacking, mut wanted) = (i64::from(weight), 0, &self.wanted[..]);
            while let [atom, rest @ ..] = wanted {
                if !suite.grid.holds(row, *atom) {
                    let at = suite.grid.at(row, self.layout.column_of[*atom]);
                    if frozen.thaws[at] > frozen.step {
                        return;
                    }
                    score -= suite.losses[at];
                    lacking += 1;
                }
                wanted = rest;
            }
            if lacking > 1 {
                self.list.push((score, row));
            }
        });
    }

    /// Offers every row, at the cost of all its cells that `sketch` rules out, and for the gain of
    /// all that it forces. The sketch began with the wanted tuple.
    pub(super) fn add_all_rows(
        &mut self,
        (solver, sketch): (&Solver, &Sketch),
        suite: &Contributions,
        frozen: Frozen,
    ) {
        let Self { layout, effects, ruled_out, ruled_out_counts, rows, gains, work, .. } = self;
        let (holders, words, gains) = (&*suite.grid.holders, rows.stride, &mut **gains);
        rows.copy_from_slice(&holders[..words]);
        // A row loses each cell that is ruled out, and drops out if one of those is frozen.
        solver.each_struck(sketch, 0, |cell| {
            let Some(atom) = layout.atom_of(cell) else { return };
            let column = layout.column_of[atom];
            ruled_out.push(atom);
            effects.insert(RULED_OUT, atom);
            ruled_out_counts[column] += 1;
            if ruled_out_counts[column] + 1 == layout.width(column) {
                let left = layout.atoms(column).find(|&atom| !effects.has(RULED_OUT, atom));
                if let Some(atom) = left {
                    effects.insert(FORCED, atom);
                }
            }
            *work += 10 + line_work(gains.len());
            each_one(suite.grid.holders.line(atom), |row| {
                let at = suite.grid.at(row, column);
                gains[row] -= suite.losses[at];
                *work += 2;
                if frozen.thaws[at] > frozen.step {
                    rows.remove(0, row);
                }
            });
        });

        // It wins a lost tuple of which it holds all that is not forced anyway.
        *work += (2 * suite.lost.atoms.len() + 2 * gains.len()) as u64;
        for (index, &weight) in suite.lost.weights.iter().enumerate() {
            let tuple = suite.lost.tuple(index);
            let is = |effect, atom: &u32| effects.has(effect, *atom as usize);
            if !tuple.iter().any(|atom| is(FORCED, atom))
                || tuple.iter().any(|atom| is(RULED_OUT, atom))
            {
                continue;
            }
            *work += 4 + 2 * line_work(gains.len()) + gains.len() as u64 / 4;
            for word in 0..words {
                let needed = tuple.iter().filter(|atom| !is(FORCED, atom));
                let winners = needed
                    .fold(rows[word], |rows, &atom| rows & holders[atom as usize * words + word]);
                add_to_each(gains, word, winners, weight as i64);
            }
        }
        each_one(rows, |row| self.list.push((gains[row], row)));
        gains.fill(0);
    }

    /// Whether the offers count the loss of a cell that holds `atom` already.
    #[inline]
    pub(super) fn has_counted(&self, atom: usize) -> bool {
        let column = self.layout.column_of[atom];
        self.effects.has(RULED_OUT, atom)
            || self.wanted.iter().any(|&wanted| self.layout.column_of[wanted] == column)
    }
}

/// Adds `amount` to the gain of each row in word number `word` of a line.
#[inline(always)]
fn add_to_each(gains: &mut [i64], word: usize, mut rows: BitWord, amount: i64) {
    while rows != 0 {
        gains[word * WORD + rows.trailing_zeros() as usize] += amount;
        rows &= rows - 1;
    }
}
