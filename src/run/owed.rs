//! Runs what a plan owes of its lists and trees beyond their classes: each run of operations, and
//! each constructor in each position.

use std::rc::Rc;

use super::case_runner::CaseRunner;
use super::random_cases::run_first_round;
use super::record::{EarlyEnd, Origin, RunRecord};
use crate::space::{Aim, Owed};
use crate::text::counted;

/// How many cases are tried for one value, which a constraint or the body may refuse.
const ATTEMPTS: usize = 8;

pub(super) fn run_owed(
    runner: &mut CaseRunner<'_>,
    record: &mut RunRecord,
) -> Result<(), EarlyEnd> {
    let layout = runner.layout;
    let all = layout.owed(runner.plan.goal.as_ref().map_or(2, |goal| goal.strength));
    if !all.is_empty() {
        run_first_round(runner, record)?;
    }
    for of_site in all.chunk_by(|first, second| first.site == second.site) {
        let mut refused = Vec::new();
        for owed in of_site {
            refused.extend((!run_one(runner, record, owed)?).then_some(owed));
        }
        record.left_out.extend(refused.first().map(|first| {
            let (count, name) =
                (counted(refused.len(), "planned value"), &layout.sites[first.site].name);
            format!(
                "not covered, since each try was refused: {count} of `{name}`, such as {}",
                layout.owed_text(first)
            )
        }));
    }
    Ok(())
}

/// Tells whether the body took it, or else no valid row has its site.
fn run_one(
    runner: &mut CaseRunner<'_>,
    record: &mut RunRecord,
    owed: &Rc<Owed>,
) -> Result<bool, EarlyEnd> {
    let layout = runner.layout;
    let guard =
        layout.sites[owed.site].guard.as_ref().map(|own| (own.factor, own.levels.levels()[0]));
    for _ in 0..ATTEMPTS {
        let near = layout.model.random_levels(&mut runner.random);
        let Some(row) = runner.solver.complete(guard.as_slice(), &near) else { return Ok(true) };
        let case = layout.case(row, Aim::Owed(Rc::clone(owed)), &mut runner.random);
        if record.attempt(runner, &case, Origin::Owed)? {
            return Ok(true);
        }
    }
    Ok(false)
}
