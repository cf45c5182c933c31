//! What each cell and each row of a suite alone contributes, and which tuples it has lost.
//!
//! As in FastCA (Lin, Cai, Luo, Lin and Zhang), the cost of changing a cell is kept up to date, so
//! that a move is judged without looking at a tuple. Making it visits the cell's own tuples.

use super::census::{Census, Run, Scarce};
use super::grid::Grid;
use super::layout::{ANCHOR, Layout, Numbering, Term};
use crate::model::{LevelId, Row};

/// Marks an infeasible tuple, which a row holds only half way through a change of several cells.
const IN_PASSING: u32 = u32::MAX;

pub(super) struct Tally<'a> {
    layout: &'a Layout,
    pub(super) grid: Grid<'a>,
    census: Census<'a>,
    /// By row, then column: the weight of the cell's tuples that no other row holds.
    pub(super) losses: Box<[i64]>,
    /// For each row, how many tuples only it holds.
    pub(super) alone: Box<[i64]>,
    pub(super) lost: Lost,
    /// A held tuple's weight above 1. For a lost one, its place in `lost`, counted from 1.
    extras: Box<[u32]>,
    /// The outer columns of the tuples being visited.
    path: Box<[usize]>,
    depth: usize,
    work: u64,
}

/// The tuples that the suite once held and holds no more.
#[derive(Default)]
pub(super) struct Lost {
    pub(super) weights: Vec<u32>,
    /// `stride` atoms for each, padded with the anchor.
    pub(super) atoms: Vec<u32>,
    pub(super) stride: usize,
    numbers: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Visit {
    row: usize,
    purpose: Purpose,
}

#[derive(Clone, Copy)]
enum Purpose {
    /// Tells the census of a row that is there from the start.
    Register,
    /// Credits such a row, once the census knows them all.
    Audit,
    Enter,
    Leave,
    /// Leaves for good, and keeps only `alone` up to date.
    Retire,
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
        let stride = layout.families.iter().map(|family| family.strength).fold(2, usize::max);
        let mut tally = Self {
            layout,
            grid: Grid::new(layout, rows),
            census: Census::new(layout, rows.len()),
            losses: vec![0; rows.len() * layout.columns.len()].into(),
            alone: vec![0; rows.len()].into(),
            lost: Lost { stride, ..Lost::default() },
            extras: vec![0; layout.tuples].into(),
            path: vec![ANCHOR; stride].into(),
            depth: 0,
            work: 0,
        };
        if tally.census.is_counting() {
            (0..rows.len()).for_each(|row| tally.visit_row(row, Purpose::Register));
        }
        (0..rows.len()).for_each(|row| tally.visit_row(row, Purpose::Audit));
        tally
    }

    pub(super) fn work(&self) -> u64 {
        self.work + self.census.work
    }

    /// Takes a row out, and lists the tuples lost.
    pub(super) fn remove(&mut self, row: usize) {
        self.visit_row(row, Purpose::Leave);
        self.grid.flip_row(row);
    }

    /// Takes a row out more quickly. After this only `alone` is right.
    pub(super) fn retire(&mut self, row: usize) {
        self.visit_row(row, Purpose::Retire);
        self.grid.flip_row(row);
    }

    pub(super) fn change(&mut self, row: usize, column: usize, level: LevelId) {
        self.visit_cell(column, Visit { row, purpose: Purpose::Leave });
        self.grid.set(row, column, level);
        self.visit_cell(column, Visit { row, purpose: Purpose::Enter });
    }

    fn visit_row(&mut self, row: usize, purpose: Purpose) {
        for family in &self.layout.families {
            self.below(
                family,
                family.strength,
                family.columns.len(),
                family.offset,
                Visit { row, purpose },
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
            0 => self.run(terms, number, visit),
            1 => self.run(&terms[..end], number, visit),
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
            self.run(&terms[own + 1..end], number, visit);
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
    fn run(&mut self, terms: &[Term], base: usize, Visit { row, purpose }: Visit) {
        let change = match purpose {
            Purpose::Register | Purpose::Enter => 1,
            Purpose::Audit => 0,
            Purpose::Leave | Purpose::Retire => -1,
        };
        let run = Run { row, outer: &self.path[..self.depth], base, terms };
        let mut found = self.census.visit(&self.grid, &run, change);
        while found > 0 {
            found -= 1;
            let Scarce { number, column, other_row } = self.census.scarce[found];
            match (purpose, other_row) {
                (Purpose::Register, _) => return,
                (Purpose::Audit, Some(_)) | (Purpose::Retire, None) => {}
                (Purpose::Audit, None) => self.credit(row, column, 0, true),
                (Purpose::Enter, None) => self.win(number, row, column),
                (Purpose::Enter, Some(other)) => {
                    self.credit(other, column, self.extras[number], false)
                }
                (Purpose::Leave, None) => self.lose(number, row, column),
                (Purpose::Leave, Some(other)) => {
                    self.credit(other, column, self.extras[number], true)
                }
                (Purpose::Retire, Some(other)) => self.alone[other] += 1,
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
        let Lost { weights, atoms, stride, numbers } = &mut self.lost;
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
        let Lost { weights, atoms, stride, numbers } = &mut self.lost;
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
            let layout = Layout::new(&model, &families, &mut Solver::new(&model).unwrap());
            let random = &mut Random::new(0);
            let row = |_| (0..factors).map(|_| random.below(2) as LevelId).collect();
            let mut rows: Vec<Row> = (0..6).map(row).collect();
            let mut tally = Tally::new(&layout, &rows);
            assert_eq!(tally.census.is_counting(), is_counting);

            // Only tuples that the suite once held have a weight, so these changes are taken back.
            let changes = (0..20).map(|_| (random.below(5), random.below(factors))).collect_vec();
            for &(row, factor) in changes.iter().chain(&changes) {
                rows[row][factor] ^= 1;
                tally.change(row, factor + 1, rows[row][factor]);
            }
            tally.remove(5);

            let (mut losses, mut lost) = (vec![0; tally.losses.len()], 0);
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
                    set.iter()
                        .for_each(|&&factor| losses[tally.grid.at(alone[0], factor + 1)] += 1);
                }
            }
            (0..6).for_each(|row| tally.losses[tally.grid.at(row, ANCHOR)] = 0);
            assert_eq!((&*tally.losses, tally.lost.weights.len()), (&losses[..], lost));
        }
    }
}
