//! The limits on what the constraints of one model may cost.

use std::cell::Cell;

use crate::input::past;

const MAX_STEPS: usize = 100_000_000;
const MAX_TERMS: usize = 4_000_000;

/// What has been spent. Each error is the text of a message.
#[derive(Default)]
pub(in crate::formats) struct Allowance {
    steps: Cell<usize>,
    terms: Cell<usize>,
}

impl Allowance {
    /// A step is one operand or operator, for one combination of values.
    pub(super) fn spend_steps(&self, steps: usize) -> Result<(), String> {
        spend(&self.steps, steps, MAX_STEPS, "steps to evaluate its constraints; use fewer values")
    }

    /// A term is one set of levels in a formula.
    pub(super) fn spend_terms(&self, terms: usize) -> Result<(), String> {
        let of = "terms in its constraints; nest `<=>` less deeply, or compute with fewer values";
        spend(&self.terms, terms, MAX_TERMS, of)
    }
}

fn spend(spent: &Cell<usize>, more: usize, limit: usize, of: &str) -> Result<(), String> {
    spent.set(spent.get().saturating_add(more));
    if spent.get() > limit { Err(past(limit, of)) } else { Ok(()) }
}
