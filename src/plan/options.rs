//! A plan's options as plain data, before the environment has had its say.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use covary_engine::{Error, Generated, Goal, Model, PartialRow, Request, Row, Solver};
use proptest::test_runner::Config;

use crate::depth::Depth;
use crate::env::{Env, ProptestFork};
use crate::space::Example;

/// quickcheck's defaults for the number of tests, and of tests and discards together.
const QUICKCHECK_LIMITS: (u32, u32) = (100, 10_000);

// Tables and suite files are functions here, since the code that reads them is optional.

/// Gives the rows of a table to keep, and adds its warnings.
type KeptTable = dyn Fn(&Model, &mut Solver, &mut Vec<Error>) -> Result<Vec<PartialRow>, Error>;
/// Reads a file's rows, which must begin with the kept ones. Given new rows, it writes those.
pub(super) type SuiteFile =
    dyn Fn(&Model, &Goal, &[PartialRow], Option<Generated>) -> Result<Vec<Row>, Error>;

/// The options that decide a plan's rows.
#[derive(Clone)]
pub(crate) struct RowOptions {
    pub(crate) depth: Depth,
    pub(super) seed: Option<u64>,
    pub(super) request: Request,
    pub(super) max_conflicts: Option<u64>,
    pub(super) examples: Vec<Example>,
    pub(super) stronger: Vec<(Vec<String>, usize)>,
    pub(super) groups: Vec<(Vec<String>, usize)>,
    pub(super) tables: Vec<Rc<KeptTable>>,
    pub(super) suite_file: Option<Rc<SuiteFile>>,
    /// Whether a body is to run the rows, and not only to be given them.
    pub(super) is_for_a_test: bool,
}

impl RowOptions {
    pub(super) fn new(depth: Depth) -> Self {
        let (request, examples, stronger, groups, tables) = Default::default();
        let (seed, max_conflicts, suite_file, is_for_a_test) = Default::default();
        Self {
            depth,
            seed,
            request,
            max_conflicts,
            examples,
            stronger,
            groups,
            tables,
            suite_file,
            is_for_a_test,
        }
    }
}

/// The options that say how its rows are run.
#[derive(Debug, Clone)]
pub(crate) struct RunSettings {
    pub(crate) config: Config,
    /// Whether `config` is the user's, and not proptest's default.
    pub(crate) has_config: bool,
    /// Its `fork` and `timeout`, which it has only with proptest's features of those names.
    pub(crate) of_proptest: ProptestFork,
    /// Whether those are the user's, and not from proptest's variables.
    pub(super) has_own_fork: bool,
    pub(crate) is_quickcheck: bool,
    /// Whether the plan is a test function, and not a closure inside one.
    pub(crate) is_whole_test: bool,
    pub(crate) compiled_root: Option<&'static str>,
    pub(crate) expected_panic: Option<ExpectedPanic>,
    pub(crate) cases: Option<u32>,
    pub(crate) cases_for: Option<Duration>,
    pub(crate) must_reach: Vec<String>,
    pub(super) fork: Option<bool>,
    pub(super) timeout: Option<Duration>,
    pub(crate) name: Option<String>,
    pub(crate) regressions: Option<PathBuf>,
    pub(crate) rows_only: bool,
    /// For the test that a macro adds, to run proptest's seeds on the strategies that it had.
    pub(crate) runs_only_seeds: bool,
    pub(crate) keep_going: bool,
    pub(crate) explain: bool,
    pub(crate) explain_runs: usize,
    pub(crate) explain_time: Duration,
}

/// Every case must panic, with a message that holds `text`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ExpectedPanic {
    pub(crate) text: Option<&'static str>,
}

impl Default for RunSettings {
    fn default() -> Self {
        Self {
            config: Config::default(),
            has_config: false,
            of_proptest: ProptestFork::default(),
            has_own_fork: false,
            is_quickcheck: false,
            is_whole_test: false,
            compiled_root: None,
            expected_panic: None,
            cases: None,
            cases_for: None,
            must_reach: Vec::new(),
            fork: None,
            timeout: None,
            name: None,
            regressions: None,
            rows_only: false,
            runs_only_seeds: false,
            keep_going: false,
            explain: true,
            explain_runs: 5_000,
            explain_time: Duration::from_secs(10),
        }
    }
}

impl RunSettings {
    pub(super) fn under(&self, env: &Env) -> Self {
        let mut config = self.config.clone();
        if self.is_quickcheck {
            let configured = (config.cases, config.max_global_rejects);
            let (cases, rejects) = if self.has_config { configured } else { QUICKCHECK_LIMITS };
            config.cases = env.quickcheck_tests.unwrap_or(cases);
            config.max_global_rejects = env.quickcheck_max_tests.unwrap_or(rejects);
        }
        let explain = env.explain.unwrap_or(self.explain);
        Self {
            config,
            of_proptest: env.proptest_fork.or(self.of_proptest),
            fork: if env.is_rerun { Some(true) } else { self.fork },
            explain,
            cases_for: env.cases_for.or(self.cases_for),
            keep_going: self.rows_only || env.keep_going.unwrap_or(self.keep_going),
            ..self.clone()
        }
    }

    pub(crate) fn cases(&self) -> usize {
        self.cases.unwrap_or(self.config.cases) as usize
    }

    pub(crate) fn timeout(&self) -> Option<Duration> {
        let milliseconds = self.of_proptest.timeout.filter(|&ms| ms > 0 && self.may_fork());
        self.timeout.or(milliseconds.map(|ms| Duration::from_millis(ms.into())))
    }

    pub(crate) fn forks(&self) -> bool {
        self.fork.unwrap_or(self.of_proptest.fork == Some(true) && self.may_fork())
            || self.timeout().is_some()
    }

    /// Whether proptest's variables ask for a fork that this plan does not make.
    pub(super) fn ignores_fork_variables(&self) -> bool {
        let ProptestFork { fork, timeout } = self.of_proptest;
        !self.may_fork() && self.fork.is_none() && (fork == Some(true) || timeout > Some(0))
    }

    /// A closure may write to what it has captured, and in a child nobody would see that. So it is
    /// forked only if its own code asks.
    fn may_fork(&self) -> bool {
        self.is_whole_test || self.has_own_fork || self.fork == Some(true) || self.timeout.is_some()
    }
}
