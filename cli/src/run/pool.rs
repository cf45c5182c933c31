//! Runs the command for the rows that the runner asks for, and meanwhile for those that it may ask
//! for next. So the report is the same for any number of jobs.

use std::collections::{HashSet, VecDeque};

use covary::pict::Row;
use covary::pict::program::{RowEnd, RowProgram};

use super::args::RunArgs;
use super::journal::{Journal, JournalEntry, RowKey, RowOutcome, key};
use super::template;
use crate::output::{say, tail, warn};
use crate::process::{Process, ProcessEnd, wait_for_any};

/// As in `git bisect run`.
const REJECTED: i32 = 125;
/// How much of the end of a row's output the failure pattern sees, and how much a report may show.
const SEARCHED_BYTES: u64 = 16 << 20;
pub(super) const SHOWN_BYTES: u64 = 16 << 10;

pub(super) struct Pool<'a> {
    args: &'a RunArgs,
    journal: Journal,
    planned: Vec<Row>,
    planned_keys: HashSet<RowKey>,
    /// What to start in a free slot: first the foreseen rows, and then the rest of the plan.
    foreseen: VecDeque<Row>,
    unstarted: VecDeque<Row>,
    running: Vec<RunningRow>,
    /// The row that must have run twice before it is answered for.
    doubted: Option<RowKey>,
    is_checked: bool,
}

struct RunningRow {
    row: RowKey,
    process: Process,
    log: String,
}

impl<'a> Pool<'a> {
    pub(super) fn new(args: &'a RunArgs, journal: Journal) -> Self {
        let (planned, planned_keys, foreseen, unstarted, running) = Default::default();
        Self {
            args,
            journal,
            planned,
            planned_keys,
            foreseen,
            unstarted,
            running,
            doubted: None,
            is_checked: false,
        }
    }

    /// Ends what still runs, and gives the plan's rows.
    pub(super) fn close(self) -> (Vec<Row>, Journal) {
        self.running.iter().for_each(|job| job.process.ask_to_end());
        (self.planned, self.journal)
    }

    fn is_answered(&self, row: &RowKey) -> bool {
        self.journal.runs_of(row).len() > usize::from(self.doubted.as_ref() == Some(row))
    }

    /// Starts `wanted`, and other rows in the slots that are left.
    fn fill_slots(&mut self, wanted: &Row) -> Result<(), String> {
        let mut wanted = Some(wanted.clone());
        while self.running.len() < self.args.jobs.get()
            && let Some(next) = wanted
                .take()
                .or_else(|| self.foreseen.pop_front())
                .or_else(|| self.unstarted.pop_front())
        {
            let row = key(&next);
            if !self.is_answered(&row) && self.running.iter().all(|job| job.row != row) {
                let (draft, mut command) =
                    (self.journal.draft()?, template::command(&self.args.command, &next));
                let output = || draft.as_file().try_clone().map_err(|cause| cause.to_string());
                command.stdout(output()?).stderr(output()?);
                let process = Process::start(command, self.args.timeout)?;
                self.running.push(RunningRow { row, process, log: self.journal.keep_log(draft)? });
            }
        }
        Ok(())
    }

    /// Notes the rows that have ended, or else sleeps until one may have.
    fn collect_ended(&mut self) -> Result<(), String> {
        let mut ended = Vec::new();
        for at in (0..self.running.len()).rev() {
            let Some(end) = self.running[at].process.end()? else { continue };
            let running = self.running.remove(at);
            running.process.ask_to_end();
            ended.push((running.process.started.elapsed().as_secs_f64(), running, end));
        }
        if ended.is_empty() {
            wait_for_any(self.running.iter().map(|job| &job.process));
        }
        for (seconds, RunningRow { row, process, log }, end) in ended {
            drop(process);
            let (verdict, end) = self.judge(end, &log);
            // The runner lists the plan's own rows.
            if !self.args.quiet
                && (!self.planned_keys.contains(&row) || !self.journal.runs_of(&row).is_empty())
            {
                let values =
                    Vec::from_iter(row.iter().map(|(name, value)| format!("{name} = {value}")));
                let word = match verdict {
                    RowOutcome::Passed => "passed",
                    RowOutcome::Rejected => "was rejected",
                    RowOutcome::Failed => "FAILED",
                };
                say(format_args!("covary: a further run {word}: {}", values.join(", ")));
            }
            self.journal.add(JournalEntry { row, verdict, end, seconds, log })?;
        }
        Ok(())
    }

    fn judge(&self, end: ProcessEnd, log: &str) -> (RowOutcome, String) {
        let found = || {
            let pattern = self.args.failure_pattern.as_ref()?;
            let printed = self.journal.read(log, SEARCHED_BYTES);
            let groups = pattern.captures(&printed)?;
            Some(format!(
                "{end}, with {:?}",
                groups.get(1).map_or(&groups[0], |group| group.as_str())
            ))
        };
        match end.code() {
            Some(0) => (RowOutcome::Passed, end.to_string()),
            Some(REJECTED) => (RowOutcome::Rejected, end.to_string()),
            _ => (RowOutcome::Failed, found().unwrap_or(end.to_string())),
        }
    }

    fn message(&self, JournalEntry { end, log, .. }: &JournalEntry) -> String {
        match tail(&self.journal.read(log, SHOWN_BYTES)) {
            nothing if nothing.is_empty() => end.clone(),
            printed => format!("{end}; {} ends:\n{printed}", self.journal.path_of(log).display()),
        }
    }
}

impl RowProgram for Pool<'_> {
    fn begin(&mut self, rows: Vec<Row>) {
        self.planned_keys = rows.iter().map(key).collect();
        (self.unstarted, self.planned) = (rows.clone().into(), rows);
    }

    fn foresee(&mut self, rows: Vec<Row>) {
        self.foreseen = rows.into();
    }

    fn confirm(&mut self, row: &Row) {
        self.doubted = Some(key(row));
    }

    fn run(&mut self, row: &Row) -> Result<RowEnd, String> {
        if !std::mem::replace(&mut self.is_checked, true) {
            warn(template::check(&self.args.command, row)?);
        }
        let wanted = key(row);
        while !self.is_answered(&wanted) {
            self.fill_slots(row)?;
            self.collect_ended()?;
        }
        // Once a row has failed, only a run that asks whether it does so again hears of a pass.
        let runs = self.journal.runs_of(&wanted);
        let entry = &runs[usize::from(self.doubted.take() == Some(wanted))];
        Ok(match entry.verdict {
            RowOutcome::Passed => RowEnd::Passed,
            RowOutcome::Rejected => RowEnd::Rejected(self.message(entry)),
            RowOutcome::Failed => {
                if !self.args.keep_going {
                    self.unstarted.clear();
                }
                RowEnd::Failed { kind: entry.end.clone(), message: self.message(entry) }
            }
        })
    }
}
