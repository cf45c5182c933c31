//! Learning from examples: the builder, and the steps of its test.

mod bounds;
mod dfa;
mod evidence;
mod merge;
mod outcome;
mod prefix_tree;
mod search;

use std::collections::HashSet;
use std::fmt::Debug;
use std::time::Duration;

use covary_engine::{Error, ErrorKind};
use itertools::Itertools;

use self::bounds::Bounds;
use self::dfa::{ACCEPTED, MAX_STATES};
pub use self::outcome::{Agreement, Failure, Question};
use self::prefix_tree::{EncodedExample, PrefixTree};
use self::search::{Probe, search};
use super::alphabet::Alphabet;
use super::is_of_the_code;
use super::machine::Machine;
use super::table::{TransitionTable, Word};
use crate::env::Env;
use crate::harness::{Invocation, notice, or_fail};
use crate::panic::catch;
use crate::space::Space;
use crate::text::{counted, grouped};

/// Tests code against the DFA that examples suggest, and asks about each disagreement.
///
/// ```
/// use covary::{learn, values};
///
/// let parses = |text: &[char]| String::from_iter(text).parse::<u64>().is_ok();
/// let examples = learn::from_examples(values(['1', '+']))
///     .accept("1".chars())
///     .accept("11".chars())
///     .reject("".chars());
///
/// let failure = examples.try_run(parses).unwrap_err();
/// assert_eq!(failure.questions()[0].sequence(), ['+', '1']);
/// ```
pub fn from_examples<S: Clone + Debug + 'static>(symbols: impl Space<Value = S>) -> Examples<S> {
    let alphabet = Alphabet::new(symbols);
    Examples { alphabet, given: Vec::new(), noise: 0.0, bounds: Bounds::default() }
}

/// The examples and options of [`from_examples`].
#[derive(Debug, Clone)]
#[must_use = "nothing is tested until `run` is called"]
pub struct Examples<S> {
    alphabet: Result<Alphabet<S>, Error>,
    given: Vec<(Vec<S>, bool)>,
    noise: f64,
    bounds: Bounds,
}

impl<S: Clone + Debug> Examples<S> {
    /// Adds a sequence that should be accepted.
    pub fn accept(self, sequence: impl IntoIterator<Item = S>) -> Self {
        self.example(sequence, true)
    }

    /// Adds a sequence that should be rejected.
    pub fn reject(self, sequence: impl IntoIterator<Item = S>) -> Self {
        self.example(sequence, false)
    }

    /// Adds a sequence with its label.
    pub fn example(mut self, sequence: impl IntoIterator<Item = S>, accepted: bool) -> Self {
        self.given.push((sequence.into_iter().collect(), accepted));
        self
    }

    /// Expects about this share of the labels to be wrong, and learns by BLUE* instead of EDSM.
    ///
    /// One sequence with both labels is still an error.
    ///
    /// An example is overruled only if both the DFA and the code are against it, and the result
    /// names it. The share must be below 0.5. It takes hundreds of examples to outvote anything.
    pub fn noise(mut self, share: f64) -> Self {
        self.noise = share;
        self
    }

    /// Assumes that a rejected sequence stays rejected whatever follows, as when the test stops at
    /// the first call that fails. An accepted example then vouches for its prefixes, and the
    /// search skips extensions of rejected sequences, so it gets much deeper.
    pub fn failure_is_final(mut self, is_final: bool) -> Self {
        self.bounds.failure_is_final = is_final;
        self
    }

    /// Searches all sequences up to this length, which is at most 1,000. With no bound given, the
    /// search covers the lengths, up to 32, that fit in 100,000 sequences.
    pub fn max_length(mut self, length: usize) -> Self {
        self.bounds.max_length = Some(length);
        self
    }

    /// Ends the exhaustive search after this many sequences, not counting the empty one.
    pub fn max_sequences(mut self, count: u64) -> Self {
        self.bounds.max_sequences = Some(count);
        self
    }

    /// Ends the search, random part included, after this long.
    pub fn search_time(mut self, time: Duration) -> Self {
        self.bounds.time = Some(time);
        self
    }

    /// Goes on past the exhaustive length with this many random sequences, and shrinks the first
    /// mismatch among them. The default is none.
    pub fn random_tests(mut self, count: u64) -> Self {
        self.bounds.random_tests = count;
        self
    }

    /// The random seed. `COVARY_SEED` overrides it.
    pub fn seed(mut self, seed: u64) -> Self {
        self.bounds.seed = seed;
        self
    }

    /// Asks at most this many questions in one run, but at least one. The default is 3.
    pub fn max_questions(mut self, count: usize) -> Self {
        self.bounds.max_questions = count.max(1);
        self
    }

    /// The DFA that the examples suggest, without running any code. Standard error gets a warning
    /// if it has only one answer.
    ///
    /// # Panics
    ///
    /// Where [`try_machine`](Self::try_machine) gives an error.
    #[track_caller]
    pub fn machine(&self) -> Machine<S> {
        or_fail(self.try_machine(), is_of_the_code)
    }

    /// [`machine`](Self::machine), with an error in place of a panic.
    ///
    /// # Errors
    ///
    /// If examples contradict each other or hold an unknown symbol, if they need more than 1,000
    /// states, or if the symbols or the options cannot be used.
    #[track_caller]
    pub fn try_machine(&self) -> Result<Machine<S>, Error> {
        let alphabet = self.alphabet.as_ref().map_err(Error::clone)?;
        let machine = machine(alphabet, self.infer(alphabet, &self.encode(alphabet)?)?);
        if let Some(warning) = &machine.warning {
            notice(warning);
        }
        Ok(machine)
    }

    /// Checks the examples against the code, then searches for sequences on which the code and the
    /// DFA disagree. `accepts` runs the code on one sequence.
    ///
    /// Standard error gets the account of the search if a count or a time cut it short, if a label
    /// was overruled, or with `COVARY_SUMMARY=1`. It gets a warning if only one answer was seen.
    ///
    /// # Panics
    ///
    /// With the report, where [`try_run`](Self::try_run) gives a [`Failure`].
    #[track_caller]
    pub fn run(&self, accepts: impl FnMut(&[S]) -> bool) -> Agreement<S> {
        or_fail(self.try_run(accepts), |failure| failure.error().is_none_or(is_of_the_code))
    }

    /// [`run`](Self::run), with the result as data.
    ///
    /// # Errors
    ///
    /// If there are questions, if the code panics or answers one sequence in two ways, or for the
    /// reasons that [`try_machine`](Self::try_machine) gives.
    #[track_caller]
    pub fn try_run(
        &self,
        mut accepts: impl FnMut(&[S]) -> bool,
    ) -> Result<Agreement<S>, Failure<S>> {
        let invocation = Invocation::begin(None)?;
        let env = &invocation.env;
        let alphabet = self.alphabet.as_ref().map_err(Error::clone)?;
        for (sequence, _) in &self.given {
            alphabet.refuse_look_alikes(sequence, &mut accepts)?;
        }
        let mut probe = Probe::new(&alphabet.values, accepts);
        let agreement = catch(|| self.test(alphabet, &mut probe, env))
            .map_err(|fault| alphabet.panicked(&probe.word, &fault))??;
        if env.summary || agreement.covered.stopped.is_some() || !agreement.overruled.is_empty() {
            invocation.tell(agreement.to_string());
        }
        agreement.machine.warning.iter().for_each(|warning| invocation.tell(warning));
        Ok(agreement)
    }

    fn test(
        &self,
        alphabet: &Alphabet<S>,
        probe: &mut Probe<S, impl FnMut(&[S]) -> bool>,
        env: &Env,
    ) -> Result<Agreement<S>, Failure<S>> {
        let mut examples = self.encode(alphabet)?;
        let dfa = self.infer(alphabet, &examples)?;
        let denied: HashSet<Word> = (examples.iter())
            .filter(|example| probe.accepts(&example.word) != example.accepted)
            .map(|example| example.word.clone())
            .collect();
        let dfa = self.uphold(alphabet, dfa, &mut examples, &denied)?;

        let (broken, overruled): (Vec<_>, Vec<_>) = (examples.iter())
            .filter(|example| denied.contains(&example.word))
            .sorted_by_key(|example| example.word.len())
            .partition(|example| accepts(&dfa, &example.word) == example.accepted);
        let ask = |word: &Word, given, probe: &mut Probe<S, _>| {
            let first = !accepts(&dfa, word);
            match probe.accepts(word) {
                again if again == first => Ok(Question::new(alphabet, word, first, given)),
                again => Err(alphabet.two_answers(word, [first, again])),
            }
        };
        let count = counted(examples.len(), "example");
        if !broken.is_empty() {
            let heading = format!("the code contradicts {} of {count}", grouped(broken.len()));
            let shown = broken.iter().take(self.bounds.max_questions);
            let questions = shown.map(|example| ask(&example.word, true, probe)).try_collect()?;
            return Err(Failure::asking(heading, questions));
        }

        self.bounds.check(&dfa)?;
        let seed = env.seed.unwrap_or(self.bounds.seed);
        let (mismatches, covered) = search(&dfa, probe, &Bounds { seed, ..self.bounds });
        if !mismatches.is_empty() {
            let states = counted(dfa.states(), "state");
            let heading = format!("the code disagrees with the DFA of {states} from {count}");
            let questions = mismatches.iter().map(|word| ask(word, false, probe)).try_collect()?;
            return Err(Failure::asking(heading, questions));
        }
        if self.bounds.failure_is_final && !accepts(&dfa, &Word::new()) {
            let message = "the empty sequence is rejected and failure is final, so nothing is left \
                           to test: make the code accept it, or drop `failure_is_final`";
            return Err(Error::new(ErrorKind::Setting, message).into());
        }
        let overruled = overruled.iter().map(|example| alphabet.show(&example.word)).collect();
        Ok(Agreement {
            machine: machine(alphabet, dfa),
            examples: examples.len(),
            overruled,
            covered,
        })
    }

    fn encode(&self, alphabet: &Alphabet<S>) -> Result<Vec<EncodedExample>, Error> {
        if !(0.0..0.5).contains(&self.noise) {
            let message = format!("noise = {} must be at least 0 and below 0.5", self.noise);
            return Err(Error::new(ErrorKind::Setting, message));
        }
        let encode = |(sequence, accepted): &(Vec<S>, bool)| {
            Ok(EncodedExample {
                word: alphabet.encode(sequence)?,
                accepted: *accepted,
                certain: self.noise == 0.0,
            })
        };
        self.given.iter().map(encode).collect()
    }

    fn infer(
        &self,
        alphabet: &Alphabet<S>,
        examples: &[EncodedExample],
    ) -> Result<TransitionTable, Error> {
        let contradiction = |words: [&Word; 2]| {
            let [rejected, accepted] = words.map(|word| alphabet.show(word));
            let message = if rejected == accepted {
                format!("{rejected} is both an accepted and a rejected example: remove one")
            } else {
                format!(
                    "{rejected} is rejected and failure is final, so {accepted} cannot be \
                     accepted: remove one of the two examples"
                )
            };
            Error::new(ErrorKind::Rows, message)
        };
        let tree = PrefixTree::new(alphabet.len(), examples, self.bounds.failure_is_final);
        dfa::infer(&tree.map_err(contradiction)?, self.noise).ok_or_else(|| {
            let message = format!(
                "the examples lead to more than {} states: add short ones, or set `noise` if some \
                 labels may be wrong",
                grouped(MAX_STATES)
            );
            Error::new(ErrorKind::Limit, message)
        })
    }

    /// Learns again until no example is outvoted that the code confirms. Otherwise the search
    /// would ask about a sequence that has been answered.
    fn uphold(
        &self,
        alphabet: &Alphabet<S>,
        mut dfa: TransitionTable,
        examples: &mut [EncodedExample],
        denied: &HashSet<Word>,
    ) -> Result<TransitionTable, Error> {
        loop {
            let wronged = (examples.iter_mut())
                .filter(|example| accepts(&dfa, &example.word) != example.accepted)
                .filter(|example| !example.certain && !denied.contains(&example.word))
                .collect_vec();
            if wronged.is_empty() {
                return Ok(dfa);
            }
            wronged.into_iter().for_each(|example| example.certain = true);
            dfa = self.infer(alphabet, examples)?;
        }
    }
}

fn accepts(dfa: &TransitionTable, word: &Word) -> bool {
    dfa.output(word) == Some(ACCEPTED)
}

fn machine<S: Clone + Debug>(alphabet: &Alphabet<S>, table: TransitionTable) -> Machine<S> {
    Machine::new(alphabet, vec![false, true], table, "as an example")
}
