//! Rows that come from outside, and how their text is laid out.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fmt::{self, Display};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use covary_engine::{Error, ErrorKind, Model};
use itertools::Itertools;

use super::names::{NEGATIVE_MARK, Names};
use super::records::{self, RecordField};
use crate::input::{self, Places, quoted};
use crate::text::listed;

/// How far down the header is looked for.
const MAX_TITLE_LINES: usize = 50;
const MAX_TABLE_MIB: usize = 2_048;

/// Rows of labels under a header of factor names, for [`keep_rows`](crate::Plan::keep_rows) and
/// [`coverage`](crate::Plan::coverage).
///
/// Cells are separated by tabs, commas, semicolons or `|`: whichever makes a header of the most factor
/// names. Columns may be missing, extra or in any order, and an empty cell is left open. Letter
/// case, surrounding spaces, empty rows and a title above the header do not matter.
///
/// ```
/// # use covary::prelude::*;
/// use covary::suite::Table;
///
/// let rigs = Table::read("rigs.csv", "Our rigs\nTLS;Threads\ntrue;8\n".as_bytes())?;
/// let plan = pairwise((values([1, 8]).named("threads"), each::<bool>().named("tls")));
/// assert_eq!(plan.keep_rows(rigs).try_rows()?.next(), Some((8, true)));
/// # Ok::<(), covary::Error>(())
/// ```
#[derive(Clone)]
pub struct Table {
    pub(super) file: String,
    pub(super) text: Arc<String>,
    pub(super) dialect: Dialect,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Dialect {
    pub(crate) negative: char,
    pub(crate) is_case_sensitive: bool,
    /// A seed file as PICT reads it: plain tabs, and what does not fit is dropped with a warning.
    pub(crate) is_lenient: bool,
}

impl Table {
    /// Rows given in code. A label is a level's `Debug` text, or its name in a model file.
    pub fn new(
        names: impl IntoIterator<Item: Display>,
        rows: impl IntoIterator<Item: IntoIterator<Item: Display>>,
    ) -> Self {
        let mut text = String::new();
        records::write(&mut text, names.into_iter().map(|name| name.to_string()));
        for row in rows {
            records::write(&mut text, row.into_iter().map(|label| label.to_string()));
        }
        Self::of_text("rows", text)
    }

    /// Reads the TSV or CSV file at `path`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is not UTF-8 or is larger than 2 GiB.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::read(&path.display().to_string(), input::open(path)?)
    }

    /// Reads TSV or CSV from `source`, which messages call `name`.
    ///
    /// # Errors
    ///
    /// As [`Table::load`].
    pub fn read(name: &str, source: impl Read) -> Result<Self, Error> {
        Ok(Self::of_text(name, input::read_text(MAX_TABLE_MIB, name, source)?))
    }

    pub(super) fn of_text(name: &str, text: String) -> Self {
        let dialect =
            Dialect { negative: NEGATIVE_MARK, is_case_sensitive: false, is_lenient: false };
        Self { file: name.to_owned(), text: text.into(), dialect }
    }

    #[cfg(feature = "pict")]
    pub(crate) fn in_dialect(self, dialect: Dialect) -> Self {
        Self { dialect, ..self }
    }

    /// Whether each tab-separated field that starts with a quote is a name as it stands. PICT
    /// never quotes, and a name may start with a quote.
    fn has_bare_quotes(&self, model: &Model) -> bool {
        let levels = model.factors.iter().flat_map(|factor| &factor.levels);
        let labels = levels.flat_map(|level| level.aliases.iter().chain([&level.label]));
        let names = labels.chain(model.factors.iter().map(|factor| &factor.name));
        let names: HashSet<&str> =
            names.map(String::as_str).filter(|name| name.starts_with('"')).collect();
        let mut fields = self.text.split(['\t', '\r', '\n']).filter(|field| field.starts_with('"'));
        !names.is_empty() && fields.all(|field| names.contains(field))
    }

    /// The records, and the position of the header among them.
    pub(super) fn records(
        &self,
        model: &Model,
        factors: &Names,
    ) -> Result<(impl Iterator<Item = Vec<RecordField<'_>>> + use<'_>, usize), Error> {
        let text = self.text.as_str();
        if self.dialect.is_lenient {
            let lines = text.split_inclusive('\n');
            let filled = lines.take_while(|line| !line.trim_matches([' ', '\r', '\n']).is_empty());
            return Ok((records::read(&text[..filled.map(str::len).sum()], b'\t', false), 0));
        }
        let has_bare_quotes = self.has_bare_quotes(model);
        let read = |mark: u8| records::read(text, mark, mark != b'\t' || !has_bare_quotes);
        let factor = |field: &RecordField| {
            let found = factors.find(&field.text, self.dialect.is_case_sensitive);
            found.filter(|_| !field.text.trim().is_empty())
        };
        let names = |record: Vec<RecordField>| record.iter().filter_map(factor).unique().count();
        let candidates = b"\t,;|".iter().flat_map(|&mark| {
            let records = read(mark).take(MAX_TITLE_LINES).enumerate();
            records.map(move |(index, record)| (names(record), index, mark))
        });
        match candidates.min_by_key(|&(names, index, _)| (Reverse(names), index)) {
            Some((1.., header, mark)) => Ok((read(mark), header)),
            _ => {
                let names = listed(model.factors.iter().map(|factor| quoted(&factor.name)));
                let message = format!(
                    "there is no header; start with a line of factor names, separated by tabs, \
                     commas or semicolons: {names}"
                );
                Err(Error::new(ErrorKind::Rows, message).at(Places::new(&self.file, text).place(0)))
            }
        }
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("name", &self.file).finish_non_exhaustive()
    }
}
