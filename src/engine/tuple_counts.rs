//! Finds the *rare* tuples of a row: those that at most one other row holds.
//!
//! Only these matter when a cell changes: the tuple is then lost or won, or the other row starts or
//! stops holding it alone. They are found in batches that share their *outer* cells and differ in
//! one *inner* cell, such as `(a1, c0, d1)` and `(b0, c0, d1)`.
//!
//! Two ways give the same answers. A counter for each tuple suits long suites of few columns.
//! With many columns the counters outgrow the caches, and it is quicker to compare the row with
//! the few others that share the outer cells, 64 atoms at a time.

use super::grid::Grid;
use super::layout::{ANCHOR, ColumnLayout, Term};

/// A counter has 16 bits for the count, and 16 for the sum of the rows' numbers.
pub(super) const MAX_ROWS: usize = u16::MAX as usize;

pub(super) struct TupleCounts<'a> {
    layout: &'a ColumnLayout,
    /// Empty when rows are compared instead. The sum names the last row that holds a tuple.
    counters: Box<[u32]>,
    counter_cost: u64,
    /// Scratch space: a bit for each row that shares the outer cells.
    sharers: Box<[u64]>,
    /// The answer to the last question.
    pub(super) rare: Box<[RareTuple]>,
    pub(super) work: u64,
}

/// A row's tuples that have the same outer columns, and each of `terms` as the inner one.
pub(super) struct TupleBatch<'a> {
    pub(super) row: usize,
    pub(super) outer: &'a [usize],
    /// What the outer cells add to the tuples' numbers.
    pub(super) base: usize,
    pub(super) terms: &'a [Term],
}

/// A tuple that at most one other row holds.
#[derive(Clone, Copy, Default)]
pub(super) struct RareTuple {
    pub(super) number: usize,
    /// The inner one.
    pub(super) column: usize,
    pub(super) other_row: Option<usize>,
}

/// The work of visiting every tuple of every row, in the cheaper way.
pub(super) fn pass_work(layout: &ColumnLayout, rows: usize) -> u64 {
    let (counting, comparing) = row_work(layout, rows);
    counting.min(comparing).saturating_mul(rows as u64)
}

/// The expected work of visiting one row's tuples by counting, and by comparing.
fn row_work(layout: &ColumnLayout, rows: usize) -> (u64, u64) {
    let (mut counting, mut comparing) = (0_u64, 0_u64);
    for family in &layout.families {
        let (columns, strength) = (family.columns.len(), family.strength);
        let batches = super::layout::binomial(columns - 1, strength - 1);
        let length = (columns / strength) as u64;
        // The chance, in thousandths, that two rows agree in a column.
        let agree = family.columns.iter().map(|&c| 1000 / layout.width(c)).sum::<usize>() / columns;
        let sharers = (1..strength).fold(rows as u64, |rows, _| rows * agree as u64 / 1000);
        let words = 1 + (layout.column_of.len() / strength / 64) as u64;
        let compared = comparison_work(rows.div_ceil(64) * strength, sharers, words);
        counting =
            counting.saturating_add(batches.saturating_mul(8 + length * counter_cost(layout)));
        comparing = comparing.saturating_add(batches.saturating_mul(compared));
    }
    (counting, comparing)
}

fn counter_cost(layout: &ColumnLayout) -> u64 {
    if layout.tuples < 1_000_000 { 1 } else { 5 }
}

fn comparison_work(holder_words: usize, sharers: u64, words: u64) -> u64 {
    20 + holder_words as u64 + 4 * words + sharers * (2 + words) / 2
}

impl<'a> TupleCounts<'a> {
    /// No row has entered yet.
    pub(super) fn new(layout: &'a ColumnLayout, rows: usize) -> Self {
        let (counting, comparing) = row_work(layout, rows);
        Self {
            layout,
            counters: vec![0; if counting <= comparing { layout.tuples } else { 0 }].into(),
            counter_cost: counter_cost(layout),
            sharers: vec![0; rows.div_ceil(64)].into(),
            rare: vec![RareTuple::default(); layout.columns.len()].into(),
            work: 0,
        }
    }

    /// Whether it must be told of the rows that are in the grid from the start.
    pub(super) fn is_counting(&self) -> bool {
        !self.counters.is_empty()
    }

    /// Notes that the row enters the batch's tuples (`change` is 1), leaves them (-1) or stays (0).
    /// Gives how many are rare.
    #[inline]
    pub(super) fn visit(&mut self, grid: &Grid, batch: &TupleBatch, change: i32) -> usize {
        if self.is_counting() { self.count(grid, batch, change) } else { self.compare(grid, batch) }
    }

    #[inline]
    fn count(&mut self, grid: &Grid, batch: &TupleBatch, change: i32) -> usize {
        self.work += 8 + batch.terms.len() as u64 * self.counter_cost;
        let levels = &grid.levels[grid.at(batch.row, ANCHOR)..];
        let (counters, rare) = (&mut *self.counters, &mut *self.rare);
        let stamp = (batch.row as u32) << 16 | 1;
        let (added, own) = (stamp.wrapping_mul(change as u32), if change > 0 { 0 } else { stamp });
        let (mut terms, mut found) = (batch.terms, 0);
        while let [Term { column, start, step }, rest @ ..] = terms {
            let number = batch.base + *start + levels[*column] as usize * *step;
            let others = counters[number].wrapping_sub(own);
            counters[number] = counters[number].wrapping_add(added);
            if others & 0xffff <= 1 {
                let other_row = if others == 0 { None } else { Some((others >> 16) as usize) };
                rare[found] = RareTuple { number, column: *column, other_row };
                found += 1;
            }
            terms = rest;
        }
        found
    }

    fn compare(&mut self, grid: &Grid, batch: &TupleBatch) -> usize {
        let ([first, ..], [.., last]) = (batch.terms, batch.terms) else { return 0 };
        let sharers = &mut *self.sharers;
        let count = mark_sharers(grid, batch, sharers);
        let (low, high) = (grid.atom(batch.row, first.column), grid.atom(batch.row, last.column));
        let words = (high / 64 - low / 64 + 1) as u64;
        self.work += comparison_work(grid.words * (batch.outer.len() + 1), count, words);
        let mut found = 0;
        for word in low / 64..high / 64 + 1 {
            let lines = grid.lines(word);
            let mut atoms = lines[batch.row];
            atoms &= if word == low / 64 { u64::MAX << (low % 64) } else { u64::MAX };
            atoms &= if word == high / 64 { u64::MAX >> (63 - high % 64) } else { u64::MAX };
            // An atom drops out once two other rows hold it, and mostly all do after a few rows.
            let (mut once, mut block) = (0, 0);
            while block < sharers.len() && atoms != 0 {
                let mut rows = sharers[block];
                while rows != 0 && atoms != 0 {
                    let line = lines[block * 64 + rows.trailing_zeros() as usize];
                    atoms &= !(once & line);
                    once |= line;
                    rows &= rows - 1;
                }
                block += 1;
            }
            while atoms != 0 {
                let bit = atoms.trailing_zeros() as usize;
                atoms &= atoms - 1;
                let column = self.layout.column_of[word * 64 + bit];
                let Some(Term { start, step, .. }) = term_of(batch.terms, column) else { continue };
                let number =
                    batch.base + start + grid.levels[grid.at(batch.row, column)] as usize * step;
                let is_shared = once >> bit & 1 == 1;
                let other_row = is_shared.then(|| holder(grid, sharers, word * 64 + bit));
                self.rare[found] = RareTuple { number, column, other_row };
                found += 1;
            }
        }
        self.work += 10 * found as u64;
        found
    }
}

/// Sets the bits of the other rows that have the batch's outer cells, and counts them.
#[inline]
fn mark_sharers(grid: &Grid, batch: &TupleBatch, sharers: &mut [u64]) -> u64 {
    let (mut word, mut count) = (0, 0);
    while word < grid.words {
        let own = ((word == batch.row / 64) as u64) << (batch.row % 64);
        let (mut rows, mut outer) = (grid.holders[word] & !own, batch.outer);
        while let [column, rest @ ..] = outer {
            rows &= grid.holders[grid.atom(batch.row, *column) * grid.words + word];
            outer = rest;
        }
        sharers[word] = rows;
        count += rows.count_ones() as u64;
        word += 1;
    }
    count
}

/// The first of `rows` that holds `atom`. There is one.
#[inline]
fn holder(grid: &Grid, rows: &[u64], atom: usize) -> usize {
    let (holders, mut word) = (&grid.holders[atom * grid.words..], 0);
    while rows[word] & holders[word] == 0 {
        word += 1;
    }
    word * 64 + (rows[word] & holders[word]).trailing_zeros() as usize
}

/// `None` for a column of another family.
#[inline]
fn term_of(terms: &[Term], column: usize) -> Option<Term> {
    match terms.get(column - terms[0].column) {
        Some(term) if term.column == column => Some(*term),
        _ => Some(terms[terms.binary_search_by_key(&column, |term| term.column).ok()?]),
    }
}
