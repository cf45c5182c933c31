//! Learning from the code alone: the builder and its result.

mod answer_tree;
mod conformance;
mod driver;
mod experiment;
mod hints;
mod identifiers;
mod lsharp;
mod teacher;

use std::cell::RefCell;
use std::fmt::{self, Debug};

use self::conformance::Conformance;
use self::driver::{Driver, UserCode};
use self::teacher::{CodeUnderTest, GaveUp, Teacher};
use super::alphabet::Alphabet;
use super::is_of_the_code;
use super::machine::Machine;
use super::table::{TransitionTable, Word};
use crate::env::Env;
use crate::fault::Fault;
use crate::harness::{Invocation, or_fail};
use crate::panic::catch;
use crate::space::Space;
use crate::text::counted;
use covary_engine::{Error, ErrorKind, Random};

/// Learns the machine of code that takes a whole sequence, such as a parser.
///
/// `observe` runs the code and returns what the machine should tell: accepted or not, the kind of
/// error, the last reply.
///
/// ```
/// use covary::{learn, values};
///
/// let parses = |text: &[char]| String::from_iter(text).parse::<f64>().is_ok();
/// let learned = learn::from_code(values(['1', '.', 'e', '-']), parses).run();
/// assert!(learned.machine().accepts("-.1e-1".chars()));
/// assert!(!learned.machine().accepts(".e1".chars()));
/// ```
pub fn from_code<'a, S: Clone + Debug + 'static, O>(
    symbols: impl Space<Value = S>,
    observe: impl FnMut(&[S]) -> O + 'a,
) -> Learner<'a, S, O> {
    Learner::new(Alphabet::new(symbols), UserCode::Whole(Box::new(observe)))
}

/// Learns the machine of code that answers one call at a time, such as a protocol.
///
/// `new` makes the object afresh for each sequence, after the last one is dropped, and `step`
/// makes one call on it. One run shows the answers to all prefixes, so this takes far fewer runs
/// than [`from_code`].
///
/// ```
/// use std::collections::BTreeSet;
/// use covary::{learn, values};
///
/// let calls = (values(["insert", "remove"]), 0..2u8);
/// let learned = learn::from_steps(calls, BTreeSet::new, |set, &(call, key)| match call {
///     "insert" => set.insert(key),
///     _ => set.remove(&key),
/// })
/// .run();
/// assert_eq!(learned.machine().states(), 4);
/// ```
pub fn from_steps<'a, S: Clone + Debug + 'static, T: 'a, O>(
    symbols: impl Space<Value = S>,
    mut new: impl FnMut() -> T + 'a,
    mut step: impl FnMut(&mut T, &S) -> O + 'a,
) -> Learner<'a, S, O> {
    let mut object = None;
    let call = move |symbol: &S, first: bool| {
        if first {
            object = None;
        }
        step(object.get_or_insert_with(&mut new), symbol)
    };
    Learner::new(Alphabet::new(symbols), UserCode::Steps(Box::new(call)))
}

type UserOracle<'a, S, O> = Box<dyn FnMut(&Machine<S, O>) -> Option<Vec<S>> + 'a>;

/// The options of [`from_code`] and [`from_steps`].
#[must_use = "nothing is learned until `run` is called"]
pub struct Learner<'a, S, O> {
    alphabet: Result<Alphabet<S>, Error>,
    code: UserCode<'a, S, O>,
    oracle: Option<UserOracle<'a, S, O>>,
    hints: Vec<Vec<S>>,
    extra_states: usize,
    max_states: usize,
    max_tests: u64,
    random_tests: Option<u64>,
    seed: u64,
}

impl<'a, S, O> Learner<'a, S, O> {
    fn new(alphabet: Result<Alphabet<S>, Error>, code: UserCode<'a, S, O>) -> Self {
        Self {
            alphabet,
            code,
            oracle: None,
            hints: Vec::new(),
            extra_states: 2,
            max_states: 64,
            max_tests: 10_000_000,
            random_tests: None,
            seed: 0,
        }
    }

    /// Adds known inputs, such as valid ones for a parser that rejects nearly everything. They need
    /// no label: the code is asked. The machine will be right on each hint, on its prefixes, and on
    /// every sequence that differs from it by one symbol. A hint has at most 1,000 symbols.
    ///
    /// ```
    /// use covary::{learn, values};
    ///
    /// let parses = |text: &[char]| String::from_iter(text).parse::<std::net::Ipv4Addr>().is_ok();
    /// let learned = learn::from_code(values("01.".chars()), parses)
    ///     .hints(["1.0.0.1", "10.0.0.0"].map(str::chars))
    ///     .run();
    /// assert!(learned.machine().accepts("101.0.11.1".chars()));
    /// ```
    pub fn hints(mut self, sequences: impl IntoIterator<Item: IntoIterator<Item = S>>) -> Self {
        self.hints.extend(sequences.into_iter().map(Vec::from_iter));
        self
    }

    /// Tests until the machine is certain to be exact, unless the code has more than this many
    /// states more. Each one multiplies the tests by the number of symbols. The default is 2.
    pub fn extra_states(mut self, extra_states: usize) -> Self {
        self.extra_states = extra_states;
        self
    }

    /// Gives up once the code is proved to have more states than this. The default is 64.
    pub fn max_states(mut self, max_states: usize) -> Self {
        self.max_states = max_states;
        self
    }

    /// Refuses a machine whose check for [`extra_states`](Self::extra_states) needs more tests than
    /// this, counted as `states * symbols ^ (extra_states + 1)`. The default is 10,000,000.
    /// The tests made from [`hints`](Self::hints) have the same limit.
    pub fn max_tests(mut self, max_tests: u64) -> Self {
        self.max_tests = max_tests;
        self
    }

    /// How many long random tests each hypothesis has to pass as well. They find states that lie
    /// deeper than `extra_states` reaches. The default is 100 for each transition, and for
    /// [`from_code`] up to 250,000 more runs while only one answer has been seen.
    pub fn random_tests(mut self, count: u64) -> Self {
        self.random_tests = Some(count);
        self
    }

    /// The random seed. `COVARY_SEED` overrides it.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Replaces all tests by a check of your own, such as a comparison with a reference model. It
    /// gets each hypothesis, and returns a sequence that the hypothesis gets wrong, or `None`.
    /// [`hints`](Self::hints) are still run, but only as they are.
    pub fn oracle(mut self, oracle: impl FnMut(&Machine<S, O>) -> Option<Vec<S>> + 'a) -> Self {
        self.oracle = Some(Box::new(oracle));
        self
    }
}

impl<S: Clone + Debug, O: Clone + Eq + Debug> Learner<'_, S, O> {
    /// Learns the machine. With `COVARY_SUMMARY=1`, standard error says how it was checked. It
    /// always gets a warning if only one answer was seen, which for a parser means that it needs
    /// [`hints`](Self::hints).
    ///
    /// # Panics
    ///
    /// Where [`try_run`](Self::try_run) gives an error.
    #[track_caller]
    pub fn run(self) -> Learned<S, O> {
        or_fail(self.try_run(), is_of_the_code)
    }

    /// [`run`](Self::run), with an error in place of a panic.
    ///
    /// # Errors
    ///
    /// If the code panics, answers one sequence in two ways or has more than `max_states` states,
    /// or if the symbols, the hints or the options cannot be used.
    #[track_caller]
    pub fn try_run(self) -> Result<Learned<S, O>, Error> {
        let invocation = Invocation::begin(None)?;
        let env = &invocation.env;
        let learned = self.learn(env)?;
        if env.summary {
            invocation.tell(learned.to_string());
        }
        learned.machine.warning.iter().for_each(|warning| invocation.tell(warning));
        Ok(learned)
    }

    fn learn(self, env: &Env) -> Result<Learned<S, O>, Error> {
        let Self {
            mut code, mut oracle, extra_states, max_states, max_tests, random_tests, ..
        } = self;
        let alphabet = self.alphabet?;
        if max_states == 0 {
            return Err(Error::new(ErrorKind::Setting, "`max_states` must be at least 1"));
        }
        let (mut hints, mut hint_runs) = (Vec::new(), 0);
        for hint in &self.hints {
            hints::check_length(hint.len())?;
            hints.push(alphabet.encode(hint)?);
            hint_runs += alphabet.refuse_look_alikes(hint, |sequence| code.answer(sequence))?;
        }
        let random = Random::new(env.seed.unwrap_or(self.seed));
        let mut conformance =
            Conformance { extra_states, max_tests, random_tests, random, hints: hints.clone() };
        let extra_states = oracle.is_none().then_some(extra_states);

        let outputs = RefCell::new(Vec::new());
        let machine = |table: &TransitionTable| {
            Machine::new(&alphabet, outputs.borrow().clone(), table.renumbered(), "in `hints`")
        };
        let mut check = |hypothesis: &TransitionTable, teacher: &mut Teacher| {
            for hint in &hints {
                if let Some(word) = teacher.test(hypothesis, hint, 0)? {
                    return Ok(Some(word));
                }
            }
            match &mut oracle {
                Some(oracle) => {
                    let sequence = catch(|| oracle(&machine(hypothesis)));
                    consult(sequence, &alphabet, hypothesis, teacher)
                }
                None => conformance.counterexample(hypothesis, teacher),
            }
        };
        let mut driver = Driver::new(code, &alphabet.values, &outputs);
        let outcome = catch(|| {
            let mut teacher = Teacher::new(&mut driver, alphabet.len());
            let table = lsharp::learn(&mut teacher, max_states, &mut check);
            // Changing answers also look like ever more states, and are the better explanation.
            if matches!(table, Ok(_) | Err(GaveUp::TooManyStates(_))) {
                teacher.recheck()?;
            }
            Ok((table?, teacher.tests))
        });
        match outcome.map_err(|fault| alphabet.panicked(&driver.word, &fault))? {
            Ok((table, tests)) => {
                let queries = driver.runs() - tests;
                Ok(Learned {
                    machine: machine(&table),
                    extra_states,
                    queries,
                    tests: tests + hint_runs,
                })
            }
            Err(stop) => Err(explain(stop, &alphabet, &outputs.borrow(), max_states)),
        }
    }
}

/// Checks the answer of the user's oracle against the code.
fn consult<S: Clone + Debug>(
    answer: Result<Option<Vec<S>>, Fault>,
    alphabet: &Alphabet<S>,
    hypothesis: &TransitionTable,
    teacher: &mut Teacher,
) -> Result<Option<Word>, GaveUp> {
    let misled = |message| GaveUp::Error(Error::new(ErrorKind::Setting, message));
    let answer = answer.map_err(|fault| misled(format!("the oracle {}", fault.message)))?;
    let Some(sequence) = answer else { return Ok(None) };
    let word = alphabet.encode(&sequence).map_err(GaveUp::Error)?;
    teacher.descend(answer_tree::ROOT, &word)?;
    match teacher.departure(hypothesis) {
        None => Err(misled(format!(
            "the oracle gave {}, but the code and the hypothesis agree on it",
            alphabet.show(&word)
        ))),
        found => Ok(found),
    }
}

fn explain<S>(stop: GaveUp, alphabet: &Alphabet<S>, outputs: &[impl Debug], limit: usize) -> Error {
    match stop {
        GaveUp::Error(error) => error,
        GaveUp::TwoAnswers(word, answers) => {
            alphabet.two_answers(&word, answers.map(|i| &outputs[i]))
        }
        GaveUp::TooManyStates(word) => {
            let message = format!(
                "stopped at max_states = {limit}: {} reaches yet another state\n\
                 The observation may have no finite machine, as with a count or a depth of \
                 nesting. Observe less (`count.min(2)`, say), or raise `max_states`.",
                alphabet.show(&word)
            );
            Error::new(ErrorKind::Limit, message)
        }
    }
}

impl<S, O> Debug for Learner<'_, S, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Learner").finish_non_exhaustive()
    }
}

/// A machine learned from the code. It prints as a statement of how it was checked.
#[derive(Debug, Clone)]
pub struct Learned<S, O = bool> {
    machine: Machine<S, O>,
    extra_states: Option<usize>,
    queries: u64,
    tests: u64,
}

impl<S, O> Learned<S, O> {
    /// The smallest machine that fits all answers. Its outputs are on its transitions, so it may
    /// have fewer states than a DFA would.
    pub fn machine(&self) -> &Machine<S, O> {
        &self.machine
    }

    /// [`machine`](Self::machine), to keep.
    pub fn into_machine(self) -> Machine<S, O> {
        self.machine
    }

    /// The machine is exact unless the code has more than this many states more. `None` if an
    /// [`oracle`](Learner::oracle) replaced the tests.
    pub fn extra_states(&self) -> Option<usize> {
        self.extra_states
    }

    /// How many runs of the code went into building hypotheses.
    pub fn queries(&self) -> u64 {
        self.queries
    }

    /// How many runs of the code went into testing them.
    pub fn tests(&self) -> u64 {
        self.tests
    }
}

impl<S, O> fmt::Display for Learned<S, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states = self.machine.table.states();
        write!(f, "learned {} in {}; ", counted(states, "state"), counted(self.queries, "run"))?;
        let Some(extra) = self.extra_states else {
            return f.write_str("checked only by the given oracle");
        };
        write!(
            f,
            "checked for {} in {}: exact unless the code has more than {}",
            counted(extra, "extra state"),
            counted(self.tests, "more run"),
            counted(states + extra, "state"),
        )
    }
}
