//! Each row as a test of its own, through libtest-mimic.

use std::collections::HashMap;
use std::fmt::{self, Debug};
use std::panic::Location;
use std::process::ExitCode;
use std::sync::Arc;

use covary_engine::{Error, ErrorKind, Row};
use itertools::Itertools;
use libtest_mimic::{Failed, Trial};

use super::entry::run_resolved;
use super::libtest_arguments;
use super::proptest::{Verdict, outcome};
use crate::env::Env;
use crate::harness::Invocation;
use crate::plan::{Plan, ResolvedPlan};
use crate::run::{self, Duty, Failure, Summary};
use crate::tester::Outcome;

/// What to do about levels that another process, or another call of the plan's function, lacks.
const ADVICE: &str = "make the same levels each time, and label those that print an address, a \
                      port or a temporary path, as in `classes![\"label\" => Just(level)]`";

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
pub struct RowTests {
    trials: Vec<Trial>,
    plan_names: Vec<String>,
}

/// A plan's rows as they were listed, in its stable order, and the signature that it had then.
struct Listing {
    rows: Vec<(String, Row)>,
    signature: u32,
    has_saved_cases: bool,
    env: Env,
}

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
        self.add(name, plan, move |value| outcome(test(value)))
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
    pub fn run(mut self) -> ExitCode {
        let threads = Env::read().ok().and_then(|env| env.test_threads);
        let words = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
        let (arguments, mut filters) = libtest_arguments::parse(words, threads.as_deref());
        if arguments.exact && !arguments.list {
            filters = filters.into_iter().map(|name| self.require_test(name)).collect();
        }
        let matches = |name: &str, filter: &String| {
            if arguments.exact { name == filter } else { name.contains(filter) }
        };
        self.trials.retain(|trial| {
            filters.is_empty() || filters.iter().any(|filter| matches(trial.name(), filter))
        });
        libtest_mimic::run(&arguments, self.trials).exit_code()
    }

    /// nextest lists the tests in one process, and runs each in another. A row that this one lacks
    /// would run nothing, and pass. Gives its name here, where the factors may have another order.
    fn require_test(&mut self, name: String) -> String {
        let of_plan = |plan: &String| name.strip_prefix(plan)?.strip_prefix("::");
        let Some(levels) =
            self.plan_names.iter().filter_map(of_plan).find(|terms| terms.contains('='))
        else {
            return name;
        };
        let start = &name[..name.len() - levels.len()];
        let cells = |levels: &str| levels.split(',').map(str::to_owned).sorted().collect_vec();
        let is_reordered =
            |test: &&str| test.strip_prefix(start).is_some_and(|test| cells(test) == cells(levels));
        let names = self.trials.iter().map(Trial::name);
        let exact = names.clone().find(|test| *test == name);
        if let Some(test) = exact.or_else(|| names.filter(is_reordered).exactly_one().ok()) {
            return test.to_owned();
        }
        let message =
            format!("the plan has no such row in this process; if it was listed, {ADVICE}");
        self.trials.push(Trial::test(&name, move || Err(Failed::from(message))));
        name
    }

    #[track_caller]
    fn add<T: Debug + 'static>(
        mut self,
        name: &str,
        plan: impl Fn() -> Plan<T> + Send + Sync + 'static,
        test: impl Fn(T) -> Outcome + Send + Sync + 'static,
    ) -> Self {
        let location = Location::caller();
        self.plan_names.push(name.to_owned());
        let listing = match Listing::new(&plan(), name, location) {
            Ok(listing) => listing,
            Err(error) => {
                self.trials.push(Trial::test(name, move || Err(Failed::from(error))));
                return self;
            }
        };
        let rows =
            listing.rows.iter().enumerate().map(|(index, (levels, _))| (&**levels, Some(index)));
        let saved = listing.has_saved_cases.then_some(("saved", None));
        let tests = saved
            .into_iter()
            .chain(rows)
            .map(|(ending, index)| (format!("{name}::{ending}"), index));
        let (tests, shared) =
            (tests.collect_vec(), Arc::new((name.to_owned(), listing, plan, test)));
        self.trials.extend(tests.into_iter().map(|(test_name, index)| {
            let shared = Arc::clone(&shared);
            Trial::test(test_name.clone(), move || {
                let (name, listing, plan, test) = &*shared;
                let invocation =
                    Invocation::of_test(name, &test_name, location, listing.env.clone());
                listing.run(&plan(), &invocation, index, test)?;
                Ok(())
            })
        }));
        self
    }
}

impl Listing {
    fn new<T: Debug + 'static>(
        plan: &Plan<T>,
        name: &str,
        location: &'static Location<'static>,
    ) -> Result<Self, Error> {
        // The harness has its own ways to split the rows.
        let env = Env { shard: None, ..Env::read()? };
        let plan = plan.resolve_to_list(&env)?;
        let signature = plan.order.signature(&plan.layout);
        // Numbered levels say nothing of what they stand for, so the name must.
        let suffix =
            if plan.order.has_unsure_numbers { format!("@{signature:08x}") } else { String::new() };
        let mut seen = HashMap::new();
        let named = |(_, row): (usize, Row)| {
            let levels = levels_text(&plan, &row) + &suffix;
            let times: &mut usize = seen.entry(levels.clone()).or_default();
            *times += 1;
            (
                if *times == 1 { levels } else { format!("{levels}#{times}") },
                plan.order.stable_row(&row),
            )
        };
        let rows = plan.rows_to_split()?.map(named).collect();
        let invocation = Invocation::of_test(name, name, location, env.clone());
        Ok(Self {
            rows,
            signature,
            has_saved_cases: run::has_saved_cases(&invocation, &plan.settings),
            env,
        })
    }

    /// Runs the row at `index`, or else the saved cases.
    fn run<T: Debug + 'static>(
        &self,
        plan: &Plan<T>,
        invocation: &Invocation,
        index: Option<usize>,
        test: impl Fn(T) -> Outcome,
    ) -> Result<Summary, Failure> {
        let plan = plan.resolve_to_list(&self.env)?;
        if plan.order.signature(&plan.layout) != self.signature {
            let message =
                format!("the plan has other levels than when its rows were listed; {ADVICE}");
            return Err(Error::new(ErrorKind::Model, message).into());
        }
        let row = index.map(|number| {
            (plan.order.declared_index(number), plan.order.declared_row(&self.rows[number].1))
        });
        let duty = if row.is_some() { Duty::OneRow } else { Duty::SavedOnly };
        run_resolved(
            &plan.with_rows(Vec::from_iter(row), self.rows.len()),
            invocation,
            duty,
            &mut |value| test(value.take()),
        )
    }
}

/// `threads=8,pinned=true`, with no spaces or quotes to trouble a filter or a list of tests.
fn levels_text(plan: &ResolvedPlan, row: &Row) -> String {
    let cell = |(factor, &level)| {
        Some(format!(
            "{}={}",
            plan.order.name(factor),
            plan.order.label(&plan.layout.model, factor, level)?
        ))
    };
    let text = row.iter().enumerate().filter_map(cell).join(",");
    text.replace('"', "").replace(|c: char| c.is_whitespace() || c.is_control(), "_")
}

impl Debug for RowTests {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.trials.iter().map(Trial::name)).finish()
    }
}
