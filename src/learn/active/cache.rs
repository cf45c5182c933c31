//! Every answer that the learner has had, as a tree of sequences.

use crate::learn::table::{Output, Symbol, Word};

pub(super) type Node = usize;

/// The empty sequence. It is nobody's child, so it also marks a missing one.
pub(super) const ROOT: Node = 0;

struct Entry {
    parent: Node,
    symbol: Symbol,
    output: Output,
}

pub(super) struct Cache {
    pub(super) symbols: usize,
    entries: Vec<Entry>,
    /// Node by node, then symbol by symbol.
    children: Vec<Node>,
}

impl Cache {
    pub(super) fn new(symbols: usize) -> Self {
        let root = Entry { parent: ROOT, symbol: 0, output: 0 };
        Self { symbols, entries: vec![root], children: vec![ROOT; symbols] }
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn child(&self, node: Node, symbol: Symbol) -> Option<Node> {
        match self.children[node * self.symbols + symbol] {
            ROOT => None,
            child => Some(child),
        }
    }

    /// The output of the last symbol of a node other than the root.
    pub(super) fn output(&self, node: Node) -> Output {
        self.entries[node].output
    }

    pub(super) fn insert(&mut self, parent: Node, symbol: Symbol, output: Output) -> Node {
        let node = self.len();
        self.entries.push(Entry { parent, symbol, output });
        self.children[parent * self.symbols + symbol] = node;
        self.children.resize(self.children.len() + self.symbols, ROOT);
        node
    }

    pub(super) fn word(&self, mut node: Node) -> Word {
        let mut word = Word::new();
        while node != ROOT {
            word.push(self.entries[node].symbol);
            node = self.entries[node].parent;
        }
        word.reverse();
        word
    }

    /// The nodes along `word` below `node`, as far as they are known.
    pub(super) fn along(&self, node: Node, word: &[Symbol]) -> impl Iterator<Item = Node> {
        word.iter().scan(node, |node, &symbol| {
            *node = self.child(*node, symbol)?;
            Some(*node)
        })
    }

    /// Whether `word` is known to give different outputs after the two nodes.
    pub(super) fn separates(&self, word: &[Symbol], mut left: Node, mut right: Node) -> bool {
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
    pub(super) fn apart(&self, left: Node, right: Node) -> bool {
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
