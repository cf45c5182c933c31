//! The random cases of one run, which take the styles in turn and avoid what has already run.
//!
//! The most telling values are few, so independent draws would spend much of a run on repeats.
//! Where the body rejects most cases, those that it took are the best guide to more.

use std::collections::HashSet;

use covary_engine::{Random, Row};

use super::making::{Aim, Case, Seeding};
use super::passed::PassedCases;
use crate::space::choice::{PLAIN_TURN, TURNS};
use crate::space::layout::Layout;

/// Each case earns this many draws more, which bounds their cost once a type has no new values.
const REDRAWS_PER_CASE: usize = 2;
/// After so many repeats a style gives its turn to the next.
const REPEATS_PER_TURN: usize = 4;
/// A case with more elements than this hardly comes twice, and is costly to remember.
const MOST_ELEMENTS: usize = 16;

#[derive(Default)]
pub(crate) struct FreshCases {
    turn: Option<usize>,
    redraws_left: usize,
    seen: HashSet<u64>,
    passed: PassedCases,
    /// How many more of the independent draws were rejected than passed.
    rejected_lead: isize,
}

impl FreshCases {
    /// A case on the user's levels in `row`. Its values may be of any of covary's classes.
    pub(crate) fn draw(
        &mut self,
        layout: &Layout,
        row: Row,
        is_row_fixed: bool,
        wants_plain: bool,
        random: &mut Random,
    ) -> Case {
        // The parts of a divided run may have only a few cases each, so each starts anywhere.
        let next = self.turn.map_or_else(|| random.below(TURNS), |last| last + 1);
        let is_guided =
            !wants_plain && !is_row_fixed && self.rejected_lead > 0 && random.below(3) > 0;
        let turn = if wants_plain { PLAIN_TURN } else { *self.turn.insert(next) };
        self.redraws_left += REDRAWS_PER_CASE;
        let mut repeats = 0;
        loop {
            let (row, aim) = match is_guided.then(|| self.passed.pick(random)).flatten() {
                Some((row, record)) => (row, Aim::Nearby(record)),
                None => (row.clone(), Aim::Style(turn + repeats / REPEATS_PER_TURN)),
            };
            let (case, elements) = layout.seeded(Seeding { row, aim, seed: random.bits() });
            let is_new = match &case.record {
                Ok(record) if elements <= MOST_ELEMENTS => self.seen.insert(record.digest()),
                _ => true,
            };
            if is_new || self.redraws_left == 0 {
                return case;
            }
            (repeats, self.redraws_left) = (repeats + 1, self.redraws_left - 1);
        }
    }

    /// Takes note of whether the body took a case from [`draw`](Self::draw).
    pub(crate) fn note(&mut self, layout: &Layout, case: &Case, is_taken: bool) {
        let Ok(record) = &case.record else { return };
        if case.seeding.as_ref().is_some_and(|seeding| matches!(seeding.aim, Aim::Style(_))) {
            self.rejected_lead += if is_taken { -1 } else { 1 };
        }
        if is_taken && self.rejected_lead > 0 && layout.is_random(&case.row) {
            self.passed.add(&case.row, record);
        }
    }
}
