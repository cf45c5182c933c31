//! Refuses at once a goal whose first suite would not fit in memory, or would take too long.
//!
//! Both are estimated from the model alone, so the answer is the same on every machine.

use super::layout::binomial;
use crate::error::{Error, ErrorKind};
use crate::lists::Lists;
use crate::model::{Family, Goal, LevelId, Model};
use crate::random::Random;
use crate::solve::Solver;
use crate::wording::{counted, grouped};

const GIGABYTE: u128 = 1_000_000_000;
const MAX_BYTES: u128 = 3 * GIGABYTE;
/// In units of counted work, of which optimised code does about this much in a minute.
const MINUTE: u128 = 60_000_000_000;
const MAX_WORK: u128 = 10 * MINUTE;
/// The random tuples from which the share of feasible ones is estimated.
const SAMPLES: u128 = 1_000;
/// Measuring rows takes no memory for each tuple, so this many can always be measured.
const MEASURABLE_TUPLES: u128 = 200_000_000;

#[derive(Default)]
struct Cost {
    rows: u128,
    bytes: u128,
    work: u128,
}

/// With `max_tuples`, only the number of tuples counts, before constraints remove any.
pub(crate) fn check_limits(
    model: &Model,
    goal: &Goal,
    max_tuples: Option<u64>,
) -> Result<(), Error> {
    let tuples = goal.tuples(model);
    let excess = match max_tuples {
        Some(most) if tuples <= u128::from(most) => return Ok(()),
        Some(most) => {
            format!("and the limit is {}; lower the strength, or raise `max_tuples`", grouped(most))
        }
        None => {
            let mut cost = Cost::of(model, goal, None);
            if cost.excess().is_some() {
                cost = Cost::of(model, goal, Some(&mut Solver::new(model)?));
            }
            let Some(excess) = cost.excess() else { return Ok(()) };
            format!("{excess}; lower the strength, or set `max_tuples` to try anyway")
        }
    };
    let tuples = counted(tuples, "tuple");
    let message = format!("strength {} gives {tuples} to cover, {excess}", goal.strength);
    Err(Error::new(ErrorKind::Limit, message))
}

/// Refuses a goal that is too large to measure rows against. `max_tuples` replaces the estimate.
pub fn check_measurable(model: &Model, goal: &Goal, max_tuples: Option<u64>) -> Result<(), Error> {
    match max_tuples {
        None if goal.tuples(model) <= MEASURABLE_TUPLES => Ok(()),
        _ => check_limits(model, goal, max_tuples),
    }
}

impl Cost {
    /// Without a `solver`, every tuple counts as feasible.
    fn of(model: &Model, goal: &Goal, mut solver: Option<&mut Solver>) -> Self {
        let mut cost = Self::default();
        let families = || goal.families.iter().chain(&goal.groups);
        let mut rows_for = |family| expected_rows(model, family, solver.as_deref_mut());
        cost.rows = families().map(&mut rows_for).max().unwrap_or(1);
        if !goal.groups.is_empty() {
            let groups = goal.groups.iter().map(rows_for);
            let others = goal.ungrouped.iter().map(|&factor| model.factors[factor].width() as u128);
            let crossed = groups
                .chain(others)
                .into_largest(goal.strength)
                .into_iter()
                .fold(1, u128::saturating_mul);
            cost.rows = cost.rows.max(crossed);
        }
        cost.rows = cost.rows.min(u64::MAX.into());
        let atoms: usize = model.factors.iter().map(|factor| factor.width().min(64)).sum();
        cost.bytes = cost.rows * (100 + 4 * model.factors.len() + atoms / 2) as u128;
        for family in families() {
            let (factors, strength) = (family.factors.len(), family.strength);
            let widths = family.factors.iter().map(|&factor| model.factors[factor].width());
            let (atoms, width) =
                (widths.clone().sum::<usize>() as u128, (widths.sum::<usize>() / factors) as u128);
            // Each row scores each level of each column against a line of slots for each stem.
            let lines =
                u128::from(binomial(factors, strength - 1)) * (1 + atoms / 64 / strength as u128);
            cost.work = cost.work.saturating_add(cost.rows.saturating_mul(lines * (3 + width)));
            // One column's slots, as bits, with as many again that the lines leave unused.
            let slots = family.tuples(model) * strength as u128 / factors as u128;
            cost.bytes += slots * strength as u128 / 8;
            cost.work = cost.work.saturating_add(family.tuples(model));
        }
        cost
    }

    fn excess(&self) -> Option<String> {
        let rows = counted(self.rows, "row");
        if self.bytes > MAX_BYTES {
            let (needed, most) = (grouped(self.bytes.div_ceil(GIGABYTE)), MAX_BYTES / GIGABYTE);
            Some(format!("in about {rows} and {needed} GB, and the limit is {most} GB"))
        } else if self.work > MAX_WORK {
            let (needed, most) = (grouped(self.work.div_ceil(MINUTE)), MAX_WORK / MINUTE);
            Some(format!("in about {rows} and {needed} minutes, and the limit is {most} minutes"))
        } else {
            None
        }
    }
}

/// Roughly what greedy growth gives: the tuples of the widest set, and more for each doubling of
/// the sets that are about as wide.
fn expected_rows(model: &Model, family: &Family, solver: Option<&mut Solver>) -> u128 {
    let widths = family.factors.iter().map(|&factor| (model.factors[factor].width(), factor));
    let widest = widths.clone().into_largest(family.strength);
    let mut least = widest.iter().map(|&(width, _)| width as u128).fold(1, u128::saturating_mul);
    if let Some(solver) = solver {
        let mut random = Random::new(0);
        let mut cell = |&(width, factor): &(usize, _)| (factor, random.below(width) as LevelId);
        let feasible =
            (1..SAMPLES).filter(|_| solver.is_feasible(&widest.iter().map(&mut cell).into_vec()));
        least = least.saturating_mul(1 + feasible.count() as u128).div_ceil(SAMPLES);
    }
    let rivals =
        widths.filter(|&(width, _)| widest.last().is_some_and(|last| 3 * width >= 2 * last.0));
    let doublings = binomial(rivals.count(), family.strength).max(1).ilog2();
    least.saturating_mul(3 + u128::from(doublings)) / 3
}
