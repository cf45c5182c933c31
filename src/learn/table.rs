//! A machine on indices: what every learner builds and every consumer reads.
//!
//! It is a Mealy machine, with one more output for the empty sequence. A DFA is the case where
//! each step outputs whether its target accepts.

use std::collections::{HashSet, VecDeque};

pub(super) type Symbol = usize;
pub(super) type State = usize;
pub(super) type Output = usize;
pub(super) type Word = Vec<Symbol>;

pub(super) const START: State = 0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Transition {
    pub(super) output: Output,
    pub(super) next: State,
}

/// Complete and deterministic: each state has one step for each symbol.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct TransitionTable {
    pub(super) symbols: usize,
    /// The output of the empty sequence. Code that only answers calls has none.
    pub(super) empty: Option<Output>,
    /// State by state, then symbol by symbol.
    pub(super) steps: Vec<Transition>,
}

impl TransitionTable {
    pub(super) fn states(&self) -> usize {
        self.steps.len() / self.symbols
    }

    pub(super) fn step(&self, state: State, symbol: Symbol) -> Transition {
        self.steps[state * self.symbols + symbol]
    }

    pub(super) fn transitions(&self) -> impl Iterator<Item = (State, Symbol, Transition)> {
        let steps = self.steps.iter().enumerate();
        steps.map(|(index, &step)| (index / self.symbols, index % self.symbols, step))
    }

    pub(super) fn after(&self, state: State, word: &[Symbol]) -> State {
        word.iter().fold(state, |state, &symbol| self.step(state, symbol).next)
    }

    /// The transitions that `word` takes from the start.
    pub(super) fn path(&self, word: &[Symbol]) -> impl Iterator<Item = (State, Symbol)> {
        word.iter().scan(START, |state, &symbol| {
            Some((std::mem::replace(state, self.step(*state, symbol).next), symbol))
        })
    }

    pub(super) fn output(&self, word: &[Symbol]) -> Option<Output> {
        match word.split_last() {
            Some((&last, first)) => Some(self.step(self.after(START, first), last).output),
            None => self.empty,
        }
    }

    /// The output of every sequence but the empty one, if they all have the same.
    pub(super) fn only_output(&self) -> Option<Output> {
        let first = self.steps[0].output;
        self.steps.iter().all(|step| step.output == first).then_some(first)
    }

    /// Each reachable state with the first of the shortest words that reach it, in that order.
    pub(super) fn access(&self) -> Vec<(State, Word)> {
        let mut seen = vec![false; self.states()];
        seen[START] = true;
        let mut found = vec![(START, Word::new())];
        let mut visited = 0;
        while let Some((state, word)) = found.get(visited).cloned() {
            for symbol in 0..self.symbols {
                let next = self.step(state, symbol).next;
                if !std::mem::replace(&mut seen[next], true) {
                    found.push((next, [&word[..], &[symbol]].concat()));
                }
            }
            visited += 1;
        }
        found
    }

    /// The reachable states, numbered in the order of [`Self::access`], so that the numbers do not
    /// depend on how the machine was learned.
    pub(super) fn renumbered(&self) -> Self {
        let access = self.access();
        let mut number = vec![0; self.states()];
        for (new, &(old, _)) in access.iter().enumerate() {
            number[old] = new;
        }
        let steps = access
            .iter()
            .flat_map(|&(state, _)| (0..self.symbols).map(move |symbol| self.step(state, symbol)))
            .map(|step| Transition { next: number[step.next], ..step })
            .collect();
        Self { steps, ..*self }
    }

    /// The first of the shortest words whose outputs in the two machines are not the `same`.
    pub(super) fn difference(
        &self,
        other: &Self,
        same: impl Fn(Output, Output) -> bool,
    ) -> Option<Word> {
        if self.empty.zip(other.empty).is_some_and(|(ours, theirs)| !same(ours, theirs)) {
            return Some(Word::new());
        }
        let mut seen = HashSet::from([(START, START)]);
        let mut queue = VecDeque::from([(START, START, Word::new())]);
        while let Some((our_state, their_state, word)) = queue.pop_front() {
            for symbol in 0..self.symbols {
                let (ours, theirs) =
                    (self.step(our_state, symbol), other.step(their_state, symbol));
                let longer = || [&word[..], &[symbol]].concat();
                if !same(ours.output, theirs.output) {
                    return Some(longer());
                }
                if seen.insert((ours.next, theirs.next)) {
                    queue.push_back((ours.next, theirs.next, longer()));
                }
            }
        }
        None
    }
}

/// The shortest ways from each state to an output that is wanted.
#[derive(Debug, Clone)]
pub(super) struct Routes {
    wanted: Vec<bool>,
    /// By state: the length of the way, and its first symbol.
    ways: Vec<Option<(usize, Symbol)>>,
}

impl Routes {
    /// `wanted` is indexed by output.
    pub(super) fn new(table: &TransitionTable, wanted: Vec<bool>) -> Self {
        let mut routes = Self { wanted, ways: vec![None; table.states()] };
        for length in 1.. {
            let mut grew = false;
            for (state, symbol, step) in table.transitions() {
                if routes.ways[state].is_none() && routes.remaining(step) == Some(length - 1) {
                    routes.ways[state] = Some((length, symbol));
                    grew = true;
                }
            }
            if !grew {
                break;
            }
        }
        routes
    }

    pub(super) fn wants(&self, output: Option<Output>) -> bool {
        output.is_some_and(|output| self.wanted[output])
    }

    /// How many more symbols it takes, after `step`, to end on a wanted output.
    pub(super) fn remaining(&self, step: Transition) -> Option<usize> {
        if self.wanted[step.output] { Some(0) } else { self.ways[step.next].map(|way| way.0) }
    }

    /// Extends `word` as little as possible to end on a wanted output, if any extension does.
    pub(super) fn complete(&self, table: &TransitionTable, word: &mut Word) {
        let (mut state, mut output) = (table.after(START, word), table.output(word));
        while let Some((_, symbol)) = self.ways[state].filter(|_| !self.wants(output)) {
            let step = table.step(state, symbol);
            (state, output) = (step.next, Some(step.output));
            word.push(symbol);
        }
    }
}
