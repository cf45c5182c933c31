//! Finds the *rare* tuples of a row: those that at most one other row holds.
//!
//! Only these matter when a cell changes: the tuple is then lost or won, or the other row starts or
//! stops holding it alone. They are found in batches that share their *outer* cells and differ in
//! one *inner* cell, such as `(a1, c0, d1)` and `(b0, c0, d1)`.
//!
//! Two ways give the same answers. A counter for each tuple suits long suites of few columns.
//! With many columns the counters outgrow the caches, and it is quicker to compare the row with
//! the few others that share the outer cells, a word of atoms at a time.

use super::grid::Grid;
use super::layout::{ANCHOR, ColumnLayout, Term};
use super::pairs::PairSet;
use crate::bits::{BitMatrix, BitWord, WORD, has, line_work};

/// A counter has 16 bits for the count, and 16 for the sum of the rows' numbers.
pub(super) const MAX_ROWS: usize = u16::MAX as usize;

pub(super) struct TupleCounts<'a> {
    layout: &'a ColumnLayout,
    /// Empty when rows are compared instead. The sum names the last row that holds a tuple.
    counters: Box<[u32]>,
    counter_cost: u64,
    enough_sharers: u64,
    /// Scratch space: a bit for each row that shares the outer cells.
    sharers: BitMatrix,
    /// If it is there, no other pair is ever called rare.
    essential: Option<&'a PairSet>,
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

/// Whether a table with an entry for each tuple is small enough.
pub(super) fn has_few_tuples(layout: &ColumnLayout) -> bool {
    layout.tuples <= 64_000_000
}

/// The work of visiting every tuple of every row, in the cheaper way.
pub(super) fn pass_work(layout: &ColumnLayout, rows: usize) -> u64 {
    let (counting, comparing) = row_work(layout, rows);
    counting.min(comparing).saturating_mul(rows as u64)
}

/// About the work of getting a search ready and of ordering its rows. Counters take several passes.
pub(super) fn overhead(layout: &ColumnLayout, rows: usize) -> u64 {
    let (counting, comparing) = row_work(layout, rows);
    pass_work(layout, rows).saturating_mul(if counting <= comparing { 8 } else { 1 })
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
        let sharers = sharers.min(enough_sharers(layout));
        let words = 1 + (layout.column_of.len() / strength / 64) as u64;
        let compared = comparison_work(line_work(rows) * strength as u64, sharers, words);
        counting =
            counting.saturating_add(batches.saturating_mul(8 + length * counter_cost(layout)));
        comparing = comparing.saturating_add(batches.saturating_mul(compared));
    }
    (if has_few_tuples(layout) { counting } else { u64::MAX }, comparing)
}

/// After about this many rows, each atom of a word has been seen twice, and a comparison ends.
fn enough_sharers(layout: &ColumnLayout) -> u64 {
    (12 * layout.atom_count() / layout.columns.len()) as u64
}

fn counter_cost(layout: &ColumnLayout) -> u64 {
    if layout.tuples < 1_000_000 { 1 } else { 5 }
}

fn comparison_work(holder_words: u64, sharers: u64, words: u64) -> u64 {
    20 + holder_words + 4 * words + sharers * (2 + words) / 2
}

impl<'a> TupleCounts<'a> {
    /// No row has entered yet. With no `rows` it takes no memory.
    pub(super) fn new(
        layout: &'a ColumnLayout,
        essential: Option<&'a PairSet>,
        rows: usize,
    ) -> Self {
        let (counting, comparing) = row_work(layout, rows);
        Self {
            layout,
            counters: vec![0; if rows > 0 && counting <= comparing { layout.tuples } else { 0 }]
                .into(),
            counter_cost: counter_cost(layout),
            enough_sharers: enough_sharers(layout),
            sharers: BitMatrix::new(1, rows),
            essential,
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

    /// The atoms that form an essential pair with the batch's outer cell, if only those count.
    #[inline(always)]
    fn partners(&self, grid: &Grid, batch: &TupleBatch) -> Option<&'a [BitWord]> {
        let essential = self.essential?;
        Some(essential.partners.line(grid.atom(batch.row, batch.outer[0])))
    }

    #[inline]
    fn count(&mut self, grid: &Grid, batch: &TupleBatch, change: i32) -> usize {
        self.work += 8 + batch.terms.len() as u64 * self.counter_cost;
        let levels = &grid.levels[grid.at(batch.row, ANCHOR)..];
        let partners = self.partners(grid, batch);
        let (counters, rare) = (&mut *self.counters, &mut *self.rare);
        let stamp = (batch.row as u32) << 16 | 1;
        let (added, this_row) =
            (stamp.wrapping_mul(change as u32), if change > 0 { 0 } else { stamp });
        let (mut terms, mut found) = (batch.terms, 0);
        while let [Term { column, start, step }, rest @ ..] = terms {
            let number = batch.base + *start + levels[*column] as usize * *step;
            let others = counters[number].wrapping_sub(this_row);
            counters[number] = counters[number].wrapping_add(added);
            if others & 0xffff <= 1
                && partners.is_none_or(|line| has(line, grid.atom(batch.row, *column)))
            {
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
        let partners = self.partners(grid, batch);
        let sharers = &mut *self.sharers;
        let count = mark_sharers(grid, batch, sharers).min(self.enough_sharers);
        let (low, high) = (grid.atom(batch.row, first.column), grid.atom(batch.row, last.column));
        let holder_words = line_work(grid.rows) * (batch.outer.len() as u64 + 1);
        self.work += comparison_work(holder_words, count, line_work(high - low + 1));
        let mut found = 0;
        for word in low / WORD..high / WORD + 1 {
            let mut atoms = grid.lines(word)[batch.row];
            if let Some(partners) = partners {
                atoms &= partners[word];
            }
            atoms &= if word == low / WORD { BitWord::MAX << (low % WORD) } else { BitWord::MAX };
            atoms &= if word == high / WORD {
                BitWord::MAX >> (WORD - 1 - high % WORD)
            } else {
                BitWord::MAX
            };
            let (mut atoms, once) = grid.held_at_most_once(sharers, word, atoms);
            while atoms != 0 {
                let bit = atoms.trailing_zeros() as usize;
                atoms &= atoms - 1;
                let column = self.layout.column_of[word * WORD + bit];
                let Some(Term { start, step, .. }) = term_of(batch.terms, column) else { continue };
                let number =
                    batch.base + start + grid.levels[grid.at(batch.row, column)] as usize * step;
                let is_shared = once >> bit & 1 == 1;
                let other_row = is_shared.then(|| grid.holder(sharers, word * WORD + bit));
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
fn mark_sharers(grid: &Grid, batch: &TupleBatch, sharers: &mut [BitWord]) -> u64 {
    let (holders, words) = (&*grid.holders, sharers.len());
    let (mut word, mut count) = (0, 0);
    while word < words {
        let this_row = ((word == batch.row / WORD) as BitWord) << (batch.row % WORD);
        let (mut rows, mut outer) = (holders[word] & !this_row, batch.outer);
        while let [column, rest @ ..] = outer {
            rows &= holders[grid.atom(batch.row, *column) * words + word];
            outer = rest;
        }
        sharers[word] = rows;
        count += rows.count_ones() as u64;
        word += 1;
    }
    count
}

/// `None` for a column of another family.
#[inline]
fn term_of(terms: &[Term], column: usize) -> Option<Term> {
    match terms.get(column - terms[0].column) {
        Some(term) if term.column == column => Some(*term),
        _ => Some(terms[terms.binary_search_by_key(&column, |term| term.column).ok()?]),
    }
}
