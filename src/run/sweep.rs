//! The row loop: saved failures, the plan's rows, stand-ins for rejected rows, then random ones.

use std::path::PathBuf;

use super::env::{Env, REPLAY, Shard};
use super::failure::Failure;
use super::outcome::Outcome;
use super::saved::{Saved, Store};
use super::summary::Summary;
use super::{Session, token};
use crate::error::{Error, ErrorKind};
use crate::model::Row;
use crate::panic::{self, Fault};
use crate::plan::Planned;
use crate::space::Case;
use crate::text::{counted, grouped};

/// How often a rejected row draws new values. A covering suite has other rows to fall back on,
/// and an exhaustive one has none.
const DRAWS_WHEN_COVERING: usize = 32;
const DRAWS_WHEN_EXHAUSTIVE: usize = 1024;
/// The most failed and rejected rows that are remembered, as an exhaustive run must not grow.
const REMEMBERED: usize = 10_000;

/// Which of a job's cases a run is responsible for.
#[derive(Debug, Clone, Copy)]
#[cfg_attr(not(feature = "row-per-test"), expect(dead_code))]
pub(crate) enum Selection<'a> {
    /// All, or the shard that the environment picks.
    All,
    SavedOnly,
    /// One row of a suite that was planned and verified before.
    OneRow {
        row: &'a Row,
        index: usize,
        count: usize,
    },
}

/// A case that failed.
#[derive(Clone)]
pub(super) struct Found {
    pub(super) origin: Origin,
    pub(super) case: Case,
    pub(super) fault: Fault,
}

#[derive(Clone)]
pub(super) enum Origin {
    Replay,
    Saved(PathBuf),
    /// Counted from 1.
    Row(usize),
    StandIn,
    Random,
}

/// What a run has seen so far.
pub(super) struct Tally {
    pub(super) planned: Planned,
    pub(super) is_part: bool,
    /// Not kept in an exhaustive run.
    pub(super) passed: Vec<Row>,
    /// With each row's index in the suite.
    pub(super) rejected: Vec<(usize, Row)>,
    pub(super) rejected_rows: usize,
    pub(super) last_reason: String,
    pub(super) failures: Vec<Found>,
    pub(super) failed_rows: usize,
    pub(super) summary: Summary,
}

/// Why a sweep ended early.
pub(super) enum Stop {
    /// The failure is in the tally.
    Failed,
    /// No case failed, and yet the test must not pass.
    Short(String),
    Error(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl Session<'_> {
    pub(super) fn sweep(
        &mut self,
        env: &Env,
        selection: Selection<'_>,
    ) -> Result<Summary, Failure> {
        let replayed = env.replay.as_deref().map(|word| self.replayed(word)).transpose()?.flatten();
        let shard = env.shard.filter(|_| matches!(selection, Selection::All));
        let planned = match selection {
            Selection::All if replayed.is_none() => self.job.rows()?,
            Selection::OneRow { count, .. } => Planned { count, ..Planned::none() },
            _ => Planned::none(),
        };
        let mut tally = Tally::new(self, planned);
        tally.is_part = shard.is_some() || !matches!(selection, Selection::All);
        let swept = match (replayed, selection) {
            (Some(case), _) => self.run_replay(&mut tally, &case),
            (None, Selection::All) => self.run_all(&mut tally, shard),
            (None, Selection::SavedOnly) => self.run_saved(&mut tally),
            (None, Selection::OneRow { row, index, .. }) => self.run_one(&mut tally, index, row),
        };
        match swept {
            Err(Stop::Error(error)) => Err(error.into()),
            Err(Stop::Short(report)) => Err(Failure::short(report)),
            _ if tally.failures.is_empty() => Ok(tally.summary),
            _ => Err(self.diagnose(tally)?),
        }
    }

    /// The case in a replay token, if the token is this test's.
    fn replayed(&self, word: &str) -> Result<Option<Case>, Error> {
        let error = |what| Error::new(ErrorKind::Setting, format!("{REPLAY}={word}: {what}"));
        let (test, case) =
            (word.split_once('/').filter(|(_, case)| case.matches('/').count() == 2))
                .ok_or_else(|| error("expected a token from a `replay:` line"))?;
        if test != self.identity.slug() {
            return Ok(None);
        }
        let stale = "the token fits no case of this test; have its levels changed since?";
        token::decode(&self.job, case).map(Some).ok_or_else(|| error(stale))
    }

    fn run_replay(&mut self, tally: &mut Tally, case: &Case) -> Result<(), Stop> {
        self.identity.tell(format!("{REPLAY} runs one case, and none of the test's rows"));
        if !panic::loudly(|| self.attempt(tally, case, Origin::Replay))? {
            let (name, reason) = (&self.identity.name, &tally.last_reason);
            return Err(Stop::Short(format!("{name} rejected the replayed case: {reason}")));
        }
        Ok(())
    }

    fn run_saved(&mut self, tally: &mut Tally) -> Result<(), Stop> {
        let Some(store) = Store::of(self.identity, &self.settings) else { return Ok(()) };
        for Saved { path, case } in store.load(&mut self.job, &mut self.random, self.identity) {
            if !self.attempt(tally, &case, Origin::Saved(path.clone()))? {
                self.identity.tell(format!("{}: kept, but the test rejects it", path.display()));
            }
        }
        Ok(())
    }

    fn run_all(&mut self, tally: &mut Tally, shard: Option<Shard>) -> Result<(), Stop> {
        let Shard { number, count } = shard.unwrap_or(Shard { number: 1, count: 1 });
        let total = tally.planned.count;
        if shard.is_some() {
            let own = (total + count - number) / count;
            self.identity.tell(format!(
                "shard {number} of {count} runs {} of {}; this is only a part of the coverage",
                grouped(own),
                counted(total, "row")
            ));
            self.job.check_before_split(&mut tally.planned)?;
        }
        self.run_saved(tally)?;
        for index in 0.. {
            let Some(row) = tally.planned.rows.next() else { break };
            if index % count == number - 1 {
                self.run_row(tally, index, row)?;
            }
            self.progress.tick(|| format!("row {} of {}", grouped(index + 1), grouped(total)));
        }
        self.mend(tally)?;
        self.run_more(tally, count, None)
    }

    fn run_one(&mut self, tally: &mut Tally, index: usize, row: &Row) -> Result<(), Stop> {
        self.run_row(tally, index, row.clone())?;
        self.mend(tally)?;
        self.run_more(tally, tally.planned.count, tally.rejected.is_empty().then_some(row))
    }

    fn run_row(&mut self, tally: &mut Tally, index: usize, row: Row) -> Result<(), Stop> {
        tally.summary.rows += 1;
        let given = self.job.examples.get(index).map_or(&[][..], |example| &example.given);
        // The given value may not lie in the row's class, so the class needs a run of its own.
        let owes_a_draw =
            given.iter().any(|&(site, _)| self.job.layout.sites[site].factor.is_some());
        let is_taken = self.run_with_draws(tally, &row, Some(index), Origin::Row(index + 1))?
            && (!owes_a_draw || self.run_with_draws(tally, &row, None, Origin::Row(index + 1))?);
        if is_taken {
            tally.pass(self.job.goal.is_some(), row);
        } else {
            tally.rejected_rows += 1;
            if self.job.goal.is_some() || tally.rejected.len() < REMEMBERED {
                tally.rejected.push((index, row));
            }
        }
        Ok(())
    }

    /// Tries `row` until the body takes it, with the values of the example at `index`, if any.
    fn run_with_draws(
        &mut self,
        tally: &mut Tally,
        row: &Row,
        index: Option<usize>,
        origin: Origin,
    ) -> Result<bool, Stop> {
        let draws = match self.job.layout.is_random(row) {
            false => 1,
            true if self.job.goal.is_some() => DRAWS_WHEN_COVERING,
            true => DRAWS_WHEN_EXHAUSTIVE,
        };
        for _ in 0..draws {
            let case = self.job.case(row.clone(), index, &mut self.random);
            if self.attempt(tally, &case, origin.clone())? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Goes on to this part's share of `cases`, on `only` or on random rows.
    fn run_more(
        &mut self,
        tally: &mut Tally,
        parts: usize,
        only: Option<&Row>,
    ) -> Result<(), Stop> {
        let config = &self.settings.config;
        let cases = (self.settings.cases.unwrap_or(config.cases) as usize).div_ceil(parts);
        let mut rejects_left = config.max_global_rejects;
        let has_draws = match only {
            Some(row) => self.job.layout.is_random(row),
            None => self.job.layout.sites.iter().any(|site| site.is_random),
        };
        while has_draws && tally.summary.cases < cases && tally.failures.is_empty() {
            let row = only.cloned().unwrap_or_else(|| {
                let near = self.job.layout.random_levels(&mut self.random);
                self.job.solver.complete(&[], &near).expect("the model has a valid row")
            });
            let case = self.job.case(row, None, &mut self.random);
            if !self.attempt(tally, &case, Origin::Random)? {
                rejects_left = rejects_left.checked_sub(1).ok_or_else(|| {
                    Stop::Short(format!(
                        "{} passed its rows, but rejected too many random cases to reach {cases}: \
                         {}\nlower `cases`, raise `max_global_rejects`, or reject less",
                        self.identity.name, tally.last_reason
                    ))
                })?;
            }
            self.progress.tick(|| format!("case {} of {cases}", tally.summary.cases));
        }
        Ok(())
    }

    /// Runs one case, and tells whether the body took it.
    pub(super) fn attempt(
        &mut self,
        tally: &mut Tally,
        case: &Case,
        origin: Origin,
    ) -> Result<bool, Stop> {
        match self.test(case)? {
            Outcome::Pass => tally.summary.cases += 1,
            Outcome::Reject(reason) => {
                tally.last_reason = reason;
                return Ok(false);
            }
            Outcome::Fail(fault) => {
                tally.failed_rows += usize::from(matches!(origin, Origin::Row(_)));
                if tally.failures.len() < REMEMBERED {
                    tally.failures.push(Found { origin, case: case.clone(), fault });
                }
                if !self.settings.keep_going {
                    return Err(Stop::Failed);
                }
            }
        }
        Ok(true)
    }
}

impl Tally {
    fn new(session: &Session<'_>, planned: Planned) -> Self {
        Self {
            planned,
            is_part: false,
            passed: Vec::new(),
            rejected: Vec::new(),
            rejected_rows: 0,
            last_reason: String::new(),
            failures: Vec::new(),
            failed_rows: 0,
            summary: Summary::new(&session.job),
        }
    }

    /// In keep-going mode a row is taken even if it failed.
    pub(super) fn pass(&mut self, is_kept: bool, row: Row) {
        if is_kept && self.failures.last().is_none_or(|found| found.case.row != row) {
            self.passed.push(row);
        }
    }
}
