//! The search for sequences on which a DFA and the code disagree.
//!
//! Each length is walked depth first, with one buffer for the sequence, so a sequence costs
//! amortised constant time and memory grows only with the length.

use std::ops::ControlFlow::{self, Break, Continue};

use covary_engine::{Budget, Random, deadline_in};
use itertools::Itertools;

use super::bounds::{Bounds, EarlyStop, SearchReach};
use super::dfa::ACCEPTED;
use crate::learn::table::{Routes, START, State, Symbol, TransitionTable, Word};

/// How far the search goes on for more questions once it has one.
const FURTHER_SEQUENCES: u64 = 1_000;

/// Runs the code, and remembers on what in case it panics.
pub(super) struct Probe<'a, S, F> {
    symbols: &'a [S],
    code: F,
    pub(super) word: Word,
    sequence: Vec<S>,
}

impl<'a, S: Clone, F: FnMut(&[S]) -> bool> Probe<'a, S, F> {
    pub(super) fn new(symbols: &'a [S], code: F) -> Self {
        Self { symbols, code, word: Word::new(), sequence: Vec::new() }
    }

    pub(super) fn accepts(&mut self, word: &[Symbol]) -> bool {
        self.word.clear();
        self.sequence.clear();
        word.iter().for_each(|&symbol| self.push(symbol));
        self.run()
    }

    fn push(&mut self, symbol: Symbol) {
        self.word.push(symbol);
        self.sequence.push(self.symbols[symbol].clone());
    }

    fn pop(&mut self) {
        self.word.pop();
        self.sequence.pop();
    }

    fn run(&mut self) -> bool {
        (self.code)(&self.sequence)
    }
}

/// The mismatches, shortest first, and what was covered.
pub(super) fn search<S: Clone, F: FnMut(&[S]) -> bool>(
    dfa: &TransitionTable,
    probe: &mut Probe<S, F>,
    bounds: &Bounds,
) -> (Vec<Word>, SearchReach) {
    let budget =
        Budget::new(bounds.max_sequences.unwrap_or(u64::MAX)).until(deadline_in(bounds.time));
    let mut search = DisagreementSearch {
        dfa,
        probe,
        bounds,
        budget,
        mismatches: Vec::new(),
        covered: SearchReach::default(),
    };
    search.covered.stopped = search.exhaustive().break_value();
    if search.mismatches.is_empty() && search.covered.stopped != Some(EarlyStop::Time) {
        search.covered.stopped = search.random().break_value().or(search.covered.stopped);
    }
    (search.mismatches, search.covered)
}

struct DisagreementSearch<'a, 'b, S, F> {
    dfa: &'a TransitionTable,
    probe: &'a mut Probe<'b, S, F>,
    bounds: &'a Bounds,
    /// Counts the sequences of the exhaustive part. Its deadline holds for the random part too.
    budget: Budget<'static>,
    mismatches: Vec<Word>,
    covered: SearchReach,
}

impl<S: Clone, F: FnMut(&[S]) -> bool> DisagreementSearch<'_, '_, S, F> {
    fn exhaustive(&mut self) -> ControlFlow<EarlyStop> {
        let accepted = self.dfa.empty == Some(ACCEPTED);
        if self.probe.accepts(&[]) != accepted {
            self.note()?;
        }
        for length in 1..=self.bounds.length(self.dfa) {
            if self.goes_on(accepted) {
                self.extend(START, length)?;
            }
            self.covered.finish(length);
        }
        Continue(())
    }

    fn goes_on(&mut self, accepted: bool) -> bool {
        let goes_on = accepted || !self.bounds.failure_is_final;
        self.covered.pruned |= !goes_on;
        goes_on
    }

    /// Tries each way to add `left` symbols to the sequence, which has led to `state`.
    fn extend(&mut self, state: State, left: usize) -> ControlFlow<EarlyStop> {
        for symbol in 0..self.dfa.symbols {
            let step = self.dfa.step(state, symbol);
            let accepted = step.output == ACCEPTED;
            self.probe.push(symbol);
            if left == 1 {
                self.check(accepted)?;
            } else if self.goes_on(accepted) {
                self.extend(step.next, left - 1)?;
            }
            self.probe.pop();
        }
        Continue(())
    }

    fn check(&mut self, accepted: bool) -> ControlFlow<EarlyStop> {
        self.watch_clock()?;
        if self.budget.left() == 0 {
            return Break(EarlyStop::Count);
        }
        self.budget.spend(1);
        self.covered.partial += 1;
        if self.probe.run() == accepted { Continue(()) } else { self.note() }
    }

    fn watch_clock(&self) -> ControlFlow<EarlyStop> {
        if self.budget.is_cut_short() { Break(EarlyStop::Time) } else { Continue(()) }
    }

    /// A sequence that takes the transition in which an earlier mismatch ended would most likely
    /// be the same question again.
    fn note(&mut self) -> ControlFlow<EarlyStop> {
        let word = &self.probe.word;
        let repeats = |old: &Word| {
            self.dfa.path(old).last().is_some_and(|last| self.dfa.path(word).contains(&last))
        };
        if !self.mismatches.iter().any(repeats) {
            self.mismatches.push(word.clone());
        }
        self.budget = self.budget.with_work(self.budget.left().min(FURTHER_SEQUENCES));
        let enough = self.mismatches.len() >= self.bounds.max_questions;
        if enough { Break(EarlyStop::Questions) } else { Continue(()) }
    }

    fn random(&mut self) -> ControlFlow<EarlyStop> {
        let mut random = Random::new(self.bounds.seed);
        let routes = Routes::new(self.dfa, vec![false, true]);
        let shortest = self.covered.length + 1;
        while self.covered.random < self.bounds.random_tests {
            self.watch_clock()?;
            let length = shortest + random.below(3 * shortest + 16);
            let word = self.draw(length, &routes, &mut random);
            self.covered.random += 1;
            self.covered.longest_random = self.covered.longest_random.max(word.len());
            if self.disagrees(&word) {
                let word = self.shrink(word);
                self.mismatches.push(word);
                return Break(EarlyStop::Questions);
            }
        }
        Continue(())
    }

    /// Uniform words soon fall into a dead state, so most are steered clear of it until the end.
    fn draw(&self, length: usize, routes: &Routes, random: &mut Random) -> Word {
        let steered = self.bounds.failure_is_final || random.below(4) > 0;
        let symbols = self.dfa.symbols;
        let (mut word, mut state) = (Word::new(), START);
        while word.len() < length {
            let drawn = random.below(symbols);
            let alive = |&symbol: &Symbol| routes.remaining(self.dfa.step(state, symbol)).is_some();
            let symbol = if steered && word.len() + 1 < length {
                (drawn..symbols).chain(0..drawn).find(alive).unwrap_or(drawn)
            } else {
                drawn
            };
            let step = self.dfa.step(state, symbol);
            word.push(symbol);
            state = step.next;
            if self.bounds.failure_is_final && step.output != ACCEPTED {
                break;
            }
        }
        word
    }

    fn disagrees(&mut self, word: &[Symbol]) -> bool {
        self.probe.accepts(word) != (self.dfa.output(word) == Some(ACCEPTED))
    }

    /// Cuts out stretches of the word, longest first, for as long as it stays a mismatch.
    fn shrink(&mut self, mut word: Word) -> Word {
        loop {
            let length = word.len();
            let shorter = (1..length)
                .rev()
                .flat_map(|cut| (0..=length - cut).map(move |start| (start, start + cut)))
                .map(|(start, end)| [&word[..start], &word[end..]].concat())
                .find(|shorter| self.watch_clock().is_continue() && self.disagrees(shorter));
            match shorter {
                Some(shorter) => word = shorter,
                None => return word,
            }
        }
    }
}
