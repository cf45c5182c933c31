//! The folder of one run: each row's output, and a journal from which a later run can go on.
//!
//! The journal has a JSON value on each line: its version with the command, then each row as it
//! ends, and `"finished"` once the report is out.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use covary::pict::Row;
use covary_engine::wording::{counted, fingerprint};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::args::RunArgs;
use crate::output::say;
use crate::process::read_end;

const VERSION: u32 = 1;
const JOURNAL: &str = "journal.jsonl";
const FINISHED: &str = "\"finished\"";

/// Each parameter with its value, as a model spells it.
pub(super) type RowKey = Vec<(String, String)>;

pub(super) fn key(row: &Row) -> RowKey {
    row.iter().map(|(name, label)| (name.to_owned(), label.to_string())).collect()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Verdict {
    Passed,
    Rejected,
    Failed,
}

/// One run of the command.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) row: RowKey,
    pub(super) verdict: Verdict,
    /// How it ended, and what the failure pattern found.
    pub(super) end: String,
    pub(super) seconds: f64,
    /// The name of the file with its output.
    pub(super) log: String,
}

pub(super) struct Journal {
    folder: PathBuf,
    file: File,
    /// Each run of a row, the latest last.
    entries: HashMap<RowKey, Vec<Entry>>,
    last_log: usize,
}

impl Journal {
    pub(super) fn open(args: &RunArgs, name: &str) -> Result<Self, String> {
        // Shards and replays may run beside the whole, and must not take its place.
        let part = args.shard.as_ref().map(|shard| format!("-shard-{shard}"));
        let part = part
            .or(args.replay.as_ref().map(|token| format!("-replay-{:08x}", fingerprint(token))));
        let name = format!("{name}{}", part.unwrap_or_default());
        let folder =
            args.output.join(name.replace(|own: char| !own.is_alphanumeric() && own != '-', "_"));
        let path = folder.join(JOURNAL);
        let trouble = |cause: io::Error| format!("cannot write {}: {cause}", path.display());
        fs::create_dir_all(&folder).map_err(trouble)?;
        fs::write(folder.join(".gitignore"), "*\n").map_err(trouble)?;

        let earlier = fs::read(&path).unwrap_or_default();
        let (earlier, header) = (String::from_utf8_lossy(&earlier), header(args));
        let kept = if args.resume {
            unfinished(&earlier, &header)
                .map_err(|why| format!("cannot resume from {}: {why}", path.display()))?
        } else {
            Vec::new()
        };
        let is_stale =
            |name: &str| log_number(name).is_some() && kept.iter().all(|own| own.log != name);
        for old in fs::read_dir(&folder).map_err(trouble)?.flatten() {
            if !earlier.is_empty() && old.file_name().to_str().is_some_and(is_stale) {
                fs::remove_file(old.path()).map_err(trouble)?;
            }
        }
        let last_log = kept.iter().filter_map(|own| log_number(&own.log)).max().unwrap_or(0);
        let mut journal = Self {
            file: File::create(&path).map_err(trouble)?,
            folder,
            entries: HashMap::new(),
            last_log,
        };
        journal.write(&header.to_string())?;
        kept.into_iter().try_for_each(|entry| journal.add(entry))?;
        Ok(journal)
    }

    pub(super) fn runs_of(&self, row: &RowKey) -> &[Entry] {
        self.entries.get(row).map_or(&[], Vec::as_slice)
    }

    pub(super) fn runs(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values().flatten()
    }

    /// A file for a row's output, and its name.
    pub(super) fn new_log(&mut self) -> Result<(File, String), String> {
        self.last_log += 1;
        let name = format!("run-{:04}.log", self.last_log);
        let file =
            File::create(self.path_of(&name)).map_err(|cause| self.trouble(&name, &cause))?;
        Ok((file, name))
    }

    pub(super) fn path_of(&self, log: &str) -> PathBuf {
        self.folder.join(log)
    }

    /// The last `bytes` of a log. One that is gone is empty.
    pub(super) fn read(&self, log: &str, bytes: u64) -> String {
        File::open(self.path_of(log)).and_then(|file| read_end(file, bytes)).unwrap_or_default()
    }

    pub(super) fn add(&mut self, entry: Entry) -> Result<(), String> {
        self.write(&json!(entry).to_string())?;
        self.entries.entry(entry.row.clone()).or_default().push(entry);
        Ok(())
    }

    pub(super) fn finish(&mut self) -> Result<(), String> {
        self.write(FINISHED)
    }

    fn write(&mut self, line: &str) -> Result<(), String> {
        self.file
            .write_all(format!("{line}\n").as_bytes())
            .map_err(|cause| self.trouble(JOURNAL, &cause))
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
fn unfinished(journal: &str, header: &Value) -> Result<Vec<Entry>, &'static str> {
    let mut lines = journal.lines();
    let Some(first) = lines.next().filter(|_| !journal.trim_end().ends_with(FINISHED)) else {
        say("no run was interrupted, so all rows run");
        return Ok(Vec::new());
    };
    if serde_json::from_str::<Value>(first).ok().as_ref() != Some(header) {
        return Err("it is of another command, timeout, pattern or version; leave out --resume");
    }
    // The last line may have been cut short.
    let entries: Vec<Entry> = lines.map_while(|line| serde_json::from_str(line).ok()).collect();
    say(format_args!("resuming after {}", counted(entries.len(), "run")));
    Ok(entries)
}

fn log_number(name: &str) -> Option<usize> {
    name.strip_prefix("run-")?.strip_suffix(".log")?.parse().ok()
}
