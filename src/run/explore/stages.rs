//! What a plan does in each stage.
//!
//! | Stage | Does | Leaves in its folder |
//! |---|---|---|
//! | `survey` | The usual run, in a child process | `seeds/`: its cases as bytes; `passed`, `failed` or `short` |
//! | `search` | Hands itself to libFuzzer | What the arguments ask for, and a tally |
//! | `diagnose` | Shrinks, explains and saves one input | `passed`, `failed` or `short` |
//! | `keep` | Saves some inputs as cases | `passed`, with their folder |

use std::fs;
use std::path::{Path, PathBuf};

use covary_engine::{Error, ErrorKind};

use super::job::Job;
use super::libfuzzer;
use crate::harness::{Invocation, slug};
use crate::output::write_whole;
use crate::plan::ResolvedPlan;
use crate::run::case_subject::{Body, CaseSubject};
use crate::run::record::RunRecord;
use crate::run::report::{Failure, Summary};
use crate::run::row_loop::Duty;
use crate::run::saved::SavedFolder;
use crate::run::session::{self, Sitting};
use crate::space::{Case, Decoder, Layout, Tape, TapeWriter};
use crate::tester::{Outcome, Subject};

/// An exhaustive plan may have far more cases than a search could start from.
const MOST_SEEDS: usize = 4_096;

/// What a subject does with tapes.
#[derive(Default)]
pub(in crate::run) struct TapeUse {
    /// For the next body.
    played: Option<Tape>,
    /// The folder for the cases that pass, and how many it has.
    seeds: Option<(PathBuf, usize)>,
}

impl TapeUse {
    pub(in crate::run) fn for_case(&mut self, layout: &Layout, case: &Case) -> Option<Tape> {
        let records = self.seeds.as_ref().is_some_and(|(_, count)| *count < MOST_SEEDS);
        self.played
            .take_if(|_| !case.trace.is_closed())
            .or_else(|| records.then(|| Tape::Recorded(TapeWriter::of_case(layout, case))))
    }

    pub(in crate::run) fn after_a_pass(&mut self, tape: Option<Tape>) {
        if let (Some(Tape::Recorded(tape)), Some((folder, count))) = (tape, &mut self.seeds) {
            *count += 1;
            // The search can do without it.
            let _ = fs::write(folder.join(count.to_string()), tape.bytes);
        }
    }
}

/// `None` for a plan that is to run as usual: one whose test looks at its result, or whose body knows
/// only its rows or keeps a state.
pub(in crate::run) fn run(
    plan: &ResolvedPlan,
    invocation: &Invocation,
    body: &mut dyn Body,
) -> Option<Result<Summary, Failure>> {
    let is_left = invocation.is_nested
        || invocation.returns_result
        || plan.settings.rows_only
        || plan.settings.runs_only_seeds
        || body.can_reset();
    let (job, name) = (Job::of_this_process().filter(|_| !is_left)?, slug(&invocation.name));
    if !job.plan.is_empty() && job.plan != name {
        return Some(Ok(Summary::new(plan, &RunRecord::new(true))));
    }
    let (folder, mut subject) = (job.folder.join(name), CaseSubject::new(plan, invocation, body));
    let mut decoder = Decoder::new(&plan.layout, plan.solver());
    let mut play = |subject: &mut CaseSubject<'_>, input: &[u8]| {
        let (case, rest) = decoder.case(input);
        subject.tapes.played = Some(Tape::Played(rest));
        case
    };
    let mut sitting = Sitting { duty: Duty::All, timeout: Some(job.timeout), found: None };
    let mut stage = || match &*job.stage {
        "search" => libfuzzer::run(
            &job.arguments[1..],
            job.timeout,
            folder.join(&job.arguments[0]),
            |input| {
                let case = play(&mut subject, input);
                matches!(subject.run(&case), Ok(Outcome::Pass | Outcome::Reject(_)))
            },
        ),
        "keep" => {
            let saved = SavedFolder::of(invocation, &plan.settings);
            let saved = saved
                .ok_or_else(|| Error::new(ErrorKind::Setting, "it is set to save no cases"))?;
            let mut cases = Vec::new();
            for path in &job.arguments {
                let case = play(&mut subject, &fs::read(path).map_err(io_error(path.as_ref()))?);
                cases.extend((subject.run(&case)? == Outcome::Pass).then_some(case));
            }
            Ok(saved.keep_explored(plan, &cases)?)
        }
        stage => {
            if let ("diagnose", [path]) = (stage, &job.arguments[..]) {
                sitting.found =
                    Some(play(&mut subject, &fs::read(path).map_err(io_error(path.as_ref()))?));
            } else {
                let seeds = folder.join("seeds");
                fs::create_dir_all(&seeds).map_err(io_error(&seeds))?;
                subject.tapes.seeds = Some((seeds, 0));
            }
            session::run_subject(plan, invocation, sitting.clone(), &mut subject)
                .map(|summary| summary.to_string())
        }
    };
    let (file, text) = match stage() {
        Ok(text) => ("passed", text),
        Err::<_, Failure>(failure) => {
            (if failure.is_of_a_case() { "failed" } else { "short" }, failure.to_string())
        }
    };
    // The test goes on to its other plans, whatever came of this one.
    let written = if invocation.env.child.is_some() {
        Ok(())
    } else {
        write_whole(&folder.join(file), &text)
    };
    Some(
        written
            .map_err(|cause| io_error(&folder)(cause).into())
            .map(|()| Summary::new(plan, &RunRecord::new(true))),
    )
}

fn io_error(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |cause| Error::new(ErrorKind::Io, format!("cannot use {}: {cause}", path.display()))
}
