//! Runs the near misses of the values in examples and in `also`: each place with each kind of flaw.

use std::collections::HashSet;

use covary_engine::fixed_cells;

use super::case_runner::CaseRunner;
use super::random_cases::{keep_plain_share, run_first_round};
use super::record::{EarlyEnd, Origin, RunRecord};
use super::stand_ins::holds;
use crate::space::{Aim, Case, Refusal};
use crate::text::grouped;

/// Up to this many places, a seed has all its near misses run. Their work grows with its square.
const MOST_PLACES: usize = 512;
/// A `cases` below this, quickcheck's default, marks a slow body, and bounds all near misses too.
const FEW_CASES: usize = 100;
/// How many of the near misses that are not certain are tried, for each of a plan's `cases`.
const TRIES_PER_CASE: usize = 4;
/// A near miss counts once more for each so many bytes or elements of its seed.
const SIZE_OF_A_TRY: usize = 1_024;

pub(super) fn run_near_misses(
    runner: &mut CaseRunner<'_>,
    record: &mut RunRecord,
) -> Result<(), EarlyEnd> {
    let (layout, plan, cases) = (runner.layout, runner.plan, runner.plan.settings.cases());
    let mut left = Vec::from_iter(0..layout.near_misses());
    if left.is_empty() {
        return Ok(());
    }
    run_first_round(runner, record)?;
    runner.random.shuffle(&mut left);
    let (mut tries, mut untried, mut refused) = (0, 0, Vec::new());
    let (mut seen, mut counts) = (HashSet::new(), [0; 2]);
    let mut attempt = |runner: &mut CaseRunner<'_>, record: &mut RunRecord, case: &Case| {
        if matches!(case.refusal(), Some(Refusal::Empty(_))) {
            return Ok(false);
        } else if !seen.insert((case.row.clone(), layout.digest_of_draws(case))) {
            return Ok(true);
        }
        let is_taken = record.attempt(runner, case, Origin::NearMiss)?;
        counts[usize::from(is_taken)] += 1;
        keep_plain_share(runner, record).map(|()| is_taken)
    };
    while record.failures.is_empty()
        && let Some(number) = left.pop()
        && let Some(near_miss) = layout.near_miss(number)
    {
        if near_miss.places > MOST_PLACES || cases < FEW_CASES {
            if tries >= TRIES_PER_CASE * cases {
                untried += 1;
                continue;
            }
            tries += 1 + near_miss.size / SIZE_OF_A_TRY;
        }
        let example = near_miss.example.and_then(|index| plan.request.keep.get(index));
        let near = layout.model.random_levels(&mut runner.random);
        let row = match example {
            Some(row) => layout.complete_cleanly(&mut runner.solver, &fixed_cells(row), &near),
            None => layout.row_with_site(&mut runner.solver, near_miss.site, &near),
        };
        let Some(row) = row else { continue };
        let case = layout.case(row, Aim::NearMiss(number), &mut runner.random);
        let is_taken = attempt(runner, record, &case)?;
        refused.extend((!is_taken && !case.is_no_near_miss()).then_some((number, example)));
    }
    // It may be the values drawn beside them that were refused.
    let has_other_values = layout.sites.len() > 1 || layout.model.factors.len() > 1;
    for (number, example) in refused.into_iter().filter(|_| has_other_values) {
        let cells = example.map_or(Vec::new(), |row| fixed_cells(row));
        let passed =
            Vec::from_iter(record.passed_with_seeds.iter().filter(|case| holds(&case.row, &cells)));
        if record.failures.is_empty()
            && let Some(case) = layout.near_miss_beside(number, &passed, &mut runner.random)
        {
            attempt(runner, record, &case)?;
        }
    }
    let [rejected, passed, untried] = [counts[0], counts[1], untried].map(grouped);
    let counts =
        [(passed, "passed"), (rejected, "rejected"), (untried, "not tried within `cases`")];
    let counts = counts.iter().filter(|(count, what)| count != "0" || *what == "passed");
    let counts = Vec::from_iter(counts.map(|(count, what)| format!("{count} {what}")));
    record.near_misses = Some(format!("near misses: {}", counts.join(", ")));
    Ok(())
}
