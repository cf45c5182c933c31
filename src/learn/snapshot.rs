//! The stored form of a review table: one line for each transition, with tabs between cells.
//!
//! It holds the whole machine, so a later one can be compared with it on every sequence, and each
//! input as symbol numbers, so it can be run again.

use std::fmt;

use covary_engine::{Error, ErrorKind, FilePlace};
use itertools::Itertools;

use super::table::{Transition, TransitionTable, Word};

const HEADER: &str = "covary snapshot, format 1";
pub(super) const COLUMNS: [&str; 7] =
    ["state", "symbol", "next", "observed", "input", "output", "numbers"];

pub(super) struct ReviewRow {
    pub(super) word: Word,
    pub(super) input: String,
    pub(super) output: String,
}

/// All text in it has been through [`one_line`](crate::output::one_line).
pub(super) struct StoredReview {
    pub(super) symbols: Vec<String>,
    /// The text of each output of the table.
    pub(super) observations: Vec<String>,
    pub(super) table: TransitionTable,
    /// One for each transition.
    pub(super) rows: Vec<ReviewRow>,
}

impl StoredReview {
    pub(super) fn cells(&self) -> impl Iterator<Item = [String; 7]> {
        self.table.transitions().zip(&self.rows).map(|((state, symbol, step), row)| {
            [
                state.to_string(),
                self.symbols[symbol].clone(),
                step.next.to_string(),
                self.observations[step.output].clone(),
                row.input.clone(),
                row.output.clone(),
                row.word.iter().join(" "),
            ]
        })
    }

    /// Numbers the symbols as in `symbols`, if they are the same ones. Those that come from a hash
    /// set are in another order in each run.
    pub(super) fn reorder(&mut self, symbols: &[String]) -> bool {
        let [ours, theirs] = [&self.symbols[..], symbols]
            .map(|labels| (0..labels.len()).sorted_by_key(|&symbol| &labels[symbol]).collect_vec());
        if !ours.iter().map(|&old| &self.symbols[old]).eq(theirs.iter().map(|&new| &symbols[new])) {
            return false;
        }
        let number = ours.into_iter().zip(theirs).sorted().map(|(_, new)| new).collect_vec();
        let moved = self.table.transitions().zip(self.rows.drain(..));
        let moved = moved.sorted_by_key(|&((state, symbol, _), _)| (state, number[symbol]));
        (self.table.steps, self.rows) = moved.map(|((.., step), row)| (step, row)).unzip();
        for symbol in self.rows.iter_mut().flat_map(|row| &mut row.word) {
            *symbol = number[*symbol];
        }
        self.symbols = symbols.to_vec();
        true
    }

    pub(super) fn parse(text: &str, file: &str) -> Result<Self, Error> {
        let lines = (1..).zip(text.lines());
        let lines = lines.filter(|(_, line)| !line.trim().is_empty());
        let lines = lines.map(|(number, line)| (number, line.split('\t').map(str::trim).collect()));
        Self::from_lines(&lines.collect_vec()).map_err(|(line, expected)| {
            let message = format!(
                "expected {expected}: restore the file, or write it anew with COVARY_UPDATE=1"
            );
            Error::new(ErrorKind::Rows, message).at(FilePlace {
                file: file.to_owned(),
                line,
                column: 1,
            })
        })
    }

    /// Fails with a line number and what should stand there.
    fn from_lines(lines: &[(usize, Vec<&str>)]) -> Result<Self, (usize, String)> {
        let end = lines.last().map_or(1, |line| line.0 + 1);
        let line = |index: usize| lines.get(index).map_or((end, &[][..]), |line| (line.0, &line.1));
        let (number, cells) = line(0);
        if cells != [HEADER] {
            return Err((number, format!("`{HEADER}`")));
        }
        let (states, symbols) = match line(1) {
            (_, ["states", states, "symbols", symbols @ ..]) if !symbols.is_empty() => {
                (states.parse().ok().filter(|&states: &usize| states > 0), symbols)
            }
            _ => (None, &[][..]),
        };
        let states =
            states.ok_or((line(1).0, "the states and symbols, between tabs".to_owned()))?;
        let mut observations = Vec::new();
        let mut observe = |text: &str| {
            observations.push(text.to_owned());
            observations.len() - 1
        };
        let empty = match line(2) {
            (_, ["empty"]) => None,
            (_, ["empty", observed]) => Some(observe(observed)),
            (number, _) => return Err((number, "the line for the empty sequence".to_owned())),
        };
        if line(3).1 != COLUMNS {
            return Err((line(3).0, "the names of the columns".to_owned()));
        }

        let below = |text: &str, bound| text.parse::<usize>().ok().filter(|&number| number < bound);
        let (mut steps, mut rows) = (Vec::new(), Vec::new());
        for (state, symbol) in (0..states).cartesian_product(symbols) {
            let (number, cells) = line(4 + rows.len());
            let mut read = || {
                let &[from, on, next, observed, input, output, numbers] = cells else {
                    return None;
                };
                let word = numbers.split(' ').map(|text| below(text, symbols.len()));
                let word = word.collect::<Option<_>>()?;
                let row = ReviewRow { word, input: input.to_owned(), output: output.to_owned() };
                let step = Transition { output: observe(observed), next: below(next, states)? };
                (from.parse() == Ok(state) && on == *symbol).then_some((step, row))
            };
            let expected = || (number, format!("the row for state {state} and symbol {symbol}"));
            let (step, row) = read().ok_or_else(expected)?;
            steps.push(step);
            rows.push(row);
        }
        if let Some((number, _)) = lines.get(4 + rows.len()) {
            return Err((*number, "the end of the file".to_owned()));
        }
        let table = TransitionTable { symbols: symbols.len(), empty, steps };
        let symbols = symbols.iter().map(|&symbol| symbol.to_owned()).collect();
        Ok(Self { symbols, observations, table, rows })
    }
}

impl fmt::Display for StoredReview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}")?;
        writeln!(f, "states\t{}\tsymbols\t{}", self.table.states(), self.symbols.join("\t"))?;
        match self.table.empty {
            Some(output) => writeln!(f, "empty\t{}", self.observations[output])?,
            None => writeln!(f, "empty")?,
        }
        writeln!(f, "{}", COLUMNS.join("\t"))?;
        self.cells().try_for_each(|cells| writeln!(f, "{}", cells.join("\t")))
    }
}
