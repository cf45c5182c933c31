//! The symbols: their values, their indices and how sequences of them are written.

use std::any::Any;
use std::fmt::Debug;

use covary_engine::{Error, ErrorKind};
use itertools::Itertools;

use super::table::{Symbol, Word};
use crate::fault::Fault;
use crate::panic::catch;
use crate::plan::exhaustive;
use crate::space::Space;
use crate::text::{grouped, listed};

const MAX_SYMBOLS: usize = 1_000;

/// A symbol is known by its `Debug` text, as in reports and snapshots.
#[derive(Debug, Clone)]
pub(super) struct Alphabet<S> {
    pub(super) values: Vec<S>,
    pub(super) labels: Vec<String>,
    /// The values again, if they are characters: their sequences are written as strings.
    characters: Option<Vec<char>>,
}

impl<S: Clone + Debug + 'static> Alphabet<S> {
    pub(super) fn new(symbols: impl Space<Value = S>) -> Result<Self, Error> {
        let plan = exhaustive(symbols).max_rows(MAX_SYMBOLS);
        // One draw would stand for all of a strategy's values in a claim about "all sequences".
        if let Some(site) = plan.lay_out()?.sites.iter().find(|site| site.is_random) {
            let message = format!(
                "symbols cannot be drawn at random, as `{}` is: list them with `values`",
                site.name
            );
            return Err(Error::new(ErrorKind::Model, message));
        }
        let too_many = |error: Error| {
            if error.kind() != ErrorKind::Limit {
                return error;
            }
            let message = format!(
                "there are more than {} symbols: keep one of each kind that the code tells apart",
                grouped(MAX_SYMBOLS)
            );
            Error::new(ErrorKind::Limit, message)
        };
        let values = plan.try_rows().map_err(too_many)?.collect_vec();
        let labels: Vec<String> = values.iter().map(|value| format!("{value:?}")).collect();
        if let Some(label) = labels.iter().duplicates().next() {
            let message =
                format!("two symbols print as `{label}`: each needs its own `Debug` text");
            return Err(Error::new(ErrorKind::Model, message));
        }
        let characters = (&values as &dyn Any).downcast_ref::<Vec<char>>().cloned();
        Ok(Self { values, labels, characters })
    }
}

impl<S: Clone + Debug> Alphabet<S> {
    pub(super) fn encode(&self, sequence: &[S]) -> Result<Word, Error> {
        let index = |value: &S| {
            let label = format!("{value:?}");
            self.labels.iter().position(|known| *known == label).ok_or_else(|| {
                let known = listed(&self.labels);
                let message =
                    format!("unknown symbol {label} in {sequence:?}: the symbols are {known}");
                Error::new(ErrorKind::Rows, message)
            })
        };
        sequence.iter().map(index).collect()
    }

    /// Refuses a given sequence that the code tells from the symbols that print like it, since it
    /// would never be run. Values need not have `Eq`, so only the code can tell. Returns the runs.
    pub(super) fn refuse_look_alikes<A: PartialEq>(
        &self,
        sequence: &[S],
        mut answer: impl FnMut(&[S]) -> A,
    ) -> Result<u64, Error> {
        if self.characters.is_some() || sequence.is_empty() {
            return Ok(0);
        }
        let word = self.encode(sequence)?;
        let agree = catch(|| answer(sequence) == answer(&self.decode(&word)));
        if agree.map_err(|fault| self.panicked(&word, &fault))? {
            return Ok(2);
        }
        let message = format!(
            "the code answered {} in two ways: as you gave it, and made of the symbols that print \
             the same\nGive different values different `Debug` texts, and start each sequence \
             from a fresh state.",
            self.show(&word)
        );
        Err(Error::new(ErrorKind::Behaviour, message))
    }

    pub(super) fn decode(&self, word: &[Symbol]) -> Vec<S> {
        word.iter().map(|&symbol| self.values[symbol].clone()).collect()
    }
}

impl<S> Alphabet<S> {
    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    /// `"a,b"` or `[Open, Close]`.
    pub(super) fn show(&self, word: &[Symbol]) -> String {
        match &self.characters {
            Some(characters) => {
                format!("{:?}", word.iter().map(|&symbol| characters[symbol]).collect::<String>())
            }
            None => format!("[{}]", word.iter().map(|&symbol| &self.labels[symbol]).join(", ")),
        }
    }

    /// The sequence as the argument of `accept` or `reject`.
    pub(super) fn expression(&self, word: &[Symbol]) -> String {
        self.show(word) + if self.characters.is_some() { ".chars()" } else { "" }
    }

    pub(super) fn panicked(&self, word: &[Symbol], fault: &Fault) -> Error {
        let message = format!("on {} the code {}", self.show(word), fault.message);
        Error::new(ErrorKind::Behaviour, message)
    }

    pub(super) fn two_answers(&self, word: &[Symbol], answers: [impl Debug; 2]) -> Error {
        let [first, second] = answers;
        let message = format!(
            "the code answered {} in two ways: {first:?} and {second:?}\n\
             Start each sequence from a fresh state, and observe nothing that varies between runs.",
            self.show(word)
        );
        Error::new(ErrorKind::Behaviour, message)
    }
}
