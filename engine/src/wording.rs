//! Numbers, lists and long labels, as the engine's messages and covary's both spell them.

use std::fmt::Display;

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl Display) -> String {
    with_commas(number.to_string())
}

fn with_commas(mut digits: String) -> String {
    let mut end = digits.len();
    while end > 3 {
        end -= 3;
        digits.insert(end, ',');
    }
    digits
}

/// `1 row`, `2,000 rows`.
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    let plural = if number == "1" { "" } else { "s" };
    format!("{number} {noun}{plural}")
}

/// A label or a value, short enough for a line that has several.
pub fn brief(text: &str) -> String {
    cut(text, 200)
}

/// `text` without its middle, if it has over `most` characters. A hash of it all stands there, so
/// that two long texts still differ.
pub fn cut(text: &str, most: usize) -> String {
    let length = if text.len() > most { text.chars().count() } else { 0 };
    if length <= most {
        return text.to_owned();
    }
    let (start, end) = (most / 2, most / 4);
    let offset =
        |letters| text.char_indices().nth(letters).map_or(text.len(), |(offset, _)| offset);
    format!(
        "{}…({} more characters, hash {:08x})…{}",
        &text[..offset(start)],
        grouped(length - start - end),
        fingerprint(text),
        &text[offset(length - end)..],
    )
}

/// `a`, `a and b`, `a, b and c`. A long list is cut, and says how much is left out.
pub fn listed(items: impl IntoIterator<Item: Display>) -> String {
    const SHOWN: usize = 8;
    let (mut shown, mut more) = (Vec::new(), 0);
    for item in items {
        if shown.len() < SHOWN { shown.push(item.to_string()) } else { more += 1 }
    }
    joined(shown, more)
}

/// As [`listed`], however long.
pub fn listed_in_full(items: &[String]) -> String {
    joined(items.to_vec(), 0)
}

/// Apart from [`listed`], so that it is compiled once and not for each kind of list.
fn joined(mut shown: Vec<String>, more: usize) -> String {
    if more > 0 {
        shown.push(format!("{} more", grouped(more)));
    }
    match shown.split_last() {
        Some((last, first)) if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => shown.concat(),
    }
}

/// FNV-1a, which is the same everywhere and for good.
pub fn fingerprint(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_lists_read_as_prose() {
        assert_eq!(counted(1, "row"), "1 row");
        assert_eq!(counted(1_234_567, "row"), "1,234,567 rows");
        assert_eq!(listed(["a"]), "a");
        assert_eq!(listed(["a", "b", "c"]), "a, b and c");
        assert_eq!(listed(1..=10), "1, 2, 3, 4, 5, 6, 7, 8 and 2 more");
    }
}
