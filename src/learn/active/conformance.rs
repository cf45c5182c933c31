//! Tests of a hypothesis against the code.
//!
//! Source: the Wp method (Fujiwara and others), with harmonised state identifiers. A test reaches
//! a state, goes on with a middle part, and checks where it has arrived.
//! Guarantee: with every middle part of up to e + 1 symbols, code that passes either equals the
//! hypothesis or has more than e states more.
//! Order: short middle parts first, since their counterexamples are the easiest to learn from.
//! Then variations of the hints and random long middle parts, which find most other faults sooner
//! than the rest of the suite would.
//! Cost: about n k^(e + 1) tests for n states and k symbols, times the words in an identifier.

use std::ops::ControlFlow::{self, Break, Continue};

use covary_engine::{Error, ErrorKind, Random};

use super::hints;
use super::identifiers::identifiers;
use super::teacher::{GaveUp, Teacher};
use crate::learn::table::{State, Symbol, TransitionTable, Word};
use crate::text::{counted, grouped};

const RANDOM_TESTS_PER_TRANSITION: u64 = 100;
const SHORT_MIDDLE: usize = 2;
const LONGEST_RANDOM_MIDDLE: usize = 24;
/// The search for a second answer: how many sequences, and how long.
const SCATTERED_SEQUENCES: u64 = 250_000;
const SCATTERED_LENGTH: usize = 16;

pub(super) struct Conformance {
    pub(super) extra_states: usize,
    pub(super) max_tests: u64,
    pub(super) random_tests: Option<u64>,
    pub(super) random: Random,
    pub(super) hints: Vec<Word>,
}

impl Conformance {
    pub(super) fn counterexample(
        &mut self,
        hypothesis: &TransitionTable,
        teacher: &mut Teacher,
    ) -> Result<Option<Word>, GaveUp> {
        self.check_size(hypothesis).map_err(GaveUp::Error)?;
        let identifiers = identifiers(hypothesis);
        let mut round = TestRound { hypothesis, teacher, identifiers, word: Word::new() };
        self.run(&mut round).break_value().transpose()
    }

    fn check_size(&self, hypothesis: &TransitionTable) -> Result<(), Error> {
        let extra_states = u32::try_from(self.extra_states).unwrap_or(u32::MAX);
        // One symbol counts as two, which bounds the length of a test as well.
        let middles = (hypothesis.symbols.max(2) as u64).checked_pow(extra_states);
        let tests = middles.and_then(|middles| middles.checked_mul(hypothesis.steps.len() as u64));
        let (purpose, advice) = if tests.is_none_or(|tests| tests > self.max_tests) {
            (format!("for {}", counted(self.extra_states, "extra state")), "lower `extra_states`")
        } else if hints::tests(&self.hints, hypothesis.states(), hypothesis.symbols)
            > self.max_tests
        {
            (format!("around {}", counted(self.hints.len(), "hint")), "give fewer or shorter hints")
        } else {
            return Ok(());
        };
        let message = format!(
            "checking {} and {} {purpose} is past the limit of {} tests: {advice}, or raise \
             `max_tests`",
            counted(hypothesis.states(), "state"),
            counted(hypothesis.symbols, "symbol"),
            grouped(self.max_tests),
        );
        Err(Error::new(ErrorKind::Limit, message))
    }

    fn run(&mut self, round: &mut TestRound) -> TestFlow {
        let access = round.hypothesis.access();
        let longest = self.extra_states + 1;
        (0..=longest.min(SHORT_MIDDLE)).try_for_each(|length| round.level(&access, length))?;

        let symbols = round.hypothesis.symbols;
        let edits = self.hints.iter().flat_map(|hint| hints::edits(hint, symbols));
        for word in edits.chain(hints::endings(&self.hints, &access, symbols)) {
            round.compare(&word, word.len().saturating_sub(1))?;
        }

        let by_size = RANDOM_TESTS_PER_TRANSITION * round.hypothesis.steps.len() as u64;
        for _ in 0..self.random_tests.unwrap_or(by_size) {
            let (state, word) = &access[self.random.below(access.len())];
            round.word.clone_from(word);
            round.wander(*state, &mut self.random)?;
        }
        (SHORT_MIDDLE + 1..=longest).try_for_each(|length| round.level(&access, length))?;

        // A number of random tests that the user chose may be all that slow code can bear.
        let takes_whole_sequences = round.hypothesis.empty.is_some();
        if self.random_tests.is_none()
            && takes_whole_sequences
            && round.hypothesis.only_output().is_some()
        {
            self.scatter(round)?;
        }
        Continue(())
    }

    /// Looks for a second answer, and keeps the sequence that gets it as a hint. The tests so far
    /// grow with the hypothesis, so they are fewest when nothing at all has been found.
    fn scatter(&mut self, round: &mut TestRound) -> TestFlow {
        let mut symbols = Vec::from_iter(0..round.hypothesis.symbols);
        let different = (symbols.len() as u64).saturating_pow(SCATTERED_LENGTH as u32);
        let sequences = SCATTERED_SEQUENCES.min(self.max_tests);
        // Each prefix of a test is a sequence.
        for turn in 0..(sequences / SCATTERED_LENGTH as u64).min(different) {
            // Valid input often has few different symbols, so every other test draws from a few.
            let mut pool = symbols.len();
            if turn % 2 == 1 {
                self.random.shuffle(&mut symbols);
                pool = pool.min(2 + self.random.below(4));
            }
            let draw = |_| symbols[self.random.below(pool)];
            let word: Word = (0..SCATTERED_LENGTH).map(draw).collect();
            if let Break(found) = round.compare(&word, 0) {
                self.hints.extend(found.as_ref().ok().cloned());
                return Break(found);
            }
        }
        Continue(())
    }
}

/// Breaks with a counterexample.
type TestFlow = ControlFlow<Result<Word, GaveUp>>;

struct TestRound<'a, 'b> {
    hypothesis: &'a TransitionTable,
    teacher: &'a mut Teacher<'b>,
    identifiers: Vec<Vec<Word>>,
    /// The test so far.
    word: Word,
}

impl TestRound<'_, '_> {
    /// Every test with a middle part of this length. All shorter ones must have passed.
    fn level(&mut self, access: &[(State, Word)], length: usize) -> TestFlow {
        access.iter().try_for_each(|(state, word)| {
            self.word.clone_from(word);
            self.every_middle(*state, length)
        })
    }

    fn every_middle(&mut self, state: State, length: usize) -> TestFlow {
        if length == 0 {
            return (0..self.identifiers[state].len()).try_for_each(|index| {
                let checked = self.word.len().saturating_sub(usize::from(index == 0));
                self.test(state, index, checked)
            });
        }
        for symbol in 0..self.hypothesis.symbols {
            self.word.push(symbol);
            self.every_middle(self.hypothesis.step(state, symbol).next, length - 1)?;
            self.word.pop();
        }
        Continue(())
    }

    fn wander(&mut self, mut state: State, random: &mut Random) -> TestFlow {
        for _ in 0..=random.below(LONGEST_RANDOM_MIDDLE) {
            let symbol = random.below(self.hypothesis.symbols);
            self.word.push(symbol);
            state = self.hypothesis.step(state, symbol).next;
        }
        self.test(state, random.below(self.identifiers[state].len()), 0)
    }

    fn compare(&mut self, word: &[Symbol], skipped: usize) -> TestFlow {
        self.teacher.test(self.hypothesis, word, skipped).transpose().map_or(Continue(()), Break)
    }

    /// Runs the word so far, which leads to `state`, with one word of that state's identifier.
    fn test(&mut self, state: State, index: usize, checked: usize) -> TestFlow {
        let length = self.word.len();
        self.word.extend(&self.identifiers[state][index]);
        let outcome = self.teacher.test(self.hypothesis, &self.word, checked);
        self.word.truncate(length);
        outcome.transpose().map_or(Continue(()), Break)
    }
}
