//! Shrinks one drawn value by proptest's own walk of its tree: simplify after a failure,
//! complicate after a pass.
//!
//! That takes a run for each element that a long list loses. So after a streak of failures the
//! walk simplifies by many steps between two runs, twice as many each time, and by half as many
//! once it has gone too far. Where failing is monotonic, it ends where single steps would.

use super::case::{Case, Draw, ShrinkStep};
use super::sites::Sites;

/// This many simplifications in a row must fail before steps are taken together.
const STREAK: usize = 16;
/// A tree that is still moving after this many steps may never stop.
const MOST_STEPS: usize = 250_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum WalkEnd {
    Done,
    /// The other values must get a turn, in case this tree never ends.
    TurnIsOver,
}

#[derive(Debug, Clone)]
pub(super) struct TreeWalk {
    pub(super) site: usize,
    /// The value last proposed.
    draw: Draw,
    last: Option<ShrinkStep>,
    was_accepted: bool,
    has_moved: bool,
    proposals_left: usize,
    streak: usize,
    /// How many steps the next simplification takes.
    stride: usize,
    /// A longer stride is known to go too far.
    has_overshot: bool,
    text_at_start: Option<String>,
    may_restart: bool,
}

impl TreeWalk {
    pub(super) fn new(sites: &Sites, best: &Case, site: usize, proposals: usize) -> Self {
        let draw = best.draws[site].clone();
        Self {
            site,
            may_restart: draw.path.is_empty() && draw.given.is_none(),
            draw,
            last: None,
            was_accepted: false,
            has_moved: false,
            proposals_left: proposals,
            streak: 0,
            stride: 1,
            has_overshot: false,
            text_at_start: sites.text(best, site).ok(),
        }
    }

    /// The value last proposed still fails.
    pub(super) fn accept(&mut self) {
        (self.was_accepted, self.has_moved) = (true, true);
    }

    /// Neither sign is enough alone: a step may change nothing, and a hash map's text always does.
    pub(super) fn has_changed(&self, sites: &Sites, best: &Case) -> bool {
        self.has_moved && sites.text(best, self.site).ok() != self.text_at_start
    }

    pub(super) fn propose(&mut self, sites: &Sites, best: &Case) -> Result<Case, WalkEnd> {
        self.proposals_left = self.proposals_left.checked_sub(1).ok_or(WalkEnd::TurnIsOver)?;
        if self.draw.given.is_some() || self.draw.path.len() > MOST_STEPS {
            return Err(WalkEnd::Done);
        }
        let step = self.next_step(best);
        let case = self.take(step, sites, best).or_else(|| self.restart(sites, best));
        case.ok_or(WalkEnd::Done)
    }

    fn next_step(&mut self, best: &Case) -> ShrinkStep {
        match (self.last, std::mem::take(&mut self.was_accepted)) {
            (None, _) | (Some(ShrinkStep::Complicate), true) => {}
            (Some(ShrinkStep::Simplify), true) if self.has_overshot && self.stride > 1 => {
                self.stride /= 2
            }
            (Some(ShrinkStep::Simplify), true) => {
                (self.streak, self.has_overshot) = (self.streak + 1, false);
                self.stride *= if self.streak >= STREAK { 2 } else { 1 };
            }
            (Some(ShrinkStep::Simplify), false) if self.stride > 1 => self.step_back(best),
            (Some(_), false) => {
                (self.streak, self.has_overshot) = (0, false);
                return ShrinkStep::Complicate;
            }
        }
        ShrinkStep::Simplify
    }

    fn step_back(&mut self, best: &Case) {
        self.draw = best.draws[self.site].clone();
        (self.stride, self.streak, self.has_overshot) = (self.stride / 2, 0, true);
    }

    /// `None` if the tree has nothing more in that direction.
    fn take(&mut self, step: ShrinkStep, sites: &Sites, best: &Case) -> Option<Case> {
        let mut case = best.clone();
        case.draws[self.site] = self.draw.clone();
        let has_moved = if step == ShrinkStep::Simplify {
            match sites.simplify(&mut case, self.site, self.stride) {
                Ok(moves) if moves == self.stride || moves == 0 => moves > 0,
                // The tree ended or panicked on the way, so only shorter strides stay inside it.
                _ if self.stride > 1 => {
                    self.step_back(best);
                    return self.take(step, sites, best);
                }
                _ => false,
            }
        } else {
            case.draws[self.site].path.push(step);
            sites.realize(&case, self.site) == Ok(true)
        };
        (self.draw, self.last) = (case.draws[self.site].clone(), Some(step));
        has_moved.then_some(case)
    }

    /// The tree of proptest-state-machine expects to hear from the test before its first step,
    /// and drops every transition if it has not. A recipe cannot hold what it heard. But the tree
    /// stops listening once it is asked to complicate, and then shrinks by steps alone. So a walk
    /// that got nowhere starts over in that way, if it then leads to another value.
    fn restart(&mut self, sites: &Sites, best: &Case) -> Option<Case> {
        if self.has_moved || !std::mem::take(&mut self.may_restart) {
            return None;
        }
        let along = |steps: &[ShrinkStep]| {
            let mut case = best.clone();
            case.draws[self.site] = Draw::along(self.draw.seed, steps.iter().copied().collect());
            case
        };
        let deafened = along(&[ShrinkStep::Complicate]);
        if sites.realize(&deafened, self.site) != Ok(false) {
            return None;
        }
        let usual = sites.text(&along(&[ShrinkStep::Simplify]), self.site).ok();
        self.draw = deafened.draws[self.site].clone();
        let case = self.take(ShrinkStep::Simplify, sites, best)?;
        // By length, as a hash map's text differs each time.
        let length = |text: Option<String>| text.map(|text| text.len());
        (length(sites.text(&case, self.site).ok()) != length(usual)).then_some(case)
    }
}
