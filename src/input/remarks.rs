//! What a reader has to say about a file, and where.

use std::cell::{OnceCell, RefCell};

use covary_engine::{Error, FilePlace};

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

    pub(crate) fn place(&self, offset: usize) -> FilePlace {
        let (line, start) = self.line(offset);
        let column = self.text[start..offset].chars().count() + 1;
        FilePlace { file: self.file.to_owned(), line, column }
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
