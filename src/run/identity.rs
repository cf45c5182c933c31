//! Which test is running, and how to speak to its user.

use std::cell::Cell;
use std::io::Write;
use std::panic::Location;
use std::path::Path;

/// One run of a plan, among all that a test binary makes.
#[derive(Debug, Clone)]
pub(crate) struct Identity {
    /// What reports, tokens and saved failures call it.
    pub(crate) name: String,
    /// The name that makes the test binary run this test, if there is a harness.
    pub(crate) harness_name: Option<String>,
    /// How many runs the test has made before this one.
    pub(crate) ordinal: usize,
    /// The source file that started the run.
    pub(crate) file: &'static str,
}

impl Identity {
    /// libtest runs each test on a thread of the test's name.
    #[track_caller]
    pub(crate) fn of_caller(name: Option<&str>) -> Self {
        thread_local!(static RUNS: Cell<usize> = const { Cell::new(0) });
        let ordinal = RUNS.replace(RUNS.get() + 1);
        let file = Location::caller().file();
        let thread = std::thread::current();
        let harness_name = thread.name().filter(|&name| name != "main").map(str::to_owned);
        let name = name.map(str::to_owned).unwrap_or_else(|| {
            let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
            let test = harness_name.as_deref().unwrap_or(&stem);
            if ordinal == 0 { test.to_owned() } else { format!("{test}-{}", ordinal + 1) }
        });
        Self { name, harness_name, ordinal, file }
    }

    /// The name, fit for a file or a word of a shell line.
    pub(crate) fn slug(&self) -> String {
        let keep = |c: char| if c.is_alphanumeric() || "_-.".contains(c) { c } else { '_' };
        self.name.replace("::", ".").trim_start_matches('.').chars().map(keep).collect()
    }

    /// A shell line that runs this test with one variable set.
    pub(crate) fn command(&self, variable: &str, value: &str) -> String {
        match &self.harness_name {
            Some(test) => format!("{variable}={} cargo test {}", quoted(value), quoted(test)),
            None => format!("{variable}={} (set it, and run this program again)", quoted(value)),
        }
    }

    /// Writes straight to standard error, since libtest hides a passing test's `eprintln!`.
    pub(crate) fn tell(&self, what: impl AsRef<str>) {
        let line = format!("covary: {}: {}\n", self.name, what.as_ref());
        // A closed standard error must not fail a test.
        let _ = std::io::stderr().write_all(line.as_bytes());
    }
}

fn quoted(word: &str) -> String {
    if word.chars().all(|c| c.is_alphanumeric() || "_-.:/,=".contains(c)) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
