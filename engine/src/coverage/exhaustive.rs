//! Checks that a list of rows in lexicographic order leaves out no valid row.
//!
//! The rows are the leaves of a tree of prefixes, and each row that is not listed lies under a
//! branch that the tree lacks. With `a` and `b` of three levels, the rows `a0 b0`, `a0 b2` and
//! `a2 b1` lack `a0 b1`, `a1`, `a2 b0` and `a2 b2`. The referee confirms those of each prefix in
//! one question. Only the current path is kept, so memory does not grow with the rows.

use std::collections::VecDeque;

use super::referee::{Among, Referee, solver_fault};
use crate::error::Error;
use crate::lists::{Lists, PushAll};
use crate::model::{Cell, FactorId, LevelId, Model, Row};

/// How many proofs are kept for each factor. Most prefixes lack branches for the same few reasons.
const KEPT_PROOFS: usize = 32;

/// The number of `rows`, if they rise strictly and every valid row is among them.
pub(crate) fn check_exhaustive(
    model: &Model,
    rows: impl IntoIterator<Item = Row>,
) -> Result<usize, Error> {
    let factors = model.factors.len();
    let mut gaps = Gaps {
        model,
        referee: Referee::new(model),
        skipped: vec![Vec::new(); factors],
        proofs: (0..factors).map(|_| VecDeque::new()).into_vec(),
    };
    let mut rows = rows.into_iter();
    let Some(mut last) = rows.next() else { return Err(solver_fault("lists no row")) };
    gaps.open(&last, 0);
    let mut count = 1;
    for row in rows {
        let turned = (0..factors).find(|&factor| row[factor] != last[factor]);
        let Some(turned) = turned.filter(|&factor| row[factor] > last[factor]) else {
            let row = model.describe(row.into_iter().enumerate());
            return Err(solver_fault(&format!("lists ({row}) twice or out of order")));
        };
        gaps.close(&last, turned + 1)?;
        gaps.skip(turned, last[turned] + 1, row[turned]);
        gaps.open(&row, turned + 1);
        (last, count) = (row, count + 1);
    }
    gaps.close(&last, 0)?;
    Ok(count)
}

struct Gaps<'a> {
    model: &'a Model,
    referee: Referee<'a>,
    /// For each factor, the levels passed over since an earlier factor last changed.
    skipped: Vec<Vec<Cell>>,
    /// For each factor, the latest first.
    proofs: Vec<VecDeque<GapProof>>,
}

/// No valid row holds all of `reason` and one of `skipped`.
struct GapProof {
    reason: Vec<Cell>,
    skipped: Vec<Cell>,
}

impl Gaps<'_> {
    fn skip(&mut self, factor: FactorId, from: LevelId, to: LevelId) {
        if from < to {
            self.skipped[factor].push_all((from..to).map(|level| (factor, level)));
        }
    }

    /// `row` is the first with its levels of the factors before `first`.
    fn open(&mut self, row: &[LevelId], first: FactorId) {
        for (factor, &level) in row.iter().enumerate().skip(first) {
            self.skip(factor, 0, level);
        }
    }

    /// `row` was the last with its levels of the factors before `first`.
    fn close(&mut self, row: &[LevelId], first: FactorId) -> Result<(), Error> {
        for factor in first..row.len() {
            self.skip(factor, row[factor] + 1, self.model.factors[factor].width() as LevelId);
            if !self.skipped[factor].is_empty() {
                self.confirm(row, factor)?;
            }
        }
        Ok(())
    }

    fn confirm(&mut self, row: &[LevelId], factor: FactorId) -> Result<(), Error> {
        let (skipped, proofs) =
            (std::mem::take(&mut self.skipped[factor]), &mut self.proofs[factor]);
        let applies = |proof: &GapProof| {
            proof.reason.iter().all(|&(factor, level)| row[factor] == level)
                && proof.skipped == skipped
        };
        if !proofs.iter().any(applies) {
            let prefix = row[..factor].iter().copied().enumerate().into_vec();
            self.referee.confirm(Among::ValidRows, &prefix, &skipped)?;
            proofs.truncate(KEPT_PROOFS - 1);
            proofs.push_front(GapProof { reason: self.referee.reason(&prefix), skipped });
        }
        Ok(())
    }
}
