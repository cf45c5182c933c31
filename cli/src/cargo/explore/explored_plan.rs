//! One plan of one test, and how it is asked to do a stage of the work.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use itertools::Itertools;

use crate::cargo::launch::Launch;
use crate::output::tail;
use crate::process::{self, Finished};

/// The library's `run/explore/job.rs` reads it. Only a program that has covary holds its name.
pub(super) const JOB: &str = "CARGO_COVARY_EXPLORE";
const PROTOCOL: &str = "1";

/// A test of libtest's.
pub(super) struct ExploredTest<'a> {
    /// That of its program, and then its own.
    pub(super) names: [String; 2],
    pub(super) launch: &'a Launch,
    pub(super) may_be_ignored: bool,
    pub(super) timeout: Duration,
    /// For this run only.
    pub(super) scratch: PathBuf,
}

pub(super) struct ExploredPlan<'a> {
    pub(super) test: &'a ExploredTest<'a>,
    pub(super) name_in_test: String,
    pub(super) corpus: PathBuf,
}

/// How a stage has ended, with its report.
pub(super) enum Answer {
    Passed(String),
    Failed(String),
    /// No case failed, and yet the test does not pass.
    Short(String),
}

impl ExploredTest<'_> {
    /// An empty `plan` stands for all.
    pub(super) fn command(&self, stage: &str, plan: &str, arguments: &[String]) -> Command {
        let (timeout, folder) =
            (self.timeout.as_millis().to_string(), self.scratch.to_string_lossy());
        let job = [PROTOCOL, stage, &timeout, &folder, plan]
            .into_iter()
            .chain(arguments.iter().map(String::as_str))
            .join("\n");
        let mut command = self.launch.command();
        command.env(JOB, job).args(["--exact", "--color=never"]);
        command.args(self.may_be_ignored.then_some("--include-ignored"));
        // libtest would keep all that millions of cases print.
        command.args((stage == "search").then_some("--nocapture")).args(["--", &self.names[1]]);
        command
    }
}

impl ExploredPlan<'_> {
    pub(super) fn name(&self) -> String {
        let [program, test] = &self.test.names;
        let is_the_test = self.name_in_test == test.replace("::", ".");
        format!(
            "{program} {test}{}",
            if is_the_test { String::new() } else { format!(" ({})", self.name_in_test) }
        )
    }

    pub(super) fn scratch(&self) -> PathBuf {
        self.test.scratch.join(&self.name_in_test)
    }

    /// What the search has learnt.
    pub(super) fn inputs(&self) -> PathBuf {
        self.corpus.join("inputs")
    }

    /// The inputs that ended a search, until they are saved as cases.
    pub(super) fn found(&self) -> PathBuf {
        self.corpus.join("found")
    }

    pub(super) fn ask(&self, stage: &str, arguments: &[String]) -> Result<Answer, String> {
        let finished = process::run(self.test.command(stage, &self.name_in_test, arguments), None)?;
        self.answer().ok_or_else(|| silence(&finished))
    }

    pub(super) fn answer(&self) -> Option<Answer> {
        let take = |name| {
            let path = self.scratch().join(name);
            fs::read_to_string(&path).ok().filter(|_| fs::remove_file(path).is_ok())
        };
        let failure =
            take("failed").map(Answer::Failed).or_else(|| take("short").map(Answer::Short));
        failure.or(take("passed").map(Answer::Passed))
    }
}

pub(super) fn silence(Finished { end, stdout, stderr }: &Finished) -> String {
    format!("{}\nthe test ended outside any case ({end})", tail(&format!("{stdout}{stderr}")))
}

/// In order. A folder that is not there has none.
pub(super) fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .sorted()
        .collect()
}

pub(super) fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

pub(super) fn trouble(path: &Path) -> impl Fn(std::io::Error) -> String {
    move |cause| format!("cannot use {}: {cause}", path.display())
}
