//! Files and streams as text, and what their readers share.

use std::cell::{OnceCell, RefCell};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use covary_engine::{Error, ErrorKind, Place};

use crate::text::grouped;

/// The largest model file, in MiB.
pub(crate) const MAX_FILE_MIB: usize = 32;
pub(crate) const MAX_FILE_BYTES: usize = MAX_FILE_MIB << 20;

pub(crate) const MAX_PARAMETERS: usize = 65_535;
/// Values and aliases in a whole model. A range or a `<X>` makes many from little text.
pub(crate) const MAX_NAMES: usize = 1_000_000;

pub(crate) fn open(path: &Path) -> Result<File, Error> {
    File::open(path).map_err(|cause| unreadable(&path.display().to_string(), &cause))
}

fn unreadable(file: &str, cause: &std::io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot read {file}: {cause}"))
}

/// The UTF-8 text of `source` without byte order marks. Messages call it `file`.
pub(crate) fn read_text(file: &str, source: impl Read) -> Result<String, Error> {
    read_text_up_to(MAX_FILE_MIB, file, source)
}

/// As [`read_text`], with a limit of `max_mib`.
pub(crate) fn read_text_up_to(
    max_mib: usize,
    file: &str,
    source: impl Read,
) -> Result<String, Error> {
    let (mut bytes, max_bytes) = (Vec::new(), (max_mib as u64) << 20);
    let mut source = source.take(max_bytes + 1);
    source.read_to_end(&mut bytes).map_err(|cause| unreadable(file, &cause))?;
    if bytes.len() as u64 > max_bytes {
        let message = format!("{file} is past the limit of {} MiB for one file", grouped(max_mib));
        return Err(Error::new(ErrorKind::Limit, message));
    }
    let not_utf8 = |before: &str| {
        let line = before.rsplit('\n').next().unwrap_or_default();
        Error::new(ErrorKind::Io, "the file is not UTF-8 text; save it as UTF-8").at(Place {
            file: file.to_owned(),
            line: before.matches('\n').count() + 1,
            column: line.chars().count() + 1,
        })
    };
    let mut text = String::from_utf8(bytes).map_err(|error| {
        not_utf8(error.as_bytes().utf8_chunks().next().map_or("", |chunk| chunk.valid()))
    })?;
    // UTF-16 of plain letters is valid UTF-8, in which every other character is NUL.
    if let Some(nul) = text.find('\0') {
        return Err(not_utf8(&text[..nul]));
    }
    // Files that were joined keep a mark where each began.
    if text.contains('\u{feff}') {
        text.retain(|letter| letter != '\u{feff}');
    }
    // Spreadsheets still offer the classic Mac line end.
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n") })
}

/// `text` in upper case, character for character, which is how PICT ignores case.
pub(crate) fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_uppercase();
    }
    let upper = |letter: char| match letter.to_uppercase() {
        mut upper if upper.len() == 1 => upper.next().unwrap_or(letter),
        _ => letter,
    };
    text.chars().map(upper).collect()
}

/// The user's text in backticks, on one line and short enough for a message.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 80;
    let mut letters = text.chars();
    let mut shown = String::from('`');
    for letter in letters.by_ref().take(SHOWN) {
        // With a separate accent, a word looks like the one that it fails to match.
        let is_accent = ('\u{300}'..='\u{36f}').contains(&letter);
        if letter.is_control() || is_accent || (letter.is_whitespace() && letter != ' ') {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown + if letters.next().is_some() { "...`" } else { "`" }
}

/// What to say of a model that has more `of` something than `limit`.
pub(crate) fn past(limit: usize, of: &str) -> String {
    format!("the model is past the limit of {} {of}", grouped(limit))
}

/// Turns byte offsets in a file's text into lines and columns.
pub(crate) struct Places<'a> {
    pub(crate) file: &'a str,
    pub(crate) text: &'a str,
    line_starts: OnceCell<Vec<usize>>,
}

impl<'a> Places<'a> {
    pub(crate) fn new(file: &'a str, text: &'a str) -> Self {
        Self { file, text, line_starts: OnceCell::new() }
    }

    /// The number of the line that holds `offset`, and where that line starts.
    pub(crate) fn line(&self, offset: usize) -> (usize, usize) {
        let later = self.text.match_indices('\n').map(|(end, _)| end + 1);
        let starts = self.line_starts.get_or_init(|| [0].into_iter().chain(later).collect());
        let line = starts.partition_point(|&start| start <= offset);
        (line, starts[line - 1])
    }

    pub(crate) fn place(&self, offset: usize) -> Place {
        let (line, start) = self.line(offset);
        let column = self.text[start..offset].chars().count() + 1;
        Place { file: self.file.to_owned(), line, column }
    }
}

/// The warnings about one file. They are worded only while there is room for them.
#[derive(Default)]
pub(crate) struct Warnings(RefCell<Vec<Error>>);

impl Warnings {
    /// More than this help nobody, and each may search all names for a suggestion.
    pub(crate) const MAX: usize = 50;

    pub(crate) fn add(&self, warning: impl FnOnce() -> Error) {
        let mut warnings = self.0.borrow_mut();
        if warnings.len() < Self::MAX {
            warnings.push(warning());
        } else if warnings.len() == Self::MAX {
            let message = format!("there are more warnings than these {}", Self::MAX);
            warnings.push(Error::new(warning().kind(), message));
        }
    }

    pub(crate) fn into_list(self) -> Vec<Error> {
        self.0.into_inner()
    }
}
