//! How a random text is put together from pieces.

use itertools::Itertools;

use super::classes::Scalar;
use super::text::{LONG, TextKind, Texts, kind_of};
use crate::space::choice::Source;
use crate::space::generator::lengths::past_a_threshold;

/// What texts of each kind are put together from.
#[rustfmt::skip]
const PIECES: [(TextKind, &[&str]); 8] = [
    (TextKind::Word, &["a", "a", "a", "b", "b", "c", "e", "n", "x", "z", "A", "B", "Z", "_"]),
    (TextKind::Number, &["0", "0", "1", "1", "2", "5", "7", "9"]),
    (TextKind::Blanks, &[" ", " ", " ", "\t"]),
    (TextKind::LineEnds, &["\n", "\n", "\r\n", "\r\n", "\r"]),
    (TextKind::Quotes, &[
        "\"", "\"", "'", "\\", "\\", "`", "%", "&", "\\n", "\\u", "\\\"", "%20", "&amp;",
    ]),
    (TextKind::Punctuation, &[
        ",", ",", ".", ".", "/", "/", "-", "-", ":", ";", "=", "#", "*", "+", "?", "!", "@", "$",
        "^", "|", "~", "<", ">", "(", ")", "[", "]", "{", "}", "..", "//", "--",
    ]),
    (TextKind::Controls, &["\0", "\0", "\x01", "\x08", "\x0b", "\x0c", "\x1b", "\x1f", "\x7f"]),
    // Each length in UTF-8 and its ends, letters whose case changes their length, a separate accent,
    // blanks and digits outside ASCII, and a byte order mark.
    (TextKind::SeveralBytes, &[
        "é", "é", "É", "ß", "İ", "ÿ", "Σ", "€", "日", "😀", "😀", "\u{301}", "\u{80}", "\u{a0}",
        "\u{2028}", "\u{3000}", "٣", "²", "\u{7ff}", "\u{800}", "\u{d7ff}", "\u{feff}", "\u{fffd}",
        "\u{ffff}", "\u{10000}", "\u{10ffff}",
    ]),
];

/// The kinds of piece that are mixed with a letter or a digit, the richest most often.
#[rustfmt::skip]
const COMPANY: [TextKind; 10] = {
    use TextKind::{Blanks, LineEnds, Punctuation, Quotes, SeveralBytes, Word};
    [Word, Blanks, LineEnds, Quotes, Quotes, SeveralBytes, SeveralBytes, Punctuation, Punctuation, Punctuation]
};

/// Those that have two cases lie here, among many that have none.
const ALPHABETS: (u32, usize) = (0x80, 0x2000);
/// The first and the count of the characters that a uniform text takes each of its own from.
const BLOCKS: [(u32, usize); 7] = [
    (0x20, 0x5f),
    (0x20, 0x5f),
    (0x20, 0x5f),
    (0, 0x100),
    ALPHABETS,
    (0, 0x1_0000),
    (0, 0x11_0000),
];

pub(super) fn piece_of(kind: TextKind, source: &mut Source) -> &'static str {
    source.pick(PIECES.iter().find(|(listed, _)| *listed == kind).unwrap_or(&PIECES[0]).1)
}

/// The greatest value of an integer type, or one more.
pub(super) fn end_of_a_type(source: &mut Source) -> u128 {
    (1 << source.pick(&[7, 8, 15, 16, 31, 32, 32, 63, 64, 127])) - source.pick(&[0, 1])
}

impl Texts {
    /// It may be too long, and with an alphabet it may be of another kind.
    pub(super) fn text_of_kind(&self, kind: TextKind, source: &mut Source) -> String {
        let count = if self.is_char { 1 } else { source.pick(&[1, 1, 2, 2, 3, 3, 4, 5, 6, 8, 12]) };
        match kind {
            TextKind::Empty => String::new(),
            TextKind::Number => self.number(source),
            TextKind::Word => (0..count).map(|_| self.piece(kind, source)).collect(),
            TextKind::Long => {
                let least = source.pick(&[LONG, LONG, 1_000]);
                let earlier = source
                    .earlier
                    .texts
                    .iter()
                    .map(|earlier| earlier.len())
                    .rfind(|&earlier| earlier >= LONG);
                let length = earlier
                    .filter(|_| source.percent(50))
                    .unwrap_or_else(|| past_a_threshold(least, source));
                self.long(length, source)
            }
            _ if self.is_char => self.around(kind, count, source),
            _ => match source.below(10) {
                0..3 => self.flawed(kind, source),
                3..5 => self.fields(kind, count, source),
                5..7 => self.piece(kind, source),
                _ => self.around(kind, count, source),
            },
        }
    }

    /// One short text over and over, perhaps with one odd piece, and shorter where room is short. Some
    /// have each kind of character, since the end of a block may fall on any.
    pub(super) fn long(&self, length: usize, source: &mut Source) -> String {
        let length = length.min(self.longest).min(source.room.max(LONG));
        source.room = source.room.saturating_sub(length / 8);
        let unit = match (source.pick(&PIECES).0, source.below(10)) {
            (_, ..4) => PIECES
                .iter()
                .map(|&(kind, _)| self.around(kind, 1 + source.below(2), source))
                .collect(),
            (_, ..6) => self.around(TextKind::Word, source.pick(&[1, 1, 3, 16]), source),
            (kind, _) => self.around(kind, source.pick(&[1, 1, 3, 16]), source),
        };
        let mut text = unit.repeat(length / unit.chars().count() + 1);
        let end =
            |text: &str, count| text.char_indices().nth(count).map_or(text.len(), |(at, _)| at);
        if source.percent(30) {
            text.insert_str(end(&text, source.below(length.max(1))), &self.any_piece(source));
        }
        // Blocks are counted in bytes, and limits often in characters.
        if length >= 4 * LONG && source.percent(60) {
            text.truncate((0..=length).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0));
            text.extend(std::iter::repeat_n(self.plain_letters()[0], length - text.len()));
        }
        text.truncate(end(&text, length));
        text
    }

    pub(super) fn any_piece(&self, source: &mut Source) -> String {
        self.piece(source.pick(&PIECES).0, source)
    }

    fn piece(&self, kind: TextKind, source: &mut Source) -> String {
        let Some(alphabet) = &self.alphabet else { return piece_of(kind, source).to_owned() };
        let of_kind =
            alphabet.iter().copied().filter(|&letter| kind_of(letter) == kind).collect_vec();
        source.pick(if of_kind.is_empty() { alphabet } else { &of_kind }).into()
    }

    /// Pieces of `kind` among letters. A piece often comes again, as a separator or a quote does.
    fn around(&self, kind: TextKind, count: usize, source: &mut Source) -> String {
        let (favourite, share) = (self.piece(kind, source), source.pick(&[30, 30, 50, 100]));
        let (other, certain) = (source.pick(&PIECES).0, source.below(count));
        let piece = |at| match source.below(100) {
            _ if at == certain => favourite.clone(),
            ticket if ticket < share / 2 => favourite.clone(),
            ticket if ticket < share => self.piece(kind, source),
            ticket if ticket >= 85 => self.piece(other, source),
            _ => self.piece(TextKind::Word, source),
        };
        (0..count).map(piece).collect()
    }

    /// A few digits, or a number at the end of an integer type.
    fn digits(&self, source: &mut Source) -> String {
        if source.percent(25) {
            return end_of_a_type(source).to_string();
        }
        let count = source.pick(&[1, 1, 1, 2, 2, 3, 5, 10, 20]);
        (0..count).map(|_| self.piece(TextKind::Number, source)).collect()
    }

    fn number(&self, source: &mut Source) -> String {
        if self.is_char {
            return self.digits(source);
        }
        let mut text = source.pick(&["", "", "", "-", "-", "+"]).to_owned() + &self.digits(source);
        if source.percent(35) {
            text = text + "." + &self.digits(source);
        }
        if source.percent(25) {
            text = text + source.pick(&["e", "e-", "e-", "E+"]) + &self.digits(source);
        }
        text
    }

    /// A parser gives up early on noise, and gets far into a number or a word with one flaw: a
    /// piece of `kind` at its start, at its end or inside it.
    fn flawed(&self, kind: TextKind, source: &mut Source) -> String {
        let mut letters = match source.below(3) {
            0 => self.number(source),
            1 => self.digits(source),
            _ => (0..1 + source.below(5)).map(|_| self.piece(TextKind::Word, source)).collect(),
        };
        let ends = letters.char_indices().map(|(at, _)| at).chain([letters.len()]).collect_vec();
        letters.insert_str(source.pick(&ends), &self.piece(kind, source));
        letters
    }

    /// Texts of the same few pieces often overlap and hold each other, and soon have had those
    /// pieces in every order.
    pub(super) fn of_few_pieces(&self, count: usize, source: &mut Source) -> String {
        if source.earlier.pieces.is_empty() {
            let first = source.pick(&[TextKind::Word, TextKind::Word, TextKind::Number]);
            let mut kinds = vec![first];
            kinds.extend((0..source.pick(&[1, 1, 2])).map(|_| source.pick(&COMPANY)));
            source.earlier.pieces =
                kinds.into_iter().map(|kind| self.piece(kind, source)).collect();
        }
        (0..count)
            .map(|_| &*source.earlier.pieces[source.random.below(source.earlier.pieces.len())])
            .collect()
    }

    /// Words or numbers with a piece of `kind` between each two, as in a path, a list or a sentence.
    fn fields(&self, kind: TextKind, count: usize, source: &mut Source) -> String {
        let field = source.pick(&[TextKind::Word, TextKind::Word, TextKind::Number]);
        (0..=2 * count)
            .map(|at| self.piece(if at % 2 == 0 { field } else { kind }, source))
            .collect()
    }

    /// Many texts are all ASCII, since one other letter often takes a text off a fast path.
    pub(super) fn uniform(&self, length: usize, source: &mut Source) -> String {
        let blocks = &BLOCKS[..source.pick(&[1, BLOCKS.len(), BLOCKS.len()])];
        let letter = |_| match &self.alphabet {
            Some(alphabet) => source.pick(alphabet),
            None => {
                let block @ (start, count) = source.pick(blocks);
                let mut letters =
                    std::iter::repeat_with(|| char::from_u32(start + source.below(count) as u32));
                let is_fit = |letter: &char| {
                    block != ALPHABETS || letter.is_lowercase() || letter.is_uppercase()
                };
                letters.find_map(|drawn| drawn.filter(is_fit)).unwrap_or('a')
            }
        };
        (0..length).map(letter).collect()
    }
}
