//! The flaws that turn a valid text, or any sequence of tokens, into a near miss.
//!
//! A parser gives up early on noise. Its faults lie behind input that is right but for one place.

use std::ops::Range;

use super::text::TextKind;
use super::text_draws::{end_of_a_type, piece_of};
use crate::space::choice::Source;
use crate::space::generator::lengths::past_a_threshold;

/// What is done to a token. The details are drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flaw {
    Dropped,
    Doubled,
    /// With so many after it, or else with any number, as an optional part may be.
    RunDropped(Option<usize>),
    RunRepeated,
    /// With the next.
    Swapped,
    Cut,
    /// All from inside it on is lost.
    Ended,
    Stretched,
    /// It keeps its length.
    Nudged,
    Replaced,
    /// A number becomes the greatest of so many bits. One past it would not parse, and get no further.
    Greatest(u32),
    /// A character of this kind is put before it or inside it.
    PutIn(TextKind),
    /// The same, in its stead or in that of one of its own.
    Instead(TextKind),
}

#[rustfmt::skip]
pub(crate) const FLAWS: [Flaw; 30] = {
    use Flaw::*;
    use TextKind::*;
    [
        Dropped, RunDropped(Some(1)), RunDropped(Some(2)), RunDropped(None), Doubled, Swapped, Cut,
        Ended, RunRepeated, Stretched, Nudged, Replaced,
        Greatest(8), Greatest(16), Greatest(31), Greatest(32), Greatest(63), Greatest(64),
        PutIn(Blanks), PutIn(LineEnds), PutIn(Controls), PutIn(Quotes), PutIn(Punctuation), PutIn(SeveralBytes),
        Instead(Blanks), Instead(LineEnds), Instead(Controls), Instead(Quotes), Instead(Punctuation), Instead(SeveralBytes),
    ]
};

/// The ends of a signed and an unsigned byte, and of ASCII.
const BYTES: [u8; 6] = [0, 1, 0x7f, 0x80, 0xfe, 0xff];
/// Where a field of a date or a time, a percentage or a digit count ends.
const LIMITS: [u128; 10] = [0, 1, 9, 12, 23, 28, 30, 31, 59, 100];

/// Each run of ASCII letters or of digits, each other character or stray byte, and last the empty
/// place at the end.
pub(crate) fn tokens(bytes: &[u8]) -> Vec<Range<usize>> {
    let (mut all, mut start) = (Vec::new(), 0);
    while let Some(first) = bytes.get(start) {
        let rest = &bytes[start..];
        let length = match first {
            b'0'..=b'9' => rest.iter().take_while(|byte| byte.is_ascii_digit()).count(),
            b'a'..=b'z' | b'A'..=b'Z' => {
                rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count()
            }
            ..0xc2 => 1,
            _ => (2..=rest.len().min(4)).find(|&n| str::from_utf8(&rest[..n]).is_ok()).unwrap_or(1),
        };
        all.push(start..start + length);
        start += length;
    }
    all.push(start..start);
    all
}

impl Flaw {
    /// `items` with this flaw at the first of `tokens`, unless it takes new items. It adds at most
    /// `room`.
    pub(crate) fn rearrange<T: Clone>(
        self,
        items: &[T],
        tokens: &[Range<usize>],
        room: usize,
        source: &mut Source,
    ) -> Option<Vec<T>> {
        let (token, later) = tokens.split_first().filter(|(token, _)| !token.is_empty())?;
        let reach = source.pick(&[3, 6, later.len()]).min(later.len());
        let run = token.start..later[source.below(reach)].end;
        let repeated = |range: &Range<usize>, times: usize| {
            let added = (range.len() * (times - 1)).min(room);
            Vec::from_iter(items[range.clone()].iter().cycle().take(range.len() + added).cloned())
        };
        let (old, new) = match self {
            Self::Dropped => (token.clone(), Vec::new()),
            Self::Doubled => (token.clone(), repeated(token, 2)),
            Self::RunDropped(Some(count)) => (token.start..later.get(count - 1)?.end, Vec::new()),
            Self::RunDropped(None) => (run, Vec::new()),
            Self::RunRepeated => {
                let many = past_a_threshold(8, source);
                (run.clone(), repeated(&run, source.pick(&[2, 2, 3, many])))
            }
            Self::Swapped => {
                let next = later[0].clone();
                (token.start..next.end, [&items[next], &items[token.clone()]].concat())
            }
            Self::Cut if token.len() > 1 => {
                let at = token.start + 1 + source.below(token.len() - 1);
                (if source.percent(70) { at..token.end } else { token.start..at }, Vec::new())
            }
            Self::Ended => (token.start + source.below(token.len())..items.len(), Vec::new()),
            Self::Stretched => {
                let lengths = [3 + source.below(40), past_a_threshold(16, source)];
                let length = source.pick(&lengths).max(token.len() + 1);
                let mut new = repeated(token, length.div_ceil(token.len()));
                new.truncate(length);
                (token.clone(), new)
            }
            _ => return None,
        };
        Some(spliced(items, old, &new))
    }

    /// `bytes` with this flaw at the token of this `place`, if it has that. Unless `is_text`, it may
    /// get bytes that are no UTF-8.
    pub(crate) fn in_bytes(
        self,
        bytes: &[u8],
        place: usize,
        is_text: bool,
        source: &mut Source,
    ) -> Option<Vec<u8>> {
        let tokens = tokens(bytes);
        let (mut old, is_raw) = (tokens.get(place)?.clone(), !is_text && source.percent(50));
        let token = &bytes[old.clone()];
        let new = match (self, token.first()) {
            (Self::Nudged, Some(b'0'..=b'9')) => nudged_number(token, source).into_bytes(),
            (Self::Nudged, Some(first)) => {
                let (mut new, at) = (token.to_vec(), source.below(token.len()));
                match source.below(4) {
                    0 if first.is_ascii_alphabetic() => {
                        new.iter_mut().for_each(|byte| *byte ^= 0x20)
                    }
                    1 if first.is_ascii_alphabetic() => new[at] ^= 0x20,
                    0 | 1 => new[at] ^= 1 << source.below(8),
                    _ => new[at] = new[at].wrapping_add_signed(source.pick(&[-1, 1])),
                }
                new
            }
            (Self::Replaced, Some(b'0'..=b'9')) => {
                let sign = source.pick(&["", "", "", "", "", "-", "+", "0"]);
                let number = if source.percent(25) { 0 } else { end_of_a_type(source) };
                format!("{sign}{number}").into_bytes()
            }
            (Self::Greatest(bits), Some(b'0'..=b'9')) => ((1_u128 << bits) - 1).to_string().into(),
            // A binary field is some bytes wide, and has its highest at either end.
            (Self::Replaced, Some(first)) if is_raw && !first.is_ascii_alphabetic() => {
                old.end = bytes.len().min(old.start + source.pick(&[1, 1, 2, 4, 8]));
                let mut new = vec![source.pick(&[0, 0xff]); old.len()];
                new[source.pick(&[0, old.len() - 1])] = source.pick(&BYTES);
                new
            }
            (Self::Replaced, _) => match source.below(3) {
                0 => piece_of(source.pick(&[TextKind::Word, TextKind::Number]), source).into(),
                _ => bytes[tokens[source.below(tokens.len())].clone()].to_vec(),
            },
            (Self::PutIn(kind), _) | (Self::Instead(kind), Some(_)) => {
                let inside = old.start + 1 + source.below(old.len().max(2) - 1);
                old = match (self, old.len() > 1 && source.percent(60)) {
                    (Self::PutIn(_), true) => inside..inside,
                    (Self::PutIn(_), false) => old.start..old.start,
                    (_, true) => inside..inside + 1,
                    (_, false) => old,
                };
                match kind {
                    TextKind::SeveralBytes if is_raw => {
                        let any = 0x80 + source.below(0x80) as u8;
                        vec![source.pick(&[0x80, 0xff, any, any])]
                    }
                    // The few characters of a kind count alike here, though some are rare in texts.
                    TextKind::Blanks => source.pick(&[" ", "\t"]).into(),
                    TextKind::LineEnds if self == Self::Instead(kind) => {
                        source.pick(&["\r", "\n"]).into()
                    }
                    _ => piece_of(kind, source).into(),
                }
            }
            _ => return self.rearrange(bytes, &tokens[place..], source.room, source),
        };
        Some(spliced(bytes, old, &new))
    }

    /// The same for a text, where it stays one.
    pub(crate) fn in_text(self, text: &str, place: usize, source: &mut Source) -> Option<String> {
        String::from_utf8(self.in_bytes(text.as_bytes(), place, true, source)?).ok()
    }
}

pub(crate) fn spliced<T: Clone>(items: &[T], old: Range<usize>, new: &[T]) -> Vec<T> {
    [&items[..old.start], new, &items[old.end..]].concat()
}

/// Of as many digits, unless it has outgrown them.
fn nudged_number(digits: &[u8], source: &mut Source) -> String {
    let width = digits.len().min(38);
    let (number, greatest) = (
        digits[..width].iter().fold(0, |number, digit| 10 * number + u128::from(digit - b'0')),
        10_u128.pow(width as u32) - 1,
    );
    let new = match source.below(6) {
        0 => number + 1,
        1 => number.saturating_sub(1),
        2 => source.pick(&[0, greatest]),
        3 => source.up_to(greatest),
        _ => source.pick(&LIMITS) + source.pick(&[0, 1]),
    };
    format!("{new:0width$}")
}
