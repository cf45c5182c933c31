//! Arrays from the power residues of a prime (Colbourn, "Covering arrays from cyclotomy", 2010).
//!
//! Cell `(i, j)` is the logarithm of `i + j`, modulo the number of levels. Every large prime
//! works, and many small ones do, so each is checked. The array's symmetry takes any two columns
//! to one of a few pairs, and only the sets with those pairs need the check.

use itertools::{Itertools, iproduct};

use super::blueprint::{Blueprint, BlueprintKind};
use super::method::{Method, TurnResult};
use crate::budget::Budget;
use crate::generate::construct::array::{Array, Shape, cell, power};
use crate::generate::construct::field::is_prime;
use crate::generate::construct::planner::Planner;
use crate::lists::Lists;
use crate::random::Random;

/// Tries each size in rising order, so the first success is the last.
pub(super) struct Cyclotomy {
    shape: Shape,
    rows: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Translates {
    /// One row for each residue.
    Plain,
    /// Each of those with every shift of the levels.
    Shifted,
    ShiftedWithConstants,
}

impl Cyclotomy {
    /// For pairs, products are smaller.
    pub(super) fn all(shape: Shape) -> Vec<Self> {
        let rows = shape.factors.max(shape.least_rows());
        Vec::from_iter((shape.strength > 2).then_some(Self { shape, rows }))
    }

    /// The array of `self.rows` rows in this form, if there is one and it covers.
    fn attempt(&self, form: Translates, budget: &mut Budget, until: u64) -> Option<Blueprint> {
        let Shape { levels, factors, .. } = self.shape;
        let (shifts, constants) = match form {
            Translates::Plain => (1, 0),
            Translates::Shifted => (levels, 0),
            Translates::ShiftedWithConstants => (levels, levels),
        };
        let prime = (self.rows - constants) / shifts;
        let fits = prime * shifts + constants == self.rows && prime >= factors;
        if !fits || prime % levels != 1 || !is_prime(prime) {
            return None;
        }
        let classes = classes(prime, levels);
        budget.spend(50 * prime);
        // Multiplying takes a column to any other of its class, so one stands for them all.
        let mut others = (1..prime).into_vec();
        while let Some(second) = others.pop() {
            for mut columns in others.iter().copied().combinations(self.shape.strength - 2) {
                columns.push(second);
                if !self.covers(form, &classes, &columns, budget) || !budget.allows(until) {
                    return None;
                }
            }
            others.retain(|&column| classes[column] != classes[second]);
        }
        let (shape, settings) = (self.shape, vec![prime, shifts, constants]);
        Some(Blueprint { shape, kind: BlueprintKind::Cyclotomy, settings, words: Vec::new() })
    }

    /// Whether column 0 and these `columns` hold every tuple.
    fn covers(
        &self,
        form: Translates,
        classes: &[usize],
        columns: &[usize],
        budget: &mut Budget,
    ) -> bool {
        let (levels, is_plain) = (self.shape.levels, form == Translates::Plain);
        let mut is_seen = vec![false; power(levels, columns.len() + usize::from(is_plain))];
        is_seen[0] = form == Translates::ShiftedWithConstants;
        let mut unseen = is_seen.len() - usize::from(is_seen[0]);
        let last_needed = (0..classes.len() / 2).position(|row| {
            // With all shifts at hand, only the differences from the first level matter.
            let shift = if is_plain { 0 } else { levels - classes[row] };
            let level = |column: usize| (classes[row + column] + shift) % levels;
            let tuple = columns.iter().fold(level(0), |n, &column| n * levels + level(column));
            unseen -= usize::from(!std::mem::replace(&mut is_seen[tuple], true));
            unseen == 0
        });
        budget.spend(30 + last_needed.unwrap_or(classes.len() / 2) * self.shape.strength);
        last_needed.is_some()
    }
}

impl Method for Cyclotomy {
    fn setup(&self) -> u64 {
        self.shape.least_rows() as u64
    }

    fn doubt(&self, max_rows: usize, _: &mut Planner) -> Option<usize> {
        (self.rows <= max_rows).then_some(1)
    }

    fn run(
        &mut self,
        max_rows: usize,
        _: &mut Planner,
        budget: &mut Budget,
        _: &mut Random,
        work: u64,
    ) -> TurnResult {
        let until = budget.spent() + work;
        let mut found = None;
        while found.is_none() && self.rows <= max_rows && budget.allows(until) {
            found = [Translates::Plain, Translates::Shifted, Translates::ShiftedWithConstants]
                .into_iter()
                .find_map(|form| self.attempt(form, budget, until));
            // A check that was cut short starts again on the next turn, which is longer.
            self.rows += usize::from(budget.allows(until));
            budget.spend(20);
        }
        TurnResult { array: found.map(|found| (found.clone(), build(&found))), doubt: Some(1) }
    }
}

pub(super) fn build(Blueprint { shape, settings, .. }: &Blueprint) -> Array {
    let (Shape { levels, factors, .. }, &[prime, shifts, constants]) = (*shape, &settings[..])
    else {
        unreachable!("an attempt gives three settings")
    };
    let classes = classes(prime, levels);
    let row = |(shift, row): (usize, usize)| {
        classes[row..][..factors].iter().map(|class| cell((class + shift) % levels)).into_vec()
    };
    let constants = (0..constants).map(|level| vec![cell(level); factors]);
    iproduct!(0..shifts, 0..prime).map(row).followed_by(constants)
}

/// The logarithm of each residue, modulo `levels`. Zero counts as 1. They come twice over, so that
/// each row is a slice.
fn classes(prime: usize, levels: usize) -> Vec<usize> {
    let powers = |base: usize| {
        let next = |&power: &usize| Some(power * base % prime).filter(|&next| next != 1);
        std::iter::successors(Some(1), next).into_vec()
    };
    let powers = (2..prime).map(powers).find(|powers| powers.len() == prime - 1);
    let mut classes = vec![0; prime];
    for (logarithm, residue) in powers.into_iter().flatten().enumerate() {
        classes[residue] = logarithm % levels;
    }
    classes.repeat(2)
}
