//! Cuts a constraint, or a whole CTWedge file, into words, quoted texts and symbols.

use crate::input::quoted;

/// The two differ in comments, in how `a => b => c` groups, and in a word that is both a parameter
/// and a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::formats) enum Language {
    /// The builder's too.
    Acts,
    CtWedge,
}

/// Longer ones come before their prefixes. Any other character is a symbol by itself.
const SYMBOLS: [&str; 11] = ["<=>", "<->", "=>", "->", "||", "&&", "==", "!=", "<=", ">=", ".."];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum LexemeKind {
    /// A name, a keyword, digits or a bare value.
    Word,
    /// In double or single quotes.
    Text,
    /// In backticks.
    Name,
    Symbol,
    /// A quote or a comment that nothing closes.
    Unclosed,
    End,
}

#[derive(Debug, Clone, Copy)]
pub(in crate::formats) struct Lexeme<'a> {
    pub(super) kind: LexemeKind,
    /// A slice of the text, with any quotes.
    pub(in crate::formats) written: &'a str,
}

impl<'a> Lexeme<'a> {
    /// Whether it is this symbol, or this keyword in any letter case.
    pub(in crate::formats) fn is(&self, text: &str) -> bool {
        self.written.eq_ignore_ascii_case(text)
    }

    pub(in crate::formats) fn is_word(&self) -> bool {
        self.kind == LexemeKind::Word
    }

    pub(in crate::formats) fn is_text(&self) -> bool {
        self.kind == LexemeKind::Text
    }

    pub(in crate::formats) fn is_end(&self) -> bool {
        self.kind == LexemeKind::End
    }

    /// Without its quotes.
    pub(in crate::formats) fn content(&self) -> &'a str {
        match self.kind {
            LexemeKind::Text | LexemeKind::Name => &self.written[1..self.written.len() - 1],
            _ => self.written,
        }
    }

    /// What to say if it stands where `wanted` should.
    pub(in crate::formats) fn in_place_of(&self, wanted: &str) -> String {
        let found = quoted(self.written);
        match self.kind {
            LexemeKind::End => format!("expected {wanted}, but the text ends here"),
            LexemeKind::Unclosed => format!("this {found} is never closed; add its end"),
            _ if self.written.starts_with(['“', '”', '„', '‘', '’']) => {
                format!("expected {wanted}, but found {found}; text goes in plain double quotes")
            }
            _ => format!("expected {wanted}, but found {found}"),
        }
    }
}

#[derive(Clone)]
pub(in crate::formats) struct Lexer<'a> {
    language: Language,
    next: Lexeme<'a>,
    /// What follows `next`.
    rest: &'a str,
    touches_last: bool,
}

impl<'a> Lexer<'a> {
    pub(in crate::formats) fn new(text: &'a str, language: Language) -> Self {
        let next = Lexeme { kind: LexemeKind::End, written: &text[..0] };
        let mut lexer = Self { language, next, rest: text, touches_last: false };
        lexer.advance();
        lexer
    }

    pub(in crate::formats) fn peek(&self) -> Lexeme<'a> {
        self.next
    }

    /// Whether nothing stands between the next lexeme and the last.
    pub(in crate::formats) fn touches_last(&self) -> bool {
        self.touches_last
    }

    /// Takes the next lexeme. After the end comes the end again.
    pub(in crate::formats) fn advance(&mut self) -> Lexeme<'a> {
        let text = self.after_blanks();
        self.touches_last = text.len() == self.rest.len();
        let (kind, length) = self.first_in(text);
        let written;
        (written, self.rest) = text.split_at(length);
        if kind == LexemeKind::Unclosed {
            // Nothing after it has a meaning, and to look for each later end would be quadratic.
            self.rest = &text[text.len()..];
        }
        std::mem::replace(&mut self.next, Lexeme { kind, written })
    }

    pub(in crate::formats) fn next_if(
        &mut self,
        is_wanted: impl Fn(&Lexeme<'a>) -> bool,
    ) -> Option<Lexeme<'a>> {
        is_wanted(&self.next).then(|| self.advance())
    }

    pub(in crate::formats) fn eat(&mut self, text: &str) -> bool {
        self.next_if(|next| next.is(text)).is_some()
    }

    fn after_blanks(&self) -> &'a str {
        let mut text = self.rest.trim_start();
        while let Some(rest) = self.after_comment(text) {
            text = rest.trim_start();
        }
        text
    }

    /// `None` unless `text` starts with a whole comment.
    fn after_comment(&self, text: &'a str) -> Option<&'a str> {
        match self.language {
            Language::Acts => None,
            _ if text.starts_with("//") => Some(&text[text.find('\n').unwrap_or(text.len())..]),
            _ => Some(text.strip_prefix("/*")?.split_once("*/")?.1),
        }
    }

    /// The kind and the length of the lexeme with which `text` starts.
    fn first_in(&self, text: &str) -> (LexemeKind, usize) {
        let Some(first) = text.chars().next() else { return (LexemeKind::End, 0) };
        if matches!(first, '"' | '\'' | '`') {
            return match text[1..]
                .find([first, '\n'])
                .filter(|&end| text[1 + end..].starts_with(first))
            {
                Some(end) if first == '`' => (LexemeKind::Name, end + 2),
                Some(end) => (LexemeKind::Text, end + 2),
                None => (LexemeKind::Unclosed, 1),
            };
        }
        if is_in_word(first) {
            // `1.5` and `net.tls` are one word, and `1..5` is not.
            let ends = |&(at, letter): &(usize, char)| {
                !(is_in_word(letter) || letter == '.' && text[at + 1..].starts_with(is_in_word))
            };
            return (
                LexemeKind::Word,
                text.char_indices().find(ends).map_or(text.len(), |(at, _)| at),
            );
        }
        match self.language {
            Language::CtWedge if text.starts_with("/*") => (LexemeKind::Unclosed, 2),
            // It may be meant as a comment, so it is not two minus signs.
            Language::Acts if text.starts_with("--") => (LexemeKind::Symbol, 2),
            _ => {
                let symbol = SYMBOLS.iter().find(|&symbol| text.starts_with(symbol));
                (LexemeKind::Symbol, symbol.map_or(first.len_utf8(), |symbol| symbol.len()))
            }
        }
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || ('\u{300}'..='\u{36f}').contains(&letter)
}
