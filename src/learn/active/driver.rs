//! The user's closures behind the learner's view of them.

use std::cell::RefCell;

use super::teacher::CodeUnderTest;
use crate::learn::table::{Output, Symbol, Word};

type ObserveFn<'a, S, O> = Box<dyn FnMut(&[S]) -> O + 'a>;
/// Takes a symbol, and whether it is the first of its sequence.
type StepFn<'a, S, O> = Box<dyn FnMut(&S, bool) -> O + 'a>;

pub(super) enum UserCode<'a, S, O> {
    Whole(ObserveFn<'a, S, O>),
    Steps(StepFn<'a, S, O>),
}

impl<S, O> UserCode<'_, S, O> {
    /// One run on values, which need not be the symbols themselves.
    pub(super) fn answer(&mut self, sequence: &[S]) -> Option<O> {
        match self {
            Self::Whole(observe) => Some(observe(sequence)),
            Self::Steps(call) => {
                sequence.iter().enumerate().fold(None, |_, (at, value)| Some(call(value, at == 0)))
            }
        }
    }
}

pub(super) struct Driver<'a, S, O> {
    code: UserCode<'a, S, O>,
    symbols: &'a [S],
    /// The different observations so far. An [`Output`] is an index here.
    outputs: &'a RefCell<Vec<O>>,
    /// The sequence that the code is working on.
    pub(super) word: Word,
    /// The same in values, for code that takes it whole.
    sequence: Vec<S>,
    runs: u64,
}

impl<'a, S: Clone, O: Eq> Driver<'a, S, O> {
    pub(super) fn new(
        code: UserCode<'a, S, O>,
        symbols: &'a [S],
        outputs: &'a RefCell<Vec<O>>,
    ) -> Self {
        Self { code, symbols, outputs, word: Word::new(), sequence: Vec::new(), runs: 0 }
    }

    fn index(&self, observed: O) -> Output {
        let mut outputs = self.outputs.borrow_mut();
        outputs.iter().position(|known| *known == observed).unwrap_or_else(|| {
            outputs.push(observed);
            outputs.len() - 1
        })
    }
}

impl<S: Clone, O: Eq> CodeUnderTest for Driver<'_, S, O> {
    fn restart(&mut self) {
        self.word.clear();
        self.sequence.clear();
    }

    fn push(&mut self, symbol: Symbol) -> Option<Output> {
        let first = self.word.is_empty();
        self.word.push(symbol);
        let UserCode::Steps(call) = &mut self.code else {
            self.sequence.push(self.symbols[symbol].clone());
            return None;
        };
        self.runs += u64::from(first);
        let observed = call(&self.symbols[symbol], first);
        Some(self.index(observed))
    }

    fn ask(&mut self) -> Option<Output> {
        let UserCode::Whole(observe) = &mut self.code else { return None };
        self.runs += 1;
        let observed = observe(&self.sequence);
        Some(self.index(observed))
    }

    fn runs(&self) -> u64 {
        self.runs
    }
}
