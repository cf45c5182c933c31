//! The greedy pass's inner loops, in plain code. `vectors.rs` has quicker ones that give the same
//! answers.

use super::draft::{HeldStem, Piece};
use crate::bits::BitWord;

#[cfg(feature = "accelerated")]
pub(super) use super::vectors::{add_scores, next_in_all};
#[cfg(not(feature = "accelerated"))]
pub(super) use plain::{add_scores, next_in_all};

/// Closes the slots of a row's `stems` and `pieces`, in the lines that have every `step`th word.
pub(super) fn close(lines: &mut [BitWord], step: usize, mut stems: &[HeldStem], pieces: &[Piece]) {
    while let [stem, later @ ..] = stems {
        let mut pieces = &pieces[..stem.pieces];
        while let [Piece { word, cells }, rest @ ..] = pieces {
            lines[stem.start + *word * step] &= !*cells;
            pieces = rest;
        }
        stems = later;
    }
}

#[cfg(any(test, not(feature = "accelerated")))]
pub(super) mod plain {
    use super::{HeldStem, Piece};
    use crate::bits::{BitWord, WORD};

    /// Adds to each level's score the open slots of a row's `stems` and `pieces`.
    pub(in super::super) fn add_scores(
        lines: &[BitWord],
        mut stems: &[HeldStem],
        pieces: &[Piece],
        scores: &mut [u64],
    ) {
        let width = scores.len();
        while let [stem, later @ ..] = stems {
            let mut pieces = &pieces[..stem.pieces];
            while let [Piece { word, cells }, rest @ ..] = pieces {
                let (first, mut level) = (stem.start + *word * width, 0);
                while level < width {
                    scores[level] += (lines[first + level] & *cells).count_ones() as u64;
                    level += 1;
                }
                pieces = rest;
            }
            stems = later;
        }
    }

    /// The first bit in `from..end` that is set in each of the lines that begin at `starts`.
    pub(in super::super) fn next_in_all(
        lines: &[BitWord],
        starts: &[usize],
        from: usize,
        end: usize,
    ) -> Option<usize> {
        let (mut word, mut bits) = (from / WORD, BitWord::MAX << (from % WORD));
        while word * WORD < end {
            let mut starts = starts;
            while let [start, rest @ ..] = starts {
                bits &= lines[*start + word];
                starts = rest;
            }
            if bits != 0 {
                let bit = word * WORD + bits.trailing_zeros() as usize;
                return (bit < end).then_some(bit);
            }
            (word, bits) = (word + 1, BitWord::MAX);
        }
        None
    }
}
