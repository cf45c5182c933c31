//! Words with a wanted output, as a proptest strategy.
//!
//! Any word is drawn and then mended, so proptest's own shrinking of vectors applies and nothing
//! is filtered out. Mending leaves a wanted word as it is, so each of them can be drawn.

use proptest::collection::vec;
use proptest::strategy::Strategy;

use super::table::{Routes, START, TransitionTable, Word};

/// `None` if no word of at most `max_length` symbols has a wanted output.
pub(super) fn words(
    table: TransitionTable,
    routes: Routes,
    max_length: usize,
) -> Option<impl Strategy<Value = Word>> {
    let mut shortest = Word::new();
    routes.complete(&table, &mut shortest);
    (routes.wants(table.output(&shortest)) && shortest.len() <= max_length).then(|| {
        vec(0..table.symbols, 0..=max_length)
            .prop_map(move |drawn| mend(&table, &routes, max_length, &drawn))
    })
}

/// Invariant: the word so far can be completed within `max_length`.
fn mend(table: &TransitionTable, routes: &Routes, max_length: usize, drawn: &[usize]) -> Word {
    let mut word = Word::new();
    let mut state = START;
    for &choice in drawn {
        let fits = |&symbol: &usize| {
            routes.remaining(table.step(state, symbol)).is_some_and(|n| word.len() + n < max_length)
        };
        let Some(symbol) = (choice..table.symbols).chain(0..choice).find(fits) else { break };
        word.push(symbol);
        state = table.step(state, symbol).next;
    }
    routes.complete(table, &mut word);
    word
}
