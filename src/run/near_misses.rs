//! Runs the near misses of the values in examples and in `also`: each place with each kind of flaw.

use std::collections::HashSet;

use covary_engine::fixed_cells;

use super::case_runner::CaseRunner;
use super::random_cases::{keep_plain_share, run_first_round};
use super::record::{EarlyEnd, Origin, RunRecord};
use crate::space::{Aim, Refusal};
use crate::text::grouped;

/// Up to this many places, a seed has all its near misses run. Their work grows with its square.
const MOST_PLACES: usize = 512;
/// Under quickcheck's default, `cases` says that the body is slow, and then bounds all near misses.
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
    let (mut tries, mut seen, mut counts, mut untried) = (0, HashSet::new(), [0; 2], 0);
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
        let cells = example.map_or(Vec::from_iter(near_miss.guard), |row| fixed_cells(row));
        let near = layout.model.random_levels(&mut runner.random);
        let Some(row) = layout.complete_cleanly(&mut runner.solver, &cells, &near) else {
            continue;
        };
        let case = layout.case(row, Aim::NearMiss(number), &mut runner.random);
        let is_empty = matches!(case.refusal(), Some(Refusal::Empty(_)));
        if !is_empty && seen.insert((case.row.clone(), layout.digest_of_draws(&case))) {
            counts[usize::from(record.attempt(runner, &case, Origin::NearMiss)?)] += 1;
            keep_plain_share(runner, record)?;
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
