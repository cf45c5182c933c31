//! The two tools, each run on a type and nothing more.

use std::fmt::Debug;

use covary::{Cover, each, pairwise};
use proptest::prelude::{Arbitrary, any};
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};

/// A type that both tools can draw.
pub(crate) trait Input: Arbitrary + Cover + Clone + Debug + 'static {}

impl<T: Arbitrary + Cover + Clone + Debug + 'static> Input for T {}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Tool {
    Proptest,
    Covary,
}

impl Tool {
    /// Runs `body` on at least `cases` values, unless it fails. The error is the tool's report.
    pub(crate) fn run<T: Input>(
        self,
        seed: u64,
        cases: u32,
        body: impl Fn(T) -> TestCaseResult,
    ) -> Result<(), String> {
        let config = Config {
            failure_persistence: None,
            max_shrink_iters: 0,
            max_global_rejects: u32::MAX,
            ..Config::default()
        };
        match self {
            Self::Proptest => {
                let config = Config { cases, rng_seed: RngSeed::Fixed(seed), ..config };
                TestRunner::new(config).run(&any::<T>(), body).map_err(|error| error.to_string())
            }
            Self::Covary => {
                let plan = pairwise(each::<T>()).seed(seed).cases(cases).explain(false);
                plan.config(config).try_run(body).map(drop).map_err(|failure| failure.to_string())
            }
        }
    }
}
