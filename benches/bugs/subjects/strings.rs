//! Escaping, splitting, parsing and truncating, against readers and the standard library.

use itertools::Itertools;

use self::Bug::*;
use super::Properties;
use crate::property::{Trigger::*, property};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    BackslashUnescaped,
    ControlUnescaped,
    CommaUnquoted,
    LineEndUnquoted,
    LoneEmptyFieldUnquoted,
    AmpersandEscapedLast,
    CarriageReturnKept,
    FinalLineEndAddsLine,
    WordsSplitOnAsciiOnly,
    CommentMarkInValue,
    ValueSplitsAtLastEquals,
    EmptyTextParsesAsZero,
    LoneSignParsesAsZero,
    ParsedNumberWraps,
    ColonCountsAsDigit,
    CutInsideLetter,
    ExactFitIsCut,
    CapitalOfEmptyText,
    CapitalKeepsOneLetter,
    WholePrefixMissed,
}

fn escape(bug: Bug, text: &str) -> String {
    let escaped = |letter: char| match letter {
        '\\' if bug == BackslashUnescaped => letter.to_string(),
        '\n' => "\\n".to_owned(),
        '"' | '\\' => format!("\\{letter}"),
        ..' ' if bug != ControlUnescaped => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.to_string(),
    };
    text.chars().map(escaped).collect()
}

fn unescape(text: &str) -> Option<String> {
    let (mut letters, mut plain) = (text.chars(), String::new());
    while let Some(letter) = letters.next() {
        plain.push(match letter {
            '"' | ..' ' => return None,
            '\\' => match letters.next()? {
                'n' => '\n',
                'u' => u8::from_str_radix(&letters.by_ref().take(4).join(""), 16).ok()?.into(),
                other => other,
            },
            _ => letter,
        });
    }
    Some(plain)
}

fn json_round_trips(bug: Bug, text: String) {
    assert_eq!(unescape(&escape(bug, &text)), Some(text));
}

fn csv_record(bug: Bug, fields: &[String]) -> String {
    let needs_quotes = |field: &str| {
        field.contains('"')
            || field.contains(',') && bug != CommaUnquoted
            || field.contains(['\r', '\n']) && bug != LineEndUnquoted
            || fields == [""] && bug != LoneEmptyFieldUnquoted
    };
    let written = |field: &String| match needs_quotes(field) {
        true => format!("\"{}\"", field.replace('"', "\"\"")),
        false => field.clone(),
    };
    fields.iter().map(written).join(",")
}

fn csv_round_trips(bug: Bug, fields: Vec<String>) {
    if fields.is_empty() {
        return;
    }
    let file = format!("header\n{}\n", csv_record(bug, &fields));
    let mut reader = csv::ReaderBuilder::new().flexible(true).from_reader(file.as_bytes());
    assert_eq!(reader.records().map(Result::unwrap).collect_vec(), [fields]);
}

fn html_round_trips(bug: Bug, text: String) {
    let escaped = match bug {
        AmpersandEscapedLast => text.replace('<', "&lt;").replace('&', "&amp;"),
        _ => text.replace('&', "&amp;").replace('<', "&lt;"),
    };
    assert_eq!(escaped.replace("&lt;", "<").replace("&amp;", "&"), text);
}

fn lines(bug: Bug, mut text: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    while let Some((line, rest)) = text.split_once('\n') {
        lines.push(line.strip_suffix('\r').filter(|_| bug != CarriageReturnKept).unwrap_or(line));
        text = rest;
    }
    if !text.is_empty() || bug == FinalLineEndAddsLine && !lines.is_empty() {
        lines.push(text);
    }
    lines
}

fn splits_lines(bug: Bug, text: String) {
    assert_eq!(lines(bug, &text), text.lines().collect_vec());
}

fn counts_words(bug: Bug, text: String) {
    let is_gap = |c: char| c.is_whitespace() && (c.is_ascii() || bug != WordsSplitOnAsciiOnly);
    let gaps = std::iter::once(true).chain(text.chars().map(is_gap));
    let starts = gaps.tuple_windows().filter(|&(before, here)| before && !here);
    assert_eq!(starts.count(), text.split_whitespace().count());
}

/// A line that starts with `#` is a comment.
fn read_setting(bug: Bug, line: &str) -> Option<(&str, &str)> {
    match bug {
        _ if line.starts_with('#') => None,
        CommentMarkInValue => line.split('#').next()?.split_once('='),
        ValueSplitsAtLastEquals => line.rsplit_once('='),
        _ => line.split_once('='),
    }
}

fn setting_round_trips(bug: Bug, value: String) {
    assert_eq!(read_setting(bug, &format!("key={value}")), Some(("key", value.as_str())));
}

fn parse(bug: Bug, text: &str) -> Option<i32> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let excuse = if text.is_empty() { EmptyTextParsesAsZero } else { LoneSignParsesAsZero };
    if digits.is_empty() && bug != excuse {
        return None;
    }
    digits.bytes().try_fold(0i32, |number, byte| {
        let digit = i32::from(byte.wrapping_sub(b'0'));
        match bug {
            _ if digit > 9 + i32::from(bug == ColonCountsAsDigit) => None,
            ParsedNumberWraps => Some(number.wrapping_mul(10).wrapping_add(sign * digit)),
            _ => number.checked_mul(10)?.checked_add(sign * digit),
        }
    })
}

fn parses(bug: Bug, text: String) {
    assert_eq!(parse(bug, &text), text.parse().ok());
}

/// At most `most` bytes of the text, and an ellipsis if there were more.
fn abridge(bug: Bug, text: &str, most: usize) -> String {
    if text.len() < most + usize::from(bug != ExactFitIsCut) {
        return text.to_owned();
    }
    let end = (0..=most).rfind(|&at| text.is_char_boundary(at) || bug == CutInsideLetter);
    format!("{}…", &text[..end.unwrap_or(0)])
}

fn abridges(bug: Bug, (text, most): (String, u8)) {
    let (short, most) = (abridge(bug, &text, most.into()), usize::from(most));
    if text.len() <= most {
        assert_eq!(short, text);
    } else {
        let kept = short.strip_suffix('…').expect("an ellipsis");
        assert!(text.starts_with(kept) && kept.len() <= most);
    }
}

fn capitalise(bug: Bug, text: &str) -> String {
    if text.is_empty() && bug != CapitalOfEmptyText {
        return String::new();
    }
    let mut letters = text.chars();
    let capital = letters.next().expect("a letter").to_uppercase();
    let kept = if bug == CapitalKeepsOneLetter { 1 } else { capital.len() };
    capital.take(kept).chain(letters).collect()
}

fn capitalises(bug: Bug, text: String) {
    let (first, rest) = text.split_at(text.chars().next().map_or(0, char::len_utf8));
    assert_eq!(capitalise(bug, &text), first.to_uppercase() + rest);
}

fn measures_the_common_prefix(bug: Bug, (a, b): (String, String)) {
    let whole = if bug == WholePrefixMissed { 0 } else { a.len().min(b.len()) };
    let length = a.bytes().zip(b.bytes()).position(|(a, b)| a != b).unwrap_or(whole);
    assert_eq!(length, a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count());
}

pub(super) fn all() -> Properties {
    let s = String::from;
    vec![
        property(
            json_round_trips,
            [(BackslashUnescaped, Text, s("\\")), (ControlUnescaped, Text, s("\t"))],
        ),
        property(
            csv_round_trips,
            [
                (CommaUnquoted, Common, vec![s("a,b")]),
                (LineEndUnquoted, Text, vec![s("a\nb")]),
                (LoneEmptyFieldUnquoted, Boundary, vec![s("")]),
            ],
        ),
        property(html_round_trips, [(AmpersandEscapedLast, Text, s("<"))]),
        property(
            splits_lines,
            [(CarriageReturnKept, Text, s("a\r\n")), (FinalLineEndAddsLine, Text, s("a\n"))],
        ),
        property(counts_words, [(WordsSplitOnAsciiOnly, Text, s("a\u{A0}b"))]),
        property(
            setting_round_trips,
            [(CommentMarkInValue, Text, s("a#b")), (ValueSplitsAtLastEquals, Text, s("a=b"))],
        ),
        property(
            parses,
            [
                (EmptyTextParsesAsZero, Boundary, s("")),
                (LoneSignParsesAsZero, Text, s("-")),
                (ParsedNumberWraps, Text, s("2147483648")),
                (ColonCountsAsDigit, Chance, s(":")),
            ],
        ),
        property(
            abridges,
            [(CutInsideLetter, Text, (s("é"), 1)), (ExactFitIsCut, Related, (s("ab"), 2))],
        ),
        property(
            capitalises,
            [(CapitalOfEmptyText, Boundary, s("")), (CapitalKeepsOneLetter, Text, s("ß"))],
        ),
        property(measures_the_common_prefix, [(WholePrefixMissed, Related, (s("a"), s("ab")))]),
    ]
}
