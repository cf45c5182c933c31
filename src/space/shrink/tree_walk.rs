//! Shrinks a strategy's value by proptest's own walk of its tree: simplify after a failure,
//! complicate after a pass.
//!
//! That takes a run for each element that a long list loses. So after a streak of failures the
//! walk simplifies by many steps between two runs, twice as many each time, and by half as many
//! once it has gone too far. Where failing is monotonic, it ends where single steps would.

use crate::space::choice::{Recipe, ShrinkStep};
use crate::space::generator::Strategies;

/// This many simplifications in a row must fail before steps are taken together.
const STREAK: usize = 16;
/// A tree that is still moving after this many steps may never stop.
const MOST_STEPS: usize = 250_000;

pub(crate) struct TreeWalk<'a> {
    strategies: &'a Strategies,
    /// The simplest that is known to fail.
    pub(crate) best: Recipe,
    proposed: Recipe,
    last: Option<ShrinkStep>,
    was_accepted: bool,
    streak: usize,
    /// How many steps the next simplification takes.
    stride: usize,
    /// A longer stride is known to go too far.
    has_overshot: bool,
    may_restart: bool,
}

impl<'a> TreeWalk<'a> {
    pub(crate) fn new(strategies: &'a Strategies, start: &Recipe) -> Self {
        Self {
            strategies,
            best: start.clone(),
            proposed: start.clone(),
            last: None,
            was_accepted: false,
            streak: 0,
            stride: 1,
            has_overshot: false,
            may_restart: start.path.is_empty(),
        }
    }

    /// The value last proposed still fails.
    pub(crate) fn accept(&mut self) {
        (self.best, self.was_accepted, self.may_restart) = (self.proposed.clone(), true, false);
    }

    pub(crate) fn propose(&mut self) -> Option<Recipe> {
        let step = self.next_step();
        let has_moved =
            self.proposed.path.len() <= MOST_STEPS && (self.take(step) || self.restart());
        has_moved.then(|| self.proposed.clone())
    }

    fn next_step(&mut self) -> ShrinkStep {
        match (self.last, std::mem::take(&mut self.was_accepted)) {
            (None, _) | (Some(ShrinkStep::Complicate), true) => {}
            (Some(ShrinkStep::Simplify), true) if self.has_overshot && self.stride > 1 => {
                self.stride /= 2
            }
            (Some(ShrinkStep::Simplify), true) => {
                (self.streak, self.has_overshot) = (self.streak + 1, false);
                self.stride *= if self.streak >= STREAK { 2 } else { 1 };
            }
            (Some(ShrinkStep::Simplify), false) if self.stride > 1 => self.step_back(),
            (Some(_), false) => {
                (self.streak, self.has_overshot) = (0, false);
                return ShrinkStep::Complicate;
            }
        }
        ShrinkStep::Simplify
    }

    fn step_back(&mut self) {
        self.proposed = self.best.clone();
        (self.stride, self.streak, self.has_overshot) = (self.stride / 2, 0, true);
    }

    /// Tells whether the tree had more in that direction.
    fn take(&mut self, step: ShrinkStep) -> bool {
        self.last = Some(step);
        if step == ShrinkStep::Complicate {
            self.proposed.path.push(step);
            return self.strategies.check(&self.proposed) == Ok(true);
        }
        match self.strategies.simplify(&mut self.proposed, self.stride) {
            Ok((moves, _)) if moves == self.stride || moves == 0 => moves > 0,
            // The tree ended or panicked on the way, so only shorter strides stay inside it.
            _ if self.stride > 1 => {
                self.step_back();
                self.take(step)
            }
            _ => false,
        }
    }

    /// The tree of proptest-state-machine expects to hear from the test before its first step,
    /// and drops every transition if it has not. A recipe cannot hold what it heard. But the tree
    /// stops listening once it is asked to complicate, and then shrinks by steps alone. So a walk
    /// that got nowhere starts over in that way, if it then leads to another value.
    fn restart(&mut self) -> bool {
        if !std::mem::take(&mut self.may_restart) {
            return false;
        }
        let [deafened, usual] = [ShrinkStep::Complicate, ShrinkStep::Simplify].map(|step| {
            let mut recipe = self.best.unshrunk();
            recipe.path.push(step);
            recipe
        });
        // By length, as a hash map's text differs each time.
        let strategies = self.strategies;
        let length = |recipe: &Recipe| strategies.text(recipe).map(|text| text.len());
        self.proposed = deafened;
        strategies.check(&self.proposed) == Ok(false)
            && self.take(ShrinkStep::Simplify)
            && length(&usual) != length(&self.proposed)
    }
}
