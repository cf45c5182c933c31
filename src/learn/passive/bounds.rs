//! How far a search may go, and the account of how far it went.

use std::fmt;
use std::time::Duration;

use covary_engine::{Error, ErrorKind};

use super::dfa::ACCEPTED;
use crate::learn::table::{START, TransitionTable};
use crate::text::{counted, grouped};

const MAX_LENGTH: usize = 1_000;
const MAX_SEQUENCES: u64 = 1_000_000_000_000;
const DEFAULT_SEQUENCES: u64 = 100_000;
const DEFAULT_LENGTH: usize = 32;

#[derive(Debug, Clone)]
pub(super) struct Bounds {
    pub(super) max_length: Option<usize>,
    pub(super) max_sequences: Option<u64>,
    pub(super) time: Option<Duration>,
    pub(super) random_tests: u64,
    pub(super) seed: u64,
    pub(super) max_questions: usize,
    pub(super) failure_is_final: bool,
}

impl Default for Bounds {
    fn default() -> Self {
        Self {
            max_length: None,
            max_sequences: None,
            time: None,
            random_tests: 0,
            seed: 0,
            max_questions: 3,
            failure_is_final: false,
        }
    }
}

impl Bounds {
    /// Refuses a search that would never end.
    pub(super) fn check(&self, dfa: &TransitionTable) -> Result<(), Error> {
        let Some(length) = self.max_length else { return Ok(()) };
        let message = if length > MAX_LENGTH {
            format!("max_length = {length} is past the limit of {}", grouped(MAX_LENGTH))
        } else if self.max_sequences.is_none()
            && self.time.is_none()
            && self.longest(dfa, length, MAX_SEQUENCES) < length
        {
            format!(
                "max_length = {length} is past the limit of {} sequences: lower it, or set \
                 `max_sequences` or `search_time`",
                grouped(MAX_SEQUENCES)
            )
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::Limit, message))
    }

    /// The length at which the exhaustive search ends, unless another bound ends it first.
    pub(super) fn length(&self, dfa: &TransitionTable) -> usize {
        match self.max_length {
            Some(length) => length,
            None if self.max_sequences.is_some() => MAX_LENGTH,
            None if self.time.is_some() && self.random_tests == 0 => MAX_LENGTH,
            None => self.longest(dfa, DEFAULT_LENGTH, DEFAULT_SEQUENCES),
        }
    }

    /// The greatest length, up to `limit`, that a search reaches within `budget` sequences.
    fn longest(&self, dfa: &TransitionTable, limit: usize, budget: u64) -> usize {
        let goes_on = |output| !self.failure_is_final || output == Some(ACCEPTED);
        let mut prefixes = vec![0; dfa.states()];
        prefixes[START] = u64::from(goes_on(dfa.empty));
        let mut total = 0;
        for length in 0..limit {
            total += prefixes.iter().sum::<u64>() * dfa.symbols as u64;
            if total > budget {
                return length;
            }
            let mut longer = vec![0; dfa.states()];
            for (state, _, step) in dfa.transitions().filter(|t| goes_on(Some(t.2.output))) {
                longer[step.next] += prefixes[state];
            }
            prefixes = longer;
        }
        limit
    }
}

/// What ended a search early.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum EarlyStop {
    Count,
    Time,
    Questions,
}

/// The sequences that a search ran, besides the empty one.
#[derive(Debug, Clone, Default)]
pub(super) struct SearchReach {
    /// The last length that was finished, and the sequences up to it.
    pub(super) length: usize,
    pub(super) whole: u64,
    /// The sequences of the next length.
    pub(super) partial: u64,
    /// Whether any were left out for extending a rejected sequence.
    pub(super) pruned: bool,
    pub(super) random: u64,
    pub(super) longest_random: usize,
    pub(super) stopped: Option<EarlyStop>,
}

impl SearchReach {
    pub(super) fn finish(&mut self, length: usize) {
        self.length = length;
        self.whole += std::mem::take(&mut self.partial);
    }
}

/// The account of a search without a mismatch.
impl fmt::Display for SearchReach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("no mismatch in the empty sequence")?;
        if self.whole > 0 {
            let (whole, length) = (counted(self.whole, "sequence"), self.length);
            if self.pruned {
                write!(f, ", nor in the {whole} of length 1 to {length} with no rejected prefix")?;
            } else {
                write!(f, ", nor in all {whole} of length 1 to {length}")?;
            }
        }
        if self.partial > 0 {
            write!(
                f,
                ", nor in the first {} of length {}",
                grouped(self.partial),
                self.length + 1
            )?;
        }
        if self.random > 0 {
            let random = counted(self.random, "random sequence");
            write!(f, ", nor in {random} of length {} or less", self.longest_random)?;
        }
        if self.pruned {
            f.write_str("; extensions of rejected sequences were skipped, as failure is final")?;
        }
        match self.stopped {
            Some(EarlyStop::Count) => f.write_str("; stopped at max_sequences"),
            Some(EarlyStop::Time) => f.write_str("; stopped when the time was up"),
            Some(EarlyStop::Questions) | None => Ok(()),
        }
    }
}
