//! The greedy generator: in-parameter-order growth (IPOG; Lei, Kacker, Kuhn, Okun and Lawrence).
//!
//! Adds one column at a time. Each row first takes the level that covers the most open slots, and
//! each slot still open then goes into a row with room for it, or into a new one.
//!
//! Invariant: after a column, every feasible tuple of the columns so far is in some row. Time is
//! about rows times sets of columns, divided by the sets that fit in a word. Only the slots of one
//! column exist at a time.

mod draft;
mod extend;
mod first_rows;
mod leftovers;
mod low_parts;
mod open_slots;

mod room;
mod scoring;
#[cfg(feature = "accelerated")]
mod vectors;

use super::layout::ColumnLayout;
use crate::cores;
use crate::lists::PushAll;
use crate::random::Random;
use open_slots::OpenSlots;
use room::Room;

pub(super) use draft::Draft;
pub(super) use extend::Pace;
pub(super) use first_rows::push_first_rows;

/// Is told what share of the work is done, from 0 to 1, and answers whether to go on.
pub(super) type Follower<'a> = &'a (dyn Fn(f64) -> bool + Sync);

/// Adds cells and rows to `draft` until it covers every feasible tuple of `layout`. It does so
/// already for the strongest family's first `covered` columns. False if the `follower` ended it,
/// or the solver gave up.
pub(super) fn grow(
    layout: &ColumnLayout,
    draft: &mut Draft,
    (covered, pace): (usize, Pace),
    random: &mut Random,
    follower: Follower,
) -> bool {
    if draft.rows == 0 {
        draft.push();
    }
    let first_to_cover =
        layout.families.first().and_then(|family| family.terms[family.strength].get(covered));
    let all_tuples = layout.tuples - first_to_cover.map_or(0, |term| term.start);
    let (mut room, mut tuples_done, mut goes_on) = (Room::new(layout), 0, true);
    for column in 1..layout.columns.len() {
        let (mut slots, mut parts) = (Vec::new(), 1);
        for (index, family) in layout.families.iter().enumerate().rev() {
            match family.columns.binary_search(&column) {
                Ok(position) if position + 1 < family.strength => {}
                Ok(position) if index > 0 || position >= covered => {
                    let split = OpenSlots::all(layout, family, position, draft.rows);
                    parts = parts.max(split.len());
                    slots.push_all(split);
                }
                _ => {}
            }
        }
        if slots.is_empty() {
            continue;
        }
        let tuples: u64 = slots.iter().map(|slots| slots.tuples).sum();
        let follower = &|share: f64| {
            follower((tuples_done as f64 + share * tuples as f64) / all_tuples as f64)
        };
        let mut step = ColumnGrowth { layout, draft, column, slots, pace, follower };
        cores::on_workers(parts, &mut || {
            goes_on = step.extend_rows(random) && step.place_leftovers(&mut room);
        });
        if !goes_on || draft.solver.has_given_up() {
            return false;
        }
        tuples_done += tuples;
    }
    true
}

/// The work on one column.
struct ColumnGrowth<'a, 'b> {
    layout: &'a ColumnLayout,
    draft: &'a mut Draft<'b>,
    column: usize,
    /// One for each family, or several that threads can share. The strongest family is last.
    slots: Vec<OpenSlots<'a>>,
    pace: Pace,
    follower: Follower<'a>,
}
