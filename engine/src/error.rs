//! The one error type.

use std::fmt;

/// Why a model, a file or a setting cannot be used. The text says what to do about it.
///
/// ```
/// # use covary::prelude::*;
/// let error = pairwise((0..0).named("threads")).try_rows().unwrap_err();
/// assert_eq!(error.kind(), covary::ErrorKind::Model);
/// assert!(error.to_string().starts_with("`threads` has no levels"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    place: Option<FilePlace>,
}

/// What an [`Error`] is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The factors, levels, groups or strengths.
    Model,
    /// A constraint, or constraints that leave no valid row.
    Constraint,
    /// Given rows: examples, a kept suite, a saved failure.
    Rows,
    /// The code under test: it panicked, answered in two ways, or no longer does what was stored.
    Behaviour,
    /// The job is past a stated limit.
    Limit,
    /// An option or an environment variable.
    Setting,
    /// A file or a child process.
    Io,
}

/// A position in a file. Lines and columns count from 1, columns in characters.
#[doc(hidden)]
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FilePlace {
    pub file: String,
    pub line: usize,
    pub column: usize,
}

impl Error {
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), place: None }))
    }

    #[doc(hidden)]
    pub fn at(mut self, place: FilePlace) -> Self {
        self.0.place = Some(place);
        self
    }

    /// What the error is about.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The line and column, both counted from 1, if the error has a place in a file.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.0.place.as_ref().map(|place| (place.line, place.column))
    }
}

impl fmt::Display for FilePlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.0.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.0.message)
    }
}

/// The same text as `Display`, because that is what `unwrap` and a failed test print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
