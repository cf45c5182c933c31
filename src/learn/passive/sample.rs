//! Examples as a tree of prefixes, which merging folds into a DFA.

use crate::learn::table::{Symbol, Word};

pub(super) type Node = u32;

pub(super) const ROOT: Node = 0;
pub(super) const NO_NODE: Node = Node::MAX;

pub(super) struct Example {
    pub(super) word: Word,
    pub(super) accepted: bool,
    /// Whether the DFA has to agree with the label, rather than count it as one vote.
    pub(super) certain: bool,
}

/// What the examples that end in a node say of it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Label {
    /// Accepted examples less rejected ones.
    pub(super) margin: i32,
    /// 1 for a certain example that is accepted, -1 for one that is rejected, else 0.
    pub(super) certain: i32,
}

impl Label {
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
pub(super) struct Sample {
    pub(super) symbols: usize,
    /// Node by node, then symbol by symbol.
    pub(super) next: Vec<Node>,
    pub(super) labels: Vec<Label>,
    pub(super) failure_is_final: bool,
}

impl Sample {
    /// Fails with a rejected example, and the accepted one that contradicts it.
    pub(super) fn new(
        symbols: usize,
        examples: &[Example],
        failure_is_final: bool,
    ) -> Result<Self, [&Word; 2]> {
        let labels = vec![Label::default()];
        let mut sample = Self { symbols, next: vec![NO_NODE; symbols], labels, failure_is_final };
        for example in examples.iter().filter(|example| example.accepted) {
            let end = sample.insert(example);
            sample.mark(end, example);
        }
        for example in examples.iter().filter(|example| !example.accepted) {
            let end = sample.insert(example);
            if sample.labels[end as usize].accepts() {
                let contradicts = |other: &&Example| {
                    let implies = failure_is_final && other.word.starts_with(&example.word);
                    other.accepted && (implies || other.word == example.word)
                };
                let other = examples.iter().find(contradicts).expect("an example gave the label");
                return Err([&example.word, &other.word]);
            }
            sample.mark(end, example);
        }
        Ok(sample)
    }

    pub(super) fn edge(&self, node: Node, symbol: Symbol) -> usize {
        node as usize * self.symbols + symbol
    }

    fn insert(&mut self, example: &Example) -> Node {
        example.word.iter().fold(ROOT, |node, &symbol| {
            if self.failure_is_final && example.accepted {
                self.mark(node, example);
            }
            let edge = self.edge(node, symbol);
            if self.next[edge] == NO_NODE {
                self.next[edge] = self.labels.len() as Node;
                self.labels.push(Label::default());
                self.next.resize(self.next.len() + self.symbols, NO_NODE);
            }
            self.next[edge]
        })
    }

    /// A sequence has one vote, however often it is given or implied.
    fn mark(&mut self, node: Node, example: &Example) {
        let label = &mut self.labels[node as usize];
        *label = Label::of(example.accepted, example.certain || label.certain != 0);
    }
}
