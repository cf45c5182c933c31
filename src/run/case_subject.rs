//! A plan's body as a subject for a tester.

use std::cell::RefCell;
use std::rc::Rc;

use covary_engine::lists::sorted_places;
use covary_engine::{Error, LevelId, Solver};

use super::row_terms::LevelNames;
use super::running::{Bodies, Running};
use super::token;
use super::witness::CaseWitness;
use crate::harness::{Invocation, NestedFailure, inside_body, nested_failure};
use crate::panic;
use crate::plan::ResolvedPlan;
use crate::space::{Case, Drawer, Refusal, Steps};
use crate::tester::{Outcome, Subject, tell_the_parent};

/// Builds a case's value and tests it. Any closure of the right type is one.
pub(crate) trait Body {
    /// It may panic. An error stops the run at once.
    fn run(&mut self, case: &Case) -> Result<Outcome, Error>;

    /// Rows with a lower key are cheaper to run next, and those with close keys after each other.
    fn cost_key(&self, _row: &[LevelId]) -> Vec<usize> {
        Vec::new()
    }

    /// As [`Subject::foresee`].
    fn foresee(&mut self, _cases: &[Case]) {}

    /// As [`Subject::forget`].
    fn forget(&mut self, _case: &Case) {}

    /// As [`Subject::can_reset`].
    fn can_reset(&self) -> bool {
        false
    }

    fn reset(&mut self) -> Result<(), Error> {
        Ok(())
    }
}

impl<F: FnMut(&Case) -> Outcome> Body for F {
    fn run(&mut self, case: &Case) -> Result<Outcome, Error> {
        Ok(self(case))
    }
}

/// The only way to the body, and it checks the constraints first.
pub(super) struct CaseSubject<'a> {
    plan: &'a ResolvedPlan,
    body: &'a mut dyn Body,
    names: Rc<LevelNames>,
    witness: CaseWitness<'a>,
    steps: Rc<Steps>,
    /// In a child, to read cases with.
    solver: Option<Solver>,
    #[cfg(covary_explore)]
    pub(super) tapes: super::explore::TapeUse,
}

impl<'a> CaseSubject<'a> {
    pub(super) fn new(
        plan: &'a ResolvedPlan,
        invocation: &'a Invocation,
        body: &'a mut dyn Body,
    ) -> Self {
        Self {
            plan,
            body,
            names: LevelNames::of(plan),
            witness: CaseWitness::new(plan, invocation),
            steps: Steps::new(plan.run_length),
            solver: None,
            #[cfg(covary_explore)]
            tapes: Default::default(),
        }
    }

    /// Gives a reason to reject the case, if no value could be drawn for it.
    fn check(&self, case: &Case) -> Result<Option<String>, Error> {
        assert!(
            case.refusal().is_some() || self.plan.layout.model.allows(&case.row),
            "covary made an invalid row; please report it"
        );
        match case.refusal() {
            Some(Refusal::Mistake(error)) => Err(error.clone()),
            Some(Refusal::Empty(reason)) => Ok(Some(reason.to_string())),
            None => Ok(None),
        }
    }
}

impl Subject<Case> for CaseSubject<'_> {
    fn run(&mut self, case: &Case) -> Result<Outcome, Error> {
        if let Some(reason) = self.check(case)? {
            return Ok(Outcome::Reject(reason));
        }
        let mut result = Ok(Ok(Outcome::Pass));
        let tell = self.solver.is_some().then_some(tell_the_parent as fn(&str));
        let drawer = RefCell::new(Drawer::new(&self.plan.layout, case, &self.steps, tell));
        #[cfg(covary_explore)]
        {
            drawer.borrow_mut().tape = self.tapes.for_case(&self.plan.layout, case);
        }
        let running = Rc::new(Running { row: self.names.of_case(self.plan, case), drawer });
        let mut run = || {
            result = inside_body(case.nested_seed, || panic::catch(|| self.body.run(case)));
            running.drawer.borrow_mut().finish(matches!(result, Ok(Ok(Outcome::Pass))));
        };
        case.trace
            .during(&mut || self.witness.during(case, &mut || Bodies::with(&running, &mut run)));
        let mut outcome = result.unwrap_or_else(|fault| Ok(Outcome::Fail(fault)))?;
        #[cfg(covary_explore)]
        if outcome == Outcome::Pass {
            self.tapes.after_a_pass(running.drawer.borrow_mut().tape.take());
        }
        if let Outcome::Fail(fault) = &mut outcome {
            if let Some(NestedFailure::OfACase(site)) = nested_failure() {
                *fault = fault.clone().after_nested(&site);
            }
            self.witness.note_failure(case, fault);
        }
        Ok(outcome)
    }

    fn while_a_child_runs(&self, case: &Case, wait: &mut dyn FnMut()) {
        case.trace.during(&mut || self.witness.during(case, wait));
    }

    fn hear(&self, case: &Case, message: &str) {
        case.trace.hear(message);
    }

    fn encode(&self, case: &Case) -> Result<String, Error> {
        self.check(case).map(|_| token::line(self.plan, case))
    }

    fn decode(&mut self, line: &str) -> Option<Case> {
        token::of_line(self.plan, line, self.solver.get_or_insert_with(|| self.plan.solver()))
    }

    fn cheapest_order(&self, cases: &[Case]) -> Vec<usize> {
        let keys = Vec::from_iter(cases.iter().map(|case| self.body.cost_key(&case.row)));
        sorted_places(keys.len(), &|a, b| keys[a].cmp(&keys[b]))
    }

    fn foresee(&mut self, cases: &[Case]) {
        self.body.foresee(cases);
    }

    fn forget(&mut self, case: &Case) {
        self.body.forget(case);
    }

    fn can_reset(&self) -> bool {
        self.body.can_reset()
    }

    fn reset(&mut self) -> Result<(), Error> {
        self.body.reset()
    }
}
