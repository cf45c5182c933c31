//! How often a suite holds each tuple, and what each cell alone contributes.
//!
//! As in FastCA (Lin, Cai, Luo, Lin and Zhang), the cost of changing a cell is kept up to date, so
//! that a move is judged without looking at a tuple. Making it visits the cell's own tuples.
//! A tuple's counter also sums the numbers of its rows, which names the last one that holds it.

use super::layout::{ANCHOR, Layout, Numbering, Term};
use crate::model::{LevelId, Row};

/// A counter has 16 bits for the count and 16 for the sum.
pub(super) const MAX_ROWS: usize = u16::MAX as usize;

/// Marks an infeasible tuple, which a row holds only half way through a change of several cells.
const IN_PASSING: u32 = u32::MAX;

pub(super) struct Tally<'a> {
    layout: &'a Layout,
    /// By row, then column. Removed rows keep their place.
    pub(super) levels: Box<[LevelId]>,
    /// By row, then column: the weight of the tuples that only this cell's row holds.
    pub(super) losses: Box<[u64]>,
    /// For each row, how many tuples only it holds.
    pub(super) alone: Box<[u64]>,
    pub(super) lost: Lost,
    /// Tuples visited so far, with a surcharge for those whose state changed.
    pub(super) work: u64,
    counters: Box<[u32]>,
    /// A held tuple's weight above 1. For a lost one, its place in `lost`, counted from 1.
    extras: Box<[u32]>,
    /// The columns of the tuple being visited, but for the innermost.
    path: Box<[usize]>,
    depth: usize,
    events: Box<[Event]>,
    /// Off while the rows first enter.
    is_audited: bool,
}

/// The tuples that the suite once held and holds no more.
#[derive(Default)]
pub(super) struct Lost {
    pub(super) weights: Vec<u32>,
    /// `stride` atoms for each, padded with the anchor.
    pub(super) atoms: Vec<u32>,
    pub(super) stride: usize,
    numbers: Vec<usize>,
    /// Off when lost tuples will not be won back.
    pub(super) is_kept: bool,
}

/// A row that leaves tuples, or enters them.
#[derive(Clone, Copy)]
struct Visit {
    row: usize,
    enters: bool,
}

/// A visited tuple that at most one other row holds.
#[derive(Clone, Copy, Default)]
struct Event {
    number: usize,
    /// The innermost.
    column: u32,
    /// The counter without the visiting row.
    others: u32,
}

/// The work of one visit to a tuple, which rises as the counters outgrow the processor's caches.
pub(super) fn visit_cost(layout: &Layout) -> u64 {
    if layout.tuples < 1_000_000 { 1 } else { 3 }
}

impl Lost {
    pub(super) fn grow_heavier(&mut self) {
        let mut weights = &mut self.weights[..];
        while let [weight, rest @ ..] = weights {
            *weight += (*weight < IN_PASSING) as u32;
            weights = rest;
        }
    }
}

impl<'a> Tally<'a> {
    pub(super) fn new(layout: &'a Layout, rows: &[Row]) -> Self {
        let stride = layout.families.iter().map(|family| family.strength).max().unwrap_or(0).max(2);
        let levels: Box<[LevelId]> = rows.iter().flat_map(|row| layout.levels(row)).collect();
        let mut tally = Self {
            layout,
            losses: vec![0; levels.len()].into(),
            levels,
            alone: vec![0; rows.len()].into(),
            lost: Lost { stride, is_kept: true, ..Lost::default() },
            work: 0,
            counters: vec![0; layout.tuples].into(),
            extras: vec![0; layout.tuples].into(),
            path: vec![ANCHOR; stride].into(),
            depth: 0,
            events: vec![Event::default(); layout.columns.len()].into(),
            is_audited: false,
        };
        (0..rows.len()).for_each(|row| tally.visit_row(Visit { row, enters: true }));
        for family in &layout.families {
            tally.audit(family, family.strength, family.columns.len(), family.offset);
        }
        tally.is_audited = true;
        tally
    }

    /// The place of a cell in `levels` and `losses`.
    #[inline(always)]
    pub(super) fn at(&self, row: usize, column: usize) -> usize {
        row * self.layout.columns.len() + column
    }

    pub(super) fn remove(&mut self, row: usize) {
        self.visit_row(Visit { row, enters: false });
    }

    pub(super) fn change(&mut self, row: usize, column: usize, level: LevelId) {
        for family in &self.layout.families {
            let Ok(position) = family.columns.binary_search(&column) else { continue };
            let (at, end) = (self.at(row, column), family.columns.len());
            let old = self.levels[at];
            self.around(
                family,
                position,
                family.strength,
                end,
                family.offset,
                Visit { row, enters: false },
            );
            self.levels[at] = level;
            self.around(
                family,
                position,
                family.strength,
                end,
                family.offset,
                Visit { row, enters: true },
            );
            self.levels[at] = old;
        }
        self.levels[self.at(row, column)] = level;
    }

    fn visit_row(&mut self, visit: Visit) {
        for family in &self.layout.families {
            self.below(family, family.strength, family.columns.len(), family.offset, visit);
        }
    }

    /// Visits the tuples that add `count` columns under position `end` to the path.
    fn below(&mut self, family: &Numbering, count: usize, end: usize, number: usize, visit: Visit) {
        let terms = &*family.terms[count];
        match count {
            0 => self.run(terms, number, visit),
            1 => self.run(&terms[..end], number, visit),
            _ => {
                for position in count - 1..end {
                    let number = number + self.descend(terms[position], visit);
                    self.below(family, count - 1, position, number, visit);
                    self.depth -= 1;
                }
            }
        }
    }

    /// As [`Self::below`], with the column at position `own` among those added.
    fn around(
        &mut self,
        family: &Numbering,
        own: usize,
        count: usize,
        end: usize,
        number: usize,
        visit: Visit,
    ) {
        let terms = &*family.terms[count];
        if own + 1 >= count {
            let number = number + self.descend(terms[own], visit);
            self.below(family, count - 1, own, number, visit);
            self.depth -= 1;
        }
        if count == 2 {
            let number = number + self.descend(family.terms[1][own], visit);
            self.run(&terms[own + 1..end], number, visit);
            self.depth -= 1;
        } else if count > 2 {
            for position in (own + 1).max(count - 1)..end {
                let number = number + self.descend(terms[position], visit);
                self.around(family, own, count - 1, position, number, visit);
                self.depth -= 1;
            }
        }
    }

    /// Adds the term's column to the path, and gives what its cell adds to the number.
    #[inline(always)]
    fn descend(&mut self, term: Term, visit: Visit) -> usize {
        self.path[self.depth] = term.column;
        self.depth += 1;
        term.start + self.levels[self.at(visit.row, term.column)] as usize * term.step
    }

    /// The inner loop: the path with each of `terms` in turn.
    #[inline]
    fn run(&mut self, mut terms: &[Term], base: usize, Visit { row, enters }: Visit) {
        self.work += 8 + terms.len() as u64;
        let levels = &self.levels[self.at(row, 0)..];
        let (counters, events) = (&mut *self.counters, &mut *self.events);
        let stamp = (row as u32) << 16 | 1;
        let (added, own) = if enters { (stamp, 0) } else { (stamp.wrapping_neg(), stamp) };
        // Few tuples change state, and at random, so they are noted without a branch.
        let mut noted = 0;
        while let [Term { column, start, step }, rest @ ..] = terms {
            let number = base + *start + levels[*column] as usize * *step;
            let others = counters[number].wrapping_sub(own);
            counters[number] = counters[number].wrapping_add(added);
            events[noted] = Event { number, column: *column as u32, others };
            noted += (others & 0xffff <= 1) as usize;
            terms = rest;
        }
        while noted > 0 && self.is_audited {
            noted -= 1;
            let Event { number, column, others } = self.events[noted];
            match others & 0xffff {
                0 if enters => self.win(number, row, column as usize),
                0 => self.lose(number, row, column as usize),
                _ => self.credit(
                    (others >> 16) as usize,
                    column as usize,
                    self.extras[number],
                    !enters,
                ),
            }
        }
    }

    /// Credits each tuple that one row holds, among those that add `count` columns under position
    /// `end` to the path. Cheaper than following every change while the rows enter.
    fn audit(&mut self, family: &Numbering, count: usize, end: usize, number: usize) {
        for position in count - 1..end {
            let Term { column, start, step } = family.terms[count][position];
            let (width, mut level) = (self.layout.width(column), 0);
            while level < width {
                let number = number + start + level * step;
                if count > 1 {
                    self.path[self.depth] = column;
                    self.depth += 1;
                    self.audit(family, count - 1, position, number);
                    self.depth -= 1;
                } else if self.counters[number] & 0xffff == 1 {
                    self.credit((self.counters[number] >> 16) as usize, column, 0, true);
                }
                level += 1;
            }
        }
    }

    /// Records that `row` is now, or is no longer, the only one to hold the visited tuple.
    #[inline]
    fn credit(&mut self, row: usize, column: usize, extra: u32, is_alone: bool) {
        self.work += 12;
        let (count, weight) =
            if is_alone { (1, extra as u64 + 1) } else { (u64::MAX, !(extra as u64)) };
        let first = self.at(row, 0);
        self.alone[row] = self.alone[row].wrapping_add(count);
        self.losses[first + column] = self.losses[first + column].wrapping_add(weight);
        let mut depth = 0;
        while depth < self.depth {
            let at = first + self.path[depth];
            self.losses[at] = self.losses[at].wrapping_add(weight);
            depth += 1;
        }
    }

    fn lose(&mut self, number: usize, row: usize, column: usize) {
        let extra = self.extras[number];
        self.credit(row, column, extra, false);
        if extra == IN_PASSING {
            self.extras[number] = 0;
        } else if self.lost.is_kept {
            self.work += 16;
            for depth in 0..self.lost.stride {
                let column = if depth < self.depth {
                    self.path[depth]
                } else if depth == self.depth {
                    column
                } else {
                    ANCHOR
                };
                let level = self.levels[self.at(row, column)];
                self.lost
                    .atoms
                    .push((self.layout.columns[column].first_atom + level as usize) as u32);
            }
            self.lost.weights.push(extra + 1);
            self.lost.numbers.push(number);
            self.extras[number] = self.lost.numbers.len() as u32;
        }
    }

    fn win(&mut self, number: usize, row: usize, column: usize) {
        let mut extra = 0;
        if self.lost.is_kept && self.extras[number] == 0 {
            extra = IN_PASSING;
            self.extras[number] = extra;
        } else if self.lost.is_kept {
            self.work += 16;
            let Lost { weights, atoms, stride, numbers, .. } = &mut self.lost;
            let (place, last) = (self.extras[number] as usize - 1, numbers.len() - 1);
            self.extras[numbers[last]] = place as u32 + 1;
            numbers.swap_remove(place);
            atoms.copy_within(last * *stride.., place * *stride);
            atoms.truncate(last * *stride);
            extra = weights.swap_remove(place) - 1;
            self.extras[number] = extra;
        }
        self.credit(row, column, extra, true);
    }
}
