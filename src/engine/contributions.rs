//! What each cell and each row of a suite alone contributes, and which tuples it has lost.
//!
//! Of the pairs of the rows `a0 b0 c0` and `a0 b0 c1`, the first row alone holds two: `(a0, c0)`
//! and `(b0, c0)`. Changing its `c` would lose both, and changing its `a` or its `b` one, so its
//! `losses` are 1, 1 and 2 while every weight is 1.
//!
//! As in FastCA (Lin, Cai, Luo, Lin and Zhang), these are kept up to date, so that a move is judged
//! without looking at a tuple. Making it visits the cell's own tuples.

use super::grid::Grid;
use super::layout::{ANCHOR, ColumnLayout, Numbering, Term};
use super::tuple_counts::{RareTuple, TupleBatch, TupleCounts};
use crate::model::{LevelId, Row};

/// Marks an infeasible tuple, which a row holds only half way through a change of several cells.
const IN_PASSING: u32 = u32::MAX;

pub(super) struct Contributions<'a> {
    layout: &'a ColumnLayout,
    pub(super) grid: Grid<'a>,
    counts: TupleCounts<'a>,
    /// By row, then column: the weight of the cell's tuples that no other row holds.
    pub(super) losses: Box<[i64]>,
    /// For each row, how many tuples only it holds.
    pub(super) alone: Box<[i64]>,
    pub(super) lost: LostTuples,
    /// A held tuple's weight above 1. For a lost one, its place in `lost`, counted from 1.
    extras: Box<[u32]>,
    /// The outer columns of the tuples being visited.
    path: Box<[usize]>,
    depth: usize,
    work: u64,
}

/// The tuples that the suite once held and holds no more.
#[derive(Default)]
pub(super) struct LostTuples {
    pub(super) weights: Vec<u32>,
    /// `stride` atoms for each, padded with the anchor.
    pub(super) atoms: Vec<u32>,
    pub(super) stride: usize,
    numbers: Vec<usize>,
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

impl LostTuples {
    pub(super) fn grow_heavier(&mut self) {
        let mut weights = &mut self.weights[..];
        while let [weight, rest @ ..] = weights {
            *weight += (*weight < IN_PASSING) as u32;
            weights = rest;
        }
    }
}

impl<'a> Contributions<'a> {
    pub(super) fn new(layout: &'a ColumnLayout, rows: &[Row]) -> Self {
        let stride = layout.families.iter().map(|family| family.strength).fold(2, usize::max);
        let mut contributions = Self {
            layout,
            grid: Grid::new(layout, rows),
            counts: TupleCounts::new(layout, rows.len()),
            losses: vec![0; rows.len() * layout.columns.len()].into(),
            alone: vec![0; rows.len()].into(),
            lost: LostTuples { stride, ..LostTuples::default() },
            extras: vec![0; layout.tuples].into(),
            path: vec![ANCHOR; stride].into(),
            depth: 0,
            work: 0,
        };
        if contributions.counts.is_counting() {
            (0..rows.len()).for_each(|row| contributions.visit_row(row, VisitKind::Register));
        }
        (0..rows.len()).for_each(|row| contributions.visit_row(row, VisitKind::Audit));
        contributions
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
                (VisitKind::Audit, None) => self.credit(row, column, 0, true),
                (VisitKind::Enter, None) => self.win(number, row, column),
                (VisitKind::Enter, Some(other)) => {
                    self.credit(other, column, self.extras[number], false)
                }
                (VisitKind::Leave, None) => self.lose(number, row, column),
                (VisitKind::Leave, Some(other)) => {
                    self.credit(other, column, self.extras[number], true)
                }
                (VisitKind::Retire, Some(other)) => self.alone[other] += 1,
            }
        }
    }

    /// Records that `row` is now, or is no longer, the only one to hold the visited tuple.
    #[inline]
    fn credit(&mut self, row: usize, column: usize, extra: u32, is_alone: bool) {
        self.work += 12;
        let weight = extra as i64 + 1;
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

    fn lose(&mut self, number: usize, row: usize, column: usize) {
        let extra = self.extras[number];
        self.credit(row, column, extra, false);
        if extra == IN_PASSING {
            self.extras[number] = 0;
            return;
        }
        self.work += 16;
        let LostTuples { weights, atoms, stride, numbers } = &mut self.lost;
        weights.push(extra + 1);
        numbers.push(number);
        atoms.push(self.grid.atom(row, column) as u32);
        for &outer in &self.path[..self.depth] {
            atoms.push(self.grid.atom(row, outer) as u32);
        }
        atoms.resize(numbers.len() * *stride, ANCHOR as u32);
        self.extras[number] = numbers.len() as u32;
    }

    fn win(&mut self, number: usize, row: usize, column: usize) {
        self.work += 16;
        let LostTuples { weights, atoms, stride, numbers } = &mut self.lost;
        self.extras[number] = match (self.extras[number] as usize).checked_sub(1) {
            None => IN_PASSING,
            Some(place) => {
                let last = numbers.len() - 1;
                self.extras[numbers[last]] = place as u32 + 1;
                numbers.swap_remove(place);
                atoms.copy_within(last * *stride.., place * *stride);
                atoms.truncate(last * *stride);
                weights.swap_remove(place) - 1
            }
        };
        self.credit(row, column, self.extras[number], true);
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
            let mut contributions = Contributions::new(&layout, &rows);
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
