//! The random cases of one run, which take the styles in turn and avoid what has already run.
//!
//! The most telling values are few, so independent draws would spend much of a run on repeats.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use covary_engine::{Random, Row};

use super::case::Case;
use super::data::case_in_style;
use super::layout::Layout;
use super::pool::{Pool, TURNS};

/// Each case earns this many draws more, which bounds their cost once a type has no new values.
const REDRAWS_PER_CASE: usize = 2;
/// After so many repeats a style gives its turn to the next.
const REPEATS_PER_TURN: usize = 4;
/// A case with more elements than this hardly comes twice, and is costly to remember.
const MOST_ELEMENTS: usize = 8;

#[derive(Default)]
pub(crate) struct FreshCases {
    turn: Option<usize>,
    redraws_left: usize,
    seen: HashSet<u64>,
}

impl FreshCases {
    /// A case on the levels of `row`. Its data may be of any class.
    pub(crate) fn draw(&mut self, layout: &Layout, row: Row, random: &mut Random) -> Case {
        let blank = layout.sites.unsettled_case(row, random);
        if !layout.sites.has_data() {
            return blank;
        }
        // The parts of a divided run may have only a few cases each, so each starts anywhere.
        let turn = self.turn.map_or_else(|| random.below(TURNS), |last| last + 1);
        (self.turn, self.redraws_left) = (Some(turn), self.redraws_left + REDRAWS_PER_CASE);
        let mut repeats = 0;
        loop {
            let mut pool = Pool::in_turn(random.bits(), turn + repeats / REPEATS_PER_TURN);
            let case = case_in_style(layout, blank.clone(), None, &mut pool);
            let is_new = pool.elements() > MOST_ELEMENTS || self.seen.insert(digest(layout, &case));
            if is_new || self.redraws_left == 0 {
                return case;
            }
            (repeats, self.redraws_left) = (repeats + 1, self.redraws_left - 1);
        }
    }
}

fn digest(layout: &Layout, case: &Case) -> u64 {
    let (mut hasher, mut words) = (DefaultHasher::new(), Vec::new());
    for site in layout.sites.active(&case.row) {
        match layout.sites.datum(case, site) {
            Some((domain, datum)) => domain.encode(&datum, &mut words),
            None if layout.sites[site].is_random => case.draws[site].seed.hash(&mut hasher),
            None => {}
        }
    }
    (&case.row, words).hash(&mut hasher);
    hasher.finish()
}
