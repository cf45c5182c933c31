//! What the searches for arrays have in common, so that they can take turns.

use super::blueprint::Blueprint;
use crate::budget::Budget;
use crate::generate::construct::array::Array;
use crate::generate::construct::planner::Planner;
use crate::random::Random;

/// The least work of one turn.
pub(super) const SHORTEST_TURN: u64 = 50_000;

/// One way to search for arrays of one shape.
pub(super) trait Method {
    /// The work before the first step.
    fn setup(&self) -> u64;

    /// How unlikely an array of at most `max_rows` rows looks before any search, from 1 up. `None`
    /// if it cannot be.
    fn doubt(&self, max_rows: usize, planner: &mut Planner) -> Option<usize>;

    /// Searches for about `work`, after the setup.
    fn run(
        &mut self,
        max_rows: usize,
        planner: &mut Planner,
        budget: &mut Budget,
        random: &mut Random,
        work: u64,
    ) -> TurnResult;
}

pub(super) struct TurnResult {
    /// Complete, but perhaps no smaller than what is known.
    pub(super) array: Option<(Blueprint, Array)>,
    /// How far it stayed from the next success. `None` if another turn is no use.
    pub(super) doubt: Option<usize>,
}
