//! What the row loop has seen so far, and why it may stop.

use std::path::PathBuf;
use std::time::Instant;

use covary_engine::{Cell, Error, Model, Row, Solver};

use super::case_runner::{CaseRunner, FailedCase};
use super::reach::Reach;
use super::saved::StaleFile;
use crate::fault::Fault;
use crate::plan::PlannedRows;
use crate::space::{Case, FreshCases, Unseen};
use crate::tester::Outcome;
use crate::text::grouped;

/// The most failed and rejected rows that are remembered, as an exhaustive run must not grow.
pub(super) const REMEMBERED: usize = 10_000;
const REMEMBERED_CASES: usize = 256;

/// Where many distinct drawn values were rejected, at least a few must have passed.
const FEWEST_KINDS: usize = 4;
pub(super) const MANY_KINDS: usize = 32;

/// Why a case was run.
#[derive(Clone)]
pub(super) enum Origin {
    Replay,
    /// From `cargo covary explore`.
    Search,
    Saved(PathBuf),
    /// From a seed that proptest has saved.
    Persisted,
    /// Counted from 1.
    Row(usize),
    StandIn,
    /// For some operations in a row, or a constructor in a position.
    Owed,
    NearMiss,
    Random,
}

impl Origin {
    /// In a plan of `total` rows.
    fn text(&self, total: usize) -> String {
        match self {
            Self::Row(number) => format!("row {} of {}", grouped(number), grouped(total)),
            Self::Replay => "replayed case".to_owned(),
            Self::Search => "found case".to_owned(),
            Self::Saved(_) => "saved case".to_owned(),
            Self::Persisted => "seed of proptest".to_owned(),
            Self::StandIn => "stand-in".to_owned(),
            Self::Owed => "planned list, tree or text".to_owned(),
            Self::NearMiss => "near miss".to_owned(),
            Self::Random => "random case".to_owned(),
        }
    }
}

/// No case failed, and yet the test must not pass.
pub(super) enum Shortfall {
    /// Every case was rejected that held one of the `named`, which are some of `count`.
    Tuples {
        named: Vec<Vec<Cell>>,
        count: usize,
    },
    Rows {
        named: Vec<Vec<Cell>>,
        count: usize,
    },
    KeptRow {
        index: usize,
        cells: Vec<Cell>,
    },
    RandomCases {
        wanted: usize,
    },
    Replay,
    /// Why the body did not draw what the token has.
    ReplayMisfit(String),
    /// Some saved cases no longer fit.
    Stale,
    /// Every case was rejected that held this inside a list or a tree.
    Inside(String),
    /// Each line is a mark or an operation that no case got to.
    Unreached(Vec<String>),
    /// Hardly any drawn values passed, and these are all.
    Variety(Vec<Case>),
    /// The child process ended badly, and no case was found that makes it do so alone.
    Exit(Fault),
}

pub(super) enum EarlyEnd {
    /// The failure is in the record.
    Failed,
    OutOfTime,
    Short(Shortfall),
    Error(Error),
}

impl From<Error> for EarlyEnd {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

pub(super) struct RunRecord {
    /// The rows that have not run yet.
    pub(super) planned: PlannedRows,
    /// Whether other runs have the rest of the suite.
    pub(super) is_part: bool,
    pub(super) deadline: Option<Instant>,
    /// Not kept in an exhaustive run, unless that has classes or runs only its rows.
    pub(super) passed: Vec<Row>,
    pub(super) first_passed: Option<Case>,
    /// The first rows that passed, if the plan has near misses to run beside their values.
    pub(super) passed_with_seeds: Vec<Case>,
    /// With each row's index in the suite.
    pub(super) rejected: Vec<(usize, Row)>,
    pub(super) last_rejection: String,
    pub(super) failures: Vec<(Origin, FailedCase)>,
    pub(super) rows_run: usize,
    pub(super) rows_rejected: usize,
    pub(super) rows_failed: usize,
    pub(super) cases_run: usize,
    pub(super) cases_passed: usize,
    pub(super) random: Option<Box<RandomCases>>,
    /// How many the verifier found covered, if it saw the whole suite.
    pub(super) tuples: Option<u64>,
    /// What the body rejected of the classes and values that covary chose for its types.
    pub(super) left_out: Vec<String>,
    /// The summary's line on them, if the plan has any.
    pub(super) near_misses: Option<String>,
    pub(super) stale: Vec<StaleFile>,
    pub(super) unseen: Unseen,
    pub(super) reach: Reach,
    /// The first few distinct drawn values that passed, and that were rejected, by their digests.
    kinds_passed: Vec<(u64, Case)>,
    kinds_rejected: Vec<u64>,
}

impl RunRecord {
    pub(super) fn new(is_part: bool) -> Self {
        let (passed, rejected, last_rejection, failures) = Default::default();
        let (rows_run, rows_rejected, rows_failed, cases_passed) = Default::default();
        Self {
            planned: PlannedRows::new(0, std::iter::empty()),
            is_part,
            deadline: None,
            passed,
            first_passed: None,
            passed_with_seeds: Vec::new(),
            rejected,
            last_rejection,
            failures,
            rows_run,
            rows_rejected,
            rows_failed,
            cases_run: 0,
            cases_passed,
            random: None,
            tuples: None,
            left_out: Vec::new(),
            near_misses: None,
            stale: Vec::new(),
            unseen: Unseen::default(),
            reach: Reach::default(),
            kinds_passed: Vec::new(),
            kinds_rejected: Vec::new(),
        }
    }

    /// Runs one case, and tells whether the body took it. In keep-going mode it has, even if it
    /// failed.
    pub(super) fn attempt(
        &mut self,
        runner: &mut CaseRunner<'_>,
        case: &Case,
        origin: Origin,
    ) -> Result<bool, EarlyEnd> {
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(EarlyEnd::OutOfTime);
        }
        self.cases_run += 1;
        let outcome = runner.test_in_view(case, &|| origin.text(self.planned.total))?;
        self.reach.note(case, outcome == Outcome::Pass);
        match outcome {
            Outcome::Pass => {
                self.cases_passed += 1;
                self.first_passed.get_or_insert_with(|| case.clone());
                if matches!(origin, Origin::Row(_))
                    && self.passed_with_seeds.len() < REMEMBERED_CASES
                    && runner.layout.near_misses() > 0
                {
                    self.passed_with_seeds.push(case.clone());
                }
                self.unseen.note(runner.layout, case);
                if self.kinds_passed.len() < FEWEST_KINDS {
                    let digest = runner.layout.digest_of_draws(case);
                    let is_new = self.kinds_passed.iter().all(|(known, _)| *known != digest);
                    self.kinds_passed.extend(is_new.then(|| (digest, case.clone())));
                }
            }
            Outcome::Reject(reason) => {
                if self.kinds_rejected.len() < MANY_KINDS && case.refusal().is_none() {
                    let digest = runner.layout.digest_of_draws(case);
                    self.kinds_rejected
                        .extend((!self.kinds_rejected.contains(&digest)).then_some(digest));
                }
                self.last_rejection = reason;
                return Ok(false);
            }
            Outcome::Fail(fault) => {
                self.rows_failed += usize::from(matches!(origin, Origin::Row(_)));
                if self.failures.len() < REMEMBERED {
                    self.failures.push((origin, FailedCase { case: case.clone(), fault }));
                }
                if !runner.plan.settings.keep_going {
                    return Err(EarlyEnd::Failed);
                }
                // What it left behind must not fail the rows to come.
                runner.start_afresh()?;
            }
        }
        Ok(true)
    }

    pub(super) fn may_lack_variety(&self) -> bool {
        self.kinds_passed.len() < FEWEST_KINDS
            && self.kinds_rejected.len() > 1
            && self.failures.is_empty()
    }

    /// A precondition may rule out classes, but not so many that a few values stand for a type.
    pub(super) fn check_variety(&self) -> Result<(), EarlyEnd> {
        match self.may_lack_variety() && self.kinds_rejected.len() == MANY_KINDS {
            true => Err(EarlyEnd::Short(Shortfall::Variety(
                self.kinds_passed.iter().map(|(_, case)| case.clone()).collect(),
            ))),
            false => Ok(()),
        }
    }

    /// Counts a row that the body took toward coverage, unless it has just failed.
    pub(super) fn count_as_covered(&mut self, row: Row) {
        if self.failures.last().is_none_or(|(_, failed)| failed.case.row != row) {
            self.passed.push(row);
        }
    }
}

/// What the random cases of a run go on from.
pub(super) struct RandomCases {
    /// In the stable order: what is drawn must not depend on that of the levels, which a retry may
    /// change.
    pub(super) model: Model,
    pub(super) solver: Solver,
    pub(super) fresh: FreshCases,
    pub(super) plain_passed: usize,
    pub(super) plain_rejected: usize,
}
