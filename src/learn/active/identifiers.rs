//! For each state, a few words that tell it from all others.
//!
//! The states are split into ever smaller blocks. A block lengthens its last word while that
//! still leads its states to different places, and else starts a new one, so most states need
//! only one or two words.
//! Invariant: any two states have words with a common prefix that separates them. That is what
//! makes the identifiers harmonised, and the conformance tests complete.
//! Cost: O(k n² + n³) for n states and k symbols.

use std::collections::VecDeque;

use itertools::Itertools;

use crate::learn::table::{State, Symbol, TransitionTable, Word};

/// No two states of `table` may be equivalent.
pub(super) fn identifiers(table: &TransitionTable) -> Vec<Vec<Word>> {
    let separators = Separators::new(table);
    let mut identifiers = vec![Vec::new(); table.states()];
    // A block pairs each of its states with where the last of the block's words leads it.
    let all = (0..table.states()).map(|state| (state, state)).collect_vec();
    let mut blocks = vec![(all, vec![Word::new()])];
    while let Some((mut block, mut words)) = blocks.pop() {
        if let [(state, _)] = block[..] {
            identifiers[state] = words;
            continue;
        }
        if block.iter().map(|&(_, now)| now).all_equal() {
            block.iter_mut().for_each(|(state, now)| *now = *state);
            words.push(Word::new());
        }
        let more = separators.splitter(&block.iter().map(|&(_, now)| now).unique().collect_vec());
        words.last_mut().expect("a block has a word").extend(&more);

        let answered = block.into_iter().map(|(state, mut now)| {
            let step = |&symbol: &Symbol| {
                let step = table.step(now, symbol);
                now = step.next;
                step.output
            };
            (more.iter().map(step).collect_vec(), (state, now))
        });
        for alike in answered.sorted().collect_vec().chunk_by(|a, b| a.0 == b.0) {
            blocks.push((alike.iter().map(|(_, pair)| *pair).collect(), words.clone()));
        }
    }
    identifiers
}

/// The shortest word that separates each pair of states.
struct Separators<'a> {
    table: &'a TransitionTable,
    /// By pair: the word's length and first symbol.
    first: Vec<Option<(usize, Symbol)>>,
}

impl<'a> Separators<'a> {
    /// Searches breadth first, backwards from the pairs that one symbol separates.
    fn new(table: &'a TransitionTable) -> Self {
        let (states, symbols) = (table.states(), table.symbols);
        let mut sources = vec![Vec::new(); states * symbols];
        for (state, symbol, step) in table.transitions() {
            sources[step.next * symbols + symbol].push(state);
        }
        let mut first = vec![None; states * states];
        let mut queue = VecDeque::new();
        for (a, b) in (0..states).cartesian_product(0..states) {
            let differs =
                |&symbol: &Symbol| table.step(a, symbol).output != table.step(b, symbol).output;
            if let Some(symbol) = (0..symbols).find(differs) {
                first[a * states + b] = Some((1, symbol));
                queue.push_back((a, b, 1));
            }
        }
        while let Some((a, b, length)) = queue.pop_front() {
            for symbol in 0..symbols {
                for &a in &sources[a * symbols + symbol] {
                    for &b in &sources[b * symbols + symbol] {
                        if first[a * states + b].is_none() {
                            first[a * states + b] = Some((length + 1, symbol));
                            queue.push_back((a, b, length + 1));
                        }
                    }
                }
            }
        }
        Self { table, first }
    }

    fn between(&self, a: State, b: State) -> (usize, Symbol) {
        self.first[a * self.table.states() + b].expect("no two states are equivalent")
    }

    /// A short word on which two or more different `states` do not all agree.
    fn splitter(&self, states: &[State]) -> Word {
        let steps = |symbol| states.iter().map(move |&state| self.table.step(state, symbol));
        let outputs = |symbol| steps(symbol).map(|step| step.output).unique().count();
        // States that a symbol merges, with the same output, will need another word.
        let kept = |symbol| steps(symbol).map(|step| (step.output, step.next)).unique().count();
        let splitting = (0..self.table.symbols).filter(|&symbol| outputs(symbol) > 1);
        if let Some(symbol) = splitting.max_by_key(|&symbol| (kept(symbol), outputs(symbol))) {
            return vec![symbol];
        }
        let mut a = states[0];
        let nearest = states[1..].iter().min_by_key(|&&b| self.between(a, b));
        let mut b = *nearest.expect("there are two states");
        let (length, _) = self.between(a, b);
        let step = |_| {
            let (_, symbol) = self.between(a, b);
            (a, b) = (self.table.step(a, symbol).next, self.table.step(b, symbol).next);
            symbol
        };
        (0..length).map(step).collect()
    }
}
