//! The last two cells of the tuples that share all others.
//!
//! Take the rows that hold the shared cells, and one more factor. The OR of the lines of the rows
//! with one of its levels shows every cell that a tuple with that level ends in. So one instruction
//! for each row stands for up to 256 tuples.

use super::cells::{CHUNK_BITS, Cells, Chunk, Content};
use crate::model::{Cell, FactorId};

/// The rows between two looks at whether all is seen, and as many more for each level.
const ROWS_PER_LOOK: usize = 32;
const ROWS_PER_LOOK_AND_LEVEL: usize = 4;

#[derive(Default)]
pub(super) struct Endings {
    /// The cells that required tuples end in, from chunk number `first` to the last that has one.
    wanted: Vec<Chunk>,
    first: usize,
    /// For each of those chunks, and each level and the absent one: the cells that clean rows hold.
    seen: Vec<Chunk>,
    levels: usize,
}

/// A level for each row, at every `step`th place.
#[derive(Clone, Copy)]
struct StridedColumn<'a> {
    levels: &'a [u16],
    step: usize,
}

impl Endings {
    /// Wants the cells of `line` from bit `least` on that are in none of the `excepted` lines.
    /// Tells how many those are.
    pub(super) fn want(&mut self, line: &[Chunk], least: usize, excepted: &[&[Chunk]]) -> u64 {
        self.first = least / CHUNK_BITS;
        self.wanted.clear();
        self.wanted.extend_from_slice(&line[self.first..]);
        let (words, skipped) = (self.wanted.as_flattened_mut(), least % CHUNK_BITS);
        let (mut word, mut count, mut end) = (0, 0, 0);
        while word < words.len() {
            if word <= skipped / 64 {
                words[word] &= if word < skipped / 64 { 0 } else { u64::MAX << (skipped % 64) };
            }
            let mut others = excepted;
            while let [other, rest @ ..] = others {
                words[word] &= !other[self.first + word / 4][word % 4];
                others = rest;
            }
            count += words[word].count_ones() as u64;
            word += 1;
            end = if words[word - 1] == 0 { end } else { word };
        }
        self.wanted.truncate(end.div_ceil(4));
        count
    }

    /// Looks which wanted cells the `rows` hold with each level of `factor`, or at all if there is
    /// none. True if they hold all. Each row's entry in a `curve` grows by those that it adds.
    pub(super) fn look(
        &mut self,
        cells: &Cells,
        rows: &[usize],
        factor: Option<FactorId>,
        mut curve: Option<&mut [u64]>,
    ) -> bool {
        let column = match factor {
            Some(factor) if !rows.is_empty() => {
                StridedColumn { levels: &cells.levels[factor..], step: cells.factors }
            }
            _ => StridedColumn { levels: &[0], step: 0 },
        };
        let levels = factor.map_or(1, |factor| cells.bits[factor].len());
        self.levels = levels;
        self.seen.clear();
        self.seen.resize(self.wanted.len() * (levels + 1), [0; 4]);
        let (mut is_complete, mut index) = (true, 0);
        let mut panel = cells.panels.partition_point(|panel| panel.chunks.end <= self.first);
        while index < self.wanted.len() {
            let end = (cells.panels[panel].chunks.end - self.first).min(self.wanted.len());
            let wanted = &self.wanted[index..end];
            let seen = &mut self.seen[index * (levels + 1)..end * (levels + 1)];
            let mut rest = rows;
            let mut is_full = holds_all(seen, wanted);
            while !is_full && !rest.is_empty() {
                let batch = (ROWS_PER_LOOK + ROWS_PER_LOOK_AND_LEVEL * seen.len()).min(rest.len());
                let some;
                (some, rest) = rest.split_at(batch);
                match (&cells.panels[panel].content, curve.as_deref_mut()) {
                    (Content::Narrow(chunks), None) => merge(seen, chunks, column, some),
                    (content, curve) => {
                        let start = (self.first + index) * CHUNK_BITS;
                        merge_one_by_one(
                            (seen, wanted, start),
                            (cells, content),
                            column,
                            some,
                            curve,
                        );
                    }
                }
                is_full = holds_all(seen, wanted);
            }
            is_complete &= is_full;
            (index, panel) = (end, panel + 1);
        }
        is_complete
    }

    /// Lists the wanted cells that the last look did not see with this level, and counts the others.
    pub(super) fn unseen(&self, cells: &Cells, level: usize, unseen: &mut Vec<Cell>) -> u64 {
        let (mut word, mut count, wanted) = (0, 0, self.wanted.as_flattened());
        unseen.clear();
        while word < wanted.len() {
            let seen = self.seen[word / 4 * (self.levels + 1) + level][word % 4];
            count += (wanted[word] & seen).count_ones() as u64;
            let mut bits = wanted[word] & !seen;
            while bits != 0 {
                let bit = self.first * CHUNK_BITS + word * 64 + bits.trailing_zeros() as usize;
                unseen.push(cells.cell_at(bit));
                bits &= bits - 1;
            }
            word += 1;
        }
        count
    }
}

/// Whether each level but the absent one has all of its `wanted` chunks.
#[inline]
fn holds_all(seen: &[Chunk], wanted: &[Chunk]) -> bool {
    let (lines, mut index) = (seen.len() / wanted.len(), 0);
    while index < wanted.len() {
        let ([a, b, c, d], mut seen) =
            (wanted[index], &seen[index * lines..(index + 1) * lines - 1]);
        while let [four, rest @ ..] = seen {
            if a & !four[0] | b & !four[1] | c & !four[2] | d & !four[3] != 0 {
                return false;
            }
            seen = rest;
        }
        index += 1;
    }
    true
}

/// Adds the chunk of each of the `rows` to what is `seen` with its level.
#[cfg_attr(feature = "accelerated", multiversion::multiversion(targets("x86_64+avx2")))]
fn merge(seen: &mut [Chunk], chunks: &[Chunk], column: StridedColumn<'_>, mut rows: &[usize]) {
    while let [row, later @ ..] = rows {
        let (four, [a, b, c, d]) =
            (&mut seen[column.levels[*row * column.step] as usize], chunks[*row]);
        *four = [four[0] | a, four[1] | b, four[2] | c, four[3] | d];
        rows = later;
    }
}

/// As [`merge`], for any panel, and with a `curve`. The chunks begin at bit `start` of a line.
fn merge_one_by_one(
    (seen, wanted, start): (&mut [Chunk], &[Chunk], usize),
    (cells, content): (&Cells, &Content),
    column: StridedColumn,
    mut rows: &[usize],
    mut curve: Option<&mut [u64]>,
) {
    let lines = seen.len() / wanted.len();
    while let [row, later @ ..] = rows {
        let level = column.levels[*row * column.step] as usize;
        let mut add = |word: usize, bits: u64| {
            let known = &mut seen[word / 4 * lines + level][word % 4];
            let new = bits & wanted[word / 4][word % 4] & !*known;
            *known |= new;
            if let Some(curve) = &mut curve {
                curve[*row] += new.count_ones() as u64;
            }
        };
        match content {
            _ if level + 1 == lines || !cells.is_clean[*row] => {}
            Content::Narrow(chunks) => (0..4).for_each(|word| add(word, chunks[*row][word])),
            Content::Wide(factor) => {
                let bit = cells.bits[*factor].start + cells.level(*row, *factor);
                if bit >= start && bit - start < wanted.len() * CHUNK_BITS {
                    add((bit - start) / 64, 1 << (bit % 64));
                }
            }
        }
        rows = later;
    }
}
