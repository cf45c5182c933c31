//! The classes of `String` and `char`.

use std::cmp::Ordering;

use itertools::Itertools;

use super::classes::{Scalar, ScalarClass, Simpler};
use crate::space::choice::{Choice, Source, Style, Theme};
use crate::space::generator::lengths::run_to_remove;

/// From this many characters on, a text is "long".
pub(super) const LONG: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TextKind {
    Empty,
    Long,
    LineEnds,
    Controls,
    SeveralBytes,
    Quotes,
    Blanks,
    Number,
    Punctuation,
    Word,
}

pub(super) fn kind_of(letter: char) -> TextKind {
    match letter {
        '\n' | '\r' => TextKind::LineEnds,
        ' ' | '\t' => TextKind::Blanks,
        '"' | '\'' | '\\' | '`' | '%' | '&' => TextKind::Quotes,
        '0'..='9' => TextKind::Number,
        'a'..='z' | 'A'..='Z' | '_' => TextKind::Word,
        _ if letter.is_ascii_control() => TextKind::Controls,
        _ if letter.is_ascii() => TextKind::Punctuation,
        _ => TextKind::SeveralBytes,
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Texts {
    /// Whether each is one `char`.
    pub(crate) is_char: bool,
    /// In characters.
    pub(crate) longest: usize,
    pub(crate) alphabet: Option<Vec<char>>,
}

impl Texts {
    fn cut(&self, text: &str) -> Choice {
        Choice::Text(text.chars().take(self.longest).collect::<String>().into())
    }

    /// Its place among the plain letters, which all others follow.
    fn rank(&self, letter: char) -> usize {
        let plain = self.plain_letters();
        plain.iter().position(|&known| known == letter).unwrap_or(plain.len())
    }

    fn is_of(&self, kind: TextKind, choice: &Choice) -> bool {
        let Choice::Text(text) = choice else { return false };
        let mut kinds = text.chars().map(kind_of);
        match kind {
            TextKind::Empty => text.is_empty(),
            TextKind::Long => kinds.count() >= LONG,
            TextKind::Number => {
                text.contains(|letter: char| letter.is_ascii_digit()) && text.parse::<f64>().is_ok()
            }
            TextKind::Word => {
                text.len() < LONG
                    && kinds.clone().contains(&kind)
                    && kinds.all(|found| found == kind || found == TextKind::Number)
            }
            _ => kinds.contains(&kind),
        }
    }

    fn of_kind(&self, kind: TextKind, source: &mut Source) -> Choice {
        self.cut(&self.text_of_kind(kind, source))
    }
}

impl Scalar for Texts {
    fn kinds(&self) -> Vec<ScalarClass> {
        let either = |of_char, of_string| if self.is_char { of_char } else { of_string };
        let kinds = [
            (TextKind::Empty, "empty"),
            (TextKind::Word, either("letter", "word")),
            (TextKind::Number, either("digit", "number")),
            (TextKind::Long, "long"),
            (TextKind::LineEnds, "line ends"),
            (TextKind::Controls, "controls"),
            (TextKind::SeveralBytes, "several bytes"),
            (TextKind::Quotes, "quotes and escapes"),
            (TextKind::Blanks, "blanks"),
            (TextKind::Punctuation, "punctuation"),
        ];
        let weight = |kind| match kind {
            TextKind::Punctuation | TextKind::SeveralBytes | TextKind::Long => 3,
            TextKind::Number | TextKind::Quotes => 2,
            TextKind::Empty => 0,
            _ => 1,
        };
        ScalarClass::all(self, &kinds, weight, Self::is_of, Self::of_kind)
    }

    fn admits(&self, choice: &Choice) -> bool {
        let Choice::Text(text) = choice else { return false };
        (!self.is_char || !text.is_empty())
            && (text.len() <= self.longest || text.chars().count() <= self.longest)
            && self
                .alphabet
                .as_ref()
                .is_none_or(|allowed| text.chars().all(|letter| allowed.contains(&letter)))
    }

    /// Runs of characters go, from long to short. Then all, and then each, become plainer.
    fn simpler(&self, choice: &Choice, number: usize) -> Simpler {
        let Choice::Text(text) = choice else { return Simpler::End };
        let (mut letters, plain) = (text.chars().collect_vec(), self.plain_letters());
        let is_short = (2..=3).contains(&letters.len());
        match run_to_remove(letters.len(), number) {
            Ok(run) => drop(letters.drain(run)),
            Err(0) if letters.iter().any(|&letter| self.rank(letter) > 0) => letters.fill(plain[0]),
            Err(0) if is_short => return Simpler::Skip,
            Err(0) => return Simpler::End,
            // A key may only have to differ from the others, and `"aa"` has no other way to `"b"`.
            Err(rest) if is_short && rest > letters.len() * plain.len() => {
                match plain.get(rest - letters.len() * plain.len()) {
                    Some(&letter) => letters = vec![letter],
                    None => return Simpler::End,
                }
            }
            Err(rest) => match letters.get_mut((rest - 1) / plain.len()) {
                Some(letter) if (rest - 1) % plain.len() < self.rank(*letter) => {
                    *letter = plain[(rest - 1) % plain.len()]
                }
                Some(_) => return Simpler::Skip,
                None => return Simpler::End,
            },
        }
        Simpler::Is(Choice::Text(String::from_iter(letters).into()))
    }

    fn simplicity(&self, first: &Choice, second: &Choice) -> Ordering {
        let (Choice::Text(first), Choice::Text(second)) = (first, second) else {
            return Ordering::Equal;
        };
        let ranks = |text: &str| text.chars().map(|letter| self.rank(letter)).collect_vec();
        let (first, second) = (ranks(first), ranks(second));
        first.len().cmp(&second.len()).then(first.cmp(&second))
    }

    fn spell(&self, choice: &Choice) -> String {
        if let Choice::Text(text) = choice { format!("{text:?}") } else { String::new() }
    }

    fn read(&self, text: &str) -> Option<Choice> {
        let quoted = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
        let (mut rest, mut read) = (quoted('"').or_else(|| quoted('\''))?, String::new());
        while let Some((plain, escaped)) = rest.split_once('\\') {
            let letter;
            (letter, rest) = match escaped.split_at_checked(1)? {
                ("n", rest) => ('\n', rest),
                ("r", rest) => ('\r', rest),
                ("t", rest) => ('\t', rest),
                ("0", rest) => ('\0', rest),
                ("u", rest) => {
                    let (code, rest) = rest.strip_prefix('{')?.split_once('}')?;
                    (char::from_u32(u32::from_str_radix(code, 16).ok()?)?, rest)
                }
                (mark, rest) => {
                    (mark.chars().next().filter(|&escaped| "\\\"'".contains(escaped))?, rest)
                }
            };
            read += plain;
            read.push(letter);
        }
        Some(Choice::Text((read + rest).into()))
    }

    fn plain_letters(&self) -> &[char] {
        self.alphabet.as_ref().map_or(&['a', 'b', 'A', '0', '1', ' ', '\n', 'é'], |alphabet| {
            &alphabet[..alphabet.len().min(4)]
        })
    }

    fn in_style(&self, source: &mut Source) -> Option<Choice> {
        match source.theme() {
            Theme::Sparse if source.percent(30) => return Some(self.cut("")),
            Theme::Threshold(threshold) if source.depth == 0 && !self.is_char => {
                let length =
                    threshold.min(2_048).saturating_add_signed(source.pick(&[-1, 0, 0, 1]));
                let earlier = source.earlier.texts.last().map(|earlier| earlier.len());
                let length = earlier.filter(|_| source.percent(70)).unwrap_or(length);
                return Some(self.cut(&self.long(length, source)));
            }
            _ => {}
        }
        let bound = match source.style {
            Style::Plain => LONG,
            Style::Small(bound) => bound.min(8),
            Style::Cluster => 6,
            Style::Rising if source.depth == 0 => 6,
            _ => return None,
        };
        let length = source.below(bound).max(self.is_char.into());
        Some(self.cut(&match source.style {
            Style::Plain => self.uniform(length, source),
            _ => self.of_few_pieces(length, source),
        }))
    }

    fn related(&self, source: &mut Source) -> Option<Choice> {
        let at = source.one_of(source.earlier.texts.len())?;
        let letters = source.earlier.texts[at].chars().collect_vec();
        let [start, end] = [source.below(letters.len() + 1), source.below(letters.len() + 1)];
        let (all, piece) = (String::from_iter(&letters), self.any_piece(source));
        Some(self.cut(&match source.below(if letters.len() < LONG { 15 } else { 20 }) {
            _ if self.is_char => {
                letters[start.min(letters.len().saturating_sub(1))..].iter().collect()
            }
            0..4 => all,
            4..6 => letters[..end].iter().collect(),
            6 => letters[start..].iter().collect(),
            7 => letters[start.min(end)..start.max(end)].iter().collect(),
            8 => all + &piece,
            9 => piece + &all + &String::from_iter(&letters[start..]),
            10 if all != all.to_uppercase() => all.to_uppercase(),
            10 => all.to_lowercase(),
            11 if all.len() < source.room => all.repeat(2),
            11 | 12 => self.any_piece(source) + &all + &piece,
            // As long, in bytes and in characters, so that a comparison must look inside.
            13 | 15..18 => letters[start..].iter().chain(&letters[..start]).collect(),
            _ => {
                let mut letters = letters;
                if let Some(last) = letters.len().checked_sub(1) {
                    letters.swap(start.min(last), end.min(last));
                }
                String::from_iter(letters)
            }
        }))
    }

    fn numbered(&self, number: usize) -> Choice {
        let alphabet = self.alphabet.clone().unwrap_or_else(|| ('a'..='z').collect());
        let digits = std::iter::successors(Some(number), |&rest| {
            Some(rest / alphabet.len().max(2)).filter(|&rest| rest > 0)
        });
        self.cut(&digits.map(|rest| alphabet[rest % alphabet.len()]).collect::<String>())
    }
}
