//! A run's results for other programs: JUnit XML and JSON.

use std::path::{Path, PathBuf};
use std::time::Duration;

use covary::pict::Row;
use covary::{Failure, Summary};
use covary_engine::{Error, ErrorKind};
use itertools::chain;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde_json::{Map, Value, json};

use super::args::RunArgs;
use super::journal::{Journal, JournalEntry, RowOutcome, key};
use super::pool::SHOWN_BYTES;
use crate::error::CommandError;
use crate::output_file::OutputFile;

const JSON_VERSION: u32 = 1;

type RunResult = Result<Summary, Failure>;

/// The reports that the options ask for.
pub(super) struct Reports<'a> {
    name: &'a str,
    junit: Option<OutputFile<'a>>,
    json: Option<OutputFile<'a>>,
}

impl<'a> Reports<'a> {
    /// Each is red from now on, so that a run which never comes to its end leaves no green one.
    pub(super) fn start(args: &'a RunArgs, name: &'a str) -> Result<Self, CommandError> {
        let open = |option, path: &'a Option<_>, other: Option<&Path>| {
            let words = args.command.iter().map(Path::new);
            let others = chain!([&*args.target.model], args.keep.as_deref(), words, other);
            path.as_ref().map(|path: &PathBuf| OutputFile::new(option, path, others)).transpose()
        };
        let unfinished = Err(Error::new(ErrorKind::Io, "the run did not come to its end").into());
        // A bad path for one must not leave the other as it was.
        let junit = open("--junit", &args.junit, None);
        let json = open("--json", &args.json, args.junit.as_deref());
        let trouble = junit.as_ref().and(json.as_ref()).err().cloned();
        let reports = Self { name, junit: junit.unwrap_or(None), json: json.unwrap_or(None) };
        reports.write_where(|file| !file.is_stream(), &[], &Journal::default(), &unfinished)?;
        trouble.map_or(Ok(reports), |trouble| Err(trouble.into()))
    }

    pub(super) fn write(
        &self,
        planned: &[Row],
        journal: &Journal,
        result: &RunResult,
    ) -> Result<(), CommandError> {
        self.write_where(|_| true, planned, journal, result)
    }

    fn write_where(
        &self,
        is_due: fn(&&OutputFile<'_>) -> bool,
        planned: &[Row],
        journal: &Journal,
        result: &RunResult,
    ) -> Result<(), CommandError> {
        if let Some(file) = self.junit.as_ref().filter(is_due) {
            // XML has no way to write these two, and quick-junit leaves them in.
            let text = junit(self.name, planned, journal, result).to_string()?;
            file.write(&text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))?;
        }
        if let Some(file) = self.json.as_ref().filter(is_due) {
            file.write(&format!("{:#}\n", as_json(self.name, planned, journal, result)))?;
        }
        Ok(())
    }
}

/// A test case for each planned row, and one for the whole, which is red whenever the run is.
fn junit(name: &str, planned: &[Row], journal: &Journal, result: &RunResult) -> Report {
    let of_row = |row: &Row| {
        let entry = journal.runs_of(&key(row)).first();
        let mut status = match entry.map(|entry| entry.verdict) {
            Some(RowOutcome::Passed) => TestCaseStatus::success(),
            Some(RowOutcome::Failed) => TestCaseStatus::non_success(NonSuccessKind::Failure),
            Some(RowOutcome::Rejected) | None => TestCaseStatus::skipped(),
        };
        status.set_message(entry.map_or("not run", |entry| &entry.end));
        let mut case = TestCase::new(format!("{row:?}"), status);
        if let Some(JournalEntry { seconds, log, .. }) = entry {
            case.set_time(Duration::try_from_secs_f64(*seconds).unwrap_or_default());
            case.set_system_out(journal.read(log, SHOWN_BYTES));
        }
        case
    };
    let whole = result.as_ref().err().map_or(TestCaseStatus::success(), |failure| {
        let kind =
            if failure.error().is_some() { NonSuccessKind::Error } else { NonSuccessKind::Failure };
        let (mut status, report) = (TestCaseStatus::non_success(kind), failure.to_string());
        status.set_message(report.lines().next().unwrap_or_default()).set_description(&*report);
        status
    });
    let (mut report, mut suite) = (Report::new(name), TestSuite::new(name));
    for mut case in planned.iter().map(of_row).chain([TestCase::new("all rows", whole)]) {
        case.set_classname(name);
        suite.add_test_case(case);
    }
    report.add_test_suite(suite);
    report
}

fn as_json(name: &str, planned: &[Row], journal: &Journal, result: &RunResult) -> Value {
    let of_row = |row: &Row| {
        let (key, entry) = (key(row), journal.runs_of(&key(row)).first());
        json!({
            "values": Map::from_iter(key.into_iter().map(|(name, value)| (name, value.into()))),
            "outcome": entry.map_or(json!("not run"), |entry| json!(entry.verdict)),
            "end": entry.map(|entry| &entry.end),
            "seconds": entry.map(|entry| entry.seconds),
            "output": entry.map(|entry| journal.path_of(&entry.log).display().to_string()),
        })
    };
    let failure = result.as_ref().err();
    let causes = failure.map_or(&[][..], Failure::causes).iter().map(|cause| {
        let values = cause.levels().map(|(name, labels)| (name.to_owned(), json!(labels)));
        json!({ "values": Map::from_iter(values), "error": cause.message() })
    });
    json!({
        "version": JSON_VERSION,
        "name": name,
        "passed": result.is_ok(),
        "report": result.as_ref().map_or_else(ToString::to_string, ToString::to_string),
        "minimal_case": failure.and_then(Failure::minimal_case),
        "causes": Vec::from_iter(causes),
        "flaky": failure.is_some_and(Failure::is_flaky),
        "runs": journal.runs().count(),
        "rows": Vec::from_iter(planned.iter().map(of_row)),
    })
}
