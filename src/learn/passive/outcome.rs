//! What a test from examples ends in, and how it reads.

use std::fmt::{self, Debug, Display};

use covary_engine::Error;
use covary_engine::wording::listed_in_full;

use super::bounds::SearchReach;
use crate::learn::alphabet::Alphabet;
use crate::learn::machine::Machine;
use crate::learn::table::Symbol;
use crate::text::counted;

/// The code agreed with the DFA wherever the search went. It prints as an exact account of that.
#[derive(Debug, Clone)]
pub struct Agreement<S> {
    pub(super) machine: Machine<S>,
    pub(super) examples: usize,
    /// Examples against which the DFA and the code agree, as they print.
    pub(super) overruled: Vec<String>,
    pub(super) covered: SearchReach,
}

impl<S> Agreement<S> {
    /// The DFA that the examples suggest.
    pub fn machine(&self) -> &Machine<S> {
        &self.machine
    }

    /// [`machine`](Self::machine), to keep.
    pub fn into_machine(self) -> Machine<S> {
        self.machine
    }

    /// How many sequences the search ran, random ones included, besides the empty one.
    pub fn sequences(&self) -> u64 {
        self.covered.whole + self.covered.partial + self.covered.random
    }

    /// The length up to which every sequence was run. `None` if
    /// [`failure_is_final`](super::Examples::failure_is_final) let the search skip some.
    pub fn exhaustive_length(&self) -> Option<usize> {
        (!self.covered.pruned).then_some(self.covered.length)
    }
}

impl<S> Display for Agreement<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states = counted(self.machine.table.states(), "state");
        write!(
            f,
            "a DFA of {states} from {}: {}",
            counted(self.examples, "example"),
            self.covered
        )?;
        if !self.overruled.is_empty() {
            let labels = counted(self.overruled.len(), "label");
            write!(
                f,
                "; the DFA and the code both overrule {labels}: {}",
                listed_in_full(&self.overruled)
            )?;
        }
        Ok(())
    }
}

/// A sequence on which the code and the examples disagree.
#[derive(Debug, Clone)]
pub struct Question<S> {
    sequence: Vec<S>,
    code_accepts: bool,
    text: String,
}

impl<S: Clone + Debug> Question<S> {
    /// `given` says that the sequence is an example itself.
    pub(super) fn new(
        alphabet: &Alphabet<S>,
        word: &[Symbol],
        code_accepts: bool,
        given: bool,
    ) -> Self {
        let (code, other) = if code_accepts { ("accept", "reject") } else { ("reject", "accept") };
        let (source, action) =
            if given { ("its example", "change the example to") } else { ("the DFA", "add") };
        let text = format!(
            "{}: the code {code}s it, {source} {other}s it\n  \
             if the code is right, {action}: .{code}({})",
            alphabet.show(word),
            alphabet.expression(word),
        );
        Self { sequence: alphabet.decode(word), code_accepts, text }
    }
}

impl<S> Question<S> {
    /// The sequence in question.
    pub fn sequence(&self) -> &[S] {
        &self.sequence
    }

    /// The code's verdict. The examples say, or suggest, the opposite.
    pub fn code_accepts(&self) -> bool {
        self.code_accepts
    }
}

impl<S> Display for Question<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Why a test from examples did not pass: open questions, or an error. It prints as the report.
#[derive(Clone)]
pub struct Failure<S>(Reason<S>);

#[derive(Clone)]
enum Reason<S> {
    Questions { heading: String, questions: Vec<Question<S>> },
    Error(Error),
}

impl<S> Failure<S> {
    pub(super) fn asking(heading: String, questions: Vec<Question<S>>) -> Self {
        Self(Reason::Questions { heading, questions })
    }

    /// The questions, shortest first. There are none if there is an [`error`](Self::error).
    pub fn questions(&self) -> &[Question<S>] {
        match &self.0 {
            Reason::Questions { questions, .. } => questions,
            Reason::Error(_) => &[],
        }
    }

    /// What kept the test from running to its end.
    pub fn error(&self) -> Option<&Error> {
        match &self.0 {
            Reason::Questions { .. } => None,
            Reason::Error(error) => Some(error),
        }
    }
}

impl<S> From<Error> for Failure<S> {
    fn from(error: Error) -> Self {
        Self(Reason::Error(error))
    }
}

impl<S> Display for Failure<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Reason::Questions { heading, questions } => {
                writeln!(f, "{heading}")?;
                questions.iter().try_for_each(|question| writeln!(f, "{question}"))?;
                f.write_str("Where the code is wrong, fix it. Then run the test again.")
            }
            Reason::Error(error) => Display::fmt(error, f),
        }
    }
}

/// The same text as `Display`, because that is what `unwrap` prints.
impl<S> Debug for Failure<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl<S> std::error::Error for Failure<S> {}
