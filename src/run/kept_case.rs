//! A case as plain text, which outlives its run and may go to another thread.

use super::token;
use crate::debug_text::comparable;
use crate::plan::ResolvedPlan;
use crate::space::{Case, describe_in_full};

#[derive(Clone)]
pub(super) struct KeptCase {
    text: String,
    header: String,
    line: String,
}

impl KeptCase {
    pub(super) fn new(plan: &ResolvedPlan, case: &Case) -> Self {
        let text = describe_in_full(&plan.layout, case);
        Self { text, header: token::header(plan), line: token::line(plan, case) }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// `None` if `plan` has other levels, or its strategies now draw other values.
    pub(super) fn rebuild(&self, plan: &ResolvedPlan) -> Option<Case> {
        let case = token::of_line(plan, &self.line, &mut plan.solver())?;
        let is_same = self.header == token::header(plan)
            && comparable(&describe_in_full(&plan.layout, &case)) == comparable(&self.text);
        is_same.then_some(case)
    }
}
