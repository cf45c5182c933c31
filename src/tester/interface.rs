//! The two sides of testing a case, and the tester that simply calls its subject.

use covary_engine::Error;

use super::outcome::Outcome;
use crate::fault::Fault;

/// The user's code, which takes cases of the type `C`.
pub(crate) trait Subject<C> {
    /// A panic of the user's code is an outcome. An error stops the whole run.
    fn run(&mut self, case: &C) -> Result<Outcome, Error>;

    /// The case as one line, which means the same to this subject in another process.
    fn encode(&self, case: &C) -> Result<String, Error>;

    fn decode(&mut self, line: &str) -> Option<C>;

    fn while_a_child_runs(&self, _case: &C, wait: &mut dyn FnMut()) {
        wait();
    }

    /// Takes in what a child has passed to [`tell_the_parent`](super::tell_the_parent).
    fn hear(&self, _case: &C, _message: &str) {}

    /// The order in which `cases` cost least, as their indices.
    fn cheapest_order(&self, cases: &[C]) -> Vec<usize> {
        (0..cases.len()).collect()
    }

    /// These cases may be asked for next, so one that can run several at once may begin. It
    /// replaces the last such hint.
    fn foresee(&mut self, _cases: &[C]) {}

    /// If it remembers outcomes, the next run of `case` is to be a real one.
    fn forget(&mut self, _case: &C) {}

    /// Whether a case that fails may leave state behind which [`reset`](Self::reset) removes.
    fn can_reset(&self) -> bool {
        false
    }

    fn reset(&mut self) -> Result<(), Error> {
        Ok(())
    }
}

/// Gets the index of a case and its outcome, and tells whether the batch is to go on.
pub(crate) type OnOutcome<'a> = dyn FnMut(usize, Outcome) -> bool + 'a;

pub(crate) trait Tester<C> {
    /// Tests each case once, in the subject's cheapest order. A case that ends its process fails,
    /// and ends the batch.
    fn test_batch(&mut self, cases: &[C], on_outcome: &mut OnOutcome<'_>) -> Result<(), Error>;

    /// As [`Subject::forget`].
    fn forget(&mut self, _case: &C) {}

    /// Whether [`start_afresh`](Self::start_afresh) changes anything.
    fn can_start_afresh(&self) -> bool;

    /// Drops the state that the cases so far have left. That may fail too: a process can crash as
    /// it exits.
    fn start_afresh(&mut self) -> Result<Option<Fault>, Error>;
}

pub(super) struct InProcess<'a, C>(pub(super) &'a mut dyn Subject<C>);

impl<C> Tester<C> for InProcess<'_, C> {
    fn test_batch(&mut self, cases: &[C], on_outcome: &mut OnOutcome<'_>) -> Result<(), Error> {
        self.0.foresee(cases);
        for index in self.0.cheapest_order(cases) {
            if !on_outcome(index, self.0.run(&cases[index])?) {
                break;
            }
        }
        Ok(())
    }

    fn forget(&mut self, case: &C) {
        self.0.forget(case);
    }

    fn can_start_afresh(&self) -> bool {
        self.0.can_reset()
    }

    fn start_afresh(&mut self) -> Result<Option<Fault>, Error> {
        self.0.reset().map(|()| None)
    }
}
