//! Gives each row the level of the new column that covers the most open slots.
//!
//! While most slots are open, rows go one by one and in their order. That lets the columns fall
//! into the pattern of the first rows, which saves up to a fifth of the suite. Later the order
//! matters little, and two things change:
//!
//! - A row that would gain less than those before it waits until the others have chosen.
//! - Several rows are scored at once, as many as rarely share a slot. That gives threads enough to
//!   do between two meetings.

use super::ColumnGrowth;
use super::open_slots::OpenSlots;
use crate::cores;
use crate::model::LevelId;
use crate::random::Random;

/// The most rows that are scored at once.
const MAX_BATCH: u64 = 32;
/// Rows of a batch share about one slot in twice this many.
const TUPLES_PER_BATCHED_ROW: u64 = 32;
/// The sets of columns, over all rows of a batch, that pay for a meeting of threads.
const SETS_PER_MEETING: u64 = if cfg!(test) { 1 } else { 8_000 };
/// The sets of columns, over all rows, from which on there are batches. Tests have them on
/// small models too, and so get other rows.
const SETS_FOR_BATCHES: u64 = if cfg!(test) { 1 } else { 20_000_000 };
/// The rows between two looks for sets that have no open slot left.
const ROWS_PER_TRIM: usize = 64;

/// How readily rows wait.
#[derive(Clone, Copy)]
pub(in crate::generate) struct Pace {
    /// How often one row may.
    waits: usize,
    /// They begin to once at most one slot in this many is open.
    late_share: u64,
    /// A row waits if it would gain less than this many tenths of what is usual.
    tenths: u64,
}

impl Pace {
    /// About 2% fewer rows than without waiting, for a quarter more work.
    pub(in crate::generate) const QUICK: Self = Self { waits: 2, late_share: 10, tenths: 8 };
    /// Up to 7% fewer again where the columns fall into no pattern, for twice the work.
    pub(in crate::generate) const PATIENT: Self = Self { waits: 10, late_share: 1, tenths: 12 };
}

/// What the rows have chosen so far.
struct Choices {
    /// The open slots of the row at hand, for each level.
    scores: Vec<u64>,
    /// The slots that each level has covered.
    covered: Vec<u64>,
    /// And all levels together.
    total: u64,
    previous: usize,
    /// Eight times the running mean of what a row's best level gains over its average one.
    usual_lead: u64,
}

impl ColumnGrowth<'_, '_> {
    /// False if the follower ended it.
    pub(super) fn extend_rows(&mut self, random: &mut Random) -> bool {
        let (width, all_rows) = (self.layout.width(self.column), self.draft.rows);
        let (mut rows, mut fixed) = (Vec::new(), Vec::new());
        for row in 0..all_rows {
            if self.draft.is_open(row, self.column) { &mut rows } else { &mut fixed }.push(row);
        }
        for some in fixed.chunks(16 * ROWS_PER_TRIM) {
            let (draft, column) = (&*self.draft, self.column);
            cores::each(&mut self.slots, &|slots| {
                slots.cover(0..slots.live_sets(), draft, column, some);
                slots.trim();
            });
            if !(self.follower)(0.0) {
                return false;
            }
        }

        let (mut tuples, mut sets, mut open) = (0, 0, 0);
        for slots in &self.slots {
            (tuples, sets) = (tuples + slots.tuples, sets + slots.sets);
            open += if fixed.is_empty() { slots.tuples } else { slots.count_open() };
        }
        // Batches cost a few rows, and a light column has no use for threads.
        let most = if sets * all_rows as u64 >= SETS_FOR_BATCHES { MAX_BATCH } else { 1 };
        let late_batch =
            (tuples / sets / width as u64 / TUPLES_PER_BATCHED_ROW).clamp(1, most) as usize;
        // Infeasible slots stay open for good, so the late rows also begin at a number.
        let late_row = 2 * self.slots[self.slots.len() - 1].most_of_a_set;
        let is_constrained = self.layout.columns[self.column].is_constrained;
        let mut choices = Choices {
            scores: vec![0; width],
            covered: vec![0; width],
            total: 0,
            previous: random.below(width),
            usual_lead: 0,
        };
        let (mut chosen, mut decided, mut untrimmed) = (Vec::new(), 0, 0);
        let Pace { waits: most_waits, late_share, tenths } = self.pace;
        for waits in 0..=most_waits {
            let (mut waiting, mut rest) = (Vec::new(), &mut rows[..]);
            let mut is_dealt = late_batch == 1;
            while !rest.is_empty() {
                let left = open.saturating_sub(choices.total);
                // Rows of one batch may have counted a slot twice.
                if left == 0 && !is_constrained && (late_batch == 1 || self.is_all_covered()) {
                    break;
                }
                let is_late = left <= tuples / late_share || decided >= late_row;
                if is_late && !is_dealt {
                    is_dealt = true;
                    deal(rest, late_batch);
                }
                let batch;
                (batch, rest) =
                    rest.split_at_mut(if is_late { late_batch.min(rest.len()) } else { 1 });
                self.score(&chosen, batch, sets);
                chosen.clear();
                for (place, &row) in batch.iter().enumerate() {
                    let waits = self.take_scores(place, row, tenths, &mut choices)
                        && is_late
                        && waits < most_waits;
                    if waits {
                        waiting.push(row);
                    }
                    chosen.push(if waits { None } else { self.choose(row, &mut choices) });
                    decided += usize::from(!waits);
                }
                untrimmed += batch.len();
                if untrimmed >= ROWS_PER_TRIM {
                    untrimmed = 0;
                    self.slots.iter_mut().for_each(OpenSlots::trim);
                    if !(self.follower)(0.9 * decided as f64 / all_rows as f64) {
                        return false;
                    }
                }
            }
            waiting.sort_unstable();
            rows = waiting;
        }
        self.score(&chosen, &[], sets);
        true
    }

    fn is_all_covered(&self) -> bool {
        self.slots.iter().all(|slots| slots.live_sets() == 0)
    }

    /// Closes the slots of the levels `chosen` for the last batch, and scores the next one.
    fn score(&mut self, chosen: &[Option<LevelId>], batch: &[usize], sets: u64) {
        let draft = &*self.draft;
        let work = &|slots: &mut OpenSlots| {
            slots.cover_scored(chosen);
            slots.score(draft, batch);
        };
        if sets * batch.len() as u64 >= SETS_PER_MEETING {
            cores::each(&mut self.slots, work);
        } else {
            for slots in &mut self.slots {
                work(slots);
            }
        }
    }

    /// Sums the scores of the `row` at this `place` in its batch. Tells whether its best level
    /// leads by less than so many `tenths` of what is usual.
    fn take_scores(&self, place: usize, row: usize, tenths: u64, choices: &mut Choices) -> bool {
        let (scores, slots) = (&mut choices.scores[..], &self.slots[..]);
        let is_constrained = self.layout.columns[self.column].is_constrained;
        let (width, mut level, mut best, mut sum) = (scores.len(), 0, 0, 0);
        scores.copy_from_slice(slots[0].scores(place));
        for slots in &slots[1..] {
            for (score, more) in scores.iter_mut().zip(slots.scores(place)) {
                *score += more;
            }
        }
        while level < width {
            if is_constrained && !self.draft.may_hold(row, self.column, level as LevelId) {
                scores[level] = 0;
            }
            best = if scores[level] > best { scores[level] } else { best };
            sum += scores[level];
            level += 1;
        }
        if best == 0 {
            return false;
        }
        let (lead, usual) = (8 * (best * width as u64 - sum), choices.usual_lead);
        choices.usual_lead = usual - usual / 8 + lead / 8;
        10 * lead < tenths * usual
    }

    /// Sets the best level that the constraints allow.
    fn choose(&mut self, row: usize, choices: &mut Choices) -> Option<LevelId> {
        loop {
            let level = self.best_level(row, choices)?;
            if self.draft.set(row, &[(self.column, level as LevelId)]) {
                choices.covered[level] += choices.scores[level];
                choices.total += choices.scores[level];
                choices.previous = level;
                return Some(level as LevelId);
            }
            if choices.scores[level] == 0 {
                return None;
            }
            choices.scores[level] = 0;
        }
    }

    /// The level with the highest score, then the one that has covered least, then the next after
    /// the previous one. A cell that would cover nothing stays open, unless it has no choice.
    fn best_level(&self, row: usize, choices: &Choices) -> Option<usize> {
        let (scores, covered) = (&choices.scores[..], &choices.covered[..]);
        let (width, mut level, mut tried) = (scores.len(), choices.previous, 0);
        let (mut best, mut most) = (0, 0);
        while tried < width {
            tried += 1;
            level = if level + 1 == width { 0 } else { level + 1 };
            let score = scores[level];
            if score > most || (score == most && score > 0 && covered[level] < covered[best]) {
                (best, most) = (level, score);
            }
        }
        if most > 0 || !self.layout.columns[self.column].is_constrained {
            return (most > 0).then_some(best);
        }
        let may_hold = |&level: &usize| self.draft.may_hold(row, self.column, level as LevelId);
        let mut possible = (0..width).filter(may_hold);
        possible.next().filter(|_| possible.next().is_none())
    }
}

/// Cuts `rows` into so many `runs`, and takes one row from each in turn. Neighbours have most
/// cells in common, so this keeps them out of one batch, yet near enough for the cache.
fn deal(rows: &mut [usize], runs: usize) {
    let (old, length, mut place) = (rows.to_vec(), rows.len().div_ceil(runs), 0);
    for first in 0..length {
        for &row in old[first..].iter().step_by(length) {
            rows[place] = row;
            place += 1;
        }
    }
}
