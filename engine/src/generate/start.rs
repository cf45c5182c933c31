//! Complete suites to start a search from: the greedy one, and those built on a construction.

use itertools::Itertools;

use super::construct::construct;
use super::draft::Draft;
use super::greedy::grow;
use super::layout::ColumnLayout;
use super::pairs::{self, PairSet};
use crate::budget::Budget;
use crate::lists::Lists;
use crate::model::{LevelId, Model, PartialRow, Row};
use crate::random::Random;
use crate::solve::Solver;

/// A suite that takes no search. If it is built row by row, also the feasible pairs.
pub(super) fn first_suite(
    model: &Model,
    kept: &[PartialRow],
    layout: &ColumnLayout,
    solver: &mut Solver,
    seed: u64,
) -> (Vec<Row>, Option<PairSet>) {
    let perfect = ConstructedColumns::perfect(layout)
        .and_then(|(core, size)| core.suite(model, kept, solver, size, Budget::new(0), seed));
    if let Some(rows) = perfect {
        return (rows, None);
    }
    if pairs::suits(layout) {
        let (rows, feasible) = pairs::build(model, kept, layout, solver, seed);
        return (rows, Some(feasible));
    }
    let mut draft = Draft::new(layout, solver);
    for row in kept {
        draft.push_kept(row);
    }
    let random = &mut Random::new(seed);
    grow(layout, &mut draft, random);
    (draft.finish(model, kept, random), None)
}

/// The first columns of the strongest family, to be covered by a construction.
#[derive(Clone, Copy)]
pub(super) struct ConstructedColumns<'a> {
    layout: &'a ColumnLayout,
    columns: &'a [usize],
    strength: usize,
}

impl<'a> ConstructedColumns<'a> {
    /// All the family's columns, and then only the widest, which decide the size.
    pub(super) fn candidates(layout: &'a ColumnLayout) -> Vec<Self> {
        let Some(family) = layout.families.first() else { return Vec::new() };
        let (columns, strength) = (&*family.columns, family.strength);
        let widest =
            columns.partition_point(|&c| layout.width(c) >= layout.width(columns[strength - 1]));
        let mut sizes = vec![columns.len(), widest];
        sizes.dedup();
        // Greedy growth is perfect, or nearly, for one column more than the strength.
        sizes.retain(|&size| size > strength + 1);
        sizes.iter().map(|&size| Self { layout, columns: &columns[..size], strength }).into_vec()
    }

    /// The whole job, if a construction might do it, and a size that nothing can beat.
    fn perfect(layout: &'a ColumnLayout) -> Option<(Self, usize)> {
        let family = layout.families.first()?;
        let core = Self { layout, columns: &family.columns, strength: family.strength };
        let size =
            core.columns[..core.strength].iter().map(|&column| layout.width(column)).product();
        (core.is_everything() && core.columns.len() > core.strength).then_some((core, size))
    }

    /// Whether covering it is the whole job.
    pub(super) fn is_everything(self) -> bool {
        self.layout.families.len() == 1
            && self.columns.len() == self.layout.families[0].columns.len()
            && self.columns.iter().all(|&column| !self.layout.columns[column].is_constrained)
    }

    /// Whether a construction is likely to beat every search.
    pub(super) fn is_algebraic(self) -> bool {
        self.is_everything()
            && self.columns.iter().map(|&column| self.layout.width(column)).all_equal()
    }

    /// A suite grown from a construction, if there is one within `max_rows`.
    pub(super) fn suite(
        self,
        model: &Model,
        kept: &[PartialRow],
        solver: &mut Solver,
        max_rows: usize,
        budget: Budget,
        seed: u64,
    ) -> Option<Vec<Row>> {
        let widths = self.columns.iter().map(|&column| self.layout.width(column)).into_vec();
        let room = max_rows.checked_sub(kept.len())?;
        let built = construct(&widths, self.strength, room, budget, seed)?;

        // Renaming levels keeps every tuple covered, and gives each seed its own suite.
        let mut random = Random::new(seed);
        let mut names = widths.iter().map(|&width| (0..width as LevelId).into_vec()).into_vec();
        for names in &mut names {
            random.shuffle(names);
        }
        let mut draft = Draft::new(self.layout, solver);
        for row in kept {
            draft.push_kept(row);
        }
        for cells in built {
            let row = draft.push();
            for ((&column, names), level) in self.columns.iter().zip(&names).zip(cells) {
                // A cell that the constraints refuse stays open, and growth mends the loss.
                if let Some(level) = level {
                    draft.set(row, &[(column, names[usize::from(level)])]);
                }
            }
        }
        if !self.is_everything() {
            grow(self.layout, &mut draft, &mut random);
        }
        Some(draft.finish(model, kept, &mut random))
    }
}
