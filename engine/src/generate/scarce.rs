//! Lists the tuples that few rows of a suite hold.
//!
//! It goes by tuples and not by rows, so a prefix is visited once however many rows share it. The
//! last cell is then tried for a word of atoms at a time, and mostly all have enough holders after a
//! few rows. Prefixes take the wide columns, which leaves the quickest atoms for last.

use super::grid::Grid;
use super::layout::{ANCHOR, ColumnLayout, Numbering};
use super::pairs::PairSet;
use crate::bits::{BitMatrix, BitWord, WORD, line_work, word_ones};
use crate::budget::Budget;

/// Finds each tuple that some row of the grid holds, but at most `MOST` of the rows in use.
pub(super) struct ScarceTuples<'a, const MOST: usize> {
    layout: &'a ColumnLayout,
    grid: &'a Grid<'a>,
    essential: Option<&'a PairSet>,
    /// For each length of the tuple so far, the rows that hold it.
    sharers: BitMatrix,
    /// One line.
    family_atoms: BitMatrix,
    tuple: Vec<usize>,
    /// Scratch space for some of the rows in use.
    rows: Vec<usize>,
}

impl<'a, const MOST: usize> ScarceTuples<'a, MOST> {
    pub(super) fn new(
        layout: &'a ColumnLayout,
        grid: &'a Grid,
        essential: Option<&'a PairSet>,
    ) -> Self {
        let strength = layout.families.iter().map(|family| family.strength).max().unwrap_or(0);
        let mut scarce = Self {
            layout,
            grid,
            essential,
            sharers: BitMatrix::new(strength + 1, grid.rows),
            family_atoms: BitMatrix::new(1, layout.atom_count()),
            tuple: Vec::new(),
            rows: Vec::new(),
        };
        scarce.sharers.bits_mut(0)[..grid.rows].fill(true);
        scarce
    }

    /// Gives `visit` the atoms of each, and its holders in use. Ends early if `budget` is spent.
    pub(super) fn each(
        mut self,
        budget: &mut Budget,
        mut visit: impl FnMut(&[usize], &[usize], &mut Budget),
    ) {
        for family in &self.layout.families {
            self.family_atoms.fill(0);
            for &column in &family.columns {
                self.family_atoms.bits_mut(0)[self.layout.atoms(column)].fill(true);
            }
            self.extend(family, 0, budget, &mut visit);
        }
    }

    /// Extends the tuple so far with the family's columns from position `first` on.
    fn extend(
        &mut self,
        family: &Numbering,
        first: usize,
        budget: &mut Budget,
        visit: &mut impl FnMut(&[usize], &[usize], &mut Budget),
    ) {
        let (depth, stride) = (self.tuple.len(), self.sharers.stride);
        if depth + 1 == family.strength {
            return self.finish(
                self.layout.columns[family.columns[first]].first_atom,
                budget,
                visit,
            );
        }
        for position in first..=family.columns.len() + depth - family.strength {
            for atom in self.layout.atoms(family.columns[position]) {
                let (above, below) = self.sharers[depth * stride..].split_at_mut(stride);
                let (holders, below) = (self.grid.holders.line(atom), &mut below[..stride]);
                let (mut word, mut any) = (0, 0);
                while word < stride {
                    below[word] = above[word] & holders[word];
                    any |= below[word];
                    word += 1;
                }
                budget.spend(4 + line_work(self.grid.rows) as usize);
                if any != 0 && budget.left() > 0 {
                    self.tuple.push(atom);
                    self.extend(family, position + 1, budget, visit);
                    self.tuple.pop();
                }
            }
        }
    }

    /// Ends the tuple with each of the family's atoms from `first` on.
    fn finish(
        &mut self,
        first: usize,
        budget: &mut Budget,
        visit: &mut impl FnMut(&[usize], &[usize], &mut Budget),
    ) {
        let (sharers, counted) =
            (self.sharers.line(self.tuple.len()), self.grid.holders.line(ANCHOR));
        let length = self.layout.atom_count() - first;
        budget.spend(20 + (8 + 12 * MOST) * line_work(length) as usize);
        for word in first / WORD..self.family_atoms.len() {
            let mut atoms =
                self.family_atoms[word] & BitWord::MAX << first.saturating_sub(word * WORD);
            if let Some(essential) = self.essential {
                atoms &= essential.partners.line(self.tuple[0])[word];
            }
            // `seen[n]` has the atoms that more than `n` rows hold. Past them, an atom drops out.
            let (lines, mut seen, mut block) = (self.grid.lines(word), [0; MOST], 0);
            while block < sharers.len() && atoms != 0 {
                let mut rows = sharers[block] & counted[block];
                while rows != 0 && atoms != 0 {
                    let (line, mut n) =
                        (lines[block * WORD + rows.trailing_zeros() as usize], MOST - 1);
                    atoms &= !(seen[n] & line);
                    while n > 0 {
                        seen[n] |= seen[n - 1] & line;
                        n -= 1;
                    }
                    seen[0] |= line;
                    rows &= rows - 1;
                }
                block += 1;
            }
            for atom in word_ones(atoms).map(|bit| word * WORD + bit) {
                let (holders, mut is_held, mut block) = (self.grid.holders.line(atom), false, 0);
                self.rows.clear();
                while block < sharers.len() {
                    let both = sharers[block] & holders[block];
                    if both != 0 {
                        is_held = true;
                        self.rows
                            .extend(word_ones(both & counted[block]).map(|bit| block * WORD + bit));
                    }
                    block += 1;
                }
                budget.spend(15 + line_work(self.grid.rows) as usize);
                if is_held {
                    self.tuple.push(atom);
                    visit(&self.tuple, &self.rows, budget);
                    self.tuple.pop();
                }
            }
        }
    }
}
