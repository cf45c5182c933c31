//! Test frameworks, each a thin layer over the one runner.

mod proptest;
#[cfg(feature = "quickcheck")]
mod quickcheck;
#[cfg(feature = "row-per-test")]
mod row_per_test;

use std::fmt::Debug;

pub(crate) use proptest::outcome;
pub use proptest::{Returned, Verdict};
#[cfg(feature = "quickcheck")]
pub use quickcheck::{AnyRow, arbitrary};
#[cfg(feature = "row-per-test")]
pub use row_per_test::RowTests;

use crate::plan::Plan;
use crate::run::{self, Failure, Identity, Outcome, Selection, Summary};

impl<T: Debug + 'static> Plan<T> {
    fn run_selected(
        &self,
        identity: &Identity,
        selection: Selection<'_>,
        mut test: impl FnMut(T) -> Outcome,
    ) -> Result<Summary, Failure> {
        let (job, build) = self.resolve()?;
        run::run(job, &self.settings, identity, selection, &mut |case| Ok(test(build.get(case))))
    }

    #[track_caller]
    fn try_run_outcomes(&self, test: impl FnMut(T) -> Outcome) -> Result<Summary, Failure> {
        self.run_selected(&Identity::of_caller(self.settings.name.as_deref()), Selection::All, test)
    }

    #[track_caller]
    fn run_outcomes(&self, test: impl FnMut(T) -> Outcome) {
        let identity = Identity::of_caller(self.settings.name.as_deref());
        run::or_panic(&identity, || self.run_selected(&identity, Selection::All, test));
    }
}
