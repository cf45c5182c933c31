//! The classes of `String` and `char`.

use itertools::Itertools;

use super::lengths::{past_a_threshold, run_to_remove};
use super::scalars::Scalar;
use crate::space::case::Datum;
use crate::space::domain::Simpler;
use crate::space::pool::{Pool, Style};

/// From this many characters on, a text is "long".
const LONG: usize = 32;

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

/// What texts of each kind are put together from.
const PIECES: [(TextKind, &[&str]); 8] = [
    (TextKind::Word, &["a", "a", "a", "b", "b", "c", "e", "n", "x", "z", "A", "B", "Z", "_"]),
    (TextKind::Number, &["0", "0", "1", "1", "2", "5", "7", "9"]),
    (TextKind::Blanks, &[" ", " ", " ", "\t"]),
    (TextKind::LineEnds, &["\n", "\n", "\r\n", "\r\n", "\r"]),
    (
        TextKind::Quotes,
        &["\"", "\"", "'", "\\", "\\", "`", "%", "&", "\\n", "\\u", "\\\"", "%20", "&amp;"],
    ),
    (
        TextKind::Punctuation,
        &[
            ",", ",", ".", ".", "/", "/", "-", "-", ":", ";", "=", "#", "*", "+", "?", "!", "@",
            "$", "^", "|", "~", "<", ">", "(", ")", "[", "]", "{", "}", "..", "//", "--",
        ],
    ),
    (TextKind::Controls, &["\0", "\0", "\x01", "\x08", "\x0b", "\x0c", "\x1b", "\x1f", "\x7f"]),
    // Each length in UTF-8 and its ends, letters whose case changes their length, a separate accent,
    // blanks and digits outside ASCII, and a byte order mark.
    (
        TextKind::SeveralBytes,
        &[
            "é",
            "é",
            "É",
            "ß",
            "İ",
            "ÿ",
            "Σ",
            "€",
            "日",
            "😀",
            "😀",
            "\u{301}",
            "\u{80}",
            "\u{a0}",
            "\u{2028}",
            "\u{3000}",
            "٣",
            "²",
            "\u{7ff}",
            "\u{800}",
            "\u{d7ff}",
            "\u{feff}",
            "\u{fffd}",
            "\u{ffff}",
            "\u{10000}",
            "\u{10ffff}",
        ],
    ),
];

/// The kinds of piece that are mixed with a letter or a digit, each as often as it has pieces to try.
const COMPANY: [TextKind; 10] = {
    use TextKind::{Blanks, LineEnds, Punctuation, Quotes, SeveralBytes, Word};
    [
        Word,
        Blanks,
        LineEnds,
        Quotes,
        Quotes,
        SeveralBytes,
        SeveralBytes,
        Punctuation,
        Punctuation,
        Punctuation,
    ]
};

fn kind_of(letter: char) -> TextKind {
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
    fn piece(&self, kind: TextKind, pool: &mut Pool) -> String {
        let Some(alphabet) = &self.alphabet else {
            let own = PIECES.iter().find(|(own, _)| *own == kind).unwrap_or(&PIECES[0]);
            return pool.pick(own.1).to_owned();
        };
        let of_kind =
            alphabet.iter().copied().filter(|&letter| kind_of(letter) == kind).collect_vec();
        pool.pick(if of_kind.is_empty() { alphabet } else { &of_kind }).into()
    }

    /// Pieces of `kind` among letters. A piece often comes again, as a separator or a quote does.
    fn around(&self, kind: TextKind, count: usize, pool: &mut Pool) -> String {
        let (favourite, share) = (self.piece(kind, pool), pool.pick(&[30, 30, 50, 100]));
        let (other, certain) = (pool.pick(&PIECES).0, pool.below(count));
        let piece = |at| match pool.below(100) {
            _ if at == certain => favourite.clone(),
            ticket if ticket < share / 2 => favourite.clone(),
            ticket if ticket < share => self.piece(kind, pool),
            ticket if ticket >= 85 => self.piece(other, pool),
            _ => self.piece(TextKind::Word, pool),
        };
        (0..count).map(piece).collect()
    }

    /// A few digits, or a number at the end of an integer type.
    fn digits(&self, pool: &mut Pool) -> String {
        if pool.percent(25) {
            let end = 1_u128 << pool.pick(&[7, 8, 15, 16, 31, 32, 32, 63, 64]);
            return (end - pool.pick(&[0, 1])).to_string();
        }
        let count = pool.pick(&[1, 1, 1, 2, 2, 3, 5, 10, 20]);
        (0..count).map(|_| self.piece(TextKind::Number, pool)).collect()
    }

    fn number(&self, pool: &mut Pool) -> String {
        if self.is_char {
            return self.digits(pool);
        }
        let mut text = pool.pick(&["", "", "", "-", "-", "+"]).to_owned() + &self.digits(pool);
        if pool.percent(35) {
            text = text + "." + &self.digits(pool);
        }
        if pool.percent(25) {
            text = text + pool.pick(&["e", "e-", "e-", "E+"]) + &self.digits(pool);
        }
        text
    }

    /// A parser gives up early on noise, and gets far into a number or a word with one flaw: a
    /// piece of `kind` at its start, at its end or inside it.
    fn flawed(&self, kind: TextKind, pool: &mut Pool) -> String {
        let mut letters = match pool.below(3) {
            0 => self.number(pool),
            1 => self.digits(pool),
            _ => (0..1 + pool.below(5)).map(|_| self.piece(TextKind::Word, pool)).collect(),
        };
        let ends = letters.char_indices().map(|(at, _)| at).chain([letters.len()]).collect_vec();
        letters.insert_str(pool.pick(&ends), &self.piece(kind, pool));
        letters
    }

    /// Texts of the same few pieces often overlap and hold each other, and soon have had those
    /// pieces in every order.
    fn of_few_pieces(&self, count: usize, pool: &mut Pool) -> String {
        if pool.pieces.is_empty() {
            let first = pool.pick(&[TextKind::Word, TextKind::Word, TextKind::Number]);
            let mut kinds = vec![first];
            kinds.extend((0..pool.pick(&[1, 1, 2])).map(|_| pool.pick(&COMPANY)));
            pool.pieces = kinds.into_iter().map(|kind| self.piece(kind, pool)).collect();
        }
        (0..count).map(|_| &*pool.pieces[pool.random.below(pool.pieces.len())]).collect()
    }

    fn any_letter(&self, pool: &mut Pool) -> char {
        let (start, count) = pool.pick(&[
            (0x20, 0x5f),
            (0x20, 0x5f),
            (0x20, 0x5f),
            (0, 0x100),
            (0, 0x1_0000),
            (0, 0x11_0000),
        ]);
        match &self.alphabet {
            Some(alphabet) => pool.pick(alphabet),
            None => char::from_u32(start + pool.below(count) as u32).unwrap_or('a'),
        }
    }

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
        let count = if self.is_char { 1 } else { pool.pick(&[1, 1, 2, 2, 3, 3, 4, 5, 6, 8, 12]) };
        self.cut(&match kind {
            TextKind::Empty => String::new(),
            TextKind::Number => self.number(pool),
            TextKind::Word => (0..count).map(|_| self.piece(kind, pool)).collect(),
            TextKind::Long => {
                let length =
                    past_a_threshold(LONG, pool).min(self.longest).min(pool.room.max(LONG));
                let other = pool.pick(&PIECES).0;
                let count = pool.pick(&[1, 1, 3, 16]);
                let inner = pool.pick(&[TextKind::Word, other]);
                let unit = self.around(inner, count, pool);
                pool.room = pool.room.saturating_sub(length / 8);
                unit.chars().cycle().take(length).collect()
            }
            _ if !self.is_char && pool.percent(35) => self.flawed(kind, pool),
            _ => self.around(kind, count, pool),
        })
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
            Style::Plain => (0..length).map(|_| self.any_letter(pool)).collect(),
            _ => self.of_few_pieces(length, pool),
        }))
    }

    fn related(&self, pool: &mut Pool) -> Option<Datum> {
        let at = pool.earlier(pool.texts.len())?;
        let letters = pool.texts[at].chars().collect_vec();
        let [start, end] = [pool.below(letters.len() + 1), pool.below(letters.len() + 1)];
        let kind = pool.pick(&PIECES).0;
        let (all, piece) = (String::from_iter(&letters), self.piece(kind, pool));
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
