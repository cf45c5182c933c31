//! The text of a record as a tree, before any generator has a say.
//!
//! ```text
//! value = "_" | atom | [atom] bracket item,* bracket
//! item  = [atom ":"] value
//! atom  = word | "string" | 'letter' | `any text`
//! ```

use crate::output::one_line;

/// A deeper text is no record of covary's, and could overflow the stack.
const DEEPEST: usize = 1_000;

#[derive(Debug, Clone, Default)]
pub(crate) struct Spelt {
    pub(crate) head: Option<String>,
    pub(crate) items: Vec<(Option<String>, Spelt)>,
    /// `_`, which says nothing.
    pub(crate) is_blank: bool,
}

/// `label` as an atom, in backticks if it needs them.
pub(crate) fn atom(label: &str) -> String {
    let label = one_line(label);
    let mut parser = ValueParser { rest: &label, depth: 0 };
    match label != "_"
        && !label.starts_with('`')
        && parser.atom().is_some()
        && parser.rest.is_empty()
    {
        true => label,
        false => format!("`{}`", label.replace('`', "``")),
    }
}

impl Spelt {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let mut parser = ValueParser { rest: text, depth: 0 };
        let spelt = parser.value();
        spelt.filter(|_| parser.rest.trim().is_empty()).ok_or_else(|| parser.error(text))
    }

    /// `NAME = VALUE`
    pub(crate) fn parse_line(line: &str) -> Result<(String, Self), String> {
        let mut parser = ValueParser { rest: line, depth: 0 };
        let name = parser.atom().filter(|_| parser.eat('='));
        let entry = name.and_then(|name| Some((name, parser.value()?)));
        entry.filter(|_| parser.rest.trim().is_empty()).ok_or_else(|| parser.error(line))
    }

    /// The atom of the item called `name`.
    pub(crate) fn note(&self, name: &str) -> Option<&str> {
        self.items.iter().find(|(item, _)| item.as_deref() == Some(name))?.1.head.as_deref()
    }
}

struct ValueParser<'a> {
    rest: &'a str,
    depth: usize,
}

impl ValueParser<'_> {
    fn error(&self, whole: &str) -> String {
        format!(
            "cannot be read from column {} on",
            whole[..whole.len() - self.rest.len()].chars().count() + 1
        )
    }

    fn eat(&mut self, mark: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn value(&mut self) -> Option<Spelt> {
        let is_quoted = self.rest.trim_start().starts_with('`');
        let mut spelt = Spelt { head: self.atom(), ..Spelt::default() };
        let brackets =
            [('(', ')'), ('[', ']'), ('{', '}')].into_iter().find(|&(open, _)| self.eat(open));
        let Some((_, close)) = brackets else {
            spelt.is_blank = spelt.head.as_ref()? == "_" && !is_quoted;
            return Some(spelt);
        };
        self.depth = Some(self.depth + 1).filter(|&depth| depth <= DEEPEST)?;
        while !self.eat(close) {
            let first = self.value()?;
            spelt.items.push(if self.eat(':') {
                (first.head, self.value()?)
            } else {
                (None, first)
            });
            if !self.eat(',') && !self.rest.starts_with(close) {
                return None;
            }
        }
        self.depth -= 1;
        Some(spelt)
    }

    /// A string keeps its quotes and escapes.
    fn atom(&mut self) -> Option<String> {
        let text = self.rest.trim_start();
        let length = match text.chars().next()? {
            '`' => {
                let (mut label, mut rest) = (String::new(), text);
                while let Some(quoted) = rest.strip_prefix('`') {
                    let piece;
                    (piece, rest) = quoted.split_once('`')?;
                    label = label + piece + "`";
                }
                self.rest = rest;
                return label.pop().map(|_| label);
            }
            quote @ ('"' | '\'') => {
                let mut is_escaped = true;
                let is_end = |letter: char| {
                    let was_escaped = std::mem::replace(&mut is_escaped, false);
                    is_escaped = !was_escaped && letter == '\\';
                    !was_escaped && letter == quote
                };
                text.find(is_end)? + 1
            }
            _ => text
                .find(|letter: char| !letter.is_alphanumeric() && !"_.+-".contains(letter))
                .unwrap_or(text.len()),
        };
        self.rest = &text[length..];
        (length > 0).then(|| text[..length].to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_label_survives_as_an_atom() {
        let marks = ["", "a", "_", "`", "\"", "'", "\\", " ", ",", ":", "(", "}", "é", "="];
        for label in itertools::iproduct!(marks, marks, marks).map(|(a, b, c)| [a, b, c].concat()) {
            let spelt = Spelt::parse(&format!("[{}, 1]", atom(&label))).unwrap();
            let (_, first) = &spelt.items[0];
            assert_eq!((first.head.as_deref(), first.is_blank), (Some(label.trim()), false));
        }
    }
}
