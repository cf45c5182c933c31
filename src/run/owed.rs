//! Runs what a plan owes of its lists and trees beyond their classes: each run of operations, and
//! each constructor in each position.

use itertools::Itertools;

use super::case_runner::CaseRunner;
use super::random_cases::run_first_round;
use super::record::{EarlyEnd, Origin, RunRecord};
use crate::space::owed_case;
use crate::text::counted;

/// How many cases are tried for one value, which a constraint or the body may refuse.
const ATTEMPTS: usize = 8;

pub(super) fn run_owed(
    runner: &mut CaseRunner<'_>,
    record: &mut RunRecord,
) -> Result<(), EarlyEnd> {
    let (layout, strength) =
        (runner.layout, runner.plan.goal.as_ref().map_or(2, |goal| goal.strength));
    let owed_at = |&site: &usize| Some((site, layout.sites[site].domain()?.owed(strength)));
    let all = layout.sites.by_name.iter().filter_map(owed_at).collect_vec();
    if all.iter().any(|(_, values)| !values.is_empty()) {
        run_first_round(runner, record)?;
    }
    for (site, values) in all {
        let choices = layout.sites[site]
            .guard
            .iter()
            .map(|own| (own.factor, own.levels.levels()[0]))
            .collect_vec();
        let mut refused = Vec::new();
        'values: for owed in values {
            for _ in 0..ATTEMPTS {
                let near = layout.model.random_levels(&mut runner.random);
                let Some(row) = runner.solver.complete(&choices, &near) else { break 'values };
                if let Some(case) = owed_case(layout, row, site, &owed, &mut runner.random)
                    && record.attempt(runner, &case, Origin::Owed)?
                {
                    continue 'values;
                }
            }
            refused.push(owed.name);
        }
        record.left_out.extend(refused.first().map(|first| {
            let (count, name) = (counted(refused.len(), "planned value"), &layout.sites[site].name);
            format!("not covered, since each try was refused: {count} of `{name}`, such as {first}")
        }));
    }
    Ok(())
}
