//! The two tools, each run on the same arguments.

use covary::pairwise;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};

use crate::arguments::Arguments;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Tool {
    Proptest,
    Covary,
}

impl Tool {
    /// Runs `body` on at least `cases` values, unless it fails. The error is the tool's report.
    pub(crate) fn run<A: Arguments>(
        self,
        arguments: &A,
        seed: u64,
        cases: u32,
        body: impl Fn(A::Value) -> TestCaseResult,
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
                TestRunner::new(config)
                    .run(&arguments.strategy(), body)
                    .map_err(|error| error.to_string())
            }
            Self::Covary => {
                let plan = pairwise(arguments.space()).seed(seed).cases(cases).explain(false);
                plan.config(config).try_run(body).map(drop).map_err(|failure| failure.to_string())
            }
        }
    }
}
