//! Builds a suite one row at a time, much as graphs are coloured by "recursive largest first".
//!
//! A row starts from the two atoms with the most open pairs. It then takes, again and again, the
//! atoms that cover the most open pairs with those that it has. Where constraints make pairs
//! compete for rows, this serves the hardest first, which growth by columns cannot.
//!
//! A row costs one propagation of all factors, and one step for each open pair of its atoms.

use std::cmp::Reverse;

use itertools::Itertools;

use super::open_pairs::OpenPairs;
use super::pair_set::PairSet;
use crate::bits::{BitMatrix, BitWord};
use crate::generate::layout::ColumnLayout;
use crate::generate::level_balance::LevelBalance;
use crate::lists::{Lists, PushAll};
use crate::model::{Cell, Model, PartialRow, Row, fixed_cells};
use crate::random::Random;
use crate::solve::{DeadEnd, Sketch, Solver};
use crate::watch::Watch;

/// Atoms whose gain is within this fraction of the best are taken before gains are ranked again.
const BATCH_FRACTION: u32 = 4;
/// So many of the first rows are tried for their levels, before a later one chooses its own.
const LENDERS: usize = 3;
/// So many rows choose a level for every cell that covers nothing. Tests get past them on small
/// models too, and so get other rows.
const FRESH_ROWS: usize = if cfg!(test) { 4 } else { 64 };

/// A complete suite that begins with the `kept` rows, and the pairs that it shows to be feasible.
pub(in crate::generate) fn build(
    model: &Model,
    kept: &[PartialRow],
    layout: &ColumnLayout,
    solver: &mut Solver,
    (seed, watch): (u64, &Watch),
) -> (Vec<Row>, PairSet) {
    let (atoms, feasible) = (layout.atom_count(), PairSet::plausible(layout, solver));
    let mut needy = (1..atoms).into_vec();
    Random::new(seed).shuffle(&mut needy);
    let mut builder = RowBuilder {
        layout,
        solver,
        open: OpenPairs::new(&feasible, atoms),
        feasible,
        needy,
        balances: model.factors.iter().map(|f| LevelBalance::new(f, std::iter::empty())).into_vec(),
        sketch: Sketch::default(),
        completions: Vec::new(),
        borrowed: 0,
        followed: 0,
        undecided: BitMatrix::new(1, atoms),
        left: vec![0; layout.columns.len()],
        gains: vec![0; atoms],
    };
    let open_pairs =
        |open: &OpenPairs| open.degrees.iter().map(|&degree| f64::from(degree)).sum::<f64>();
    let (mut rows, at_first) = (Vec::new(), open_pairs(&builder.open));
    loop {
        // Each row covers about the same share of the pairs that are left.
        if watch.on_share_done.is_some() {
            watch.report_share(1.0 - open_pairs(&builder.open).ln_1p() / (at_first + 1.0).ln_1p());
        }
        let RowBuilder { needy, open, .. } = &mut builder;
        needy.retain(|&atom| open.degrees[atom] > 0);
        highest_first(needy, &open.degrees);
        let start = kept.get(rows.len()).map(|row| fixed_cells(row));
        match start.or_else(|| builder.neediest_pair()) {
            Some(start) if !builder.solver.has_given_up() => rows.push_all(builder.add_row(&start)),
            _ => return (rows, builder.feasible),
        }
    }
}

struct RowBuilder<'a> {
    layout: &'a ColumnLayout,
    solver: &'a mut Solver,
    /// All pairs but those found to be infeasible.
    feasible: PairSet,
    open: OpenPairs,
    /// The atoms with open pairs, those with the most first.
    needy: Vec<usize>,
    balances: Vec<LevelBalance>,
    sketch: Sketch,
    /// Those of the first rows, and how often a later row has turned to one.
    completions: Vec<Box<[BitWord]>>,
    borrowed: usize,
    /// The sketch's mark, as far as the fields below know it.
    followed: usize,
    /// One line: the atoms that the row neither has nor has ruled out.
    undecided: BitMatrix,
    /// For each column, its atoms that the row has not ruled out.
    left: Vec<usize>,
    /// For each undecided atom, its open pairs with the row's atoms.
    gains: Vec<u32>,
}

impl RowBuilder<'_> {
    /// A feasible open pair. The infeasible ones that come before it are struck off.
    fn neediest_pair(&mut self) -> Option<Vec<Cell>> {
        self.undecided.fill(BitWord::MAX);
        for &atom in &self.needy {
            let mut partners = Vec::new();
            self.open.each_partner(atom, &self.undecided, |partner| partners.push(partner));
            while let Some(place) = partners.iter().position_max_by_key(|&p| self.open.degrees[p]) {
                let partner = partners.swap_remove(place);
                let cells = [atom, partner].map(|atom| self.layout.cell_of(atom));
                if self.solver.is_feasible_or_learn(&cells) || self.solver.has_given_up() {
                    return Some(cells.into());
                }
                self.open.remove(atom, partner);
                self.feasible.remove(atom, partner);
            }
        }
        None
    }

    /// `None` if the solver gives up.
    fn add_row(&mut self, start: &[Cell]) -> Option<Row> {
        assert!(self.solver.begin(&mut self.sketch, start), "a row starts from feasible cells");
        self.gains.fill(0);
        self.follow_afresh(true);
        let row = loop {
            if let Ok(row) = self.choose_by_gain().and_then(|()| self.fill()) {
                break row;
            }
            if self.solver.has_given_up() {
                return None;
            }
            // The gains are now a little off, which costs less than counting them again.
            self.follow_afresh(false);
        };
        let mut line = BitMatrix::new(1, self.layout.atom_count());
        for atom in self.layout.row_atoms(&row) {
            line.insert(0, atom);
        }
        self.open.close(&line);
        Some(row)
    }

    /// Adds atoms to the sketch while any could cover an open pair.
    fn choose_by_gain(&mut self) -> Result<(), DeadEnd> {
        let (mut candidates, mut starters) = (self.needy.clone(), 0..self.needy.len());
        loop {
            candidates.retain(|&atom| self.undecided.has(0, atom));
            let mut batch = self.best_of(&candidates);
            if batch.is_empty() {
                let Some(starter) = starters.find(|&place| self.can_start_pair(self.needy[place]))
                else {
                    return Ok(());
                };
                batch.push(self.needy[starter]);
            }
            for atom in batch {
                if self.undecided.has(0, atom) && !self.has_better_rival(atom) {
                    self.solver.decide(&mut self.sketch, self.layout.cell_of(atom))?;
                    self.follow(true);
                }
            }
        }
    }

    /// Those of the `atoms` that gain about as much as any, the best first.
    fn best_of(&self, atoms: &[usize]) -> Vec<usize> {
        let gains = &self.gains[..];
        let most = atoms.iter().map(|&atom| gains[atom]).max().unwrap_or(0);
        let least = (most - most / BATCH_FRACTION).max(1);
        let mut best = atoms.iter().copied().filter(|&atom| gains[atom] >= least).into_vec();
        highest_first(&mut best, gains);
        best
    }

    fn can_start_pair(&self, atom: usize) -> bool {
        let mut has_partner = false;
        if self.undecided.has(0, atom) {
            self.open.each_partner(atom, &self.undecided, |_| has_partner = true);
        }
        has_partner
    }

    fn has_better_rival(&self, atom: usize) -> bool {
        let mut rivals = self.layout.atoms(self.layout.column_of[atom]);
        rivals.any(|rival| self.gains[rival] > self.gains[atom] && self.undecided.has(0, rival))
    }

    fn follow_afresh(&mut self, adds_gains: bool) {
        self.undecided.bits_mut(0)[1..self.layout.atom_count()].fill(true);
        for (c, left) in self.left.iter_mut().enumerate() {
            *left = self.layout.width(c);
        }
        self.followed = 0;
        self.follow(adds_gains);
    }

    /// Takes in what the solver has ruled out since the last call, and the atoms that this leaves.
    fn follow(&mut self, adds_gains: bool) {
        let Self { layout, undecided, left, open, gains, .. } = self;
        let gains = &mut gains[..];
        self.solver.each_struck(&self.sketch, self.followed, |cell| {
            let Some(struck) = layout.atom_of(cell) else { return };
            let column = layout.column_of[struck];
            undecided.remove(0, struck);
            left[column] -= 1;
            if left[column] == 1
                && let Some(last) = layout.atoms(column).find(|&atom| undecided.has(0, atom))
            {
                undecided.remove(0, last);
                if adds_gains {
                    open.each_partner(last, undecided, |partner| gains[partner] += 1);
                }
            }
        });
        self.followed = self.sketch.mark();
    }

    /// Gives each open cell the valid level that is furthest below its share. After the first rows,
    /// it is quicker to take their levels, which are in about the same shares.
    fn fill(&mut self) -> Result<Row, DeadEnd> {
        let Self { solver, sketch, balances, completions, borrowed, .. } = self;
        for _ in 0..if completions.len() == FRESH_ROWS { LENDERS } else { 0 } {
            *borrowed += 1;
            if let Some(row) = solver.borrow(sketch, &completions[*borrowed % FRESH_ROWS]) {
                return Ok(row);
            }
        }
        let mut row = Vec::with_capacity(balances.len());
        for (factor, balance) in balances.iter_mut().enumerate() {
            let mut outcome = Ok(true);
            row.push_all(match solver.forced(sketch, factor) {
                Some(forced) => balance.take(|level| level == forced),
                None => balance.take(|level| {
                    solver.leaves(sketch, (factor, level)) && {
                        outcome = solver.decide(sketch, (factor, level));
                        !matches!(outcome, Ok(false))
                    }
                }),
            });
            outcome?;
        }
        solver.conclude(sketch)?;
        if completions.len() < FRESH_ROWS {
            completions.push(solver.completion(sketch));
        }
        Ok(row)
    }
}

fn highest_first(atoms: &mut [usize], scores: &[u32]) {
    atoms.sort_by_key(|&atom| Reverse(scores[atom]));
}
