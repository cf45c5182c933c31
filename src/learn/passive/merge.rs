//! Blue-fringe state merging.
//!
//! Source: EDSM (Lang, Pearlmutter and Price, "Results of the Abbadingo One DFA Learning
//! Competition"). Red nodes are states of the DFA, and their other children are blue. A blue node
//! that fits no red one turns red; otherwise the merge with the most evidence is made.
//! Invariant: each blue node is the root of a tree, and all certain examples keep their labels.
//! Cost: for each merge, one trial fold for each pair of red and blue that has not yet failed.
//! Weakness: it is greedy. With sparse examples an early wrong merge spoils the rest.

use super::evidence::MergeEvidence;
use super::prefix_tree::{NO_NODE, PrefixNode, PrefixTree, ROOT, Votes};
use crate::learn::table::{Transition, TransitionTable};

/// An edge from a red node, and the red nodes that its blue target may still merge with.
struct FringeEdge {
    edge: usize,
    partners: Vec<PrefixNode>,
    /// How many of the red nodes have been made partners, if only for a while.
    offered: usize,
    /// How many partners have been tried since the last merge, and the best of them.
    tried: usize,
    best: Option<(i64, PrefixNode)>,
}

pub(super) struct Merger {
    tree: PrefixTree,
    noise: f64,
    reds: Vec<PrefixNode>,
    fringe: Vec<FringeEdge>,
    /// Scratch for a fold: the pairs left to do, and how to take it back.
    pairs: Vec<(PrefixNode, PrefixNode)>,
    old_edges: Vec<(usize, PrefixNode)>,
    old_labels: Vec<(PrefixNode, Votes)>,
}

impl Merger {
    pub(super) fn new(tree: PrefixTree, noise: f64) -> Self {
        let mut merger = Self {
            tree,
            noise,
            reds: Vec::new(),
            fringe: Vec::new(),
            pairs: Vec::new(),
            old_edges: Vec::new(),
            old_labels: Vec::new(),
        };
        merger.promote(ROOT);
        merger
    }

    /// The DFA, with outputs 0 for rejected and 1 for accepted, unless it needs more than
    /// `max_states` and a dead state. What the examples leave open is rejected. `vetoed` lists, by
    /// their turn, the choices of a merge that are not to be followed.
    pub(super) fn run(mut self, max_states: usize, vetoed: &[usize]) -> Option<TransitionTable> {
        let mut choices = 0..;
        while self.reds.len() <= max_states {
            let mut best: Option<(i64, usize, PrefixNode)> = None;
            let mut isolated = None;
            for index in 0..self.fringe.len() {
                if !self.is_blue(self.tree.next[self.fringe[index].edge]) {
                    continue;
                }
                let Some((score, red)) = self.best_partner(index) else {
                    isolated = Some(index);
                    break;
                };
                if best.is_none_or(|best| score > best.0) {
                    best = Some((score, index, red));
                }
            }
            if let Some(index) = isolated {
                let blue = self.fringe.remove(index);
                self.promote(self.tree.next[blue.edge]);
            } else if let Some((_, index, red)) = best {
                if choices.next().is_some_and(|choice| vetoed.contains(&choice)) {
                    let blue = &mut self.fringe[index];
                    blue.partners.retain(|&partner| partner != red);
                    (blue.tried, blue.best) = (0, None);
                    continue;
                }
                let blue = self.fringe.remove(index);
                self.fold(blue.edge, red);
                self.fringe.iter_mut().for_each(|blue| (blue.tried, blue.best) = (0, None));
            } else {
                return Some(self.table());
            }
        }
        None
    }

    /// Where failure is final, only nodes known to be alive become states. The others stay in the
    /// tree, where they still forbid merges, and end up in the dead state.
    fn is_blue(&self, node: PrefixNode) -> bool {
        node != NO_NODE && self.is_alive(node)
    }

    fn is_alive(&self, node: PrefixNode) -> bool {
        !self.tree.failure_is_final || self.tree.labels[node as usize].accepts()
    }

    fn promote(&mut self, node: PrefixNode) {
        self.reds.push(node);
        self.fringe.extend((0..self.tree.symbols).map(|symbol| FringeEdge {
            edge: self.tree.edge(node, symbol),
            partners: Vec::new(),
            offered: 0,
            tried: 0,
            best: None,
        }));
    }

    /// Merges only add examples to a node, so a partner that fails once is dropped for good. With
    /// noise that is a shortcut, since more examples might have let it pass.
    fn best_partner(&mut self, index: usize) -> Option<(i64, PrefixNode)> {
        let blue = &mut self.fringe[index];
        blue.partners.extend(&self.reds[blue.offered..]);
        blue.offered = self.reds.len();
        let edge = blue.edge;
        while let Some(&red) = self.fringe[index].partners.get(self.fringe[index].tried) {
            let score = self.fold(edge, red).and_then(|evidence| evidence.score(self.noise));
            self.undo();
            let blue = &mut self.fringe[index];
            let Some(score) = score else {
                blue.partners.remove(blue.tried);
                continue;
            };
            blue.tried += 1;
            if blue.best.is_none_or(|best| score > best.0) {
                blue.best = Some((score, red));
            }
        }
        self.fringe[index].best
    }

    /// Points `edge` at `red`, and folds the tree that hung there into the rest.
    fn fold(&mut self, edge: usize, red: PrefixNode) -> Option<MergeEvidence> {
        let PrefixTree { symbols, next, labels, .. } = &mut self.tree;
        let (symbols, next, labels) = (*symbols, &mut next[..], &mut labels[..]);
        self.old_labels.clear();
        self.old_edges.clear();
        self.old_edges.push((edge, next[edge]));
        self.pairs.clear();
        self.pairs.push((red, next[edge]));
        next[edge] = red;

        let mut evidence = MergeEvidence::default();
        while let Some((kept, gone)) = self.pairs.pop() {
            let (old, added) = (labels[kept as usize], labels[gone as usize]);
            if added.margin != 0 || added.certain != 0 {
                labels[kept as usize] = old.join(added)?;
                self.old_labels.push((kept, old));
                evidence.add(old, added);
            }
            for symbol in 0..symbols {
                let child = next[gone as usize * symbols + symbol];
                if child == NO_NODE {
                    continue;
                }
                let edge = kept as usize * symbols + symbol;
                if next[edge] == NO_NODE {
                    next[edge] = child;
                    self.old_edges.push((edge, NO_NODE));
                } else {
                    self.pairs.push((next[edge], child));
                }
            }
        }
        Some(evidence)
    }

    fn undo(&mut self) {
        while let Some((edge, node)) = self.old_edges.pop() {
            self.tree.next[edge] = node;
        }
        while let Some((node, label)) = self.old_labels.pop() {
            self.tree.labels[node as usize] = label;
        }
    }

    fn table(&self) -> TransitionTable {
        let PrefixTree { symbols, next, labels, .. } = &self.tree;
        let dead = Transition { output: 0, next: self.reds.len() };
        let mut entering = vec![dead; labels.len()];
        for (state, &red) in self.reds.iter().enumerate().filter(|&(_, &red)| self.is_alive(red)) {
            let output = usize::from(labels[red as usize].accepts());
            entering[red as usize] = Transition { output, next: state };
        }
        let mut steps = vec![dead; (self.reds.len() + 1) * symbols];
        for (state, &red) in self.reds.iter().enumerate().filter(|&(_, &red)| self.is_alive(red)) {
            for symbol in 0..*symbols {
                if let Some(&step) = entering.get(next[self.tree.edge(red, symbol)] as usize) {
                    steps[state * symbols + symbol] = step;
                }
            }
        }
        TransitionTable { symbols: *symbols, empty: Some(entering[ROOT as usize].output), steps }
    }
}
