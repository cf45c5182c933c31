//! Shrinks a suite of very many tuples in rounds, each of which watches only the scarce ones.
//!
//! Some rounds drop rows. Then others only mend what those lost unawares, each with fewer moves than
//! the last, until a review finds nothing lost: only that suite is complete.

use super::contributions::Scope;
use super::row_search::RowSearch;
use super::stage_run::StageRun;
use super::watchlist::ReviewEnd;
use crate::budget::Budget;
use crate::model::Row;
use crate::solve::Solver;

/// At first a round drops one row in so many.
const FIRST_STEP: usize = 16;
/// A round's work, in reviews.
const ROUND_WORK: u64 = 3;
/// The work that is kept for the last mending, in reviews.
const MENDING_WORK: u64 = 5;
/// Rounds in a row that may drop rows, so that little is lost if they go too far.
const MAX_DROPPING_ROUNDS: usize = 3;
/// After this many rounds without a complete suite, a step of several rows has gone too far.
const MAX_ROUNDS: usize = 12;

impl StageRun<'_> {
    /// The smallest complete suite that it finds. It leaves `budget` if too many tuples are scarce.
    pub(super) fn shrink_watched(
        &self,
        solver: &mut Solver,
        mut complete: Vec<Row>,
        budget: &mut Budget,
        seed: u64,
    ) -> Vec<Row> {
        let mut step = complete.len().div_ceil(FIRST_STEP);
        loop {
            let before = (complete.len(), step);
            if let Some(search) = self.search(solver, &complete, Scope::Watched, (*budget, seed)) {
                self.take_rounds(search, &mut complete, &mut step, budget);
            }
            if (complete.len(), step) == before {
                return complete;
            }
        }
    }

    /// Ends with the budget, or when the list has grown too long, or a step cannot be mended.
    fn take_rounds(
        &self,
        mut search: RowSearch,
        complete: &mut Vec<Row>,
        step: &mut usize,
        budget: &mut Budget,
    ) {
        // Since the last complete suite.
        let (mut rounds, mut may_drop) = (0, true);
        loop {
            let before = budget.spent();
            match search.review(complete, budget) {
                ReviewEnd::Unfinished => return,
                ReviewEnd::Lacking => rounds += 1,
                ReviewEnd::Complete => {
                    (*complete, rounds, may_drop) = (search.suite(), 0, true);
                    self.found(complete.len());
                }
            }
            let (review_work, size) = (budget.spent() - before, search.size());
            if complete.len() <= self.floor() {
                return;
            }
            if rounds > MAX_ROUNDS && size + 1 < complete.len() {
                *step = (complete.len() - size).div_ceil(4);
                return;
            }
            // The more the last drop lost unawares, the nearer the limit is.
            if may_drop && search.lost() > 4 * *step {
                (may_drop, *step) = (false, step.div_ceil(2));
            }
            may_drop &= rounds == 0
                || (rounds < MAX_DROPPING_ROUNDS && budget.room() > MENDING_WORK * review_work);
            let target = if may_drop { size.saturating_sub(*step).max(self.floor()) } else { size };
            let mut round = budget.with_work((ROUND_WORK * review_work).min(budget.left()));
            search.shrink(target, &mut round, u64::MAX, |_| ());
            budget.spend_to(budget.spent() + round.spent());
            if may_drop && round.spent() > review_work {
                (may_drop, *step) = (false, (size - search.size()).div_ceil(2).max(1));
            }
        }
    }
}
