//! The tuples that end in the column being added and that no row holds yet, as one bit each.
//!
//! Such a tuple has a *low part* of its first cells, a *stem* of the cells in between, and a level
//! of the last column. Its bit is its *slot*. Each stem and level has a *line* of slots, one for
//! each low part below the stem. At strength 3, while `d` is added to `a`, `b` and `c`:
//!
//! ```text
//!                        a0 a1 b0 b1
//! stem c0, level d1       1  0  1  1    (a1, c0, d1) is covered; the other three are open
//! row a1 b0 c0            0  1  1  0
//! AND                     0  0  1  0    giving this row d1 would cover (b0, c0, d1)
//! ```
//!
//! So one AND and one count score a whole word of tuples, and one AND-NOT covers them. The low
//! part has half of a tuple's cells, which keeps the lines long and the stems few. At strength 2
//! the one stem is empty.

use std::ops::Range;

use itertools::Itertools;

use super::draft::HeldStem;
use super::draft::{Draft, OPEN};
use super::low_parts::{LowParts, RowLine};
use super::scoring::{add_scores, close};
use crate::bits::{BitMatrix, BitWord, WORD, count_ones};
use crate::cores;
use crate::generate::layout::{ANCHOR, ColumnLayout, Numbering, binomial};
use crate::lists::Lists;
use crate::model::LevelId;

pub(super) struct OpenSlots<'a> {
    layout: &'a ColumnLayout,
    /// How many slots it began with.
    pub(super) tuples: u64,
    /// The sets of columns that those are in.
    pub(super) sets: u64,
    /// The tuples of the family's widest set with this column.
    pub(super) most_of_a_set: usize,
    /// The last column's number of levels.
    width: usize,
    low_parts: LowParts,
    /// Those that may still have an open slot, the one with the shortest lines first.
    live: Vec<StemSet>,
    /// The cells in a stem before its last.
    length: usize,
    /// The columns of the sets but for the last of each. Neighbours share theirs.
    steps: Vec<StemColumn>,
    /// For each stem, its lines: by word, then level, so that scoring reads neighbours.
    lines: Vec<BitWord>,
    /// What each row of the last batch holds.
    scored: Vec<Holdings>,
    /// By row of the last batch, then level.
    scores: Vec<u64>,
}

/// The stems on one set of columns.
#[derive(Clone, Copy)]
struct StemSet {
    /// Its first word in `lines`, and its first entry in `steps`.
    start: usize,
    first_step: usize,
    /// The anchor, if the stem is empty.
    last: StemColumn,
    stems: usize,
    /// How many columns lie below it, and the length of a line over their low parts.
    columns: usize,
    words: usize,
    /// No slot is open from this word of a line on, nor in the word before for this many stems.
    live_words: usize,
    closed_stems: usize,
    /// The columns that its open low parts lie within.
    reach: usize,
}

/// A column of a stem, and the words between the lines of two of its levels.
#[derive(Clone, Copy, PartialEq)]
struct StemColumn {
    column: usize,
    words: usize,
}

#[derive(Clone, Default)]
struct Holdings {
    line: RowLine,
    /// Only the first `count` mean anything.
    stems: Vec<HeldStem>,
    count: usize,
}

impl<'a> OpenSlots<'a> {
    /// All slots of the family's column at this `position`, in as many parts as so many `rows`
    /// make worth a thread each.
    pub(super) fn all(
        layout: &'a ColumnLayout,
        family: &Numbering,
        position: usize,
        rows: usize,
    ) -> Vec<Self> {
        let earlier = if family.strength == 1 { &[ANCHOR] } else { &family.columns[..position] };
        let cells = (family.strength / 2).max(1);
        let length = family.strength.max(2) - 1 - cells;
        let sets = binomial(earlier.len(), cells + length);
        let parts = cores::parts_for(sets.saturating_mul(rows as u64) / 2) as u64;
        let width = layout.width(family.columns[position]);
        let widest = earlier[..cells + length].iter().map(|&column| layout.width(column));
        let most_of_a_set = widest.fold(width, usize::saturating_mul);

        // Narrow columns make dense lines, so they are the low ones, unless atoms number those.
        let mut earlier = earlier.to_vec();
        if cells > 1 {
            earlier.reverse();
        }

        let (mut all, mut sets_done): (Vec<Self>, u64) = (Vec::new(), 0);
        for stem in (cells..earlier.len()).combinations(length) {
            if sets_done >= sets / parts * all.len() as u64 && (all.len() as u64) < parts {
                all.push(Self {
                    layout,
                    tuples: 0,
                    sets: 0,
                    most_of_a_set,
                    width,
                    low_parts: LowParts::new(layout, &earlier[..earlier.len() - length], cells),
                    live: Vec::new(),
                    length: length.saturating_sub(1),
                    steps: Vec::new(),
                    lines: Vec::new(),
                    scored: Vec::new(),
                    scores: Vec::new(),
                });
            }
            let (reach, part) = (stem.first().copied().unwrap_or(earlier.len()), all.len() - 1);
            all[part].add_set(&stem.iter().map(|&place| earlier[place]).into_vec(), reach);
            sets_done += binomial(reach, cells);
        }
        cores::on_workers(all.len(), &mut || cores::each(&mut all, &Self::open_all));
        all
    }

    fn add_set(&mut self, columns: &[usize], reach: usize) {
        let start = self.live.last().map_or(0, |last| last.end(self.width));
        let words = self.low_parts.lengths[reach].div_ceil(WORD);
        let (mut stems, mut steps) = (1, Vec::new());
        for &column in columns {
            steps.push(StemColumn { column, words: stems * words * self.width });
            stems *= self.layout.width(column);
        }
        let last = steps.pop().unwrap_or(StemColumn { column: ANCHOR, words: 0 });
        if !self.steps.ends_with(&steps) {
            self.steps.extend_from_slice(&steps);
        }
        let first_step = self.steps.len() - steps.len();
        let (columns, live_words, closed_stems) = (reach, words, 0);
        self.live.push(StemSet {
            start,
            first_step,
            last,
            stems,
            columns,
            words,
            live_words,
            closed_stems,
            reach,
        });
        self.sets += binomial(reach, self.low_parts.cells());
    }

    fn open_all(&mut self) {
        let (lengths, last) = (&self.low_parts.lengths, self.live[self.live.len() - 1]);
        let (mut line, mut columns, mut slots) = (BitMatrix::new(1, last.words * WORD), 0, 0);
        self.lines.reserve_exact(last.end(self.width));
        for set in &self.live {
            while columns < set.reach {
                let run = self.low_parts.start(columns)..lengths[columns + 1];
                slots += run.len() as u64;
                line.insert_run(0, run);
                columns += 1;
            }
            for &word in &line[..set.words] {
                self.lines.resize(self.lines.len() + self.width, word);
            }
            for _ in 1..set.stems {
                self.lines.extend_from_within(set.start..set.start + set.words * self.width);
            }
            self.tuples += slots * (set.stems * self.width) as u64;
        }
    }

    /// Counts for each level the open slots that each of the `rows` would cover with it.
    pub(super) fn score(&mut self, draft: &Draft, rows: &[usize]) {
        self.scores.clear();
        self.scores.resize(rows.len() * self.width, 0);
        for (place, &row) in rows.iter().enumerate() {
            self.select(place, 0..self.live.len(), draft, row);
            let Holdings { line, stems, count } = &self.scored[place];
            let scores = &mut self.scores[place * self.width..(place + 1) * self.width];
            add_scores(&self.lines, &stems[..*count], &line.pieces, scores);
        }
    }

    /// The scores of the row at this `place` in the last batch.
    #[inline]
    pub(super) fn scores(&self, place: usize) -> &[u64] {
        &self.scores[place * self.width..(place + 1) * self.width]
    }

    /// Closes the slots that the rows of the last batch cover with the levels that they have chosen.
    pub(super) fn cover_scored(&mut self, chosen: &[Option<LevelId>]) {
        for (place, level) in chosen.iter().enumerate() {
            if let Some(level) = *level
                && self.scores[place * self.width + level as usize] > 0
            {
                self.close(place, level);
            }
        }
    }

    /// Closes the slots that `rows` cover in these live `sets`. They have a level in `column`.
    pub(super) fn cover(
        &mut self,
        sets: Range<usize>,
        draft: &Draft,
        column: usize,
        rows: &[usize],
    ) {
        for &row in rows {
            let level = draft.levels(row)[column];
            if level != OPEN {
                self.select(0, sets.clone(), draft, row);
                self.close(0, level);
            }
        }
    }

    fn close(&mut self, place: usize, level: LevelId) {
        let Holdings { line, stems, count } = &self.scored[place];
        close(&mut self.lines[level as usize..], self.width, &stems[..*count], &line.pieces);
    }

    /// Notes what `row` holds of these live `sets`, at this `place` of the batch.
    fn select(&mut self, place: usize, sets: Range<usize>, draft: &Draft, row: usize) {
        if place == self.scored.len() {
            let stems = vec![HeldStem::default(); self.live.len()];
            self.scored.push(Holdings { stems, ..Holdings::default() });
        }
        let (Holdings { line, stems, count }, mut sets) =
            (&mut self.scored[place], &self.live[sets]);
        *count = 0;
        let [.., last] = sets else { return };
        let ends = self.low_parts.fill(line, (draft, row), last.columns);
        let (levels, stems, mut held) = (draft.levels(row), &mut stems[..], 0);
        // What the cells before the last add to a stem's place, unless one of them is open.
        let (mut first_step, mut shared) = (usize::MAX, None);
        while let [set, later @ ..] = sets {
            if set.first_step != first_step {
                first_step = set.first_step;
                shared = offset(&self.steps[first_step..first_step + self.length], levels);
            }
            let level = levels[set.last.column];
            if let Some(shared) = shared
                && level != OPEN
            {
                let start = set.start + shared + level as usize * set.last.words;
                stems[held] = HeldStem { start, pieces: ends[set.reach] };
                held += 1;
            }
            sets = later;
        }
        *count = held;
    }

    /// Forgets the sets that have no open slot, and the ends of the lines that have none. In a
    /// mixed model, narrow columns are done long before wide ones. All calls together read each
    /// word at most once, and one more for each set and call.
    pub(super) fn trim(&mut self) {
        for set in &mut self.live {
            while set.live_words > 0 {
                let first =
                    set.start + (set.closed_stems * set.words + set.live_words - 1) * self.width;
                if !is_empty(&self.lines[first..first + self.width]) {
                    break;
                }
                set.closed_stems += 1;
                if set.closed_stems == set.stems {
                    (set.live_words, set.closed_stems) = (set.live_words - 1, 0);
                }
            }
            while set.reach > 0 && self.low_parts.start(set.reach - 1) >= set.live_words * WORD {
                set.reach -= 1;
            }
        }
        self.live.retain(|set| set.live_words > 0);
    }

    pub(super) fn live_sets(&self) -> usize {
        self.live.len()
    }

    /// This live set, and those before it whose lines are as long.
    pub(super) fn run_to(&self, last: usize) -> Range<usize> {
        let columns = self.live[last].columns;
        self.live.partition_point(|set| set.columns < columns)..last + 1
    }

    pub(super) fn count_open(&self) -> u64 {
        count_ones(&self.lines) as u64
    }

    /// The first stem of a live set, from `least` on, that has an open slot.
    pub(super) fn next_open_stem(&self, set: usize, least: usize) -> Option<usize> {
        let StemSet { start, stems, words, .. } = self.live[set];
        let size = words * self.width;
        (least..stems).find(|stem| !is_empty(&self.lines[start + stem * size..][..size]))
    }

    /// The first low part from `least` on whose slot is open.
    pub(super) fn next_open(
        &self,
        set: usize,
        stem: usize,
        level: LevelId,
        least: usize,
    ) -> Option<usize> {
        let StemSet { start, words, live_words, .. } = self.live[set];
        let line = &self.lines[start + stem * words * self.width + level as usize..];
        let (mut word, mut wanted) = (least / WORD, BitWord::MAX << (least % WORD));
        while word < live_words {
            let open = line[word * self.width] & wanted;
            if open != 0 {
                return Some(word * WORD + open.trailing_zeros() as usize);
            }
            (word, wanted) = (word + 1, BitWord::MAX);
        }
        None
    }

    pub(super) fn push_stem_cells(
        &self,
        set: usize,
        mut stem: usize,
        cells: &mut Vec<(usize, LevelId)>,
    ) {
        let StemSet { first_step, last, .. } = self.live[set];
        let steps = self.steps[first_step..first_step + self.length].iter().chain([&last]);
        for &StemColumn { column, .. } in steps.filter(|step| step.column != ANCHOR) {
            cells.push((column, (stem % self.layout.width(column)) as LevelId));
            stem /= self.layout.width(column);
        }
    }

    pub(super) fn push_low_cells(&self, number: usize, cells: &mut Vec<(usize, LevelId)>) {
        self.low_parts.push_cells(number, cells);
    }
}

impl StemSet {
    /// The word after its lines.
    fn end(&self, width: usize) -> usize {
        self.start + self.stems * self.words * width
    }
}

#[inline(always)]
fn offset(mut steps: &[StemColumn], levels: &[LevelId]) -> Option<usize> {
    let mut offset = 0;
    while let [StemColumn { column, words }, rest @ ..] = steps {
        if levels[*column] == OPEN {
            return None;
        }
        offset += levels[*column] as usize * *words;
        steps = rest;
    }
    Some(offset)
}

#[inline]
fn is_empty(mut words: &[BitWord]) -> bool {
    while let [0, rest @ ..] = words {
        words = rest;
    }
    words.is_empty()
}
