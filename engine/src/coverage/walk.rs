//! Counts the required tuples that some rows hold.
//!
//! Walks the tuples of each required set of factors depth first, carrying the rows that hold the
//! cells so far, and takes the last two cells of many at once. A tuple that no clean row holds is
//! put to the solver, and to the referee if the solver excuses it. The cost is at most rows times
//! the sets of one factor fewer, and the memory is that of the suite.
//!
//! Each thread goes the same way through the first cells. What lies under them is cut into *turns*,
//! and the thread that comes to a turn first takes it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::cells::{Cells, Chunk};
use super::endings::Endings;
use super::feasible::{Excused, Feasible};
use super::question::MeasureRequest;
use super::referee::Referee;
use crate::error::Error;
use crate::lists::Lists;
use crate::model::{Cell, FactorId, Family, Goal, LevelId, Model};
use crate::solve::Solver;

/// What the threads have in common.
pub(super) struct Shared<'a> {
    model: &'a Model,
    goal: &'a Goal,
    /// The sets that cross groups, each as strong as it is large.
    crossings: &'a [Family],
    cells: &'a Cells,
    valid_rows: &'a [usize],
    asked: &'a MeasureRequest,
    next_turn: AtomicU64,
    /// The tuples so far and in all, feasible or not. They only tell how far the walk is.
    passed: AtomicU64,
    tuples: f64,
}

#[derive(Default)]
pub(super) struct Found {
    /// These two leave out short tuples.
    pub(super) feasible: u64,
    pub(super) covered: u64,
    /// What each row adds, if that is wanted.
    pub(super) curve: Vec<u64>,
    pub(super) notes: Vec<NotedTuple>,
    listed: usize,
}

/// One of the first missing tuples, or a short one. Several families may find the same short one.
pub(super) struct NotedTuple {
    pub(super) turn: u64,
    pub(super) cells: Vec<Cell>,
    pub(super) is_short: bool,
    /// The first row that covers it.
    pub(super) holder: Option<usize>,
}

/// A family, and the line of its cells.
struct Lined<'a> {
    family: &'a Family,
    line: Vec<Chunk>,
}

pub(super) struct TupleWalk<'a> {
    shared: &'a Shared<'a>,
    solver: Solver,
    clean_solver: Option<Solver>,
    referee: Referee<'a>,
    /// The tuple so far.
    cells: Vec<Cell>,
    endings: Endings,
    /// Lists of rows that are not in use.
    spare: Vec<Vec<usize>>,
    /// The turn that it has come to, and the last that it has claimed. Both count from 1.
    turn: u64,
    claimed: u64,
    /// The tuples since it last told of any.
    passed: u64,
    tally: Found,
    pub(super) found: Result<Found, Error>,
}

impl<'a> Shared<'a> {
    pub(super) fn new(
        (model, goal): (&'a Model, &'a Goal),
        crossings: &'a [Family],
        (cells, valid_rows): (&'a Cells, &'a [usize]),
        asked: &'a MeasureRequest,
    ) -> Self {
        let (next_turn, passed, tuples) = (1.into(), 0.into(), goal.tuples(model) as f64);
        Self { model, goal, crossings, cells, valid_rows, asked, next_turn, passed, tuples }
    }

    /// Roughly, in the engine's units.
    pub(super) fn work(&self) -> u64 {
        let sets = |family: &Family| {
            let with_one_more =
                |sets: f64, size| sets * (family.factors.len() - size) as f64 / size as f64;
            (1..family.strength).fold(1.0, with_one_more)
        };
        let sets: f64 = self.goal.families.iter().chain(self.crossings).map(sets).sum();
        (2.0 * sets * self.valid_rows.len() as f64 + self.tuples / 8.0) as u64
    }
}

impl<'a> TupleWalk<'a> {
    pub(super) fn new(shared: &'a Shared, solver: Solver, clean_solver: Option<Solver>) -> Self {
        let rows = if shared.asked.wants_curve { shared.cells.is_clean.len() } else { 0 };
        Self {
            shared,
            solver,
            clean_solver,
            referee: Referee::new(shared.model),
            cells: Vec::new(),
            endings: Endings::default(),
            spare: Vec::new(),
            turn: 0,
            claimed: 0,
            passed: 0,
            tally: Found { curve: vec![0; rows], ..Found::default() },
            found: Ok(Found::default()),
        }
    }

    /// Takes turns until none is left, and leaves the result in `found`.
    pub(super) fn run(&mut self) {
        self.found = self.families().map(|()| std::mem::take(&mut self.tally));
    }

    /// Counts of each family the tuples that no earlier one of the goal's requires.
    fn families(&mut self) -> Result<(), Error> {
        let Shared { goal, crossings, cells, valid_rows, .. } = *self.shared;
        let mut counted: Vec<Lined> = Vec::new();
        for family in goal.families.iter().chain(crossings) {
            let walked = Lined { family, line: cells.line_of(&family.factors) };
            let stronger = counted.iter().filter(|other| other.family.strength >= family.strength);
            let stronger = stronger.into_vec();
            if family.strength > 1 {
                self.extend(&walked, &family.factors, &stronger, valid_rows)?;
            } else if self.claims_turn() {
                self.look(&walked, None, &stronger, valid_rows);
                self.finish(0, valid_rows)?;
            }
            if counted.len() < goal.families.len() {
                counted.push(walked);
            }
        }
        Ok(())
    }

    fn claims_turn(&mut self) -> bool {
        self.turn += 1;
        if self.claimed < self.turn {
            let Shared { next_turn, passed, tuples, asked, .. } = self.shared;
            let passed = passed.fetch_add(self.passed, Relaxed) + std::mem::take(&mut self.passed);
            asked.watch.report_share(passed as f64 / tuples);
            self.claimed = next_turn.fetch_add(1, Relaxed);
        }
        self.claimed == self.turn
    }

    /// `rows` and the `counted` families hold the cells so far, which are at least two too few.
    /// `rest` are the factors after them.
    fn extend(
        &mut self,
        walked: &Lined,
        rest: &[FactorId],
        counted: &[&Lined],
        rows: &[usize],
    ) -> Result<(), Error> {
        let needed = walked.family.strength - self.cells.len();
        let has_turns = self.cells.len() == usize::from(walked.family.strength > 2);
        let mut excused = Excused::default();
        for (index, &factor) in rest.iter().enumerate() {
            if !has_turns || self.claims_turn() {
                let with_it = counted.iter().copied().filter(|other| other.family.contains(factor));
                let counted = if counted.is_empty() { Vec::new() } else { with_it.into_vec() };
                if needed > 2 || !self.look(walked, Some(factor), &counted, rows) {
                    self.branch(walked, &rest[index..], &counted, rows, &mut excused)?;
                }
            }
            // Passing over a factor that always exists needs enough others to fill the tuple.
            if rest.len() - index <= needed && self.shared.model.factors[factor].guard.is_none() {
                break;
            }
        }
        excused.confirm(&mut self.referee, &self.cells)
    }

    /// Goes on with each level of the first of `factors`.
    fn branch(
        &mut self,
        walked: &Lined,
        factors: &[FactorId],
        counted: &[&Lined],
        rows: &[usize],
        excused: &mut Excused,
    ) -> Result<(), Error> {
        let (factor, strength) = (factors[0], walked.family.strength);
        let is_before_turns = self.cells.is_empty() && strength > 2;
        let mut sorted = self.spare.pop().unwrap_or_default();
        let starts = self.shared.cells.sort(rows, factor, &mut sorted);
        for level in 0..self.shared.cells.bits[factor].len() {
            let rows = &sorted[starts[level]..starts[level + 1]];
            self.cells.push((factor, level as LevelId));
            if rows.is_empty() && !self.solver.is_feasible(&self.cells) {
                self.solver.check_limit()?;
                excused.from_any_row.push((factor, level as LevelId));
            } else {
                if counted.is_empty() && (!is_before_turns || self.claims_turn()) {
                    self.note_if_short(walked.family, rows, excused)?;
                }
                match strength - self.cells.len() {
                    1 => self.finish(level, rows)?,
                    _ => self.extend(walked, &factors[1..], counted, rows)?,
                }
            }
            self.cells.pop();
        }
        self.spare.push(sorted);
        Ok(())
    }

    /// Looks for the tuples that have a cell of `factor`, if there is one, and end in one more. True
    /// if clean rows hold them all, and they are now counted.
    fn look(
        &mut self,
        walked: &Lined,
        factor: Option<FactorId>,
        counted: &[&Lined],
        rows: &[usize],
    ) -> bool {
        let Shared { cells, asked, .. } = *self.shared;
        let bits = factor.map_or(0..0, |factor| cells.bits[factor].clone());
        let excepted = counted.iter().map(|other| &other.line[..]).into_vec();
        let tuples = self.endings.want(&walked.line, bits.end, &excepted) * bits.len() as u64;
        self.passed += tuples;
        let curve = asked.wants_curve.then_some(&mut self.tally.curve[..]);
        let is_complete = self.endings.look(cells, rows, factor, curve) && tuples > 0;
        if is_complete {
            self.tally.feasible += tuples;
            self.tally.covered += tuples;
        }
        is_complete
    }

    /// Counts the tuples of the last look that have this `level`, and the cells so far.
    fn finish(&mut self, level: usize, rows: &[usize]) -> Result<(), Error> {
        let mut unseen = Vec::new();
        let seen = self.endings.unseen(self.shared.cells, level, &mut unseen);
        self.tally.feasible += seen;
        self.tally.covered += seen;
        if unseen.is_empty() {
            return Ok(());
        }
        let (prefix, mut excused) = (self.solver.start(&self.cells), Excused::default());
        self.solver.check_limit()?;
        for cell in unseen {
            if prefix.as_ref().is_some_and(|prefix| self.solver.may_hold(prefix, cell)) {
                self.cells.push(cell);
                let feasible = self.judge(&mut excused)?;
                self.count(feasible, cell, rows);
                self.cells.pop();
            } else {
                excused.from_any_row.push(cell);
            }
        }
        excused.confirm(&mut self.referee, &self.cells)
    }

    /// Counts the cells so far, which no clean row holds. `rows` hold all but the `last`.
    fn count(&mut self, feasible: Feasible, (factor, last): Cell, rows: &[usize]) {
        let holds = |&&row: &&usize| self.shared.cells.level(row, factor) == usize::from(last);
        let holder = match feasible {
            Feasible::InCleanRow => None,
            Feasible::OnlyBesideNegative => rows.iter().find(holds),
            Feasible::Never => return,
        };
        self.tally.feasible += 1;
        if let Some(&row) = holder {
            self.tally.covered += 1;
            self.tally.curve.get_mut(row).into_iter().for_each(|added| *added += 1);
        } else if self.tally.listed < self.shared.asked.max_listed {
            self.tally.listed += 1;
            self.note(false, None);
        }
    }

    /// Notes the cells so far if every other factor is absent wherever they are.
    fn note_if_short(
        &mut self,
        family: &Family,
        rows: &[usize],
        excused: &mut Excused,
    ) -> Result<(), Error> {
        let (model, tuple) = (self.shared.model, &self.cells);
        let others =
            family.factors.iter().filter(|&&other| tuple.iter().all(|cell| cell.0 != other));
        if others.clone().any(|&other| model.factors[other].guard.is_none()) {
            return Ok(());
        }
        let others = others.copied().into_vec();
        let feasible = self.judge(excused)?;
        for other in others {
            for level in 0..model.factors[other].levels.len() {
                self.cells.push((other, level as LevelId));
                let extends = self.feasible()? == feasible;
                self.cells.pop();
                if extends {
                    return Ok(());
                }
            }
        }
        let counts =
            |&row: &usize| feasible != Feasible::InCleanRow || self.shared.cells.is_clean[row];
        if feasible != Feasible::Never {
            self.note(true, rows.iter().copied().find(counts));
        }
        Ok(())
    }

    fn note(&mut self, is_short: bool, holder: Option<usize>) {
        self.tally.notes.push(NotedTuple {
            turn: self.turn,
            cells: self.cells.clone(),
            is_short,
            holder,
        });
    }

    /// Which rows can hold the cells so far. An excuse is noted for the referee.
    fn judge(&mut self, excused: &mut Excused) -> Result<Feasible, Error> {
        let feasible = self.feasible()?;
        excused.note(self.shared.model, &self.cells, feasible);
        Ok(feasible)
    }

    fn feasible(&mut self) -> Result<Feasible, Error> {
        Feasible::of(&self.cells, &mut self.solver, self.clean_solver.as_mut())
    }
}
