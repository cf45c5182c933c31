//! Asks the SAT solver whether a suite of a given size exists.
//!
//! Tuples that are known to need a row each are pinned to one each, which spares the solver the
//! rows' symmetry. Other tuples are required only once an answer lacks them, and first those that
//! fit the fewest pinned rows, so a refutation mostly needs few.

use crate::budget::Budget;
use crate::generate::layout::{Column, ColumnLayout, Numbering};
use crate::lists::{Lists, PushAll, sort_by, sort_by_key};
use crate::model::{Cell, Model, Row};
use crate::solve::{Packed, Packing, Sketch, Solver};

/// The most literals in all the rows' copies of the clauses.
const MAX_LITERALS: usize = 1_000_000;

pub(super) struct ExactSearch<'a> {
    layout: &'a ColumnLayout,
    /// A complete suite, which shows the feasible tuples. Each row as its atoms, by column.
    known: Vec<Vec<usize>>,
    /// For each atom, how many of those rows hold it.
    commonness: Vec<u64>,
    /// For each atom, the rows whose pinned tuple does not rule it out.
    room: Vec<u64>,
    packing: Packing,
}

impl<'a> ExactSearch<'a> {
    /// The most rows that are asked about: one bit of a `u64` each.
    pub(super) const MAX_ROWS: usize = 64;

    /// `None` if the question is too large. No two of `pinned` may fit one row.
    pub(super) fn new(
        (model, layout): (&Model, &'a ColumnLayout),
        suite: &[Row],
        solver: &mut Solver,
        pinned: &[Vec<Cell>],
        rows: usize,
    ) -> Option<Self> {
        if rows > Self::MAX_ROWS || rows * solver.size() > MAX_LITERALS {
            return None;
        }
        let factors = layout.columns[1..].iter().map(|column| column.factor).into_sorted();
        let mut packing = Packing::new(solver, &factors, rows);
        let (mut room, mut sketch) = (vec![u64::MAX; layout.atom_count()], Sketch::default());
        for (row, cells) in pinned.iter().enumerate() {
            packing.pin(row, cells);
            solver.begin(&mut sketch, cells);
            solver.each_struck(&sketch, 0, |cell| {
                if let Some(atom) = layout.atom_of(cell) {
                    room[atom] &= !(1 << row);
                }
            });
        }
        let is_pinned =
            |factor| pinned.iter().any(|cells| cells.iter().any(|&(other, _)| other == factor));
        let mut switches = Vec::new();
        for (column, &Column { factor, .. }) in layout.columns.iter().enumerate().skip(1) {
            if model.factors[factor].width() == 2 && !is_pinned(factor) {
                let holds = |family: &Numbering| family.columns.binary_search(&column).is_ok();
                switches.push((layout.families.iter().map(holds).into_vec(), factor));
            }
        }
        sort_by(&mut switches, &|one, other| one.0.cmp(&other.0));
        for alike in switches.chunk_by(|one, other| one.0 == other.0) {
            packing.break_symmetry(&alike.iter().map(|&(_, factor)| factor).into_vec());
        }
        let known = suite.iter().map(|row| layout.row_atoms(row).into_vec()).into_vec();
        let mut commonness = vec![0; layout.atom_count()];
        for &atom in known.iter().flatten() {
            commonness[atom] += 1;
        }
        Some(Self { layout, known, commonness, room, packing })
    }

    /// Rows that it gives are a complete suite.
    pub(super) fn run(&mut self, solver: &mut Solver, budget: &mut Budget) -> Packed {
        loop {
            let rows = match self.packing.solve(budget) {
                Packed::Rows(rows) => rows,
                other => return other,
            };
            let mut holders = vec![0; self.layout.atom_count()];
            for (index, row) in rows.iter().enumerate() {
                for atom in self.layout.row_atoms(row) {
                    holders[atom] |= 1 << index;
                }
            }
            let mut lacking = Vec::new();
            for known in &self.known {
                for family in &self.layout.families {
                    let mut atoms = family.columns.iter().map(|&column| known[column]).into_vec();
                    sort_by_key(&mut atoms, |&atom| self.commonness[atom]);
                    let mut scan =
                        Scan { holders: &holders, room: &self.room, tuple: Vec::new(), best: None };
                    scan.extend(&atoms, family.strength, (u64::MAX, u64::MAX), budget);
                    lacking.push_all(scan.best.map(|(_, tuple)| tuple));
                }
            }
            if budget.is_spent() {
                return Packed::Unknown;
            }
            if lacking.is_empty() {
                let complete = |row: &Row| {
                    let cells = self.layout.columns[1..].iter().map(|c| (c.factor, row[c.factor]));
                    solver.complete(&cells.into_vec(), row).expect("the projection is exact")
                };
                return Packed::Rows(rows.iter().map(complete).into_vec());
            }
            for atoms in lacking.into_iter().into_set() {
                self.packing
                    .require(&atoms.iter().map(|&atom| self.layout.cell_of(atom)).into_vec());
            }
        }
    }
}

/// Looks among one known row's tuples for the one that an answer lacks and has least room for.
struct Scan<'a> {
    /// For each atom, the answer's rows that hold it.
    holders: &'a [u64],
    room: &'a [u64],
    tuple: Vec<usize>,
    /// With the number of rows that have room for it.
    best: Option<(u32, Vec<usize>)>,
}

impl Scan<'_> {
    /// Adds `count` of the `atoms` to the tuple so far, which has these `holders` and this `room`.
    fn extend(
        &mut self,
        atoms: &[usize],
        count: usize,
        (holders, room): (u64, u64),
        budget: &mut Budget,
    ) {
        budget.spend(5 + atoms.len());
        // By the last atom, so that of equals the tuple of the rarest atoms is found.
        for (last, &atom) in atoms.iter().enumerate().skip(count - 1) {
            let (holders, room) = (holders & self.holders[atom], room & self.room[atom]);
            if count > 1 && budget.left() > 0 {
                self.tuple.push(atom);
                self.extend(&atoms[..last], count - 1, (holders, room), budget);
                self.tuple.pop();
            } else if count == 1
                && holders == 0
                && self.best.as_ref().is_none_or(|&(least, _)| room.count_ones() < least)
            {
                self.best = Some((room.count_ones(), [&self.tuple[..], &[atom]].concat()));
            }
        }
    }
}
