//! The random cases that go beside a plan's rows, and after them.

use std::time::Instant;

use covary_engine::{Row, Solver, deadline_in};

use super::case_runner::CaseRunner;
use super::record::{EarlyEnd, Origin, RandomCases, RunRecord, Shortfall};
use crate::space::FreshCases;

const FIRST_ROUND: usize = 16;
/// From the start, this many of five cases are plain. What uniform draws find is then found in at
/// most two and a half times as many.
const PLAIN_OF_FIVE: usize = 2;
/// If so many plain cases in a row are rejected, uniform draws are of no use to this body.
const HOPELESS: usize = 256;

/// Runs plain cases until they have their share of those so far, or of `cases`.
pub(super) fn keep_plain_share(
    runner: &mut CaseRunner<'_>,
    record: &mut RunRecord,
) -> Result<(), EarlyEnd> {
    let settings = &runner.plan.settings;
    if runner.layout.has_own_classes() && !record.is_part && !settings.rows_only {
        while record.failures.is_empty()
            && lacks_plain(record, record.cases_run.min(settings.cases()))
        {
            attempt(runner, record, None, true)?;
        }
    }
    Ok(())
}

fn plain_counts(record: &RunRecord) -> (usize, usize) {
    record.random.as_ref().map_or((0, 0), |cases| (cases.plain_passed, cases.plain_rejected))
}

fn lacks_plain(record: &RunRecord, cases: usize) -> bool {
    let (passed, rejected) = plain_counts(record);
    5 * (passed + rejected) < PLAIN_OF_FIVE * cases
}

/// Goes on to this part's share of `cases`, on `only` or on random rows.
pub(super) fn run_random(
    runner: &mut CaseRunner<'_>,
    record: &mut RunRecord,
    parts: usize,
    only: Option<Row>,
) -> Result<(), EarlyEnd> {
    let (layout, settings) = (runner.layout, &runner.plan.settings);
    let (share, most_rejected) =
        (settings.cases().div_ceil(parts), settings.config.max_global_rejects as usize);
    // Many classes must not crowd out the related values, which no row of classes may hold.
    let wanted =
        if layout.has_own_classes() { share.max(record.cases_passed + share / 2) } else { share };
    // Only a case shows whether the body draws, and a shard may have had no row.
    if record.rows_run == 0 && share > 0 {
        run_one_more(runner, record)?;
    }
    let has_draws = runner.has_drawn
        || match &only {
            Some(row) => layout.is_random(row),
            None => layout.sites.iter().any(|site| site.is_random),
        };
    let end = deadline_in(settings.cases_for.map(|time| time / parts as u32));
    let goes_on = |passed| end.map_or(passed < wanted, |end| Instant::now() < end);
    while has_draws && goes_on(record.cases_passed) && record.failures.is_empty() {
        attempt(
            runner,
            record,
            only.clone(),
            !record.is_part && lacks_plain(record, record.cases_run),
        )?;
        // A precondition often refuses special values, and proptest's limit was not set for those.
        if plain_counts(record).1 > most_rejected && record.cases_passed < wanted {
            return Err(EarlyEnd::Short(Shortfall::RandomCases { wanted }));
        }
        runner.progress.tick(|| format!("case {} of {wanted}", record.cases_passed));
    }
    // A strict precondition lets mostly the simplest values pass, so the plain ones get a full run.
    while let (passed, rejected) = plain_counts(record)
        && (passed + 1..if passed > 0 { most_rejected } else { HOPELESS.min(most_rejected) })
            .contains(&rejected)
        && passed < share
        && record.failures.is_empty()
    {
        attempt(runner, record, only.clone(), true)?;
    }
    Ok(())
}

pub(super) fn run_one_more(
    runner: &mut CaseRunner<'_>,
    record: &mut RunRecord,
) -> Result<(), EarlyEnd> {
    attempt(runner, record, None, false)
}

/// A sixteenth of `cases`, at most one in each turn of the styles. Planned lists and trees are many
/// and much alike, so a fault that most random values show must not wait for them all.
pub(super) fn run_first_round(
    runner: &mut CaseRunner<'_>,
    record: &mut RunRecord,
) -> Result<(), EarlyEnd> {
    for _ in 0..FIRST_ROUND.min(runner.plan.settings.cases() / FIRST_ROUND) {
        if record.failures.is_empty() {
            attempt(runner, record, None, false)?;
        }
    }
    Ok(())
}

/// Runs one, on `row` or a random one: a plain one, or else one in the next style.
fn attempt(
    runner: &mut CaseRunner<'_>,
    record: &mut RunRecord,
    row: Option<Row>,
    wants_plain: bool,
) -> Result<(), EarlyEnd> {
    let (layout, order) = (runner.layout, &runner.plan.order);
    let mut cases = match record.random.take() {
        Some(cases) => cases,
        None => {
            let model = order.stable_model(&layout.model);
            Box::new(RandomCases {
                solver: Solver::new(&model)?,
                model,
                fresh: FreshCases::default(),
                plain_passed: 0,
                plain_rejected: 0,
            })
        }
    };
    let is_row_fixed = row.is_some();
    let row = row.unwrap_or_else(|| {
        let near = cases.model.random_levels(&mut runner.random);
        order.declared_row(&cases.solver.complete(&[], &near).expect("the model has a valid row"))
    });
    let case = cases.fresh.draw(layout, row, is_row_fixed, wants_plain, &mut runner.random);
    let is_taken = record.attempt(runner, &case, Origin::Random)?;
    cases.fresh.note(layout, &case, is_taken);
    *if is_taken { &mut cases.plain_passed } else { &mut cases.plain_rejected } +=
        usize::from(wants_plain || case.is_plain());
    record.random = Some(cases);
    // Nothing tells in which inferred class a random value lies.
    if is_taken
        && layout.has_own_classes()
        && layout.inferred.is_empty()
        && !record.rejected.is_empty()
    {
        record.count_as_covered(case.row);
    }
    Ok(())
}
