//! The text being read, and messages that point into it.

use covary_engine::{Error, ErrorKind, FilePlace};

use crate::input::Places;

/// A file, or one constraint of a builder.
pub(super) struct SourceText<'a>(Places<'a>);

impl<'a> SourceText<'a> {
    pub(super) fn new(name: &'a str, text: &'a str) -> Self {
        Self(Places::new(name, text))
    }

    pub(super) fn text(&self) -> &'a str {
        self.0.text
    }

    /// The lines that are not blank, trimmed.
    pub(super) fn lines(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.text().lines().map(str::trim).filter(|line| !line.is_empty())
    }

    // In the rest, `part` is a slice of the text.

    pub(super) fn line(&self, part: &str) -> usize {
        self.0.line(offset_in(self.text(), part)).0
    }

    pub(super) fn place(&self, part: &str) -> FilePlace {
        self.0.place(offset_in(self.text(), part))
    }

    pub(super) fn error(&self, part: &str, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Model, message).at(self.place(part))
    }

    /// `result`, with its error placed at `part`.
    pub(super) fn at<T>(&self, part: &str, result: Result<T, Error>) -> Result<T, Error> {
        result.map_err(|error| error.at(self.place(part)))
    }
}

/// Where `part`, which is a slice of `whole`, starts in it.
pub(super) fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}
