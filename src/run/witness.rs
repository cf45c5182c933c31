//! What is said of a case that ends its process, or that runs on and on.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use super::case_runner::FailedCase;
use super::report::{error_line, saving_line};
use super::saved::SavedFolder;
use super::token;
use crate::fault::Fault;
use crate::harness::Invocation;
use crate::plan::ResolvedPlan;
use crate::space::{Case, describe, with_what_is_lent};
use crate::watch::{self, WitnessRequest};

/// A case is slow after this, unless it is within so many times of one that has ended.
const PATIENCE: Duration = Duration::from_secs(5);
const TIMES_THE_LONGEST: u32 = 4;

pub(super) struct CaseWitness<'a> {
    plan: &'a ResolvedPlan,
    invocation: &'a Invocation,
    /// The first case that failed. A later crash must not lose it.
    found: RefCell<Option<FailedCase>>,
    patience: Cell<Duration>,
}

impl<'a> CaseWitness<'a> {
    pub(super) fn new(plan: &'a ResolvedPlan, invocation: &'a Invocation) -> Self {
        Self { plan, invocation, found: RefCell::new(None), patience: Cell::new(PATIENCE) }
    }

    pub(super) fn note_failure(&self, case: &Case, fault: &Fault) {
        self.found
            .borrow_mut()
            .get_or_insert_with(|| FailedCase { case: case.clone(), fault: fault.clone() });
    }

    pub(super) fn during(&self, case: &Case, body: &mut dyn FnMut()) {
        #[cfg(covary_explore)]
        if super::explore::Job::of_this_process().is_some() {
            return body();
        }
        // An outer plan, a parent process or a command watches these.
        let Invocation { is_nested, env, command_line, .. } = self.invocation;
        if *is_nested || env.child.is_some() || command_line.is_some() {
            return body();
        }
        let start = Instant::now();
        with_what_is_lent(&mut |lend| {
            let witness = |question: WitnessRequest<'_>| lend(&|| self.answer(case, question));
            watch::during(self.patience.get(), &witness, &mut *body);
        });
        self.patience.set(self.patience.get().max(start.elapsed() * TIMES_THE_LONGEST));
    }

    fn answer(&self, case: &Case, question: WitnessRequest<'_>) -> String {
        let (Self { plan, invocation, .. }, found) = (self, self.found.borrow());
        invocation.trust_the_thread_name();
        let running = FailedCase { case: case.clone(), fault: Fault::plain("the process ended") };
        let token = |failed: &FailedCase| {
            let [levels, rest] = token::for_replay(plan, failed, &failed.case, None);
            invocation.replay_word([&token::header(plan), &levels, &rest])
        };
        let mut lines = Vec::new();
        match question {
            WitnessRequest::Case { trouble, may_build } => {
                let text = |case: &Case| match may_build {
                    true => describe(&plan.layout, case),
                    false => plan.layout.spelt_for_a_report(case),
                };
                lines.push(format!(
                    "covary: {}: a case {trouble}: {}",
                    invocation.name,
                    text(case)
                ));
                lines.extend(plan.layout.large_number(case).map(|name| {
                    format!("  `{name}` holds a large number; if that is a size or a count, limit it with `bounded().range(..=N)`")
                }));
                lines.push(format!("  replay: {}", invocation.line_with_replay(token(&running))));
                if let Some(failed) = &*found {
                    lines.push(format!(
                        "  it was tried after this case had failed: {}",
                        text(&failed.case)
                    ));
                    lines.push(format!("  {}", error_line("error", &failed.fault)));
                    lines.push(format!("  replay: {}", invocation.line_with_replay(token(failed))));
                }
            }
            // A closure may rely on all that its test has done before, so only a whole test runs again.
            WitnessRequest::Rerun => {
                let test = invocation
                    .test_name()
                    .filter(|_| plan.settings.is_whole_test && !plan.settings.forks());
                return test.map_or(String::new(), |test| {
                    format!("{test}\n{}", token(found.as_ref().unwrap_or(&running)))
                });
            }
            WitnessRequest::Save => {
                let folder = SavedFolder::of(invocation, &plan.settings);
                for failed in found.iter().chain([&running]) {
                    let saving = folder
                        .as_ref()
                        .and_then(|folder| folder.save(plan, failed, &mut |_| Ok(false)).ok());
                    lines.extend(saving.map(|saving| format!("  {}", saving_line(saving))));
                }
            }
        }
        lines.push(String::new());
        lines.join("\n")
    }
}
