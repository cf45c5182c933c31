//! Changes a few cells of a valid row, and as few others as keep it valid.

use super::sketch::Sketch;
use super::solver::{Partial, Solver};
use crate::lists::{Lists, PushAll};
use crate::model::{Cell, LevelId};

impl Solver {
    /// A row with only `pinned` fixed, whose completion is the valid `row`.
    pub(crate) fn resume(&mut self, pinned: &[Cell], row: &[LevelId]) -> Partial {
        let mut partial = self.start(pinned).expect("the pinned cells are in a valid row");
        if self.clauses.spans.len() == self.factors {
            self.clauses
                .spans
                .iter()
                .zip(row)
                .for_each(|(span, &level)| span.set(&mut partial.witness, level));
        } else {
            let cells = row.iter().copied().enumerate().into_vec();
            partial.witness = self.start(&cells).expect("the row is valid").witness;
        }
        partial
    }

    /// Lists a few `changes`, to helpers too, after which the completion is valid and holds `cells`.
    /// It looks only nearby, so `false` proves nothing.
    ///
    /// For a row with nothing pinned, a `sketch` that began with `cells` saves propagating them.
    pub(crate) fn detour(
        &mut self,
        Partial { domain, witness }: &mut Partial,
        cells: &[Cell],
        sketch: Option<&mut Sketch>,
        changes: &mut Vec<Cell>,
    ) -> bool {
        let Self { clauses, trail, repair, .. } = self;
        if !cells.iter().all(|&(factor, level)| clauses.spans[factor].has(domain, level)) {
            return false;
        }
        trail.work += sketch.as_ref().map_or(0, |sketch| sketch.first_work / 16);
        let (domain, struck) = match sketch {
            Some(Sketch { domain, trail, .. }) => (&mut domain[..], &trail.struck[..]),
            None => (&mut domain[..], &[][..]),
        };
        let is_found = repair.start(clauses, witness, cells, trail)
            || (clauses.assign(domain, cells, trail) && {
                repair.obey(clauses, struck, witness, domain);
                repair.finish(clauses, witness, domain, trail)
            });
        changes.clear();
        changes.push_all(
            repair.changed.iter().map(|&(var, _)| (var, clauses.spans[var].first(witness))),
        );
        trail.undo(domain, 0);
        repair.undo(clauses, witness);
        is_found
    }

    /// Makes the `changes` that [`Self::detour`] listed.
    pub(crate) fn take_detour(&self, partial: &mut Partial, changes: &[Cell]) {
        for &(var, level) in changes {
            self.clauses.spans[var].set(&mut partial.witness, level);
        }
    }
}
