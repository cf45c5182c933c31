//! A model's rows, each run as a program.
//!
//! covary-cli starts the processes. The two crates are released together, so this is no API.

use std::path::PathBuf;
use std::time::Duration;

use covary_engine::{Error, ErrorKind, Random};
use itertools::Itertools;
use proptest::test_runner::{Config, FileFailurePersistence};

use super::row::Row;
use crate::env::Env;
use crate::fault::Fault;
use crate::harness::{CommandLine, Invocation};
use crate::plan::Plan;
use crate::run::{self, Body, Duty, Failure, Summary};
use crate::space::{Aim, Case, Layout};
use crate::tester::Outcome;

/// Runs rows, and remembers how each ended. The runner asks for some many times.
pub trait RowProgram {
    /// The rows of the plan, which are asked for in this order until one fails.
    fn begin(&mut self, rows: Vec<Row>);
    /// Other rows that may be asked for next, in place of the last such.
    fn foresee(&mut self, rows: Vec<Row>);
    /// It matters whether this row fails a second time.
    fn confirm(&mut self, row: &Row);
    /// An error ends the whole job.
    fn run(&mut self, row: &Row) -> Result<RowEnd, String>;
}

/// How one row ended.
#[derive(Debug)]
pub enum RowEnd {
    /// It passed.
    Passed,
    /// For this reason.
    Rejected(String),
    /// It failed.
    Failed {
        /// What tells this failure from others.
        kind: String,
        /// What a report shows.
        message: String,
    },
}

/// All of a run but its plan and its program.
#[derive(Debug)]
pub struct RowJob {
    /// What reports and saved failures call it.
    pub name: String,
    /// For the replay line.
    pub command_line: CommandLine,
    /// Where failures are saved, if they are.
    pub regressions: Option<PathBuf>,
    /// A token.
    pub replay: Option<String>,
    /// `2/4`
    pub shard: Option<String>,
    /// Whether to tell of each row as it ends.
    pub lists_rows: bool,
    /// The most runs for shrinking, and again for explaining.
    pub explain_runs: u32,
    /// The same in time.
    pub explain_time: Duration,
}

impl RowJob {
    /// As [`Plan::try_run`], with no regard to the environment, which is the program's.
    pub fn run(self, plan: Plan<Row>, program: &mut dyn RowProgram) -> Result<Summary, Failure> {
        let bad_shard = |why| Error::new(ErrorKind::Setting, format!("--shard: {why}"));
        let shard = self.shard.map(|shard| shard.parse().map_err(bad_shard)).transpose()?;
        let env = Env { shard, replay: self.replay, rows: self.lists_rows, ..Env::default() };
        let invocation = Invocation::of_command(&self.name, self.command_line, env)?;

        let mut plan = plan
            .explain(self.explain_runs > 0)
            .explain_runs(self.explain_runs as usize)
            .explain_time(self.explain_time);
        plan.settings.regressions = self.regressions;
        plan.settings.config = Config {
            max_shrink_iters: self.explain_runs.min(u32::MAX - 1),
            max_shrink_time: self.explain_time.as_millis().try_into().unwrap_or(u32::MAX),
            ..Config::with_failure_persistence(FileFailurePersistence::default())
        };
        let mut plan = plan.resolve(&invocation.env)?;
        if invocation.env.replay.is_none() {
            let planned = plan.rows()?;
            let (total, rows) = (planned.total, planned.collect_vec());
            let case = |(_, row): &(usize, covary_engine::Row)| {
                plan.layout.case(row.clone(), Aim::Row, &mut Random::new(0))
            };
            program.begin(rows.iter().map(|row| plan.layout.value(&case(row)).take()).collect());
            plan = plan.with_rows(rows, total);
        }
        run::run(&plan, &invocation, Duty::All, &mut ProgramBody { layout: &plan.layout, program })
    }
}

struct ProgramBody<'a> {
    layout: &'a Layout,
    program: &'a mut dyn RowProgram,
}

impl Body for ProgramBody<'_> {
    fn run(&mut self, case: &Case) -> Result<Outcome, Error> {
        let end = self.program.run(&self.layout.value(case).take());
        Ok(match end.map_err(|message| Error::new(ErrorKind::Io, message))? {
            RowEnd::Passed => Outcome::Pass,
            RowEnd::Rejected(reason) => Outcome::Reject(reason),
            RowEnd::Failed { kind, message } => Outcome::Fail(Fault { site: kind, message }),
        })
    }

    fn foresee(&mut self, cases: &[Case]) {
        self.program.foresee(cases.iter().map(|case| self.layout.value(case).take()).collect());
    }

    fn forget(&mut self, case: &Case) {
        self.program.confirm(&self.layout.value(case).take());
    }
}
