//! Proposes simpler cases, for the runner and for strategies alike.
//!
//! Invariant: every proposed row is valid, and no later than the best one in lexicographic order,
//! but for the class of a datum, which follows its value.
//! Levels move first, then drawn values, and each is tried again after the other has changed.

use std::collections::{HashSet, VecDeque};

use covary_engine::{Cell, FactorId, LevelId, Row, Solver};
use itertools::{Itertools, chain, iproduct};

use super::case::{Case, Draw};
use super::data_shrink::DataShrinker;
use super::layout::Layout;
use super::tree_walk::{TreeWalk, WalkEnd};

/// Perhaps only some values of an earlier class fail, so it gets a few chances.
const DRAWS_PER_CLASS: u64 = 4;
/// Moves of two cells are tried among this many factors and levels.
const PAIRED: usize = 6;
/// The proposals in a value's first turn, where others wait. Each later turn is twice as long.
const FIRST_TURN: usize = 256;

#[derive(Debug, Clone)]
pub(crate) struct Shrinker {
    best: Case,
    moves: VecDeque<ShrinkMove>,
    /// What has not been tried since the case last changed, in the order to try it.
    todo: VecDeque<ShrinkPass>,
    walk: Option<TreeWalk>,
    data: Option<DataShrinker>,
    /// How many proposals each site gets in its next turn.
    turns: Vec<usize>,
    /// Rows that are known not to fail with the present draws.
    tried: HashSet<(Row, u64)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum ShrinkPass {
    Cells,
    Pairs,
    Data,
    /// A large value that plays no part falls in one run, where a walk takes one for each step.
    Simplest(usize),
    Site(usize),
}

#[derive(Debug, Clone)]
enum ShrinkMove {
    Set { cells: Vec<Cell>, redraw: u64 },
    Remove { list: usize, position: usize },
    Simplest { site: usize },
}

impl Shrinker {
    pub(crate) fn new(layout: &Layout, best: Case) -> Self {
        let (moves, tried) = Default::default();
        Self {
            best,
            moves,
            todo: passes(layout).collect(),
            walk: None,
            data: None,
            turns: vec![FIRST_TURN; layout.sites.len()],
            tried,
        }
    }

    pub(crate) fn best(&self) -> &Case {
        &self.best
    }

    /// The case last proposed still fails.
    pub(crate) fn accept(&mut self, layout: &Layout, case: Case) {
        // With the same row it is a value that changed. A walk sees to that when it ends.
        if self.walk.is_none() && case.row == self.best.row {
            self.tried.clear();
        }
        self.best = case;
        match (&mut self.walk, &mut self.data) {
            (Some(walk), _) => walk.accept(),
            (_, Some(data)) => data.accept(),
            _ => self.todo = passes(layout).collect(),
        }
    }

    pub(crate) fn propose(&mut self, layout: &Layout, solver: &mut Solver) -> Option<Case> {
        loop {
            let proposed = if self.walk.is_some() {
                self.step_walk(layout)
            } else if self.data.is_some() {
                self.step_data(layout)
            } else if let Some(next) = self.moves.pop_front() {
                self.apply(layout, solver, next)
            } else {
                let pass = self.todo.pop_front()?;
                self.begin(layout, pass);
                None
            };
            if proposed.is_some() {
                return proposed;
            }
        }
    }

    fn begin(&mut self, layout: &Layout, pass: ShrinkPass) {
        let row = &self.best.row;
        let can_fall = |&factor: &FactorId| {
            row[factor] > 0
                && layout.model.factors[factor].level(row[factor]).is_some()
                && layout.sites.of_data_factor(factor).is_none()
        };
        let factors = (0..row.len()).filter(can_fall);
        match pass {
            ShrinkPass::Cells => {
                for (list, sequence) in layout.sequences.iter().enumerate() {
                    let positions = (0..sequence.elements.len()).rev();
                    self.moves
                        .extend(positions.map(|position| ShrinkMove::Remove { list, position }));
                }
                for factor in factors {
                    let has_classes = layout
                        .sites
                        .of_factor(factor)
                        .is_some_and(|site| layout.sites[site].is_random);
                    let redraws = if has_classes { DRAWS_PER_CLASS } else { 1 };
                    let set =
                        |(level, redraw)| ShrinkMove::Set { cells: vec![(factor, level)], redraw };
                    self.moves.extend(iproduct!(0..row[factor], 0..redraws).map(set));
                }
            }
            // Two factors that must be equal, say, can only fall together.
            ShrinkPass::Pairs => {
                let lower = |factor: FactorId| 0..row[factor].min(PAIRED as LevelId);
                for [a, b] in factors.take(PAIRED).array_combinations() {
                    let set = |(x, y)| ShrinkMove::Set { cells: vec![(a, x), (b, y)], redraw: 0 };
                    self.moves.extend(iproduct!(lower(a), lower(b)).map(set));
                }
            }
            ShrinkPass::Data => self.data = layout.sites.has_data().then(DataShrinker::default),
            ShrinkPass::Simplest(site) => self.moves.push_back(ShrinkMove::Simplest { site }),
            ShrinkPass::Site(site) if layout.sites[site].is_active(row) => {
                let is_alone = layout.sites.active(row).count() == 1;
                let turn = if is_alone { usize::MAX } else { self.turns[site] };
                self.walk = Some(TreeWalk::new(&layout.sites, &self.best, site, turn));
            }
            ShrinkPass::Site(_) => {}
        }
    }

    fn apply(&mut self, layout: &Layout, solver: &mut Solver, next: ShrinkMove) -> Option<Case> {
        let (cells, redraw) = match next {
            ShrinkMove::Set { cells, redraw } => (cells, redraw),
            ShrinkMove::Simplest { site } => return self.simplest(layout, site),
            ShrinkMove::Remove { list, position } => {
                let (case, length) = self.without(layout, list, position)?;
                let row =
                    solver.complete(&[length], &case.row).filter(|row| *row < self.best.row)?;
                return Some(layout.sites.moved(&case, row));
            }
        };
        if cells.iter().any(|&(factor, level)| level >= self.best.row[factor]) {
            return None;
        }
        let row = solver.complete(&cells, &self.best.row).filter(|row| *row < self.best.row)?;
        if !self.tried.insert((row.clone(), redraw)) {
            return None;
        }
        let mut case = layout.sites.moved(&self.best, row);
        if redraw > 0 {
            let site = layout.sites.of_factor(cells[0].0)?;
            case.draws[site] = Draw::new(case.draws[site].seed.wrapping_add(redraw));
        }
        Some(case)
    }

    /// The best case with a site's simplest value, if that is a change.
    fn simplest(&self, layout: &Layout, site: usize) -> Option<Case> {
        let draw = &self.best.draws[site];
        if !layout.sites[site].is_active(&self.best.row) || draw.given.is_some() {
            return None;
        }
        let case = layout.sites.with_simplest(&self.best, site).ok()?;
        // A walk may have gone on from a jump that ended at its limit of steps.
        let is_new = !draw.path.starts_with(&case.draws[site].path)
            && layout.sites.text(&case, site).ok() != layout.sites.text(&self.best, site).ok();
        is_new.then_some(case)
    }

    /// The best case with a sequence's later elements moved up, and the cell of its new length.
    fn without(&self, layout: &Layout, list: usize, position: usize) -> Option<(Case, Cell)> {
        let list = &layout.sequences[list];
        let length = self.best.row[list.length];
        let present = list.elements.get(..usize::from(length))?.get(position..)?;
        let (first, last) = (present.first()?, present.last()?);
        let mut case = self.best.clone();
        case.row[first.factors.start..last.factors.end].rotate_left(first.factors.len());
        case.draws[first.sites.start..last.sites.end].rotate_left(first.sites.len());
        Some((case, (list.length, length - 1)))
    }

    fn step_data(&mut self, layout: &Layout) -> Option<Case> {
        let proposed = self.data.as_mut()?.propose(layout, &self.best);
        if proposed.is_none() && self.data.take()?.has_ever_progressed {
            self.after_change(layout, ShrinkPass::Data);
        }
        proposed
    }

    /// A value that `own` has changed may let any other pass go further.
    fn after_change(&mut self, layout: &Layout, own: ShrinkPass) {
        self.tried.clear();
        let again = passes(layout).filter(|pass| *pass != own);
        self.todo = self.todo.iter().copied().chain(again).unique().collect();
    }

    fn step_walk(&mut self, layout: &Layout) -> Option<Case> {
        let end = match self.walk.as_mut()?.propose(&layout.sites, &self.best) {
            Ok(case) => return Some(case),
            Err(end) => end,
        };
        let walk = self.walk.take()?;
        let own = ShrinkPass::Site(walk.site);
        if walk.has_changed(&layout.sites, &self.best) {
            self.after_change(layout, own);
        }
        if end == WalkEnd::TurnIsOver {
            self.turns[walk.site] *= 2;
            self.todo.push_back(own);
        }
        None
    }
}

fn passes(layout: &Layout) -> impl Iterator<Item = ShrinkPass> + use<> {
    let sites =
        layout.sites.iter().positions(|site| site.domain().is_none()).collect_vec().into_iter();
    chain!(
        [ShrinkPass::Cells, ShrinkPass::Pairs, ShrinkPass::Data],
        sites.clone().map(ShrinkPass::Simplest),
        sites.map(ShrinkPass::Site)
    )
}
