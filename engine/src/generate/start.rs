//! Complete suites to start a search from: the greedy one, and those built on a construction.

use itertools::Itertools;

use super::construct::{construct, is_catalogued};
use super::greedy::{Draft, Follower, Pace, grow, push_first_rows};
use super::layout::{ColumnLayout, binomial};
use super::pairs::{self, PairSet};
use super::request::Request;
use crate::budget::Budget;
use crate::lists::Lists;
use crate::model::{LevelId, Model, PartialRow, Row};
use crate::random::Random;
use crate::solve::Solver;

/// How a first suite was made.
pub(super) enum MadeBy {
    Construction,
    /// It has also found the feasible pairs.
    RowByRow(PairSet),
    ColumnByColumn,
}

/// A suite that takes no search. It means nothing if the solver gives up.
pub(super) fn first_suite(
    model: &Model,
    kept: &[PartialRow],
    layout: &ColumnLayout,
    solver: &mut Solver,
    request: &Request,
) -> (Vec<Row>, MadeBy) {
    let Request { seed, ref watch, .. } = *request;
    let unbeaten = ConstructedColumns::beyond_greed(layout, kept.is_empty())
        .and_then(|(part, size)| part.suite(model, kept, solver, size, Budget::new(0), seed));
    if let Some(rows) = unbeaten {
        return (rows, MadeBy::Construction);
    }
    if pairs::suits(layout) {
        let (rows, feasible) = pairs::build(model, kept, layout, solver, (seed, watch));
        return (rows, MadeBy::RowByRow(feasible));
    }
    let rows = grown(model, kept, layout, solver, (Pace::QUICK, seed), &|share| {
        watch.report_share(share);
        true
    });
    (rows.unwrap_or_default(), MadeBy::ColumnByColumn)
}

/// The greedy suite. `None` if the `follower` ends it, or the solver gives up.
pub(super) fn grown(
    model: &Model,
    kept: &[PartialRow],
    layout: &ColumnLayout,
    solver: &mut Solver,
    (pace, seed): (Pace, u64),
    follower: Follower,
) -> Option<Vec<Row>> {
    let (mut draft, random) = (Draft::new(layout, solver), &mut Random::new(seed));
    for row in kept {
        draft.push_kept(row);
    }
    let covered = if kept.is_empty() { push_first_rows(layout, &mut draft, random) } else { 0 };
    grow(layout, &mut draft, (covered, pace), random, follower)
        .then(|| draft.finish(model, kept, random))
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

    /// The whole job, if a construction might do it, and a size that a greedy pass does not reach.
    ///
    /// That pass needs about the tuples of the widest set for every three doublings of such sets,
    /// and seldom for fewer than every four. Kept rows help it, but not a construction.
    fn beyond_greed(layout: &'a ColumnLayout, keeps_none: bool) -> Option<(Self, usize)> {
        let family = layout.families.first()?;
        let part = Self { layout, columns: &family.columns, strength: family.strength };
        if !part.is_everything() || part.columns.len() == part.strength {
            return None;
        }
        let widths = part.widths();
        let least: usize = widths[..part.strength].iter().product();
        let widest = widths.partition_point(|&width| width == widths[0]).max(part.strength);
        let doublings = binomial(widest, part.strength).ilog2() as usize;
        let size = match keeps_none {
            true if part.is_catalogued() => usize::MAX,
            true => least.saturating_mul(doublings.max(4)) / 4,
            false => least,
        };
        Some((part, size))
    }

    fn widths(self) -> Vec<usize> {
        self.columns.iter().map(|&column| self.layout.width(column)).into_vec()
    }

    /// Whether it is the whole job, and a far longer search has been made for it before.
    pub(super) fn is_catalogued(self) -> bool {
        self.is_everything() && is_catalogued(&self.widths(), self.strength)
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
        let widths = self.widths();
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
        let is_complete = self.is_everything()
            || grow(self.layout, &mut draft, (0, Pace::QUICK), &mut random, &|_| {
                !budget.is_cut_short()
            });
        is_complete.then(|| draft.finish(model, kept, &mut random))
    }
}
