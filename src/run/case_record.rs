//! A case as plain text, which outlives its run and may go to another thread.

use super::token::{self, TokenForm};
use crate::debug_text::comparable;
use crate::plan::ResolvedPlan;
use crate::space::{Case, describe_in_full};

#[derive(Clone)]
pub(super) struct CaseRecord {
    text: String,
    header: String,
    levels: String,
    recipes: String,
}

impl CaseRecord {
    pub(super) fn new(plan: &ResolvedPlan, case: &Case) -> Self {
        let (levels, recipes) = token::encode(plan, case, TokenForm::Token, false);
        let text = describe_in_full(&plan.layout, case);
        Self { text, header: token::header(plan), levels, recipes }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// `None` if `plan` has other levels, or its strategies now draw other values.
    pub(super) fn rebuild(&self, plan: &ResolvedPlan) -> Option<Case> {
        let case = token::decode(plan, &self.levels, &self.recipes, TokenForm::Token)?;
        let is_same = self.header == token::header(plan)
            && plan.layout.realize(&case).is_ok()
            && comparable(&describe_in_full(&plan.layout, &case)) == comparable(&self.text);
        is_same.then_some(case)
    }
}
