//! The loops of `scoring.rs`, shaped so that the compiler turns them into vector instructions.
//!
//! Each is compiled twice on x86-64, and the processor's features choose at run time. Every
//! 64-bit Arm processor has NEON, so there one version is enough.

use multiversion::multiversion;

use super::draft::Piece;
use super::draft::{CHUNK, HeldStem};
use crate::bits::{BitWord, WORD};

/// The most levels whose scores stay in registers.
const LANES: usize = 16;

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub(super) fn add_scores(
    lines: &[BitWord],
    stems: &[HeldStem],
    pieces: &[Piece],
    scores: &mut [u64],
) {
    let (width, mut first) = (scores.len(), 0);
    for scores in scores.chunks_mut(LANES) {
        let lines = &lines[first..];
        macro_rules! by_lanes {
            ($($lanes:literal)*) => {
                match scores.len() {
                    $($lanes => add_lanes::<$lanes>(lines, width, stems, pieces, scores),)*
                    _ => add_lanes::<LANES>(lines, width, stems, pieces, scores),
                }
            };
        }
        by_lanes!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
        first += LANES;
    }
}

/// Scores the first `N` of `width` levels.
#[inline(always)]
fn add_lanes<const N: usize>(
    lines: &[BitWord],
    width: usize,
    stems: &[HeldStem],
    pieces: &[Piece],
    scores: &mut [u64],
) {
    let mut sums = [0; N];
    for stem in stems {
        for piece in &pieces[..stem.pieces] {
            let first = stem.start + piece.word * width;
            for (sum, word) in sums.iter_mut().zip(&lines[first..first + N]) {
                *sum += u64::from((word & piece.cells).count_ones());
            }
        }
    }
    for (score, sum) in scores.iter_mut().zip(sums) {
        *score += sum;
    }
}

/// The lines are whole chunks long.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub(super) fn next_in_all(
    lines: &[BitWord],
    starts: &[usize],
    from: usize,
    end: usize,
) -> Option<usize> {
    for first in (from / WORD / CHUNK * CHUNK..end.div_ceil(WORD)).step_by(CHUNK) {
        let mut chunk = [BitWord::MAX; CHUNK];
        for start in starts {
            for (bits, word) in chunk.iter_mut().zip(&lines[start + first..][..CHUNK]) {
                *bits &= word;
            }
        }
        if chunk.iter().fold(0, |any, bits| any | bits) == 0 {
            continue;
        }
        for (word, bits) in (first..).zip(chunk).filter(|&(word, _)| word >= from / WORD) {
            let bits =
                if word == from / WORD { bits & BitWord::MAX << (from % WORD) } else { bits };
            if bits != 0 {
                return Some(word * WORD + bits.trailing_zeros() as usize).filter(|&bit| bit < end);
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::super::scoring::plain;
    use super::*;
    use crate::random::Random;

    #[test]
    fn scores_equal_the_plain_ones() {
        let random = &mut Random::new(0);
        for width in 1..=40 {
            let lines = (0..50 * width).map(|_| random.bits() as BitWord).collect_vec();
            let pieces =
                (0..9).map(|word| Piece { word, cells: random.bits() as BitWord }).collect_vec();
            let stem = |_| HeldStem { start: random.below(42) * width, pieces: random.below(10) };
            let stems = (0..20).map(stem).collect_vec();
            let (mut quick, mut expected) = (vec![1; width], vec![1; width]);
            add_scores(&lines, &stems, &pieces, &mut quick);
            plain::add_scores(&lines, &stems, &pieces, &mut expected);
            assert_eq!(quick, expected, "{width} levels");
        }
    }

    #[test]
    fn room_is_found_where_the_plain_search_finds_it() {
        let (random, stride) = (&mut Random::new(0), 3 * CHUNK);
        let lines = (0..12 * stride).map(|_| random.bits() as BitWord).collect_vec();
        for _ in 0..2_000 {
            let starts = (0..=random.below(12)).map(|line| line * stride).collect_vec();
            let end = random.below(stride * WORD + 1);
            let from = random.below(end + 1);
            let expected = plain::next_in_all(&lines, &starts, from, end);
            assert_eq!(next_in_all(&lines, &starts, from, end), expected);
        }
    }
}
