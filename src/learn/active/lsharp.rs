//! L#: active learning by apartness.
//!
//! Source: Vaandrager, Garhewal, Rot and Wißmann, "A New Approach for Active Automata Learning
//! Based on Apartness".
//! Invariant: the nodes of the basis are pairwise apart, so the code has at least that many states.
//! Each child of the basis keeps, as candidates, the states that it is not apart from.
//! Cost: O(k n² + n log m) queries for n states, k symbols and counterexamples of length m, and
//! in practice a few for each transition.

use super::answer_tree::{AnswerNode, ROOT};
use super::experiment::Experiment;
use super::teacher::{GaveUp, Teacher};
use crate::learn::table::{START, State, Symbol, Transition, TransitionTable, Word};

/// Finds a word on which the code departs from a hypothesis.
pub(super) type Oracle<'a> =
    dyn FnMut(&TransitionTable, &mut Teacher) -> Result<Option<Word>, GaveUp> + 'a;

pub(super) fn learn(
    teacher: &mut Teacher,
    max_states: usize,
    oracle: &mut Oracle,
) -> Result<TransitionTable, GaveUp> {
    let mut learner = LSharp { teacher, basis: Vec::new(), edges: Vec::new(), sifted: 1 };
    learner.promote(ROOT);
    loop {
        let hypothesis = learner.hypothesis(max_states)?;
        let counterexample = match learner.teacher.departure(&hypothesis) {
            Some(word) => word,
            None => match oracle(&hypothesis, learner.teacher)? {
                Some(word) => word,
                None => return Ok(hypothesis),
            },
        };
        learner.refute(&hypothesis, counterexample)?;
    }
}

/// What is known of where a transition leads.
#[derive(Clone)]
enum Edge {
    Unasked,
    Frontier { node: AnswerNode, candidates: Vec<State> },
    Basis(State),
}

struct LSharp<'a, 'b> {
    teacher: &'a mut Teacher<'b>,
    /// The node of each state.
    basis: Vec<AnswerNode>,
    /// State by state, then symbol by symbol.
    edges: Vec<Edge>,
    /// The size of the cache when the candidates were last brought up to date.
    sifted: usize,
}

impl LSharp<'_, '_> {
    /// Asks until each transition has exactly one candidate.
    fn hypothesis(&mut self, max_states: usize) -> Result<TransitionTable, GaveUp> {
        loop {
            self.sift();
            if let Some((edge, node)) = self.isolated() {
                if self.basis.len() == max_states {
                    return Err(GaveUp::TooManyStates(self.teacher.cache.word(node)));
                }
                self.edges[edge] = Edge::Basis(self.basis.len());
                self.promote(node);
            } else if let Some(edge) = self.unsettled() {
                self.identify(edge)?;
            } else {
                break;
            }
        }
        let cache = &self.teacher.cache;
        let step = |edge| {
            let (parent, symbol) = self.source(edge);
            let output = cache.output(cache.child(parent, symbol)?);
            Some(Transition { output, next: self.edges[edge].target()? })
        };
        let steps = (0..self.edges.len()).map(step).collect::<Option<_>>();
        let steps = steps.expect("each transition has been asked and has one candidate");
        Ok(TransitionTable { symbols: cache.symbols, empty: self.teacher.empty, steps })
    }

    /// New transitions come first. They reveal more states, and one later query can then settle an
    /// old transition against all of those at once.
    fn unsettled(&self) -> Option<usize> {
        let unasked = self.edges.iter().position(|edge| matches!(edge, Edge::Unasked));
        unasked.or_else(|| self.edges.iter().position(|edge| edge.target().is_none()))
    }

    fn source(&self, edge: usize) -> (AnswerNode, Symbol) {
        let symbols = self.teacher.cache.symbols;
        (self.basis[edge / symbols], edge % symbols)
    }

    /// A child of the basis that is apart from all of it.
    fn isolated(&self) -> Option<(usize, AnswerNode)> {
        self.edges.iter().enumerate().find_map(|(index, edge)| match edge {
            Edge::Frontier { node, candidates } if candidates.is_empty() => Some((index, *node)),
            _ => None,
        })
    }

    fn promote(&mut self, new: AnswerNode) {
        let cache = &self.teacher.cache;
        for edge in &mut self.edges {
            if let Edge::Frontier { node, candidates } = edge
                && !cache.apart(*node, new)
            {
                candidates.push(self.basis.len());
            }
        }
        self.basis.push(new);
        self.edges.resize(self.edges.len() + cache.symbols, Edge::Unasked);
    }

    /// Runs one experiment after the transition, in a single query.
    fn identify(&mut self, edge: usize) -> Result<(), GaveUp> {
        let candidates = match &self.edges[edge] {
            Edge::Frontier { candidates, .. } => {
                candidates.iter().map(|&state| self.basis[state]).collect()
            }
            _ => self.basis.clone(),
        };
        let mut experiment = Experiment::plan(&self.teacher.cache, &candidates);
        let (parent, symbol) = self.source(edge);
        let mut node = self.teacher.child(parent, symbol)?;
        while let Some(next) = experiment {
            node = self.teacher.child(node, next.symbol)?;
            experiment = next.after(self.teacher.cache.output(node));
        }
        Ok(())
    }

    /// Drops the candidates that new answers rule out. A pair can only have come apart along a
    /// new path, and only if one of the two lies on it.
    fn sift(&mut self) {
        let size = self.teacher.cache.len();
        for leaf in self.sifted..size {
            let cache = &self.teacher.cache;
            if (0..cache.symbols).all(|symbol| cache.child(leaf, symbol).is_none()) {
                self.sift_along(&cache.word(leaf));
            }
        }
        self.sifted = size;

        let cache = &self.teacher.cache;
        for edge in 0..self.edges.len() {
            let (parent, symbol) = self.source(edge);
            if let (Edge::Unasked, Some(node)) = (&self.edges[edge], cache.child(parent, symbol)) {
                let alike = |&state: &State| !cache.apart(node, self.basis[state]);
                let candidates = (0..self.basis.len()).filter(alike).collect();
                self.edges[edge] = Edge::Frontier { node, candidates };
            }
        }
    }

    fn sift_along(&mut self, word: &[Symbol]) {
        let cache = &self.teacher.cache;
        let mut below_state: Vec<&[Symbol]> = vec![&[]; self.basis.len()];
        let (mut state, mut rest, mut last_edge) = (START, word, None);
        while let Some((&symbol, tail)) = rest.split_first() {
            below_state[state] = rest;
            rest = tail;
            let edge = state * cache.symbols + symbol;
            last_edge = Some(edge);
            let Edge::Basis(next) = self.edges[edge] else { break };
            state = next;
        }
        for (index, edge) in self.edges.iter_mut().enumerate() {
            let Edge::Frontier { node, candidates } = edge else { continue };
            let below_edge = if Some(index) == last_edge { rest } else { &[] };
            candidates.retain(|&state| {
                let separates = |word| cache.separates(word, *node, self.basis[state]);
                !separates(below_state[state]) && !separates(below_edge)
            });
        }
    }

    /// Asks until a child of the basis is apart from its one candidate, by binary search.
    ///
    /// Invariant: `witness` separates the node of `word` from the state that the hypothesis gives
    /// it. The part of `word` beyond the basis halves each time.
    fn refute(&mut self, hypothesis: &TransitionTable, mut word: Word) -> Result<(), GaveUp> {
        let mut witness = word.split_off(word.len() - 1);
        loop {
            let cache = &self.teacher.cache;
            let in_basis = cache.along(ROOT, &word).take_while(|node| self.basis.contains(node));
            let frontier = in_basis.count() + 1;
            if word.len() <= frontier {
                return Ok(());
            }
            let (head, tail) = word.split_at((frontier + word.len()) / 2);
            let node = self.teacher.descend(ROOT, head)?;
            let twin = self.basis[hypothesis.after(START, head)];
            let longer = [tail, &witness].concat();
            self.teacher.descend(twin, &longer)?;
            if self.teacher.cache.separates(&longer, node, twin) {
                (word, witness) = (head.to_vec(), longer);
            } else {
                word = [&self.teacher.cache.word(twin), tail].concat();
            }
        }
    }
}

impl Edge {
    fn target(&self) -> Option<State> {
        match self {
            Self::Frontier { candidates, .. } if candidates.len() == 1 => Some(candidates[0]),
            Self::Basis(state) => Some(*state),
            _ => None,
        }
    }
}
