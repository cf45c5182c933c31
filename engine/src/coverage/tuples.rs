//! Counts the required tuples that some rows hold.
//!
//! Walks the tuples of each required set of factors depth first, carrying the rows that hold the
//! cells so far. A tuple that no row holds is put to the solver, and to the referee if the solver
//! excuses it. The cost is at most rows times sets, and the memory is that of the suite.

use std::collections::HashSet;

use super::referee::{Among, Referee};
use super::validity::{BLOCK_ROWS, verdicts};
use crate::error::Error;
use crate::lists::{Lists, PushAll};
use crate::model::{
    Cell, Factor, FactorId, Family, Goal, LevelId, Model, PartialRow, Row, all_fixed, fixed_cells,
};
use crate::solve::{Partial, Solver};

/// Tuples are counted as users see them: none holds an absent level, one inside a longer required
/// tuple is not counted again, and a short one counts if no longer one holds it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Measured {
    /// The required tuples that some valid row holds.
    pub feasible: u64,
    /// Those that the measured rows hold.
    pub covered: u64,
    /// The first of the feasible tuples that are not covered.
    pub missing: Vec<Vec<Cell>>,
    /// The positions of the rows that are not valid. They cover nothing.
    pub invalid: Vec<usize>,
    /// The tuples covered after each row.
    pub curve: Vec<u64>,
}

/// What `rows` cover of `goal`. At most `max_listed` of the missing tuples are listed.
pub fn measure(
    model: &Model,
    goal: &Goal,
    rows: &[Row],
    max_listed: usize,
) -> Result<Measured, Error> {
    let rows = rows.iter().map(all_fixed).into_vec();
    measure_partial(model, goal, &rows, max_listed)
}

/// As [`measure`]. An open cell covers nothing, and its row is valid if it can be completed.
pub fn measure_partial(
    model: &Model,
    goal: &Goal,
    rows: &[PartialRow],
    max_listed: usize,
) -> Result<Measured, Error> {
    measure_by(Solver::new(model)?, model, goal, rows, max_listed)
}

pub(super) fn measure_by(
    mut solver: Solver,
    model: &Model,
    goal: &Goal,
    rows: &[PartialRow],
    max_listed: usize,
) -> Result<Measured, Error> {
    let negatives = model.negative_levels().into_vec();
    let mut clean_solver = (!negatives.is_empty()).then(|| solver.without(&negatives));
    let mut referee = Referee::new(model);
    let (mut valid, mut invalid, mut is_clean) = (Vec::new(), Vec::new(), Vec::new());
    let verdicts =
        rows.chunks(BLOCK_ROWS).map(|block| judge_full_rows(model, block)).concatenated();
    for (index, (row, verdict)) in rows.iter().zip(verdicts).enumerate() {
        let feasible = match verdict {
            Some(feasible) => feasible,
            None => {
                let cells = fixed_cells(row);
                let feasible = Feasible::of(&cells, &mut solver, clean_solver.as_mut());
                let mut excused = Excused::default();
                excused.note(model, &cells, feasible);
                excused.confirm(&mut referee, &cells[..cells.len().saturating_sub(1)])?;
                feasible
            }
        };
        if feasible == Feasible::Never { &mut invalid } else { &mut valid }.push(index);
        is_clean.push(feasible == Feasible::InCleanRow);
    }
    let column = |(id, factor): (FactorId, &Factor)| {
        rows.iter().map(|row| row[id].unwrap_or(factor.levels.len() as LevelId)).into_vec()
    };
    let mut counter = TupleCounter {
        model,
        columns: model.factors.iter().enumerate().map(column).into_vec(),
        is_clean,
        solver,
        clean_solver,
        referee,
        cells: Vec::new(),
        holders: Vec::new(),
        short_tuples: HashSet::new(),
        max_listed,
        found: Measured { invalid, curve: vec![0; rows.len()], ..Measured::default() },
    };
    for (index, family) in goal.families.iter().enumerate() {
        counter.family(family, &goal.families[..index], &valid)?;
    }
    for set in goal.crossings() {
        counter.family(&Family { strength: set.len(), factors: set }, &goal.families, &valid)?;
    }
    let mut measured = counter.found;
    for added in &mut measured.curve {
        measured.covered += *added;
        *added = measured.covered;
    }
    Ok(measured)
}

fn full_row(cells: &[Option<LevelId>]) -> Option<Row> {
    let mut row = Row::with_capacity(cells.len());
    for cell in cells {
        row.push((*cell)?);
    }
    Some(row)
}

/// The formulas themselves judge a full row, so that a fault in the solver cannot pass one.
fn judge_full_rows(model: &Model, rows: &[PartialRow]) -> Vec<Option<Feasible>> {
    let rows = rows.iter().map(|row| full_row(row)).into_vec();
    let full = rows.iter().concatenated();
    let mut verdicts = verdicts(model, &full);
    let mut judge = |row: &Row| match verdicts.next() {
        Some(true) if model.negative_cells(row).next().is_none() => Feasible::InCleanRow,
        Some(true) => Feasible::OnlyBesideNegative,
        _ => Feasible::Never,
    };
    rows.iter().map(|row| row.as_ref().map(&mut judge)).into_vec()
}

/// The first rows that hold a tuple.
#[derive(Clone, Copy)]
struct Holders {
    clean: usize,
    any: usize,
}

const NO_ROW: usize = usize::MAX;
const NOBODY: Holders = Holders { clean: NO_ROW, any: NO_ROW };

/// Which rows can hold a tuple.
#[derive(Clone, Copy, PartialEq)]
enum Feasible {
    InCleanRow,
    OnlyBesideNegative,
    Never,
}

impl Feasible {
    fn of(cells: &[Cell], solver: &mut Solver, clean_solver: Option<&mut Solver>) -> Self {
        if !solver.is_feasible(cells) {
            Self::Never
        } else if clean_solver.is_none_or(|clean| clean.is_feasible(cells)) {
            Self::InCleanRow
        } else {
            Self::OnlyBesideNegative
        }
    }
}

/// The last cells of the tuples with one prefix that the solver has excused.
#[derive(Default)]
struct Excused {
    from_any_row: Vec<Cell>,
    from_clean_row: Vec<Cell>,
}

impl Excused {
    fn note(&mut self, model: &Model, tuple: &[Cell], feasible: Feasible) {
        let is_negative = |&(factor, level): &Cell| {
            model.factors[factor].level(level).is_some_and(|level| level.is_negative)
        };
        match feasible {
            Feasible::Never => self.from_any_row.push_all(tuple.last().copied()),
            Feasible::OnlyBesideNegative if !tuple.iter().any(is_negative) => {
                self.from_clean_row.push_all(tuple.last().copied());
            }
            _ => {}
        }
    }

    fn confirm(&self, referee: &mut Referee, prefix: &[Cell]) -> Result<(), Error> {
        referee.confirm(Among::ValidRows, prefix, &self.from_any_row)?;
        referee.confirm(Among::CleanRows, prefix, &self.from_clean_row)
    }
}

struct TupleCounter<'a> {
    model: &'a Model,
    /// By factor, then row. An open or absent cell has the number after the last level.
    columns: Vec<Vec<LevelId>>,
    /// For each row, whether it has no negative level.
    is_clean: Vec<bool>,
    solver: Solver,
    clean_solver: Option<Solver>,
    referee: Referee<'a>,
    /// The tuple so far.
    cells: Vec<Cell>,
    holders: Vec<Holders>,
    short_tuples: HashSet<Vec<Cell>>,
    max_listed: usize,
    /// Its curve holds what each row adds, until the end.
    found: Measured,
}

impl TupleCounter<'_> {
    /// Counts the tuples of `family` that none of the `counted` families requires.
    fn family(&mut self, family: &Family, counted: &[Family], rows: &[usize]) -> Result<(), Error> {
        let counted = counted.iter().filter(|other| other.strength >= family.strength).into_vec();
        self.extend(family, &family.factors, &counted, rows)
    }

    /// `rows` and the `counted` families hold the cells so far. `rest` are the factors after them.
    fn extend(
        &mut self,
        family: &Family,
        rest: &[FactorId],
        counted: &[&Family],
        rows: &[usize],
    ) -> Result<(), Error> {
        let needed = family.strength - self.cells.len();
        let (mut prefix, mut excused) = (None, Excused::default());
        for (index, &factor) in rest.iter().enumerate() {
            if needed == 1 {
                if counted.is_empty() || !counted.iter().any(|other| other.contains(factor)) {
                    self.finish(factor, rows, &mut prefix, &mut excused);
                }
                continue;
            }
            let counted = counted.iter().copied().filter(|other| other.contains(factor)).into_vec();
            let mut rows_by_level = vec![Vec::new(); self.model.factors[factor].levels.len() + 1];
            for &row in rows {
                rows_by_level[usize::from(self.columns[factor][row])].push(row);
            }
            for (level, rows) in
                rows_by_level[..self.model.factors[factor].levels.len()].iter().enumerate()
            {
                self.cells.push((factor, level as LevelId));
                if !rows.is_empty() || self.solver.is_feasible(&self.cells) {
                    if counted.is_empty() {
                        self.count_if_short(family, rows, &mut excused);
                    }
                    self.extend(family, &rest[index + 1..], &counted, rows)?;
                } else {
                    excused.from_any_row.push((factor, level as LevelId));
                }
                self.cells.pop();
            }
            // Passing over a factor that always exists needs enough others to fill the tuple.
            if rest.len() - index <= needed && self.model.factors[factor].guard.is_none() {
                break;
            }
        }
        excused.confirm(&mut self.referee, &self.cells)
    }

    /// Counts the tuples that end in `factor`. `prefix` caches the solver's view of the cells.
    fn finish(
        &mut self,
        factor: FactorId,
        rows: &[usize],
        prefix: &mut Option<Partial>,
        excused: &mut Excused,
    ) {
        let width = self.model.factors[factor].levels.len();
        let mut holders = std::mem::take(&mut self.holders);
        holders.resize(width + 1, NOBODY);
        find_holders(rows, &self.columns[factor], &self.is_clean, &mut holders[..=width]);
        let firsts = &mut holders[..=width];
        let mut level = 0;
        while level < width {
            let Holders { clean, any } = firsts[level];
            firsts[level] = NOBODY;
            let cell = (factor, level as LevelId);
            level += 1;
            if clean != NO_ROW {
                self.found.feasible += 1;
                self.found.curve[clean] += 1;
                continue;
            }
            if prefix.is_none() {
                *prefix = self.solver.start(&self.cells);
            }
            if prefix.as_ref().is_some_and(|prefix| self.solver.may_hold(prefix, cell)) {
                self.cells.push(cell);
                let feasible = self.judge(excused);
                self.count(feasible, Holders { clean, any });
                self.cells.pop();
            } else {
                excused.from_any_row.push(cell);
            }
        }
        firsts[width] = NOBODY;
        self.holders = holders;
    }

    /// Counts the cells so far if every other factor is absent wherever they are.
    fn count_if_short(&mut self, family: &Family, rows: &[usize], excused: &mut Excused) {
        let (model, tuple) = (self.model, &self.cells);
        let others =
            family.factors.iter().filter(|&&other| tuple.iter().all(|cell| cell.0 != other));
        if others.clone().any(|&other| model.factors[other].guard.is_none()) {
            return;
        }
        let others = others.copied().into_vec();
        let feasible = self.judge(excused);
        for other in others {
            for level in 0..model.factors[other].levels.len() {
                self.cells.push((other, level as LevelId));
                let extends = self.feasible() == feasible;
                self.cells.pop();
                if extends {
                    return;
                }
            }
        }
        if self.short_tuples.insert(self.cells.clone()) {
            let clean = rows.iter().copied().find(|&row| self.is_clean[row]).unwrap_or(NO_ROW);
            self.count(feasible, Holders { clean, any: rows.first().copied().unwrap_or(NO_ROW) });
        }
    }

    fn count(&mut self, feasible: Feasible, holders: Holders) {
        let first = match feasible {
            Feasible::InCleanRow => holders.clean,
            Feasible::OnlyBesideNegative => holders.any,
            Feasible::Never => return,
        };
        self.found.feasible += 1;
        if first != NO_ROW {
            self.found.curve[first] += 1;
        } else if self.found.missing.len() < self.max_listed {
            self.found.missing.push(self.cells.clone());
        }
    }

    /// Which rows can hold the cells so far. An excuse is noted for the referee.
    fn judge(&mut self, excused: &mut Excused) -> Feasible {
        let feasible = self.feasible();
        excused.note(self.model, &self.cells, feasible);
        feasible
    }

    fn feasible(&mut self) -> Feasible {
        Feasible::of(&self.cells, &mut self.solver, self.clean_solver.as_mut())
    }
}

/// Notes the first rows with each level. The last of `holders` is for cells without one.
fn find_holders(
    mut rows: &[usize],
    column: &[LevelId],
    is_clean: &[bool],
    holders: &mut [Holders],
) {
    let absent = holders.len() - 1;
    let mut wanted = absent;
    while let [row, later @ ..] = rows
        && wanted > 0
    {
        let level = column[*row] as usize;
        let first = &mut holders[level];
        if first.any == NO_ROW {
            first.any = *row;
        }
        if first.clean == NO_ROW && is_clean[*row] && level != absent {
            first.clean = *row;
            wanted -= 1;
        }
        rows = later;
    }
}
