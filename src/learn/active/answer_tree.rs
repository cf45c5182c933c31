//! Every answer that the learner has had, as a tree of sequences.

use crate::learn::table::{Output, Symbol, Word};

pub(super) type AnswerNode = usize;

/// The empty sequence. It is nobody's child, so it also marks a missing one.
pub(super) const ROOT: AnswerNode = 0;

struct LastAnswer {
    parent: AnswerNode,
    symbol: Symbol,
    output: Output,
}

pub(super) struct AnswerTree {
    pub(super) symbols: usize,
    entries: Vec<LastAnswer>,
    /// Node by node, then symbol by symbol.
    children: Vec<AnswerNode>,
}

impl AnswerTree {
    pub(super) fn new(symbols: usize) -> Self {
        let root = LastAnswer { parent: ROOT, symbol: 0, output: 0 };
        Self { symbols, entries: vec![root], children: vec![ROOT; symbols] }
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn child(&self, node: AnswerNode, symbol: Symbol) -> Option<AnswerNode> {
        match self.children[node * self.symbols + symbol] {
            ROOT => None,
            child => Some(child),
        }
    }

    /// The output of the last symbol of a node other than the root.
    pub(super) fn output(&self, node: AnswerNode) -> Output {
        self.entries[node].output
    }

    pub(super) fn insert(
        &mut self,
        parent: AnswerNode,
        symbol: Symbol,
        output: Output,
    ) -> AnswerNode {
        let node = self.len();
        self.entries.push(LastAnswer { parent, symbol, output });
        self.children[parent * self.symbols + symbol] = node;
        self.children.resize(self.children.len() + self.symbols, ROOT);
        node
    }

    pub(super) fn word(&self, mut node: AnswerNode) -> Word {
        let mut word = Word::new();
        while node != ROOT {
            word.push(self.entries[node].symbol);
            node = self.entries[node].parent;
        }
        word.reverse();
        word
    }

    /// The nodes along `word` below `node`, as far as they are known.
    pub(super) fn along(
        &self,
        node: AnswerNode,
        word: &[Symbol],
    ) -> impl Iterator<Item = AnswerNode> {
        word.iter().scan(node, |node, &symbol| {
            *node = self.child(*node, symbol)?;
            Some(*node)
        })
    }

    /// Whether `word` is known to give different outputs after the two nodes.
    pub(super) fn separates(
        &self,
        word: &[Symbol],
        mut left: AnswerNode,
        mut right: AnswerNode,
    ) -> bool {
        for &symbol in word {
            let (Some(l), Some(r)) = (self.child(left, symbol), self.child(right, symbol)) else {
                break;
            };
            if self.output(l) != self.output(r) {
                return true;
            }
            (left, right) = (l, r);
        }
        false
    }

    /// Whether any word is known to separate the two nodes, which proves them different states.
    pub(super) fn apart(&self, left: AnswerNode, right: AnswerNode) -> bool {
        let mut pairs = vec![(left, right)];
        while let Some((left, right)) = pairs.pop() {
            for symbol in 0..self.symbols {
                if let (Some(l), Some(r)) = (self.child(left, symbol), self.child(right, symbol)) {
                    if self.output(l) != self.output(r) {
                        return true;
                    }
                    pairs.push((l, r));
                }
            }
        }
        false
    }
}
