//! The words of the constraint section.
//!
//! Its lines are joined with nothing between them, and no space is needed beside a keyword, so
//! there are no tokens apart from the grammar: the parser asks for what may come next.

use std::borrow::Cow;

use super::source::{Line, ModelFile, strip_keyword, trim_start};
use super::{habits, number};
use crate::input::quoted;
use crate::{Error, ErrorKind};

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Literal<'a> {
    Number(f64),
    Text(Cow<'a, str>),
}

/// The joined lines.
#[derive(Default)]
pub(super) struct Section {
    text: String,
    /// Each line's offset in `text`, and its number.
    starts: Vec<(usize, usize)>,
}

impl<'a> FromIterator<Line<'a>> for Section {
    fn from_iter<I: IntoIterator<Item = Line<'a>>>(lines: I) -> Self {
        let mut section = Self::default();
        for line in lines {
            section.starts.push((section.text.len(), line.number));
            section.text.push_str(line.text);
        }
        section
    }
}

#[derive(Clone)]
pub(super) struct Scanner<'a> {
    source: &'a ModelFile<'a>,
    section: &'a Section,
    /// The offset of the next word, and the end of the one before it.
    pub(super) at: usize,
    pub(super) end: usize,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(source: &'a ModelFile<'a>, section: &'a Section) -> Self {
        let mut scanner = Self { source, section, at: 0, end: 0 };
        scanner.resume(&section.text);
        scanner
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.section.text[self.at..]
    }

    /// The text from `start` to the end of the last word read.
    pub(super) fn since(&self, start: usize) -> &'a str {
        &self.section.text[start..self.end]
    }

    fn resume(&mut self, rest: &str) {
        self.end = self.section.text.len() - rest.len();
        self.at = self.section.text.len() - trim_start(rest).len();
    }

    /// Reads `word` if it comes next, in any letter case.
    pub(super) fn eat(&mut self, word: &str) -> bool {
        strip_keyword(self.rest(), word).map(|rest| self.resume(rest)).is_some()
    }

    /// Reads up to and over the next `)`.
    pub(super) fn argument(&mut self) -> Option<&'a str> {
        let (argument, rest) = self.rest().split_once(')')?;
        self.resume(rest);
        Some(argument)
    }

    /// Reads `[name]` if it comes next.
    pub(super) fn name(&mut self) -> Result<Option<Cow<'a, str>>, Error> {
        self.enclosed('[', ']')
    }

    /// Reads a string or a number if one comes next.
    pub(super) fn literal(&mut self) -> Result<Option<Literal<'a>>, Error> {
        if let Some((number, rest)) = number::split(self.rest()) {
            self.resume(rest);
            return Ok(Some(Literal::Number(number)));
        }
        Ok(self.enclosed('"', '"')?.map(Literal::Text))
    }

    fn enclosed(&mut self, open: char, close: char) -> Result<Option<Cow<'a, str>>, Error> {
        let Some(mut rest) = self.rest().strip_prefix(open) else { return Ok(None) };
        let mut text = Cow::Borrowed("");
        while let Some(stop) = rest.find([close, '\\']) {
            text += &rest[..stop];
            if rest[stop..].starts_with(close) {
                self.resume(&rest[stop + 1..]);
                return Ok(Some(text));
            }
            let Some(escaped @ ("\\" | "\"" | "]")) = rest.get(stop + 1..stop + 2) else {
                let message = r#"only `\\`, `\"` and `\]` are escapes; write `\\` for a backslash"#;
                return Err(self.error(self.section.text.len() - rest.len() + stop, message));
            };
            text += escaped;
            rest = &rest[stop + 2..];
        }
        Err(self.error(self.at, format!("this `{open}` is never closed; add the `{close}`")))
    }

    /// The line that holds `offset`, and its text from there on.
    pub(super) fn line(&self, offset: usize) -> (Line<'a>, &'a str) {
        let Section { text, starts } = self.section;
        let index = starts.partition_point(|&(start, _)| start <= offset) - 1;
        let (start, number) = starts[index];
        let end = starts.get(index + 1).map_or(text.len(), |&(next, _)| next);
        (Line { number, text: &text[start..end] }, &text[offset..end])
    }

    pub(super) fn fault(&self, kind: ErrorKind, offset: usize, message: String) -> Error {
        let (line, part) = self.line(offset);
        self.source.error(kind, line, part, message)
    }

    pub(super) fn error(&self, offset: usize, message: impl Into<String>) -> Error {
        self.fault(ErrorKind::Constraint, offset, message.into())
    }

    /// An error just after the last word read, where something was left out.
    pub(super) fn error_after(&self, message: impl Into<String>) -> Error {
        let last = self.section.text[..self.end].char_indices().next_back();
        let (line, part) = self.line(last.map_or(0, |(offset, _)| offset));
        let after = &part[last.map_or(0, |(_, letter)| letter.len_utf8())..];
        self.source.error(ErrorKind::Constraint, line, after, message)
    }

    /// The letters and digits that come next, or else one character.
    pub(super) fn word(&self) -> &'a str {
        let (_, rest) = self.line(self.at);
        match rest.find(|letter: char| !letter.is_alphanumeric()) {
            Some(0) => &rest[..rest.chars().next().map_or(0, char::len_utf8)],
            end => &rest[..end.unwrap_or(rest.len())],
        }
    }

    pub(super) fn expected(&self, wanted: &str) -> Error {
        if self.rest().is_empty() {
            return self.error_after(format!("expected {wanted}, but the file ends"));
        }
        let found = quoted(self.word());
        let advice = habits::advice(self.rest());
        self.error(self.at, format!("expected {wanted}, but found {found}{advice}"))
    }
}
