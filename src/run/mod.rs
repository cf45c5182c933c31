//! The runner: the row loop, shrinking, explaining, saved failures and reports.
//!
//! It knows no value types and no test framework. An adapter hands it a job and a body.

pub(crate) mod child;
mod diagnose;
pub(crate) mod env;
mod explain;
mod failure;
mod identity;
mod mend;
mod outcome;
mod progress;
mod saved;
mod subject;
mod summary;
mod sweep;
mod token;

use std::fmt::Display;

use proptest::test_runner::RngSeed;

use env::Env;
pub use explain::{Cause, Evidence};
pub use failure::Failure;
pub(crate) use identity::Identity;
pub(crate) use outcome::Outcome;
pub(crate) use progress::Progress;
pub(crate) use subject::Body;
use subject::Subject;
pub use summary::Summary;
pub(crate) use sweep::Selection;

use crate::error::Error;
use crate::model::Goal;
use crate::panic;
use crate::plan::{Depth, Job, Settings};
use crate::random::{Random, entropy};
use crate::space::Case;

/// What every step of one run shares.
struct Session<'a> {
    job: Job,
    settings: Settings,
    identity: &'a Identity,
    subject: Subject<'a>,
    progress: Progress<'a>,
    random: Random,
}

/// Runs the selected rows of `job`.
pub(crate) fn run(
    mut job: Job,
    settings: &Settings,
    identity: &Identity,
    selection: Selection<'_>,
    body: Body<'_>,
) -> Result<Summary, Failure> {
    let env = Env::read()?;
    let lowered = obey(&mut job, &env)?;
    let subject = Subject::new(body, identity, settings);
    if env.child == Some(identity.ordinal) {
        subject.serve(&job);
    }
    if let Some((planned, now)) = lowered {
        identity.tell(env::lowered(planned, now));
    }
    let mut settings = settings.clone();
    settings.explain = env.explain.unwrap_or(settings.explain);
    settings.keep_going = env.keep_going.unwrap_or(settings.keep_going);
    let mut session = Session::new(job, settings, identity, subject);
    let summary = session.sweep(&env, selection)?;
    if env.summary {
        identity.tell(summary.to_string());
    }
    Ok(summary)
}

/// Applies the variables that change a job's rows. If the strength fell, gives from what to what.
pub(crate) fn obey(job: &mut Job, env: &Env) -> Result<Option<(usize, usize)>, Error> {
    job.seed = env.seed.or(job.seed);
    job.request.seed = job.seed.unwrap_or(0);
    job.suite_file.take_if(|_| env.depth.is_some());
    job.suite_file.iter_mut().for_each(|file| file.update = env.update);
    let Some(planned) = job.goal.as_ref().map(|goal| goal.strength) else { return Ok(None) };
    match env.depth {
        Some(Depth::Exhaustive) => job.goal = None,
        // One value serves a whole test suite, whose spaces differ in size.
        Some(Depth::Strength(Some(strength))) => {
            let strength = strength.min(Goal::max_strength(&job.layout.model));
            job.goal = Some(Goal::new(&job.layout.model, Some(strength))?);
            return Ok((strength < planned).then_some((planned, strength)));
        }
        Some(Depth::Strength(None)) | None => {}
    }
    Ok(None)
}

/// Makes a `run` of a `try_run`.
#[track_caller]
pub(crate) fn or_panic<S, F: Display>(identity: &Identity, run: impl FnOnce() -> Result<S, F>) {
    // A child that was started for a later run of this test need not repeat one that passed.
    let is_later = |ordinal| ordinal > identity.ordinal;
    if !Env::read().is_ok_and(|env| env.child.is_some_and(is_later)) {
        panic::or_panic(run());
    }
}

#[cfg(feature = "row-per-test")]
pub(crate) fn has_saved(identity: &Identity, settings: &Settings) -> bool {
    saved::Store::of(identity, settings).is_some_and(|store| store.0.exists())
}

impl<'a> Session<'a> {
    fn new(job: Job, settings: Settings, identity: &'a Identity, subject: Subject<'a>) -> Self {
        let seed = job.seed.unwrap_or_else(|| match settings.config.rng_seed {
            RngSeed::Fixed(seed) => seed,
            RngSeed::Random => entropy(),
        });
        let (progress, random) = (Progress::new(identity), Random::new(seed));
        Self { job, settings, identity, subject, progress, random }
    }

    fn test(&mut self, case: &Case) -> Result<Outcome, Error> {
        self.subject.test(&self.job, case)
    }
}
