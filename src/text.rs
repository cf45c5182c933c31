//! Phrases that messages share.

use std::fmt::Display;

use itertools::Itertools;

use crate::debug_text::fingerprint;

/// `1234567` as `1,234,567`.
pub(crate) fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// `1 row`, `2,000 rows`.
pub(crate) fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    let plural = if number == "1" { "" } else { "s" };
    format!("{number} {noun}{plural}")
}

/// A label or a value, short enough for a line that has several.
pub(crate) fn brief(text: &str) -> String {
    cut(text, 200)
}

/// `text` without its middle, if it has over `most` characters. A hash of it all stands there, so
/// that two long texts still differ.
pub(crate) fn cut(text: &str, most: usize) -> String {
    let length = if text.len() > most { text.chars().count() } else { 0 };
    if length <= most {
        return text.to_owned();
    }
    let (start, end) = (most / 2, most / 4);
    format!(
        "{}…({} more characters, hash {:08x})…{}",
        String::from_iter(text.chars().take(start)),
        grouped(length - start - end),
        fingerprint(text),
        String::from_iter(text.chars().skip(length - end)),
    )
}

/// An error's message under a heading, with its later lines indented. It may quote long values.
pub(crate) fn indented(message: &str, indent: &str) -> String {
    let lines = message.trim_end().split('\n').map(|line| cut(line, 2_000));
    cut(&lines.format(&format!("\n{indent}")).to_string(), 20_000)
}

/// `a`, `a and b`, `a, b and c`. A long list is cut, and says how much is left out.
pub(crate) fn listed(items: impl IntoIterator<Item: Display>) -> String {
    const SHOWN: usize = 8;
    let (mut shown, mut more) = (Vec::new(), 0);
    for item in items {
        if shown.len() < SHOWN { shown.push(item.to_string()) } else { more += 1 }
    }
    joined(shown, more)
}

/// As [`listed`], however long.
pub(crate) fn listed_in_full(items: &[String]) -> String {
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

/// The known name that `unknown` most likely misspells.
pub(crate) fn closest<'a>(
    unknown: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Edit distance is quadratic, and nobody mistypes a name this long.
    const LONGEST: usize = 100;
    let unknown = unknown.to_lowercase();
    let allowed = unknown.chars().count().div_ceil(3);
    known
        .into_iter()
        .filter(|name| name.len().max(unknown.len()) <= LONGEST)
        .map(|name| (strsim::osa_distance(&unknown, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

/// What to say after an unknown name: the likely one, or else the choices.
pub(crate) fn suggestion<'a>(
    unknown: &str,
    known: impl IntoIterator<Item = &'a str> + Clone,
) -> String {
    if let Some(name) = closest(unknown, known.clone()) {
        return format!("did you mean `{name}`?");
    }
    match listed(known.into_iter().map(|name| format!("`{}`", brief(name)))) {
        choices if choices.is_empty() => "there are none to choose from".to_owned(),
        choices => format!("the choices are {choices}"),
    }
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

    #[test]
    fn a_near_name_is_suggested_and_a_far_one_is_not() {
        assert_eq!(suggestion("Sise", ["Type", "Size"]), "did you mean `Size`?");
        assert_eq!(suggestion("Colour", ["Type", "Size"]), "the choices are `Type` and `Size`");
    }
}
