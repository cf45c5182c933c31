//! When batsat gives up. The solver and the verifier share this type, so batsat is compiled once.

use std::time::Instant;

use batsat::{Callbacks, ClauseKind, Lit};

use crate::error::{Error, ErrorKind};
use crate::wording::counted;

/// Ends a search after so many conflicts, or at the first one past the deadline. By default it never
/// does. Unlike batsat's own callbacks, this can be sent to another thread.
#[derive(Default)]
pub(crate) struct SearchLimit {
    pub(crate) conflicts_left: Option<u64>,
    pub(crate) deadline: Option<Instant>,
}

impl Callbacks for SearchLimit {
    fn on_new_clause(&mut self, _: &[Lit], _: ClauseKind) {
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        self.conflicts_left =
            if is_late { Some(0) } else { self.conflicts_left.map(|left| left.saturating_sub(1)) };
    }

    fn stop(&self) -> bool {
        self.conflicts_left == Some(0)
    }
}

/// The error for a question that a search could not answer within so many `conflicts`.
pub(crate) fn too_hard(conflicts: u64) -> Error {
    let message = format!(
        "the constraints are too hard: the solver could not tell within {} whether some levels \
         fit a valid row; simplify them, or raise `max_conflicts`",
        counted(conflicts, "conflict")
    );
    Error::new(ErrorKind::Limit, message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_stops_at_the_first_conflict_past_its_deadline() {
        let stops_after_one_conflict = |deadline| {
            let mut limit = SearchLimit { conflicts_left: Some(100), deadline };
            limit.on_new_clause(&[], ClauseKind::Learnt);
            limit.stop()
        };
        assert!(stops_after_one_conflict(Some(Instant::now())));
        assert!(!stops_after_one_conflict(None));
    }
}
