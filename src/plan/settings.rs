//! The options that say how a plan's rows are run, not which they are.

use std::path::PathBuf;
use std::time::Duration;

use proptest::test_runner::Config;

use super::Plan;

#[derive(Debug, Clone)]
pub(crate) struct Settings {
    pub(crate) config: Config,
    /// Whether `config` is the user's, and not proptest's default.
    pub(crate) has_config: bool,
    pub(crate) cases: Option<u32>,
    fork: Option<bool>,
    timeout: Option<Duration>,
    pub(crate) name: Option<String>,
    pub(crate) regressions: Option<PathBuf>,
    pub(crate) keep_going: bool,
    pub(crate) explain: bool,
    pub(crate) explain_runs: usize,
    pub(crate) explain_time: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            config: Config::default(),
            has_config: false,
            cases: None,
            fork: None,
            timeout: None,
            name: None,
            regressions: None,
            keep_going: false,
            explain: true,
            explain_runs: 5_000,
            explain_time: Duration::from_secs(10),
        }
    }
}

impl Settings {
    pub(crate) fn timeout(&self) -> Option<Duration> {
        let milliseconds = Some(self.config.timeout).filter(|&ms| ms > 0);
        self.timeout.or(milliseconds.map(|ms| Duration::from_millis(ms.into())))
    }

    pub(crate) fn forks(&self) -> bool {
        self.fork.unwrap_or(self.config.fork) || self.timeout().is_some()
    }
}

impl<T> Plan<T> {
    /// Takes proptest's settings: `cases`, `fork`, `timeout`, `rng_seed`, and the limits on
    /// rejects and shrinking. With `failure_persistence: None`, no failure is saved or loaded.
    ///
    /// As in `proptest!`, the `PROPTEST_` environment variables override them.
    pub fn config(mut self, config: Config) -> Self {
        self.settings.config = proptest::test_runner::contextualize_config(config);
        self.settings.has_config = true;
        self
    }

    /// A test with classes or samples goes on after its rows, on random ones, until this many
    /// cases have passed. `0` runs the rows alone. Every row runs, whatever the number.
    ///
    /// The default is proptest's or quickcheck's own, with its environment variable; a number
    /// given here wins over both.
    pub fn cases(mut self, cases: u32) -> Self {
        self.settings.cases = Some(cases);
        self
    }

    /// Runs the cases in a child process, so that a crash is shrunk and explained like any
    /// failure. It wins over proptest's setting.
    ///
    /// The child is the calling test, run again, so that must make the same space each time.
    pub fn fork(mut self, fork: bool) -> Self {
        self.settings.fork = Some(fork);
        self
    }

    /// Fails a case that takes longer. It implies [`fork`](Self::fork), and wins over proptest's
    /// setting.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.settings.timeout = Some(timeout);
        self
    }

    /// What reports, saved failures and replay tokens call the test. The default is the name of
    /// the running `#[test]`, so this is needed only where one function runs several plans.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.settings.name = Some(name.into());
        self
    }

    /// The folder for saved failures, in place of `covary-regressions` in the package's root.
    pub fn regressions(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.regressions = Some(folder.into());
        self
    }

    /// Runs every row even after one fails, and groups the failures by cause.
    /// `COVARY_KEEP_GOING` overrides it.
    pub fn keep_going(mut self, keep_going: bool) -> Self {
        self.settings.keep_going = keep_going;
        self
    }

    /// Whether to look for the causes of a failure, which is the default. `COVARY_EXPLAIN`
    /// overrides it.
    pub fn explain(mut self, explain: bool) -> Self {
        self.settings.explain = explain;
        self
    }

    /// The most runs to spend on causes. The default is 5,000.
    pub fn explain_runs(mut self, runs: usize) -> Self {
        self.settings.explain_runs = runs;
        self
    }

    /// The most time to spend on causes. The default is 10 seconds.
    pub fn explain_time(mut self, time: Duration) -> Self {
        self.settings.explain_time = time;
        self
    }
}
