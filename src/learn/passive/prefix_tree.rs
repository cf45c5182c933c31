//! Examples as a tree of prefixes, which merging folds into a DFA.

use crate::learn::table::{Symbol, Word};

pub(super) type PrefixNode = u32;

pub(super) const ROOT: PrefixNode = 0;
pub(super) const NO_NODE: PrefixNode = PrefixNode::MAX;

pub(super) struct EncodedExample {
    pub(super) word: Word,
    pub(super) accepted: bool,
    /// Whether the DFA has to agree with the label, rather than count it as one vote.
    pub(super) certain: bool,
}

/// What the examples that end in a node say of it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Votes {
    /// Accepted examples less rejected ones.
    pub(super) margin: i32,
    /// 1 for a certain example that is accepted, -1 for one that is rejected, else 0.
    pub(super) certain: i32,
}

impl Votes {
    fn of(accepted: bool, certain: bool) -> Self {
        let sign = if accepted { 1 } else { -1 };
        Self { margin: sign, certain: if certain { sign } else { 0 } }
    }

    /// `None` if certain examples conflict.
    pub(super) fn join(self, other: Self) -> Option<Self> {
        (self.certain * other.certain >= 0).then(|| Self {
            margin: self.margin + other.margin,
            certain: (self.certain + other.certain).signum(),
        })
    }

    pub(super) fn accepts(self) -> bool {
        if self.certain == 0 { self.margin > 0 } else { self.certain > 0 }
    }
}

#[derive(Clone)]
pub(super) struct PrefixTree {
    pub(super) symbols: usize,
    /// Node by node, then symbol by symbol.
    pub(super) next: Vec<PrefixNode>,
    pub(super) labels: Vec<Votes>,
    pub(super) failure_is_final: bool,
}

impl PrefixTree {
    /// Fails with a rejected example, and the accepted one that contradicts it.
    pub(super) fn new(
        symbols: usize,
        examples: &[EncodedExample],
        failure_is_final: bool,
    ) -> Result<Self, [&Word; 2]> {
        let labels = vec![Votes::default()];
        let mut tree = Self { symbols, next: vec![NO_NODE; symbols], labels, failure_is_final };
        for example in examples.iter().filter(|example| example.accepted) {
            let end = tree.insert(example);
            tree.mark(end, example);
        }
        for example in examples.iter().filter(|example| !example.accepted) {
            let end = tree.insert(example);
            if tree.labels[end as usize].accepts() {
                let contradicts = |other: &&EncodedExample| {
                    let implies = failure_is_final && other.word.starts_with(&example.word);
                    other.accepted && (implies || other.word == example.word)
                };
                let other = examples.iter().find(contradicts).expect("an example gave the label");
                return Err([&example.word, &other.word]);
            }
            tree.mark(end, example);
        }
        Ok(tree)
    }

    pub(super) fn edge(&self, node: PrefixNode, symbol: Symbol) -> usize {
        node as usize * self.symbols + symbol
    }

    fn insert(&mut self, example: &EncodedExample) -> PrefixNode {
        example.word.iter().fold(ROOT, |node, &symbol| {
            if self.failure_is_final && example.accepted {
                self.mark(node, example);
            }
            let edge = self.edge(node, symbol);
            if self.next[edge] == NO_NODE {
                self.next[edge] = self.labels.len() as PrefixNode;
                self.labels.push(Votes::default());
                self.next.resize(self.next.len() + self.symbols, NO_NODE);
            }
            self.next[edge]
        })
    }

    /// A sequence has one vote, however often it is given or implied.
    fn mark(&mut self, node: PrefixNode, example: &EncodedExample) {
        let label = &mut self.labels[node as usize];
        *label = Votes::of(example.accepted, example.certain || label.certain != 0);
    }
}
