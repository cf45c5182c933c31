//! Asks the SAT solver whether a suite of a given size exists.
//!
//! Tuples that are known to need a row each are pinned to one each, which spares the solver the
//! rows' symmetry. Other tuples are required only once an answer lacks them, so a refutation
//! mostly needs few.

use itertools::Itertools;

use crate::budget::Budget;
use crate::engine::layout::ColumnLayout;
use crate::model::{Cell, Row};
use crate::solve::{Packed, Packing, Solver};

/// The most literals in all the rows' copies of the clauses.
const MAX_LITERALS: usize = 1_000_000;

pub(super) struct ExactSearch<'a> {
    layout: &'a ColumnLayout,
    /// A complete suite, which shows the feasible tuples. Each row as its atoms, by column.
    known: Vec<Vec<usize>>,
    /// For each atom, how many of those rows hold it.
    commonness: Vec<u64>,
    packing: Packing,
}

impl<'a> ExactSearch<'a> {
    /// The most rows that are asked about: one bit of a `u64` each.
    pub(super) const MAX_ROWS: usize = 64;

    /// `None` if the question is too large. No two of `pinned` may fit one row.
    pub(super) fn new(
        layout: &'a ColumnLayout,
        suite: &[Row],
        solver: &Solver,
        pinned: &[Vec<Cell>],
        rows: usize,
    ) -> Option<Self> {
        if rows > Self::MAX_ROWS || rows * solver.size() > MAX_LITERALS {
            return None;
        }
        let mut packing = Packing::new(solver, rows);
        pinned.iter().enumerate().for_each(|(row, cells)| packing.pin(row, cells));
        let known = suite.iter().map(|row| layout.row_atoms(row).collect_vec()).collect_vec();
        let mut commonness = vec![0; layout.atom_count()];
        known.iter().flatten().for_each(|&atom| commonness[atom] += 1);
        Some(Self { layout, known, commonness, packing })
    }

    /// Rows that it gives are a complete suite.
    pub(super) fn run(&mut self, budget: &mut Budget) -> Packed {
        loop {
            let rows = match self.packing.solve(budget) {
                Packed::Rows(rows) => rows,
                other => return other,
            };
            let mut holders = vec![0; self.layout.atom_count()];
            for (index, row) in rows.iter().enumerate() {
                self.layout.row_atoms(row).for_each(|atom| holders[atom] |= 1 << index);
            }
            let mut lacking = Vec::new();
            for (known, family) in self.known.iter().cartesian_product(&self.layout.families) {
                let atoms = family.columns.iter().map(|&column| known[column]);
                let atoms = atoms.sorted_by_key(|&atom| self.commonness[atom]).collect_vec();
                lacking.extend(first_lacking(&atoms, family.strength, u64::MAX, &holders, budget));
            }
            if budget.is_spent() {
                return Packed::Unknown;
            }
            if lacking.is_empty() {
                return Packed::Rows(rows);
            }
            for atoms in lacking.into_iter().sorted_unstable().dedup() {
                self.packing
                    .require(&atoms.iter().map(|&atom| self.layout.cell_of(atom)).collect_vec());
            }
        }
    }
}

/// The first `count` of the `atoms` that none of the `rows` holds together, if `budget` lasts.
fn first_lacking(
    atoms: &[usize],
    count: usize,
    rows: u64,
    holders: &[u64],
    budget: &mut Budget,
) -> Option<Vec<usize>> {
    budget.spend(5 + atoms.len());
    if count == 1 {
        return atoms.iter().find(|&&atom| rows & holders[atom] == 0).map(|&atom| vec![atom]);
    }
    // By the last atom, so that the rarest atoms are tried together first.
    (count - 1..atoms.len()).find_map(|last| {
        let rows = Some(rows & holders[atoms[last]]).filter(|_| budget.left() > 0)?;
        let others = first_lacking(&atoms[..last], count - 1, rows, holders, budget)?;
        Some([others, vec![atoms[last]]].concat())
    })
}
