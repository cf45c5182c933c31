//! Runs the code for the learner: from the cache where possible, and watching for two answers.

use std::collections::VecDeque;

use super::answer_tree::{AnswerNode, AnswerTree, ROOT};
use crate::learn::table::{Output, START, Symbol, TransitionTable, Word};

/// The code under test, on indices.
pub(super) trait CodeUnderTest {
    /// Returns to the empty sequence.
    fn restart(&mut self);

    /// Appends a symbol. Returns the new output if the code gives it unasked.
    fn push(&mut self, symbol: Symbol) -> Option<Output>;

    /// The output of the sequence so far, for code that has to be asked. Other code gives none.
    fn ask(&mut self) -> Option<Output>;

    /// How often the code has been started afresh.
    fn runs(&self) -> u64;
}

/// Why learning ends without a machine.
pub(super) enum GaveUp {
    TwoAnswers(Word, [Output; 2]),
    /// The state limit, with a word that reaches one state more.
    TooManyStates(Word),
    Error(crate::Error),
}

pub(super) struct Teacher<'a> {
    system: &'a mut dyn CodeUnderTest,
    pub(super) cache: AnswerTree,
    pub(super) empty: Option<Output>,
    /// The node at which the system stands, so that a longer query goes on without a restart.
    live: Option<AnswerNode>,
    /// Runs spent on conformance tests.
    pub(super) tests: u64,
}

impl<'a> Teacher<'a> {
    pub(super) fn new(system: &'a mut dyn CodeUnderTest, symbols: usize) -> Self {
        let empty = system.ask();
        Self { system, cache: AnswerTree::new(symbols), empty, live: None, tests: 0 }
    }

    /// The child of `node`, from the cache or else from the code.
    pub(super) fn child(&mut self, node: AnswerNode, symbol: Symbol) -> Result<AnswerNode, GaveUp> {
        if let Some(child) = self.cache.child(node, symbol) {
            return Ok(child);
        }
        if self.live != Some(node) {
            self.replay(node)?;
        }
        let output = self.observe(symbol);
        let child = self.cache.insert(node, symbol, output);
        self.live = Some(child);
        Ok(child)
    }

    pub(super) fn descend(
        &mut self,
        node: AnswerNode,
        word: &[Symbol],
    ) -> Result<AnswerNode, GaveUp> {
        word.iter().try_fold(node, |node, &symbol| self.child(node, symbol))
    }

    /// Runs `word`, and returns the prefix that ends where the code is first seen to depart from
    /// `hypothesis`, which has to agree with the cache. The code is not asked about the first
    /// `skipped` symbols. Only failed tests are cached, so memory does not grow with their number.
    pub(super) fn test(
        &mut self,
        hypothesis: &TransitionTable,
        word: &[Symbol],
        skipped: usize,
    ) -> Result<Option<Word>, GaveUp> {
        let known = self.cache.along(ROOT, word).count().max(skipped);
        if known == word.len() {
            return Ok(None);
        }
        let runs = self.system.runs();
        self.live = None;
        self.system.restart();
        let mut state = START;
        let departure = word.iter().enumerate().find_map(|(index, &symbol)| {
            let step = hypothesis.step(state, symbol);
            state = step.next;
            let seen =
                if index < known { self.system.push(symbol) } else { Some(self.observe(symbol)) };
            seen.filter(|&seen| seen != step.output).map(|seen| (&word[..=index], seen))
        });
        self.tests += self.system.runs() - runs;

        let Some((prefix, seen)) = departure else { return Ok(None) };
        let node = self.descend(ROOT, prefix)?;
        self.confirm(node, Some(seen))?;
        Ok(Some(prefix.to_vec()))
    }

    /// A shortest cached word whose output the hypothesis gets wrong.
    pub(super) fn departure(&self, hypothesis: &TransitionTable) -> Option<Word> {
        let cache = &self.cache;
        let mut queue = VecDeque::from([(ROOT, START)]);
        while let Some((node, state)) = queue.pop_front() {
            for symbol in 0..cache.symbols {
                let Some(child) = cache.child(node, symbol) else { continue };
                let step = hypothesis.step(state, symbol);
                if cache.output(child) != step.output {
                    return Some(cache.word(child));
                }
                queue.push_back((child, step.next));
            }
        }
        None
    }

    /// Asks everything in the cache once more. Code that answers unasked needs none of this,
    /// since each of its runs has repeated earlier answers.
    pub(super) fn recheck(&mut self) -> Result<(), GaveUp> {
        let Some(empty) = self.empty else { return Ok(()) };
        self.live = None;
        self.system.restart();
        if let Some(again) = self.system.ask().filter(|&again| again != empty) {
            return Err(GaveUp::TwoAnswers(Word::new(), [empty, again]));
        }
        (ROOT + 1..self.cache.len()).try_for_each(|node| {
            self.replay(node)?;
            let again = self.system.ask();
            self.confirm(node, again)
        })
    }

    fn observe(&mut self, symbol: Symbol) -> Output {
        let output = self.system.push(symbol).or_else(|| self.system.ask());
        output.expect("code answers either unasked or when asked")
    }

    fn replay(&mut self, node: AnswerNode) -> Result<(), GaveUp> {
        self.system.restart();
        let word = self.cache.word(node);
        for (&symbol, node) in word.iter().zip(self.cache.along(ROOT, &word)) {
            let again = self.system.push(symbol);
            self.confirm(node, again)?;
        }
        Ok(())
    }

    fn confirm(&self, node: AnswerNode, again: Option<Output>) -> Result<(), GaveUp> {
        let first = self.cache.output(node);
        match again {
            Some(again) if again != first => {
                Err(GaveUp::TwoAnswers(self.cache.word(node), [first, again]))
            }
            _ => Ok(()),
        }
    }
}
