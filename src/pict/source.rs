//! The lines of a model file, and messages that point into them.

use covary_engine::{Error, ErrorKind, FilePlace};

use super::syntax::FileSyntax;
use crate::input::Warnings;

/// White space as C knows it: the no-break spaces are letters.
fn is_space(letter: char) -> bool {
    letter.is_whitespace() && !matches!(letter, '\u{a0}' | '\u{2007}' | '\u{202f}')
}

pub(super) fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

pub(super) fn trim_start(text: &str) -> &str {
    text.trim_start_matches(is_space)
}

/// What follows `keyword`, if `text` starts with it in any letter case.
pub(super) fn strip_keyword<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(keyword.len())?;
    head.eq_ignore_ascii_case(keyword).then_some(rest)
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) number: usize,
    /// Without the line end.
    pub(super) text: &'a str,
}

impl<'a> Line<'a> {
    /// The lines that are neither blank nor comments.
    pub(super) fn all(text: &'a str) -> impl Iterator<Item = Self> {
        let lines = text.lines().zip(1..).map(|(text, number)| Self { number, text });
        lines.filter(|line| trim_start(line.text).chars().next().is_some_and(|first| first != '#'))
    }

    pub(super) fn trimmed(&self) -> &'a str {
        trim(self.text)
    }

    pub(super) fn is_submodel(&self) -> bool {
        self.trimmed().starts_with('{') && self.text.contains('}')
    }
}

/// The file being read: its name, its syntax and the warnings so far.
pub(super) struct ModelFile<'a> {
    pub(super) file: &'a str,
    pub(super) syntax: &'a FileSyntax,
    pub(super) warnings: Warnings,
}

impl<'a> ModelFile<'a> {
    pub(super) fn new(file: &'a str, syntax: &'a FileSyntax) -> Self {
        Self { file, syntax, warnings: Warnings::default() }
    }

    /// An error at the start of `part`, which is a slice of `line`.
    pub(super) fn error(
        &self,
        kind: ErrorKind,
        line: Line,
        part: &str,
        message: impl Into<String>,
    ) -> Error {
        let offset = part.as_ptr().addr() - line.text.as_ptr().addr();
        let column = line.text[..offset].chars().count() + 1;
        let place = FilePlace { file: self.file.to_owned(), line: line.number, column };
        Error::new(kind, message).at(place)
    }
}
