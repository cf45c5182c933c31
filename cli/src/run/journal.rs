//! The folder of one run: each row's output, and a journal from which a later run can go on.
//!
//! The journal has a JSON value on each line: its version with the command, then each row as it
//! ends, and `"finished"` once the report is out. An earlier run's files stay as they are until a
//! row of this one has started, and files that no run wrote stay for good.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use covary::pict::Row;
use covary_engine::wording::{counted, fingerprint};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::args::RunArgs;
use crate::output::say;
use crate::process::read_end;

const VERSION: u32 = 1;
const JOURNAL: &str = "journal.jsonl";
const FINISHED: &str = "\"finished\"";
/// The `.gitignore` of a folder that a run has made.
const IGNORE_ALL: &str = "*\n";

/// Each parameter with its value, as a model spells it.
pub(super) type RowKey = Vec<(String, String)>;

pub(super) fn key(row: &Row) -> RowKey {
    row.iter().map(|(name, label)| (name.to_owned(), label.to_string())).collect()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum RowOutcome {
    Passed,
    Rejected,
    Failed,
}

/// One run of the command.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct JournalEntry {
    pub(super) row: RowKey,
    pub(super) verdict: RowOutcome,
    /// How it ended, and what the failure pattern found.
    pub(super) end: String,
    pub(super) seconds: f64,
    /// The name of the file with its output.
    pub(super) log: String,
}

#[derive(Default)]
pub(super) struct Journal {
    folder: PathBuf,
    /// `None` while the earlier run's is still in place.
    file: Option<File>,
    /// What this one starts with.
    opening: String,
    /// The logs that go with the earlier journal.
    stale_logs: Vec<String>,
    /// Each run of a row, the latest last.
    entries: HashMap<RowKey, Vec<JournalEntry>>,
    last_log: usize,
}

impl Journal {
    /// It only reads.
    pub(super) fn open(args: &RunArgs, name: &str) -> Result<Self, String> {
        // Shards and replays may run beside the whole, and must not take its place.
        let part = args.shard.as_ref().map(|shard| format!("-shard-{shard}"));
        let part = part
            .or(args.replay.as_ref().map(|token| format!("-replay-{:08x}", fingerprint(token))));
        let name = format!("{name}{}", part.unwrap_or_default());
        let folder = args
            .output
            .join(name.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_"));
        let path = folder.join(JOURNAL);
        let earlier = match fs::read(&path) {
            Ok(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
            Err(cause) if cause.kind() == ErrorKind::NotFound => String::new(),
            Err(cause) => return Err(format!("cannot use {}: {cause}", path.display())),
        };
        if !earlier.lines().next().is_none_or(is_header) {
            return Err(format!(
                "{} is no journal of covary's; choose another --output or --name",
                path.display()
            ));
        }
        let header = header(args);
        let kept = match args.resume {
            true => unfinished(&earlier, &header)
                .map_err(|why| format!("cannot resume from {}: {why}", path.display()))?,
            false => Vec::new(),
        };
        let kept_logs: HashSet<_> = kept.iter().map(|entry| &entry.log).collect();
        let mut stale_logs = logs_of(&earlier, &folder);
        stale_logs.retain(|log| log_number(log).is_some() && !kept_logs.contains(log));
        let lines = [header].into_iter().chain(kept.iter().map(|entry| json!(entry)));
        Ok(Self {
            folder,
            file: None,
            opening: lines.map(|line| format!("{line}\n")).collect(),
            stale_logs,
            last_log: kept.iter().filter_map(|entry| log_number(&entry.log)).max().unwrap_or(0),
            entries: kept.into_iter().into_group_map_by(|entry| entry.row.clone()),
        })
    }

    pub(super) fn runs_of(&self, row: &RowKey) -> &[JournalEntry] {
        self.entries.get(row).map_or(&[], Vec::as_slice)
    }

    pub(super) fn runs(&self) -> impl Iterator<Item = &JournalEntry> {
        self.entries.values().flatten()
    }

    /// A file under a name that means nothing yet.
    pub(super) fn draft(&self) -> Result<NamedTempFile, String> {
        let make = || {
            if !self.folder.exists() {
                fs::create_dir_all(&self.folder)?;
                fs::write(self.path_of(".gitignore"), IGNORE_ALL)?;
            }
            // tempfile's own files are for their owner alone.
            tempfile::Builder::new().make_in(&self.folder, |path| File::create_new(path))
        };
        make().map_err(|cause| format!("cannot write in {}: {cause}", self.folder.display()))
    }

    /// Takes `draft` for the output of a row that has started, and gives its name.
    pub(super) fn keep_log(&mut self, mut draft: NamedTempFile) -> Result<String, String> {
        self.file()?;
        loop {
            self.last_log += 1;
            let name = format!("run-{:04}.log", self.last_log);
            match draft.persist_noclobber(self.path_of(&name)) {
                Ok(_) => return Ok(name),
                Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => draft = taken.file,
                Err(failed) => return Err(self.trouble(&name, &failed.error)),
            }
        }
    }

    pub(super) fn path_of(&self, log: &str) -> PathBuf {
        self.folder.join(log)
    }

    /// The last `bytes` of a log. One that is gone is empty.
    pub(super) fn read(&self, log: &str, bytes: u64) -> String {
        File::open(self.path_of(log)).and_then(|file| read_end(file, bytes)).unwrap_or_default()
    }

    pub(super) fn add(&mut self, entry: JournalEntry) -> Result<(), String> {
        self.write(&json!(entry).to_string())?;
        self.entries.entry(entry.row.clone()).or_default().push(entry);
        Ok(())
    }

    pub(super) fn finish(&mut self) -> Result<(), String> {
        self.write(FINISHED)
    }

    fn write(&mut self, line: &str) -> Result<(), String> {
        let written = self.file()?.write_all(format!("{line}\n").as_bytes());
        written.map_err(|cause| self.trouble(JOURNAL, &cause))
    }

    /// The first call puts it in the place of the earlier run's, in one step.
    fn file(&mut self) -> Result<&mut File, String> {
        if self.file.is_none() {
            let mut draft = self.draft()?;
            let placed = (draft.write_all(self.opening.as_bytes()))
                .and_then(|()| Ok(draft.persist(self.path_of(JOURNAL))?));
            self.file = Some(placed.map_err(|cause| self.trouble(JOURNAL, &cause))?);
            // One that stays only takes up its number.
            self.stale_logs.iter().for_each(|log| _ = fs::remove_file(self.path_of(log)));
        }
        Ok(self.file.as_mut().expect("it was just made"))
    }

    fn trouble(&self, name: &str, cause: &io::Error) -> String {
        format!("cannot write {}: {cause}", self.path_of(name).display())
    }
}

/// All that decides how a row ends, apart from the row.
fn header(args: &RunArgs) -> Value {
    json!({
        "version": VERSION,
        "command": Vec::from_iter(args.command.iter().map(|word| word.to_string_lossy())),
        "failure_pattern": args.failure_pattern.as_ref().map(ToString::to_string),
        "timeout": args.timeout.map(|timeout| format!("{timeout:?}")),
    })
}

/// The entries of a run that did not finish. Those of one that did would pass for a new run's.
fn unfinished(journal: &str, header: &Value) -> Result<Vec<JournalEntry>, &'static str> {
    let Some(first) = journal.lines().next().filter(|_| !journal.trim_end().ends_with(FINISHED))
    else {
        say("no run was interrupted, so all rows run");
        return Ok(Vec::new());
    };
    if serde_json::from_str::<Value>(first).ok().as_ref() != Some(header) {
        return Err("it is of another command, timeout, pattern or version; leave out --resume");
    }
    let entries = entries(journal).collect_vec();
    say(format_args!("resuming after {}", counted(entries.len(), "run")));
    Ok(entries)
}

fn is_header(line: &str) -> bool {
    let has_keys =
        |line: Value| ["version", "command", "timeout"].iter().all(|key| line.get(key).is_some());
    serde_json::from_str(line).is_ok_and(has_keys)
}

/// The last line may have been cut short.
fn entries(journal: &str) -> impl Iterator<Item = JournalEntry> {
    journal.lines().skip(1).map_while(|line| serde_json::from_str(line).ok())
}

/// A row that was ended has a log and no entry. Only in a folder of covary's is that sure to be its.
fn logs_of(journal: &str, folder: &Path) -> Vec<String> {
    let is_own = fs::read_to_string(folder.join(".gitignore")).is_ok_and(|text| text == IGNORE_ALL);
    match fs::read_dir(folder) {
        Ok(files) if is_own && !journal.is_empty() => {
            files.filter_map(|file| file.ok()?.file_name().into_string().ok()).collect()
        }
        _ => entries(journal).map(|entry| entry.log).collect(),
    }
}

fn log_number(name: &str) -> Option<usize> {
    name.strip_prefix("run-")?.strip_suffix(".log")?.parse().ok()
}
