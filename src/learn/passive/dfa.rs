//! From examples to one DFA.
//!
//! The first merges rest on the least evidence, and a wrong one shows as a DFA too large to be a
//! real summary of its examples. In that case each of them is vetoed in turn, and a veto is kept if
//! the DFA gets smaller.

use itertools::Itertools;

use super::merge::Merger;
use super::prefix_tree::PrefixTree;
use crate::learn::table::{START, Transition, TransitionTable};

/// The output of a DFA that accepts. One that rejects gives 0.
pub(super) const ACCEPTED: usize = 1;

/// Merging takes time cubic in the states, and a DFA this large has found no pattern.
pub(super) const MAX_STATES: usize = 1_000;
const MAX_RETRIES: usize = 10;

/// `None` past [`MAX_STATES`].
pub(super) fn infer(tree: &PrefixTree, noise: f64) -> Option<TransitionTable> {
    let attempt = |limit, vetoed: &[usize]| Merger::new(tree.clone(), noise).run(limit, vetoed);
    let labels = tree.labels.iter().filter(|label| label.margin != 0).count();
    let mut best = attempt(MAX_STATES, &[])?;
    let mut vetoed = Vec::new();
    for turn in 0..MAX_RETRIES.min(MAX_STATES / best.states()) {
        if 2 * bits(&best) <= labels {
            break;
        }
        vetoed.push(turn);
        // One state fewer, and the limit leaves out the dead state.
        match attempt(best.states() - 2, &vetoed) {
            Some(smaller) => best = smaller,
            None => vetoed.truncate(vetoed.len() - 1),
        }
    }
    Some(minimal(&best.renumbered()))
}

/// Roughly how many bits single out a DFA of this size.
fn bits(dfa: &TransitionTable) -> usize {
    dfa.states() * (dfa.states().ilog2() as usize * (dfa.symbols - 1) + 2)
}

/// Moore's partition refinement. All states of `dfa` must be reachable.
fn minimal(dfa: &TransitionTable) -> TransitionTable {
    let mut class = vec![0; dfa.states()];
    class[START] = dfa.empty.unwrap_or(0);
    dfa.steps.iter().for_each(|step| class[step.next] = step.output);
    let mut classes = 0;
    loop {
        let row = |state| (0..dfa.symbols).map(move |symbol| dfa.step(state, symbol));
        let signature =
            |state| (class[state], row(state).map(|step| class[step.next]).collect_vec());
        let members = (0..dfa.states()).into_group_map_by(|&state| signature(state));
        let members = members.into_values().sorted().collect_vec();
        for (number, states) in members.iter().enumerate() {
            states.iter().for_each(|&state| class[state] = number);
        }
        if std::mem::replace(&mut classes, members.len()) == members.len() {
            let steps = members.iter().flat_map(|states| row(states[0]));
            let steps = steps.map(|step| Transition { next: class[step.next], ..step }).collect();
            return TransitionTable { steps, ..*dfa }.renumbered();
        }
    }
}
