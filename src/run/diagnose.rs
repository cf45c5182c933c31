//! From a failed case to its report: repeat it, shrink it, explain it, save it.

use std::time::{Duration, Instant};

use itertools::Itertools;

use super::env::REPLAY;
use super::explain::Explanation;
use super::failure::{Details, Failure};
use super::outcome::Outcome;
use super::saved::{Store, shown};
use super::sweep::{Found, Origin, Tally};
use super::{Session, token};
use crate::error::Error;
use crate::panic;
use crate::space::{Case, Shrinker};
use crate::text::{counted, grouped, listed};

/// proptest's own default is a multiple of `cases`, which may be 0 here.
const SHRINK_RUNS: usize = 10_000;
/// How often a case must fail again, both before and after shrinking.
const REPEATS: usize = 2;
/// A longer token gives way to that of the unshrunk case, which shrinks to the same.
const LONGEST_TOKEN: usize = 200;

impl Session<'_> {
    pub(super) fn diagnose(&mut self, mut tally: Tally) -> Result<Failure, Error> {
        let first = tally.failures[0].clone();
        let mut lines = vec![self.headline(&tally)];
        let mut details = Details::default();

        let mut notes = Vec::new();
        let (mut minimal, mut explanation) = (first.clone(), None);
        if self.repeats(&first, REPEATS)? {
            minimal = self.shrink(first.clone(), &mut notes)?;
            if self.repeats(&minimal, REPEATS)? {
                explanation = self.explain(&minimal, &mut tally)?;
            }
        }
        match explanation {
            Some(Explanation { causes, unexplained, note }) => {
                let case = self.describe(&minimal.case);
                lines.push(format!("minimal case: {case}"));
                lines.extend(causes.iter().map(ToString::to_string));
                lines.extend(group_by_site(&unexplained));
                lines.extend(notes.into_iter().chain(note).map(|note| format!("note: {note}")));
                (details.minimal_case, details.causes) = (Some(case), causes);
            }
            None => {
                minimal = first.clone();
                lines.push(format!("case: {}", self.describe(&minimal.case)));
                lines.push(
                    "flaky: the failure did not repeat, so it has no minimal case and no cause; \
                     look for shared state, clocks or other randomness"
                        .to_owned(),
                );
                details.is_flaky = true;
            }
        }

        lines.push(format!("error: {}", minimal.fault.message.trim_end().replace('\n', "\n  ")));
        if let Some(store) = Store::of(self.identity, &self.settings) {
            lines.push(store.save(&self.job, &minimal.case)?);
        }
        lines.push(format!("replay: {}", self.replay_command(&minimal.case, &first.case)));
        Ok(Failure::new(Details { report: lines.join("\n"), ..details }))
    }

    fn headline(&self, tally: &Tally) -> String {
        let (count, depth) = (tally.planned.count, self.job.depth_text());
        let rows = counted(count, "row");
        let place = match &tally.failures[0].origin {
            _ if tally.failed_rows > 1 => {
                format!("{} of {rows} ({depth})", grouped(tally.failed_rows))
            }
            Origin::Row(number) => {
                format!("row {} of {} ({depth})", grouped(number), grouped(count))
            }
            Origin::Replay => "the replayed case".to_owned(),
            Origin::Saved(path) => format!("the case saved in {}", shown(path)),
            Origin::StandIn => format!("a row that stood in for a rejected one ({depth})"),
            Origin::Random => format!("a random case after its {rows} ({depth})"),
        };
        format!("{} failed on {place}", self.identity.name)
    }

    pub(super) fn repeats(&mut self, found: &Found, times: usize) -> Result<bool, Error> {
        for _ in 0..times {
            if !self.test(&found.case)?.fails_like(&found.fault) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn shrink(&mut self, found: Found, notes: &mut Vec<String>) -> Result<Found, Error> {
        let config = &self.settings.config;
        let runs = match config.max_shrink_iters {
            u32::MAX => SHRINK_RUNS,
            runs => runs as usize,
        };
        let time = Some(config.max_shrink_time).filter(|&ms| ms > 0);
        let budget = self.budget(runs, time.map(|ms| Duration::from_millis(ms.into())));
        let before = self.subject.runs;
        let (minimal, is_done) = self.shrink_within(found, &budget, true, notes)?;
        if !is_done {
            notes.push(format!(
                "shrinking stopped after {}, so the case may not be minimal; raise \
                 `max_shrink_iters` or `max_shrink_time`",
                counted(self.subject.runs - before, "run")
            ));
        }
        Ok(minimal)
    }

    /// The simplest case found that fails in the same way, and whether the search came to its end.
    pub(super) fn shrink_within(
        &mut self,
        mut found: Found,
        budget: &Budget,
        may_change_row: bool,
        notes: &mut Vec<String>,
    ) -> Result<(Found, bool), Error> {
        let mut shrinker = Shrinker::new(&self.job.layout, found.case.clone());
        while let Some(case) = shrinker.propose(&self.job.layout, &mut self.job.solver) {
            if !may_change_row && case.row != found.case.row {
                continue;
            }
            if self.is_spent(budget) {
                return Ok((found, false));
            }
            // A value that a constraint refuses must not hide the failure in hand.
            if let Err(error) = self.job.layout.realize(&case) {
                notes.extend(notes.is_empty().then(|| error.to_string()));
                continue;
            }
            if let Outcome::Fail(fault) = self.test(&case)?
                && fault.site == found.fault.site
            {
                found = Found { case: case.clone(), fault, ..found };
                shrinker.accept(&self.job.layout, case);
            }
            self.progress.tick(|| "a case failed; shrinking it".to_owned());
        }
        Ok((found, true))
    }

    pub(super) fn budget(&self, runs: usize, time: Option<Duration>) -> Budget {
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        Budget { last_run: self.subject.runs.saturating_add(runs), deadline }
    }

    pub(super) fn is_spent(&self, budget: &Budget) -> bool {
        self.subject.runs >= budget.last_run
            || budget.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Building the value may be the very thing that panics.
    fn describe(&self, case: &Case) -> String {
        let layout = &self.job.layout;
        match panic::catch(|| layout.describe(case)) {
            Ok(Ok(text)) => text,
            _ => layout.model.describe(case.row.iter().copied().enumerate()),
        }
    }

    fn replay_command(&self, minimal: &Case, original: &Case) -> String {
        let tokens = [minimal, original].map(|case| token::encode(&self.job, case));
        let is_long = tokens[0].len() > LONGEST_TOKEN.max(tokens[1].len());
        let token = format!("{}/{}", self.identity.slug(), tokens[usize::from(is_long)]);
        self.identity.command(REPLAY, &token)
    }
}

/// How long a search may go on.
pub(super) struct Budget {
    pub(super) last_run: usize,
    deadline: Option<Instant>,
}

/// The failed rows that no cause accounts for, by their error.
fn group_by_site(failures: &[Found]) -> Vec<String> {
    let sites = failures.iter().map(|found| &found.fault.site).unique();
    let line = |site: &String| {
        let rows = rows_text(failures.iter().filter(|found| found.fault.site == *site))?;
        Some(format!("no cause found for {rows}: {site}"))
    };
    sites.filter_map(line).collect()
}

/// `rows 3, 7 and 12`
pub(super) fn rows_text<'a>(failures: impl Iterator<Item = &'a Found>) -> Option<String> {
    let number = |found: &Found| match found.origin {
        Origin::Row(number) => Some(number),
        _ => None,
    };
    let numbers = failures.filter_map(number).dedup().collect_vec();
    let noun = if numbers.len() == 1 { "row" } else { "rows" };
    (!numbers.is_empty()).then(|| format!("{noun} {}", listed(numbers)))
}
