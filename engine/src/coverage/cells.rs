//! The measured rows, as levels and as lines of bits.
//!
//! A *line* has a bit for each level of each factor, in the model's order. It is cut into *panels*:
//! either one chunk that holds several whole factors, or as many chunks as one wide factor takes.

use std::ops::Range;

use crate::model::{Cell, FactorId, LevelId, Model};

/// As many bits as one vector instruction takes.
pub(super) type Chunk = [u64; 4];
pub(super) const CHUNK_BITS: usize = 256;

/// A factor with more levels than this would leave most of a row's chunk empty.
const WIDE: usize = 64;

pub(super) struct Cells {
    /// By row, then factor. An open or absent cell has the number after the last level.
    pub(super) levels: Vec<LevelId>,
    pub(super) factors: usize,
    /// For each row, whether it is valid and has no negative level.
    pub(super) is_clean: Vec<bool>,
    /// For each factor, its levels' bits in a line.
    pub(super) bits: Vec<Range<usize>>,
    pub(super) panels: Vec<Panel>,
}

pub(super) struct Panel {
    pub(super) chunks: Range<usize>,
    pub(super) content: Content,
}

pub(super) enum Content {
    /// The chunk of each row. That of a row that is not clean is empty.
    Narrow(Vec<Chunk>),
    Wide(FactorId),
}

impl Cells {
    pub(super) fn new(model: &Model, levels: Vec<LevelId>, is_clean: Vec<bool>) -> Self {
        let factors = model.factors.len();
        let mut cells = Self { levels, factors, is_clean, bits: Vec::new(), panels: Vec::new() };
        let width = |factor: FactorId| model.factors[factor].levels.len();
        let mut next = 0;
        while next < factors {
            let first = next;
            let first_chunk = cells.panels.last().map_or(0, |panel| panel.chunks.end);
            let (start, is_wide) = (first_chunk * CHUNK_BITS, width(first) > WIDE);
            let mut end = start;
            let joins =
                |factor, end| width(factor) <= WIDE && end + width(factor) <= start + CHUNK_BITS;
            while next == first || (!is_wide && next < factors && joins(next, end)) {
                cells.bits.push(end..end + width(next));
                (end, next) = (end + width(next), next + 1);
            }
            let content = match is_wide {
                true => Content::Wide(first),
                false => Content::Narrow(cells.chunks_of(first..next)),
            };
            cells.panels.push(Panel { chunks: first_chunk..end.div_ceil(CHUNK_BITS), content });
        }
        cells
    }

    fn chunks_of(&self, factors: Range<FactorId>) -> Vec<Chunk> {
        let (mut chunks, bits) = (vec![[0; 4]; self.is_clean.len()], &self.bits[factors.clone()]);
        for (row, chunk) in chunks.iter_mut().enumerate() {
            let (levels, mut place) = (&self.levels[row * self.factors + factors.start..], 0);
            while place < bits.len() && self.is_clean[row] {
                let bit = bits[place].start + levels[place] as usize;
                chunk[bit % CHUNK_BITS / 64] |= ((bit < bits[place].end) as u64) << (bit % 64);
                place += 1;
            }
        }
        chunks
    }

    #[inline(always)]
    pub(super) fn level(&self, row: usize, factor: FactorId) -> usize {
        self.levels[row * self.factors + factor] as usize
    }

    /// The line with all levels of these factors.
    pub(super) fn line_of(&self, factors: &[FactorId]) -> Vec<Chunk> {
        let mut line = vec![[0; 4]; self.panels.last().map_or(0, |panel| panel.chunks.end)];
        for &factor in factors {
            for bit in self.bits[factor].clone() {
                line[bit / CHUNK_BITS][bit % CHUNK_BITS / 64] |= 1 << (bit % 64);
            }
        }
        line
    }

    pub(super) fn cell_at(&self, bit: usize) -> Cell {
        let factor = self.bits.partition_point(|bits| bits.end <= bit);
        (factor, (bit - self.bits[factor].start) as LevelId)
    }

    /// Sorts `rows` by their level of `factor`, and else keeps their order. Gives where the rows
    /// of each level begin in `sorted`, and where the last ones end.
    pub(super) fn sort(
        &self,
        rows: &[usize],
        factor: FactorId,
        sorted: &mut Vec<usize>,
    ) -> Vec<usize> {
        let mut starts = vec![0; self.bits[factor].len() + 3];
        sorted.resize(sorted.len().max(rows.len()), 0);
        let (column, step) = (self.levels.get(factor..).unwrap_or_default(), self.factors);
        let (places, sorted, mut rest) = (&mut starts[..], &mut sorted[..], rows);
        while let [row, later @ ..] = rest {
            places[column[*row * step] as usize + 2] += 1;
            rest = later;
        }
        for level in 2..places.len() {
            places[level] += places[level - 1];
        }
        rest = rows;
        while let [row, later @ ..] = rest {
            let place = &mut places[column[*row * step] as usize + 1];
            sorted[*place] = *row;
            *place += 1;
            rest = later;
        }
        starts
    }
}
