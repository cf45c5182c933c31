//! The learned machine, in the user's own types.

use std::fmt::Debug;

use proptest::strategy::Strategy;

use super::alphabet::Alphabet;
use super::diagram::Diagram;
use super::review::Review;
use super::strategy::words;
use super::table::{Routes, TransitionTable};

const NONE_ACCEPTED: &str = "warning: no row is accepted, as the learner never saw such an answer: \
                             if the code has one, give a sequence that gets it in `hints`";

/// A finite state machine that gives an output `O` for each sequence of symbols `S`.
///
/// With `O = bool` it says whether a sequence is accepted. States are numbered from 0, the start,
/// in the order of the shortest sequences that reach them.
///
/// ```
/// use covary::{learn, values};
///
/// let parses = |text: &[char]| String::from_iter(text).parse::<f64>().is_ok();
/// let machine = learn::from_code(values(['1', '-']), parses).run().into_machine();
/// assert!(machine.accepts("-11".chars()) && !machine.accepts("1-".chars()));
/// assert!(machine.to_dot().starts_with("digraph"));
/// ```
#[derive(Debug, Clone)]
pub struct Machine<S, O = bool> {
    alphabet: Alphabet<S>,
    outputs: Vec<O>,
    pub(super) table: TransitionTable,
    /// What its user has to be told if it knows only one answer, as it does for a parser that was
    /// never given a valid input.
    pub(super) warning: Option<String>,
}

impl<S: Clone + Debug, O: Debug> Machine<S, O> {
    /// `remedy` is the way to show the learner a sequence that has another answer.
    pub(super) fn new(
        alphabet: &Alphabet<S>,
        outputs: Vec<O>,
        table: TransitionTable,
        remedy: &str,
    ) -> Self {
        let warning = table.only_output().map(|only| {
            let differs = table.empty.is_some_and(|empty| empty != only);
            let but = if differs { " but the empty one" } else { "" };
            format!(
                "warning: the machine answers `{:?}` to every sequence{but}, as the learner never \
                 saw another answer: if the code has one, give a sequence that gets it {remedy}",
                outputs[only]
            )
        });
        Self { alphabet: alphabet.clone(), outputs, table, warning }
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.table.states()
    }

    /// Every transition as `(state, symbol, output, next state)`, by state and then by symbol.
    pub fn transitions(&self) -> impl Iterator<Item = (usize, &S, &O, usize)> {
        self.table.transitions().map(|(state, symbol, step)| {
            (state, &self.alphabet.values[symbol], &self.outputs[step.output], step.next)
        })
    }

    /// The output at the end of `sequence`.
    ///
    /// There is none for an unknown symbol, nor for the empty sequence in a machine learned by
    /// [`from_steps`](super::from_steps).
    pub fn output(&self, sequence: impl IntoIterator<Item = S>) -> Option<&O> {
        let word = self.alphabet.encode(&Vec::from_iter(sequence)).ok()?;
        self.table.output(&word).map(|output| &self.outputs[output])
    }

    /// A shortest sequence on which the two machines give different outputs, if there is one.
    ///
    /// # Panics
    ///
    /// If the machines do not have the same symbols in the same order.
    #[track_caller]
    pub fn difference(&self, other: &Self) -> Option<Vec<S>>
    where
        O: PartialEq,
    {
        assert_eq!(self.alphabet.labels, other.alphabet.labels, "the machines' symbols differ");
        let same = |ours: usize, theirs: usize| self.outputs[ours] == other.outputs[theirs];
        self.table.difference(&other.table, same).map(|word| self.alphabet.decode(&word))
    }

    /// Like [`review`](Machine::review), for any observation: `accepted` says which outputs a
    /// row's input should be completed to.
    pub fn review_with<'a, R: Debug>(
        &'a self,
        accepted: impl FnMut(&O) -> bool,
        mut code: impl FnMut(&[S]) -> R + 'a,
    ) -> Review<'a, S> {
        let code = Box::new(move |sequence: &[S]| format!("{:?}", code(sequence)));
        let routes = self.routes(accepted);
        let accepts_none = self.table.steps.iter().all(|step| !routes.wants(Some(step.output)));
        let warning =
            self.warning.clone().or_else(|| accepts_none.then(|| NONE_ACCEPTED.to_owned()));
        Review::new(&self.alphabet, &self.table, self.labels(), &routes, code, warning)
    }

    /// A proptest strategy for the sequences of at most `max_length` symbols whose output is
    /// `wanted`. It can draw each of them, and shrinks to no other. It promises no coverage.
    ///
    /// # Panics
    ///
    /// If there is no such sequence.
    #[track_caller]
    pub fn sequences<F: FnMut(&O) -> bool>(
        &self,
        max_length: usize,
        wanted: F,
    ) -> impl Strategy<Value = Vec<S>> + use<S, O, F> {
        self.strategy(max_length, self.routes(wanted))
    }

    /// The machine in Graphviz's DOT language.
    pub fn to_dot(&self) -> String {
        Diagram::new(&self.table, &self.alphabet.labels, &self.labels()).dot()
    }

    /// The machine as a Mermaid flowchart.
    pub fn to_mermaid(&self) -> String {
        Diagram::new(&self.table, &self.alphabet.labels, &self.labels()).mermaid()
    }

    fn labels(&self) -> Vec<String> {
        self.outputs.iter().map(|output| format!("{output:?}")).collect()
    }

    fn routes(&self, wanted: impl FnMut(&O) -> bool) -> Routes {
        Routes::new(&self.table, self.outputs.iter().map(wanted).collect())
    }

    #[track_caller]
    fn strategy(
        &self,
        max_length: usize,
        routes: Routes,
    ) -> impl Strategy<Value = Vec<S>> + use<S, O> {
        let Some(words) = words(self.table.clone(), routes, max_length) else {
            panic!("the machine has no such sequence of length {max_length} or less");
        };
        let alphabet = self.alphabet.clone();
        words.prop_map(move |word| alphabet.decode(&word))
    }
}

impl<S: Clone + Debug> Machine<S> {
    /// Whether the [`output`](Machine::output) of `sequence` is `true`.
    pub fn accepts(&self, sequence: impl IntoIterator<Item = S>) -> bool {
        self.output(sequence) == Some(&true)
    }

    /// A table to read: for each state and symbol, the shortest input that takes that step,
    /// completed to an accepted one where possible, and what `code` returns for it.
    pub fn review<'a, R: Debug>(&'a self, code: impl FnMut(&[S]) -> R + 'a) -> Review<'a, S> {
        self.review_with(|&accepted| accepted, code)
    }

    /// The [`sequences`](Machine::sequences) that the machine accepts.
    ///
    /// # Panics
    ///
    /// If there is none of at most `max_length` symbols.
    #[track_caller]
    pub fn accepted(&self, max_length: usize) -> impl Strategy<Value = Vec<S>> + use<S> {
        self.strategy(max_length, self.routes(|&accepted| accepted))
    }

    /// The [`sequences`](Machine::sequences) that the machine rejects.
    ///
    /// # Panics
    ///
    /// If there is none of at most `max_length` symbols.
    #[track_caller]
    pub fn rejected(&self, max_length: usize) -> impl Strategy<Value = Vec<S>> + use<S> {
        self.strategy(max_length, self.routes(|&accepted| !accepted))
    }
}
