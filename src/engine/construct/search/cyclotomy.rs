//! Arrays from the power residues of a prime (Colbourn, "Covering arrays from cyclotomy", 2010).
//!
//! Cell `(i, j)` is the logarithm of `i + j`, modulo the number of levels. Every large prime
//! works, and many small ones do, so each is checked. The array's symmetry takes any two columns
//! to one of a few pairs, and only the sets with those pairs need the check.

use itertools::{Itertools, iproduct};

use super::budget::Budget;
use super::{Method, Outcome};
use crate::engine::construct::array::{Array, Shape, cell};
use crate::engine::construct::field::is_prime;
use crate::engine::construct::planner::Planner;

/// Tries each size in rising order, so the first success is the last.
pub(super) struct Cyclotomy {
    shape: Shape,
    rows: usize,
}

impl Cyclotomy {
    /// With more levels, the first prime that works is far larger than other arrays.
    pub(super) fn all(shape: Shape) -> Vec<Self> {
        let rows = shape.factors.max(shape.least_rows());
        Vec::from_iter((shape.strength > 2 && shape.levels <= 4).then_some(Self { shape, rows }))
    }

    /// The array of `self.rows` rows, if there is one and it covers. It has each row once, or in
    /// all `shifts` of the levels.
    fn attempt(&self, shifts: usize, budget: &mut Budget, until: u64) -> Option<Array> {
        let Shape { levels, factors, strength } = self.shape;
        let prime = self.rows / shifts;
        let fits = prime * shifts == self.rows && prime >= factors && prime % levels == 1;
        if !fits || !is_prime(prime) {
            return None;
        }
        // Twice over, so that each column is a slice.
        let classes = classes(prime, levels).repeat(2);
        budget.spend(50 * prime);
        for second in (1..prime).unique_by(|&column| classes[column]) {
            for others in (1..prime).filter(|&column| column != second).combinations(strength - 2) {
                let mut is_seen = vec![false; self.shape.least_rows() / shifts];
                for row in 0..prime {
                    // Shifts make the first level free, and leave the differences from it.
                    let (first, shift) =
                        if shifts > 1 { (0, levels - classes[row]) } else { (classes[row], 0) };
                    let append = |number, column: &usize| {
                        number * levels + (classes[row + column] + shift) % levels
                    };
                    is_seen[others.iter().fold(append(first, &second), append)] = true;
                }
                budget.spend(50 + 2 * prime * strength);
                if is_seen.contains(&false) || !budget.allows(until) {
                    return None;
                }
            }
        }
        let row = |(shift, row): (usize, usize)| {
            classes[row..][..factors].iter().map(|class| cell((class + shift) % levels)).collect()
        };
        Some(iproduct!(0..shifts, 0..prime).map(row).collect())
    }
}

impl Method for Cyclotomy {
    fn setup(&self) -> u64 {
        self.shape.least_rows() as u64
    }

    fn doubt(&self, max_rows: usize, _: &mut Planner) -> Option<usize> {
        (self.rows <= max_rows).then_some(1)
    }

    fn run(&mut self, max_rows: usize, _: &mut Planner, budget: &mut Budget, work: u64) -> Outcome {
        let until = budget.spent() + work;
        let mut array = None;
        while array.is_none() && self.rows <= max_rows && budget.allows(until) {
            array = [1, self.shape.levels].into_iter().find_map(|n| self.attempt(n, budget, until));
            // A check that was cut short starts again on the next turn, which is longer.
            self.rows += usize::from(budget.allows(until));
            budget.spend(20);
        }
        Outcome { array, doubt: 1 }
    }
}

/// The logarithm of each residue, modulo `levels`. Zero counts as 1.
fn classes(prime: usize, levels: usize) -> Vec<usize> {
    let powers = |base: usize| {
        let next = |&power: &usize| Some(power * base % prime).filter(|&next| next != 1);
        std::iter::successors(Some(1), next).collect_vec()
    };
    let powers = (2..prime).map(powers).find(|powers| powers.len() == prime - 1);
    let mut classes = vec![0; prime];
    for (logarithm, residue) in powers.into_iter().flatten().enumerate() {
        classes[residue] = logarithm % levels;
    }
    classes
}
