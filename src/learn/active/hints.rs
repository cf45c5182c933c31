//! Tests made from hints: sequences that the user knows to get far into the code.
//!
//! A parser rejects nearly every sequence that is built blindly, but many that are close to a valid
//! one are valid too. So a hint is changed in one place, and its endings are tried from everywhere.

use std::collections::BTreeSet;

use covary_engine::{Error, ErrorKind};
use itertools::{chain, iproduct};

use crate::learn::table::{State, Symbol, Word};
use crate::text::grouped;

/// A hint costs the square of its length, and planning an experiment recurses along it.
const MAX_LENGTH: usize = 1_000;
/// Enough to overflow a short field. The limit of a wide one would take a state for each digit.
const MAX_REPEATS: usize = 8;

pub(super) fn check_length(length: usize) -> Result<(), Error> {
    if length <= MAX_LENGTH {
        return Ok(());
    }
    let message = format!(
        "a hint has {} symbols, and the limit is {}: give a shorter one of the same form",
        grouped(length),
        grouped(MAX_LENGTH)
    );
    Err(Error::new(ErrorKind::Limit, message))
}

/// The hint with one symbol left out, put in, replaced or repeated.
pub(super) fn edits(hint: &[Symbol], symbols: usize) -> impl Iterator<Item = Word> {
    let spliced = move |at: usize, removed: usize, new: &[Symbol]| {
        [&hint[..at], new, &hint[at + removed..]].concat()
    };
    chain!(
        (0..hint.len()).map(move |at| spliced(at, 1, &[])),
        iproduct!(0..=hint.len(), 0..symbols).map(move |(at, new)| spliced(at, 0, &[new])),
        iproduct!(0..hint.len(), 0..symbols).map(move |(at, new)| spliced(at, 1, &[new])),
        iproduct!(0..hint.len(), 2..=MAX_REPEATS).map(move |(at, times)| spliced(
            at,
            0,
            &[hint[at]; MAX_REPEATS][..times]
        )),
    )
}

/// Each suffix of a hint after each transition. A transition that the hypothesis takes for a dead
/// end shows itself only when the rest of a valid sequence follows.
pub(super) fn endings(
    hints: &[Word],
    access: &[(State, Word)],
    symbols: usize,
) -> impl Iterator<Item = Word> {
    let suffixes = hints.iter().flat_map(|hint| (0..hint.len()).map(|at| &hint[at..]));
    let shortest_first: BTreeSet<_> = suffixes.map(|suffix| (suffix.len(), suffix)).collect();
    iproduct!(shortest_first, access, 0..symbols)
        .map(|((_, suffix), (_, way), symbol)| [&way[..], &[symbol], suffix].concat())
}

/// About how many tests the [`edits`] and [`endings`] of the hints are, at most.
pub(super) fn tests(hints: &[Word], states: usize, symbols: usize) -> u64 {
    let length: u64 = hints.iter().map(|hint| hint.len() as u64).sum();
    length.saturating_mul(((states + 2) * symbols + MAX_REPEATS) as u64)
}
