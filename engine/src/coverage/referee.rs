//! A second opinion whenever the solver says that no valid row holds some cells.
//!
//! One question covers many tuples that differ only in their last cell. If the solver excuses
//! `(a0, b1)`, `(a0, b2)` and `(a0, c0)`, batsat is asked once: is there a row with `a0`, and with
//! `b1`, `b2` or `c0`? The model is encoded at the first question, so one without rules never is.

use super::encoding::Encoding;
use crate::error::{Error, ErrorKind};
use crate::lists::{Lists, PushAll};
use crate::model::{Cell, Model};

/// Each question leaves a dead variable that slows the later ones, so the encoding is made anew
/// after this many, and one more for each of its clauses.
const QUESTIONS_PER_ENCODING: u64 = 500;

/// The rows that a claim is about.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Among {
    ValidRows,
    /// The valid rows without a negative level.
    CleanRows,
}

pub(super) struct Referee<'a> {
    model: &'a Model,
    encoding: Option<Encoding<'a>>,
    questions_left: u64,
}

impl<'a> Referee<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        Self { model, encoding: None, questions_left: 0 }
    }

    /// Confirms that no row holds all of `prefix` and one of `endings`.
    pub(super) fn confirm(
        &mut self,
        among: Among,
        prefix: &[Cell],
        endings: &[Cell],
    ) -> Result<(), Error> {
        if endings.is_empty() {
            return Ok(());
        }
        let model = self.model;
        let encoding = self.encoding_for_question();
        let lits = endings.iter().map(|&cell| encoding.has(cell)).into_vec();
        let asked = encoding.variable();
        encoding.add(lits.iter().copied().chain([!asked]));
        let mut assumed = prefix.iter().filter_map(|&c| encoding.has_if_named(c)).into_vec();
        assumed.push_all((among == Among::CleanRows).then_some(encoding.clean));
        assumed.push(asked);
        if encoding.refutes(&assumed)? {
            encoding.add([!asked]);
            return Ok(());
        }
        let ending = endings[lits.iter().position(|&lit| encoding.found(lit)).unwrap_or(0)];
        let cells = model.describe(prefix.iter().copied().chain([ending]));
        let row = match among {
            Among::ValidRows => "valid row",
            Among::CleanRows => "row without a negative level",
        };
        Err(solver_fault(&format!("says that no {row} holds ({cells}), but one does")))
    }

    /// The cells of `prefix` that the last confirmation relied on. It holds wherever they do.
    pub(super) fn reason(&self, prefix: &[Cell]) -> Vec<Cell> {
        let Some(encoding) = &self.encoding else { return prefix.to_vec() };
        let is_used = |&cell: &Cell| {
            encoding.has_if_named(cell).is_some_and(|assumed| encoding.proof_used(assumed))
        };
        prefix.iter().copied().filter(is_used).into_vec()
    }

    fn encoding_for_question(&mut self) -> &mut Encoding<'a> {
        if self.questions_left == 0 {
            self.encoding = None;
        }
        let encoding = self.encoding.get_or_insert_with(|| {
            let encoding = Encoding::new(self.model);
            self.questions_left = QUESTIONS_PER_ENCODING + encoding.clauses();
            encoding
        });
        self.questions_left -= 1;
        encoding
    }
}

/// The error for a wrong answer. `what` follows "covary's solver".
pub(crate) fn solver_fault(what: &str) -> Error {
    let message = format!(
        "covary's solver {what}, so the rows cannot be trusted; this is a bug in covary, please \
         report it"
    );
    Error::new(ErrorKind::Model, message)
}
