//! Runs what a plan owes of its lists and trees beyond their classes: each run of operations, each
//! constructor in each position, and each level that the user wrote.

use std::rc::Rc;

use super::case_runner::CaseRunner;
use super::random_cases::{keep_plain_share, run_first_round};
use super::record::{EarlyEnd, Origin, RunRecord, Shortfall};
use crate::space::{Aim, Owed};
use crate::text::counted;

/// How many cases the body may reject for one run or position.
const ATTEMPTS: usize = 8;
/// The same for a level, which must pass. In a list, up to so many other elements go before it.
const ATTEMPTS_FOR_A_LEVEL: usize = 256;
const MOST_BEFORE: usize = 8;
/// The bounds of a dependent list may seldom hold a run, and to see that costs no case.
const ATTEMPTS_WHERE_DEPENDENT: usize = 256;

#[derive(PartialEq)]
enum Attempt {
    Taken,
    Rejected,
    /// The constraints left it no row or no value.
    RuledOut,
}

pub(super) fn run_owed(
    runner: &mut CaseRunner<'_>,
    record: &mut RunRecord,
) -> Result<(), EarlyEnd> {
    let strength = runner.plan.run_length;
    let (mut left, mut refused) = (runner.layout.owed(strength)?, Vec::new());
    if !left.is_empty() {
        run_first_round(runner, record)?;
    }
    left.reverse();
    while let Some(owed) = left.pop() {
        // One run that the body refuses must not take the others of its list along.
        let halves = owed.halves(strength);
        let attempt = match halves {
            Some(_) => run_one(runner, record, Rc::clone(&owed))?,
            None => insist(runner, record, &owed)?,
        };
        keep_plain_share(runner, record)?;
        match halves {
            _ if attempt == Attempt::Taken => {}
            Some([first, second]) => left.extend([second, first]),
            None => refused.push(owed),
        }
    }
    record.left_out.extend(refused.first().map(|first| {
        let (count, first) =
            (counted(refused.len(), "planned value"), runner.layout.owed_text(first));
        format!("not covered, since each try was refused: {count}, such as {first}")
    }));
    Ok(())
}

/// A rule may ask for a longer list, so each other try has a length that has passed.
fn insist(
    runner: &mut CaseRunner<'_>,
    record: &mut RunRecord,
    owed: &Owed,
) -> Result<Attempt, EarlyEnd> {
    let (layout, paddings) = (runner.layout, record.unseen.paddings(owed));
    let is_dependent = layout.sites[owed.site].parents.is_some();
    let mut rejections = 0;
    for number in 0..if is_dependent { ATTEMPTS_WHERE_DEPENDENT } else { ATTEMPTS } {
        let padding = paddings.get(number % ATTEMPTS / 2).filter(|_| number % 2 == 1);
        match run_one(runner, record, owed.after_others(layout, padding.copied().unwrap_or(0)))? {
            Attempt::Taken => return Ok(Attempt::Taken),
            attempt => rejections += usize::from(attempt == Attempt::Rejected),
        }
        if rejections == ATTEMPTS {
            break;
        }
    }
    Ok(Attempt::Rejected)
}

pub(super) fn run_unseen(
    runner: &mut CaseRunner<'_>,
    record: &mut RunRecord,
) -> Result<(), EarlyEnd> {
    let layout = runner.layout;
    'levels: while let Some(owed) = record.unseen.next_owed(layout) {
        let mut was_rejected = false;
        for number in 0..ATTEMPTS_FOR_A_LEVEL {
            match run_one(runner, record, owed.after_others(layout, number % MOST_BEFORE))? {
                // A map drops an entry whose key it already has, so a pass alone does not tell.
                Attempt::Taken if !record.unseen.has_a_level_of(layout, &owed) => continue 'levels,
                attempt => was_rejected |= attempt == Attempt::Rejected,
            }
        }
        if was_rejected {
            return Err(EarlyEnd::Short(Shortfall::Inside(layout.owed_text(&owed))));
        }
    }
    Ok(())
}

fn run_one(
    runner: &mut CaseRunner<'_>,
    record: &mut RunRecord,
    owed: Rc<Owed>,
) -> Result<Attempt, EarlyEnd> {
    let layout = runner.layout;
    let near = layout.model.random_levels(&mut runner.random);
    let Some(row) = layout.row_with_site(&mut runner.solver, owed.site, &near) else {
        return Ok(Attempt::Taken);
    };
    let case = layout.case(row, Aim::Owed(owed), &mut runner.random);
    Ok(match (record.attempt(runner, &case, Origin::Owed)?, case.refusal()) {
        (true, _) => Attempt::Taken,
        (false, None) => Attempt::Rejected,
        (false, Some(_)) => Attempt::RuledOut,
    })
}
