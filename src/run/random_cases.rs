//! The random cases that follow a plan's rows.

use covary_engine::{Model, Row, Solver};

use super::case_runner::CaseRunner;
use super::record::{EarlyEnd, Origin, RunRecord, Shortfall};
use crate::space::FreshCases;

const FIRST_ROUND: usize = 16;

/// Goes on to this part's share of `cases`, on `only` or on random rows.
pub(super) fn run_random(
    runner: &mut CaseRunner<'_>,
    record: &mut RunRecord,
    parts: usize,
    only: Option<Row>,
) -> Result<(), EarlyEnd> {
    let (layout, settings) = (runner.layout, &runner.plan.settings);
    let mut wanted = configured_cases(runner).div_ceil(parts);
    // Many classes must not crowd out the related values, which no row of classes may hold.
    if layout.has_own_classes() {
        wanted = wanted.max(record.cases_passed + wanted / 2);
    }
    let mut rejects_left = settings.config.max_global_rejects;
    let has_draws = match &only {
        Some(row) => layout.is_random(row),
        None => layout.sites.iter().any(|site| site.is_random),
    };
    if !has_draws {
        return Ok(());
    }
    let mut cases = RandomCases::new(runner)?;
    while record.cases_passed < wanted && record.failures.is_empty() {
        if !cases.attempt(runner, record, only.clone())? {
            let too_many = EarlyEnd::Short(Shortfall::RandomCases { wanted });
            rejects_left = rejects_left.checked_sub(1).ok_or(too_many)?;
        }
        runner.progress.tick(|| format!("case {} of {wanted}", record.cases_passed));
    }
    Ok(())
}

/// A sixteenth of `cases`, at most one in each turn of the styles. Planned lists and trees are many
/// and much alike, so a fault that most random values show must not wait for them all.
pub(super) fn run_first_round(
    runner: &mut CaseRunner<'_>,
    record: &mut RunRecord,
) -> Result<(), EarlyEnd> {
    let mut cases = RandomCases::new(runner)?;
    for _ in 0..FIRST_ROUND.min(configured_cases(runner) / FIRST_ROUND) {
        if record.failures.is_empty() {
            cases.attempt(runner, record, None)?;
        }
    }
    Ok(())
}

fn configured_cases(runner: &CaseRunner<'_>) -> usize {
    let settings = &runner.plan.settings;
    settings.cases.unwrap_or(settings.config.cases) as usize
}

struct RandomCases {
    /// In the stable order: what is drawn must not depend on that of the levels, which a retry may
    /// change.
    model: Model,
    solver: Solver,
    fresh: FreshCases,
}

impl RandomCases {
    fn new(runner: &CaseRunner<'_>) -> Result<Self, EarlyEnd> {
        let model = runner.plan.order.stable_model(&runner.layout.model);
        Ok(Self { solver: Solver::new(&model)?, model, fresh: FreshCases::default() })
    }

    /// Runs one, on `row` or a random one, and tells whether the body took it.
    fn attempt(
        &mut self,
        runner: &mut CaseRunner<'_>,
        record: &mut RunRecord,
        row: Option<Row>,
    ) -> Result<bool, EarlyEnd> {
        let row = row.unwrap_or_else(|| {
            let near = self.model.random_levels(&mut runner.random);
            let row = self.solver.complete(&[], &near).expect("the model has a valid row");
            runner.plan.order.declared_row(&row)
        });
        let case = self.fresh.draw(runner.layout, row, &mut runner.random);
        let is_taken = record.attempt(runner, &case, Origin::Random)?;
        if is_taken && runner.layout.has_own_classes() && !record.rejected.is_empty() {
            record.count_as_covered(case.row);
        }
        Ok(is_taken)
    }
}
