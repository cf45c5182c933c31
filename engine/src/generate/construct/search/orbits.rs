//! The orbits of tuples under a group.
//!
//! An array that the group maps to itself covers either all of an orbit or none of it. The table
//! lists each tuple once for each of its columns, so that all that a cell takes part in is one
//! slice. It costs one walk over the tuples, and `t` entries for each.

use super::subsets::Subsets;
use super::symmetry::Permutation;
use crate::generate::construct::array::{Shape, binomial, power};
use crate::lists::Lists;

pub(super) type OrbitId = u16;

/// Stands where a column would meet itself. It is no orbit, and has no members.
pub(super) const NO_ORBIT: OrbitId = 0;

pub(super) struct Orbits {
    pub(super) shape: Shape,
    pub(super) subsets: Subsets,
    /// What each point adds to a context, at each position in it.
    offsets: Vec<Vec<usize>>,
    /// By column, then by context (the points of the other columns), then by the column's level.
    table: Vec<OrbitId>,
    entries_per_column: usize,
    /// Tuples of rising points, orbit after orbit.
    members: Vec<u16>,
    ends: Vec<usize>,
}

impl Orbits {
    /// The size of the table, which is also the work of filling it.
    pub(super) fn entries(shape: Shape) -> usize {
        let sets = binomial(shape.factors, shape.strength - 1).saturating_mul(shape.factors);
        sets.saturating_mul(shape.least_rows())
    }

    /// `None` if there are more orbits than an [`OrbitId`] can name.
    pub(super) fn new(shape: Shape, generators: &[Permutation]) -> Option<Self> {
        let Shape { levels, factors, strength } = shape;
        let offset = |position: usize, point: usize| {
            binomial(point / levels, position + 1) * shape.least_rows()
                + point % levels * power(levels, position + 1)
        };
        let offsets = |position| (0..factors * levels).map(|p| offset(position, p)).into_vec();
        let mut orbits = Self {
            shape,
            subsets: Subsets::new(factors, strength - 1),
            offsets: (0..strength - 1).map(offsets).into_vec(),
            table: vec![NO_ORBIT; Self::entries(shape)],
            entries_per_column: Self::entries(shape) / factors,
            members: Vec::new(),
            ends: vec![0, 0],
        };
        let offsets = |point| point / levels * orbits.entries_per_column + point % levels;
        let offsets: Vec<usize> = (0..factors * levels).map(offsets).into_vec();
        orbits.walk_all(&mut Vec::new(), generators, &offsets)?;
        Some(orbits)
    }

    /// Walks the orbit of each tuple that starts with `tuple`.
    fn walk_all(
        &mut self,
        tuple: &mut Vec<usize>,
        generators: &[Permutation],
        offsets: &[usize],
    ) -> Option<()> {
        let first = tuple.last().map_or(0, |&last| (last + 1).next_multiple_of(self.shape.levels));
        let context = self.context(tuple.iter().copied());
        for point in first..offsets.len() {
            tuple.push(point);
            if tuple.len() < self.shape.strength {
                self.walk_all(tuple, generators, offsets)?;
            } else if self.table[offsets[point] + context] == NO_ORBIT {
                self.walk(tuple.clone(), generators, offsets)?;
            }
            tuple.pop();
        }
        Some(())
    }

    /// Breadth first, with the orbit's members as the queue.
    fn walk(
        &mut self,
        mut tuple: Vec<usize>,
        generators: &[Permutation],
        offsets: &[usize],
    ) -> Option<()> {
        let orbit = OrbitId::try_from(self.len()).ok()?;
        let mut next = self.members.len();
        self.enter(&tuple, orbit, offsets);
        while next < self.members.len() {
            for generator in generators {
                for (image, &point) in tuple.iter_mut().zip(&self.members[next..]) {
                    *image = generator[point as usize];
                }
                tuple.sort_unstable();
                self.enter(&tuple, orbit, offsets);
            }
            next += tuple.len();
        }
        self.ends.push(next);
        Some(())
    }

    fn enter(&mut self, tuple: &[usize], orbit: OrbitId, offsets: &[usize]) {
        let mut context = self.context(tuple[1..].iter().copied());
        if self.table[offsets[tuple[0]] + context] != NO_ORBIT {
            return;
        }
        for (position, &point) in tuple.iter().enumerate() {
            self.table[offsets[point] + context] = orbit;
            self.members.push(point as u16);
            if let Some(offsets) = self.offsets.get(position) {
                context = context + offsets[point] - offsets[tuple[position + 1]];
            }
        }
    }

    /// Where these rising points, one fewer than a tuple has, start in a column's slice.
    pub(super) fn context(&self, points: impl Iterator<Item = usize>) -> usize {
        points.zip(&self.offsets).map(|(point, offsets)| offsets[point]).sum()
    }

    pub(super) fn of_column(&self, column: usize) -> &[OrbitId] {
        &self.table[column * self.entries_per_column..][..self.entries_per_column]
    }

    /// Counts [`NO_ORBIT`] too.
    pub(super) fn len(&self) -> usize {
        self.ends.len() - 1
    }

    pub(super) fn members(&self, orbit: usize) -> impl ExactSizeIterator<Item = &[u16]> {
        self.members[self.ends[orbit]..self.ends[orbit + 1]].chunks_exact(self.shape.strength)
    }
}
