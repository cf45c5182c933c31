//! Raises a stage's lower bound: by counting, then by exclusive tuples, then by the SAT solver.

use super::exact::ExactSearch;
use super::exclusive::ExclusiveSearch;
use super::{LowerBound, Proof, counting, provable};
use crate::budget::Budget;
use crate::coverage::check_bound;
use crate::error::Error;
use crate::generate::layout::ColumnLayout;
use crate::lists::Lists;
use crate::model::{Cell, Family, Model, Row};
use crate::solve::{Packed, Solver};

/// The work of the first turn of each method. Turns then double.
const FIRST_TURN: u64 = 1_000_000;
/// Far from the suite's size, the work ends with a turn this long, or with the third without gain.
const LEAST_LAST_TURN: u64 = 256_000_000;
/// The most bits in the tables of the search for exclusive tuples: rows times atoms.
const MAX_BITS: usize = 1 << 31;

pub(in crate::generate) struct Prover<'a> {
    model: &'a Model,
    families: Vec<Family>,
    layout: ColumnLayout,
    /// Whether a suite for `families` is one for the stage.
    is_whole: bool,
    /// The most tuples of one set of factors.
    fullest_set: usize,
    /// The most tuples that are known to need a row each, if they are few.
    exclusive: Vec<Vec<Cell>>,
    pub(in crate::generate) bound: LowerBound,
}

impl<'a> Prover<'a> {
    /// Has the bound that takes no search. `rows` are a complete suite for `families`.
    pub(in crate::generate) fn new(
        model: &'a Model,
        (stage_families, stage_layout): (&[Family], &ColumnLayout),
        solver: &Solver,
        rows: &[Row],
    ) -> Result<Self, Error> {
        let families = provable(model, stage_families);
        let is_whole = families == stage_families;
        let layout = match is_whole {
            true => stage_layout.clone(),
            false => ColumnLayout::new(model, &families, &mut solver.clone()),
        };
        let (size, set) = counting::fullest_set(model, &layout, rows, &[]);
        let tuples = rows.iter().map(|row| set.iter().map(|&f| (f, row[f])).into_vec());
        let exclusive = tuples.take_while(|_| size <= ExactSearch::MAX_ROWS).into_distinct();
        let theorem =
            LowerBound { rows: counting::for_free_columns(&layout), proof: Proof::Theorem };
        let bound = LowerBound::of_set(model, &families, set, rows)?.or(theorem);
        Ok(Self { model, families, layout, is_whole, fullest_set: size, exclusive, bound })
    }

    /// Raises the bound towards the size of the complete suite `rows`, and tells `raised` of each
    /// step. May give a smaller suite, which is then minimal.
    pub(in crate::generate) fn raise(
        &mut self,
        solver: &mut Solver,
        rows: &[Row],
        (mut budget, seed): (Budget, u64),
        raised: &dyn Fn(usize),
    ) -> Result<Option<Vec<Row>>, Error> {
        let Self { model, families, layout, exclusive, bound, .. } = self;
        if bound.rows >= rows.len() || layout.families.is_empty() {
            return Ok(None);
        }
        // Without constraints, tuples clash only in a shared factor, and the fullest set has most.
        // Nor does the search beat a large set that nearly fills the suite.
        let is_promising = solver.has_rules()
            && self.fullest_set < rows.len() - rows.len() / 100
            && rows.len().saturating_mul(layout.atom_count()) <= MAX_BITS;
        let mut search = is_promising.then(|| ExclusiveSearch::new(layout, rows, solver, seed));
        let (mut exact, mut turn): (Option<ExactSearch>, _) = (None, FIRST_TURN);
        let mut last_turn = LEAST_LAST_TURN;
        loop {
            let before = bound.rows;
            if let Some(search) = &mut search {
                // Once the solver has gone past it, this search has likely found all there is.
                let share = if bound.proof == Proof::Solver && exact.is_some() { 8 } else { 1 };
                search.run(solver, budget.turn(turn / share));
                if search.best.len() > exclusive.len() && search.best.len() >= bound.rows {
                    let size = check_bound(model, families, rows, &search.exhibits())?;
                    *bound = bound.or(LowerBound::certified(size));
                    *exclusive = search.best.iter().map(|(_, cells)| cells.clone()).into_vec();
                    exact = None;
                }
            }
            raised(bound.rows);
            let mut exact_turn = budget.turn(turn);
            // Across a wide gap the solver would only confirm that the bound is far too low.
            while (bound.rows + 1..=2 * bound.rows).contains(&rows.len()) && !exact_turn.is_spent()
            {
                if exact.is_none() {
                    exact_turn.spend(solver.size().saturating_mul(100 * bound.rows));
                    let is_affordable = exact_turn.left() > 0;
                    let new =
                        || ExactSearch::new((model, layout), rows, solver, exclusive, bound.rows);
                    exact = is_affordable.then(new).flatten();
                }
                match exact.as_mut().map(|exact| exact.run(solver, &mut exact_turn)) {
                    None | Some(Packed::Unknown) => break,
                    Some(Packed::Rows(rows)) => return Ok(self.is_whole.then_some(rows)),
                    Some(Packed::Impossible) => exact = None,
                }
                *bound = LowerBound { rows: bound.rows + 1, proof: Proof::Solver };
                raised(bound.rows);
            }
            if bound.rows > before {
                last_turn = last_turn.max(turn.saturating_mul(8));
            }
            let is_hopeless = 5 * bound.rows < 4 * rows.len() && turn >= last_turn;
            if bound.rows >= rows.len() || budget.is_spent() || is_hopeless || turn > u64::MAX / 4 {
                return Ok(None);
            }
            turn *= 2;
        }
    }
}
