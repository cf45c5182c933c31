//! How a random text is put together from pieces.

use itertools::Itertools;

use super::lengths::past_a_threshold;
use super::text::{LONG, TextKind, Texts, kind_of};
use crate::space::pool::Pool;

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

/// The kinds of piece that are mixed with a letter or a digit, the richest most often.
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

/// The first and the count of the characters that a uniform text takes each of its own from.
const BLOCKS: [(u32, usize); 6] =
    [(0x20, 0x5f), (0x20, 0x5f), (0x20, 0x5f), (0, 0x100), (0, 0x1_0000), (0, 0x11_0000)];

impl Texts {
    /// It may be too long, and with an alphabet it may be of another kind.
    pub(super) fn text_of_kind(&self, kind: TextKind, pool: &mut Pool) -> String {
        let count = if self.is_char { 1 } else { pool.pick(&[1, 1, 2, 2, 3, 3, 4, 5, 6, 8, 12]) };
        match kind {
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
            _ if self.is_char => self.around(kind, count, pool),
            _ => match pool.below(10) {
                0..3 => self.flawed(kind, pool),
                3..5 => self.fields(kind, count, pool),
                5..7 => self.piece(kind, pool),
                _ => self.around(kind, count, pool),
            },
        }
    }

    pub(super) fn any_piece(&self, pool: &mut Pool) -> String {
        self.piece(pool.pick(&PIECES).0, pool)
    }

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
    pub(super) fn of_few_pieces(&self, count: usize, pool: &mut Pool) -> String {
        if pool.pieces.is_empty() {
            let first = pool.pick(&[TextKind::Word, TextKind::Word, TextKind::Number]);
            let mut kinds = vec![first];
            kinds.extend((0..pool.pick(&[1, 1, 2])).map(|_| pool.pick(&COMPANY)));
            pool.pieces = kinds.into_iter().map(|kind| self.piece(kind, pool)).collect();
        }
        (0..count).map(|_| &*pool.pieces[pool.random.below(pool.pieces.len())]).collect()
    }

    /// Words or numbers with a piece of `kind` between each two, as in a path, a list or a sentence.
    fn fields(&self, kind: TextKind, count: usize, pool: &mut Pool) -> String {
        let field = pool.pick(&[TextKind::Word, TextKind::Word, TextKind::Number]);
        (0..=2 * count).map(|at| self.piece(if at % 2 == 0 { field } else { kind }, pool)).collect()
    }

    /// Many texts are all ASCII, since one other letter often takes a text off a fast path.
    pub(super) fn uniform(&self, length: usize, pool: &mut Pool) -> String {
        let blocks = &BLOCKS[..pool.pick(&[1, BLOCKS.len(), BLOCKS.len()])];
        let letter = |_| match &self.alphabet {
            Some(alphabet) => pool.pick(alphabet),
            None => {
                let (start, count) = pool.pick(blocks);
                char::from_u32(start + pool.below(count) as u32).unwrap_or('a')
            }
        };
        (0..length).map(letter).collect()
    }
}
