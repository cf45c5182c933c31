//! The random cases that follow a plan's rows.

use super::case_runner::CaseRunner;
use super::record::{EarlyEnd, Origin, RunRecord, Shortfall};
use crate::model::Row;
use crate::solve::Solver;
use crate::space::FreshCases;

/// Goes on to this part's share of `cases`, on `only` or on random rows.
pub(super) fn run_random(
    runner: &mut CaseRunner<'_>,
    record: &mut RunRecord,
    parts: usize,
    only: Option<Row>,
) -> Result<(), EarlyEnd> {
    let (layout, settings) = (runner.layout, &runner.plan.settings);
    let mut wanted = (settings.cases.unwrap_or(settings.config.cases) as usize).div_ceil(parts);
    // Many classes must not crowd out the related values, which no row of classes may hold.
    if layout.sites.has_data() {
        wanted = wanted.max(record.cases_passed + wanted / 2);
    }
    let mut rejects_left = settings.config.max_global_rejects;
    let has_draws = match &only {
        Some(row) => layout.sites.is_random(row),
        None => layout.sites.iter().any(|site| site.is_random),
    };
    if !has_draws {
        return Ok(());
    }
    // What is drawn must not depend on the order of the levels, which a retry may change.
    let order = &runner.plan.order;
    let model = order.stable_model(&layout.model);
    let (mut solver, mut cases) = (Solver::new(&model)?, FreshCases::default());
    while record.cases_passed < wanted && record.failures.is_empty() {
        let row = only.clone().unwrap_or_else(|| {
            let near = model.random_levels(&mut runner.random);
            order.declared_row(&solver.complete(&[], &near).expect("the model has a valid row"))
        });
        let case = cases.draw(layout, row, &mut runner.random);
        if record.attempt(runner, &case, Origin::Random)? {
            if layout.sites.has_data() && !record.rejected.is_empty() {
                record.count_as_covered(case.row);
            }
        } else {
            let too_many = EarlyEnd::Short(Shortfall::RandomCases { wanted });
            rejects_left = rejects_left.checked_sub(1).ok_or(too_many)?;
        }
        runner.progress.tick(|| format!("case {} of {wanted}", record.cases_passed));
    }
    Ok(())
}
