//! Adaptive experiments that tell cached nodes apart.
//!
//! Source: the adaptive distinguishing sequences of L#. Each symbol is chosen to rule out the most
//! candidates in expectation, going by the answers in the cache.
//! Invariant: whatever the code answers, an experiment rules out at least one candidate.
//! Cost: the cached paths that two or more candidates share. In a deep machine those are very many,
//! so after a budget of nodes only symbols that split the candidates at once are followed.

use itertools::Itertools;

use super::answer_tree::{AnswerNode, AnswerTree};
use crate::learn::table::{Output, Symbol};

const BUDGET: usize = 10_000;

pub(super) struct Experiment {
    pub(super) symbol: Symbol,
    /// How to go on after the outputs that leave several candidates.
    then: Vec<(Output, Experiment)>,
    ruled_out: f64,
}

impl Experiment {
    /// `None` if no two of the `candidates` are apart.
    pub(super) fn plan(cache: &AnswerTree, candidates: &[AnswerNode]) -> Option<Self> {
        Self::search(cache, candidates, true, &mut { BUDGET })
    }

    /// The search goes on past the budget while an experiment is `needed` and none is found.
    fn search(
        cache: &AnswerTree,
        nodes: &[AnswerNode],
        needed: bool,
        budget: &mut usize,
    ) -> Option<Self> {
        let mut best: Option<Self> = None;
        let mut children = Vec::new();
        for symbol in 0..cache.symbols {
            children.clear();
            children.extend(nodes.iter().filter_map(|&node| cache.child(node, symbol)));
            if children.len() < 2 {
                continue;
            }
            *budget = budget.saturating_sub(children.len());
            let splits = !children.iter().map(|&child| cache.output(child)).all_equal();
            let needed = needed && best.is_none() && !splits;
            if *budget == 0 && !splits && !needed {
                continue;
            }
            children.sort_by_key(|&child| cache.output(child));
            let mut experiment = Self { symbol, then: Vec::new(), ruled_out: 0.0 };
            for alike in children.chunk_by(|&a, &b| cache.output(a) == cache.output(b)) {
                let mut ruled_out = (children.len() - alike.len()) as f64;
                if let Some(rest) = Self::search(cache, alike, needed, budget) {
                    ruled_out += rest.ruled_out;
                    experiment.then.push((cache.output(alike[0]), rest));
                }
                experiment.ruled_out += ruled_out * alike.len() as f64 / children.len() as f64;
            }
            if experiment.ruled_out > best.as_ref().map_or(0.0, |best| best.ruled_out) {
                best = Some(experiment);
            }
        }
        best
    }

    pub(super) fn after(self, output: Output) -> Option<Self> {
        self.then.into_iter().find(|(expected, _)| *expected == output).map(|(_, rest)| rest)
    }
}
