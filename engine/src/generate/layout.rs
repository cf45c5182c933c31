//! Numbers the columns, levels and tuples that the algorithms work on.
//!
//! A *column* is a factor that has a choice to cover: it is in some family and has several levels
//! that valid rows can hold. Columns run from the widest to the narrowest and number only those
//! levels. An *atom* numbers a column's level across all columns. With `os` and `cpu` of two
//! levels and `fs` of three:
//!
//! ```text
//! column   0 (anchor)   1 (fs)   2 (os)   3 (cpu)
//! atoms    0            1 2 3    4 5      6 7
//! ```
//!
//! A tuple's number is a sum of one term for each of its cells, and leaves no gaps (the
//! combinatorial number system, with mixed radices). Here the 6 pairs that end in `os` come first.
//! Then each level of `cpu` has 5, one for each atom of `fs` and `os`. So `os = 1, cpu = 1` is
//! `(3 + 1) + (6 + 1 * 5) = 15`, the last of 16.

use std::cmp::Reverse;
use std::ops::Range;

use crate::lists::{Lists, PushAll, sort_by_key};
use crate::model::{Cell, FactorId, Family, LevelId, Model, Row};
use crate::solve::Solver;

/// A column with one level, which every row has. It pads tuples of one cell into pairs, so that
/// strength 1 needs no loops of its own.
pub(super) const ANCHOR: usize = 0;

/// A column with more levels than this would leave most words of a row's line empty.
pub(super) const WIDE: usize = 64;

#[derive(Clone)]
pub(super) struct ColumnLayout {
    pub(super) columns: Box<[Column]>,
    /// For each atom, its column.
    pub(super) column_of: Box<[usize]>,
    /// For each factor, its column if it has one.
    pub(super) columns_by_factor: Box<[Option<usize>]>,
    /// How many columns have more than [`WIDE`] levels. They follow the anchor.
    pub(super) wide_columns: usize,
    pub(super) families: Vec<Numbering>,
    pub(super) tuples: usize,
}

#[derive(Clone)]
pub(super) struct Column {
    /// Meaningless for the anchor.
    pub(super) factor: FactorId,
    /// The factor's own numbers for the column's levels, in rising order.
    pub(super) levels: Box<[LevelId]>,
    pub(super) first_atom: usize,
    pub(super) is_constrained: bool,
}

/// The numbers of one family's tuples.
#[derive(Clone)]
pub(super) struct Numbering {
    pub(super) strength: usize,
    /// In rising order.
    pub(super) columns: Box<[usize]>,
    /// `terms[n][p]` is for the family's column at position `p` as the `n`th lowest of a tuple,
    /// counted from 1. `terms[0]` holds only the anchor.
    pub(super) terms: Box<[Box<[Term]>]>,
    /// The number of the family's first tuple.
    pub(super) offset: usize,
    pub(super) tuples: usize,
}

/// A cell adds `start + level * step` to its tuple's number.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub(super) column: usize,
    pub(super) start: usize,
    pub(super) step: usize,
}

impl ColumnLayout {
    pub(super) fn new(model: &Model, families: &[Family], solver: &mut Solver) -> Self {
        let dead = solver.dead_levels();
        let live = |factor: FactorId| -> Box<[LevelId]> {
            let levels = 0..model.factors[factor].width() as LevelId;
            levels.filter(|&level| dead.binary_search(&(factor, level)).is_err()).into_vec().into()
        };
        let mut factors = Vec::new();
        for family in families {
            factors.extend_from_slice(&family.factors);
        }
        factors.sort_unstable();
        factors.dedup();
        let mut columns =
            vec![Column { factor: 0, levels: [0].into(), first_atom: 0, is_constrained: false }];
        for factor in factors {
            let is_constrained = solver.is_constrained(factor);
            columns.push(Column { factor, levels: live(factor), first_atom: 0, is_constrained });
            columns.pop_if(|column| column.levels.len() < 2);
        }
        // Constrained columns go first among equals, while rows still have room to suit them.
        sort_by_key(&mut columns[1..], |column| {
            (Reverse(column.levels.len()), !column.is_constrained)
        });

        let mut column_of = vec![ANCHOR];
        let mut columns_by_factor = vec![None; model.factors.len()];
        for (index, column) in columns.iter_mut().enumerate().skip(1) {
            column.first_atom = column_of.len();
            column_of.push_all(std::iter::repeat_n(index, column.levels.len()));
            columns_by_factor[column.factor] = Some(index);
        }
        let mut layout = Self {
            wide_columns: columns.iter().filter(|column| column.levels.len() > WIDE).count(),
            columns: columns.into(),
            column_of: column_of.into(),
            columns_by_factor: columns_by_factor.into(),
            families: Vec::new(),
            tuples: 0,
        };
        for family in families {
            layout.number(family);
        }
        layout
    }

    fn number(&mut self, family: &Family) {
        let columns = family.factors.iter().filter_map(|&factor| self.columns_by_factor[factor]);
        let mut columns: Box<[usize]> = columns.into_vec().into();
        columns.sort_unstable();
        let strength = family.strength.min(columns.len());
        if strength == 0 {
            return;
        }
        let numbering =
            Numbering { offset: self.tuples, ..Numbering::new(self, columns, strength) };
        self.tuples = self.tuples.saturating_add(numbering.tuples);
        self.families.push(numbering);
    }

    #[inline(always)]
    pub(super) fn width(&self, column: usize) -> usize {
        self.columns[column].levels.len()
    }

    pub(super) fn atoms(&self, column: usize) -> Range<usize> {
        self.columns[column].first_atom..self.columns[column].first_atom + self.width(column)
    }

    /// The model's name for a column's level.
    #[inline(always)]
    pub(super) fn cell(&self, column: usize, level: LevelId) -> Cell {
        (self.columns[column].factor, self.columns[column].levels[level as usize])
    }

    /// The model's name for an atom.
    #[inline(always)]
    pub(super) fn cell_of(&self, atom: usize) -> Cell {
        let column = &self.columns[self.column_of[atom]];
        (column.factor, column.levels[atom - column.first_atom])
    }

    /// `None` if the factor has no column, or no valid row holds the level.
    #[inline]
    pub(super) fn atom_of(&self, (factor, level): Cell) -> Option<usize> {
        let column = &self.columns[self.columns_by_factor[factor]?];
        let index = column.level(level) as usize;
        (column.levels.get(index) == Some(&level)).then_some(column.first_atom + index)
    }

    /// The length to which every tuple can be padded with the anchor.
    pub(super) fn stride(&self) -> usize {
        self.families.iter().map(|family| family.strength).fold(2, usize::max)
    }

    pub(super) fn atom_count(&self) -> usize {
        self.column_of.len()
    }

    /// The column and its level for a cell of a valid row, if the factor has a column.
    pub(super) fn place(&self, (factor, level): Cell) -> Option<(usize, LevelId)> {
        let column = self.columns_by_factor[factor]?;
        Some((column, self.columns[column].level(level)))
    }

    /// The atoms of a valid row, the anchor first.
    pub(super) fn row_atoms(&self, row: &Row) -> impl Iterator<Item = usize> {
        self.levels(row)
            .zip(&self.columns)
            .map(|(level, column)| column.first_atom + level as usize)
    }

    /// The levels of a valid row, by column.
    pub(super) fn levels(&self, row: &Row) -> impl Iterator<Item = LevelId> {
        let levels = self.columns[1..].iter().map(|column| column.level(row[column.factor]));
        std::iter::once(0).chain(levels)
    }
}

impl Numbering {
    pub(super) fn new(layout: &ColumnLayout, columns: Box<[usize]>, strength: usize) -> Self {
        let mut terms = vec![vec![Term { column: ANCHOR, start: 0, step: 0 }]];
        terms.resize(strength + 1, Vec::new());
        // How many tuples of each length the columns so far have.
        let mut counts = vec![0_usize; strength + 1];
        counts[0] = 1;
        for &column in &columns {
            for n in (1..=strength).rev() {
                terms[n].push(Term { column, start: counts[n], step: counts[n - 1] });
                counts[n] =
                    counts[n].saturating_add(counts[n - 1].saturating_mul(layout.width(column)));
            }
        }
        let terms = terms.into_iter().map(Vec::into_boxed_slice).into_vec().into();
        Self { strength, columns, terms, offset: 0, tuples: counts[strength] }
    }
}

impl Column {
    fn level(&self, in_model: LevelId) -> LevelId {
        let is_same = self.levels.get(in_model as usize) == Some(&in_model);
        if is_same {
            in_model
        } else {
            self.levels.partition_point(|&level| level < in_model) as LevelId
        }
    }
}

/// Saturates.
pub(super) fn binomial(n: usize, k: usize) -> u64 {
    let k = k.min(n - k) as u64;
    (0..k)
        .try_fold(1_u64, |ways, i| Some(ways.checked_mul(n as u64 - i)? / (i + 1)))
        .unwrap_or(u64::MAX)
}
