//! The review table, and its check against a snapshot.

use std::fmt::{self, Debug};
use std::path::Path;

use covary_engine::{Error, ErrorKind};
use itertools::Itertools;

use super::alphabet::Alphabet;
use super::is_of_the_code;
use super::snapshot::{COLUMNS, ReviewRow, StoredReview};
use super::table::{Routes, Symbol, TransitionTable, Word};
use crate::harness::{Invocation, or_fail};
use crate::input;
use crate::output::{one_line, unwritable, write_whole};
use crate::panic::catch;

const MAX_SNAPSHOT_MIB: usize = 32;

/// Runs the code, and returns its result as `Debug` text.
pub(super) type ResultText<'a, S> = Box<dyn FnMut(&[S]) -> String + 'a>;

/// One input for each state and symbol of a machine, with what the code returns for it.
///
/// Print it to read it, and keep it as a [`snapshot`](Self::snapshot). Where the code panics, the
/// panic's message is the output.
#[must_use = "print the table, or compare it with a snapshot"]
pub struct Review<'a, S> {
    alphabet: &'a Alphabet<S>,
    code: ResultText<'a, S>,
    current: StoredReview,
    /// Why the table may show much less than the code does.
    warning: Option<String>,
}

/// A sequence, with what was stored for it and what it gives now.
type ChangedAnswer = (Word, String, String);

impl<'a, S: Clone + Debug> Review<'a, S> {
    pub(super) fn new(
        alphabet: &'a Alphabet<S>,
        table: &TransitionTable,
        observations: Vec<String>,
        routes: &Routes,
        mut code: ResultText<'a, S>,
        warning: Option<String>,
    ) -> Self {
        let access = table.access();
        let row = |(state, symbol, _): (usize, Symbol, _)| {
            let mut word = [&access[state].1[..], &[symbol]].concat();
            routes.complete(table, &mut word);
            let output = output(&mut code, alphabet, &word);
            ReviewRow { input: one_line(&alphabet.show(&word)), output, word }
        };
        let current = StoredReview {
            symbols: alphabet.labels.iter().map(|label| one_line(label)).collect(),
            observations: observations.iter().map(|label| one_line(label)).collect(),
            rows: table.transitions().map(row).collect(),
            table: table.clone(),
        };
        Self { alphabet, code, current, warning }
    }

    /// Each row's input, and the `Debug` text of what the code returned.
    pub fn rows(&self) -> impl Iterator<Item = (Vec<S>, &str)> {
        self.current.rows.iter().map(|row| (self.alphabet.decode(&row.word), &*row.output))
    }

    /// Compares the behaviour with the table stored at `path`, or stores it if `COVARY_UPDATE=1`.
    ///
    /// # Panics
    ///
    /// Where [`try_snapshot`](Self::try_snapshot) gives an error.
    #[track_caller]
    pub fn snapshot(self, path: impl AsRef<Path>) {
        or_fail(self.try_snapshot(path), is_of_the_code);
    }

    /// [`snapshot`](Self::snapshot), with an error in place of a panic.
    ///
    /// # Errors
    ///
    /// With the shortest sequence that differs, if the stored machine differs from this one on any
    /// sequence, or the code's output differs on a stored input. Also if the file is missing or
    /// damaged, or if `Debug` text cannot stand for the answers: two print alike, or one varies.
    /// Also if the learner saw only one answer or none that is accepted, since such a snapshot
    /// would pass whatever the code does with valid input.
    #[track_caller]
    pub fn try_snapshot(mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        const UPDATE: &str = "run the test with COVARY_UPDATE=1";
        let (invocation, path) = (Invocation::begin(None)?, path.as_ref());
        let file = path.display().to_string();
        self.refuse_look_alikes()?;
        if let Some(warning) = &self.warning {
            let why = warning.trim_start_matches("warning: ");
            return Err(Error::new(
                ErrorKind::Setting,
                format!("{file} would hold the code to nothing: {why}"),
            ));
        }
        if invocation.env.update {
            self.refuse_varying_text()?;
            write_whole(path, &self.current.to_string())
                .map_err(|cause| unwritable(path, &cause))?;
            invocation.tell(format!("COVARY_UPDATE wrote {file}, and compared nothing"));
            return Ok(());
        }
        if !path.exists() {
            let message = format!("{file} does not exist\n{self}If this is right, {UPDATE}.");
            return Err(Error::new(ErrorKind::Io, message));
        }
        let text = input::read_text(MAX_SNAPSHOT_MIB, &file, input::open(path)?)?;
        let mut stored = StoredReview::parse(&text, &file)?;
        if !stored.reorder(&self.current.symbols) {
            let [before, now] = [&stored, &self.current].map(|side| side.symbols.join(", "));
            let message = format!(
                "the symbols differ from {file}\n  stored: {before}\n  now:    {now}\n\
                 If that is intended, {UPDATE}."
            );
            return Err(Error::new(ErrorKind::Rows, message));
        }
        let changes = [self.changed_output(&stored), self.changed_machine(&stored)];
        let Some((word, before, now)) = changes.into_iter().flatten().min_by_key(|c| c.0.len())
        else {
            return Ok(());
        };
        self.refuse_varying_text()?;
        let message = format!(
            "the behaviour differs from {file}, first on {}\n  stored: {before}\n  now:    {now}\n\
             If that is intended, {UPDATE}.",
            self.alphabet.show(&word)
        );
        Err(Error::new(ErrorKind::Behaviour, message))
    }

    /// The file holds only text, so a change from one such answer to the other would pass.
    fn refuse_look_alikes(&self) -> Result<(), Error> {
        let StoredReview { table, observations, .. } = &self.current;
        let used = table.steps.iter().map(|step| step.output).chain(table.empty).unique();
        let Some(text) = used.map(|output| &observations[output]).duplicates().next() else {
            return Ok(());
        };
        let message = format!(
            "two different answers print as `{text}`, so a snapshot cannot tell them apart: \
             observe something whose `Debug` text shows the difference"
        );
        Err(Error::new(ErrorKind::Model, message))
    }

    /// Such a snapshot would fail at random, and updating it would not help.
    fn refuse_varying_text(&mut self) -> Result<(), Error> {
        // A hash set of two prints in the same order every other time.
        const REPEATS: usize = 8;
        for row in self.current.rows.iter().cycle().take(REPEATS * self.current.rows.len()) {
            let again = output(&mut self.code, self.alphabet, &row.word);
            if again != row.output {
                let message = format!(
                    "the result for {} prints in two ways: {} and {again}\nReturn something whose \
                     `Debug` text stays the same: no addresses, and a `BTreeSet` for a `HashSet`.",
                    row.input, row.output
                );
                return Err(Error::new(ErrorKind::Behaviour, message));
            }
        }
        Ok(())
    }

    fn changed_output(&mut self, stored: &StoredReview) -> Option<ChangedAnswer> {
        stored.rows.iter().sorted_by_key(|row| (row.word.len(), &row.word)).find_map(|row| {
            let now = output(&mut self.code, self.alphabet, &row.word);
            (now != row.output).then(|| (row.word.clone(), row.output.clone(), now))
        })
    }

    fn changed_machine(&self, stored: &StoredReview) -> Option<ChangedAnswer> {
        let current = &self.current;
        let same = |old: usize, new: usize| stored.observations[old] == current.observations[new];
        let word = stored.table.difference(&current.table, same)?;
        let observed =
            |side: &StoredReview| Some(side.observations[side.table.output(&word)?].clone());
        let (before, now) = (observed(stored)?, observed(current)?);
        Some((word, before, now))
    }
}

fn output<S: Clone + Debug>(
    code: &mut ResultText<S>,
    alphabet: &Alphabet<S>,
    word: &[Symbol],
) -> String {
    let output = catch(|| code(&alphabet.decode(word)));
    // A panic's site is left out, since it moves with every edit.
    one_line(&output.unwrap_or_else(|fault| fault.message.replacen(&fault.site, "panicked", 1)))
}

impl<S> fmt::Display for Review<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = COLUMNS.map(str::to_owned);
        let lines = std::iter::once(header).chain(self.current.cells()).collect_vec();
        let widths: [usize; 5] = std::array::from_fn(|column| {
            lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0)
        });
        for line in &lines {
            line.iter().zip(widths).try_for_each(|(cell, width)| write!(f, "{cell:width$}  "))?;
            writeln!(f, "{}", line[widths.len()])?;
        }
        self.warning.iter().try_for_each(|warning| writeln!(f, "{warning}"))
    }
}

impl<S> Debug for Review<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
