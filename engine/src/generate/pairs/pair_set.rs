//! Sets of pairs, as a symmetric matrix over the atoms.

use crate::bits::{BitMatrix, each_one, remove_all};
use crate::generate::layout::ColumnLayout;
use crate::solve::{Sketch, Solver};

#[derive(Clone)]
pub(in crate::generate) struct PairSet {
    /// For each atom, those that it is paired with.
    pub(in crate::generate) partners: BitMatrix,
}

impl PairSet {
    /// Every pair, but for those where one atom rules out the other by propagation.
    pub(in crate::generate) fn plausible(layout: &ColumnLayout, solver: &mut Solver) -> Self {
        let atoms = layout.atom_count();
        let mut pairs = Self { partners: BitMatrix::new(atoms, atoms) };
        for atom in 1..atoms {
            let same_column = layout.atoms(layout.column_of[atom]);
            pairs.partners.bits_mut(atom)[1..same_column.start].fill(true);
            pairs.partners.bits_mut(atom)[same_column.end..atoms].fill(true);
        }
        let mut sketch = Sketch::default();
        for atom in 1..atoms {
            solver.begin(&mut sketch, &[layout.cell_of(atom)]);
            solver.each_struck(&sketch, 0, |cell| {
                if let Some(other) = layout.atom_of(cell) {
                    pairs.remove(atom, other);
                }
            });
        }
        pairs
    }

    #[inline]
    pub(super) fn remove(&mut self, one: usize, other: usize) {
        self.partners.remove(one, other);
        self.partners.remove(other, one);
    }

    /// Those of the feasible pairs that no other implies. A suite that holds them holds all.
    ///
    /// If `child` implies `parent`, a row with `(child, x)` has `(parent, x)` too. Of two atoms
    /// that imply each other, the earlier is kept.
    pub(in crate::generate) fn essential(&self, layout: &ColumnLayout) -> Self {
        let (feasible, mut kept) = (&self.partners, self.partners.clone());
        let atoms = layout.atom_count();
        let mut impliers = BitMatrix::new(1, atoms);
        let implies = |child: usize, parent: usize| {
            let mut rivals = layout.atoms(layout.column_of[parent]);
            rivals.all(|rival| feasible.has(child, rival) == (rival == parent))
        };
        for column in 1..layout.columns.len() {
            // The atoms that go with at least one of the column's, and with at least two.
            let mut seen = BitMatrix::new(2, atoms);
            for atom in layout.atoms(column) {
                let (once, twice) = seen.split_at_mut(feasible.stride);
                for ((once, twice), line) in once.iter_mut().zip(twice).zip(feasible.line(atom)) {
                    *twice |= *once & line;
                    *once |= line;
                }
            }
            for parent in layout.atoms(column) {
                impliers.copy_from_slice(feasible.line(parent));
                remove_all(&mut impliers, seen.line(1));
                each_one(&impliers, |child| {
                    if child < parent || !implies(parent, child) {
                        remove_all(kept.line_mut(parent), feasible.line(child));
                    }
                });
            }
        }
        let mut partners = BitMatrix::new(atoms, atoms);
        for atom in 1..atoms {
            each_one(kept.line(atom), |other| {
                if kept.has(other, atom) {
                    partners.insert(atom, other);
                }
            });
        }
        Self { partners }
    }
}
