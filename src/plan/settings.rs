//! The builder's options that say how a plan's rows are run, not which they are.

use std::path::PathBuf;
use std::time::Duration;

use proptest::test_runner::Config;

use super::builder::Plan;
use super::options::ExpectedPanic;
use crate::env::ProptestFork;

impl<T> Plan<T> {
    /// Takes proptest's settings: `cases`, `fork`, `timeout`, `rng_seed`, and the limits on
    /// rejects and shrinking. With `failure_persistence: None`, or
    /// `FileFailurePersistence::Off`, no failure is saved or loaded.
    ///
    /// As in `proptest!`, the `PROPTEST_` environment variables override them. `PROPTEST_FORK` and
    /// `PROPTEST_TIMEOUT` alone do not fork a closure, which may write to what it has captured.
    /// A `config` that says the same as they do cannot be told from them, so prefer
    /// [`fork`](Self::fork).
    ///
    /// ```
    /// # use covary::prelude::*;
    /// use proptest::prelude::ProptestConfig;
    ///
    /// let plan = pairwise((0..2, sample(0..100))).config(ProptestConfig::with_cases(20));
    /// assert_eq!(plan.try_run(|_| ()).unwrap().cases(), 20);
    /// ```
    pub fn config(mut self, config: Config) -> Self {
        let [written, of_env] =
            [&config, &Config::default()].map(|written| (written.fork(), written.timeout()));
        self.settings.has_own_fork = written != of_env;
        // `fork()` also holds where there is only a timeout.
        self.settings.of_proptest =
            ProptestFork { fork: Some(written.0 && written.1 == 0), timeout: Some(written.1) };
        self.settings.config = proptest::test_runner::contextualize_config(config);
        self.settings.has_config = true;
        self
    }

    /// A test with classes or samples goes on after its rows, on random ones, until this many
    /// cases have passed. With an ordinary type, at least half as many follow the planned ones.
    /// `0` runs the rows alone. Every row runs, whatever the number.
    ///
    /// The default is proptest's or quickcheck's own, with its environment variable; a number
    /// given here wins over both.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let plan = pairwise((0..3, sample(0..100)));
    /// assert_eq!(plan.clone().cases(0).try_run(|_| ()).unwrap().cases(), 3);
    /// assert_eq!(plan.cases(40).try_run(|_| ()).unwrap().cases(), 40);
    /// ```
    pub fn cases(mut self, cases: u32) -> Self {
        self.settings.cases = Some(cases);
        self
    }

    /// Runs random cases for this long, in place of a number of [`cases`](Self::cases). All that the
    /// plan promises runs too, however long that takes. `COVARY_CASES_FOR_MS` overrides it.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// # use std::time::Duration;
    /// pairwise(each::<String>()).cases_for(Duration::from_millis(20)).run(|text| assert!(text.trim().len() <= text.len()));
    /// ```
    pub fn cases_for(mut self, time: Duration) -> Self {
        self.settings.cases_for = Some(time);
        self
    }

    /// Fails the test unless a case that passed got to each of these [`reached!`](crate::reached!)
    /// labels.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let plan = pairwise(0..3).must_reach(["large"]);
    /// let failure = plan.try_run(|size| if size > 9 { reached!("large") }).unwrap_err();
    /// assert!(failure.to_string().contains("never reached `large`"));
    /// ```
    pub fn must_reach(mut self, labels: impl IntoIterator<Item: ToString>) -> Self {
        for label in labels {
            self.settings.must_reach.push(label.to_string());
        }
        self
    }

    /// Runs the cases in a child process, so that a crash is shrunk and explained like any
    /// failure. It wins over proptest's setting.
    ///
    /// The child is the calling test, run again, so that must make the same levels each time.
    /// What the body writes to its captured variables stays in the child.
    ///
    /// ```no_run
    /// # use covary::prelude::*;
    /// # fn parse(_: &str) {}
    /// // A stack overflow is then reported with the depth that causes it.
    /// pairwise(values([1, 100, 100_000])).fork(true).run(|depth| parse(&"[".repeat(depth)));
    /// ```
    pub fn fork(mut self, fork: bool) -> Self {
        self.settings.fork = Some(fork);
        self
    }

    /// Fails a case that takes longer. It implies [`fork`](Self::fork), and wins over proptest's
    /// setting. To limit the time of planning, use [`search_time`](Self::search_time).
    ///
    /// ```no_run
    /// # use covary::prelude::*;
    /// # use std::time::Duration;
    /// # fn drain_queue(_: u8) {}
    /// pairwise(values([0, 1, 8])).timeout(Duration::from_secs(2)).run(drain_queue);
    /// ```
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.settings.timeout = Some(timeout);
        self
    }

    /// What reports, saved failures and replay tokens call the test. The default is the name of
    /// the running `#[test]`, so this is needed only where one function runs several plans.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let plan = pairwise(0..3).name("small numbers");
    /// # let saved = tempfile::tempdir().unwrap();
    /// # let plan = plan.regressions(saved.path());
    /// let failure = plan.try_run(|number| assert!(number < 2)).unwrap_err();
    /// assert!(failure.to_string().starts_with("small numbers failed on row"));
    /// ```
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.settings.name = Some(name.into());
        self
    }

    /// The folder for saved failures, in place of `covary-regressions` in the package's root.
    /// A relative path starts there too.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let folder = tempfile::tempdir()?;
    /// let plan = pairwise(0..3).regressions(folder.path());
    /// assert!(plan.try_run(|number| assert!(number < 2)).is_err());
    /// assert_eq!(folder.path().read_dir()?.count(), 1);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn regressions(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.regressions = Some(folder.into());
        self
    }

    /// Runs every row even after one fails, and groups the failures by cause.
    /// `COVARY_KEEP_GOING` overrides it.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let plan = exhaustive((0..3, 0..2)).keep_going(true);
    /// # let saved = tempfile::tempdir().unwrap();
    /// # let plan = plan.regressions(saved.path());
    /// let failure = plan.try_run(|(retries, _)| assert!(retries < 2)).unwrap_err();
    /// assert!(failure.to_string().contains("failed on 2 of 6 rows"));
    /// ```
    pub fn keep_going(mut self, keep_going: bool) -> Self {
        self.settings.keep_going = keep_going;
        self
    }

    /// Runs each planned row once, and nothing else. It is for a body that knows only those rows,
    /// as one with a snapshot for each does; see [`row_label`](crate::row_label).
    ///
    /// Nothing is shrunk, explained or saved, and drawn values are the same in each run. All rows
    /// run even after one fails, and the report says what those that failed share.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let mut runs = 0;
    /// pairwise((0..3, sample(0..100))).rows_only(true).run(|_| runs += 1);
    /// assert_eq!(runs, 3);
    /// ```
    pub fn rows_only(mut self, rows_only: bool) -> Self {
        self.settings.rows_only = rows_only;
        self
    }

    /// Whether to look for the causes of a failure, which is the default. `COVARY_EXPLAIN`
    /// overrides it.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// let plan = pairwise((0..3, 0..3)).explain(false);
    /// # let saved = tempfile::tempdir().unwrap();
    /// # let plan = plan.regressions(saved.path());
    /// let failure = plan.try_run(|(retries, _)| assert!(retries < 2)).unwrap_err();
    /// assert!(failure.minimal_case().is_some() && failure.causes().is_empty());
    /// ```
    pub fn explain(mut self, explain: bool) -> Self {
        self.settings.explain = explain;
        self
    }

    /// The most runs to spend on causes. The default is 5,000.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// # fn book_a_paid_runner(_: (i32, i32)) {}
    /// pairwise((0..3, 0..3)).explain_runs(20).run(book_a_paid_runner);
    /// ```
    pub fn explain_runs(mut self, runs: usize) -> Self {
        self.settings.explain_runs = runs;
        self
    }

    /// The most time to spend on causes. The default is 10 seconds.
    ///
    /// ```
    /// # use covary::prelude::*;
    /// # use std::time::Duration;
    /// # fn boot_a_machine(_: (i32, i32)) {}
    /// pairwise((0..3, 0..3)).explain_time(Duration::from_secs(600)).run(boot_a_machine);
    /// ```
    pub fn explain_time(mut self, time: Duration) -> Self {
        self.settings.explain_time = time;
        self
    }

    /// The plan is all that its test function does. That was compiled in the package at `root`.
    #[doc(hidden)]
    pub fn __whole_test(mut self, root: Option<&'static str>) -> Self {
        (self.settings.is_whole_test, self.settings.compiled_root) = (true, root);
        self
    }

    /// It runs what was saved, and nothing else.
    #[doc(hidden)]
    pub fn __only_seeds(mut self) -> Self {
        self.settings.runs_only_seeds = true;
        // Its arguments are other spaces than the main test's, so they cannot share saved cases.
        self.settings.name = self.settings.name.map(|name| name + "_on_saved_seeds");
        self
    }

    /// The test has `#[should_panic]`.
    #[doc(hidden)]
    pub fn __should_panic(mut self, text: Option<&'static str>) -> Self {
        self.settings.expected_panic = Some(ExpectedPanic { text });
        self
    }
}
