//! Each row as a test of its own, through libtest-mimic.

use std::fmt::{self, Debug};
use std::process::ExitCode;
use std::sync::Arc;

use itertools::Itertools;
use libtest_mimic::{Arguments, Failed, Trial};

use super::Verdict;
use crate::error::Error;
use crate::model::{Model, Row};
use crate::plan::Plan;
use crate::run::env::Env;
use crate::run::{self, Identity, Outcome, Selection};

/// A test binary in which each row is a named test, so that `cargo test` and cargo-nextest can
/// list, filter, retry, partition and run rows in parallel.
///
/// The target needs `harness = false` in `Cargo.toml`. A plan is given as a function, because
/// each test builds its own.
///
/// ```no_run
/// use std::process::ExitCode;
///
/// use covary::RowTests;
/// use covary::prelude::*;
///
/// fn main() -> ExitCode {
///     let plan = || pairwise((values([1, 8]).named("threads"), each::<bool>().named("pinned")));
///     // One of its tests is `starts::threads=8,pinned=true`.
///     RowTests::new().plan("starts", plan, |(threads, _pinned)| assert!(threads > 0)).run()
/// }
/// ```
#[derive(Default)]
#[must_use = "row tests do nothing until they are run"]
pub struct RowTests(Vec<Trial>);

impl RowTests {
    /// No tests yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a test for each row of a plan, called `name::` and its levels. If the plan has saved
    /// failures, the test `name::saved` runs them; if it has a mistake, the test `name` fails.
    #[track_caller]
    pub fn plan<T: Debug + 'static, V: Verdict>(
        self,
        name: &str,
        plan: impl Fn() -> Plan<T> + Send + Sync + 'static,
        test: impl Fn(T) -> V + Send + Sync + 'static,
    ) -> Self {
        self.add(name, plan, move |value| super::proptest::outcome(test(value)))
    }

    /// [`plan`](Self::plan) for a quickcheck property.
    #[cfg(feature = "quickcheck")]
    #[track_caller]
    pub fn quickcheck<T: Debug + 'static, R: quickcheck::Testable>(
        self,
        name: &str,
        plan: impl Fn() -> Plan<T> + Send + Sync + 'static,
        property: impl Fn(T) -> R + Send + Sync + 'static,
    ) -> Self {
        let test = move |value| super::quickcheck::outcome(property(value));
        self.add(name, move || plan().for_quickcheck(), test)
    }

    /// Runs what the command line selects, as libtest would.
    pub fn run(self) -> ExitCode {
        libtest_mimic::run(&Arguments::from_args(), self.0).exit_code()
    }

    #[track_caller]
    fn add<T: Debug + 'static>(
        mut self,
        name: &str,
        plan: impl Fn() -> Plan<T> + Send + Sync + 'static,
        test: impl Fn(T) -> Outcome + Send + Sync + 'static,
    ) -> Self {
        let identity = Identity { ordinal: 0, ..Identity::of_caller(Some(name)) };
        let rows = match named_rows(&plan()) {
            Ok(rows) => rows,
            Err(error) => {
                self.0.push(Trial::test(name, move || Err(Failed::from(error))));
                return self;
            }
        };
        let count = rows.len();
        let saved = run::has_saved(&identity, &plan().settings).then(|| ("saved".to_owned(), None));
        let rows =
            rows.into_iter().enumerate().map(|(index, (name, row))| (name, Some((index, row))));
        let shared = Arc::new((plan, test));
        self.0.extend(saved.into_iter().chain(rows).map(|(levels, row)| {
            let (shared, full_name) = (Arc::clone(&shared), format!("{name}::{levels}"));
            let identity = Identity { harness_name: Some(full_name.clone()), ..identity.clone() };
            Trial::test(full_name, move || {
                let selection = match &row {
                    Some((index, row)) => Selection::OneRow { row, index: *index, count },
                    None => Selection::SavedOnly,
                };
                let (plan, test) = &*shared;
                plan().run_selected(&identity, selection, test)?;
                Ok(())
            })
        }));
        self
    }
}

fn named_rows<T: Debug + 'static>(plan: &Plan<T>) -> Result<Vec<(String, Row)>, Error> {
    let (mut job, _) = plan.resolve()?;
    run::obey(&mut job, &Env::read()?)?;
    let mut planned = job.rows()?;
    job.check_before_split(&mut planned)?;
    let mut seen = std::collections::HashMap::new();
    let name = |row: Row| {
        let levels = levels_text(&job.layout.model, &row);
        let times: &mut usize = seen.entry(levels.clone()).or_default();
        *times += 1;
        (if *times == 1 { levels } else { format!("{levels}#{times}") }, row)
    };
    Ok(planned.rows.map(name).collect())
}

/// `threads=8,pinned=true`, with no spaces or quotes to trouble a filter or a list of tests.
fn levels_text(model: &Model, row: &Row) -> String {
    let cells = model.factors.iter().zip(row);
    let cells =
        cells.filter_map(|(factor, &level)| Some((&factor.name, &factor.level(level)?.label)));
    let text = cells.map(|(name, label)| format!("{name}={label}")).join(",");
    text.replace('"', "").replace(|c: char| c.is_whitespace() || c.is_control(), "_")
}

impl Debug for RowTests {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(Trial::name)).finish()
    }
}
