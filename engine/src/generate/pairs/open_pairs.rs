//! The pairs that no row holds yet.

use super::pair_set::PairSet;
use crate::bits::{BitWord, WORD, count_ones, has};
use crate::cores;
use crate::lists::Lists;

pub(super) struct OpenPairs {
    /// For each atom, the words of its line of partners that are not empty. Soon they are few.
    partners: Vec<Vec<(usize, BitWord)>>,
    /// For each atom, how many partners it has.
    pub(super) degrees: Vec<u32>,
}

impl OpenPairs {
    pub(super) fn new(pairs: &PairSet, atoms: usize) -> Self {
        let lines = || (0..atoms).map(|atom| pairs.partners.line(atom));
        Self {
            partners: lines().map(|line| line.iter().copied().enumerate().into_vec()).into_vec(),
            degrees: lines().map(|line| count_ones(line) as u32).into_vec(),
        }
    }

    /// The pair must be open.
    pub(super) fn remove(&mut self, one: usize, other: usize) {
        for (atom, partner) in [(one, other), (other, one)] {
            let words = &mut self.partners[atom];
            let place = words.partition_point(|&(word, _)| word < partner / WORD);
            words[place].1 &= !(1 << (partner % WORD));
            self.degrees[atom] -= 1;
        }
    }

    /// Calls `visit` with each atom `among` those of a line whose pair with `atom` is open.
    #[inline]
    pub(super) fn each_partner(
        &self,
        atom: usize,
        among: &[BitWord],
        mut visit: impl FnMut(usize),
    ) {
        let mut words = &self.partners[atom][..];
        while let [(word, open), rest @ ..] = words {
            let mut bits = *open & among[*word];
            while bits != 0 {
                visit(*word * WORD + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
            words = rest;
        }
    }

    /// Closes the pairs among the atoms of a `row`.
    pub(super) fn close(&mut self, row: &[BitWord]) {
        let words: usize = self.partners.iter().map(Vec::len).sum();
        let size = self.partners.len().div_ceil(cores::parts_for(2 * words as u64));
        let parts = self.partners.chunks_mut(size).zip(self.degrees.chunks_mut(size));
        let mut parts = (0..).step_by(size).zip(parts).into_vec();
        cores::on_workers(parts.len(), &mut || {
            cores::each(&mut parts, &|(first, (partners, degrees))| {
                close(*first, partners, degrees, row)
            });
        });
    }
}

/// As [`OpenPairs::close`], for the atoms from the `first` on.
#[cfg_attr(feature = "accelerated", multiversion::multiversion(targets("x86_64+popcnt+bmi1")))]
fn close(
    first: usize,
    partners: &mut [Vec<(usize, BitWord)>],
    degrees: &mut [u32],
    row: &[BitWord],
) {
    for atom in 0..partners.len() {
        if degrees[atom] == 0 || !has(row, first + atom) {
            continue;
        }
        let (words, mut next, mut kept, mut closed) = (&mut partners[atom][..], 0, 0, 0);
        while next < words.len() {
            let (word, open) = words[next];
            closed += (open & row[word]).count_ones();
            words[kept] = (word, open & !row[word]);
            kept += (open & !row[word] != 0) as usize;
            next += 1;
        }
        partners[atom].truncate(kept);
        degrees[atom] -= closed;
    }
}
