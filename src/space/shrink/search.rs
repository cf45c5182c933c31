//! The simplest failing case so far, and how an edit of it is tried.

use std::cell::Cell;
use std::collections::HashSet;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::Poll;

use covary_engine::{Error, Solver};

use super::spots::{Edit, Spot, Spots, simplicity, weight};
use super::whole::WholeCases;
use crate::space::case::Case;
use crate::space::choice::{Choice, Refusal, Style};
use crate::space::layout::Layout;

/// What the search and its caller hand each other.
#[derive(Default)]
pub(super) struct Exchange {
    pub(super) proposal: Cell<Option<Case>>,
    pub(super) is_accepted: Cell<bool>,
    /// Set where the body of an accepted case went on to draw what is no simpler.
    pub(super) was_no_simpler: Cell<bool>,
    /// The first that kept a simpler case from being tried.
    pub(super) mistake: Cell<Option<Error>>,
}

pub(super) struct Search<'a> {
    layout: &'a Layout,
    solver: Solver,
    exchange: Rc<Exchange>,
    cases: WholeCases,
    best: Case,
    weight: usize,
    pub(super) spots: Spots,
    /// The digests of the records that were proposed.
    tried: HashSet<u64>,
    /// How many were accepted.
    pub(super) steps: usize,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        layout: &'a Layout,
        solver: Solver,
        exchange: Rc<Exchange>,
        best: Case,
    ) -> Self {
        let (spots, tried) = (Spots(Vec::new()), HashSet::new());
        let mut search = Self {
            layout,
            solver,
            exchange,
            cases: WholeCases::new(layout, &best),
            best: best.clone(),
            weight: 0,
            spots,
            tried,
            steps: 0,
        };
        search.move_to(best);
        search
    }

    fn move_to(&mut self, case: Case) {
        let generator = &self.cases.generator;
        if let Some(record) = &self.cases.record(&case) {
            (self.spots, self.weight) = (Spots::of(generator, record), weight(generator, record));
            self.tried.insert(record.digest());
        }
        self.best = case;
    }

    /// An accepted edit may have changed all that comes after it.
    pub(super) fn spot(&self, index: usize) -> Option<Spot> {
        self.spots.0.get(index).cloned()
    }

    pub(super) async fn attempt_one(&mut self, index: usize, new: Choice) -> bool {
        self.attempt(&[(index, new)]).await
    }

    /// Tells whether the edited case is simpler and still fails. It is then the best.
    pub(super) async fn attempt(&mut self, edits: &[Edit]) -> bool {
        let (draft, is_walk) = (
            self.spots.edited(0, edits),
            edits.iter().all(|(_, new)| matches!(new, Choice::Recipe(_))),
        );
        // Where a shorter length cuts a dependent list, what matters may be at either end.
        for keeps_last in [false, true] {
            let mut source = self.layout.source(self.best.nested_seed, Style::SIMPLEST);
            source.keeps_last = keeps_last;
            let Some((draft, trace)) = self.cases.parts(&draft, &self.best, &mut source) else {
                break;
            };
            let case = Case {
                trace,
                ..self.layout.adopt(draft, Some(&self.best), &mut self.solver, &mut source)
            };
            if self.is_worth_a_run(&case, is_walk) && self.still_fails(&case).await {
                let is_kept = !case.trace.has_draws()
                    || self
                        .cases
                        .record(&case)
                        .is_some_and(|record| self.is_simpler(&record, is_walk));
                self.exchange.was_no_simpler.set(!is_kept);
                if is_kept {
                    self.move_to(case);
                    self.steps += 1;
                }
                return is_kept;
            } else if !source.has_cut {
                break;
            }
        }
        false
    }

    fn is_simpler(&self, record: &Choice, is_walk: bool) -> bool {
        let (generator, best) = (&self.cases.generator, &self.spots.0[0].choice);
        let order = weight(generator, record)
            .cmp(&self.weight)
            .then_with(|| simplicity(generator, record, best));
        order.is_lt() || is_walk && order.is_eq()
    }

    fn is_worth_a_run(&mut self, case: &Case, is_walk: bool) -> bool {
        if let Some(Refusal::Mistake(error)) = case.refusal() {
            self.exchange.mistake.set(self.exchange.mistake.take().or_else(|| Some(error.clone())));
        }
        let record = self.cases.record(case);
        record.is_some_and(|record| {
            self.is_simpler(&record, is_walk) && self.tried.insert(record.digest())
        })
    }

    async fn still_fails(&self, case: &Case) -> bool {
        let mut proposal = Some(case.clone());
        poll_fn(|_| match proposal.take() {
            None => Poll::Ready(self.exchange.is_accepted.take()),
            proposal => {
                self.exchange.proposal.set(proposal);
                Poll::Pending
            }
        })
        .await
    }
}
