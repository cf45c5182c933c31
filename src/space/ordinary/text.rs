//! The classes of `String` and `char`.

use itertools::Itertools;

use super::lengths::run_to_remove;
use super::scalars::Scalar;
use crate::space::case::Datum;
use crate::space::domain::Simpler;
use crate::space::pool::{Pool, Style};

/// From this many characters on, a text is "long".
pub(super) const LONG: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum TextKind {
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
pub(super) struct Texts {
    /// Whether each is one `char`.
    pub(super) is_char: bool,
    /// In characters.
    pub(super) longest: usize,
    pub(super) alphabet: Option<Vec<char>>,
}

impl Texts {
    fn cut(&self, text: &str) -> Datum {
        Datum::Text(text.chars().take(self.longest).collect::<String>().into())
    }

    /// The letters that all others shrink to.
    fn plain_letters(&self) -> &[char] {
        self.alphabet
            .as_ref()
            .map_or(&['a', 'b', 'A', '0', '1', ' ', '\n', 'é'], |own| &own[..own.len().min(4)])
    }
}

impl Scalar for Texts {
    type Kind = TextKind;

    fn kinds(&self) -> Vec<(TextKind, &'static str)> {
        let either = |of_char, of_string| if self.is_char { of_char } else { of_string };
        vec![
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
        ]
    }

    fn has_one_value(kind: TextKind) -> bool {
        kind == TextKind::Empty
    }

    fn weight(kind: TextKind) -> usize {
        match kind {
            TextKind::Punctuation | TextKind::SeveralBytes => 3,
            TextKind::Number | TextKind::Quotes | TextKind::Long => 2,
            _ => 1,
        }
    }

    fn is_of(&self, kind: TextKind, datum: &Datum) -> bool {
        let Datum::Text(text) = datum else { return false };
        let mut kinds = text.chars().map(kind_of);
        match kind {
            TextKind::Empty => text.is_empty(),
            TextKind::Long => kinds.count() >= LONG,
            TextKind::Number => {
                text.contains(|own: char| own.is_ascii_digit()) && text.parse::<f64>().is_ok()
            }
            TextKind::Word => {
                text.len() < LONG
                    && kinds.clone().contains(&kind)
                    && kinds.all(|own| own == kind || own == TextKind::Number)
            }
            _ => kinds.contains(&kind),
        }
    }

    fn admits(&self, datum: &Datum) -> bool {
        let Datum::Text(text) = datum else { return false };
        (!self.is_char || !text.is_empty())
            && (text.len() <= self.longest || text.chars().count() <= self.longest)
            && self
                .alphabet
                .as_ref()
                .is_none_or(|own| text.chars().all(|letter| own.contains(&letter)))
    }

    /// Runs of characters go, from long to short. Then all, and then each, become plainer.
    fn simpler(&self, datum: &Datum, number: usize) -> Simpler {
        let Datum::Text(text) = datum else { return Simpler::End };
        let (mut letters, plain) = (text.chars().collect_vec(), self.plain_letters());
        let rank =
            |letter: char| plain.iter().position(|&own| own == letter).unwrap_or(plain.len());
        let is_short = (2..=3).contains(&letters.len());
        match run_to_remove(letters.len(), number) {
            Ok(run) => drop(letters.drain(run)),
            Err(0) if letters.iter().any(|&own| rank(own) > 0) => letters.fill(plain[0]),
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
                Some(letter) if (rest - 1) % plain.len() < rank(*letter) => {
                    *letter = plain[(rest - 1) % plain.len()]
                }
                Some(_) => return Simpler::Skip,
                None => return Simpler::End,
            },
        }
        Simpler::Is(Datum::Text(String::from_iter(letters).into()))
    }

    fn of_kind(&self, kind: TextKind, pool: &mut Pool) -> Datum {
        self.cut(&self.text_of_kind(kind, pool))
    }

    fn in_style(&self, pool: &mut Pool) -> Option<Datum> {
        let bound = match pool.style {
            Style::Plain => LONG,
            Style::Small(bound) => bound.min(8),
            Style::Cluster => 6,
            Style::Rising if pool.depth == 0 => 6,
            _ => return None,
        };
        let length = pool.below(bound).max(self.is_char.into());
        Some(self.cut(&match pool.style {
            Style::Plain => self.uniform(length, pool),
            _ => self.of_few_pieces(length, pool),
        }))
    }

    fn related(&self, pool: &mut Pool) -> Option<Datum> {
        let at = pool.earlier(pool.texts.len())?;
        let letters = pool.texts[at].chars().collect_vec();
        let [start, end] = [pool.below(letters.len() + 1), pool.below(letters.len() + 1)];
        let (all, piece) = (String::from_iter(&letters), self.any_piece(pool));
        Some(self.cut(&match pool.below(12) {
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
            _ => all.repeat(2),
        }))
    }

    fn numbered(&self, number: usize) -> Datum {
        let alphabet = self.alphabet.clone().unwrap_or_else(|| ('a'..='z').collect());
        let digits = std::iter::successors(Some(number), |&rest| {
            Some(rest / alphabet.len().max(2)).filter(|&rest| rest > 0)
        });
        self.cut(&digits.map(|rest| alphabet[rest % alphabet.len()]).collect::<String>())
    }
}
