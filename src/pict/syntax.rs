//! The marks and rules that a model file is read by.

use std::borrow::Cow;

use crate::input::fold;

/// Each is set by the method of `Reader` with its name.
#[derive(Debug, Clone, Copy)]
pub(super) struct FileSyntax {
    pub(super) separator: char,
    pub(super) alias: char,
    pub(super) negative: char,
    pub(super) is_case_sensitive: bool,
    pub(super) is_lenient: bool,
}

impl Default for FileSyntax {
    fn default() -> Self {
        Self {
            separator: ',',
            alias: '|',
            negative: '~',
            is_case_sensitive: false,
            is_lenient: false,
        }
    }
}

impl FileSyntax {
    /// The form in which names and values are compared.
    pub(super) fn key<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.is_case_sensitive { text.into() } else { fold(text).into() }
    }
}
