//! Reads `Debug` text, which is all that covary can see of a user's value.
//!
//! One value may print in several ways: a hash set lists its entries in a new order each time,
//! and a pointer prints an address that is new in each process. The forms here leave that out.

use std::cmp::Ordering;

use covary_engine::lists::sort_by;
use itertools::Itertools;

pub(crate) use covary_engine::wording::fingerprint;

/// The form in which to compare two texts, from any process or build.
pub(crate) fn comparable(text: &str) -> String {
    with_sorted_sets(&with_addresses(text, |_| Some("0x".to_owned())))
}

/// The form that each process of one build gives. A function's address becomes its distance from
/// another function, so two functions stay distinct. An address on the heap stays as it is.
pub(crate) fn within_one_build(text: &str) -> String {
    let as_offset = |address| code_offset(address).map(|offset| format!("fn@{offset:x}"));
    with_sorted_sets(&with_addresses(text, as_offset))
}

pub(crate) fn has_address(text: &str) -> bool {
    with_addresses(text, |_| Some(String::new())) != text
}

/// Whether another process might print something else here: the text could hold a port, a time,
/// an address or a temporary file.
pub(crate) fn may_vary(text: &str) -> bool {
    text.bytes().filter(u8::is_ascii_digit).count() >= 4
        || ["tmp", "Temp", "fn@"].iter().any(|word| text.contains(word))
        || has_address(text)
}

/// [`may_vary`], for a value whose strings may have been put together at run time. Of those, only
/// a plain word is taken to be the same each time.
pub(crate) fn may_vary_as_built(text: &str) -> bool {
    let is_plain =
        |letter: char| letter.is_lowercase() || letter.is_numeric() || "_-.".contains(letter);
    may_vary(text) || text.split('"').skip(1).step_by(2).any(|string| !string.chars().all(is_plain))
}

/// Whether a `Debug` text says that it leaves something out.
pub(crate) fn is_redacted(text: &str) -> bool {
    let unquoted = text.split('"').step_by(2).join("");
    ["***", ".. }", ", ..)", "(..)"].iter().any(|sign| unquoted.contains(sign))
        || text.to_lowercase().contains("redacted")
}

/// As people sort: `a2` before `a10`.
pub(crate) fn natural_order(first: &str, second: &str) -> Ordering {
    fn runs(text: &str) -> impl Iterator<Item = (usize, &[u8])> {
        let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        runs.map(|run| (run.len(), run))
    }
    runs(first).cmp(runs(second))
}

/// `Name(a, b)` or `Name { a, b }` as its name, and what stands between the commas in its brackets.
pub(crate) fn entries(text: &str) -> (&str, Vec<&str>) {
    let (mut head, mut entries, mut depth, mut start, mut at) = (text, Vec::new(), 0, 0, 0);
    while at < text.len() {
        let end = at + token_length(&text[at..]);
        match (&text[at..end], depth) {
            ("(" | "[" | "{", 0) => (head, start, depth) = (text[..at].trim(), end, 1),
            ("(" | "[" | "{", _) => depth += 1,
            (", ", 1) => entries.push(text[std::mem::replace(&mut start, end)..at].trim()),
            (")" | "]" | "}", ..=1) => {
                entries.extend(
                    Some(text[start..at].trim().trim_end_matches(','))
                        .filter(|last| !last.is_empty()),
                );
                break;
            }
            (")" | "]" | "}", _) => depth -= 1,
            _ => {}
        }
        at = end;
    }
    (head, entries)
}

/// Each address that `replace` has a text for gives way to that text.
fn with_addresses(text: &str, replace: impl Fn(u64) -> Option<String>) -> String {
    let mut pieces = text.split("0x");
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|letter: char| letter.is_ascii_hexdigit());
        let number = u64::from_str_radix(&piece[..piece.len() - rest.len()], 16).ok();
        match number.filter(|&number| is_address(number)).and_then(&replace) {
            Some(replacement) => result.extend([&replacement, rest]),
            None => result.extend(["0x", piece]),
        }
    }
    result
}

/// A hash or a set of flags prints in hexadecimal too, but lies nowhere near this program.
fn is_address(number: u64) -> bool {
    const NEAR: u64 = 1 << 41;
    let on_heap = Box::new(0_u8);
    let known = [std::ptr::from_ref(&*on_heap).addr(), std::ptr::from_ref(&on_heap).addr()];
    let is_data =
        number > NEAR && known.iter().any(|&address| number.abs_diff(address as u64) < NEAR);
    is_data || code_offset(number).is_some()
}

/// Where `address` lies in this program's code and constants, if it does.
fn code_offset(address: u64) -> Option<u64> {
    const LARGEST_PROGRAM: u64 = 1 << 30;
    let anchor = code_offset as fn(u64) -> Option<u64> as usize as u64;
    let reach = LARGEST_PROGRAM.min(anchor / 2);
    (address.abs_diff(anchor) < reach).then(|| address + reach - anchor)
}

/// Sorts the entries of each `{a, b}`. A struct prints as `{ a, b }`, and keeps its order.
fn with_sorted_sets(text: &str) -> String {
    if !text.contains('{') {
        return text.to_owned();
    }
    // For each bracket that is open: the text before it, and the entries so far inside it.
    let mut open: Vec<(String, Vec<String>)> = Vec::new();
    let (mut entry, mut rest) = (String::new(), text);
    while !rest.is_empty() {
        let token;
        (token, rest) = rest.split_at(token_length(rest));
        match (token, open.pop()) {
            ("(" | "[" | "{", outer) => {
                open.extend(outer);
                open.push((std::mem::take(&mut entry) + token, Vec::new()));
            }
            (", ", Some((before, mut entries))) => {
                entries.push(std::mem::take(&mut entry));
                open.push((before, entries));
            }
            (")" | "]" | "}", Some((before, mut entries))) => {
                entries.push(entry);
                if before.ends_with('{') && !entries[0].starts_with(' ') {
                    sort_by(&mut entries, &|a, b| natural_order(a, b));
                }
                entry = before + &entries.join(", ") + token;
            }
            (_, outer) => {
                open.extend(outer);
                entry += token;
            }
        }
    }
    // A hand-written `Debug` need not close its brackets.
    let mut unclosed = String::new();
    for (before, entries) in &open {
        unclosed += before;
        for earlier in entries {
            unclosed = unclosed + earlier + ", ";
        }
    }
    unclosed + &entry
}

/// A quoted string or character is one token, so that the brackets in it do not count.
fn token_length(text: &str) -> usize {
    let mut letters = text.char_indices();
    match (letters.next(), text.as_bytes()) {
        (_, [b',', b' ', ..]) => 2,
        (_, [b'\'', _, b'\'', ..]) => 3,
        (Some((_, '"')), _) => {
            let mut is_escaped = false;
            let is_end = |&(_, letter): &(usize, char)| {
                let was_escaped = is_escaped;
                is_escaped = letter == '\\' && !was_escaped;
                letter == '"' && !was_escaped
            };
            letters.find(is_end).map_or(text.len(), |(at, _)| at + 1)
        }
        (first, _) => first.map_or(0, |(_, letter)| letter.len_utf8()),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use super::*;

    #[test]
    fn only_the_order_inside_a_set_or_a_map_is_ignored() {
        let nested = || {
            let set = |text: &str| text.chars().collect::<HashSet<_>>();
            let map = HashMap::from(["{, \"", "}a'b", "\\", "x(y"].map(|key| (key, [set(key)])));
            comparable(&format!("{:?}", Some((1, map))))
        };
        assert!(std::iter::repeat_with(nested).take(20).all_equal());
        for pair in [
            ["12", "21"],
            ["[1, 2]", "[2, 1]"],
            ["{1: 2}", "{2: 1}"],
            [r#""{a, b}""#, r#""{b, a}""#],
        ] {
            assert_ne!(comparable(pair[0]), comparable(pair[1]));
        }
        for unchanged in ["P { y: 1, x: 2 }", "{2, 10}", "a) {b, (c, ", "0xdeadbeef", "'é', \"x"] {
            assert_eq!(comparable(unchanged), unchanged);
        }
    }

    #[test]
    fn addresses_are_told_from_other_numbers() {
        let functions = [has_address as fn(&str) -> bool, may_vary].map(|f| format!("{f:?}"));
        let on_heap = format!("At({:p})", Box::new(1));
        assert!(functions.iter().chain([&on_heap]).all(|text| has_address(text)));
        assert!(!has_address("0x0 0xffff_ffff 0xcbf29ce484222325 0x"));
        assert_eq!(comparable(&on_heap), "At(0x)");
        let [first, second] = functions.map(|text| within_one_build(&text));
        assert!(first != second && first.starts_with("fn@"));
    }

    #[test]
    fn numbers_sort_by_size() {
        let sorted = ["1", "9", "10", "a", "a2", "a10"];
        assert!(sorted[..3].is_sorted_by(|a, b| natural_order(a, b).is_lt()));
        assert!(sorted[3..].is_sorted_by(|a, b| natural_order(a, b).is_lt()));
    }
}
