//! What each cell and each row of a suite alone contributes, and which tuples it has lost.
//!
//! Of the pairs of the rows `a0 b0 c0` and `a0 b0 c1`, the first row alone holds two: `(a0, c0)`
//! and `(b0, c0)`. Changing its `c` would lose both, and changing its `a` or its `b` one, so its
//! `losses` are 1, 1 and 2 while every weight is 1.
//!
//! As in FastCA (Lin, Cai, Luo, Lin and Zhang), these are kept up to date, so that a move is judged
//! without looking at a tuple. Making it visits the cell's own tuples.

use itertools::iproduct;

use super::grid::Grid;
use super::layout::{ANCHOR, ColumnLayout, Numbering, Term};
use super::lost_tuples::LostTuples;
use super::pairs::PairSet;
use super::tuple_counts::{RareTuple, TupleBatch, TupleCounts};
use crate::bits::{BitMatrix, WORD, Word, line_work, word_ones};
use crate::budget::Budget;
use crate::model::{LevelId, Row};

pub(super) struct Contributions<'a> {
    layout: &'a ColumnLayout,
    essential: Option<&'a PairSet>,
    pub(super) grid: Grid<'a>,
    counts: TupleCounts<'a>,
    /// By row, then column: the weight of the cell's tuples that no other row holds.
    pub(super) losses: Box<[i64]>,
    /// For each row, how many tuples only it holds.
    pub(super) alone: Box<[i64]>,
    pub(super) lost: LostTuples,
    /// The outer columns of the tuples being visited.
    path: Box<[usize]>,
    depth: usize,
    work: u64,
}

/// What an audit of one family carries along.
struct AuditWalk<'a> {
    /// For each length of the path, the rows that have its atoms.
    sharers: BitMatrix,
    /// One line.
    family_atoms: BitMatrix,
    outer_atom: usize,
    budget: Budget<'a>,
}

#[derive(Clone, Copy)]
struct Visit {
    row: usize,
    kind: VisitKind,
}

#[derive(Clone, Copy)]
enum VisitKind {
    /// Tells the tuple counts of a row that is there from the start.
    Register,
    /// Credits such a row, once the counts know them all.
    Audit,
    Enter,
    Leave,
    /// Leaves for good, and keeps only `alone` up to date.
    Retire,
}

impl<'a> Contributions<'a> {
    /// Of pairs, only the `essential` ones count, if they are given. `None` if `budget` is cut short.
    pub(super) fn new(
        layout: &'a ColumnLayout,
        essential: Option<&'a PairSet>,
        rows: &[Row],
        budget: Budget,
    ) -> Option<Self> {
        let lost = LostTuples::new(layout);
        let mut contributions = Self {
            layout,
            essential,
            grid: Grid::new(layout, rows),
            counts: TupleCounts::new(layout, essential, rows.len()),
            losses: vec![0; rows.len() * layout.columns.len()].into(),
            alone: vec![0; rows.len()].into(),
            path: vec![ANCHOR; lost.stride].into(),
            lost,
            depth: 0,
            work: 0,
        };
        let mut budget = budget.with_work(u64::MAX);
        if contributions.counts.is_counting() {
            for (kind, row) in iproduct!([VisitKind::Register, VisitKind::Audit], 0..rows.len()) {
                contributions.visit_row(row, kind);
                budget.spend_to(contributions.work());
                if budget.left() == 0 {
                    return None;
                }
            }
            return Some(contributions);
        }
        for family in &layout.families {
            let mut walk = AuditWalk {
                sharers: BitMatrix::new(family.strength, rows.len()),
                family_atoms: BitMatrix::new(1, layout.atom_count()),
                outer_atom: ANCHOR,
                budget,
            };
            walk.sharers.bits_mut(0)[..rows.len()].fill(true);
            for &column in &family.columns {
                walk.family_atoms.bits_mut(0)[layout.atoms(column)].fill(true);
            }
            contributions.audit(family, family.strength, family.columns.len(), &mut walk);
            budget = walk.budget;
        }
        (budget.left() > 0).then_some(contributions)
    }

    pub(super) fn work(&self) -> u64 {
        self.work + self.counts.work
    }

    /// Takes a row out, and lists the tuples lost.
    pub(super) fn remove(&mut self, row: usize) {
        self.visit_row(row, VisitKind::Leave);
        self.grid.flip_row(row);
    }

    /// Takes a row out more quickly. After this only `alone` is right.
    pub(super) fn retire(&mut self, row: usize) {
        self.visit_row(row, VisitKind::Retire);
        self.grid.flip_row(row);
    }

    pub(super) fn change(&mut self, row: usize, column: usize, level: LevelId) {
        self.visit_cell(column, Visit { row, kind: VisitKind::Leave });
        self.grid.set(row, column, level);
        self.visit_cell(column, Visit { row, kind: VisitKind::Enter });
    }

    fn visit_row(&mut self, row: usize, kind: VisitKind) {
        for family in &self.layout.families {
            self.below(
                family,
                family.strength,
                family.columns.len(),
                family.offset,
                Visit { row, kind },
            );
        }
    }

    fn visit_cell(&mut self, column: usize, visit: Visit) {
        self.work += 10 * self.layout.families.len() as u64;
        for family in &self.layout.families {
            if let Ok(own) = family.columns.binary_search(&column) {
                self.around(
                    family,
                    own,
                    family.strength,
                    family.columns.len(),
                    family.offset,
                    visit,
                );
            }
        }
    }

    /// Visits the tuples that add `count` columns under position `end` to the path.
    fn below(&mut self, family: &Numbering, count: usize, end: usize, number: usize, visit: Visit) {
        let terms = &*family.terms[count];
        match count {
            0 => self.visit_batch(terms, number, visit),
            1 => self.visit_batch(&terms[..end], number, visit),
            _ => {
                for (position, &term) in terms[..end].iter().enumerate().skip(count - 1) {
                    let number = number + self.descend(term, visit);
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
            self.visit_batch(&terms[own + 1..end], number, visit);
            self.depth -= 1;
        } else if count > 2 {
            for (position, &term) in terms[..end].iter().enumerate().skip((own + 1).max(count - 1))
            {
                let number = number + self.descend(term, visit);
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
        term.start + self.grid.levels[self.grid.at(visit.row, term.column)] as usize * term.step
    }

    /// Visits the path with each of `terms` in turn.
    #[inline]
    fn visit_batch(&mut self, terms: &[Term], base: usize, Visit { row, kind }: Visit) {
        let change = match kind {
            VisitKind::Register | VisitKind::Enter => 1,
            VisitKind::Audit => 0,
            VisitKind::Leave | VisitKind::Retire => -1,
        };
        let batch = TupleBatch { row, outer: &self.path[..self.depth], base, terms };
        let mut found = self.counts.visit(&self.grid, &batch, change);
        while found > 0 {
            found -= 1;
            let RareTuple { number, column, other_row } = self.counts.rare[found];
            match (kind, other_row) {
                (VisitKind::Register, _) => return,
                (VisitKind::Audit, Some(_)) | (VisitKind::Retire, None) => {}
                (VisitKind::Audit, None) => self.credit(row, column, 1, true),
                (VisitKind::Enter, None) => {
                    self.work += 16;
                    self.lost.win(number);
                    self.credit(row, column, self.lost.weight_of_held(number), true);
                }
                (VisitKind::Leave, None) => {
                    self.work += 16;
                    self.credit(row, column, self.lost.weight_of_held(number), false);
                    let columns = self.path[..self.depth].iter().copied().chain([column]);
                    self.lost.lose(number, columns.map(|column| self.grid.atom(row, column)));
                }
                (VisitKind::Enter | VisitKind::Leave, Some(other)) => {
                    self.credit(other, column, self.lost.weight_of_held(number), change < 0);
                }
                (VisitKind::Retire, Some(other)) => self.alone[other] += 1,
            }
        }
    }

    /// Records that `row` is now, or is no longer, the only one to hold the visited tuple.
    #[inline]
    fn credit(&mut self, row: usize, column: usize, weight: i64, is_alone: bool) {
        self.work += 12;
        let (count, weight) = if is_alone { (1, weight) } else { (-1, -weight) };
        let first = self.grid.at(row, ANCHOR);
        self.alone[row] += count;
        self.losses[first + column] += weight;
        let mut depth = 0;
        while depth < self.depth {
            self.losses[first + self.path[depth]] += weight;
            depth += 1;
        }
    }

    /// Credits the rows that alone hold a tuple of the path and `count` more columns under position
    /// `end`. It goes by tuples and not by rows, so a prefix is visited once however many share it.
    /// Line `self.depth` of `sharers` has those rows.
    fn audit(&mut self, family: &Numbering, count: usize, end: usize, walk: &mut AuditWalk) {
        let (depth, stride) = (self.depth, walk.sharers.stride);
        if count == 1 {
            return self.audit_batch(family.columns[end - 1], walk);
        }
        for position in count - 1..end {
            let column = family.columns[position];
            self.path[depth] = column;
            self.depth += 1;
            for atom in self.layout.atoms(column) {
                let (above, below) = walk.sharers[depth * stride..].split_at_mut(stride);
                let (holders, mut word, mut any) = (self.grid.holders.line(atom), 0, 0);
                while word < stride {
                    below[word] = above[word] & holders[word];
                    any |= below[word];
                    word += 1;
                }
                self.work += 4 + line_work(self.grid.rows);
                walk.budget.spend_to(self.work);
                if any != 0 && walk.budget.left() > 0 {
                    walk.outer_atom = atom;
                    self.audit(family, count - 1, position, walk);
                }
            }
            self.depth -= 1;
        }
    }

    /// Audits the path with each atom of the family up to column `last`.
    fn audit_batch(&mut self, last: usize, walk: &AuditWalk) {
        let (sharers, end) = (walk.sharers.line(self.depth), self.layout.atoms(last).end);
        self.work += 20 + 16 * line_work(end);
        for word in 0..end.div_ceil(WORD) {
            let mut atoms = walk.family_atoms[word];
            atoms &= Word::MAX >> (WORD * (word + 1)).saturating_sub(end);
            atoms &=
                self.essential.map_or(atoms, |pairs| pairs.partners.line(walk.outer_atom)[word]);
            let (rare, held) = self.grid.held_at_most_once(sharers, word, atoms);
            for atom in word_ones(rare & held).map(|bit| word * WORD + bit) {
                self.credit(self.grid.holder(sharers, atom), self.layout.column_of[atom], 1, true);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::model::{Family, Model};
    use crate::random::Random;
    use crate::solve::Solver;

    #[test]
    fn losses_match_a_recount_whether_tuples_are_counted_or_rows_compared() {
        for (factors, is_counting) in [(9, true), (110, false)] {
            let model = Model::of_widths(&vec![2; factors]);
            let families =
                [Family::new(0..factors, 2), Family::new([0, 3, 4, 8], 3), Family::new([5], 1)];
            let layout = ColumnLayout::new(&model, &families, &mut Solver::new(&model).unwrap());
            let random = &mut Random::new(0);
            let row = |_| (0..factors).map(|_| random.below(2) as LevelId).collect();
            let mut rows: Vec<Row> = (0..6).map(row).collect();
            let mut contributions =
                Contributions::new(&layout, None, &rows, Budget::new(0)).unwrap();
            assert_eq!(contributions.counts.is_counting(), is_counting);

            // Only tuples that the suite once held have a weight, so these changes are taken back.
            let changes = (0..20).map(|_| (random.below(5), random.below(factors))).collect_vec();
            for &(row, factor) in changes.iter().chain(&changes) {
                rows[row][factor] ^= 1;
                contributions.change(row, factor + 1, rows[row][factor]);
            }
            contributions.remove(5);

            let (mut losses, mut lost) = (vec![0; contributions.losses.len()], 0);
            for set in families
                .iter()
                .flat_map(|family| family.factors.iter().combinations(family.strength))
            {
                let tuple = |row: &usize| {
                    set.iter().fold(0, |tuple, &&factor| 2 * tuple + rows[*row][factor])
                };
                let holders = (0..5).into_group_map_by(tuple);
                lost += usize::from(!holders.contains_key(&tuple(&5)));
                for alone in holders.values().filter(|holders| holders.len() == 1) {
                    set.iter().for_each(|&&factor| {
                        losses[contributions.grid.at(alone[0], factor + 1)] += 1
                    });
                }
            }
            (0..6).for_each(|row| contributions.losses[contributions.grid.at(row, ANCHOR)] = 0);
            assert_eq!(
                (&*contributions.losses, contributions.lost.weights.len()),
                (&losses[..], lost)
            );
        }
    }
}
