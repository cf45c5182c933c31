//! The environment variables that a test reads. They win over the options in code.

use std::ffi::OsStr;
use std::fmt;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use covary_engine::{Error, ErrorKind};
use itertools::Itertools;

use crate::debug_text::fingerprint;
use crate::depth::Depth;
use crate::text::suggestion;

/// Set by covary itself, in a child process: a [`ChildRole`].
pub(crate) const CHILD: &str = "COVARY_CHILD";
pub(crate) const PATH: &str = "COVARY_PATH";
pub(crate) const REPLAY: &str = "COVARY_REPLAY";

/// Set by covary itself, where a test runs again after its case has ended a process.
pub(crate) const RERUN: &str = "COVARY_RERUN";
/// What such a run exits with, once it has reported a failed case.
pub(crate) const RERUN_HAS_REPORTED: i32 = 86;
pub(crate) const UPDATE: &str = "COVARY_UPDATE";
const PROPTEST_CASES: &str = "PROPTEST_CASES";
const QUICKCHECK_TESTS: &str = "QUICKCHECK_TESTS";

const KNOWN: [&str; 12] = [
    "COVARY_CASES_FOR_MS",
    "COVARY_EXPLAIN",
    "COVARY_KEEP_GOING",
    "COVARY_OBSERVE",
    PATH,
    REPLAY,
    "COVARY_ROWS",
    "COVARY_SEED",
    "COVARY_SHARD",
    "COVARY_STRENGTH",
    "COVARY_SUMMARY",
    UPDATE,
];

/// The default is an environment in which nothing is set.
#[derive(Debug, Clone, Default)]
pub(crate) struct Env {
    pub(crate) cases_for: Option<Duration>,
    pub(crate) child: Option<ChildRole>,
    pub(crate) depth: Option<Depth>,
    pub(crate) explain: Option<bool>,
    pub(crate) is_rerun: bool,
    pub(crate) keep_going: Option<bool>,
    /// The file that each case is added to.
    pub(crate) observe: Option<PathBuf>,
    /// A pattern that selects some of a fixture's combinations.
    pub(crate) path: Option<String>,
    pub(crate) replay: Option<String>,
    /// Whether to print each case with its outcome.
    pub(crate) rows: bool,
    pub(crate) seed: Option<u64>,
    pub(crate) shard: Option<Shard>,
    pub(crate) summary: bool,
    /// Whether to rewrite what is stored: kept suites, snapshots, and saved cases that no longer fit.
    pub(crate) update: bool,

    // What cargo, nextest, libtest, proptest and quickcheck define.
    pub(crate) package_name: Option<String>,
    pub(crate) package_root: Option<PathBuf>,
    /// The same in each retry of a test, and new in each run of nextest.
    pub(crate) nextest_run: Option<String>,
    #[cfg(feature = "row-per-test")]
    pub(crate) test_threads: Option<String>,
    /// proptest reads it itself, into its config.
    pub(crate) proptest_cases: Option<u32>,
    pub(crate) proptest_fork: ProptestFork,
    pub(crate) quickcheck_tests: Option<u32>,
    pub(crate) quickcheck_max_tests: Option<u32>,
}

/// proptest's two settings for a child process.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct ProptestFork {
    pub(crate) fork: Option<bool>,
    /// In milliseconds, and 0 for none.
    pub(crate) timeout: Option<u32>,
}

impl ProptestFork {
    pub(crate) fn or(self, other: Self) -> Self {
        Self { fork: self.fork.or(other.fork), timeout: self.timeout.or(other.timeout) }
    }
}

/// Part `number` of `count`, both from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shard {
    pub(crate) number: usize,
    pub(crate) count: usize,
}

/// One of a test's forked runs, as each process of that test knows it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct ForkId {
    /// A hash of where it is called, its name and its levels.
    pub(crate) key: u64,
    /// How many runs with the same key came before it.
    pub(crate) repeat: usize,
}

/// What a parent tells its child process.
#[derive(Debug, Clone)]
pub(crate) struct ChildRole {
    /// The run whose cases the child is to test.
    pub(crate) target: ForkId,
    /// Whether it is to test those of the runs with the same key before that one, too.
    pub(crate) serves_twins: bool,
    /// The forked runs that came before it.
    pub(crate) earlier: Vec<ForkId>,
    /// From which the test's earlier runs drew their values.
    pub(crate) seed: u64,
    /// Where the requests come from.
    pub(crate) address: String,
}

impl Env {
    /// An unknown name or a bad value is an error, so that a slip cannot quietly run less.
    pub(crate) fn read() -> Result<Self, Error> {
        let mut env = Self {
            package_name: text("CARGO_PKG_NAME"),
            package_root: std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from),
            nextest_run: text("NEXTEST_RUN_ID")
                .map(|run| run + &text("NEXTEST_STRESS_CURRENT").unwrap_or_default()),
            #[cfg(feature = "row-per-test")]
            test_threads: text("RUST_TEST_THREADS"),
            proptest_cases: lenient(PROPTEST_CASES),
            proptest_fork: ProptestFork {
                fork: lenient("PROPTEST_FORK"),
                timeout: lenient("PROPTEST_TIMEOUT"),
            },
            quickcheck_tests: lenient(QUICKCHECK_TESTS),
            quickcheck_max_tests: lenient("QUICKCHECK_MAX_TESTS"),
            ..Self::default()
        };
        for (name, value) in std::env::vars_os() {
            let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
            if name.starts_with("COVARY_") && !value.trim().is_empty() {
                env.set(&name, value.trim()).map_err(|what| {
                    Error::new(ErrorKind::Setting, format!("{name}={value}: {what}"))
                })?;
            }
        }
        Ok(env)
    }

    /// The number of cases decides which strategies have levels, so a replay needs the same.
    pub(crate) fn assignments_of_cases(&self) -> String {
        let counts =
            [(PROPTEST_CASES, self.proptest_cases), (QUICKCHECK_TESTS, self.quickcheck_tests)];
        counts.iter().filter_map(|(name, count)| Some(format!("{name}={} ", (*count)?))).collect()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        match name {
            CHILD => self.child = ChildRole::decode(value, std::env::args_os()),
            "COVARY_CASES_FOR_MS" => {
                let milliseconds =
                    value.parse().map_err(|_| "expected milliseconds, such as 5000")?;
                self.cases_for = Some(Duration::from_millis(milliseconds));
            }
            "COVARY_EXPLAIN" => self.explain = Some(switch(value)?),
            "COVARY_KEEP_GOING" => self.keep_going = Some(switch(value)?),
            "COVARY_OBSERVE" if value.ends_with(".jsonl") => self.observe = Some(value.into()),
            "COVARY_OBSERVE" => {
                return Err("expected the path of a file that ends in .jsonl".into());
            }
            PATH => self.path = Some(value.to_owned()),
            REPLAY => self.replay = Some(value.to_owned()),
            RERUN => self.is_rerun = true,
            "COVARY_ROWS" => self.rows = switch(value)?,
            "COVARY_SEED" => {
                self.seed = Some(value.parse().map_err(|_| "expected a whole number, such as 7")?);
            }
            "COVARY_SHARD" => self.shard = Some(value.parse()?),
            "COVARY_STRENGTH" if value.eq_ignore_ascii_case("exhaustive") => {
                self.depth = Some(Depth::Exhaustive);
            }
            "COVARY_STRENGTH" => {
                let strength: NonZeroUsize =
                    value.parse().map_err(|_| "expected a number from 1 up, or `exhaustive`")?;
                self.depth = Some(Depth::Strength(Some(strength.get())));
            }
            "COVARY_SUMMARY" => self.summary = switch(value)?,
            UPDATE => self.update = switch(value)?,
            "COVARY_CASES" => return Err("covary has no such variable; set PROPTEST_CASES".into()),
            _ => return Err(format!("covary has no such variable; {}", suggestion(name, KNOWN))),
        }
        Ok(())
    }
}

/// Apart from [`Env`], since an `Arbitrary` value may be drawn where no test of covary runs.
#[cfg(feature = "quickcheck")]
pub(crate) fn quickcheck_generator_size() -> Option<u32> {
    lenient("QUICKCHECK_GENERATOR_SIZE")
}

/// The notice that a test covers less than its code asks.
pub(crate) fn lowered(planned: usize, now: usize) -> String {
    format!("COVARY_STRENGTH lowers this test from strength {planned} to strength {now}")
}

impl ChildRole {
    /// The value of [`CHILD`] for a process with this command line. A program that the child starts
    /// inherits the variable, and must not take itself for a child too.
    pub(crate) fn encode(&self, command_line: impl Iterator<Item: AsRef<OsStr>>) -> String {
        let Self { target, serves_twins, earlier, seed, address } = self;
        let (process, earlier) = (command_fingerprint(command_line), earlier.iter().format(","));
        format!("{process}/{target}/{serves_twins}/{earlier}/{seed}/{address}")
    }

    fn decode(value: &str, command_line: impl Iterator<Item: AsRef<OsStr>>) -> Option<Self> {
        let (process, target, twins, earlier, seed, address) =
            value.splitn(6, '/').collect_tuple()?;
        let role = Self {
            target: ForkId::parse(target)?,
            serves_twins: twins.parse().ok()?,
            earlier: earlier.split_terminator(',').map(ForkId::parse).collect::<Option<_>>()?,
            seed: seed.parse().ok()?,
            address: address.to_owned(),
        };
        (process == command_fingerprint(command_line)).then_some(role)
    }
}

impl ForkId {
    fn parse(text: &str) -> Option<Self> {
        let (key, repeat) = text.split_once('.')?;
        Some(Self { key: key.parse().ok()?, repeat: repeat.parse().ok()? })
    }
}

impl fmt::Display for ForkId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.key, self.repeat)
    }
}

fn command_fingerprint(command_line: impl Iterator<Item: AsRef<OsStr>>) -> String {
    let words = command_line.map(|word| word.as_ref().to_string_lossy().into_owned()).join("\n");
    format!("{:08x}", fingerprint(&words))
}

fn text(name: &str) -> Option<String> {
    std::env::var(name).ok()
}

/// As proptest and quickcheck read theirs: a bad value means the default.
fn lenient<T: FromStr>(name: &str) -> Option<T> {
    text(name)?.parse().ok()
}

fn switch(value: &str) -> Result<bool, &'static str> {
    match value.to_ascii_lowercase().as_str() {
        "1" | "true" | "on" | "yes" => Ok(true),
        "0" | "false" | "off" | "no" => Ok(false),
        _ => Err("expected 1 or 0"),
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split('/').map(|number| number.trim().parse()).collect_tuple();
        match numbers {
            Some((Ok(number), Ok(count))) if (1..=count).contains(&number) => {
                Ok(Self { number, count })
            }
            _ => Err("expected i/n with i from 1 to n, as in 2/4"),
        }
    }
}
