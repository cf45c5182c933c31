//! One call of `run` or the like: which test made it, and in what environment.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::panic::Location;
use std::path::Path;
use std::thread::Thread;

use covary_engine::lists::{Lists, PushAll};
use covary_engine::{Error, ErrorKind, Random};
use itertools::Itertools;

use super::cargo::CargoCommand;
use super::notice::notice_of;
use super::{nesting, thread_stack};
use crate::debug_text::fingerprint;
use crate::entropy::entropy;
use crate::env::{Env, REPLAY, UPDATE};

/// libtest runs each test on a thread of its own, so this is what one test has done so far.
#[derive(Default)]
struct History {
    runs: usize,
    nested_runs: usize,
    /// How many runs had each name.
    names: HashMap<String, usize>,
    seed: Option<u64>,
    /// What nested runs have told, so that they do not for each case of the outer one.
    told: HashSet<String>,
}

thread_local!(static HISTORY: RefCell<History> = RefCell::default());

#[derive(Debug, Clone)]
pub(crate) struct Invocation {
    /// What reports, tokens and saved failures call it.
    pub(crate) name: String,
    /// The name that its saved cases of format 1 have, which counted nested runs too.
    pub(crate) former_name: String,
    /// The name that the user gave it, which does not depend on the runs before it.
    pub(crate) given_name: Option<String>,
    /// The name that makes the test binary run this test, if its thread is the test's own.
    pub(crate) thread_name: Option<String>,
    pub(crate) location: &'static Location<'static>,
    pub(crate) env: Env,
    /// Whether it runs inside the body of another plan, which alone is sharded, saved and replayed.
    pub(crate) is_nested: bool,
    /// Whether its caller looks at the result, as that of `try_run` does.
    pub(crate) returns_result: bool,
    /// New for each test in each process, except in a retry or a child.
    pub(crate) test_seed: u64,
    /// For drawn values, where the user gives none.
    pub(crate) seed: u64,
    /// Set where a command of covary's own made the call, and no test.
    pub(crate) command_line: Option<CommandLine>,
    /// How many of the test's earlier runs had the same name.
    namesakes: usize,
    is_test_thread: OnceCell<bool>,
}

/// The words of a command that runs the same job again, between which `--replay TOKEN` goes.
#[derive(Debug, Clone)]
pub struct CommandLine {
    /// From the program's name on.
    pub before: Vec<String>,
    /// From `--` on, if it has that.
    pub after: Vec<String>,
}

/// `TEST/HEADER@CALLER/FIRST/SECOND`. Each kind of run gives the three parts its own meaning.
pub(crate) struct ReplayToken<'a> {
    pub(crate) header: &'a str,
    pub(crate) first: &'a str,
    pub(crate) second: &'a str,
}

impl Invocation {
    /// The one place where a run reads the environment.
    #[track_caller]
    pub(crate) fn begin(given_name: Option<&str>) -> Result<Self, Error> {
        let thread = std::thread::current();
        let thread_name = thread.name().filter(|&name| name != "main");
        let mut invocation = Self::new(given_name, thread_name, Location::caller(), Env::read()?);
        // A thread that a body starts may hold a nested plan too. To run all its rows is right even
        // if it is not nested, but to save nothing is not, so that takes more evidence.
        let busy = nesting::threads_inside_a_body();
        if thread.name().is_none()
            && thread_stack::is_inside_any(busy.iter().filter_map(Thread::name))
        {
            (invocation.is_nested, invocation.env.shard, invocation.env.replay) =
                (true, None, None);
        } else if invocation.env.shard.is_some() && !busy.is_empty() && !invocation.is_test_thread()
        {
            invocation.env.shard = None;
            invocation
                .tell("each shard runs all rows here, since this is not the test's own thread");
        }
        Ok(invocation)
    }

    /// A run that a harness of covary's own has started as the test `test_name`.
    #[cfg(feature = "row-per-test")]
    pub(crate) fn of_test(
        name: &str,
        test_name: &str,
        location: &'static Location<'static>,
        env: Env,
    ) -> Self {
        // Such a harness runs many tests on one thread.
        HISTORY.take();
        let invocation = Self::new(Some(name), Some(test_name), location, env);
        Self { is_test_thread: true.into(), ..invocation }
    }

    /// A run that a command has started. `env` holds what its flags say.
    #[cfg(any(feature = "order", feature = "pict"))]
    pub(crate) fn of_command(
        name: &str,
        command_line: CommandLine,
        env: Env,
    ) -> Result<Self, Error> {
        let invocation = Self::new(Some(name), None, Location::caller(), env);
        let invocation = Self { command_line: Some(command_line), ..invocation };
        // No other test can be meant.
        match invocation.env.replay.is_some() && invocation.replay_token()?.is_none() {
            true => Err(invocation.replay_error(&format!("the token is not one of `{name}`"))),
            false => Ok(invocation),
        }
    }

    fn new(
        given_name: Option<&str>,
        thread_name: Option<&str>,
        location: &'static Location<'static>,
        mut env: Env,
    ) -> Self {
        let nested_seed = nesting::take_nested_seed();
        // A saved case has only the seed that the outer plan passes on.
        if nested_seed.is_some() {
            (env.shard, env.replay, env.seed) = (None, None, None);
        }
        let stem = Path::new(location.file()).file_stem().unwrap_or_default().to_string_lossy();
        let named = |earlier: usize| match (given_name, thread_name.unwrap_or(&stem)) {
            (Some(name), _) => name.to_owned(),
            (None, test) if earlier == 0 => test.to_owned(),
            (None, test) => format!("{test}-{}", earlier + 1),
        };
        HISTORY.with_borrow_mut(|history| {
            let former_name = named(history.runs + history.nested_runs);
            let (name, namesakes) = history.add(nested_seed.is_some(), named);
            let test_seed = *history.seed.get_or_insert_with(|| test_seed(&env));
            let run = fingerprint(&format!("{thread_name:?} {name} {namesakes}"));
            Self {
                name,
                former_name,
                given_name: given_name.map(str::to_owned),
                thread_name: thread_name.map(str::to_owned),
                location,
                env,
                is_nested: nested_seed.is_some(),
                returns_result: true,
                test_seed,
                seed: nested_seed.unwrap_or(Random::new(test_seed ^ u64::from(run)).bits()),
                command_line: None,
                namesakes,
                is_test_thread: OnceCell::new(),
            }
        })
    }

    /// For a `run`, which panics or returns nothing.
    pub(crate) fn without_result(self) -> Self {
        Self { returns_result: false, ..self }
    }

    /// Reaches the user also if the test passes.
    pub(crate) fn tell(&self, what: impl AsRef<str>) {
        let what = what.as_ref();
        if !self.is_nested
            || HISTORY.with_borrow_mut(|history| history.told.insert(what.to_owned()))
        {
            notice_of(&self.name, what);
        }
    }

    /// Puts a heading into the test's own output, which its harness shows if it fails.
    pub(crate) fn mark_output(&self, heading: &str) {
        if !self.is_nested {
            println!("---- covary: {heading} ----");
            // nextest shows the two streams apart.
            if self.env.nextest_run.is_some() {
                eprintln!("---- covary: {heading} ----");
            }
        }
    }

    /// The token in the environment, if there is one and it is this run's.
    pub(crate) fn replay_token(&self) -> Result<Option<ReplayToken<'_>>, Error> {
        let Some(word) = &self.env.replay else { return Ok(None) };
        let (test, header, first, second) = (word.splitn(4, '/').collect_tuple())
            .ok_or_else(|| self.replay_error("expected a token from a `replay:` line"))?;
        let (header, caller) = header.split_once('@').unwrap_or((header, ""));
        let is_own = test == slug(&self.name) && (caller.is_empty() || caller == self.caller());
        Ok(is_own.then_some(ReplayToken { header, first, second }))
    }

    pub(crate) fn replay_error(&self, what: &str) -> Error {
        let word = self.env.replay.as_deref().unwrap_or_default();
        let separator = if self.command_line.is_some() { ' ' } else { '=' };
        Error::new(ErrorKind::Setting, format!("{}{separator}{word}: {what}", self.replay_option()))
    }

    /// What the user set to ask for a replay.
    pub(crate) fn replay_option(&self) -> &'static str {
        if self.command_line.is_some() { "--replay" } else { REPLAY }
    }

    /// A shell line that runs this test again with a token of these parts.
    pub(crate) fn replay_line(&self, parts: [&str; 3]) -> String {
        self.line_with_replay(self.replay_word(parts))
    }

    pub(crate) fn replay_word(&self, [header, first, second]: [&str; 3]) -> String {
        format!("{}/{header}@{}/{first}/{second}", slug(&self.name), self.caller())
    }

    pub(crate) fn line_with_replay(&self, word: String) -> String {
        if let Some(CommandLine { before, after }) = &self.command_line {
            let option = [self.replay_option().to_owned(), word];
            return shell_line(&[before, &option[..], after].concat());
        }
        let cases = self.env.assignments_of_cases();
        format!("{REPLAY}={} {cases}{}", shell_line(&[word]), shell_line(&self.command()))
    }

    /// A shell line that updates or retires these saved cases.
    pub(crate) fn update_line(&self, files: Vec<String>) -> String {
        match self.command_line {
            Some(_) => format!("rm -- {}", shell_line(&files)),
            None => format!("{UPDATE}=1 {}", shell_line(&self.command())),
        }
    }

    /// Tells this run from others of its name. A line moves with each edit, so it counts only
    /// where no test's name is known.
    fn caller(&self) -> String {
        if self.command_line.is_some() {
            return "0".to_owned();
        }
        let test = match self.test_name() {
            Some(test) => test.to_owned(),
            None => format!("{}:{}", self.location.line(), self.location.column()),
        };
        let file = Path::new(self.location.file()).file_name();
        format!("{:04x}", fingerprint(&format!("{file:?} {test} {}", self.namesakes)) >> 16)
    }

    fn command(&self) -> Vec<String> {
        let package = self.env.package_name.as_deref();
        let mut words = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
        let (program, mut arguments) = (words.next().unwrap_or_default(), words.into_vec());
        let (cargo, test) = match (CargoCommand::of_this_program(package), self.test_name()) {
            (None, None) => return [vec![program], arguments].concat(),
            (cargo, test) => (cargo.unwrap_or_else(|| CargoCommand::of_any_test(package)), test),
        };
        // Without a test's name, the arguments that selected it this time will again.
        if test.is_some() {
            let may_be_ignored = arguments.iter().any(|word| word.ends_with("-ignored"));
            arguments = vec!["--exact".to_owned()];
            arguments.push_all(may_be_ignored.then(|| "--include-ignored".to_owned()));
        }
        let mut line = vec!["cargo".to_owned(), cargo.subcommand.to_owned()];
        line.push_all(test.map(str::to_owned));
        line.push_all(cargo.selection);
        line.push_all((!arguments.is_empty()).then(|| "--".to_owned()));
        line.push_all(arguments);
        line
    }

    /// `None` in a doctest or a program, and on a thread that a test has started.
    pub(crate) fn test_name(&self) -> Option<&str> {
        self.thread_name.as_deref().filter(|_| self.is_test_thread())
    }

    /// For where the stack of its thread cannot be read.
    pub(crate) fn trust_the_thread_name(&self) {
        self.is_test_thread.get_or_init(|| true);
    }

    fn is_test_thread(&self) -> bool {
        *self.is_test_thread.get_or_init(thread_stack::is_a_test_s_own)
    }
}

impl History {
    /// Counts a run. Gives its name, and how many runs had that name before.
    fn add(&mut self, is_nested: bool, named: impl Fn(usize) -> String) -> (String, usize) {
        if is_nested {
            self.nested_runs += 1;
            return (named(0), 0);
        }
        let name = named(self.runs);
        let count = self.names.entry(name.clone()).or_default();
        (self.runs, *count) = (self.runs + 1, *count + 1);
        (name, *count - 1)
    }
}

/// A retry must draw what the attempt that failed did, or nextest would call the failure flaky.
fn test_seed(env: &Env) -> u64 {
    let of_nextest = env.nextest_run.as_deref().map(|run| fingerprint(run).into());
    env.child.as_ref().map(|role| role.seed).or(of_nextest).unwrap_or_else(entropy)
}

/// A name, fit for a word of a shell line.
pub(crate) fn slug(name: &str) -> String {
    let keep = |c: char| if c.is_alphanumeric() || "_-.".contains(c) { c } else { '_' };
    name.replace("::", ".").trim_start_matches('.').chars().map(keep).collect()
}

fn shell_line(words: &[String]) -> String {
    let quoter = shlex::Quoter::new().allow_nul(true);
    quoter.join(words.iter().map(String::as_str)).expect("only NUL is ever refused")
}
